// How to get from a frame to its caller's. All that finds a rule is async-signal-safe, and trusts no table.
#pragma once

#include <stdbool.h>

#include "shared/base/bytes.h"

#if defined(__aarch64__)
#define IS_ARM64 true
#else
#define IS_ARM64 false
#endif

// The caller's stack pointer is the stack pointer, or the frame pointer, plus `height`. The rest is relative to that.
struct frame_rule {
    int64_t height;
    int64_t return_at;        // 0: the return address is in the link register
    int64_t frame_pointer_at; // 0: the register still has the caller's
    bool is_from_frame_pointer;
    bool is_outermost;
    bool is_inexact; // the caller's stack pointer may be higher
};

#define RULE_OF_LEAF (IS_ARM64 ? RULE_OF_LINK_REGISTER : (struct frame_rule){.height = 8, .return_at = -8})
#define RULE_OF_LINK_REGISTER ((struct frame_rule){.is_inexact = true})
#define RULE_OF_FRAME_RECORD ((struct frame_rule){16, -8, -16, .is_from_frame_pointer = true, .is_inexact = true})

// Where a frame stands in its function. Only at the top of the stack is the code sure to be there to read.
struct code_position {
    uint32_t offset;
    uint32_t size;       // of the function
    const uint8_t *next; // the instruction at `offset`; NULL below the top
};

// `info` starts with the function's UNWIND_INFO, as on Windows.
bool rule_of_x64_method(struct span info, struct code_position position, struct frame_rule *rule);
// Every method has a frame record there, so any stretch of code will do for the function.
struct frame_rule rule_of_arm64_method(struct code_position position);

// What a library or a precompiled assembly says of its frames. They are copies, since the file may be unloaded at any
// time.
struct unwind_tables {
    uint64_t shift; // from an offset in the file to an address of the tables
    uint64_t descriptions_at;
    struct span descriptions; // .eh_frame, or the UNWIND_INFOs
    struct span index;        // that of .eh_frame_hdr, or the RUNTIME_FUNCTIONs
    uint64_t index_base;      // what a library's index counts from
    bool is_assembly;         // or a library of Windows, which has the same tables
    bool has_metadata;
};

// For the code that is mapped from `file` up to `code_end`. One allocation, or NULL without tables or memory.
struct unwind_tables *unwind_tables_copy(struct span file, uint64_t code_end);
// Each system has its own. The spans point into `file`.
bool unwind_tables_of_library(struct span file, uint64_t code_end, struct unwind_tables *tables);
// `address` lies within the instruction that is running, or within the call.
bool rule_of_native_code(const struct unwind_tables *tables, uint64_t address, struct frame_rule *rule);
// `address` is that of the next instruction, and `next` as in a position.
bool rule_of_x64_precompiled(const struct unwind_tables *tables, uint64_t address, const uint8_t *next,
                             struct frame_rule *rule);

// Empty when `address` is not within them.
static inline struct span unwind_description_at(const struct unwind_tables *tables, uint64_t address)
{
    uint64_t at = address - tables->descriptions_at;
    return at < tables->descriptions.size
               ? (struct span){tables->descriptions.bytes + at, tables->descriptions.size - at}
               : (struct span){0};
}

// The last entry of the index that starts at or before `start`, or NULL. Each begins with that as 32 bits.
static inline const uint8_t *unwind_entry_before(struct span index, size_t entry_size, int64_t start)
{
    size_t low = 0;
    for (size_t high = index.size / entry_size; low < high;) {
        size_t middle = low + (high - low) / 2;
        if ((int32_t)load_u32(index.bytes + middle * entry_size) <= start)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? index.bytes + (low - 1) * entry_size : NULL;
}

enum {
    RUNTIME_FUNCTION_SIZE = 12, // on x64: the start, the end and the UNWIND_INFO
    EH_INDEX_ENTRY_SIZE = 8,    // the start and the description
};
