// What one method reaches through its calls, and how often.
#pragma once

#include "replay/explain/calls/graph.h"

// A site as the first method sees it.
struct sight {
    struct summary_site site;
    uint32_t visit; // of the method that has it
    enum how_often how_often;
};

// A method, reached by one chain of calls. The first is where they all start.
struct visit {
    struct summary *method;
    struct sight call;
    bool results_only; // the call is on a side path, so only what it gives back counts
    uint8_t fresh_arguments;
    uint8_t passes[TRACKED_ARGUMENTS]; // the constants that it is given and heeds
};

struct sights {
    LIST_OF(struct sight);
};

// Zero it once and reuse it.
struct reach {
    struct call_graph *graph;
    struct summary start;
    uint32_t walk;
    bool is_probe; // of whether one target of a virtual call allocates, whoever calls it
    LIST(struct visit) visits;
    // Of the last call that was followed.
    struct sights allocations; // by type and allowance, the weightiest first; rare ones only where there is no other
    struct sights unfollowed;  // indirect calls, and callees without code
    uint32_t side_paths;       // calls of other assemblies that run rarely, and were not looked into
    struct sights rare;        // sites that wait until those that run often are done
};

// The explanation must be settled, and last as long as this is used.
void reach_begin(struct reach *reach, struct call_graph *graph, const struct explanation *explanation);
void reach_begin_at(struct reach *reach, struct call_graph *graph, struct summary *method);
// `number` is that of the visit to the method that has the site.
struct sight reach_see(const struct reach *reach, uint32_t number, struct summary_site site);
// The comment that accepts what it allocates, or NULL.
const struct rule *allowance_of(const struct sight *sight);
// What a callee with code is given, if it heeds that, or else PASSES_ANYTHING.
uint8_t reach_constant(const struct reach *reach, const struct sight *call, unsigned argument);
// Returns the callee's visit. It must have code.
uint32_t reach_enter(struct reach *reach, const struct sight *call);

struct following_rules {
    uint32_t most_types;    // it stops once it has found so many; 0 for all
    bool stops_at_compared; // methods that have partners
    bool skips_rare;
};

void reach_follow(struct reach *reach, struct sight call, struct following_rules rules);
bool reach_is_own(const struct reach *reach, const struct summary *method);
void reach_free(struct reach *reach);

// The calls that lead to a sight, the outermost first.
struct chain {
    LIST_OF(const char *);
};

// Adds the inlinees of other assemblies that hold the place to a chain that runs outwards, and turns it round.
// Returns the place in the method's own assembly at which it starts.
struct place chain_to_own_code(struct chain *chain, const struct explanation *explanation, struct place place);
// A site for a sight that is reached through the explanation's `call`. It stands in the innermost inlinee of the
// method's own assembly, where the chain starts. The caller frees that.
struct site sight_as_site(const struct reach *reach, const struct explanation *explanation, const struct site *call,
                          const struct sight *sight, struct chain *chain);
