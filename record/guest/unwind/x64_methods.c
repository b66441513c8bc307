// The frames of managed code on x64, and of Windows' libraries. Small methods have no frame pointer, and that of an OSR
// method leads to no caller.
#include "record/guest/unwind/unwind.h"

enum {
    INFO_HEADER_SIZE = 4,
    IS_CHAINED = 4 << 3, // in its first byte
    CHAIN_LIMIT = 32,
    RBP = 5,
    REX_B = 0x41,
    POP = 0x58,
    JUMP = 0xE9,
};

enum unwind_operation {
    PUSH_NONVOL = 0,
    ALLOC_LARGE = 1,
    ALLOC_SMALL = 2,
    SET_FPREG = 3,
    SAVE_NONVOL = 4,
    SAVE_NONVOL_FAR = 5,
    EPILOG = 6,
    SAVE_XMM128 = 8,
    SAVE_XMM128_FAR = 9,
    SET_FPREG_LARGE = 11,
};

// A return or a tail call. The JIT marks an indirect jump out of a method with REX.W.
static bool leaves_function(struct code_position position)
{
    const uint8_t *code = position.next;
    if (code[0] == JUMP)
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

// In slots of two bytes; 0 for one that no compiler makes.
static size_t length_of(unsigned operation, unsigned operand)
{
    static const uint8_t lengths[16] = {
        [PUSH_NONVOL] = 1,     [ALLOC_LARGE] = 2, [ALLOC_SMALL] = 1,     [SET_FPREG] = 1,       [SAVE_NONVOL] = 2,
        [SAVE_NONVOL_FAR] = 3, [SAVE_XMM128] = 2, [SAVE_XMM128_FAR] = 3, [SET_FPREG_LARGE] = 3, [EPILOG] = 1};
    return operation == ALLOC_LARGE && operand != 0 ? 3 : lengths[operation];
}

static bool is_info(struct span info)
{
    return info.size >= INFO_HEADER_SIZE && ((info.bytes[0] & 7) == 1 || (info.bytes[0] & 7) == 2) &&
           info.size >= INFO_HEADER_SIZE + 2 * (size_t)info.bytes[2];
}

// Adds the part of the prolog that lies before `offset` to the rule. `frame_pointer` is the height at which it is
// saved.
static bool undo_prolog(struct span info, uint32_t offset, struct frame_rule *rule, int64_t *frame_pointer)
{
    // The codes undo the prolog, from its end.
    const uint8_t *code = info.bytes + INFO_HEADER_SIZE, *end = code + 2 * (size_t)info.bytes[2];
    for (size_t length; code < end; code += 2 * length) {
        unsigned operation = code[1] & 15, operand = code[1] >> 4;
        length = length_of(operation, operand);
        if (length == 0 || code + 2 * length > end)
            return false;
        if (offset < code[0])
            continue;
        int64_t number = length == 3 ? load_u32(code + 2) : length == 2 ? 8 * (uint32_t)(code[2] | code[3] << 8) : 0;
        if (operation == PUSH_NONVOL) {
            *frame_pointer = operand == RBP ? rule->height : *frame_pointer;
            rule->height += 8;
        } else if ((operation == SAVE_NONVOL || operation == SAVE_NONVOL_FAR) && operand == RBP) {
            *frame_pointer = number;
        } else if (operation == ALLOC_LARGE || operation == ALLOC_SMALL) {
            rule->height += operation == ALLOC_SMALL ? 8 * operand + 8 : number;
        } else if (operation == SET_FPREG || operation == SET_FPREG_LARGE) {
            if ((info.bytes[3] & 15) != RBP)
                return false;
            rule->is_from_frame_pointer = true;
            rule->height = -16 * (operation == SET_FPREG ? info.bytes[3] >> 4 : number);
        }
    }
    return true;
}

// Microsoft's compiler splits a function into parts, each of which names the one whose prolog came before its own.
static struct span earlier_part(const struct unwind_tables *tables, struct span info)
{
    size_t end = INFO_HEADER_SIZE + 2 * ((info.bytes[2] + 1U) & ~1U) + RUNTIME_FUNCTION_SIZE;
    return tables != NULL && end <= info.size ? unwind_description_at(tables, load_u32(info.bytes + end - 4))
                                              : (struct span){0};
}

static bool rule_of_function(const struct unwind_tables *tables, struct span info, struct code_position position,
                             struct frame_rule *rule)
{
    if (!is_info(info))
        return false;
    // The jump from one part to another looks like a tail call.
    bool may_be_in_epilog = position.next != NULL && position.offset >= info.bytes[1] &&
                            !(position.next[0] == JUMP && tables != NULL && !tables->has_metadata);
    if (may_be_in_epilog && rule_of_epilog(position, rule))
        return true;
    *rule = (struct frame_rule){.return_at = -8};
    int64_t frame_pointer = INT64_MIN;
    for (unsigned part = 0;; part++, info = earlier_part(tables, info)) {
        if (part == CHAIN_LIMIT || !is_info(info) ||
            !undo_prolog(info, part == 0 ? position.offset : UINT32_MAX, rule, &frame_pointer))
            return false;
        if (!(info.bytes[0] & IS_CHAINED))
            break;
    }
    rule->height += 8;
    rule->frame_pointer_at = frame_pointer != INT64_MIN ? frame_pointer - rule->height : 0;
    return true;
}

bool rule_of_x64_method(struct span info, struct code_position position, struct frame_rule *rule)
{
    return rule_of_function(NULL, info, position, rule);
}

bool rule_of_x64_precompiled(const struct unwind_tables *tables, uint64_t address, const uint8_t *next,
                             struct frame_rule *rule)
{
    uint64_t within = address - (next == NULL);
    const uint8_t *function = unwind_entry_before(tables->index, RUNTIME_FUNCTION_SIZE, (int64_t)within);
    if (function == NULL || within >= load_u32(function + 4))
        return false;
    uint32_t start = load_u32(function);
    return rule_of_function(tables, unwind_description_at(tables, load_u32(function + 8)),
                            (struct code_position){(uint32_t)address - start, load_u32(function + 4) - start, next},
                            rule);
}
