// Gives each site its path, and so says how often it runs.
#pragma once

#include "replay/explain/paths/guards.h"

// An operation that a site may have come from.
struct site_origin {
    uint32_t site;
    uint32_t step;
};

struct site_origins {
    LIST_OF(struct site_origin);
};

struct value_marks {
    uint32_t returned_at; // the depth of the outermost node that gives it back, or NONE
    uint32_t kept_depths; // the nodes less deep than this, or their inlinees, keep it where it outlasts the call
    bool is_fallback;     // for a buffer on the stack
};

// What leads to a block.
struct approach {
    uint32_t tested_at;         // the innermost block over it that has a condition, or NONE
    struct condition condition; // of such a block
    uint16_t question;          // which is the same for each answer
    uint16_t ruled_out[TRACKED_ARGUMENTS];
    uint16_t ruled_out_together[TRACKED_ARGUMENTS];
    uint32_t rounds;
    bool has_open_loop;
};

// Zero it once and reuse it.
struct paths {
    const struct string_table *own_assemblies; // besides that of the method; may be NULL
    struct values values;
    struct il_blocks blocks;
    struct guards guards;
    struct memory memory;
    LIST(struct value_marks) marks;
    LIST(struct approach) approaches; // of each block
    LIST(uint32_t) work;
    LIST(uint8_t) visits;  // of each block, in one search
    LIST(uint8_t) answers; // for each block, twice: 0, or 1 and whether it is on its node's main way
};

// The sites' places name nodes. `frames` are the nodes' frames, with their names and assemblies.
void paths_find(struct paths *paths, const struct statements *statements, const struct handles *handles,
                struct site_origins origins, const struct frame *frames, struct site *sites, uint32_t site_count);

// main_way.c

// Whether each way through the block's node passes it, but for those that do nothing, throw, or cost as much.
bool paths_is_on_main_way(struct paths *paths, const struct il_block *block, bool is_for_box);
// Whether the edge's test is for what is null, empty or plainly settled by the arguments.
bool paths_is_early_way_out(const struct paths *paths, const struct il_edge *edge);

// deciding_tests.c

void paths_find_conditions(struct paths *paths, const struct frame *frames);
void paths_set_conditions(const struct paths *paths, uint32_t block, struct path *path);
struct term term_of(const struct memory *memory, uint32_t value);

// constants.c

void paths_rule_out(struct paths *paths);
void paths_count_rounds(struct paths *paths);
// See PASSES_ARGUMENT.
uint8_t value_as_passed(const struct values *values, uint32_t value);

// rounds.c

// Sets the limit of each site's path to `in_loop` or `every_call`, where the IL knows better than the code.
void paths_settle_rounds(struct paths *paths, struct site_origins origins, struct site *sites, uint32_t site_count);
