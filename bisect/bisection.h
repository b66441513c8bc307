// One bisection: whether the JIT is to blame, which methods it is, and which switches cure the failure.
#pragma once

#include "bisect/trials.h"

enum verdict {
    VERDICT_FOUND,
    VERDICT_JIT_FAULT, // on the culprit, whether or not it is allowed
    VERDICT_NO_RUNTIME,
    VERDICT_OUT_OF_REACH, // it fails with nothing allowed, but some process ignores the list
    VERDICT_NOTHING_OPTIMIZED,
    VERDICT_DOES_NOT_FAIL,
    VERDICT_FAILS_OTHERWISE,
    VERDICT_FAILS_REGARDLESS,
    VERDICT_ONLY_PRECOMPILED,
    VERDICT_CONTRADICTION, // see passed_run and failed_run
    VERDICT_UNLISTABLE,    // it fails with no list, yet passes with a list of every name that was logged
    VERDICT_STOPPED,       // by an interrupt or an error
};

struct bisection {
    // The caller sets these, as trials.h says, and zeroes the rest.
    struct trials trials;
    void (*on_fallback)(const struct setting *setting, bool precompiled_code_suspected);

    enum verdict verdict;
    struct item_set smallest; // that has failed; the culprits, when they are found
    struct observation first; // of the first run
    bool failed_at_first;
    char symptom[sizeof((struct trial *)0)->ending]; // with only the culprits allowed
    struct observation confirming;                   // of that run
    enum trial_outcome without_culprits;             // with every other method allowed
    enum trial_outcome unoptimized;                  // the same, and the culprits not given to a good JIT
    // Runs that disagree, or 0. Beside culprits it means that allowing more can hide the failure.
    size_t passed_run;
    size_t failed_run;
    LIST(struct setting) cures;
    size_t switches_tried;
};

void bisection_run(struct bisection *bisection);
// Tries each of the target's switches, with everything allowed.
void bisection_try_switches(struct bisection *bisection);
bool bisection_has_culprits(const struct bisection *bisection);
const char *bisection_culprit(const struct bisection *bisection, size_t index);
void bisection_free(struct bisection *bisection);
