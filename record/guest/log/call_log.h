// The calls of one compile in their order, each distinct one once. Nothing here uses malloc.
//
// The order of a JIT's queries cannot be predicted, so a branch on the size of a key or value costs more than the work
// on it. Hence a slot logs with its own constant sizes, and everything after that works on whole chunks.
#pragma once

#include <stdatomic.h>

#include "record/guest/log/region.h"
#include "shared/interface/layout.h"

enum {
    LOG_CHUNK_SIZE = 32,
};

enum entry_kind {
    ENTRY_FIRST_ANSWER,
    ENTRY_LATER_ANSWER,
    ENTRY_EXTRA_ANSWER, // to a question of ours, which is no call of the JIT's
    ENTRY_WITHDRAWN,    // a repeat, or an extra answer that the JIT then asked for itself
    ENTRY_RESULT,
};

// A key and a value follow, with zeros up to a whole chunk; or a blob's bytes.
struct log_entry {
    uint16_t map_id;
    uint8_t kind; // enum entry_kind
    bool threw;
    uint32_t size; // of what follows, without the padding
    union {
        uint64_t key_hash; // while it is pending
        struct {
            union {
                uint32_t call_count;  // of a first answer's key
                uint32_t call_number; // from which a later answer holds
                uint32_t pool_offset; // of a blob; an index in the instantiations packet
            };
            uint32_t latest; // where the newest answer to a first answer's key is
        };
    };
};

// The layout's sizes are repeated here, to keep a map's facts in one cache line.
struct map_tally {
    uint32_t count;
    uint32_t pool_size;
    uint16_t key_size;
    uint16_t value_size;
    uint32_t newest; // where the chain of its answers starts
};

// The answers that the JIT got are chained map by map, newest first: work on them is then all of one kind, and its
// branches can be predicted. Links count from 1.
struct answer_link {
    uint32_t offset;
    uint32_t older;
};

struct call_log {
    const struct interface_layout *layout;
    bool active; // when false, as after running out of memory, nothing is logged
    atomic_bool is_changing;
    atomic_bool is_borrowed; // by the watchdog
    // Between two calls the JIT pushes the index out of the cache, so the last entries wait, and are entered in
    // batches.
    struct region entries;
    size_t settled_size;
    uint32_t pending_count;
    struct region blobs;
    struct region instantiations;
    // From hashes to entries. The first is made when it is known how large it must be.
    struct number_table answer_index;
    struct number_table blob_index;
    size_t later_answers_size; // as the notes will store them
    struct region links;
    uint16_t asked[MAP_ID_COUNT + 1]; // the maps that have a chain
    size_t asked_count;
    size_t instantiations_at_end_of_compile;
    struct map_tally tallies[MAP_ID_COUNT];
};

void call_log_reset(struct call_log *log, const struct interface_layout *layout, bool active);
// Enters what is pending. It must come before the entries are walked.
void call_log_settle(struct call_log *log);
// For call_log_add, whose code is in every slot and must be short.
bool call_log_make_room(struct call_log *log, size_t size) __attribute__((cold, noinline));
// The runtime threw in place of an answer.
void call_log_add_exception(struct call_log *log, unsigned map_id, const void *key);
// The same for the call with that number, counted from 1, of a slot whose calls are results.
void call_log_add_refusal(struct call_log *log, unsigned map_id, uint32_t call_number);
// Adds entries that were pending in another log.
void call_log_add_entries(struct call_log *log, struct span entries, uint32_t count);
// Returns what a key or value stores for it, which is not empty. Equal contents are kept once.
uint32_t call_log_add_blob(struct call_log *log, unsigned pool, const void *bytes, size_t size);
// Whether anything is logged under the key.
bool call_log_has(struct call_log *log, unsigned map_id, const void *key);
// Upstream gives some packets a last field for the code of an exception.
bool packet_has_exception_field(const struct packet_layout *packet);

// For another thread than the compile's. If true, the compile waits before it changes it.
// Hand it back in either case.
bool call_log_borrow(struct call_log *log);
void call_log_settle_borrowed(struct call_log *log);
void call_log_hand_back(struct call_log *log);
void call_log_await(struct call_log *log) __attribute__((cold, noinline));

// These two surround each change. A lock would slow every query, so it is the borrower that waits for stores to land.
static inline __attribute__((always_inline)) void call_log_begin_change(struct call_log *log)
{
    atomic_store_explicit(&log->is_changing, true, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    if (__builtin_expect(atomic_load_explicit(&log->is_borrowed, memory_order_acquire), false))
        call_log_await(log);
}

static inline __attribute__((always_inline)) void call_log_end_change(struct call_log *log)
{
    atomic_store_explicit(&log->is_changing, false, memory_order_release);
}

static inline size_t log_entry_span(size_t size)
{
    return sizeof(struct log_entry) + ((size + LOG_CHUNK_SIZE - 1) & ~(size_t)(LOG_CHUNK_SIZE - 1));
}

// A key is empty, 4 bytes, or at least a word.
static inline __attribute__((always_inline)) uint64_t log_key_hash(unsigned map_id, const uint8_t *key, size_t size)
{
    uint64_t hash = size >= 8 ? load_u64(key + size - 8) : size > 0 ? load_u32(key) : 0;
    for (size_t at = 0; at + 8 < size; at += 8)
        hash = (hash << 23 | hash >> 41) + load_u64(key + at);
    hash = (hash + ((uint64_t)map_id << 52)) * UINT64_C(0xff51afd7ed558ccd);
    return hash ^ (hash >> 32);
}

// Within a change. Returns the entry, or NULL.
static inline __attribute__((always_inline)) struct log_entry *
call_log_append(struct call_log *log, unsigned map_id, enum entry_kind kind, struct span key, struct span value)
{
    size_t size = key.size + value.size;
    bool has_room = log_entry_span(size) < log->entries.capacity - log->entries.size;
    if (!log->active || (__builtin_expect(!has_room, false) && !call_log_make_room(log, log_entry_span(size))))
        return NULL;
    struct log_entry *entry = (struct log_entry *)(void *)(log->entries.bytes + log->entries.size);
    log->entries.size += log_entry_span(size);
    log->pending_count++;
    *entry = (struct log_entry){(uint16_t)map_id, (uint8_t)kind, false, (uint32_t)size,
                                .key_hash = log_key_hash(map_id, key.bytes, key.size)};
    memset((uint8_t *)entry + log_entry_span(size) - LOG_CHUNK_SIZE, 0, LOG_CHUNK_SIZE);
    uint8_t *bytes = (uint8_t *)(entry + 1);
    if (key.size > 0)
        memcpy(bytes, key.bytes, key.size);
    memcpy(bytes + key.size, value.bytes, value.size);
    return entry;
}

// A keyed map keeps its first result or extra answer for a key.
static inline __attribute__((always_inline)) void call_log_add(struct call_log *log, unsigned map_id,
                                                               enum entry_kind kind, struct span key, struct span value)
{
    call_log_begin_change(log);
    call_log_append(log, map_id, kind, key, value);
    call_log_end_change(log);
}

// Whether an answer is stored in its packet; the others are in the notes.
static inline bool call_log_entry_is_in_packet(const struct call_log *log, const struct log_entry *entry)
{
    if (entry->threw)
        return entry->kind == ENTRY_FIRST_ANSWER && packet_has_exception_field(&log->layout->packets[entry->map_id]);
    return (1U << entry->kind) & (1U << ENTRY_FIRST_ANSWER | 1U << ENTRY_EXTRA_ANSWER | 1U << ENTRY_RESULT);
}

// Entries are walked by offset, from 0 to the size of `entries`.
static inline struct log_entry *call_log_entry(const struct call_log *log, size_t offset)
{
    return (struct log_entry *)(void *)(log->entries.bytes + offset);
}

static inline const struct log_entry *call_log_blob(const struct call_log *log, size_t offset)
{
    return (const struct log_entry *)(const void *)(log->blobs.bytes + offset);
}

// Gives the answer of a link, and moves on to the next link, or to 0.
static inline const struct log_entry *call_log_follow(const struct call_log *log, uint32_t *link)
{
    struct answer_link found = ((const struct answer_link *)(const void *)log->links.bytes)[*link - 1];
    *link = found.older;
    return call_log_entry(log, found.offset);
}

// The blob at that offset of a pool, by a search through them all. Empty when there is none.
struct span call_log_find_blob(const struct call_log *log, unsigned pool, uint32_t offset);

static inline const uint8_t *log_entry_bytes(const struct log_entry *entry)
{
    return (const uint8_t *)(entry + 1);
}
