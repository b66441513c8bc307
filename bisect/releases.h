// The command on other releases of .NET: which one broke or fixed it, and whether the newest patch still fails.
#pragma once

#include "bisect/options.h"
#include "bisect/release_search.h"
#include "bisect/target.h"

struct releases {
    // The caller sets these two, and zeroes the rest.
    const struct bisect_options *options;
    const char *directory;

    LIST(struct release) known; // on the feeds or on this machine, the oldest first
    bool are_listed;
    bool feeds_failed;
    struct release_range searched;
    bool sought_newest;
    const struct release *newest; // of the suspect's major, or NULL
    bool is_precompiled;          // the failure; the caller sets it when that is known
    bool tried_jit_alone;         // of the newest
};

// Those of the same major as `version`, which need not be a release.
struct release_range releases_of_major(struct releases *releases, const char *version);
// Searches the options' range. It is an error when the command could be judged on none.
bool releases_search(struct releases *releases, struct error *error);
// `failed` is of a run that failed, with everything allowed.
void releases_try_newest(struct releases *releases, const struct observation *failed);
// As release_turning_to, but NULL if the feeds could not be asked and may have a release just before it.
const struct release *releases_turning_to(const struct releases *releases, enum release_outcome outcome);
// The newest that was searched and has this outcome, or NULL.
const struct release *releases_last_that(const struct releases *releases, enum release_outcome outcome);
void releases_free(struct releases *releases);

// release_words.c. These name no path and no feed, so they can be posted.

// Such as "passes" or "cannot run the app".
const char *release_outcome_words(enum release_outcome outcome);
// Appends the findings, a line each.
void releases_describe(const struct releases *releases, struct buffer *text);
