#include "mcs/packets.h"

enum {
    METHOD_BEING_COMPILED_CONTEXT = 1
};

// An inlinee may resolve the same token under other generic arguments, so the context must match too.
static struct row find_resolution(const struct packets *packets, const struct compiled_method *method, uint32_t token)
{
    for (struct rows each = packets_rows(packets, "resolveToken"); rows_next(&each);) {
        uint64_t context = row_number(&each.key, "token.context");
        if (row_number(&each.key, "token.token") == token && row_number(&each.key, "token.scope") == method->scope &&
            (context == METHOD_BEING_COMPILED_CONTEXT || context == method->handle))
            return each.value;
    }
    return (struct row){0};
}

bool token_append_name(struct buffer *text, const struct packets *packets, const struct compiled_method *method,
                       uint32_t token)
{
    struct row resolved = find_resolution(packets, method, token);
    if (resolved.bytes == NULL || row_number(&resolved, "exception") != 0)
        return false;
    uint64_t cls = row_number(&resolved, "token.cls");
    uint64_t callee = row_number(&resolved, "token.method");
    uint64_t field = row_number(&resolved, "token.field");
    if (callee != 0)
        return names_append_method(text, packets, callee);
    return field != 0 ? names_append_field(text, packets, cls, field) : names_append_class(text, packets, cls);
}

// As C# would write it.
static void append_literal(struct buffer *text, const uint8_t *utf16, size_t length)
{
    buffer_append(text, "\"", 1);
    for (size_t i = 0; i < length; i++) {
        unsigned unit = utf16[2 * i] | (unsigned)utf16[2 * i + 1] << 8;
        if (unit < ' ' || unit > '~')
            buffer_printf(text, "\\u%04x", unit);
        else
            buffer_printf(text, "%s%c", unit == '"' || unit == '\\' ? "\\" : "", (char)unit);
    }
    buffer_append(text, "\"", 1);
}

bool token_append_string(struct buffer *text, const struct packets *packets, const struct compiled_method *method,
                         uint32_t token)
{
    for (struct rows each = packets_rows(packets, "getStringLiteral"); rows_next(&each);) {
        struct span characters = row_blob(&each.value, "characters");
        uint64_t length = row_number(&each.value, "length");
        bool is_whole = row_number(&each.key, "start") == 0 && length <= characters.size / 2;
        if (row_number(&each.key, "module") == method->scope && row_number(&each.key, "token") == token && is_whole) {
            append_literal(text, characters.bytes, length);
            return true;
        }
    }
    return false;
}
