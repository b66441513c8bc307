// Builds a compilation's sections, in one form whether the JIT has just made them or they were stored.
#pragma once

#include "replay/answers/compile.h"
#include "shared/interface/jit.h"

struct relocation {
    uint64_t location;
    uint64_t target;
    uint32_t type;
    int32_t delta;
};

// Empties everything.
void compilation_reset(struct compilation *compilation);
// Comes last. A compile that made no code keeps no other section.
void sections_set_result(struct compilation *compilation, enum recorded_ending ending, uint32_t result_code,
                         uint32_t code_size);
void sections_add_relocation(struct compilation *compilation, const struct code_extents *extents,
                             struct relocation relocation);
void sections_set_eh_count(struct compilation *compilation, uint32_t count, size_t clause_size);
void sections_set_eh_clause(struct compilation *compilation, uint32_t index, const void *clause, size_t clause_size);
