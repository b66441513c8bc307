// Explains the chosen contexts of some collections, in forked workers. It prints nothing, and does not exit.
#pragma once

#include "replay/explain/explanation.h"
#include "replay/result/gather.h"

enum explain_detail {
    DETAIL_SITES, // with lines only where there are samples
    DETAIL_LINES,
    DETAIL_LISTING, // as the JIT prints it under the settings, in place of an explanation
};

// What a recording keeps an explanation from saying, the worst last.
enum explain_gap {
    GAP_NONE,
    GAP_SAMPLE_PLACES, // other code was sampled
    GAP_NAMES,         // it is lean
    GAP_DEFINITIONS,
};

// It lasts until the callback returns.
struct explained {
    const struct work_result *work;
    struct explanation explanation;
    struct span packed; // the same, to be kept
    struct span listing;
};

struct explain_job {
    const struct pool_options *pool; // the inputs and the selection, of which --inlinee takes only real inlines
    struct chosen_jit *jit;
    const struct jit_settings *settings;
    enum explain_detail detail;
    // In order, for each context that has the detail. False ends the run, which fails if the error was set.
    bool (*receive)(void *receiver, const struct explained *it, struct error *error);
    void *receiver;
    const char *activity;    // optional, and as in a pool's job
    notify_function *notify; // likewise; it is also told of the JIT, and of each context without code or a listing

    // These start as zero, and the run fills them in.
    struct result result; // of the replay, unfinished; the caller frees it
    enum explain_gap gap; // the worst that was met
};

enum pool_ending explain_run(struct explain_job *job, struct error *error);
