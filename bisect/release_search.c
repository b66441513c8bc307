#include "bisect/release_search.h"

#include <string.h>

#include "shared/dotnet/dotnet_install.h"

static bool share_major(const struct release *left, const struct release *right)
{
    return version_major(left->version) == version_major(right->version);
}

static long patch_of(const struct release *release)
{
    return strtol(strrchr(release->version, '.') + 1, NULL, 10);
}

bool release_follows(const struct release *before, const struct release *after)
{
    if (share_major(before, after))
        return patch_of(after) == patch_of(before) + 1;
    return patch_of(after) == 0 && version_major(after->version) == version_major(before->version) + 1;
}

static struct release *next_end(struct release_range range)
{
    struct release *last = NULL;
    for (struct release *release = range.begin; release < range.end; release++) {
        if (release->outcome == RELEASE_UNAVAILABLE)
            continue;
        if (release->outcome == RELEASE_UNTRIED && (!last || !share_major(last, release)))
            return release;
        last = release;
    }
    return last && last->outcome == RELEASE_UNTRIED ? last : NULL;
}

// `untried` lie between the two, all in the major of the first.
static struct release *next_between(const struct release *low, const struct release *high, struct release **untried,
                                    size_t count)
{
    bool differ = low->outcome != high->outcome;
    if (count == 0)
        return NULL;
    // A fix may have been taken back to the older major.
    if (!share_major(low, high))
        return differ || low->outcome == RELEASE_FAILS ? untried[count - 1] : NULL;
    return differ ? untried[(count - 1) / 2] : NULL;
}

static struct release *next_while_none_fails(struct release_range range)
{
    struct release *at_hand = NULL, *last_of_major = NULL;
    for (struct release *release = range.begin; release < range.end; release++) {
        if (release->outcome == RELEASE_FAILS)
            return NULL;
        if (release->outcome != RELEASE_UNTRIED)
            continue;
        at_hand = release->is_at_hand ? release : at_hand;
        last_of_major = release + 1 < range.end && !share_major(release, release + 1) ? release : last_of_major;
    }
    return at_hand ? at_hand : last_of_major;
}

struct release *release_search_next(struct release_range range)
{
    struct release *next = next_end(range);
    const struct release *low = NULL;
    LIST(struct release *) untried = {0};
    for (struct release *release = range.begin; !next && release < range.end; release++) {
        if (release->outcome == RELEASE_UNTRIED) {
            LIST_ADD(untried) = release;
        } else if (release->outcome != RELEASE_UNAVAILABLE) {
            next = low ? next_between(low, release, untried.items, untried.count) : NULL;
            low = release;
            untried.count = 0;
        }
    }
    LIST_FREE(untried);
    return next ? next : next_while_none_fails(range);
}

bool release_next_change(struct release_range range, struct release_change *change)
{
    struct release *before = change->after;
    for (struct release *release = before ? before + 1 : range.begin; release < range.end; release++) {
        if (!release_is_judged(release))
            continue;
        if (before && before->outcome != release->outcome) {
            *change = (struct release_change){before, release};
            return true;
        }
        before = release;
    }
    return false;
}

bool release_failure_returns(struct release_range range)
{
    bool was_fixed = false;
    for (struct release_change change = {0}; release_next_change(range, &change);) {
        if (was_fixed)
            return true;
        was_fixed = change.after->outcome == RELEASE_PASSES;
    }
    return false;
}

const struct release *release_turning_to(struct release_range range, enum release_outcome outcome)
{
    for (const struct release *release = range.begin; release < range.end; release++) {
        if (release->outcome == RELEASE_UNSTEADY)
            return NULL;
    }
    for (struct release_change change = {0}; !release_failure_returns(range) && release_next_change(range, &change);) {
        if (change.after->outcome == outcome)
            return change.before + 1 == change.after ? change.after : NULL;
    }
    return NULL;
}
