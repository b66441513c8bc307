// Lists the data of the program that a context holds: literals, statics, and objects that the JIT took for constants.
#include <inttypes.h>

#include "mcs/disclosure/disclosure.h"
#include "shared/support/describe.h"
#include "shared/support/text.h"

enum {
    STRING_LENGTH_LIMIT = 1 << 16
};

static void add_literals(struct disclosure *disclosure, const struct packets *packets)
{
    for (struct rows each = packets_rows(packets, "getStringLiteral"); rows_next(&each);) {
        if (row_blob(&each.value, "characters").size > 0)
            text_append_quoted_utf16(&disclosure->line, row_blob(&each.value, "characters"));
        disclosure_end_line(disclosure, TOPIC_LITERALS);
    }
    for (struct rows each = packets_rows(packets, "printObjectDescription"); rows_next(&each);) {
        blob_append_text(&disclosure->line, row_blob(&each.value, "text"));
        disclosure_end_line(disclosure, TOPIC_LITERALS);
    }
}

// With "?" for each character that the JIT did not read.
static void string_object_append(struct buffer *utf16, const struct packets *packets, uint64_t object)
{
    for (struct rows each = packets_rows(packets, "getStringChar"); rows_next(&each);) {
        uint64_t index = row_number(&each.key, "index");
        if (row_number(&each.key, "object") != object || !row_number(&each.value, "result") ||
            index >= STRING_LENGTH_LIMIT)
            continue;
        while (utf16->size <= 2 * index)
            buffer_append(utf16, "?", 2);
        memcpy(utf16->bytes + 2 * index, &(uint16_t){(uint16_t)row_number(&each.value, "character")}, 2);
    }
}

static void append_field(struct buffer *line, const struct packets *packets, uint64_t field)
{
    struct row question = packets_search(packets, "getFieldInfo", "token.field", field).key;
    struct row owner = packets_find(packets, "getFieldClass", field);
    uint64_t cls = owner.bytes != NULL ? row_number(&owner, "result") : row_number(&question, "token.cls");
    if (!names_append_field(line, packets, cls, field))
        buffer_printf(line, "<field>");
    if (strstr(buffer_text(line), "<field>") != NULL)
        buffer_printf(line, " 0x%08" PRIx64, row_number(&question, "token.token"));
}

// The bytes of an answer of getStaticFieldContent or getObjectContent. Those of a refusal mean nothing.
static struct span content_of(const struct rows *answer)
{
    return row_number(&answer->value, "result") ? row_blob(&answer->value, "content") : (struct span){0};
}

static void append_content(struct buffer *line, const struct rows *answer, const struct row *field)
{
    if (row_number(&answer->key, "offset") != 0)
        buffer_printf(line, " +%" PRIu64, row_number(&answer->key, "offset"));
    buffer_printf(line, " = ");
    describe_value(line, content_of(answer), field);
}

// By the static that refers to it, where there is one.
static void append_object(struct buffer *line, const struct packets *packets, uint64_t object)
{
    for (struct rows each = packets_rows(packets, "getStaticFieldContent"); rows_next(&each);) {
        struct span content = content_of(&each);
        if (content.size == sizeof object && load_u64(content.bytes) == object) {
            append_field(line, packets, row_number(&each.key, "field"));
            return;
        }
    }
    buffer_printf(line, "an object in ");
    names_append_compiled_method(line, packets->context);
}

static void add_statics(struct disclosure *disclosure, const struct packets *packets)
{
    for (struct rows each = packets_rows(packets, "getStaticFieldContent"); rows_next(&each);) {
        struct span content = content_of(&each);
        if (content.size == 0)
            continue;
        struct row field = packets_search(packets, "getFieldInfo", "token.field", row_number(&each.key, "field")).value;
        append_field(&disclosure->line, packets, row_number(&each.key, "field"));
        if (row_is(&field, "info.type", "CLASS"))
            buffer_printf(&disclosure->line,
                          memcmp(content.bytes, &(uint64_t){0}, content.size < 8 ? content.size : 8) == 0
                              ? " = null"
                              : " = an object");
        else
            append_content(&disclosure->line, &each, &field);
        disclosure_end_line(disclosure, TOPIC_VALUES);
    }
}

static void add_objects(struct disclosure *disclosure, const struct packets *packets)
{
    struct buffer *line = &disclosure->line;
    for (struct rows each = packets_rows(packets, "getObjectContent"); rows_next(&each);) {
        if (content_of(&each).size == 0)
            continue;
        append_object(line, packets, row_number(&each.key, "object"));
        append_content(line, &each, &(struct row){0});
        disclosure_end_line(disclosure, TOPIC_VALUES);
    }
    for (struct rows each = packets_rows(packets, "getArrayOrStringLength"); rows_next(&each);) {
        if ((int32_t)row_number(&each.value, "result") < 0)
            continue;
        append_object(line, packets, row_number(&each.key, "object"));
        buffer_printf(line, " has length %" PRIu64, row_number(&each.value, "result"));
        disclosure_end_line(disclosure, TOPIC_VALUES);
    }
}

// The keys of one object lie together.
static void add_strings(struct disclosure *disclosure, const struct packets *packets)
{
    uint64_t last = 0;
    for (struct rows each = packets_rows(packets, "getStringChar"); rows_next(&each);) {
        struct buffer text = {0};
        if (row_number(&each.key, "object") != last)
            string_object_append(&text, packets, last = row_number(&each.key, "object"));
        if (text.size > 0) {
            append_object(&disclosure->line, packets, last);
            buffer_printf(&disclosure->line, " has the characters ");
            text_append_quoted_utf16(&disclosure->line, (struct span){text.bytes, text.size});
            disclosure_end_line(disclosure, TOPIC_VALUES);
        }
        buffer_free(&text);
    }
}

void disclosure_add_values(struct disclosure *disclosure, const struct packets *packets)
{
    add_literals(disclosure, packets);
    add_statics(disclosure, packets);
    add_objects(disclosure, packets);
    add_strings(disclosure, packets);
}
