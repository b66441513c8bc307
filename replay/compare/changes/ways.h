// What leads to a site from the start of the compiled method, through all the calls between.
#pragma once

#include "replay/explain/calls/reach.h"

enum {
    WAY_LIMIT = 3 * TRACKED_CONDITIONS
};

// LIST_EACH takes it.
struct way {
    struct condition items[WAY_LIMIT]; // in the compiled method's terms, the innermost first
    uint32_t count;
    bool is_sure;        // of its conditions
    float share;         // of the calls that come here, if each branch in the user's own code split them evenly
    double rounds;       // of the loops that count to a constant
    uint32_t open_loops; // the methods on the way that have other loops around it
};

struct way way_to(const struct reach *reach, const struct sight *sight);
// Of its conditions, in any order, and its rounds.
uint64_t way_hash(const struct way *way);
bool way_has(const struct way *way, struct condition condition);
bool way_includes(const struct way *all, const struct way *some);
// Whether `other` has a condition that it has not, and that is not idle.
bool way_lacks_test(const struct way *way, const struct way *other);
// Whether `now` lacks a test, and has no new one.
bool way_may_have_left_test(const struct way *earlier, const struct way *now);
// Whether no one run of the method where their ways part comes to both.
bool sights_exclude(const struct reach *reach, const struct sight *a, const struct sight *b);
