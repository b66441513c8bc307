// Hashes each method's IL with names in place of its tokens, which any edit of the assembly renumbers.
#include "record/launch/compile/compile_steps.h"
#include "shared/metadata/image.h"
#include "shared/metadata/opcodes.h"
#include "shared/support/files.h"
#include "shared/support/stable_name.h"

enum {
    SIGNATURE_OF_FIELD = 0x06,
    SIGNATURE_IS_GENERIC = 0x10,
    HEADER_HAS_CLAUSES = 0x08,
    TOKEN_DEPTH_LIMIT = 8, // malformed metadata has cycles
};

struct spelling {
    const struct metadata *metadata;
    struct buffer text, name;
    unsigned depth;
};

static uint32_t add_number(struct spelling *spelling, uint32_t number)
{
    buffer_append(&spelling->text, &number, sizeof number);
    return number;
}

// Some made-up numbers are known by the colon before a member's name.
static void add_name(struct spelling *spelling, const char *name)
{
    spelling->name.size = 0;
    buffer_printf(&spelling->name, ":%s", name);
    stable_name_append(&spelling->text, buffer_text(&spelling->name), spelling->name.size);
}

// `column` has the first row of each type's members.
// NOLINTBEGIN(misc-no-recursion)
static void add_token(struct spelling *spelling, struct token token);

// Its kind and its counts, any of which may look like the code before a token.
static void add_signature_head(struct spelling *spelling, struct span *blob)
{
    uint32_t kind = add_number(spelling, blob_take_byte(blob));
    for (int counts = (kind != SIGNATURE_OF_FIELD) + ((kind & SIGNATURE_IS_GENERIC) != 0); counts > 0; counts--)
        add_number(spelling, blob_take_number(blob));
}

static void add_signature(struct spelling *spelling, struct token token, unsigned column)
{
    const struct metadata *metadata = spelling->metadata;
    struct span blob = metadata_blob(metadata, metadata_cell(metadata, token.table, token.row, column));
    if (token.table != TABLE_TYPE_SPEC)
        add_signature_head(spelling, &blob);
    for (uint32_t code = 0, before; blob.size > 0;) {
        before = code;
        code = add_number(spelling, blob_take_byte(&blob));
        if (code == ELEMENT_FUNCTION_POINTER)
            add_signature_head(spelling, &blob);
        if (code == ELEMENT_CLASS || code == ELEMENT_VALUE_TYPE || code == ELEMENT_REQUIRED_MODIFIER ||
            code == ELEMENT_OPTIONAL_MODIFIER)
            add_token(spelling, blob_take_type(&blob));
        if (code == ELEMENT_CLASS_VARIABLE || code == ELEMENT_METHOD_VARIABLE || before == ELEMENT_INSTANTIATION)
            add_number(spelling, blob_take_number(&blob));
    }
}

// The signature follows the name in each table of members.
static void add_member(struct spelling *spelling, struct token owner, struct token member, unsigned name_column)
{
    add_token(spelling, owner);
    add_name(spelling, metadata_string(spelling->metadata, member.table, member.row, name_column));
    add_signature(spelling, member, name_column + 1);
}

static void add_token(struct spelling *spelling, struct token token)
{
    const struct metadata *metadata = spelling->metadata;
    if (token.table >= TABLES_READ || spelling->depth == TOKEN_DEPTH_LIMIT)
        return;
    spelling->depth++;
    if (token.table == TABLE_TYPE_DEF || token.table == TABLE_TYPE_REF) {
        struct type_name type = metadata_type_name(metadata, token);
        add_token(spelling, type.outer);
        add_name(spelling, type.space);
        add_name(spelling, type.name);
    } else if (token.table == TABLE_TYPE_SPEC || token.table == TABLE_SIGNATURE) {
        add_signature(spelling, token, 0);
    } else if (token.table == TABLE_FIELD) {
        add_member(spelling, metadata_owner(metadata, token.row, TYPE_FIELDS_COLUMN), token, 1);
    } else if (token.table == TABLE_METHOD_DEF) {
        add_member(spelling, metadata_owner(metadata, token.row, TYPE_METHODS_COLUMN), token, METHOD_NAME_COLUMN);
    } else if (token.table == TABLE_MEMBER_REF) {
        add_member(spelling, metadata_member_parent(metadata, token.row), token, 1);
    } else if (token.table == TABLE_METHOD_SPEC) {
        add_token(spelling, metadata_generic_method(metadata, token.row));
        add_signature(spelling, token, 1);
    }
    spelling->depth--;
}
// NOLINTEND(misc-no-recursion)

static void add_operand(struct spelling *spelling, uint32_t token)
{
    add_token(spelling, (struct token){token >> 24, token & TOKEN_ROW_MASK});
}

static void add_instructions(struct spelling *spelling, struct span il)
{
    struct instruction instruction;
    for (size_t at = 0; at < il.size && il_decode(il, at, &instruction); at = instruction.end) {
        bool has_token = instruction.operand >= OPERAND_TOKEN;
        buffer_append(&spelling->text, il.bytes + at, instruction.end - at - (has_token ? sizeof(uint32_t) : 0));
        if (instruction.operand == OPERAND_STRING) {
            struct span text = metadata_literal(spelling->metadata, load_u32(instruction.operand_bytes));
            buffer_append(&spelling->text, text.bytes, add_number(spelling, (uint32_t)text.size));
        } else if (has_token) {
            add_operand(spelling, load_u32(instruction.operand_bytes));
        }
    }
}

static void add_clauses(struct spelling *spelling, struct span section)
{
    struct il_clause clause;
    for (uint32_t i = 0; il_read_clause(section, i, &clause); i++) {
        if (clause.flags == 0) {
            add_operand(spelling, clause.class_or_filter);
            clause.class_or_filter = 0;
        }
        buffer_append(&spelling->text, &clause, sizeof clause);
    }
}

// `body` starts at the header, and may go on past the method.
static void add_body(struct spelling *spelling, struct span body)
{
    struct span il = il_of_body(body);
    add_instructions(spelling, il);
    // A header of one byte has no more to tell.
    if (il.bytes == NULL || il.bytes == body.bytes + 1)
        return;
    add_operand(spelling, load_u32(body.bytes + 8)); // the locals
    size_t end = (size_t)(il.bytes - body.bytes) + il.size + -il.size % sizeof(uint32_t);
    if ((add_number(spelling, body.bytes[0]) & HEADER_HAS_CLAUSES) && end <= body.size)
        add_clauses(spelling, (struct span){body.bytes + end, body.size - end});
}

bool compile_hash_methods(struct compile_input *input, struct error *error)
{
    AUTO_FREE_BY(buffer_free) struct buffer file = {0};
    struct image image;
    if (!file_read_whole(input->path, &file, SIZE_MAX))
        return error_errno(error, "cannot read it");
    if (!image_open(&image, (struct span){file.bytes, file.size}))
        return error_set(error, "its metadata is damaged");
    struct spelling spelling = {.metadata = &image.metadata};
    LIST_EACH (method, input->methods) {
        if (method->is_passed_over)
            continue;
        spelling.text.size = 0;
        struct token own = {TABLE_METHOD_DEF, method->token & TOKEN_ROW_MASK};
        add_number(&spelling, metadata_cell(&image.metadata, own.table, own.row, METHOD_IMPLEMENTATION_COLUMN));
        add_signature(&spelling, own, METHOD_SIGNATURE_COLUMN);
        add_body(&spelling, image_method_body(&image, own.row));
        method->il_hash = hash_64(spelling.text.bytes, spelling.text.size);
    }
    buffer_free(&spelling.text);
    buffer_free(&spelling.name);
    return true;
}
