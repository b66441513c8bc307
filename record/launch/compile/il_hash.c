// Hashes each method's IL with names in place of its tokens, which any edit of the assembly renumbers.
#include <ctype.h>

#include "record/launch/compile/compile_steps.h"
#include "shared/metadata/image.h"
#include "shared/metadata/opcodes.h"
#include "shared/support/files.h"

enum {
    TYPE_FIELDS_COLUMN = 4,
    TYPE_METHODS_COLUMN = 5,
    TINY_HEADER = 2, // in the low two bits
    FAT_HEADER_SIZE = 12,
    TOKEN_DEPTH_LIMIT = 8, // malformed metadata has cycles
};

struct spelling {
    const struct metadata *metadata;
    struct buffer text;
    unsigned depth;
};

// The C# compiler numbers its own classes and methods, such as <Main>b__3_0, by their places in the class.
static void add_name(struct spelling *spelling, const char *name)
{
    const char *numbered = name[0] == '<' ? strrchr(name, '>') : NULL;
    buffer_append(&spelling->text, name, numbered != NULL ? (size_t)(numbered - name) : strlen(name));
    for (; numbered != NULL && *numbered != '\0'; numbered++)
        buffer_append(&spelling->text, numbered, !isdigit((unsigned char)*numbered));
}

// `column` has the first row of each type's members.
static struct token owner_of(const struct metadata *metadata, uint32_t row, unsigned column)
{
    uint32_t low = 1;
    for (uint32_t high = metadata->tables[TABLE_TYPE_DEF].count; low < high;) {
        uint32_t middle = high - (high - low) / 2;
        if (metadata_cell(metadata, TABLE_TYPE_DEF, middle, column) <= row)
            low = middle;
        else
            high = middle - 1;
    }
    return (struct token){TABLE_TYPE_DEF, low};
}

// NOLINTBEGIN(misc-no-recursion)
static void add_token(struct spelling *spelling, struct token token);

// A count that looks like one of these codes only makes the hash change more readily.
static void add_signature(struct spelling *spelling, struct token token, unsigned column)
{
    const struct metadata *metadata = spelling->metadata;
    struct span blob = metadata_blob(metadata, metadata_cell(metadata, token.table, token.row, column));
    while (blob.bytes != NULL && blob.size > 0) {
        uint8_t code = blob_take_byte(&blob);
        buffer_append(&spelling->text, &code, sizeof code);
        if (code == ELEMENT_CLASS || code == ELEMENT_VALUE_TYPE || code == ELEMENT_REQUIRED_MODIFIER ||
            code == ELEMENT_OPTIONAL_MODIFIER)
            add_token(spelling, blob_take_type(&blob));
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
    static const uint8_t parents[8] = {TABLE_TYPE_DEF,  TABLE_TYPE_REF, TABLE_NONE, TABLE_METHOD_DEF,
                                       TABLE_TYPE_SPEC, TABLE_NONE,     TABLE_NONE, TABLE_NONE};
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
        add_member(spelling, owner_of(metadata, token.row, TYPE_FIELDS_COLUMN), token, 1);
    } else if (token.table == TABLE_METHOD_DEF) {
        add_member(spelling, owner_of(metadata, token.row, TYPE_METHODS_COLUMN), token, 3);
    } else if (token.table == TABLE_MEMBER_REF) {
        uint32_t parent = metadata_cell(metadata, token.table, token.row, 0);
        add_member(spelling, (struct token){parents[parent & 7], parent >> 3}, token, 1);
    } else if (token.table == TABLE_METHOD_SPEC) {
        uint32_t method = metadata_cell(metadata, token.table, token.row, 0);
        add_token(spelling, (struct token){method & 1 ? TABLE_MEMBER_REF : TABLE_METHOD_DEF, method >> 1});
        add_signature(spelling, token, 1);
    }
    spelling->depth--;
}
// NOLINTEND(misc-no-recursion)

static struct token token_at(const uint8_t *bytes)
{
    return (struct token){bytes[3], load_u32(bytes) & TOKEN_ROW_MASK};
}

// `body` starts at the header, and may go on past the method.
static void add_body(struct spelling *spelling, struct span body)
{
    bool is_tiny = body.size > 0 && (body.bytes[0] & 3) == TINY_HEADER;
    size_t start = is_tiny ? 1 : FAT_HEADER_SIZE;
    if (body.size < start)
        return;
    if (!is_tiny)
        add_token(spelling, token_at(body.bytes + 8)); // the locals
    size_t size = is_tiny ? body.bytes[0] >> 2 : load_u32(body.bytes + 4);
    struct span il = {body.bytes + start, size <= body.size - start ? size : 0};
    struct instruction instruction;
    for (size_t at = 0; at < il.size && il_decode(il, at, &instruction); at = instruction.end) {
        bool has_token = instruction.operand >= OPERAND_TOKEN;
        buffer_append(&spelling->text, il.bytes + at, instruction.end - at - (has_token ? sizeof(uint32_t) : 0));
        if (has_token)
            add_token(spelling, token_at(instruction.operand_bytes));
    }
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
        spelling.text.size = 0;
        uint32_t address = metadata_cell(&image.metadata, TABLE_METHOD_DEF, method->token & TOKEN_ROW_MASK, 0);
        add_body(&spelling, image_bytes_from(&image, address));
        method->il_hash = hash_64(spelling.text.bytes, spelling.text.size);
    }
    buffer_free(&spelling.text);
    return true;
}
