// Sites sorted by what they have in common, so that no step looks at every pair of them.
#pragma once

#include "replay/result/result.h"

struct keyed_site {
    uint64_t key;
    enum side side;
    uint32_t index;
};

struct keyed_sites {
    LIST_OF(struct keyed_site);
};

// By key, side and index.
void keyed_sites_sort(struct keyed_sites *all);
// Where the first with that key is, or would be.
uint32_t keyed_sites_find(const struct keyed_sites *all, uint64_t key);
// Takes those that have the first one's key off the front of `rest`, and parts them by side. False at the end.
bool keyed_sites_next(struct keyed_sites *rest, struct keyed_sites groups[SIDE_COUNT]);
