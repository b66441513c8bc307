// Spells types that are loaded already.
#include "record/port/port.h"

enum {
    NESTING_LIMIT = 500
};

// The JIT numbers the integers as metadata does. These are the rest.
static const uint8_t jit_types[] = {
    [ELEMENT_FLOAT] = JIT_TYPE_FLOAT,
    [ELEMENT_DOUBLE] = JIT_TYPE_DOUBLE,
    [ELEMENT_POINTER] = JIT_TYPE_POINTER,
    [ELEMENT_BY_REF] = JIT_TYPE_BY_REF,
    [ELEMENT_VALUE_TYPE] = JIT_TYPE_VALUE_CLASS,
    [ELEMENT_CLASS] = JIT_TYPE_CLASS,
    [ELEMENT_NATIVE_INT] = JIT_TYPE_NATIVE_INT,
    [ELEMENT_NATIVE_UINT] = JIT_TYPE_NATIVE_UINT,
    [ELEMENT_FUNCTION_POINTER] = JIT_TYPE_POINTER,
};

static uint32_t jit_type_of(enum element_type element)
{
    return element < ELEMENT_FLOAT ? element : element < COUNT_OF(jit_types) ? jit_types[element] : JIT_TYPE_UNDEF;
}

static void spell_jit_type(struct speller *speller, uint32_t jit_type)
{
    static const struct meanings *_Atomic types;
    if (types == NULL)
        types = layout_meanings(&port_layout, "jit_type");
    if (!speller->exact) {
        spell_text(speller, types->items[jit_type < types->count ? jit_type : JIT_TYPE_UNDEF].text);
        return;
    }
    enum element_type element = ELEMENT_NONE;
    while (element < COUNT_OF(jit_types) && jit_type_of(element) != jit_type)
        element++;
    spell_exact_primitive(speller, element);
}

void names_spell_primitive(struct speller *speller, enum element_type element)
{
    spell_jit_type(speller, jit_type_of(element));
}

void spell_jit_type_or_class(struct speller *speller, uint32_t jit_type, class_handle class)
{
    if ((jit_type == JIT_TYPE_VALUE_CLASS || jit_type == JIT_TYPE_CLASS) && class != 0)
        spell_class(speller, class);
    else
        spell_jit_type(speller, jit_type);
}

void spell_type(struct speller *speller, class_handle type)
{
    if (speller->exact) {
        uint32_t start = spelled_length(speller);
        spell_class(speller, type);
        spell_shorten_primitive(speller, start);
        return;
    }
    uint32_t jit_type = speller->runtime->vt->as_cor_info_type(speller->runtime, type);
    if (speller->canonical && jit_type == JIT_TYPE_CLASS)
        spell_text(speller, CANONICAL_TYPE);
    else
        spell_jit_type_or_class(speller, jit_type, type);
}

static void spell_arguments(struct speller *speller, class_handle class)
{
    struct jit_info *runtime = speller->runtime;
    uint32_t count = 0;
    for (class_handle argument;
         !speller->out_of_memory && (argument = runtime->vt->get_type_instantiation_argument(runtime, class, count));) {
        spell_text(speller, count++ == 0 ? "[" : ",");
        spell_type(speller, argument);
    }
    if (count > 0)
        spell_text(speller, "]");
}

static void spell_own_name(struct speller *speller, class_handle class)
{
    uint32_t jit_type = speller->runtime->vt->as_cor_info_type(speller->runtime, class);
    if (IS_LISTED(unprintable_types, jit_type))
        spell_jit_type(speller, jit_type);
    else
        spell_printed(speller, speller->runtime->vt->print_class_name, class);
}

static uint32_t spell_class_within_limit(struct speller *speller, class_handle class)
{
    struct jit_info *runtime = speller->runtime;
    uint32_t rank = runtime->vt->get_array_rank(runtime, class);
    if (rank > 0) {
        class_handle element = 0;
        uint32_t jit_type = runtime->vt->get_child_type(runtime, class, &element);
        if (speller->exact && element != 0)
            spell_type(speller, element);
        else
            spell_jit_type_or_class(speller, jit_type, element);
        spell_array_brackets(speller, rank);
        return spelled_length(speller);
    }
    // Printing is the runtime's slowest answer, and a few classes are in most names.
    struct description known;
    if (name_cache_find(class, &known))
        spell_bytes(speller, known.name.text, known.name.parts.class_end);
    else
        spell_own_name(speller, class);
    uint32_t name_end = spelled_length(speller);
    spell_arguments(speller, class);
    return name_end;
}

uint32_t spell_class(struct speller *speller, class_handle class)
{
    // The thread's stack is the program's.
    speller->out_of_memory |= speller->depth >= NESTING_LIMIT;
    if (speller->out_of_memory)
        return spelled_length(speller);
    speller->depth++;
    uint32_t name_end = spell_class_within_limit(speller, class);
    speller->depth--;
    return name_end;
}

bool spell_variable(struct speller *speller, class_handle type)
{
    if (type == 0) {
        spell_jit_type(speller, JIT_TYPE_UNDEF);
        return false;
    }
    spell_type(speller, type);
    return (speller->runtime->vt->get_class_attribs(speller->runtime, type) & CLASS_FLAG_SHARED) != 0;
}
