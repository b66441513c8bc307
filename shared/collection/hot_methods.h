// Methods by their samples, and who called them. Contexts of one name and tier, as from several runs, count as one.
#pragma once

#include "shared/collection/reader.h"
#include "shared/collection/samples.h"

struct hot_caller {
    uint32_t method;
    uint64_t samples;
};

struct hot_method {
    char *name; // safe to print
    enum tier tier;
    bool matches;                    // the filter
    uint64_t samples;                // in its own code
    uint64_t outside;                // in code with no context that it called
    uint64_t total;                  // in it or under it
    uint64_t context;                // the hottest of them
    uint64_t heat;                   // of that context
    LIST(struct hot_caller) callers; // the nearest recorded methods above it, the commonest first
};

struct hot_call {
    struct stored_call stored;
    uint32_t caller;
    uint32_t callee; // NONE without a context, and until the ranking is finished
};

// Set the first two, and zero the rest. Methods are known by their places in `methods`.
struct hot_ranking {
    struct filter filter;
    bool keeps_contexts_apart;
    LIST(struct hot_method) methods; // those that a sample fell in or under, whatever the filter
    LIST(uint32_t) order;            // those that pass the filter, by their own samples
    LIST(struct hot_call) calls;
    struct sample_tally tally;
    struct reader_counts counts;
    uint64_t matched;
    struct digest_table numbers; // of methods, from 1: by name and tier, and by run and compile
};

// Returns the context's method, or NONE if it has no samples that are new to the ranking.
uint32_t hot_ranking_add(struct hot_ranking *ranking, const struct context *context, uint64_t number);
// Adds every context. Each damaged one is named to the options' `warn`.
bool hot_ranking_read(struct hot_ranking *ranking, const struct inputs *inputs, struct reader_options options,
                      struct error *error);
// Call it once, to find the callers and the order.
void hot_ranking_finish(struct hot_ranking *ranking);
void hot_ranking_free(struct hot_ranking *ranking);
