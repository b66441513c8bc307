// The frames of managed code on x64. Small methods have no frame pointer, and that of an OSR method leads to no caller.
#include "record/guest/unwind/unwind.h"

enum {
    INFO_HEADER_SIZE = 4,
    RBP = 5,
    REX_B = 0x41,
    POP = 0x58,
};

enum unwind_operation {
    PUSH_NONVOL = 0,
    ALLOC_LARGE = 1,
    ALLOC_SMALL = 2,
    SET_FPREG = 3,
    SAVE_NONVOL = 4,
    SAVE_NONVOL_FAR = 5,
    SAVE_XMM128 = 8,
    SAVE_XMM128_FAR = 9,
    SET_FPREG_LARGE = 11,
};

// A return or a tail call. The JIT marks an indirect jump out of a method with REX.W.
static bool leaves_function(struct code_position position)
{
    const uint8_t *code = position.next;
    if (code[0] == 0xE9)
        return position.offset + 5 + load_u32(code + 1) >= position.size;
    return code[0] == 0xC3 || (code[0] == 0xFF && code[1] == 0x25) ||
           ((code[0] & 0xF8) == 0x48 && code[1] == 0xFF && (code[2] & 0x38) == 0x20);
}

// The unwind codes hold until the first pop, and only an epilog has pops.
static bool rule_of_epilog(struct code_position position, struct frame_rule *rule)
{
    int64_t height = 0, frame_pointer = -1;
    for (const uint8_t *code = position.next; (code[code[0] == REX_B] & 0xF8) == POP; height += 8) {
        frame_pointer = code[0] == POP + RBP ? height : frame_pointer;
        code += code[0] == REX_B ? 2 : 1;
    }
    *rule = (struct frame_rule){.height = height + 8, .return_at = -8};
    rule->frame_pointer_at = frame_pointer >= 0 ? frame_pointer - rule->height : 0;
    return height > 0 || leaves_function(position);
}

// In slots of two bytes; 0 for one that the JIT does not make.
static size_t length_of(unsigned operation, unsigned operand)
{
    static const uint8_t lengths[16] = {
        [PUSH_NONVOL] = 1,     [ALLOC_LARGE] = 2, [ALLOC_SMALL] = 1,     [SET_FPREG] = 1,      [SAVE_NONVOL] = 2,
        [SAVE_NONVOL_FAR] = 3, [SAVE_XMM128] = 2, [SAVE_XMM128_FAR] = 3, [SET_FPREG_LARGE] = 3};
    return operation == ALLOC_LARGE && operand != 0 ? 3 : lengths[operation];
}

bool rule_of_x64_method(struct span info, struct code_position position, struct frame_rule *rule)
{
    if (info.size < INFO_HEADER_SIZE || (info.bytes[0] & 7) != 1 ||
        info.size < INFO_HEADER_SIZE + 2 * (size_t)info.bytes[2])
        return false;
    if (position.next != NULL && position.offset >= info.bytes[1] && rule_of_epilog(position, rule))
        return true;
    *rule = (struct frame_rule){.return_at = -8};
    int64_t frame_pointer = INT64_MIN;
    // The codes undo the prolog, from its end.
    const uint8_t *code = info.bytes + INFO_HEADER_SIZE, *end = code + 2 * (size_t)info.bytes[2];
    for (size_t length; code < end; code += 2 * length) {
        unsigned operation = code[1] & 15, operand = code[1] >> 4;
        length = length_of(operation, operand);
        if (length == 0 || code + 2 * length > end)
            return false;
        if (position.offset < code[0])
            continue;
        int64_t number = length == 3 ? load_u32(code + 2) : length == 2 ? 8 * (uint32_t)(code[2] | code[3] << 8) : 0;
        if (operation == PUSH_NONVOL) {
            frame_pointer = operand == RBP ? rule->height : frame_pointer;
            rule->height += 8;
        } else if (operation == ALLOC_LARGE || operation == ALLOC_SMALL) {
            rule->height += operation == ALLOC_SMALL ? 8 * operand + 8 : number;
        } else if (operation == SET_FPREG || operation == SET_FPREG_LARGE) {
            rule->is_from_frame_pointer = true;
            rule->height = -16 * (operation == SET_FPREG ? info.bytes[3] >> 4 : number);
        }
    }
    rule->height += 8;
    rule->frame_pointer_at = frame_pointer != INT64_MIN ? frame_pointer - rule->height : 0;
    return true;
}

bool rule_of_x64_precompiled(const struct unwind_tables *tables, uint64_t address, const uint8_t *next,
                             struct frame_rule *rule)
{
    uint64_t within = address - (next == NULL);
    const uint8_t *function = unwind_entry_before(tables->index, RUNTIME_FUNCTION_SIZE, (int64_t)within);
    if (function == NULL || within >= load_u32(function + 4))
        return false;
    uint32_t start = load_u32(function);
    return rule_of_x64_method(unwind_description_at(tables, load_u32(function + 8)),
                              (struct code_position){(uint32_t)address - start, load_u32(function + 4) - start, next},
                              rule);
}
