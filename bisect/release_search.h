// Which releases to try, and what their outcomes show. It knows nothing of how one is tried.
#pragma once

#include "shared/support/list.h"

enum release_outcome {
    RELEASE_UNTRIED,
    RELEASE_PASSES,
    RELEASE_FAILS,
    RELEASE_FAILS_OTHERWISE,
    RELEASE_UNSTEADY,    // it passed, and failed when it was run again
    RELEASE_UNFIT,       // it cannot run the app
    RELEASE_UNAVAILABLE, // it cannot be fetched
};

struct release {
    char *version;
    bool is_at_hand; // on this machine before the search began
    enum release_outcome outcome;
    char ending[64]; // of a run that failed, unless that was the bisection's
};

// Releases that follow each other, the oldest first.
struct release_range {
    struct release *begin;
    struct release *end;
};

// The command passes on one of the two and fails on the other, and on none between them is either known.
struct release_change {
    struct release *before;
    struct release *after;
};

// The next to try, or NULL when the search is over. Each major is a branch that gets its own fixes, so its first
// release is tried. Between two that differ the search halves, and between two that agree it sees nothing. So while
// none has failed, it goes on to those at hand, on one of which the user saw the failure, and to the last of each
// major.
struct release *release_search_next(struct release_range range);
// Moves `change`, which starts zeroed, on to the next one. False when there is none.
bool release_next_change(struct release_range range, struct release_change *change);
// The release that has this outcome, when the one just before it has the other and that happens nowhere else, nor does
// the failure come back after a fix. Otherwise NULL.
const struct release *release_turning_to(struct release_range range, enum release_outcome outcome);
bool release_failure_returns(struct release_range range);
// Whether their numbers leave no room for another between them. A major starts afresh, whatever patch came before.
bool release_follows(const struct release *before, const struct release *after);

static inline bool release_is_judged(const struct release *release)
{
    return release->outcome == RELEASE_PASSES || release->outcome == RELEASE_FAILS;
}
