// Spells the types in a method's signature from its metadata.
#include <stdio.h>

#include "record/guest/names/speller.h"

// In the first byte of a method's signature, and in the JIT's copy of it.
enum {
    CONVENTION_KIND = 0xf,
    CONVENTION_GENERIC = 0x10,
    CONVENTION_HAS_THIS = 0x20,
    CONVENTION_EXPLICIT_THIS = 0x40,
};

struct blob_reader {
    struct speller *speller;
    const struct module *module;
    struct span blob;
    unsigned depth;
    unsigned shared_variables; // seen so far inside other types
};

void spell_this(struct speller *speller, uint32_t convention)
{
    speller->parts.result_end = spelled_length(speller);
    if ((convention & (CONVENTION_HAS_THIS | CONVENTION_EXPLICIT_THIS)) == CONVENTION_HAS_THIS)
        spell_text(speller, ":this");
}

// Returns the number of parameters. The result's type comes next, and then theirs.
static uint32_t take_method_header(struct span *blob, uint32_t *convention)
{
    *convention = blob_take_byte(blob);
    if ((*convention & CONVENTION_GENERIC) != 0)
        blob_take_number(blob);
    return blob_take_number(blob);
}

uint32_t signature_arity(struct span blob)
{
    return (blob_take_byte(&blob) & CONVENTION_GENERIC) != 0 ? blob_take_number(&blob) : 0;
}

// Returns the rank.
static uint32_t take_array_shape(struct span *blob)
{
    uint32_t rank = blob_take_number(blob);
    for (int list = 0; list < 2; list++) // the sizes, then the lower bounds
        for (uint32_t count = blob_take_number(blob); count > 0 && blob->bytes != NULL; count--)
            blob_take_number(blob);
    return rank;
}

static void skip_type(struct span *blob, unsigned depth);

// Skips what follows the code of a type.
static void skip_operands(struct span *blob, enum element_type element, unsigned depth)
{
    uint32_t types = 0;
    uint32_t convention;
    switch (element) {
    case ELEMENT_VALUE_TYPE:
    case ELEMENT_CLASS:
    case ELEMENT_CLASS_VARIABLE:
    case ELEMENT_METHOD_VARIABLE:
        blob_take_number(blob);
        break;
    case ELEMENT_POINTER:
    case ELEMENT_BY_REF:
    case ELEMENT_VECTOR:
        types = 1;
        break;
    case ELEMENT_ARRAY:
        skip_type(blob, depth + 1);
        take_array_shape(blob);
        break;
    case ELEMENT_INSTANTIATION:
        skip_type(blob, depth + 1);
        types = blob_take_number(blob);
        break;
    case ELEMENT_FUNCTION_POINTER:
        types = take_method_header(blob, &convention) + 1;
        break;
    default:
        break;
    }
    for (; types > 0 && blob->bytes != NULL; types--)
        skip_type(blob, depth + 1);
}

static void skip_type(struct span *blob, unsigned depth)
{
    if (depth < METADATA_DEPTH_LIMIT)
        skip_operands(blob, blob_take_element(blob), depth);
    else
        *blob = (struct span){0};
}

static void spell_type_name(const struct blob_reader *reader, struct token type, unsigned depth)
{
    struct type_name name = metadata_type_name(&reader->module->metadata, type);
    if (name.outer.table == type.table && depth < METADATA_DEPTH_LIMIT) {
        spell_type_name(reader, name.outer, depth + 1);
        spell_text(reader->speller, "+");
    }
    if (name.space[0] != '\0') {
        spell_text(reader->speller, name.space);
        spell_text(reader->speller, ".");
    }
    spell_text(reader->speller, name.name);
}

static void read_type(struct blob_reader *reader);

// Returns false for an enum, whose type arguments are not spelled.
static bool read_named_type(struct blob_reader *reader, enum element_type element)
{
    struct token type = blob_take_type(&reader->blob);
    if (reader->module == NULL) {
        spell_text(reader->speller, element == ELEMENT_VALUE_TYPE ? "struct" : "class");
        return true;
    }
    enum element_type underlying = element == ELEMENT_VALUE_TYPE && !reader->speller->exact
                                       ? enums_underlying_type(reader->module, type)
                                       : ELEMENT_NONE;
    if (underlying == ELEMENT_NATIVE_INT && !reader->speller->handle_structs_are_integers &&
        strcmp(metadata_type_name(&reader->module->metadata, type).space, "System") == 0)
        underlying = ELEMENT_NONE;
    if (underlying != ELEMENT_NONE)
        reader->speller->spell_primitive(reader->speller, underlying);
    else
        spell_type_name(reader, type, 0);
    return underlying == ELEMENT_NONE;
}

static void read_list(struct blob_reader *reader, uint32_t count)
{
    for (uint32_t i = 0; i < count && reader->blob.bytes != NULL; i++) {
        if (i > 0)
            spell_text(reader->speller, ",");
        read_type(reader);
    }
}

// The runtime keeps one form of a type that is made from a shared one: Func<__Canon, string> is
// Func<__Canon, __Canon>, and __Canon[][] is __Canon[].
static void read_components(struct blob_reader *reader, uint32_t count)
{
    struct speller *speller = reader->speller;
    struct blob_reader before = *reader;
    size_t start = speller->buffer->length;
    read_list(reader, count);
    if (reader->shared_variables > before.shared_variables) {
        speller->buffer->length = start;
        speller->canonical = true;
        read_list(&before, count);
        speller->canonical = false;
    }
}

static void read_instantiation(struct blob_reader *reader)
{
    struct speller *speller = reader->speller;
    bool has_arguments = read_named_type(reader, blob_take_element(&reader->blob));
    size_t name_end = speller->buffer->length;
    spell_text(speller, "[");
    read_components(reader, blob_take_number(&reader->blob));
    spell_text(speller, "]");
    if (!has_arguments)
        speller->buffer->length = name_end;
}

static void read_signature(struct blob_reader *reader);

// What the JIT's spelling leaves out, or fills in. False for an element that both spell alike.
static bool read_exact_element(struct blob_reader *reader, enum element_type element)
{
    struct speller *speller = reader->speller;
    char variable[sizeof "!!4294967295"];
    switch (element) {
    case ELEMENT_POINTER:
    case ELEMENT_BY_REF:
        read_type(reader);
        spell_text(speller, element == ELEMENT_POINTER ? "*" : "&");
        return true;
    case ELEMENT_FUNCTION_POINTER:
        spell_text(speller,
                   reader->blob.size > 0 && (reader->blob.bytes[0] & CONVENTION_KIND) != 0 ? "unmanaged" : "managed");
        read_signature(reader);
        spell_text(speller, "*");
        return true;
    case ELEMENT_CLASS_VARIABLE:
    case ELEMENT_METHOD_VARIABLE:
        snprintf(variable, sizeof variable, "!!%u", blob_take_number(&reader->blob));
        spell_text(speller, variable + (element == ELEMENT_CLASS_VARIABLE));
        return true;
    default:
        return false;
    }
}

// An enum inside a generic class is an instantiation.
static bool is_value_type(struct span type)
{
    enum element_type element = blob_take_element(&type);
    return (element == ELEMENT_INSTANTIATION ? blob_take_element(&type) : element) == ELEMENT_VALUE_TYPE;
}

static void read_element(struct blob_reader *reader, enum element_type element)
{
    struct speller *speller = reader->speller;
    switch (element) {
    case ELEMENT_STRING:
        spell_text(speller, "System.String");
        break;
    case ELEMENT_OBJECT:
        spell_text(speller, "System.Object");
        break;
    case ELEMENT_TYPED_BY_REF:
        spell_text(speller, "System.TypedReference");
        break;
    case ELEMENT_POINTER:
    case ELEMENT_FUNCTION_POINTER:
    case ELEMENT_BY_REF:
        skip_operands(&reader->blob, element, reader->depth);
        speller->spell_primitive(speller, element);
        break;
    case ELEMENT_VECTOR:
    case ELEMENT_ARRAY:
        speller->seeks_value_array &= !is_value_type(reader->blob);
        read_components(reader, 1);
        spell_array_brackets(speller, element == ELEMENT_ARRAY ? take_array_shape(&reader->blob) : 1);
        break;
    case ELEMENT_VALUE_TYPE:
    case ELEMENT_CLASS:
        read_named_type(reader, element);
        break;
    case ELEMENT_INSTANTIATION:
        read_instantiation(reader);
        break;
    case ELEMENT_CLASS_VARIABLE:
    case ELEMENT_METHOD_VARIABLE:
        if (speller->spell_variable(speller, element, blob_take_number(&reader->blob)) && reader->depth > 1)
            reader->shared_variables += !speller->canonical;
        break;
    default:
        speller->spell_primitive(speller, element);
    }
}

static bool is_reference(enum element_type element, struct span operands)
{
    if (element == ELEMENT_INSTANTIATION)
        element = blob_take_element(&operands);
    return element == ELEMENT_CLASS || element == ELEMENT_STRING || element == ELEMENT_OBJECT ||
           element == ELEMENT_VECTOR || element == ELEMENT_ARRAY;
}

static void read_type(struct blob_reader *reader)
{
    if (reader->depth++ >= METADATA_DEPTH_LIMIT)
        reader->blob = (struct span){0};
    enum element_type element = blob_take_element(&reader->blob);
    if (reader->speller->canonical && is_reference(element, reader->blob)) {
        skip_operands(&reader->blob, element, reader->depth);
        spell_text(reader->speller, CANONICAL_TYPE);
    } else if (!reader->speller->exact || !read_exact_element(reader, element)) {
        read_element(reader, element);
    }
    reader->depth--;
}

static void read_signature(struct blob_reader *reader)
{
    struct speller *speller = reader->speller;
    uint32_t convention;
    uint32_t count = take_method_header(&reader->blob, &convention);
    struct blob_reader result = *reader;
    skip_type(&reader->blob, reader->depth);
    spell_text(speller, "(");
    read_list(reader, count);
    spell_text(speller, ")");
    speller->parts.parameters_end = spelled_length(speller);
    if (blob_take_element(&(struct span){result.blob.bytes, result.blob.size}) != ELEMENT_VOID) {
        spell_text(speller, ":");
        read_type(&result);
    }
    spell_this(speller, convention);
}

void spell_signature_from_blob(struct speller *speller, const struct module *module, struct span blob)
{
    read_signature(&(struct blob_reader){.speller = speller, .module = module, .blob = blob});
}

void spell_instantiation_of_token(struct speller *speller, const struct module *module, uint32_t token)
{
    const struct metadata *metadata = &module->metadata;
    struct blob_reader reader = {.speller = speller, .module = module};
    struct token named = {token >> 24, token & TOKEN_ROW_MASK};
    struct span arguments = {0};
    if (named.table == TABLE_METHOD_SPEC) {
        arguments = metadata_blob(metadata, metadata_cell(metadata, named.table, named.row, 1));
        named = metadata_generic_method(metadata, named.row);
    }
    if (named.table == TABLE_MEMBER_REF)
        named = metadata_member_parent(metadata, named.row);
    if (named.table == TABLE_TYPE_SPEC) {
        reader.blob = metadata_blob(metadata, metadata_cell(metadata, named.table, named.row, 0));
        read_type(&reader);
    }
    reader.blob = arguments;
    if (blob_take_byte(&reader.blob) != 0) {
        spell_text(speller, "[");
        read_list(&reader, blob_take_number(&reader.blob));
        spell_text(speller, "]");
    }
}
