#include "bisect/releases.h"

const char *release_outcome_words(enum release_outcome outcome)
{
    static const char *const words[] = {
        [RELEASE_UNTRIED] = "was not tried",
        [RELEASE_PASSES] = "passes",
        [RELEASE_FAILS] = "fails",
        [RELEASE_FAILS_OTHERWISE] = "fails in another way",
        [RELEASE_UNSTEADY] = "passed once, but not twice",
        [RELEASE_UNFIT] = "cannot run the app",
        [RELEASE_UNAVAILABLE] = "could not be fetched",
    };
    return words[outcome];
}

static void describe_changes(struct release_range range, struct buffer *text)
{
    if (release_failure_returns(range))
        buffer_printf(text, "The failure comes and goes between releases, so no one release broke or fixed it.\n");
    for (struct release_change change = {0}; release_next_change(range, &change);) {
        const char *verb = change.after->outcome == RELEASE_PASSES ? "Fixed" : "Broken";
        const char *before = release_outcome_words(change.before->outcome);
        if (change.before + 1 == change.after && release_follows(change.before, change.after))
            buffer_printf(text, "%s in %s: %s, the release before it, %s.\n", verb, change.after->version,
                          change.before->version, before);
        else if (change.before + 1 == change.after)
            buffer_printf(text, "%s in %s at the latest: %s %s, and no release between them was found.\n", verb,
                          change.after->version, change.before->version, before);
        else
            buffer_printf(text, "%s after %s and by %s: no release between them could be judged.\n", verb,
                          change.before->version, change.after->version);
    }
}

static void describe_doubts(const struct releases *releases, struct buffer *text)
{
    const struct release *first_failure = NULL, *unlike = NULL;
    for (const struct release *release = releases->searched.begin; release < releases->searched.end; release++) {
        if (release->outcome != RELEASE_UNTRIED && !release_is_judged(release))
            buffer_printf(text, ".NET %s %s.\n", release->version, release_outcome_words(release->outcome));
        if (release->outcome != RELEASE_FAILS || release->ending[0] == '\0')
            continue;
        first_failure = first_failure ? first_failure : release;
        unlike = strcmp(release->ending, first_failure->ending) != 0 ? release : unlike;
    }
    if (unlike)
        buffer_printf(text,
                      "These may be two failures: %s on %s, and %s on %s. --exit-code or --match tells them apart.\n",
                      first_failure->ending, first_failure->version, unlike->ending, unlike->version);
}

static void describe_search(const struct releases *releases, struct buffer *text)
{
    struct release_range range = releases->searched;
    bool fails = releases_last_that(releases, RELEASE_FAILS), passes = releases_last_that(releases, RELEASE_PASSES);
    size_t judged = 0;
    for (const struct release *release = range.begin; release < range.end; release++)
        judged += release_is_judged(release);
    if (releases_last_that(releases, RELEASE_UNSTEADY))
        buffer_printf(text, "The failure comes and goes on one release, so none is named. --repeat N may settle it.\n");
    else if (fails && passes)
        describe_changes(range, text);
    else if (fails || passes)
        buffer_printf(text, "The command %s on each release that was judged: %zu of the %td from %s to %s.\n",
                      fails ? "fails" : "passes", judged, range.end - range.begin, range.begin->version,
                      range.end[-1].version);
    describe_doubts(releases, text);
}

static void describe_newest(const struct releases *releases, struct buffer *text)
{
    const struct release *newest = releases->newest;
    if (!newest) {
        buffer_printf(text, "No patch release was found that is as new as this build.\n");
        return;
    }
    buffer_printf(text, "%s newest patch release%s, %s, %s.\n", releases->tried_jit_alone ? "The JIT of the" : "The",
                  releases->feeds_failed ? " at hand" : "", newest->version,
                  newest->outcome == RELEASE_FAILS ? "still fails" : release_outcome_words(newest->outcome));
}

void releases_describe(const struct releases *releases, struct buffer *text)
{
    if (releases->searched.begin)
        describe_search(releases, text);
    if (releases->sought_newest)
        describe_newest(releases, text);
    if (releases->is_precompiled && releases->newest && releases->newest->outcome == RELEASE_FAILS)
        buffer_printf(text,
                      "But a runtime leaves the app's precompiled code as it is: --aot tries a newer compiler.\n");
    if (releases->feeds_failed)
        buffer_printf(text, "The feeds could not be asked, so there may be other releases.\n");
}
