// What asmdiffs and diff do with the pairs whose code differs: explain each, rank them, and list the leaders.
#pragma once

#include "replay/compare/changes/marked_explanation.h"
#include "replay/pool/pool.h"

// Where one side's contexts are, which must be no pipe, and what compiles them.
struct side_source {
    struct inputs inputs;
    struct chosen_jit *jit;
    struct jit_settings settings;
};

struct pair {
    uint64_t numbers[SIDE_COUNT]; // in the sources
    bool initializes_otherwise;   // one side checks more often whether a class is initialised
    bool optimizes[SIDE_COUNT];   // diff sets these
    bool has_same_code;
    bool is_swapped;
    struct span left_out[SIDE_COUNT];   // which another pair has, optimised: see osr_find_reach
    struct spooled answers[SIDE_COUNT]; // or the reason why there is none
    struct difference *difference;
};

struct pipeline {
    // The caller sets these, and zeroes the rest.
    struct result *result;
    struct side_source sources[SIDE_COUNT];
    const struct circumstances *circumstances; // NULL when a pair is one context
    struct framework *frameworks[SIDE_COUNT];  // each may be NULL: see struct call_graph
    bool takes_no_shortcuts;
    bool lacks_base;                   // the project is new, so that side has no inputs
    const struct pool_options *limits; // its workers and timeout
    struct symbols *symbols;           // may be NULL; the pipeline closes them
    bool makes_listings;
    notify_function *notify;

    LIST(struct pair) pairs;
    struct spool spool;
    struct string_table refusals; // why the diff first refused to inline each callee
};

// Adds the comparison, whose code must differ, to the result.
bool pipeline_add(struct pipeline *pipeline, struct pair pair, const struct comparison *comparison,
                  struct error *error);
// Fills in the pairs' changes, and finishes the result.
enum pool_ending pipeline_finish(struct pipeline *pipeline, struct error *error);
void pipeline_free(struct pipeline *pipeline);

// side_pass.c

struct numbered {
    uint64_t number; // of a context in the source
    void *item;
};

// A job on some contexts of one side, each of which belongs to an item of the caller's.
// It may start a struct of the caller's, which the callbacks then find.
struct side_pass {
    struct pipeline *pipeline;
    enum side side;
    const char *activity;
    void (*run)(void *pass, const struct context *context, struct buffer *result);
    // In the order of the numbers. The work is not damaged.
    bool (*take)(void *pass, void *item, const struct work_result *work, struct error *error);
    LIST(struct numbered) wanted;

    struct compilation compilation; // for `run`
    uint32_t taken;
    struct error error; // why no more were
};

// Makes the attempt for each of `count` items. If it asks for a callee that is still to be explained, that is done, and
// it is made again.
enum pool_ending pipeline_with_callees(struct pipeline *pipeline, uint32_t count,
                                       bool (*attempt)(void *state, uint32_t number, struct error *error), void *state,
                                       struct error *error);
// As call_graph_complete, for both sides.
enum pool_ending pipeline_complete_graphs(struct pipeline *pipeline, uint32_t rounds, struct error *error);

// It frees what the pass holds. `size` is that of the caller's struct. `run` may follow only the pointers that
// side_pass.c carries.
enum pool_ending side_pass_run(struct side_pass *pass, size_t size, struct error *error);
