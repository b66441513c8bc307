#include "record/recorder/call_log.h"

#include "interface/wire.h"
#include "shared/interface/contents.h"

enum {
    TYPICAL_BLOB_COUNT = 64,
    PENDING_LIMIT = 128 << 10,
};

// A key follows, and room for a value.
struct PACKED pending_pair {
    uint16_t map_id;
    bool threw;
    uint8_t kind; // enum entry_kind
};

void call_log_reset(struct call_log *log, const struct interface_layout *layout, bool active)
{
    for (unsigned id = 0; log->layout != layout && id < MAP_ID_COUNT; id++)
        log->sizes[id] =
            (struct pair_sizes){(uint16_t)layout->packets[id].key.size, (uint16_t)layout->packets[id].value.size};
    log->layout = layout;
    region_empty(&log->pending);
    region_empty(&log->entries);
    region_empty(&log->instantiations);
    memset(log->tallies, 0, sizeof log->tallies);
    log->later_answers_size = 0;
    log->pending_count = 0;
    log->answer_index.slots = NULL;
    log->active = active && number_table_reset(&log->blob_index, TYPICAL_BLOB_COUNT);
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0xff51afd7ed558ccd);
    return hash ^ (hash >> 32);
}

static inline uint64_t hash_key(unsigned map_id, const uint8_t *key, size_t size)
{
    if (size > 16)
        return hash_64(key, size) + map_id;
    uint64_t seed = (uint64_t)map_id << 52;
    if (size >= 8)
        return mix(mix(seed, load_u64(key)), load_u64(key + size - 8));
    return mix(seed, size >= 4 ? load_u32(key) : size > 0 ? key[0] : 0);
}

// Most keys and values are a word or two, for which a call of memcmp costs more than the comparison.
static inline bool bytes_equal(const uint8_t *left, const uint8_t *right, size_t size)
{
    if (size >= 8 && size <= 16)
        return load_u64(left) == load_u64(right) && load_u64(left + size - 8) == load_u64(right + size - 8);
    if (size == 4)
        return load_u32(left) == load_u32(right);
    return size == 0 || memcmp(left, right, size) == 0;
}

static struct log_entry *entry_of(const struct call_log *log, const struct number_slot *slot)
{
    return call_log_entry(log, slot->number - 1);
}

// The slot of the entry that starts with `key`, or the free one where it belongs.
static inline struct number_slot *search(const struct call_log *log, uint64_t hash, unsigned map_id, bool is_blob,
                                         const void *key, size_t size)
{
    const struct number_table *index = is_blob ? &log->blob_index : &log->answer_index;
    struct number_slot *slot = number_table_search(index, hash);
    for (; slot->number != 0; slot = number_table_search_on(index, slot)) {
        const struct log_entry *entry = entry_of(log, slot);
        if (entry->map_id == map_id && (!is_blob || entry->size == size) &&
            bytes_equal(log_entry_bytes(entry), key, size))
            break;
    }
    return slot;
}

static inline struct log_entry *append(struct call_log *log, unsigned map_id, enum entry_kind kind, size_t size)
{
    size_t offset = log->entries.size;
    struct log_entry *entry = region_extend(&log->entries, log_entry_span(size));
    if (entry == NULL)
        log->active = false;
    else
        *entry = (struct log_entry){
            .map_id = (uint16_t)map_id, .kind = (uint8_t)kind, .size = (uint32_t)size, .latest = (uint32_t)offset};
    return entry;
}

bool packet_has_exception_field(const struct packet_layout *packet)
{
    return strcmp(packet->value.fields[packet->value.field_count - 1].name, "exception") == 0;
}

static inline struct log_entry *append_pair(struct call_log *log, unsigned map_id, enum entry_kind kind,
                                            const void *key, const void *value)
{
    struct pair_sizes sizes = log->sizes[map_id];
    struct log_entry *entry = append(log, map_id, kind, (size_t)sizes.key + sizes.value);
    if (entry == NULL)
        return NULL;
    uint8_t *to = copy_small((uint8_t *)(entry + 1), key, sizes.key);
    entry->threw = value == NULL;
    if (value != NULL) {
        copy_small(to, value, sizes.value);
    } else {
        memset(to, 0, sizes.value);
        if (packet_has_exception_field(&log->layout->packets[map_id]))
            store_u32(to + sizes.value - sizeof(uint32_t), EXCEPTION_FROM_RUNTIME);
    }
    if (call_log_entry_is_in_packet(log, entry))
        log->tallies[map_id].count++;
    else
        log->later_answers_size += sizeof(struct later_answer) + entry->size;
    return entry;
}

static inline void index_entry(struct call_log *log, struct number_slot *slot, uint64_t hash,
                               const struct log_entry *entry)
{
    if (entry != NULL && !number_table_fill(entry->kind == ENTRY_BLOB ? &log->blob_index : &log->answer_index, slot,
                                            hash, entry->latest + 1))
        log->active = false;
}

static void add_repeated_answer(struct call_log *log, struct number_slot *slot, const void *key, const void *value)
{
    struct log_entry *first = entry_of(log, slot);
    struct pair_sizes sizes = log->sizes[first->map_id];
    const struct log_entry *latest = call_log_entry(log, first->latest);
    uint32_t call_number = ++first->call_count;
    if (latest->threw == (value == NULL) &&
        (value == NULL || bytes_equal(log_entry_bytes(latest) + sizes.key, value, sizes.value)))
        return;
    struct log_entry *later = append_pair(log, first->map_id, ENTRY_LATER_ANSWER, key, value);
    if (later != NULL) {
        later->call_number = call_number;
        entry_of(log, slot)->latest = later->latest;
    }
}

static void enter_pair(struct call_log *log, unsigned map_id, enum entry_kind kind, const void *key, const void *value)
{
    size_t key_size = log->sizes[map_id].key;
    uint64_t hash = hash_key(map_id, key, key_size);
    struct number_slot *slot = search(log, hash, map_id, false, key, key_size);
    if (slot->number != 0) {
        if (kind != ENTRY_FIRST_ANSWER)
            return;
        if (entry_of(log, slot)->kind != ENTRY_EXTRA_ANSWER) {
            add_repeated_answer(log, slot, key, value);
            return;
        }
        entry_of(log, slot)->kind = ENTRY_WITHDRAWN;
        log->tallies[map_id].count--;
    }
    struct log_entry *entry = append_pair(log, map_id, kind, key, value);
    if (entry != NULL)
        entry->call_count = 1;
    index_entry(log, slot, hash, entry);
}

void call_log_settle(struct call_log *log)
{
    if (log->answer_index.slots == NULL && log->active)
        log->active = number_table_reset(&log->answer_index, log->pending_count * 3 / 4);
    const uint8_t *pending = log->pending.bytes;
    for (size_t at = 0; at < log->pending.size && log->active;) {
        const struct pending_pair *answer = (const void *)(pending + at);
        struct pair_sizes sizes = log->sizes[answer->map_id];
        const uint8_t *key = (const uint8_t *)(answer + 1);
        enter_pair(log, answer->map_id, answer->kind, key, answer->threw ? NULL : key + sizes.key);
        at += sizeof *answer + sizes.key + sizes.value;
    }
    log->pending.size = 0;
}

static inline void add_pending(struct call_log *log, unsigned map_id, enum entry_kind kind, const void *key,
                               const void *value)
{
    struct pair_sizes sizes = log->sizes[map_id];
    struct pending_pair *answer = region_extend(&log->pending, sizeof *answer + sizes.key + sizes.value);
    if (answer == NULL) {
        log->active = false;
        return;
    }
    *answer = (struct pending_pair){(uint16_t)map_id, value == NULL, (uint8_t)kind};
    log->pending_count++;
    uint8_t *after_key = copy_small((uint8_t *)(answer + 1), key, sizes.key);
    if (value != NULL)
        copy_small(after_key, value, sizes.value);
    if (log->pending.size > PENDING_LIMIT)
        call_log_settle(log);
}

void call_log_add_answer(struct call_log *log, unsigned map_id, const void *key, const void *value, bool is_extra)
{
    if (log->active && (value != NULL || !is_extra))
        add_pending(log, map_id, is_extra ? ENTRY_EXTRA_ANSWER : ENTRY_FIRST_ANSWER, key, value);
}

void call_log_add_result(struct call_log *log, unsigned map_id, const void *key, const void *value)
{
    if (log->active && log->sizes[map_id].key == 0)
        append_pair(log, map_id, ENTRY_RESULT, key, value);
    else if (log->active)
        add_pending(log, map_id, ENTRY_RESULT, key, value);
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
    while (load_u64(pool->bytes + match) != load_u64(handles) || !bytes_equal(pool->bytes + match, handles, size))
        match += sizeof(class_handle);
    pool->size = match + size > old_size ? match + size : old_size;
    log->tallies[PACKET_INSTANTIATIONS].count = (uint32_t)(pool->size / sizeof(class_handle));
    return (uint32_t)(match / sizeof(class_handle));
}

uint32_t call_log_add_blob(struct call_log *log, unsigned pool, const void *bytes, size_t size)
{
    if (!log->active || bytes == NULL || size == 0)
        return BLOB_NONE;
    uint64_t hash = ~hash_key(pool, bytes, size) + size;
    struct number_slot *slot = search(log, hash, pool, true, bytes, size);
    if (slot->number != 0)
        return entry_of(log, slot)->pool_offset;

    struct log_entry *entry = append(log, pool, ENTRY_BLOB, size);
    if (entry == NULL)
        return BLOB_NONE;
    memcpy(entry + 1, bytes, size);
    struct map_tally *tally = &log->tallies[pool];
    if (pool == PACKET_INSTANTIATIONS) {
        entry->pool_offset = place_instantiation(log, bytes, size);
    } else {
        entry->pool_offset = tally->pool_size + (uint32_t)sizeof(uint32_t);
        tally->pool_size = entry->pool_offset + (uint32_t)size;
    }
    index_entry(log, slot, hash, entry);
    return entry->pool_offset;
}

uint32_t call_log_add_instantiation(struct call_log *log, const uint64_t *handles, uint32_t count)
{
    return call_log_add_blob(log, PACKET_INSTANTIATIONS, handles, count * sizeof *handles);
}

const void *call_log_find(struct call_log *log, unsigned map_id, const void *key)
{
    call_log_settle(log);
    if (!log->active)
        return NULL;
    size_t key_size = log->sizes[map_id].key;
    const struct number_slot *slot = search(log, hash_key(map_id, key, key_size), map_id, false, key, key_size);
    return slot->number == 0 || entry_of(log, slot)->threw ? NULL : log_entry_bytes(entry_of(log, slot)) + key_size;
}
