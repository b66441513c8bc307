#include "record/guest/log/call_log.h"

#include "shared/base/system.h"
#include "shared/interface/jit.h"

enum {
    TYPICAL_BLOB_COUNT = 64,
    PENDING_LIMIT = 512 << 10,
    PAUSE_MICROSECONDS = 1000,
};

void call_log_reset(struct call_log *log, const struct interface_layout *layout, bool active)
{
    for (unsigned id = 0; log->layout != layout && id < MAP_ID_COUNT; id++) {
        log->tallies[id].key_size = (uint16_t)layout->packets[id].key.size;
        log->tallies[id].value_size = (uint16_t)layout->packets[id].value.size;
    }
    for (unsigned id = 0; active && id < MAP_ID_COUNT; id++)
        log->tallies[id].count = log->tallies[id].pool_size = log->tallies[id].newest = 0;
    log->layout = layout;
    region_empty(&log->entries);
    log->settled_size = 0;
    region_empty(&log->blobs);
    region_empty(&log->instantiations);
    region_empty(&log->links);
    log->asked_count = 0;
    log->later_answers_size = 0;
    log->pending_count = 0;
    log->answer_index.slots = NULL;
    log->active = active && number_table_reset(&log->blob_index, TYPICAL_BLOB_COUNT);
}

bool packet_has_exception_field(const struct packet_layout *packet)
{
    return strcmp(packet->value.fields[packet->value.field_count - 1].name, "exception") == 0;
}

void call_log_add_exception(struct call_log *log, unsigned map_id, const void *key)
{
    const struct map_tally *tally = &log->tallies[map_id];
    uint8_t value[LARGEST_VALUE_SIZE] = {0};
    if (packet_has_exception_field(&log->layout->packets[map_id]))
        store_u32(value + tally->value_size - sizeof(uint32_t), EXCEPTION_FROM_RUNTIME);
    call_log_begin_change(log);
    struct log_entry *entry = call_log_append(log, map_id, ENTRY_FIRST_ANSWER, (struct span){key, tally->key_size},
                                              (struct span){value, tally->value_size});
    if (entry != NULL)
        entry->threw = true;
    call_log_end_change(log);
}

static struct log_entry *entry_of(const struct call_log *log, const struct number_slot *slot)
{
    return call_log_entry(log, slot->number - 1);
}

// Whether they have one map, one key and one answer.
static inline bool pairs_equal(const struct log_entry *left, const struct log_entry *right)
{
    uint64_t difference = (uint64_t)(left->map_id ^ right->map_id) | (left->threw ^ right->threw);
    const uint8_t *ours = log_entry_bytes(left);
    const uint8_t *theirs = log_entry_bytes(right);
    for (size_t chunk = 0; chunk < left->size && difference == 0; chunk += LOG_CHUNK_SIZE)
        for (size_t at = chunk; at < chunk + LOG_CHUNK_SIZE; at += sizeof(uint64_t))
            difference |= load_u64(ours + at) ^ load_u64(theirs + at);
    return difference == 0;
}

// From `slot` on, the slot of the entry with this key, or the free one where it belongs.
static struct number_slot *find_key(const struct call_log *log, struct number_slot *slot, unsigned map_id,
                                    const void *key)
{
    size_t size = log->tallies[map_id].key_size;
    while (slot->number != 0 && (entry_of(log, slot)->map_id != map_id ||
                                 map_compare_keys(log_entry_bytes(entry_of(log, slot)), key, size) != 0))
        slot = number_table_search_on(&log->answer_index, slot);
    return slot;
}

static inline void link_answer(struct call_log *log, unsigned map_id, uint32_t offset)
{
    struct answer_link *link = region_extend(&log->links, sizeof *link);
    if (link == NULL) {
        log->active = false;
        return;
    }
    struct map_tally *tally = &log->tallies[map_id];
    log->asked[log->asked_count] = (uint16_t)map_id;
    log->asked_count += tally->newest == 0;
    *link = (struct answer_link){offset, tally->newest};
    tally->newest = (uint32_t)(log->links.size / sizeof *link);
}

// It stays where it is, unless gaps are being closed. `pending` is dead afterwards.
static inline struct log_entry *keep(struct call_log *log, const struct log_entry *pending, enum entry_kind kind)
{
    struct log_entry *entry = call_log_entry(log, log->settled_size);
    const uint8_t *bytes = log_entry_bytes(pending);
    *entry = *pending;
    for (size_t chunk = 0; entry != pending && chunk < entry->size; chunk += LOG_CHUNK_SIZE)
        memcpy((uint8_t *)(entry + 1) + chunk, bytes + chunk, LOG_CHUNK_SIZE);
    entry->kind = (uint8_t)kind;
    entry->call_count = 1;
    entry->latest = (uint32_t)log->settled_size;
    log->settled_size += log_entry_span(entry->size);
    if (kind <= ENTRY_LATER_ANSWER)
        link_answer(log, entry->map_id, entry->latest);
    if (call_log_entry_is_in_packet(log, entry))
        log->tallies[entry->map_id].count++;
    else
        log->later_answers_size += sizeof(struct later_answer) + entry->size;
    return entry;
}

// For a key that is there already. True when the entry is to take the place of the one that has it.
static bool enter_changed(struct call_log *log, struct log_entry *first, const struct log_entry *pending)
{
    if (pending->kind != ENTRY_FIRST_ANSWER)
        return false;
    if (first->kind == ENTRY_EXTRA_ANSWER) {
        first->kind = ENTRY_WITHDRAWN;
        log->tallies[first->map_id].count--;
        return true;
    }
    first->call_count++;
    if (!pairs_equal(call_log_entry(log, first->latest), pending)) {
        struct log_entry *later = keep(log, pending, ENTRY_LATER_ANSWER);
        later->call_number = first->call_count;
        first->latest = later->latest;
    }
    return false;
}

static inline void enter(struct call_log *log, const struct log_entry *pending)
{
    if (pending->kind == ENTRY_RESULT && log->tallies[pending->map_id].key_size == 0) {
        keep(log, pending, ENTRY_RESULT);
        return;
    }
    uint64_t hash = pending->key_hash;
    struct number_slot *slot = number_table_search(&log->answer_index, hash);
    if (slot->number != 0) {
        struct log_entry *first = entry_of(log, slot);
        if (first->kind == ENTRY_FIRST_ANSWER && pairs_equal(call_log_entry(log, first->latest), pending)) {
            first->call_count += pending->kind == ENTRY_FIRST_ANSWER;
            return;
        }
        slot = find_key(log, slot, pending->map_id, log_entry_bytes(pending));
        if (slot->number != 0 && !enter_changed(log, entry_of(log, slot), pending))
            return;
    }
    if (!number_table_fill(&log->answer_index, slot, hash, keep(log, pending, pending->kind)->latest + 1))
        log->active = false;
}

static void settle(struct call_log *log)
{
    if (log->answer_index.slots == NULL && log->active)
        log->active = number_table_reset(&log->answer_index, log->pending_count);
    // Closing the gaps that repeats leave costs a copy of each answer, so only a giant compile has it done.
    bool leaves_gaps = log->entries.size - log->settled_size <= PENDING_LIMIT;
    for (size_t at = log->settled_size; at < log->entries.size && log->active;) {
        struct log_entry *pending = call_log_entry(log, at);
        at += log_entry_span(pending->size);
        enter(log, pending);
        if (leaves_gaps && log->settled_size != at) {
            pending->kind = ENTRY_WITHDRAWN;
            log->settled_size = at;
        }
    }
    log->entries.size = log->settled_size;
}

void call_log_settle(struct call_log *log)
{
    call_log_begin_change(log);
    settle(log);
    call_log_end_change(log);
}

bool call_log_borrow(struct call_log *log)
{
    log->is_borrowed = true;
    thread_sleep(PAUSE_MICROSECONDS);
    return !log->is_changing;
}

void call_log_settle_borrowed(struct call_log *log)
{
    settle(log);
}

void call_log_hand_back(struct call_log *log)
{
    log->is_borrowed = false;
}

void call_log_await(struct call_log *log)
{
    do {
        log->is_changing = false;
        thread_sleep(PAUSE_MICROSECONDS);
        log->is_changing = true;
    } while (log->is_borrowed);
}

bool call_log_make_room(struct call_log *log, size_t size)
{
    if (log->entries.size - log->settled_size > PENDING_LIMIT)
        settle(log);
    if (size >= log->entries.capacity - log->entries.size && !region_reserve(&log->entries, size))
        log->active = false;
    return log->active;
}

void call_log_add_refusal(struct call_log *log, unsigned map_id, uint32_t call_number)
{
    call_log_begin_change(log);
    settle(log);
    size_t size = log->tallies[map_id].value_size;
    struct log_entry *entry = log->active ? region_extend(&log->entries, log_entry_span(size)) : NULL;
    if (entry == NULL) {
        log->active = false;
    } else {
        memset(entry, 0, log_entry_span(size));
        *entry =
            (struct log_entry){(uint16_t)map_id, ENTRY_LATER_ANSWER, true, (uint32_t)size, .call_number = call_number};
        log->settled_size = log->entries.size;
        log->later_answers_size += sizeof(struct later_answer) + size;
    }
    call_log_end_change(log);
}

void call_log_add_entries(struct call_log *log, struct span entries, uint32_t count)
{
    call_log_begin_change(log);
    region_append(&log->entries, entries.bytes, entries.size);
    log->pending_count += count;
    log->active &= !log->entries.failed;
    call_log_end_change(log);
}

bool call_log_has(struct call_log *log, unsigned map_id, const void *key)
{
    uint64_t hash = log_key_hash(map_id, key, log->tallies[map_id].key_size);
    call_log_begin_change(log);
    settle(log);
    bool has = log->active && find_key(log, number_table_search(&log->answer_index, hash), map_id, key)->number != 0;
    call_log_end_change(log);
    return has;
}

// A reader finds a run of handles by its first match in the packet, so that is where it must be said to lie.
static uint32_t place_instantiation(struct call_log *log, const void *handles, size_t size)
{
    struct region *pool = &log->instantiations;
    size_t old_size = pool->size;
    region_append(pool, handles, size);
    if (pool->failed) {
        log->active = false;
        return BLOB_NONE;
    }
    size_t match = 0;
    while (load_u64(pool->bytes + match) != load_u64(handles) || memcmp(pool->bytes + match, handles, size) != 0)
        match += sizeof(class_handle);
    pool->size = match + size > old_size ? match + size : old_size;
    log->tallies[PACKET_INSTANTIATIONS].count = (uint32_t)(pool->size / sizeof(class_handle));
    return (uint32_t)(match / sizeof(class_handle));
}

static uint32_t keep_blob(struct call_log *log, struct number_slot *slot, uint64_t hash, unsigned pool,
                          struct span blob)
{
    uint32_t offset = (uint32_t)log->blobs.size;
    struct log_entry *entry = region_extend(&log->blobs, log_entry_span(blob.size));
    if (entry == NULL || !number_table_fill(&log->blob_index, slot, hash, offset + 1)) {
        log->active = false;
        return BLOB_NONE;
    }
    *entry = (struct log_entry){.map_id = (uint16_t)pool, .size = (uint32_t)blob.size};
    memcpy(entry + 1, blob.bytes, blob.size);
    struct map_tally *tally = &log->tallies[pool];
    if (pool == PACKET_INSTANTIATIONS) {
        entry->pool_offset = place_instantiation(log, blob.bytes, blob.size);
    } else {
        entry->pool_offset = tally->pool_size + (uint32_t)sizeof(uint32_t);
        tally->pool_size = entry->pool_offset + (uint32_t)blob.size;
    }
    return entry->pool_offset;
}

uint32_t call_log_add_blob(struct call_log *log, unsigned pool, const void *bytes, size_t size)
{
    if (!log->active)
        return BLOB_NONE;
    uint64_t hash = hash_64(bytes, size) + pool;
    struct number_slot *slot = number_table_search(&log->blob_index, hash);
    for (; slot->number != 0; slot = number_table_search_on(&log->blob_index, slot)) {
        const struct log_entry *entry = call_log_blob(log, slot->number - 1);
        if (entry->map_id == pool && entry->size == size && memcmp(log_entry_bytes(entry), bytes, size) == 0)
            return entry->pool_offset;
    }
    call_log_begin_change(log);
    uint32_t offset = keep_blob(log, slot, hash, pool, (struct span){bytes, size});
    call_log_end_change(log);
    return offset;
}

struct span call_log_find_blob(const struct call_log *log, unsigned pool, uint32_t offset)
{
    for (size_t at = 0; at < log->blobs.size; at += log_entry_span(call_log_blob(log, at)->size)) {
        const struct log_entry *blob = call_log_blob(log, at);
        if (blob->map_id == pool && blob->pool_offset == offset)
            return (struct span){log_entry_bytes(blob), blob->size};
    }
    return (struct span){0};
}
