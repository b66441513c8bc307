// Builds a compilation's sections, in one form whether the JIT has just made them or they were stored.
#pragma once

#include "interface/native.h"
#include "interface/wire.h"
#include "replay/answers/compile.h"

enum block {
    BLOCK_HOT,
    BLOCK_COLD,
    BLOCK_DATA,
    BLOCK_COUNT
};

// Where the code believes it is.
struct code_blocks {
    uint64_t addresses[BLOCK_COUNT];
    uint32_t sizes[BLOCK_COUNT];
};

// BLOCK_COUNT when the address is in none.
enum block code_blocks_find(const struct code_blocks *blocks, uint64_t address);

// Empties everything.
void compilation_reset(struct compilation *compilation);
// Comes last. A compile that made no code keeps no other section.
void sections_set_result(struct compilation *compilation, enum recorded_ending ending, uint32_t result_code,
                         uint32_t code_size);
void sections_add_relocation(struct compilation *compilation, const struct code_blocks *blocks,
                             const struct record_relocation_value *relocation);
void sections_add_unwind_info(struct compilation *compilation, const struct alloc_unwind_info_value *info,
                              const uint8_t *block);
void sections_set_eh_count(struct compilation *compilation, uint32_t count);
void sections_set_eh_clause(struct compilation *compilation, uint32_t index, const void *clause);
void sections_set_debug_info(struct compilation *compilation, struct span boundaries, struct span variables);
