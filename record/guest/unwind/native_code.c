// The frames of native code, from DWARF's call frame information. The C++ library's unwinder takes locks.
#include "record/guest/unwind/unwind.h"

enum {
    STACK_POINTER = IS_ARM64 ? 31 : 7,
    FRAME_POINTER = IS_ARM64 ? 29 : 6,
    RETURN_ADDRESS = IS_ARM64 ? 30 : 16,
    REMEMBERED_LIMIT = 4,
    UNKNOWN = 1, // it is found in a way that no rule can say
    UNDEFINED = 2,
};

enum instruction {
    CFA_NOP = 0x00,
    CFA_ADVANCE_LOC1 = 0x02,
    CFA_ADVANCE_LOC2 = 0x03,
    CFA_ADVANCE_LOC4 = 0x04,
    CFA_OFFSET_EXTENDED = 0x05,
    CFA_RESTORE_EXTENDED = 0x06,
    CFA_UNDEFINED = 0x07,
    CFA_SAME_VALUE = 0x08,
    CFA_REGISTER = 0x09,
    CFA_REMEMBER_STATE = 0x0A,
    CFA_RESTORE_STATE = 0x0B,
    CFA_DEF_CFA = 0x0C,
    CFA_DEF_CFA_REGISTER = 0x0D,
    CFA_DEF_CFA_OFFSET = 0x0E,
    CFA_DEF_CFA_EXPRESSION = 0x0F,
    CFA_EXPRESSION = 0x10,
    CFA_OFFSET_EXTENDED_SF = 0x11,
    CFA_NEGATE_RA_STATE = 0x2D,
    CFA_GNU_ARGS_SIZE = 0x2E,
    // These have an operand in their low six bits.
    CFA_ADVANCE_LOC = 0x40,
    CFA_OFFSET = 0x80,
    CFA_RESTORE = 0xC0,
};

struct row {
    uint64_t base; // a register
    int64_t height;
    int64_t return_at;
    int64_t frame_pointer_at;
};

struct machine {
    struct row row;
    struct row initial;
    struct row remembered[REMEMBERED_LIMIT];
    unsigned remembered_count;
    uint64_t code_unit;
    uint64_t data_unit; // signed, but products may wrap
    uint64_t location;  // in the function
};

// Past the end, this and the next give what there is.
static struct span take(struct span *rest, uint64_t size)
{
    struct span taken = {rest->bytes, size < rest->size ? size : rest->size};
    if (taken.size > 0)
        *rest = (struct span){rest->bytes + taken.size, rest->size - taken.size};
    return taken;
}

static uint32_t take_fixed(struct span *rest, size_t size)
{
    struct span taken = take(rest, size);
    uint32_t value = 0;
    for (size_t i = 0; i < taken.size; i++)
        value |= (uint32_t)taken.bytes[i] << 8 * i;
    return value;
}

static uint64_t take_leb128(struct span *rest, bool is_signed)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 56;) {
        uint64_t byte = take_fixed(rest, 1);
        value |= (byte & 0x7F) << shift;
        shift += 7;
        if (byte < 0x80)
            return is_signed && byte >= 0x40 ? value | UINT64_MAX << shift : value;
    }
    return value;
}

static uint64_t take_number(struct span *rest)
{
    return take_leb128(rest, false);
}

static void set_slot(struct row *row, uint64_t number, int64_t at)
{
    if (number == RETURN_ADDRESS)
        row->return_at = at;
    else if (number == FRAME_POINTER)
        row->frame_pointer_at = at;
}

// For the instructions that say where a register is. False for any other.
static bool place_register(struct machine *it, unsigned instruction, uint64_t number, struct span *program)
{
    switch (instruction) {
    case CFA_OFFSET:
    case CFA_OFFSET_EXTENDED:
    case CFA_OFFSET_EXTENDED_SF:
        set_slot(&it->row, number,
                 (int32_t)(take_leb128(program, instruction == CFA_OFFSET_EXTENDED_SF) * it->data_unit));
        return true;
    case CFA_RESTORE:
    case CFA_RESTORE_EXTENDED:
        set_slot(&it->row, number, number == RETURN_ADDRESS ? it->initial.return_at : it->initial.frame_pointer_at);
        return true;
    case CFA_SAME_VALUE:
    case CFA_UNDEFINED:
        set_slot(&it->row, number, instruction == CFA_UNDEFINED ? UNDEFINED : 0);
        return true;
    case CFA_REGISTER:
    case CFA_EXPRESSION: {
        uint64_t operand = take_number(program);
        take(program, instruction == CFA_EXPRESSION ? operand : 0);
        set_slot(&it->row, number, UNKNOWN);
        return true;
    }
    default:
        return false;
    }
}

static bool run_instruction(struct machine *it, struct span *program)
{
    unsigned byte = take_fixed(program, 1), instruction = byte >= CFA_ADVANCE_LOC ? byte & 0xC0 : byte;
    switch (instruction) {
    case CFA_NOP:
    case CFA_NEGATE_RA_STATE:
        return true;
    case CFA_ADVANCE_LOC:
        it->location += (byte & 0x3F) * it->code_unit;
        return true;
    case CFA_ADVANCE_LOC1:
    case CFA_ADVANCE_LOC2:
    case CFA_ADVANCE_LOC4:
        it->location += take_fixed(program, (size_t)1 << (instruction - CFA_ADVANCE_LOC1)) * it->code_unit;
        return true;
    case CFA_REMEMBER_STATE:
        if (it->remembered_count == REMEMBERED_LIMIT)
            return false;
        it->remembered[it->remembered_count++] = it->row;
        return true;
    case CFA_RESTORE_STATE:
        if (it->remembered_count == 0)
            return false;
        it->row = it->remembered[--it->remembered_count];
        return true;
    case CFA_DEF_CFA:
    case CFA_DEF_CFA_REGISTER:
    case CFA_DEF_CFA_OFFSET:
        it->row.base = instruction != CFA_DEF_CFA_OFFSET ? take_number(program) : it->row.base;
        it->row.height = instruction != CFA_DEF_CFA_REGISTER ? (int32_t)take_number(program) : it->row.height;
        return true;
    case CFA_DEF_CFA_EXPRESSION:
        it->row.base = UNKNOWN;
        take(program, take_number(program));
        return true;
    case CFA_GNU_ARGS_SIZE:
        take_number(program);
        return true;
    default:
        return place_register(it, instruction, byte >= CFA_ADVANCE_LOC ? byte & 0x3F : take_number(program), program);
    }
}

static bool run_until(struct machine *it, struct span program, uint64_t location)
{
    while (program.size > 0 && it->location <= location)
        if (!run_instruction(it, &program))
            return false;
    return true;
}

static struct span entry_at(const struct unwind_tables *tables, uint64_t address)
{
    struct span rest = unwind_description_at(tables, address);
    uint32_t size = take_fixed(&rest, 4);
    return take(&rest, size);
}

// Compilers write "zR" or "zPLR", and last in its data that functions' addresses have four bytes.
static bool run_common_entry(struct machine *it, struct span entry)
{
    if (take_fixed(&entry, 4) != 0 || take_fixed(&entry, 1) != 1 || take_fixed(&entry, 1) != 'z')
        return false;
    uint32_t last_letter = 0;
    for (uint32_t letter; (letter = take_fixed(&entry, 1)) != 0;)
        last_letter = letter;
    it->code_unit = take_number(&entry);
    it->data_unit = take_leb128(&entry, true);
    if (last_letter != 'R' || take_fixed(&entry, 1) != RETURN_ADDRESS)
        return false;
    struct span data = take(&entry, take_number(&entry));
    return data.size > 0 && (data.bytes[data.size - 1] & 7) == 3 && run_until(it, entry, 0);
}

bool rule_of_native_code(const struct unwind_tables *tables, uint64_t address, struct frame_rule *rule)
{
    const uint8_t *found =
        unwind_entry_before(tables->index, EH_INDEX_ENTRY_SIZE, (int64_t)(address - tables->index_base));
    if (found == NULL)
        return false;
    uint64_t location = address - tables->index_base - (uint64_t)(int32_t)load_u32(found);
    uint64_t entry_address = tables->index_base + (uint64_t)(int32_t)load_u32(found + 4);
    struct span entry = entry_at(tables, entry_address);
    struct span common = entry_at(tables, entry_address + 4 - take_fixed(&entry, 4));
    take(&entry, 4);
    struct machine it = {0};
    if (location >= take_fixed(&entry, 4) || !run_common_entry(&it, common))
        return false;
    it.initial = it.row;
    take(&entry, take_number(&entry));
    if (!run_until(&it, entry, location))
        return false;
    struct row row = it.row;
    *rule = (struct frame_rule){row.height, row.return_at, row.frame_pointer_at,
                                .is_from_frame_pointer = row.base == FRAME_POINTER,
                                .is_outermost = row.return_at == UNDEFINED};
    return (row.base == FRAME_POINTER || row.base == STACK_POINTER) && row.return_at != UNKNOWN &&
           row.frame_pointer_at % 8 == 0;
}
