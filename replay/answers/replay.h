// One compile in progress, as the replayer's slots see it.
#pragma once

#include "replay/answers/answer_map.h"
#include "replay/answers/compile.h"
#include "replay/answers/landing.h"
#include "shared/interface/jit.h"

// What a key holds for a blob that was never recorded.
#define BLOB_UNKNOWN (BLOB_NONE - 1)

// Queries leave the JIT by longjmp, which needs no C++ frame to land in. An exception first unwinds the JIT's frames.
struct trap {
    struct landing landing;
    bool is_for_names; // runWithSPMIErrorTrap's: it takes missing answers as well as exceptions
    struct trap *outer;
};

struct changed_answer {
    struct later_answer from;
    const uint8_t *key;
    const uint8_t *value;
    uint32_t call_count; // of the key, kept in its first entry
};

// A piece of a recorded name, which the JIT is given as if it were a class. Its address is its handle.
struct name_piece {
    struct span text;
    class_handle handle;
};

struct replay {
    struct jit_info info; // what the JIT calls; first, so that a slot finds the rest
    const struct context *context;
    const struct interface_layout *layout;
    const struct jit_settings *settings;
    struct compilation *compilation;
    method_handle method;
    struct trap *trap; // the innermost
    struct trap whole_compile;
    bool naming; // inside a trap for names
    bool threw;
    bool knows_flags;
    uint64_t jit_flags;
    struct tier_events events;

    uint64_t compile_number;
    struct answer_slots index_slots;
    LIST(struct changed_answer) changed_answers;
    LIST(method_handle) bad_inlinees;
    struct name_piece name_pieces[16];
    unsigned next_name_piece;

    struct code_extents extents;
    struct buffer writable;
    struct buffer boundaries;
    struct buffer variables;
    LIST(void *) allocations; // freed when the compile ends
    size_t small_used;
    struct answer_map maps[MAP_ID_COUNT];
    _Alignas(16) uint8_t small_allocations[64 << 10];
};

// What depends on the version.
struct replay_port {
    const struct jit_info_vtable *slots;
    // Calls compileMethod, and adds the debug information to the compilation.
    uint32_t (*compile)(struct replay *replay, struct jit_compiler *compiler, uint32_t *code_size);
    enum tier (*tier)(uint64_t jit_flags, struct tier_events events);
    bool (*load_stored)(struct compilation *compilation, const struct context *context, struct error *error);
};

static inline struct replay *replay_of(struct jit_info *info)
{
    return (struct replay *)info;
}

void replay_begin_answers(struct replay *replay, const struct interface_layout *layout);
const struct map *replay_map(struct replay *replay, unsigned id);
// The answer to this call, or NULL. It throws if the runtime did and the packet has no field to say so.
const void *replay_find(struct replay *replay, unsigned id, const void *key);
// The same, but a missing answer ends the compile.
const void *replay_answer(struct replay *replay, unsigned id, const void *key) __attribute__((returns_nonnull));

// The same, with the usual case inlined for a key of a constant size.
static inline __attribute__((always_inline)) const void *replay_answer_sized(struct replay *replay, unsigned id,
                                                                             const void *key, size_t size)
{
    const struct answer_map *answers = &replay->maps[id];
    const void *value = NULL;
    if (answers->opened_in == replay->compile_number && answers->slot_bits > 0 && !answers->counts_calls)
        value = answer_map_probe(answers, &replay->index_slots, key, size);
    return value != NULL ? value : replay_answer(replay, id, key);
}

// An answer that was not recorded, taken from another that holds the same fact; or NULL.
const void *replay_derive(struct replay *replay, unsigned id, const void *key);
_Noreturn void replay_miss(struct replay *replay, unsigned id, const void *key);
_Noreturn void replay_throw(struct replay *replay, unsigned id);
_Noreturn void replay_abandon(struct replay *replay, enum compile_outcome outcome);
// False when the function was left by an exception, or for names by a missing answer.
bool replay_run_trapped(struct replay *replay, bool is_for_names, trapped_function function, void *argument);

// What a key holds for these contents.
uint32_t replay_find_blob(struct replay *replay, unsigned pool, const void *bytes, size_t size);
uint32_t replay_find_handles(struct replay *replay, const class_handle *handles, uint32_t count);

static inline uint32_t replay_encode_blob(struct replay *replay, unsigned pool, const void *bytes, size_t size)
{
    return bytes != NULL && size > 0 ? replay_find_blob(replay, pool, bytes, size) : BLOB_NONE;
}

static inline uint32_t replay_encode_string(struct replay *replay, unsigned pool, const char *text)
{
    return text != NULL ? replay_find_blob(replay, pool, text, strlen(text) + 1) : BLOB_NONE;
}

static inline uint32_t replay_encode_handles(struct replay *replay, const class_handle *handles, uint32_t count)
{
    return count > 0 ? replay_find_handles(replay, handles, count) : BLOB_NONE;
}

// The contents in place, or NULL for none. The compile fails if they are not all there.
const uint8_t *replay_decode_blob(struct replay *replay, unsigned pool, uint32_t offset, size_t size);
const char *replay_decode_string(struct replay *replay, unsigned pool, uint32_t offset);
const class_handle *replay_decode_handles(struct replay *replay, uint32_t index, uint32_t count);
void replay_copy_blob(struct replay *replay, unsigned pool, uint32_t offset, void *to, size_t size);

// Zeroed memory that lasts until the compile ends.
void *replay_allocate(struct replay *replay, size_t size) __attribute__((returns_nonnull));
// An aligned copy of a blob, which lasts as long. NULL for none.
void *replay_clone_blob(struct replay *replay, unsigned pool, uint32_t offset, size_t size);

// Gives each block its address and its memory.
void replay_place_blocks(struct replay *replay, struct code_block *blocks, size_t count);

// Builds a compilation's sections, in one form whether the JIT has just made them or they were stored.
struct relocation {
    uint64_t location;
    uint64_t target;
    uint32_t type;
    int32_t delta;
};

// Empties everything.
void compilation_reset(struct compilation *compilation);
// Comes last. A compile that made no code keeps no other section.
void sections_set_result(struct compilation *compilation, enum recorded_ending ending, uint32_t result_code,
                         uint32_t code_size);
void sections_add_relocation(struct compilation *compilation, const struct code_extents *extents,
                             struct relocation relocation);
void sections_set_eh_count(struct compilation *compilation, uint32_t count, size_t clause_size);
void sections_set_eh_clause(struct compilation *compilation, uint32_t index, const void *clause, size_t clause_size);
