#include "mcs/il/tokens.h"

#include "mcs/names.h"

enum {
    METHOD_BEING_COMPILED_CONTEXT = 1
};

// An inlinee may resolve the same token under other generic arguments, so the context must match too.
static const struct resolve_token_value *find_resolution(const struct packets *packets,
                                                         const struct compiled_method *method, uint32_t token)
{
    struct map map = packets_map(packets, PACKET_RESOLVE_TOKEN);
    for (uint32_t i = 0; i < map.count; i++) {
        const struct resolve_token_key *key = map_key(&map, i);
        if (key->token.token == token && key->token.scope == method->info.scope &&
            (key->token.context == METHOD_BEING_COMPILED_CONTEXT || key->token.context == method->info.method))
            return map_value(&map, i);
    }
    return NULL;
}

bool token_append_name(struct buffer *text, const struct packets *packets, const struct compiled_method *method,
                       uint32_t token)
{
    const struct resolve_token_value *resolved = find_resolution(packets, method, token);
    if (resolved == NULL || resolved->exception != 0)
        return false;
    if (resolved->token.method != 0)
        return names_append_method(text, packets, resolved->token.method);
    if (resolved->token.field != 0)
        return names_append_field(text, packets, resolved->token.cls, resolved->token.field);
    return names_append_class(text, packets, resolved->token.cls);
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
    struct map map = packets_map(packets, PACKET_GET_STRING_LITERAL);
    for (uint32_t i = 0; i < map.count; i++) {
        const struct get_string_literal_key *key = map_key(&map, i);
        const struct get_string_literal_value *value = map_value(&map, i);
        struct span characters = map_blob(&map, value->characters);
        bool is_whole = key->start == 0 && value->length >= 0 && value->length <= key->capacity &&
                        (size_t)value->length <= characters.size / 2;
        if (key->module == method->info.scope && key->token == token && is_whole) {
            append_literal(text, characters.bytes, (size_t)value->length);
            return true;
        }
    }
    return false;
}
