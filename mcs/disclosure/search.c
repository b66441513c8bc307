// Looks for a text or a number in every part of a context.
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "mcs/disclosure/disclosure.h"
#include "shared/support/text.h"

void needle_prepare(struct needle *needle, const char *text)
{
    *needle = (struct needle){.text = text, .number_size = 1};
    text_convert(&needle->utf16, "UTF-16LE", "UTF-8", (struct span){(const uint8_t *)text, strlen(text)});
    bool is_negative = text[0] == '-';
    char *end;
    errno = 0;
    needle->number = strtoull(text, &end, strncasecmp(text + is_negative, "0x", 2) == 0 ? 16 : 10);
    needle->is_number = isdigit((unsigned char)text[is_negative]) && *end == '\0' && errno == 0;
    uint64_t bits = is_negative ? ~needle->number << 1 : needle->number;
    while (needle->number_size < sizeof bits && bits >> 8 * needle->number_size != 0)
        needle->number_size *= 2;
}

static bool holds(struct span bytes, const void *wanted, size_t size)
{
    return bytes.size > 0 && size > 0 && memmem(bytes.bytes, bytes.size, wanted, size) != NULL;
}

// Any two bytes occur by chance, so a small number is looked for in four, or as a whole value.
static bool holds_number(struct span bytes, const struct needle *needle)
{
    size_t size = needle->number_size > sizeof(uint32_t) ? needle->number_size : sizeof(uint32_t);
    return holds(bytes, &needle->number, bytes.size >= needle->number_size && bytes.size < size ? bytes.size : size);
}

// Offsets in the pool and the bytes of handles are the file's own, and would give false alarms.
static bool row_holds_number(struct row row, const struct needle *needle)
{
    for (uint32_t i = 0; i < row.layout->field_count; i++) {
        const struct field *field = &row.layout->fields[i];
        if (field->kind < FIELD_STRING && field->size >= needle->number_size &&
            memcmp(row.bytes + field->offset, &needle->number, field->size) == 0)
            return true;
    }
    return false;
}

static bool packet_holds_number(const struct packets *packets, unsigned id, const struct needle *needle)
{
    struct packet packet = packet_numbered(packets->layout, packets->context, id);
    for (uint32_t i = 0; i < packet.map.count; i++)
        if (row_holds_number(packet_key(&packet, i), needle) || row_holds_number(packet_value(&packet, i), needle))
            return true;
    // The pool is a run of blobs, each after its size.
    for (size_t at = sizeof(uint32_t); at < packet.map.pool_size;) {
        struct span blob = map_blob(&packet.map, (uint32_t)at);
        if (holds_number(blob, needle))
            return true;
        at += blob.size + sizeof(uint32_t);
    }
    struct span rest = packets->context->notes.sections[NOTE_LATER_ANSWERS];
    struct later_answer answer;
    struct row key = {.layout = &packet.layout->key};
    struct row value = {.layout = &packet.layout->value};
    while (packet.map.count > 0 && layout_next_later_answer(packets->layout, &rest, &answer, &key.bytes, &value.bytes))
        if (answer.map_id == id && row_holds_number(value, needle))
            return true;
    return false;
}

// The JIT reads a string object one character at a time.
static bool strings_hold(const struct packets *packets, const struct needle *needle)
{
    struct packet characters = packets_get(packets, "getStringChar");
    struct buffer text = {0};
    uint64_t last = 0;
    for (uint32_t i = 0; i < characters.map.count; i++) {
        struct row key = packet_key(&characters, i);
        if (row_number(&key, "object") != last)
            string_object_append(&text, packets, last = row_number(&key, "object"), '\0');
    }
    bool found = holds((struct span){text.bytes, text.size}, needle->utf16.bytes, needle->utf16.size);
    buffer_free(&text);
    return found;
}

// In what form the packet holds it, or NULL.
static const char *search_packet(const struct needle *needle, const struct packets *packets, unsigned id)
{
    struct span payload = id < PACKET_ID_COUNT ? context_payload(packets->context, id) : (struct span){0};
    if (id < PACKET_ID_COUNT && payload.bytes == NULL)
        return NULL;
    if (holds(payload, needle->text, strlen(needle->text)))
        return "UTF-8";
    struct map map;
    bool is_known = packets->layout != NULL && layout_open_map(packets->layout, packets->context, id, &map);
    if (holds(payload, needle->utf16.bytes, needle->utf16.size) ||
        (is_known && map.count > 0 && strcmp(packets->layout->packets[id].name, "getStringChar") == 0 &&
         strings_hold(packets, needle)))
        return "UTF-16";
    // The numbers of the notes are jitrr's, but for those in their maps, which have ids of their own.
    bool is_ours = packets->context->has_notes && (id == PACKET_NOTES || id == PACKET_RESULT_CHECKSUM);
    if (!needle->is_number || (is_ours && is_known))
        return NULL;
    return (is_known ? packet_holds_number(packets, id, needle) : holds_number(payload, needle)) ? "an integer" : NULL;
}

void needle_search(struct needle *needle, const struct packets *packets, uint64_t context_number)
{
    for (unsigned id = 0; id < MAP_ID_COUNT; id++) {
        const char *form = search_packet(needle, packets, id);
        if (form == NULL)
            continue;
        needle->finds++;
        const char *part = packets->layout != NULL ? packets->layout->packets[id].name : NULL;
        struct buffer line = {0};
        text_append_safe(&line, needle->text, strlen(needle->text));
        buffer_printf(&line, part != NULL ? ": as %s in %s" : ": as %s in %s ", form, part != NULL ? part : "packet");
        if (part == NULL)
            buffer_printf(&line, "%u", id);
        buffer_printf(&line, " of #%" PRIu64 " ", context_number);
        names_append_compiled_method(&line, packets->context);
        puts(buffer_text(&line));
        buffer_free(&line);
    }
}
