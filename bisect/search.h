// Delta debugging over numbered items. It knows nothing of what they are, nor of how a set is tried.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct item_set {
    size_t *items; // ascending
    size_t count;
};

enum answer {
    ANSWER_PASSES,
    ANSWER_FAILS,
    ANSWER_STOP,
};

struct search_progress {
    size_t candidates; // among which the next culprit is being looked for
    size_t found;
};

// It is never asked twice about one set, nor about the empty set or the whole.
typedef enum answer search_oracle(void *user, const struct item_set *set, struct search_progress progress);

// `set` must fail and the empty set must pass. Shrinks `set` until it still fails but passes without any one of its
// items, which for one culprit takes at most ceil(log2(count)) + 1 questions. False when the oracle stopped the search:
// `set` is then the smallest that has failed.
bool search_minimize(struct item_set *set, search_oracle *oracle, void *user);

struct item_set item_set_copy(const struct item_set *set);
bool item_set_contains(const struct item_set *set, size_t item);
bool item_set_includes(const struct item_set *whole, const struct item_set *part);
void item_set_free(struct item_set *set);
