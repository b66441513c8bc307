// What all the calls of one explained method lead to.
#pragma once

#include "replay/explain/calls/reach.h"

struct reached_site {
    struct site site; // at the call that leads to it
    struct chain through;
};

struct reached_sites {
    LIST_OF(struct reached_site);
};

// A zeroed one is empty. Its texts are the graph's and the explanation's.
struct followed {
    struct reached_sites allocations; // for each call, its weightiest types
    struct reached_sites unfollowed;  // calls, of the method or on the main way through its callees
    uint32_t side_paths;              // calls of callees that run rarely, and were not looked into
};

// It settles the explanation, and replaces what `followed` holds.
void followed_find(struct followed *followed, struct call_graph *graph, struct explanation *explanation,
                   uint32_t most_types);
void followed_free(struct followed *followed);
