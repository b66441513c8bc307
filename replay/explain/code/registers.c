// The constant in a register, found by walking back to the instructions that set it.
#include <ctype.h>

#include "replay/explain/code/listing.h"

enum {
    // Beyond these the value counts as unknown.
    DEPTH_LIMIT = 12,
    BLOCK_LIMIT = 256,
    STEP_LIMIT = 4096,
};

// A register's letters as a number, or 0 for none.
typedef uint64_t register_name;

// The widths of one register share a name: the 32-bit one gives the 64-bit one's.
static register_name name_at(const char *text)
{
    if (!islower((unsigned char)text[0]))
        return 0;
    register_name name = text[0] == 'e' ? 'r' : text[0] == 'w' ? 'x' : (uint8_t)text[0];
    size_t length = 1;
    for (; islower((unsigned char)text[length]) || isdigit((unsigned char)text[length]); length++)
        name = name << 8 | (uint8_t)text[length];
    bool has_suffix = text[0] == 'r' && isdigit((unsigned char)text[1]) && text[length - 1] == 'd';
    return length >= sizeof name ? 0 : has_suffix ? name >> 8 : name;
}

static bool writes(const struct machine_instruction *it, register_name name)
{
    if (it->flow == FLOW_CALL)
        return name == name_at("rax") || name == name_at("x0");
    if (instruction_is(it, "ldp") && name_at(next_operand(it->operands)) == name)
        return true;
    return it->flow == FLOW_NEXT && name_at(it->operands) == name && !instruction_is(it, "cmp") &&
           !instruction_is(it, "test") && !instruction_is(it, "push") && !starts_with(it->mnemonic, "st");
}

static uint64_t value_before(const struct listing *listing, uint32_t instruction, register_name name, unsigned depth);

static unsigned shift_in(const char *text)
{
    const char *shift = strstr(text, "LSL #");
    return shift != NULL ? (unsigned)(strtoul(shift + strlen("LSL #"), NULL, 10) % 64) : 0;
}

static uint64_t immediate(const char *text)
{
    return strtoull(text + (text[0] == '#'), NULL, 0) << shift_in(text);
}

static uint64_t value_after(const struct listing *listing, uint32_t instruction, unsigned depth)
{
    const struct machine_instruction *it = &listing->instructions.items[instruction];
    const char *source = next_operand(it->operands);
    const char *relocation = strcasestr(source, "reloc ");
    if (it->flow != FLOW_NEXT || depth > DEPTH_LIMIT)
        return 0;
    if (relocation != NULL)
        return immediate(relocation + strlen("reloc "));
    if (instruction_is(it, "movk")) {
        uint64_t earlier = value_before(listing, instruction, name_at(it->operands), depth + 1);
        return (earlier & ~(UINT64_C(0xffff) << shift_in(source))) | immediate(source);
    }
    if (instruction_is(it, "movn"))
        return ~immediate(source);
    if (instruction_is(it, "mov") || instruction_is(it, "movz") || instruction_is(it, "ldr")) {
        const char *address = strchr(source, '[');
        if (address != NULL && strpbrk(address, ",+-") != NULL)
            return 0;
        source = address != NULL ? address + 1 : source;
        return islower((unsigned char)*source) ? value_before(listing, instruction, name_at(source), depth + 1)
                                               : immediate(source);
    }
    // arm64 derives a constant from a nearby one.
    bool adds = instruction_is(it, "add");
    if ((adds || instruction_is(it, "sub")) && next_operand(source)[0] == '#') {
        uint64_t base = value_before(listing, instruction, name_at(source), depth + 1);
        uint64_t distance = immediate(next_operand(source));
        return base == 0 ? 0 : adds ? base + distance : base - distance;
    }
    return 0;
}

// Takes its steps from `left`, and finds nothing once they are used up.
static uint32_t last_write(const struct listing *listing, uint32_t first, uint32_t end, register_name name,
                           uint32_t *left)
{
    for (; end-- > first && *left > 0; --*left)
        if (writes(&listing->instructions.items[end], name))
            return end;
    return NONE;
}

static void find_setters(const struct listing *listing, uint32_t instruction, register_name name,
                         struct setters *setters)
{
    uint32_t start = listing->instructions.items[instruction].block, left = STEP_LIMIT;
    setters->items[0] =
        name != 0 ? last_write(listing, listing->blocks.items[start].first, instruction, name, &left) : NONE;
    setters->count = setters->items[0] != NONE;
    if (name == 0 || setters->count > 0)
        return;

    // The blocks that pass the register on untouched.
    uint32_t open[BLOCK_LIMIT], found = 0;
    open[0] = start;
    for (uint32_t done = 0, count = 1; done < count; done++) {
        uint32_t ways_in = listing->blocks.items[open[done]].edge_count[BACKWARD];
        if (ways_in == 0)
            return;
        for (uint32_t i = 0; i < ways_in; i++) {
            uint32_t earlier = listing_edge(listing, open[done], BACKWARD, i), seen = 0;
            const struct flow_block *block = &listing->blocks.items[earlier];
            uint32_t write = last_write(listing, block->first, block->end, name, &left);
            if (left == 0 || (write != NONE && found == COUNT_OF(setters->items)))
                return;
            if (write != NONE) {
                setters->items[found++] = write;
                continue;
            }
            while (seen < count && open[seen] != earlier)
                seen++;
            if (seen == BLOCK_LIMIT)
                return;
            if (seen == count)
                open[count++] = earlier;
        }
    }
    setters->count = found;
}

static uint64_t value_before(const struct listing *listing, uint32_t instruction, register_name name, unsigned depth)
{
    struct setters setters;
    find_setters(listing, instruction, name, &setters);
    uint64_t value = 0;
    for (uint32_t i = 0; i < setters.count; i++) {
        uint32_t write = setters.items[i];
        bool is_near = listing->instructions.items[write].block == listing->instructions.items[instruction].block &&
                       write < instruction;
        uint64_t written = value_after(listing, write, is_near ? depth : depth + DEPTH_LIMIT / 3);
        if (written == 0 || (value != 0 && value != written))
            return 0;
        value = written;
    }
    return value;
}

struct setters listing_setters(const struct listing *listing, uint32_t instruction, const char *name)
{
    struct setters setters;
    find_setters(listing, instruction, name_at(name), &setters);
    for (unsigned depth = 0; setters.count == 1 && depth < DEPTH_LIMIT; depth++) {
        const struct machine_instruction *it = &listing->instructions.items[setters.items[0]];
        const char *source = next_operand(it->operands);
        if (!instruction_is(it, "mov") || name_at(source) == 0 || strchr(source, '[') != NULL ||
            starts_with(source + 1, "zr"))
            break;
        find_setters(listing, setters.items[0], name_at(source), &setters);
    }
    return setters;
}

// NOLINTNEXTLINE(misc-no-recursion): it ends with the depth.
static bool builds(const struct listing *listing, uint32_t instruction, uint64_t *number, unsigned depth)
{
    const struct machine_instruction *it = &listing->instructions.items[instruction];
    const char *source = next_operand(it->operands), *distance = next_operand(source);
    bool is_part = instruction_is(it, "movk"), adds = instruction_is(it, "add");
    if (is_part || ((adds || instruction_is(it, "sub")) && distance[0] == '#')) {
        struct setters base = listing_setters(listing, instruction, is_part ? it->operands : source);
        if (base.count != 1 || depth > DEPTH_LIMIT || !builds(listing, base.items[0], number, depth + 1))
            return false;
        *number = is_part ? (*number & ~(UINT64_C(0xffff) << shift_in(source))) | immediate(source)
                  : adds  ? *number + immediate(distance)
                          : *number - immediate(distance);
    } else if (instruction_is(it, "xor")) {
        *number = 0;
        return name_at(source) == name_at(it->operands);
    } else if (instruction_is(it, "mov") || instruction_is(it, "movz") || instruction_is(it, "movn")) {
        *number = instruction_is(it, "movn") ? ~immediate(source) : immediate(source);
        if (source[0] == '\0' || strchr(it->operands, '[') != NULL ||
            (name_at(source) != 0 && !starts_with(source + 1, "zr")))
            return false;
    } else {
        return false;
    }
    *number = it->operands[0] == 'w' ? (uint32_t)*number : *number;
    return true;
}

bool listing_builds(const struct listing *listing, uint32_t instruction, uint64_t *number)
{
    return builds(listing, instruction, number, 0);
}

const char *listing_argument_register(const struct listing *listing, unsigned index)
{
    static const char *const registers[][2] = {{"rdi", "rsi"}, {"rcx", "rdx"}, {"x0", "x1"}};
    return registers[listing->is_arm ? 2 : listing->is_windows][index];
}

uint64_t listing_result(const struct listing *listing, uint32_t instruction)
{
    return value_after(listing, instruction, 0);
}

uint64_t listing_first_argument(const struct listing *listing, uint32_t call)
{
    return value_before(listing, call, name_at(listing_argument_register(listing, 0)), 0);
}

uint64_t listing_second_argument(const struct listing *listing, uint32_t call)
{
    return value_before(listing, call, name_at(listing_argument_register(listing, 1)), 0);
}

uint64_t listing_call_address(const struct listing *listing, uint32_t call)
{
    const char *operand = listing->instructions.items[call].operands;
    return strpbrk(operand, "+-") != NULL ? 0 : value_before(listing, call, name_at(operand + (operand[0] == '[')), 0);
}
