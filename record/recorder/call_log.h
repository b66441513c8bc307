// The calls of one compile in their order, each distinct one once. Nothing here uses malloc.
#ifndef JITRR_RECORD_RECORDER_CALL_LOG_H
#define JITRR_RECORD_RECORDER_CALL_LOG_H

#include "record/recorder/number_table.h"
#include "shared/interface/layout.h"

enum entry_kind {
    ENTRY_FIRST_ANSWER,
    ENTRY_LATER_ANSWER,
    ENTRY_EXTRA_ANSWER, // to a question of ours, which is no call of the JIT's
    ENTRY_WITHDRAWN,    // an extra answer that the JIT then asked for itself
    ENTRY_RESULT,
    ENTRY_BLOB,
};

// A key and a value follow, or a blob's bytes.
struct log_entry {
    uint16_t map_id;
    uint8_t kind; // enum entry_kind
    bool threw;
    uint32_t size; // of what follows
    union {
        uint32_t call_count;  // of a first answer's key
        uint32_t call_number; // from which a later answer holds
        uint32_t pool_offset; // of a blob; an index in the instantiations packet
    };
    uint32_t latest; // where the newest answer to a first answer's key is
};

struct map_tally {
    uint32_t count;
    uint32_t pool_size;
};

struct pair_sizes {
    uint16_t key;
    uint16_t value;
};

struct call_log {
    const struct interface_layout *layout;
    bool active; // when false, as after running out of memory, nothing is logged
    // Between two calls the JIT pushes the index out of the cache, so answers wait here and are entered in batches.
    struct region pending;
    struct region entries;
    struct region instantiations;
    uint32_t pending_count;
    // From hashes to entries. The first is made when it is known how large it must be.
    struct number_table answer_index;
    struct number_table blob_index;
    struct pair_sizes sizes[MAP_ID_COUNT]; // the layout's, in few cache lines
    struct map_tally tallies[MAP_ID_COUNT];
    size_t later_answers_size;     // as the notes will store them
    size_t size_at_end_of_compile; // of `entries`; only extra answers and results follow
    uint32_t code_size;            // that the compile made
};

void call_log_reset(struct call_log *log, const struct interface_layout *layout, bool active);
// `value` is NULL when the runtime threw.
void call_log_add_answer(struct call_log *log, unsigned map_id, const void *key, const void *value, bool is_extra);
// Enters the pending answers. It must come before the entries are walked.
void call_log_settle(struct call_log *log);
// In a keyed map the first value under a key stays.
void call_log_add_result(struct call_log *log, unsigned map_id, const void *key, const void *value);
// Each returns what a key or value stores for it. Equal contents are kept once.
uint32_t call_log_add_blob(struct call_log *log, unsigned pool, const void *bytes, size_t size);
uint32_t call_log_add_instantiation(struct call_log *log, const uint64_t *handles, uint32_t count);
// The first value logged under the key, or NULL. It moves when the log grows.
const void *call_log_find(struct call_log *log, unsigned map_id, const void *key);
// Upstream gives some packets a last field for the code of an exception.
bool packet_has_exception_field(const struct packet_layout *packet);

// Whether an answer is stored in its packet; the others are in the notes.
static inline bool call_log_entry_is_in_packet(const struct call_log *log, const struct log_entry *entry)
{
    if (entry->kind == ENTRY_FIRST_ANSWER)
        return !entry->threw || packet_has_exception_field(&log->layout->packets[entry->map_id]);
    return entry->kind == ENTRY_EXTRA_ANSWER || entry->kind == ENTRY_RESULT;
}

// Entries are walked by offset, from 0 to the size of `entries`.
static inline struct log_entry *call_log_entry(const struct call_log *log, size_t offset)
{
    return (struct log_entry *)(void *)(log->entries.bytes + offset);
}

static inline size_t log_entry_span(size_t size)
{
    return sizeof(struct log_entry) + ((size + 7) & ~(size_t)7);
}

static inline size_t call_log_next(const struct call_log *log, size_t offset)
{
    return offset + log_entry_span(call_log_entry(log, offset)->size);
}

static inline const uint8_t *log_entry_bytes(const struct log_entry *entry)
{
    return (const uint8_t *)(entry + 1);
}

#endif
