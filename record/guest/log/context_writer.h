// Lays a call log out as a method context. It is async-signal-safe, so that a crash can be saved like any compile.
#pragma once

#include "record/guest/log/call_log.h"
#include "shared/format/origin.h"
#include "shared/interface/jit.h"

// A field that the runtime patched, as the JIT wrote it.
struct relocated_field {
    const uint8_t *writable;
    uint64_t target;
    uint64_t value;
    size_t size;
};

// What an identity covers beside the log and the notes.
struct compile_products {
    struct span blocks[BLOCK_KIND_COUNT]; // the whole extent of each kind, unpatched
    const struct relocated_field *relocations;
    size_t relocation_count;
    struct span fingerprints;
};

// Zero it once and reuse it; it keeps its memory.
struct context_writer {
    struct region maps; // the finished context is at its end
    struct region sorted;
    struct region later_answers;
    struct region identity_input;
    struct number_table addresses;
    struct likeness likeness; // its hash is filled in if the notes have it
    bool
        is_known_by_likeness; // which then serves as the identity too, in a recording that is never merged with another
    uint16_t used[MAP_ID_COUNT]; // the maps that have anything in them
    size_t used_count;
    uint32_t next_sorted[MAP_ID_COUNT];
    uint32_t payload_offsets[MAP_ID_COUNT]; // in `maps`
};

// `notes` lacks the identity, the later answers and the maps. No bytes when memory ran out or the context is too large.
struct span context_write(struct context_writer *writer, const struct call_log *log,
                          const struct compile_products *products, struct notes *notes);

// For the writer. The pools must be in place.
bool identity_compute(struct context_writer *writer, const struct call_log *log,
                      const struct compile_products *products, struct notes *notes);
struct span context_writer_blob(const struct context_writer *writer, const struct call_log *log, unsigned pool,
                                uint32_t offset);
