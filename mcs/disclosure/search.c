// Looks for the forms of a text in every part of a context.
#include <inttypes.h>

#include "mcs/disclosure/needle.h"
#include "shared/format/definitions.h"
#include "shared/support/text.h"

// Of a static, an object or a string, which the JIT may read a field or a character at a time.
struct piece {
    uint64_t owner;
    uint64_t offset;
    struct span bytes;
};

struct haystack {
    const struct packets *packets;
    uint64_t number;
    struct packet packet; // that is being searched; it has no layout in a context of an unknown version
    struct span payload;
    LIST(struct buffer) contents; // its pieces, joined where they touch
};

// Any two bytes occur by chance, so fewer than four count only as a whole value.
static bool holds(struct span bytes, const struct form *form)
{
    size_t size = form->fewest;
    if (form->reach != REACH_ANY_BYTES && size < sizeof(uint32_t))
        size = bytes.size < sizeof(uint32_t) ? bytes.size : sizeof(uint32_t);
    return size >= form->fewest && size <= form->bytes.size && size <= bytes.size &&
           memmem(bytes.bytes, bytes.size, form->bytes.bytes, size) != NULL;
}

// Offsets in the pool and the bytes of handles are the file's own, and would give false alarms.
static bool row_holds(struct row row, const struct form *form)
{
    for (uint32_t i = 0; i < row.layout->field_count; i++) {
        const struct field *field = &row.layout->fields[i];
        if (field->kind < FIELD_STRING && field->size >= form->fewest && field->size <= form->bytes.size &&
            memcmp(row.bytes + field->offset, form->bytes.bytes, field->size) == 0)
            return true;
    }
    return false;
}

static bool values_hold(const struct haystack *haystack, unsigned id, const struct form *form)
{
    const struct packet *packet = &haystack->packet;
    for (uint32_t i = 0; i < packet->map.count; i++)
        if (row_holds(packet_key(packet, i), form) || row_holds(packet_value(packet, i), form))
            return true;
    // The pool is a run of blobs, each after its size.
    for (size_t at = sizeof(uint32_t); at < packet->map.pool_size;) {
        struct span blob = map_blob(&packet->map, (uint32_t)at);
        if (holds(blob, form))
            return true;
        at += blob.size + sizeof(uint32_t);
    }
    struct span rest = haystack->packets->context->notes.sections[NOTE_LATER_ANSWERS];
    struct later_answer answer;
    struct row key = {.layout = &packet->layout->key};
    struct row value = {.layout = &packet->layout->value};
    while (packet->map.count > 0 &&
           layout_next_later_answer(haystack->packets->layout, &rest, &answer, &key.bytes, &value.bytes))
        if (answer.map_id == id && row_holds(value, form))
            return true;
    return false;
}

static int compare_pieces(const void *left, const void *right)
{
    const struct piece *a = left;
    const struct piece *b = right;
    return a->owner != b->owner ? ORDER(a->owner, b->owner) : ORDER(a->offset, b->offset);
}

static void join_contents(struct haystack *haystack)
{
    const struct packet *packet = &haystack->packet;
    bool is_string = strcmp(packet->layout->name, "getStringChar") == 0;
    bool is_static = strcmp(packet->layout->name, "getStaticFieldContent") == 0;
    if (!is_string && !is_static && strcmp(packet->layout->name, "getObjectContent") != 0)
        return;
    LIST(struct piece) pieces = {0};
    uint16_t *characters = must_allocate(packet->map.count, sizeof *characters);
    for (uint32_t i = 0; i < packet->map.count; i++) {
        struct row key = packet_key(packet, i);
        struct row value = packet_value(packet, i);
        uint64_t owner = row_number(&key, is_static ? "field" : "object");
        characters[i] = is_string ? (uint16_t)row_number(&value, "character") : 0;
        if (row_number(&value, "result"))
            LIST_ADD(pieces) =
                is_string ? (struct piece){owner, 2 * row_number(&key, "index"), {(uint8_t *)&characters[i], 2}}
                          : (struct piece){owner, row_number(&key, "offset"), row_blob(&value, "content")};
    }
    LIST_SORT(pieces, compare_pieces);
    uint64_t end = 0;
    LIST_EACH (piece, pieces) {
        if (piece == pieces.items || piece->owner != piece[-1].owner || piece->offset > end) {
            LIST_ADD(haystack->contents) = (struct buffer){0};
            end = piece->offset;
        }
        if (end - piece->offset < piece->bytes.size) {
            size_t known = end - piece->offset;
            buffer_append(&haystack->contents.items[haystack->contents.count - 1], piece->bytes.bytes + known,
                          piece->bytes.size - known);
            end = piece->offset + piece->bytes.size;
        }
    }
    free(characters);
    LIST_FREE(pieces);
}

static void add_contents_of_notes(struct haystack *haystack)
{
    struct known_content content;
    for (struct span rest = haystack->packets->context->notes.sections[NOTE_CONTENTS];
         contents_next(&rest, &content);) {
        struct buffer bytes = {0};
        buffer_append(&bytes, content.head.bytes, content.head.size);
        LIST_ADD(haystack->contents) = bytes;
    }
}

static bool packet_holds(const struct haystack *haystack, unsigned id, const struct form *form)
{
    LIST_EACH (content, haystack->contents)
        if (holds((struct span){content->bytes, content->size}, form))
            return true;
    if (!form->is_in_context)
        return false;
    if (form->reach == REACH_ANY_BYTES || haystack->packet.layout == NULL)
        return holds(haystack->payload, form);
    // The numbers of the notes are jitrr's, but for those in their maps, which have ids of their own.
    bool is_ours = haystack->packets->context->has_notes && (id == PACKET_NOTES || id == PACKET_RESULT_CHECKSUM);
    return form->reach == REACH_VALUES && !is_ours && values_hold(haystack, id, form);
}

static void report(struct needle *needle, const char *form, const char *part, const struct haystack *haystack)
{
    needle->last_context = haystack->number;
    struct buffer line = {0};
    text_print_safe(stdout, needle->text);
    buffer_printf(&line, ": as %s in %s of #%" PRIu64 " ", form, part, haystack->number);
    names_append_compiled_method(&line, haystack->packets->context);
    puts(buffer_text(&line));
    buffer_free(&line);
}

static void search_packet(struct needle *needles, size_t count, struct haystack *haystack, unsigned id)
{
    const struct packets *packets = haystack->packets;
    haystack->payload = id < PACKET_ID_COUNT ? context_payload(packets->context, id) : (struct span){0};
    const char *name = packets->layout != NULL ? packets->layout->packets[id].name : NULL;
    if (id < PACKET_ID_COUNT ? haystack->payload.bytes == NULL : name == NULL)
        return;
    bool is_known = name != NULL && layout_open_map(packets->layout, packets->context, id, &(struct map){0});
    haystack->packet = is_known ? packet_numbered(packets->layout, packets->context, id) : (struct packet){0};
    if (haystack->packet.map.count > 0)
        join_contents(haystack);
    if (id == PACKET_NOTES)
        add_contents_of_notes(haystack);
    char numbered[sizeof "packet 4294967295"];
    if (name == NULL)
        snprintf(numbered, sizeof numbered, "packet %u", id);
    for (struct needle *needle = needles; needle < needles + count; needle++) {
        LIST_EACH (form, needle->forms) {
            if (packet_holds(haystack, id, form)) {
                report(needle, form->name, name != NULL ? name : numbered, haystack);
                break;
            }
        }
    }
    LIST_EACH (content, haystack->contents)
        buffer_free(content);
    LIST_FREE(haystack->contents);
}

// A number is not a part of another.
static bool line_holds(const char *line, const struct needle *needle)
{
    static const char parts[] = "0123456789.-";
    for (const char *at = line; (at = strstr(at, needle->text)) != NULL; at++) {
        char next = at[strlen(needle->text)];
        if (!needle->is_number ||
            ((at == line || strchr(parts, at[-1]) == NULL) && (next == '\0' || strchr(parts, next) == NULL)))
            return true;
    }
    return false;
}

static bool listing_holds(const struct disclosure *listing, const struct needle *needle)
{
    for (const struct string_table *topic = listing->topics; topic < listing->topics + TOPIC_COUNT; topic++)
        for (size_t i = 0; i < topic->count; i++)
            if (line_holds(topic->rows[i]->text, needle))
                return true;
    return false;
}

void needles_search(struct needle *needles, size_t count, const struct packets *packets, uint64_t context_number)
{
    struct haystack haystack = {.packets = packets, .number = context_number};
    const struct context *context = packets->context;
    for (struct needle *needle = needles; needle < needles + count; needle++)
        LIST_EACH (form, needle->forms)
            form->is_in_context = (form->reach != REACH_CONTENTS || packets->layout == NULL) &&
                                  memmem(context->bytes, context->size, form->bytes.bytes, form->fewest) != NULL;
    for (unsigned id = 0; id < MAP_ID_COUNT; id++)
        search_packet(needles, count, &haystack, id);
    // The list escapes text and puts names together, so what is copied from it may be in no packet as such.
    struct disclosure listing = {0};
    bool is_escaped = false;
    for (size_t i = 0; i < count; i++)
        is_escaped |= strpbrk(needles[i].text, "\\\"?") != NULL;
    disclosure_add(&listing, packets, is_escaped);
    for (struct needle *needle = needles; needle < needles + count; needle++)
        if (needle->last_context != context_number && listing_holds(&listing, needle))
            report(needle, "text", "the list", &haystack);
    disclosure_free(&listing);
}
