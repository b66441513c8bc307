// A job on some contexts of one side, each of which belongs to an item of the caller's.
#pragma once

#include "replay/pool/pool.h"

// Where one side's contexts are, which must be no pipe, and what compiles them.
struct side_source {
    struct inputs inputs;
    struct chosen_jit *jit;
    struct jit_settings settings;
};

struct numbered {
    uint64_t number; // of a context in the source
    void *item;
};

// It may start a struct of the caller's, which the callbacks then find.
struct side_pass {
    const struct side_source *source;
    const struct pool_options *limits; // its workers and timeout
    const char *activity;
    notify_function *notify;
    void (*run)(void *pass, const struct context *context, struct buffer *result);
    // In the order of the numbers. The work is not damaged.
    bool (*take)(void *pass, void *item, const struct work_result *work, struct error *error);
    LIST(struct numbered) wanted;

    uint32_t taken;
    struct error error; // why no more were
};

// It frees `wanted`.
enum pool_ending side_pass_run(struct side_pass *pass, struct error *error);
