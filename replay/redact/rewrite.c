#include "replay/redact/rewrite.h"

#include "shared/format/origin.h"
#include "shared/support/encodings.h"
#include "shared/support/text.h"

struct new_map {
    struct buffer pairs; // each a key and its value
    struct buffer pool;
};

struct draft {
    struct rewrite *rewrite;
    struct new_map maps[MAP_ID_COUNT];
    struct digest_table blobs; // their offsets, since a key's blob is found by its contents
    struct buffer sections[NOTE_TAG_COUNT];
    uint64_t il_hash;
};

void rewrite_begin(struct rewrite *rewrite)
{
    names_find_core(rewrite);
    values_find_fields(rewrite);
}

// Replay does without these, even when the JIT asks. So they are dropped, or else stay as they are.
static bool is_dispensable(const char *query)
{
    return strncmp(query, "print", strlen("print")) == 0 || strstr(query, "ConfigValue") != NULL ||
           strcmp(query, "getMethodHash") == 0;
}

static void append_texts(struct buffer *to, const struct row *row)
{
    for (const struct field *field = row->layout->fields; field < row->layout->fields + row->layout->field_count;
         field++) {
        if (field->kind != FIELD_STRING && field->kind != FIELD_UTF16)
            continue;
        AUTO_FREE_BY(buffer_free) struct buffer text = {0};
        struct span blob = row_blob(row, field->name);
        if (field->kind == FIELD_UTF16)
            utf8_from_utf16(&text, blob);
        else
            buffer_append(&text, blob.bytes, blob.size);
        buffer_append(to, "=", to->size > 0);
        text.size -= text.size > 0 && text.bytes[text.size - 1] == '\0';
        text_append_safe(to, buffer_text(&text), text.size);
    }
}

static bool is_dropped(struct rewrite *rewrite, const struct answer *answer)
{
    size_t place = (size_t)(answer->value.bytes - rewrite->original->bytes);
    if (rewrite->is_used[place] && !is_dispensable(answer->query))
        return false;
    struct edit *edit = edits_meet(&rewrite->edits, EDIT_ANSWER, (struct span){(uint8_t *)&place, sizeof place});
    if (!edit->is_made && is_dispensable(answer->query)) {
        append_texts(&edit->text, &answer->key);
        append_texts(&edit->text, &answer->value);
        if (edit->text.size == 0)
            buffer_printf(&edit->text, "an answer to %s", answer->query);
    }
    return edit->is_made;
}

static uint32_t add_blob(struct draft *draft, unsigned pool, const struct buffer *blob)
{
    struct identity key = hash_128(blob->bytes, blob->size);
    store_u32(key.bytes + sizeof(uint64_t), pool);
    uint64_t *offset = digest_table_at(&draft->blobs, key, sizeof *offset);
    struct buffer *bytes = &draft->maps[pool].pool;
    if (*offset == 0) {
        store_u32(buffer_extend(bytes, sizeof(uint32_t)), (uint32_t)blob->size);
        *offset = bytes->size;
        buffer_append(bytes, blob->bytes, blob->size);
    }
    return (uint32_t)*offset;
}

// `bytes` is a copy of the row, whose blobs are moved to the new pool. The texts in a key are the JIT's own.
// NOLINTNEXTLINE(misc-no-recursion): the elements of an array hold no arrays.
static void rewrite_row(struct draft *draft, const struct answer *answer, unsigned pool, const struct row *row,
                        uint8_t *bytes)
{
    struct rewrite *rewrite = draft->rewrite;
    for (const struct field *field = row->layout->fields; field < row->layout->fields + row->layout->field_count;
         field++) {
        if (field->kind < FIELD_STRING && row == &answer->value)
            values_rewrite_scalar(rewrite, answer, field, bytes + field->offset);
        struct span old =
            field->kind >= FIELD_STRING ? map_blob(&row->pool, load_u32(bytes + field->offset)) : (struct span){0};
        if (old.size == 0)
            continue;
        AUTO_FREE_BY(buffer_free) struct buffer blob = {0};
        if (field->kind == FIELD_STRING && row != &answer->key && !is_dispensable(answer->query)) {
            struct span name = {old.bytes, strnlen((const char *)old.bytes, old.size)};
            names_append(rewrite, name, names_is_core_method(rewrite, row_number(&answer->key, "method")), &blob);
            buffer_append(&blob, "", 1);
        } else {
            buffer_append(&blob, old.bytes, old.size);
            values_rewrite_blob(rewrite, answer, field, &blob);
        }
        for (size_t at = 0; field->kind == FIELD_ARRAY && at + field->element->size <= old.size;
             at += field->element->size)
            rewrite_row(draft, answer, pool, &(struct row){field->element, old.bytes + at, row->pool}, blob.bytes + at);
        if (strcmp(answer->query, "compileMethod") == 0 && field->kind == FIELD_BYTES)
            draft->il_hash = hash_64(blob.bytes, blob.size);
        store_u32(bytes + field->offset, add_blob(draft, pool, &blob));
    }
}

static void append_answer(struct draft *draft, const struct packet_layout *packet, const struct answer *answer,
                          struct buffer *to)
{
    uint8_t *pair = buffer_extend(to, packet->key.size + packet->value.size);
    memcpy(mempcpy(pair, answer->key.bytes, packet->key.size), answer->value.bytes, packet->value.size);
    rewrite_row(draft, answer, packet->pool, &answer->key, pair);
    rewrite_row(draft, answer, packet->pool, &answer->value, pair + packet->key.size);
}

static void rewrite_answers(struct draft *draft)
{
    struct rewrite *rewrite = draft->rewrite;
    for (unsigned id = 0; id < MAP_ID_COUNT; id++) {
        if (id == PACKET_NOTES || packet_is_result(id))
            continue;
        struct packet packet = packet_numbered(rewrite->layout, rewrite->original, id);
        for (uint32_t i = 0; i < packet.map.count; i++) {
            struct answer answer = {packet.layout->name, packet_key(&packet, i), packet_value(&packet, i)};
            // Other answers refer to instantiations by their places.
            if (id == PACKET_INSTANTIATIONS || !is_dropped(rewrite, &answer))
                append_answer(draft, packet.layout, &answer, &draft->maps[id].pairs);
        }
    }
    struct span rest = rewrite->original->notes.sections[NOTE_LATER_ANSWERS];
    struct later_answer later;
    for (const uint8_t *key, *value; layout_next_later_answer(rewrite->layout, &rest, &later, &key, &value);) {
        struct packet packet = packet_numbered(rewrite->layout, rewrite->original, later.map_id);
        struct answer answer = {
            packet.layout->name, {&packet.layout->key, key, packet.pool}, {&packet.layout->value, value, packet.pool}};
        if (!is_dropped(rewrite, &answer)) {
            buffer_append(&draft->sections[NOTE_LATER_ANSWERS], &later, sizeof later);
            append_answer(draft, packet.layout, &answer, &draft->sections[NOTE_LATER_ANSWERS]);
        }
    }
}

static int compare_keys(const void *left, const void *right, void *size)
{
    return memcmp(left, right, *(size_t *)size);
}

// Its size, and then the map.
static void append_map(struct new_map *map, const struct packet_layout *packet, struct buffer *to)
{
    size_t key_size = packet->key.size;
    size_t pair_size = key_size + packet->value.size;
    // Upstream reads no pool after no entries.
    if (map->pairs.size == 0)
        memset(buffer_extend(&map->pairs, pair_size), 0, pair_size);
    size_t count = map->pairs.size / pair_size;
    if (key_size > 0)
        qsort_r(map->pairs.bytes, count, pair_size, compare_keys, &key_size);
    const uint32_t header[] = {(uint32_t)(MAP_HEADER_SIZE + map->pairs.size + map->pool.size),
                               load_u32(key_size > 0 ? MAP_TAG_KEYED : MAP_TAG_DENSE), (uint32_t)count,
                               (uint32_t)map->pool.size};
    buffer_append(to, header, sizeof header);
    for (size_t i = 0; i < count; i++)
        buffer_append(to, map->pairs.bytes + i * pair_size, key_size);
    for (size_t i = 0; i < count; i++)
        buffer_append(to, map->pairs.bytes + i * pair_size + key_size, packet->value.size);
    buffer_append(to, map->pool.bytes, map->pool.size);
}

// Returns the checksum of the packets.
static uint64_t append_maps(struct draft *draft, struct buffer *context)
{
    uint64_t checksum = 0;
    for (unsigned id = 0; id < MAP_ID_COUNT; id++) {
        struct new_map *map = &draft->maps[id];
        const struct packet_layout *packet = &draft->rewrite->layout->packets[id];
        if (map->pairs.size + map->pool.size == 0)
            continue;
        struct buffer *to = packet->is_in_notes ? &draft->sections[NOTE_MAPS] : context;
        size_t start = to->size;
        buffer_append(to, &(uint16_t){(uint16_t)id}, packet->is_in_notes ? sizeof(uint16_t) : 1);
        append_map(map, packet, to);
        if (!packet->is_in_notes) {
            buffer_append(to, &(uint8_t){PACKET_CLOSING}, 1);
            checksum += checksum_share(to->bytes + start);
        }
        buffer_free(&map->pairs);
        buffer_free(&map->pool);
    }
    return checksum;
}

// The old identity and hash of the IL would confirm a guess at what was replaced.
static struct notes make_notes(struct draft *draft, const struct buffer *packets)
{
    const struct notes *old = &draft->rewrite->original->notes;
    names_rewrite_notes(draft->rewrite, draft->sections);
    struct origin origin = notes_origin(old);
    origin.process_id = 0;
    buffer_append(&draft->sections[NOTE_ORIGIN], &origin, old->sections[NOTE_ORIGIN].size > 0 ? sizeof origin : 0);
    struct notes notes = {.header = old->header};
    for (unsigned tag = 0; tag < NOTE_TAG_COUNT; tag++)
        notes.sections[tag] = tag == NOTE_JIT_VERSION || tag == NOTE_JIT_BUILD_ID || tag == NOTE_EFFORT
                                  ? old->sections[tag]
                                  : (struct span){draft->sections[tag].bytes, draft->sections[tag].size};
    notes.header.identity = hash_128(packets->bytes, packets->size);
    notes.header.il_hash = draft->il_hash;
    notes.header.run_id = 0;
    notes.header.compile_number = 1;
    return notes;
}

void rewrite_context(struct rewrite *rewrite, struct buffer *context)
{
    LIST_EACH (edit, rewrite->edits.all) {
        (*edit)->is_met = false;
        (*edit)->text.size = 0;
    }
    struct draft *draft = must_allocate(1, sizeof *draft);
    draft->rewrite = rewrite;
    rewrite_answers(draft);
    context->size = 0;
    buffer_append(context, CONTEXT_OPENING "size", CONTEXT_HEADER_SIZE);
    uint64_t checksum = append_maps(draft, context);
    struct notes notes = make_notes(draft, context);
    notes_write_packet(buffer_extend(context, notes_packet_size(&notes)), &notes, checksum);
    buffer_append(context, CONTEXT_CLOSING, 2);
    store_u32(context->bytes + 2, (uint32_t)(context->size - CONTEXT_FRAMING_SIZE));
    for (unsigned tag = 0; tag < NOTE_TAG_COUNT; tag++)
        buffer_free(&draft->sections[tag]);
    free(draft->blobs.slots);
    free(draft);
}

void rewrite_free(struct rewrite *rewrite)
{
    edits_free(&rewrite->edits);
    string_table_free(&rewrite->core_classes);
    free(rewrite->core_methods.slots);
    free(rewrite->fields.slots);
    free(rewrite->signatures.slots);
}
