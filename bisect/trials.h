// Tries sets of methods on a target: it repeats runs, counts them, and remembers which answers disagree.
#pragma once

#include "bisect/target.h"

enum {
    FALLBACK_LIMIT = 4
};

enum purpose {
    PURPOSE_BASELINE,
    PURPOSE_SEARCH,
    PURPOSE_CONFIRMATION,
    PURPOSE_SWITCH,
};

struct request {
    enum purpose purpose;
    const struct item_set *allowed; // NULL allows everything, also what no run has logged yet
    struct search_progress progress;
    const struct setting *with; // a switch, or NULL
    enum evidence evidence;
    bool without_good_jit;
};

// The answer for one set.
struct past_trial {
    bool everything;
    struct item_set allowed;
    size_t run; // the number of its last run
    enum trial_outcome outcome;
};

struct trials {
    // The caller sets these, and zeroes the rest.
    struct target *target;
    const struct trial_rules *rules;
    unsigned repeat; // a set passes only when this many runs in a row do not fail
    const char *directory;
    void (*after_run)(const struct trials *trials, const struct request *request); // may be NULL

    struct string_table methods;
    struct setting settings[FALLBACK_LIMIT + 1]; // the fallbacks in force
    size_t fallback_count;
    size_t runs; // but for those of switches
    bool flaky;  // some set failed only when it was run again
    struct trial last;
    struct observation seen;         // in the last run
    LIST(struct past_trial) history; // under the settings in force
    bool broken;
    struct error error;
};

// TRIAL_INTERRUPTED also stands for an error, which sets `broken`. Every later trial then gives the same.
enum trial_outcome trials_try(struct trials *trials, const struct request *request);
// Puts the target's next fallback in force. NULL when there is none.
const struct setting *trials_add_fallback(struct trials *trials);
// Finds a set that passed although a part of it, or the very same set, failed. The results last until the next trial.
bool trials_find_disagreement(const struct trials *trials, const struct past_trial **passed,
                              const struct past_trial **failed);
const struct method *trials_method(const struct trials *trials, size_t item);
// Its line, until a run has learned a better name.
const char *trials_name(const struct trials *trials, size_t item);
void trials_free(struct trials *trials);
