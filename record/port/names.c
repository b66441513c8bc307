// Spells a method's name as the JIT would, without making the runtime load anything.
#include "record/port/port.h"

enum {
    TOKEN_ROW_MASK = 0xffffff
};

typedef class_handle argument_getter(struct jit_info *runtime, uint64_t handle, uint32_t index);

static void spell_type(struct speller *speller, class_handle type);

static void spell_jit_type(struct speller *speller, uint32_t jit_type)
{
    const struct meanings *types = layout_meanings(&port_layout, "jit_type");
    spell_text(speller, types->items[jit_type < types->count ? jit_type : JIT_TYPE_UNDEF].text);
}

static bool jit_type_has_class(uint32_t jit_type)
{
    return jit_type == JIT_TYPE_VALUE_CLASS || jit_type == JIT_TYPE_CLASS;
}

void names_spell_primitive(struct speller *speller, enum element_type element)
{
    static const uint8_t jit_types[] = {
        [ELEMENT_FLOAT] = JIT_TYPE_FLOAT,
        [ELEMENT_DOUBLE] = JIT_TYPE_DOUBLE,
        [ELEMENT_POINTER] = JIT_TYPE_POINTER,
        [ELEMENT_BY_REF] = JIT_TYPE_BY_REF,
        [ELEMENT_NATIVE_INT] = JIT_TYPE_NATIVE_INT,
        [ELEMENT_NATIVE_UINT] = JIT_TYPE_NATIVE_UINT,
        [ELEMENT_FUNCTION_POINTER] = JIT_TYPE_POINTER,
    };
    // The JIT numbers the integers as metadata does.
    spell_jit_type(speller, element < ELEMENT_FLOAT ? element : element < COUNT_OF(jit_types) ? jit_types[element] : 0);
}

static void spell_arguments(struct speller *speller, argument_getter *get_argument, uint64_t handle)
{
    uint32_t count = 0;
    for (class_handle argument;
         !speller->out_of_memory && (argument = get_argument(speller->runtime, handle, count));) {
        spell_text(speller, count++ == 0 ? "[" : ",");
        spell_type(speller, argument);
    }
    if (count > 0)
        spell_text(speller, "]");
}

// Returns where its type arguments begin.
static uint32_t spell_class(struct speller *speller, class_handle class)
{
    struct jit_info *runtime = speller->runtime;
    uint32_t rank = runtime->vt->get_array_rank(runtime, class);
    if (rank > 0) {
        class_handle element = 0;
        uint32_t jit_type = runtime->vt->get_child_type(runtime, class, &element);
        if (jit_type_has_class(jit_type))
            spell_class(speller, element);
        else
            spell_jit_type(speller, jit_type);
        spell_array_brackets(speller, rank);
        return spelled_length(speller);
    }
    spell_printed(speller, runtime->vt->print_class_name, class);
    uint32_t name_end = spelled_length(speller);
    spell_arguments(speller, runtime->vt->get_type_instantiation_argument, class);
    return name_end;
}

// As spell_class, but a primitive or an enum is its JIT type.
static void spell_type(struct speller *speller, class_handle type)
{
    uint32_t jit_type = speller->runtime->vt->as_cor_info_type(speller->runtime, type);
    if (speller->canonical && jit_type == JIT_TYPE_CLASS)
        spell_text(speller, CANONICAL_TYPE);
    else if (jit_type_has_class(jit_type))
        spell_class(speller, type);
    else
        spell_jit_type(speller, jit_type);
}

static bool spell_variable(struct speller *speller, enum element_type element, uint32_t index)
{
    struct jit_info *runtime = speller->runtime;
    class_handle type = element == ELEMENT_CLASS_VARIABLE
                            ? runtime->vt->get_type_instantiation_argument(runtime, speller->owner, index)
                            : runtime_method_argument(runtime, speller->method, index);
    if (type == 0) {
        spell_jit_type(speller, JIT_TYPE_UNDEF);
        return false;
    }
    spell_type(speller, type);
    return (runtime->vt->get_class_attribs(runtime, type) & CLASS_FLAG_SHARED) != 0;
}

static void spell_jit_type_or_class(struct speller *speller, uint32_t jit_type, class_handle class)
{
    if (jit_type_has_class(jit_type) && class != 0)
        spell_class(speller, class);
    else
        spell_jit_type(speller, jit_type);
}

// For methods with no metadata to read: stubs, the methods of arrays, and those made by Reflection.Emit. Their
// signatures were built from loaded types. `signature` may be NULL.
static void spell_signature_from_runtime(struct speller *speller, const struct sig_info *signature)
{
    struct jit_info *runtime = speller->runtime;
    struct sig_info asked = {0};
    if (signature == NULL) {
        runtime->vt->get_method_sig(runtime, speller->method, &asked, 0);
        signature = &asked;
    }
    spell_text(speller, "(");
    arg_list_handle argument = signature->arguments;
    for (uint32_t i = 0; i < signature->argument_count; i++) {
        if (i > 0)
            spell_text(speller, ",");
        class_handle class = 0;
        uint32_t jit_type = runtime->vt->get_arg_type(runtime, signature, argument, &class) &
                            ~(TYPE_MODIFIER_PINNED | TYPE_MODIFIER_COPY_WITH_HELPER);
        if (jit_type_has_class(jit_type))
            class = runtime->vt->get_arg_class(runtime, signature, argument);
        spell_jit_type_or_class(speller, jit_type, class);
        argument = runtime->vt->get_arg_next(runtime, argument);
    }
    spell_text(speller, ")");
    speller->parts.parameters_end = spelled_length(speller);
    if (signature->result_type != JIT_TYPE_VOID) {
        spell_text(speller, ":");
        spell_jit_type_or_class(speller, signature->result_type, signature->result_class);
    }
    spell_this(speller, signature->call_conv);
}

struct request {
    struct speller speller;
    const struct sig_info *signature;
};

// 0 for dynamic methods, stubs and the methods of arrays.
static uint32_t row_of(struct jit_info *runtime, method_handle method)
{
    return runtime->vt->get_method_def_from_method(runtime, method) & TOKEN_ROW_MASK;
}

// NULL when the method has no row in metadata that can be read.
static const struct module *module_of_method(const struct speller *speller, uint32_t *row)
{
    struct jit_info *runtime = speller->runtime;
    *row = row_of(runtime, speller->method);
    const char *assembly = *row != 0 ? runtime_assembly_name(runtime, speller->owner) : NULL;
    const struct module *module = assembly != NULL ? module_of_assembly(assembly) : NULL;
    // Hot reload adds rows that the image lacks.
    return module != NULL && *row <= module->metadata.tables[TABLE_METHOD_DEF].count ? module : NULL;
}

static void spell_everything(void *argument)
{
    struct request *request = argument;
    struct speller *speller = &request->speller;
    speller->owner = speller->runtime->vt->get_method_class(speller->runtime, speller->method);
    speller->parts.class_end = spell_class(speller, speller->owner);
    speller->parts.class_arguments_end = spelled_length(speller);
    spell_text(speller, ":");
    spell_printed(speller, speller->runtime->vt->print_method_name, speller->method);
    speller->parts.method_end = spelled_length(speller);
    spell_arguments(speller, runtime_method_argument, speller->method);
    speller->parts.method_arguments_end = spelled_length(speller);

    uint32_t row;
    const struct module *module = module_of_method(speller, &row);
    if (module != NULL)
        spell_signature_from_blob(speller, module, metadata_method_signature(&module->metadata, row));
    else
        spell_signature_from_runtime(speller, request->signature);
    speller->parts.length = spelled_length(speller);
}

bool names_spell_method(struct jit_info *runtime, method_handle method, const struct sig_info *signature,
                        struct name_buffer *buffer, struct method_name *name)
{
    if (name_cache_find(method, name))
        return true;
    struct request request = {{.runtime = runtime,
                               .buffer = buffer,
                               .method = method,
                               .spell_primitive = names_spell_primitive,
                               .spell_variable = spell_variable},
                              signature};
    buffer->length = 0;
    if (!runtime->vt->run_with_error_trap(runtime, spell_everything, &request) || request.speller.out_of_memory)
        return false;
    buffer->text[buffer->length] = '\0';
    *name = (struct method_name){buffer->text, request.speller.parts};
    return true;
}

// Handles are reused once a dynamic method or a collectible assembly is gone. But code that stays keeps its callees,
// and the runtime allows frozen allocations only in code that it cannot unload.
static bool stays_for_good(struct jit_info *runtime, method_handle compiled, method_handle callee)
{
    struct jit_flags flags = {0};
    runtime->vt->get_jit_flags(runtime, &flags, sizeof flags);
    return (flags.flags & JIT_FLAG_FROZEN_ALLOC_ALLOWED) != 0 && row_of(runtime, compiled) != 0 &&
           row_of(runtime, callee) != 0;
}

bool names_spell_callee(struct jit_info *runtime, method_handle compiled, method_handle callee,
                        struct name_buffer *buffer, struct method_name *name)
{
    if (!names_spell_method(runtime, callee, NULL, buffer, name))
        return false;
    if (name->text == buffer->text && stays_for_good(runtime, compiled, callee))
        name_cache_add(callee, name);
    return true;
}
