// The frames of managed code on arm64. The frame record holds except early in a prolog and late in an epilog.
#include <sys/param.h>

#include "record/guest/unwind/unwind.h"

enum {
    INSTRUCTION_SIZE = 4,
    LONGEST_PROLOG = 16 * INSTRUCTION_SIZE,
    SMALLEST_PAGE = 4096,
    SP = 31,
};

static bool is_branch(uint32_t instruction)
{
    return (instruction & 0x1C000000) == 0x14000000;
}

// add fp, sp, #N
static bool sets_frame_pointer(uint32_t instruction)
{
    return (instruction & 0xFFC003FF) == 0x910003FD;
}

// ldp fp, lr, [sp...]
static bool loads_frame_record(uint32_t instruction)
{
    return (instruction & 0xFE407FFF) == 0xA8407BFD;
}

struct frame_rule rule_of_arm64_method(struct code_position position)
{
    if (position.next == NULL)
        return RULE_OF_FRAME_RECORD;
    for (uint32_t ahead = 0; ahead < LONGEST_PROLOG && ahead < position.size - position.offset;
         ahead += INSTRUCTION_SIZE) {
        uint32_t instruction = load_u32(position.next + ahead);
        if (sets_frame_pointer(instruction))
            return RULE_OF_LINK_REGISTER;
        if (is_branch(instruction))
            break;
    }
    // The method may have been unloaded, and other code put here with nothing mapped before it.
    uint32_t behind = MIN(position.offset, (uintptr_t)position.next % SMALLEST_PAGE);
    for (uint32_t back = INSTRUCTION_SIZE; back <= LONGEST_PROLOG && back <= behind; back += INSTRUCTION_SIZE) {
        uint32_t instruction = load_u32(position.next - back);
        if (loads_frame_record(instruction))
            return RULE_OF_LINK_REGISTER;
        if (is_branch(instruction) || (instruction >> 5 & 31) != SP)
            break;
    }
    return RULE_OF_FRAME_RECORD;
}
