#include "bisect/releases.h"

#include <stdio.h>

#include "bisect/trials.h"
#include "replay/jit/installed_jits.h"
#include "shared/dotnet/dotnet_install.h"
#include "shared/interface/layout.h"

static int compare_releases(const void *left, const void *right)
{
    const char *one = ((const struct release *)left)->version, *other = ((const struct release *)right)->version;
    return version_is_newer(one, other) - version_is_newer(other, one);
}

static void list_releases(struct releases *releases)
{
    AUTO_FREE_BY(string_table_free) struct string_table versions = {0};
    AUTO_FREE_BY(installed_jits_free) struct installed_jits jits = installed_jits_find();
    LIST_EACH (jit, jits)
        string_table_add(&versions, jit->release);
    size_t at_hand = versions.count;
    struct error error;
    releases->are_listed = true;
    releases->feeds_failed = !nuget_versions(RUNTIME_PACK, &versions, &error);
    if (releases->feeds_failed)
        releases->options->notify("cannot ask the feeds for releases: %s", error.text);
    for (size_t i = 0; i < versions.count; i++) {
        const char *version = versions.rows[i]->text;
        if (version_is_exact(version) && !strchr(version, '-') && runtime_is_supported(version))
            LIST_ADD(releases->known) = (struct release){.version = must_duplicate(version), .is_at_hand = i < at_hand};
    }
    LIST_SORT(releases->known, compare_releases);
}

// A major stands for all its releases.
static int compare_with_bound(const char *version, const char *bound)
{
    if (!version_is_exact(bound))
        return ORDER(version_major(version), version_major(bound));
    return version_is_newer(version, bound) - version_is_newer(bound, version);
}

// The feeds are asked the first time.
static struct release_range releases_between(struct releases *releases, const char *first, const char *last)
{
    if (!releases->are_listed)
        list_releases(releases);
    struct release_range range = {0};
    LIST_EACH (release, releases->known) {
        if (compare_with_bound(release->version, first) >= 0 && compare_with_bound(release->version, last) <= 0)
            range = (struct release_range){range.begin ? range.begin : release, release + 1};
    }
    return range;
}

struct release_range releases_of_major(struct releases *releases, const char *version)
{
    AUTO_FREE char *major = must_format("%ld", version_major(version));
    return releases_between(releases, major, major);
}

static enum release_outcome run_with(const struct releases *releases, const struct dotnet_settings *settings,
                                     struct release *release, struct error *error)
{
    static const enum release_outcome outcomes[] = {
        [TRIAL_PASSED] = RELEASE_PASSES,
        [TRIAL_FAILED] = RELEASE_FAILS,
        [TRIAL_FAILED_OTHERWISE] = RELEASE_FAILS_OTHERWISE,
        [TRIAL_INTERRUPTED] = RELEASE_UNFIT,
    };
    const struct bisect_options *options = releases->options;
    struct trials trials = {dotnet_target(releases->directory, settings, error), &options->rules, options->repeat,
                            .directory = releases->directory};
    if (!trials.target)
        return RELEASE_UNFIT;
    enum release_outcome outcome = outcomes[trials_try(&trials, &(struct request){.purpose = PURPOSE_BASELINE})];
    if (trials.broken || !trials.seen.obeyed) {
        outcome = RELEASE_UNFIT;
        error_set(error, "%s", trials.broken ? trials.error.text : trials.seen.remark);
    }
    if (outcome == RELEASE_FAILS || outcome == RELEASE_FAILS_OTHERWISE)
        snprintf(release->ending, sizeof release->ending, "%s", trials.last.ending);
    trials.target->free(trials.target);
    trials_free(&trials);
    return outcome;
}

static void try_release(const struct releases *releases, struct release *release, bool jit_alone)
{
    const struct bisect_options *options = releases->options;
    struct error error = {0};
    AUTO_FREE_BY(runtime_free) struct runtime runtime = {0};
    AUTO_FREE char *jit = jit_alone ? jit_locate(release->version, options->notify, &error) : NULL;
    bool is_here = jit_alone ? jit != NULL : runtime_prepare(&runtime, release->version, options->notify, &error);
    const struct runtime *host = jit_alone ? &options->runtime : &runtime;
    struct dotnet_settings settings = {host->version ? host : NULL, jit, .code = options->aot ? CODE_AOT : CODE_JITTED};
    enum release_outcome outcome = is_here ? run_with(releases, &settings, release, &error) : RELEASE_UNAVAILABLE;
    if (interrupt_caught())
        return;
    release->outcome = release->outcome == RELEASE_PASSES && outcome != RELEASE_PASSES ? RELEASE_UNSTEADY : outcome;
    const char *cause = outcome == RELEASE_UNFIT || outcome == RELEASE_UNAVAILABLE ? error.text : release->ending;
    options->notify("%s.NET %s: %s%s%.*s%s", jit_alone ? "the JIT of " : "", release->version,
                    release_outcome_words(release->outcome), cause[0] ? " (" : "", (int)strcspn(cause, "\n"), cause,
                    cause[0] ? ")" : "");
}

// A pass may be chance, so those that a finding rests on are run again, as the newest patch is.
static void confirm_changes(const struct releases *releases)
{
    const struct release *confirmed = NULL;
    for (struct release_change change = {0}; !interrupt_caught() && release_next_change(releases->searched, &change);) {
        struct release *passed = change.before->outcome == RELEASE_PASSES ? change.before : change.after;
        if (passed == confirmed)
            continue;
        try_release(releases, passed, false);
        if (passed->outcome == RELEASE_UNSTEADY)
            return;
        confirmed = passed;
    }
}

bool releases_search(struct releases *releases, struct error *error)
{
    const char *first = releases->options->first_release, *last = releases->options->last_release;
    if (!runtime_is_supported(first) || !runtime_is_supported(last))
        releases->options->notify("--releases: leaving out what jitrr does not know; it knows %s", layout_names);
    struct release_range range = releases_between(releases, first, last);
    if (!range.begin)
        return error_set(error, "--releases: there is no release from %s to %s on %s", first, last,
                         releases->feeds_failed ? "this machine" : "the feeds or on this machine");
    releases->searched = range;
    releases->options->notify("searching %td releases, from %s to %s", range.end - range.begin, range.begin->version,
                              range.end[-1].version);
    for (struct release *next; !interrupt_caught() && (next = release_search_next(range));)
        try_release(releases, next, false);
    confirm_changes(releases);
    for (const struct release *release = range.begin; release < range.end; release++) {
        if (release->outcome != RELEASE_UNTRIED && release->outcome < RELEASE_UNFIT)
            return true;
    }
    return interrupt_caught() || error_set(error, "--releases: the app ran on no release from %s to %s", first, last);
}

void releases_try_newest(struct releases *releases, const struct observation *failed)
{
    releases->sought_newest = true;
    struct release_range range = releases_of_major(releases, failed->release);
    if (!range.begin || version_is_newer(failed->release, range.end[-1].version))
        return;
    for (struct release *release = range.begin; release < range.end && !releases->options->jit.name; release++) {
        if (release->outcome == RELEASE_UNTRIED && strcmp(release->version, failed->release) == 0)
            release->outcome = RELEASE_FAILS;
    }
    struct release *newest = range.end - 1;
    releases->newest = newest;
    if (newest->outcome != RELEASE_UNTRIED)
        return;
    // A whole runtime may need a pack that is not here, and a restore waits minutes for a silent feed.
    releases->tried_jit_alone = failed->brings_runtime || releases->feeds_failed;
    try_release(releases, newest, releases->tried_jit_alone);
    if (newest->outcome == RELEASE_PASSES)
        try_release(releases, newest, releases->tried_jit_alone);
}

const struct release *releases_turning_to(const struct releases *releases, enum release_outcome outcome)
{
    const struct release *turn = release_turning_to(releases->searched, outcome);
    return turn && (!releases->feeds_failed || release_follows(turn - 1, turn)) ? turn : NULL;
}

const struct release *releases_last_that(const struct releases *releases, enum release_outcome outcome)
{
    const struct release *last = NULL;
    for (const struct release *release = releases->searched.begin; release < releases->searched.end; release++)
        last = release->outcome == outcome ? release : last;
    return last;
}

void releases_free(struct releases *releases)
{
    LIST_EACH (release, releases->known)
        free(release->version);
    LIST_FREE(releases->known);
}
