#include "record/guest/log/context_writer.h"

struct sort_item {
    uint64_t key_start; // its first bytes, as a number that orders like memcmp
    const uint8_t *pair;
};

// Upstream reads no pool after no entries, so a pool that only the notes use gets one entry of zeros.
static uint32_t stored_count(const struct map_tally *tally)
{
    return tally->count > 0 ? tally->count : 1;
}

static size_t payload_size(const struct call_log *log, unsigned id)
{
    const struct map_tally *tally = &log->tallies[id];
    return MAP_HEADER_SIZE + stored_count(tally) * ((size_t)tally->key_size + tally->value_size) + tally->pool_size;
}

static uint8_t *pool_of(const struct context_writer *writer, const struct call_log *log, unsigned id)
{
    return writer->maps.bytes + writer->payload_offsets[id] + payload_size(log, id) - log->tallies[id].pool_size;
}

struct span context_writer_blob(const struct context_writer *writer, const struct call_log *log, unsigned pool,
                                uint32_t offset)
{
    if (offset == BLOB_NONE || log->tallies[pool].pool_size == 0)
        return (struct span){0};
    return map_blob(&(struct map){.pool = pool_of(writer, log, pool), .pool_size = log->tallies[pool].pool_size},
                    offset);
}

// Adds the framing of a map and leaves room for its contents.
static void begin_map(struct context_writer *writer, const struct call_log *log, unsigned id)
{
    const struct map_tally *tally = &log->tallies[id];
    size_t size = payload_size(log, id);
    bool is_packet = !log->layout->packets[id].is_in_notes;
    uint8_t *at = region_extend(&writer->maps, size + PACKET_FRAMING_SIZE);
    if (at == NULL)
        return;
    *at++ = (uint8_t)id;
    if (!is_packet)
        *at++ = (uint8_t)(id >> 8);
    const char *tag = log->tallies[id].key_size > 0 ? MAP_TAG_KEYED : MAP_TAG_DENSE;
    const uint32_t header[] = {(uint32_t)size, load_u32(tag), stored_count(tally), tally->pool_size};
    memcpy(at, header, sizeof header);
    uint8_t *payload = at + sizeof(uint32_t);
    writer->payload_offsets[id] = (uint32_t)(payload - writer->maps.bytes);
    if (tally->count == 0)
        memset(payload + MAP_HEADER_SIZE, 0, size - MAP_HEADER_SIZE);
    if (is_packet)
        payload[size] = PACKET_CLOSING;
}

static void place_blob(const struct context_writer *writer, const struct call_log *log, const struct log_entry *blob)
{
    uint8_t *payload = writer->maps.bytes + writer->payload_offsets[blob->map_id];
    if (blob->map_id == PACKET_INSTANTIATIONS) {
        memcpy(payload + MAP_HEADER_SIZE + blob->pool_offset * sizeof(uint64_t), log_entry_bytes(blob), blob->size);
        return;
    }
    uint8_t *pool = pool_of(writer, log, blob->map_id);
    store_u32(pool + blob->pool_offset - sizeof(uint32_t), blob->size);
    memcpy(pool + blob->pool_offset, log_entry_bytes(blob), blob->size);
}

static void add_later_answer(struct context_writer *writer, const struct log_entry *entry)
{
    struct later_answer later = {entry->map_id, entry->threw,
                                 entry->kind == ENTRY_LATER_ANSWER ? entry->call_number : 1};
    region_append(&writer->later_answers, &later, sizeof later);
    region_append(&writer->later_answers, log_entry_bytes(entry), entry->size);
}

// Sends every entry to its pool, to the notes, or to its map's run of sort items.
static bool distribute_entries(struct context_writer *writer, const struct call_log *log)
{
    uint32_t total = 0;
    for (const uint16_t *id = writer->used; id < writer->used + writer->used_count; id++) {
        writer->next_sorted[*id] = total;
        total += log->tallies[*id].count;
    }
    struct sort_item *items = region_extend(&writer->sorted, total * sizeof *items);
    if (items == NULL)
        return false;
    for (size_t offset = 0; offset < log->blobs.size; offset += log_entry_span(call_log_blob(log, offset)->size))
        place_blob(writer, log, call_log_blob(log, offset));
    for (size_t offset = 0; offset < log->entries.size;) {
        const struct log_entry *entry = call_log_entry(log, offset);
        offset += log_entry_span(entry->size);
        const uint8_t *pair = log_entry_bytes(entry);
        if (call_log_entry_is_in_packet(log, entry))
            // Entries are padded, and 4-byte keys are unique, so what follows a short key never decides.
            items[writer->next_sorted[entry->map_id]++] = (struct sort_item){__builtin_bswap64(load_u64(pair)), pair};
        else if (entry->kind != ENTRY_WITHDRAWN)
            add_later_answer(writer, entry);
    }
    return !writer->later_answers.failed;
}

static bool precedes(const struct sort_item *left, const struct sort_item *right, size_t key_size)
{
    if (left->key_start != right->key_start)
        return left->key_start < right->key_start;
    return map_compare_keys(left->pair, right->pair, key_size) < 0;
}

// A Shell sort, because qsort may call malloc. Upstream's readers bisect on the raw bytes of keys.
static void sort_by_key(struct sort_item *items, size_t count, size_t key_size)
{
    static const size_t gaps[] = {1, 7, 23, 57, 132, 301, 701, 1750, 8858, 44842};
    size_t rounds = 1;
    while (rounds < COUNT_OF(gaps) && 2 * gaps[rounds] < count)
        rounds++;
    while (rounds-- > 0) {
        size_t gap = gaps[rounds];
        for (size_t i = gap; i < count; i++) {
            struct sort_item item = items[i];
            size_t hole = i;
            for (; hole >= gap && precedes(&item, &items[hole - gap], key_size); hole -= gap)
                items[hole] = items[hole - gap];
            items[hole] = item;
        }
    }
}

static void fill_map(const struct context_writer *writer, const struct call_log *log, unsigned id)
{
    size_t count = log->tallies[id].count;
    if (count == 0 || id == PACKET_INSTANTIATIONS)
        return;
    size_t key_size = log->tallies[id].key_size;
    size_t value_size = log->tallies[id].value_size;
    struct sort_item *items = (struct sort_item *)(void *)writer->sorted.bytes + writer->next_sorted[id] - count;
    if (key_size > 0 && count > 1)
        sort_by_key(items, count, key_size);
    uint8_t *key = writer->maps.bytes + writer->payload_offsets[id] + MAP_HEADER_SIZE;
    uint8_t *value = key + count * key_size;
    for (size_t i = 0; i < count; i++) {
        key = copy_small(key, items[i].pair, key_size);
        value = copy_small(value, items[i].pair + key_size, value_size);
    }
}

static void list_used_maps(struct context_writer *writer, const struct call_log *log)
{
    writer->used_count = 0;
    for (unsigned id = 0; id < MAP_ID_COUNT; id++) {
        writer->used[writer->used_count] = (uint16_t)id;
        writer->used_count += (log->tallies[id].count | log->tallies[id].pool_size) != 0;
    }
}

enum map_place {
    AMONG_INPUTS,
    AMONG_RESULTS,
    IN_NOTES,
};

static void begin_maps(struct context_writer *writer, const struct call_log *log, enum map_place place)
{
    for (const uint16_t *id = writer->used; id < writer->used + writer->used_count; id++)
        if (place == (log->layout->packets[*id].is_in_notes ? IN_NOTES
                      : packet_is_result(*id)               ? AMONG_RESULTS
                                                            : AMONG_INPUTS))
            begin_map(writer, log, *id);
}

static uint64_t add_up_shares(const uint8_t *packet, const uint8_t *end)
{
    uint64_t sum = 0;
    for (; packet < end; packet += PACKET_FRAMING_SIZE + load_u32(packet + 1))
        sum += checksum_share(packet);
    return sum;
}

struct span context_write(struct context_writer *writer, const struct call_log *log,
                          const struct compile_products *products, struct notes *notes)
{
    struct region *maps = &writer->maps;
    region_empty(maps);
    region_empty(&writer->sorted);
    region_empty(&writer->later_answers);
    list_used_maps(writer, log);

    // The maps of the notes are built ahead of the context and copied in. Room for everything else is made in place.
    begin_maps(writer, log, IN_NOTES);
    size_t start = maps->size;
    notes->sections[NOTE_MAPS].size = start;
    notes->sections[NOTE_LATER_ANSWERS].size = log->later_answers_size;
    region_extend(maps, CONTEXT_HEADER_SIZE);
    begin_maps(writer, log, AMONG_INPUTS);
    size_t notes_offset = maps->size;
    region_extend(maps, notes_packet_size(notes));
    size_t results_offset = maps->size;
    begin_maps(writer, log, AMONG_RESULTS);
    size_t results_end = maps->size;
    if (results_end > results_offset)
        region_extend(maps, RESULT_CHECKSUM_PACKET_SIZE);
    region_append(maps, CONTEXT_CLOSING, 2);
    size_t size = maps->size - start;
    if (maps->failed || size > CONTEXT_SIZE_LIMIT || !distribute_entries(writer, log))
        return (struct span){0};

    for (size_t i = 0; i < writer->used_count; i++)
        fill_map(writer, log, writer->used[i]);
    if (!identity_compute(writer, log, products, notes))
        return (struct span){0};
    uint8_t *bytes = maps->bytes;
    notes->sections[NOTE_MAPS].bytes = bytes;
    notes->sections[NOTE_LATER_ANSWERS].bytes = writer->later_answers.bytes;
    store_u32(mempcpy(bytes + start, CONTEXT_OPENING, 2), (uint32_t)(size - CONTEXT_FRAMING_SIZE));
    notes_write_packet(bytes + notes_offset, notes,
                       add_up_shares(bytes + start + CONTEXT_HEADER_SIZE, bytes + notes_offset));
    if (results_end > results_offset)
        result_checksum_write_packet(bytes + results_end, add_up_shares(bytes + results_offset, bytes + results_end));
    return (struct span){bytes + start, size};
}
