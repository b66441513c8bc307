// One compile in progress, as the recorder's slots see it.
#pragma once

#include "record/guest/log/context_writer.h"
#include "record/guest/log/recorder.h"
#include "record/guest/log/references.h"
#include "record/guest/log/watchdog.h"
#include "shared/base/system.h"

// A profile's data, which the JIT holds a pointer to, and which therefore cannot be in a region.
struct held_copy {
    struct held_copy *next;
    const void *schema; // the runtime keeps it for the length of the compile
    uint32_t schema_count;
    uint64_t words[];
};

// Reused from compile to compile, for its memory.
struct capture {
    struct jit_info info; // what the JIT calls; first, so that a slot finds the rest
    struct jit_info *runtime;
    const struct jit_info_vtable *answers; // the runtime's slots, or some in front of them
    volatile bool compiling;
    volatile bool in_runtime;
    bool asking_extra; // the questions are ours, or for a listing: they do not count as the JIT's calls
    bool keeps_results;
    bool written;
    bool has_faulted;
    struct call_log log;

    const struct recorder_setup *setup;
    const struct method_info *method;
    struct compile_facts facts;
    struct tier_events events;
    uint64_t jit_flags; // as the JIT is told them
    uint64_t il_hash;
    struct region blocks;
    struct code_extents extents;
    uint32_t eh_count;
    uint32_t allocation_flags;
    struct span gc_info;
    struct region functions;
    struct region relocations;
    struct region code;
    struct region changed_il;
    struct compile_products products;
    struct region scratch;
    struct held_copy *held_copies;
    struct description own; // of the method being compiled
    struct name_buffer own_name;
    struct name_buffer other_name;
    struct references references;
    struct origin origin;
    struct context_writer writer;
    struct watched watched;
    struct capture *outer; // the compile that this one runs inside, or the next idle capture
};

// The steps of a compile that depend on the version, in their order.
struct record_port {
    const struct jit_info_vtable *slots;
    void (*learn_facts)(struct capture *capture);       // those that `screen` goes by
    const char *(*short_name)(struct capture *capture); // "Class:Method", or NULL
    void (*describe)(struct capture *capture, bool wants_definition);
    void (*log_request)(struct capture *capture, uint32_t flags);
    enum tier (*tier)(uint64_t jit_flags, struct tier_events events);
    void (*add_outputs)(struct capture *capture, const uint8_t *entry);
    void (*ask_extra_questions)(struct capture *capture);
    // Not a step: it begins a compile.
    enum apart_outcome (*compile_apart)(const struct recorder_setup *setup, const struct apart_request *request,
                                        struct error *error);
};

static inline struct capture *capture_of(struct jit_info *info)
{
    return (struct capture *)info;
}

// A key or value, with its size as a constant.
#define RECORD(...) ((struct span){(const uint8_t *)(__VA_ARGS__), sizeof *(__VA_ARGS__)})
#define NO_KEY ((struct span){0})

// A call to the runtime. If it goes out of scope unanswered, the runtime threw, and that is logged.
struct runtime_call {
    struct capture *capture;
    unsigned map_id; // 0: nothing is left to log
    struct span key;
};

#define RUNTIME_CALL CLEANED_UP_BY(call_end) struct runtime_call

static inline struct runtime_call call_begin(struct capture *capture, unsigned map_id, struct span key)
{
    capture->in_runtime = true;
    return (struct runtime_call){capture, map_id, key};
}

static inline struct runtime_call call_begin_unlogged(struct capture *capture)
{
    return call_begin(capture, 0, NO_KEY);
}

static inline __attribute__((always_inline)) void call_answered(struct runtime_call *call, struct span value)
{
    enum entry_kind kind = call->capture->asking_extra ? ENTRY_EXTRA_ANSWER : ENTRY_FIRST_ANSWER;
    call_log_add(&call->capture->log, call->map_id, kind, call->key, value);
    call->map_id = 0;
}

static inline void call_end(struct runtime_call *call)
{
    if (call->map_id != 0 && !call->capture->asking_extra)
        call_log_add_exception(&call->capture->log, call->map_id, call->key.bytes);
    call->capture->in_runtime = false;
}

static inline __attribute__((always_inline)) void capture_add_result(struct capture *capture, unsigned map_id,
                                                                     struct span key, struct span value)
{
    if (capture->keeps_results)
        call_log_add(&capture->log, map_id, ENTRY_RESULT, key, value);
}

static inline uint32_t capture_encode_blob(struct capture *capture, unsigned pool, const void *bytes, size_t size)
{
    if (bytes == NULL || size == 0 || (!capture->keeps_results && packet_is_result(pool)))
        return BLOB_NONE;
    return call_log_add_blob(&capture->log, pool, bytes, size);
}

static inline uint32_t capture_encode_string(struct capture *capture, unsigned pool, const char *text)
{
    return text != NULL ? capture_encode_blob(capture, pool, text, strlen(text) + 1) : BLOB_NONE;
}

static inline uint32_t capture_encode_handles(struct capture *capture, const class_handle *handles, uint32_t count)
{
    return capture_encode_blob(capture, PACKET_INSTANTIATIONS, handles, count * sizeof *handles);
}

// Uninitialised room until the next call of this. When memory runs out the context is given up, and this is NULL.
void *capture_scratch(struct capture *capture, size_t size);

// Of this thread.
struct capture *capture_innermost(void);
void capture_add_options(struct capture *capture);
// Writes the context so far as that of a crash, once.
bool capture_save_crash(struct capture *capture);
// For the watchdog, which has borrowed the log.
void capture_save_overdue(struct capture *capture, struct effort spent);

// blocks.c: the code and data as the JIT wrote them, before the runtime patched any of it.
void capture_add_block(struct capture *capture, struct code_block block);
// An address within a block follows the block to where it is stored.
uint64_t capture_stored_address(const struct capture *capture, uint64_t address);
void capture_save_unpatched(struct capture *capture, const void *writable, size_t size, uint64_t target);
// Fills in the blocks and the relocations of `products`, once the compile has succeeded.
void capture_gather_blocks(struct capture *capture);
