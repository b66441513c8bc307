#include "shared/support/describe.h"

#include <inttypes.h>

#include "shared/format/method_name.h"
#include "shared/interface/layout.h"
#include "shared/support/encodings.h"
#include "shared/support/text.h"

#define DIGITS "0123456789abcdef"

static void describe_blob(struct buffer *text, const struct field *field, struct span blob, const struct map *map,
                          const struct context *context);

static void decode_text(struct buffer *to, struct span text, bool is_utf16)
{
    size_t start = to->size;
    if (is_utf16)
        utf8_from_utf16(to, text);
    else
        buffer_append(to, text.bytes, text.size);
    to->size = start + strlen(buffer_text(to) + start);
    buffer_append(to, "", 1);
}

void option_text_decode(struct buffer *to, const struct interface_layout *layout, struct span text)
{
    decode_text(to, text, layout_has_utf16_options(layout));
}

void option_text_encode(struct buffer *to, const struct interface_layout *layout, const char *text)
{
    if (layout_has_utf16_options(layout))
        utf16_from_utf8(to, (struct span){(const uint8_t *)text, strlen(text)});
    else
        buffer_append(to, text, strlen(text));
    buffer_append(to, "\0", 2);
}

// The default in an option's key is not matched: the user had set the option, whatever another build's default is.
void describe_recorded_options(struct buffer *options, const struct interface_layout *layout,
                               const struct context *context)
{
    static const unsigned ids[] = {PACKET_GET_INT_CONFIG_VALUE, PACKET_GET_STRING_CONFIG_VALUE};
    for (size_t kind = 0; kind < COUNT_OF(ids); kind++) {
        struct packet packet = packet_numbered(layout, context, ids[kind]);
        for (uint32_t i = 0; i < packet.map.count; i++) {
            struct row key = packet_key(&packet, i);
            struct row value = packet_value(&packet, i);
            bool is_number = ids[kind] == PACKET_GET_INT_CONFIG_VALUE;
            if (row_blob(&key, "name").bytes == NULL || (!is_number && row_blob(&value, "result").bytes == NULL))
                continue;
            option_text_decode(options, layout, row_blob(&key, "name"));
            if (is_number)
                buffer_printf(options, "%" PRIx64 "%c", row_number(&value, "result"), '\0');
            else
                option_text_decode(options, layout, row_blob(&value, "result"));
        }
    }
}

// A dump is mostly these two, and printf would make it five times as slow.
static void append_word(struct buffer *text, const char *before, const char *word)
{
    buffer_append(text, before, strlen(before));
    buffer_append(text, word, strlen(word));
}

static inline void append_number(struct buffer *text, const char *before, uint64_t number, unsigned base)
{
    char digits[sizeof "18446744073709551615"] = "", *first = digits + sizeof digits - 1;
    do
        *--first = DIGITS[number % base];
    while ((number /= base) > 0);
    append_word(text, before, first);
}

static void describe_meaning(struct buffer *text, const struct meanings *meanings, uint64_t number)
{
    const char *separator = "<";
    for (const struct meaning *item = meanings->items; item < meanings->items + meanings->count; item++) {
        if (meanings->are_flags ? (number & item->value) != 0 : number == item->value) {
            append_word(text, separator, item->name);
            separator = "|";
        }
    }
    buffer_append(text, ">", *separator == '|');
}

// NOLINTNEXTLINE(misc-no-recursion): the elements of an array hold no arrays.
void layout_describe(struct buffer *text, const struct record_layout *record, const void *bytes, const struct map *map,
                     const struct context *context)
{
    for (const struct field *field = record->fields; field < record->fields + record->field_count; field++) {
        uint64_t number = 0;
        memcpy(&number, (const uint8_t *)bytes + field->offset, field->size);
        append_word(text, field == record->fields ? "" : " ", field->name);
        buffer_append(text, "=", 1);
        if (field->kind >= FIELD_STRING)
            describe_blob(text, field, map_blob(map, (uint32_t)number), map, context);
        else if (field->kind == FIELD_SIGNED)
            buffer_printf(text, "%" PRId32, (int32_t)number);
        else if (field->kind == FIELD_UNSIGNED || number == 0)
            append_number(text, "", number, 10);
        else
            append_number(text, "0x", number, 16);

        if (field->meanings != NULL)
            describe_meaning(text, field->meanings, number);
        struct method_name name;
        if (field->kind == FIELD_METHOD && context != NULL &&
            method_names_find(context->notes.sections[NOTE_METHOD_NAMES], number, &name)) {
            buffer_append(text, "<", 1);
            text_append_safe(text, name.text, name.parts.method_arguments_end);
            buffer_append(text, ">", 1);
        }
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
static void describe_blob(struct buffer *text, const struct field *field, struct span blob, const struct map *map,
                          const struct context *context)
{
    if (blob.bytes == NULL) {
        append_word(text, "", "none");
    } else if (field->kind == FIELD_STRING || field->kind == FIELD_UTF16) {
        AUTO_FREE_BY(buffer_free) struct buffer decoded = {0};
        decode_text(&decoded, blob, field->kind == FIELD_UTF16);
        buffer_append(text, "\"", 1);
        text_append_safe(text, buffer_text(&decoded), decoded.size - 1);
        buffer_append(text, "\"", 1);
    } else if (field->kind == FIELD_ARRAY) {
        buffer_append(text, "[", 1);
        for (size_t at = 0; blob.size - at >= field->element->size; at += field->element->size) {
            append_word(text, at > 0 ? " " : "", "{");
            layout_describe(text, field->element, blob.bytes + at, map, context);
            buffer_append(text, "}", 1);
        }
        buffer_append(text, "]", 1);
    } else {
        char *digits = buffer_extend(text, 2 * blob.size);
        for (size_t i = 0; i < blob.size; i++) {
            digits[2 * i] = DIGITS[blob.bytes[i] >> 4];
            digits[2 * i + 1] = DIGITS[blob.bytes[i] & 15];
        }
    }
}

// Whether each character stands for itself in safe text.
static bool is_plain(struct span utf16)
{
    for (size_t at = 0; at + 1 < utf16.size; at += 2) {
        uint16_t character = (uint16_t)(utf16.bytes[at] | utf16.bytes[at + 1] << 8);
        if (character == 0 || character == '\\' || (character & 0xf800) == 0xd800)
            return false;
    }
    return true;
}

void describe_content(struct buffer *text, const struct known_content *content, size_t table_limit)
{
    bool is_literal = content->whole.token != 0;
    size_t shown = is_literal || content->head.size < table_limit ? content->head.size : table_limit;
    if (is_literal)
        text_append_quoted_utf16(text, content->head);
    else
        buffer_printf(text, "table of %" PRIu32 " bytes:", content->whole.size);
    for (size_t i = 0; !is_literal && i < shown; i++)
        buffer_printf(text, " %02x", content->head.bytes[i]);
    bool is_cut = shown < content->whole.size;
    if (is_cut || (is_literal && !is_plain(content->head)))
        buffer_printf(text, "%s (hash %016" PRIx64 ")", is_cut ? "..." : "", content->whole.hash);
}

static bool is_text(struct span bytes, size_t unit)
{
    for (size_t i = 0; i < bytes.size; i++)
        if (i % unit == 0 ? bytes.bytes[i] < ' ' || bytes.bytes[i] > '~' : bytes.bytes[i] != 0)
            return false;
    return bytes.size % unit == 0;
}

void describe_value(struct buffer *line, struct span bytes, const struct row *field)
{
    bool is_word = bytes.size > 0 && bytes.size <= sizeof(uint64_t) && (bytes.size & (bytes.size - 1)) == 0;
    if (bytes.size == sizeof(double) && row_is(field, "info.type", "DOUBLE")) {
        buffer_printf(line, "%.17g", *(double *)memcpy(&(double){0}, bytes.bytes, bytes.size));
    } else if (bytes.size == sizeof(float) && row_is(field, "info.type", "FLOAT")) {
        buffer_printf(line, "%.9g", *(float *)memcpy(&(float){0}, bytes.bytes, bytes.size));
    } else if (is_word) {
        uint64_t number = *(uint64_t *)memcpy(&(uint64_t){0}, bytes.bytes, bytes.size);
        uint64_t sign = UINT64_C(1) << (8 * bytes.size - 1);
        bool is_signed = row_is(field, "info.type", "INT") || row_is(field, "info.type", "LONG") ||
                         row_is(field, "info.type", "SHORT") || row_is(field, "info.type", "SBYTE");
        buffer_printf(line, is_signed ? "%" PRId64 : "%" PRIu64, is_signed ? (number ^ sign) - sign : number);
    } else {
        for (size_t i = 0; i < bytes.size; i++)
            buffer_printf(line, "%s%02x", i > 0 ? " " : "", bytes.bytes[i]);
    }
    if (is_text(bytes, 1)) {
        buffer_printf(line, " (\"%.*s\")", (int)bytes.size, (const char *)bytes.bytes);
    } else if (is_text(bytes, 2)) {
        buffer_printf(line, " (");
        text_append_quoted_utf16(line, bytes);
        buffer_printf(line, ")");
    }
}
