// The source lines of many methods by their time. A line has the time of what it calls, unless that has lines itself.
#pragma once

#include "replay/explain/sources.h"
#include "shared/collection/hot_methods.h"

// An instruction or, in the end, a line with its hottest instruction.
struct hot_place {
    uint32_t heat;   // the method's place in the ranking
    uint32_t method; // the caller's number for it
    uint32_t offset;
    uint32_t size;
    uint64_t samples;
    uint64_t callee_samples;
    struct source_place source; // its line is 0 if there is none
};

// A zeroed one is empty.
struct hot_lines {
    LIST(struct hot_place) instructions;
    LIST(struct hot_place) lines; // the hottest first
};

// Methods must come in the order of their places in the ranking.
void hot_lines_add(struct hot_lines *it, uint32_t heat, uint32_t method, struct symbols *symbols,
                   const struct explanation *explanation);
// The ranking must be finished. `has_source` is by its methods.
void hot_lines_finish(struct hot_lines *it, const struct hot_ranking *ranking, const bool *has_source);
// The instruction that holds this offset, or NULL if it has no time.
struct hot_place *hot_lines_instruction(const struct hot_lines *it, uint32_t heat, uint32_t offset);
void hot_lines_free(struct hot_lines *it);
