// Each straight run of code is executed on symbols. A store of zero, or of what was just loaded, is a piece, and the
// neighbouring pieces of one statement are a move.
#include "replay/explain/code/block_moves.h"

#include <ctype.h>
#include <sys/param.h>

#include "shared/base/hash.h"

enum {
    WORD = 8,
    VECTOR = 16,
    CACHE_LINE = 64,
    // The prolog ends at this label.
    BODY_LABEL = 2,
    MOST_OPERANDS = 4,
};

// x64's first eight are in the order of `x64_names`.
enum {
    RAX,
    RCX,
    RDX,
    RSP = 4,
    RSI = 6,
    RDI,
    R8,
    // arm64's barriers take their arguments in these.
    ARM_SOURCE = 13,
    ARM_TARGET,
    ARM_REFERENCE,
    ARM_SP = 31,
    FIRST_VECTOR,
    ZERO_REGISTER = 64,
    NO_REGISTER,
};

struct content {
    struct symbolic value;
    bool is_loaded;
    struct symbolic source;
};

struct machine {
    const struct listing *listing;
    struct block_moves *moves;
    struct content registers[NO_REGISTER + 1];
    uint64_t last_name;
    struct block_move here; // what every piece of this instruction has
    bool in_prolog;
    bool moves_own_vector;
    // For loops that zero: the last register that a constant was added to, and whether the stack grew by zeros.
    unsigned counter;
    int64_t step;
    uint32_t last_zero_push;
};

static unsigned x64_register(const char *text)
{
    static const char x64_names[] = "axcxdxbxspbpsidi";
    if (text[0] != '\0' && starts_with(text + 1, "mm"))
        return FIRST_VECTOR + (unsigned)strtoul(text + strlen("xmm"), NULL, 10) % FIRST_VECTOR;
    if (text[0] == 'r' && isdigit((unsigned char)text[1]))
        return (unsigned)strtoul(text + 1, NULL, 10) % FIRST_VECTOR;
    text += text[0] == 'r' || text[0] == 'e';
    for (size_t i = 0; i < R8; i++)
        if (text[0] == x64_names[2 * i] && (text[1] == x64_names[2 * i + 1] || text[1] == 'l'))
            return (unsigned)i;
    return NO_REGISTER;
}

static unsigned arm_register(const char *text)
{
    static const struct {
        const char *name;
        unsigned number;
    } names[] = {{"xzr", ZERO_REGISTER},
                 {"wzr", ZERO_REGISTER},
                 {"sp", ARM_SP},
                 {"fp", 29},
                 {"lr", 30},
                 {"xip0", 16},
                 {"xip1", 17}};
    if (islower((unsigned char)text[0]) && isdigit((unsigned char)text[1]))
        return (strchr("xw", text[0]) != NULL ? 0 : FIRST_VECTOR) +
               (unsigned)strtoul(text + 1, NULL, 10) % FIRST_VECTOR;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (starts_with(text, names[i].name))
            return names[i].number;
    return NO_REGISTER;
}

static unsigned register_at(const struct machine *machine, const char *text)
{
    return machine->listing->is_arm ? arm_register(text) : x64_register(text);
}

static bool is_number(const char *text)
{
    return isdigit((unsigned char)text[0]) || text[0] == '-' || text[0] == '#';
}

static int64_t number_at(const char *text)
{
    return (int64_t)strtoull(text + (text[0] == '#'), NULL, 0);
}

static struct symbolic plus(struct symbolic value, int64_t distance)
{
    return (struct symbolic){value.name, (int64_t)((uint64_t)value.offset + (uint64_t)distance)};
}

static struct content unknown(struct machine *machine)
{
    return (struct content){.value.name = ++machine->last_name};
}

static void set(struct machine *machine, unsigned number, struct content content)
{
    if (number < ZERO_REGISTER)
        machine->registers[number] = content;
}

static void advance(struct machine *machine, unsigned number, int64_t distance)
{
    set(machine, number, (struct content){.value = plus(machine->registers[number].value, distance)});
}

static struct content content_of(struct machine *machine, const char *operand)
{
    if (is_number(operand))
        return (struct content){.value.offset = number_at(operand)};
    unsigned number = register_at(machine, operand);
    return number != NO_REGISTER ? machine->registers[number] : unknown(machine);
}

// The sum of the terms in "[rax+4*rcx-0x10]", "[(reloc 0x7f10)]" or "[x0, #0x20]".
static struct symbolic address_in(struct machine *machine, const char *operand)
{
    struct symbolic sum = {0};
    for (const char *at = operand + strcspn(operand, "["); *at != '\0' && *at != ']'; at += strcspn(at, "+-,]")) {
        at += *at == '-' ? 0 : 1 + strspn(at + 1, " ");
        at += starts_with(at, "(reloc ") ? strlen("(reloc ") : 0;
        int64_t scale = at[0] != '\0' && at[1] == '*' ? number_at(at) : 0;
        struct symbolic term = content_of(machine, scale != 0 ? at + strlen("4*") : at).value;
        if (scale != 0 || (sum.name != 0 && term.name != 0))
            sum.name = hash_64((uint64_t[]){sum.name, term.name, (uint64_t)scale}, 3 * sizeof(uint64_t));
        else
            sum.name |= term.name;
        sum = plus(sum, (int64_t)((uint64_t)term.offset * (uint64_t)MAX(scale, 1)));
        at += strspn(at, "#-");
    }
    return sum;
}

static uint32_t byte_count(int64_t bytes)
{
    return bytes > 0 && bytes <= INT32_MAX ? (uint32_t)bytes : 0;
}

static bool is_zero(struct content content)
{
    return content.value.name == 0 && content.value.offset == 0;
}

static struct content load(struct machine *machine, struct symbolic address)
{
    return (struct content){unknown(machine).value, true, address};
}

static void zero_in_prolog(struct machine *machine, uint32_t bytes)
{
    struct block_move *prolog = &machine->moves->prolog;
    prolog->instruction = prolog->bytes == 0 ? machine->here.instruction : prolog->instruction;
    prolog->last_instruction = machine->here.instruction;
    prolog->bytes += bytes;
}

static void store(struct machine *machine, struct symbolic address, struct content content, uint32_t bytes)
{
    struct block_move piece = machine->here;
    piece.bytes = bytes;
    piece.zeroes = is_zero(content);
    piece.to = address;
    // The distance from the target, which the whole copy shares.
    piece.from = content.is_loaded ? plus(content.source, (int64_t) - (uint64_t)address.offset) : piece.from;
    if (machine->in_prolog)
        zero_in_prolog(machine, piece.zeroes ? bytes : 0);
    else if (bytes > 0 && (piece.zeroes || content.is_loaded))
        LIST_ADD(*(machine->moves_own_vector ? &machine->moves->loose_pieces : &machine->moves->pieces)) = piece;
}

static void add_whole(struct machine *machine, bool zeroes, struct symbolic size)
{
    struct block_move move = machine->here;
    move.zeroes = zeroes;
    move.bytes = size.name == 0 ? byte_count(size.offset) : 0;
    if (size.name != 0 || move.bytes >= LEAST_MOVED_BYTES)
        LIST_ADD(*machine->moves) = move;
}

// What a string instruction and the barrier for structs do.
static void copy_and_advance(struct machine *machine, unsigned target, unsigned source, uint32_t bytes)
{
    store(machine, machine->registers[target].value, load(machine, machine->registers[source].value), bytes);
    advance(machine, target, bytes);
    advance(machine, source, bytes);
}

static struct content argument(const struct machine *machine, unsigned number)
{
    static const unsigned on_unix[] = {RDI, RSI, RDX}, on_windows[] = {RCX, RDX, R8};
    const struct listing *listing = machine->listing;
    return machine->registers[listing->is_arm ? number : (listing->is_windows ? on_windows : on_unix)[number]];
}

// The registers that a call spoils are set again before they are read, apart from its results.
static void run_call(struct machine *machine, const char *helper)
{
    bool is_arm = machine->listing->is_arm;
    if (strcmp(helper, "ASSIGN_BYREF") == 0) {
        copy_and_advance(machine, is_arm ? ARM_TARGET : RDI, is_arm ? ARM_SOURCE : RSI, WORD);
        return;
    }
    if (strstr(helper, "ASSIGN_REF") != NULL) {
        store(machine, (is_arm ? machine->registers[ARM_TARGET] : argument(machine, 0)).value,
              is_arm ? machine->registers[ARM_REFERENCE] : argument(machine, 1), WORD);
        if (is_arm)
            advance(machine, ARM_TARGET, WORD);
        return;
    }
    machine->here.helper = helper;
    if (strcmp(helper, "MEMCPY") == 0 || strcmp(helper, "BULK_WRITEBARRIER") == 0)
        add_whole(machine, false, argument(machine, 2).value);
    else if (strcmp(helper, "MEMZERO") == 0)
        add_whole(machine, true, argument(machine, 1).value);
    else if (strstr(helper, "MEMSET") != NULL && is_zero(argument(machine, 1)))
        add_whole(machine, true, argument(machine, 2).value);
    for (unsigned i = 0; i < 4; i++)
        set(machine, FIRST_VECTOR + i, unknown(machine));
    set(machine, RAX, unknown(machine));
    set(machine, is_arm ? 1 : RDX, unknown(machine));
}

// "movsq", "rep movsb" or "rep stosd".
static void run_string(struct machine *machine, const char *name, bool repeats)
{
    int64_t unit = name[4] == 'q' ? WORD : name[4] == 'd' ? 4 : 1;
    struct symbolic count = repeats ? machine->registers[RCX].value : (struct symbolic){.offset = 1};
    uint32_t bytes = count.name == 0 ? byte_count(unit * byte_count(count.offset)) : 0;
    if (name[0] == 'm')
        copy_and_advance(machine, RDI, RSI, bytes);
    else
        store(machine, machine->registers[RDI].value, machine->registers[RAX], bytes);
}

static uint32_t x64_width(const char *operand)
{
    const char *kinds = "zyxqgdw", *found = strchr(kinds, operand[0]);
    return starts_with(operand, "byte")      ? 1
           : found != NULL && *found != '\0' ? (uint32_t[]){64, 32, 16, 8, 8, 4, 2}[found - kinds]
                                             : WORD;
}

// Returns whether it took account of what the instruction writes.
static bool run_x64_move(struct machine *machine, const struct machine_instruction *it, const char *const *operands)
{
    const char *name = it->mnemonic + (it->mnemonic[0] == 'v');
    bool repeats = instruction_is(it, "rep");
    if (repeats ? strlen(operands[0]) > 4 : instruction_is(it, "movsq")) {
        run_string(machine, repeats ? operands[0] : name, repeats);
        return true;
    }
    if (instruction_is(it, "push")) {
        advance(machine, RSP, -WORD);
        if (strcmp(operands[0], "0") == 0) {
            store(machine, machine->registers[RSP].value, content_of(machine, operands[0]), WORD);
            machine->last_zero_push = machine->here.instruction;
        }
        return true;
    }
    const char *memory = strchr(it->operands, '[');
    if (instruction_is(it, "lea")) {
        set(machine, x64_register(operands[0]), (struct content){.value = address_in(machine, it->operands)});
        return true;
    }
    if (strstr(name, "xor") != NULL && memory == NULL && operands[1][0] != '\0') {
        unsigned last = x64_register(operands[operands[2][0] != '\0' ? 2 : 1]);
        bool clears = last == x64_register(operands[0]) && last == x64_register(operands[1]);
        set(machine, x64_register(operands[0]), clears ? (struct content){0} : unknown(machine));
        return true;
    }
    bool stores = memory != NULL && memory < operands[1];
    if (!starts_with(name, "mov"))
        return stores;
    if (stores)
        store(machine, address_in(machine, memory), content_of(machine, operands[1]), x64_width(operands[0]));
    else
        set(machine, x64_register(operands[0]),
            memory != NULL ? load(machine, address_in(machine, memory)) : content_of(machine, operands[1]));
    return true;
}

static uint32_t arm_width(const struct machine_instruction *it)
{
    char last = it->mnemonic[strlen(it->mnemonic) - 1], kind = it->operands[0];
    return last == 'b' ? 1 : last == 'h' ? 2 : kind == 'q' ? VECTOR : kind == 'w' || kind == 's' ? 4 : WORD;
}

static bool run_arm_move(struct machine *machine, const struct machine_instruction *it, const char *const *operands)
{
    bool loads = starts_with(it->mnemonic, "ld");
    const char *memory = strchr(it->operands, '['), *end = memory != NULL ? strchr(memory, ']') : NULL;
    if ((instruction_is(it, "mov") || instruction_is(it, "movz") || instruction_is(it, "movi")) &&
        operands[2][0] == '\0' && memory == NULL && strstr(it->operands, "LSL") == NULL) {
        set(machine, arm_register(operands[0]), content_of(machine, operands[1]));
        return true;
    }
    if (end == NULL || (!loads && !starts_with(it->mnemonic, "st")))
        return instruction_is(it, "bfm") || instruction_is(it, "dczva");
    struct symbolic address = address_in(machine, memory);
    unsigned base = arm_register(memory + 1);
    if (end[1] == '!')
        set(machine, base, (struct content){.value = address});
    else if (end[1] == ',' && end[2] != '\0')
        advance(machine, base, number_at(end + strlen("], ")));
    uint32_t width = arm_width(it);
    for (unsigned i = 0; i < 2 && operands[i] < memory; i++, address = plus(address, width)) {
        if (loads)
            set(machine, arm_register(operands[i]), load(machine, address));
        else
            store(machine, address, content_of(machine, operands[i]), width);
    }
    if (end[1] == '!' && base == ARM_SP && starts_with(it->operands, "xzr, xzr"))
        machine->last_zero_push = machine->here.instruction;
    return true;
}

static void run_plain(struct machine *machine, const struct machine_instruction *it)
{
    const char *operands[MOST_OPERANDS] = {it->operands};
    for (size_t i = 1; i < MOST_OPERANDS; i++) {
        const char *comma = operands[i - 1] + strcspn(operands[i - 1], ",");
        operands[i] = comma + strspn(comma, ", ");
    }
    bool is_arm = machine->listing->is_arm;
    if ((is_arm ? run_arm_move : run_x64_move)(machine, it, operands) || instruction_is(it, "test") ||
        instruction_is(it, "cmp") || instruction_is(it, "tst"))
        return;
    unsigned target = register_at(machine, operands[0]);
    const char *amount = operands[is_arm ? 2 : 1];
    bool subtracts = starts_with(it->mnemonic, "sub");
    if ((subtracts || instruction_is(it, "add")) && is_number(amount) && operands[3][0] == '\0') {
        machine->counter = target;
        machine->step = subtracts ? (int64_t) - (uint64_t)number_at(amount) : number_at(amount);
        struct symbolic start = content_of(machine, operands[is_arm]).value;
        set(machine, target, (struct content){.value = plus(start, machine->step)});
    } else {
        machine->counter = target;
        set(machine, target, unknown(machine));
    }
}

// Its first round has run. It counts the bytes that are left or, with dczva, goes on to an address.
static void run_zeroing_loop(struct machine *machine, const struct machine_instruction *branch)
{
    struct symbolic counter = machine->registers[machine->counter].value;
    int64_t left = byte_count(counter.offset) + byte_count((int64_t) - (uint64_t)counter.offset);
    int64_t round = byte_count(machine->step) + byte_count((int64_t) - (uint64_t)machine->step);
    if (!machine->in_prolog) {
        machine->here.is_loop = true;
        add_whole(machine, true, (struct symbolic){counter.name, left + round});
    } else if (counter.name == 0) {
        zero_in_prolog(machine, byte_count(left + (instruction_is(branch, "bge") ? round : 0)));
    } else if (machine->here.instruction > 2 && instruction_is(branch - 3, "dczva")) {
        const char *limit = strrchr(branch[-1].operands, ' ');
        struct symbolic end = content_of(machine, limit != NULL ? limit + 1 : "").value;
        zero_in_prolog(machine, byte_count(plus(end, (int64_t)(CACHE_LINE - (uint64_t)counter.offset)).offset));
    }
    // x64 goes on to store the counter, which has reached zero.
    set(machine, machine->counter, machine->listing->is_arm ? unknown(machine) : (struct content){0});
}

// Only .NET 11 gives a loop in the prolog a label.
static bool ends_zeroing_loop(const struct machine *machine, const struct machine_instruction *it)
{
    const struct flow_block *block = &machine->listing->blocks.items[it->block];
    bool is_own_loop = listing_target(machine->listing, it) == it->block;
    if (machine->in_prolog)
        return is_own_loop || strstr(it->operands, " instr") != NULL;
    return is_own_loop && machine->last_zero_push != NONE && machine->last_zero_push >= block->first;
}

static bool continues_run(const struct listing *listing, uint32_t block)
{
    for (uint32_t i = 0; i < listing->blocks.items[block].edge_count[BACKWARD]; i++)
        if (block - listing_edge(listing, block, BACKWARD, i) > 1)
            return false;
    return listing->blocks.items[block].edge_count[BACKWARD] > 0;
}

static int compare_origins(const struct block_move *a, const struct block_move *b)
{
    const uint64_t keys[][2] = {{a->block, b->block},         {a->statement, b->statement},
                                {a->zeroes, b->zeroes},       {a->to.name, b->to.name},
                                {a->from.name, b->from.name}, {(uint64_t)a->from.offset, (uint64_t)b->from.offset}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return ORDER(keys[i][0], keys[i][1]);
    return 0;
}

static int compare_pieces(const void *left, const void *right)
{
    const struct block_move *a = left, *b = right;
    int order = compare_origins(a, b);
    return order != 0 ? order : ORDER(a->to.offset, b->to.offset);
}

// Joins the piece at `next` to those after it, and passes them. They may overlap, and may skip a struct's padding.
static struct block_move take_run(const struct move_pieces *pieces, uint32_t *next)
{
    struct block_move move = pieces->items[*next];
    for (; *next < pieces->count && compare_origins(&move, &pieces->items[*next]) == 0; ++*next) {
        const struct block_move *piece = &pieces->items[*next];
        uint64_t start = (uint64_t)piece->to.offset - (uint64_t)move.to.offset;
        if (start >= (uint64_t)move.bytes + WORD)
            break;
        move.bytes = MAX(move.bytes, (uint32_t)start + piece->bytes);
        move.instruction = MIN(move.instruction, piece->instruction);
        move.last_instruction = MAX(move.last_instruction, piece->instruction);
    }
    return move;
}

static void join_pieces(struct block_moves *moves, const struct listing *listing)
{
    LIST_SORT(moves->pieces, compare_pieces);
    for (uint32_t i = 0; i < moves->pieces.count;) {
        struct block_move move = take_run(&moves->pieces, &i);
        if (move.bytes >= LEAST_MOVED_BYTES)
            LIST_ADD(*moves) = move;
        else
            LIST_ADD(moves->loose_pieces) = move;
    }
    // These may cross statements and labels. The names of their addresses still keep them to one straight run.
    LIST_EACH (piece, moves->loose_pieces)
        piece->statement = piece->block = 0;
    LIST_SORT(moves->loose_pieces, compare_pieces);
    for (uint32_t i = 0; i < moves->loose_pieces.count;) {
        struct block_move move = take_run(&moves->loose_pieces, &i);
        const struct flow_block *block = listing_block_of(listing, move.instruction);
        if (move.bytes >= VECTOR && !block->only_throws)
            moves->loose_bytes[move.zeroes][block->in_loop] += move.bytes;
    }
}

void block_moves_find(struct block_moves *moves, const struct listing *listing, const uint32_t *statements,
                      const char *const *helpers)
{
    moves->count = moves->pieces.count = moves->loose_pieces.count = 0;
    memset(moves->loose_bytes, 0, sizeof moves->loose_bytes);
    moves->prolog = (struct block_move){.zeroes = true, .helper = ""};
    struct machine machine = {listing, moves, .last_zero_push = NONE};
    uint32_t body = listing->label_blocks.count > BODY_LABEL ? listing->label_blocks.items[BODY_LABEL] : NONE;
    for (uint32_t block = 0; block < listing->blocks.count; block++) {
        for (unsigned number = continues_run(listing, block) ? ZERO_REGISTER : 0; number < ZERO_REGISTER; number++)
            set(&machine, number, unknown(&machine));
        machine.in_prolog = block < body;
        for (uint32_t i = listing->blocks.items[block].first; i < listing->blocks.items[block].end; i++) {
            const struct machine_instruction *it = &listing->instructions.items[i];
            machine.here = (struct block_move){i, i, .helper = "", .block = block, .statement = statements[i]};
            // With AVX, the JIT moves blocks with movdqu, and the program's own vectors with movups.
            machine.moves_own_vector = starts_with(it->mnemonic, "vmovup");
            if (instruction_calls(it))
                run_call(&machine, helpers[i]);
            else if (ends_zeroing_loop(&machine, it))
                run_zeroing_loop(&machine, it);
            else if (it->flow == FLOW_NEXT)
                run_plain(&machine, it);
        }
    }
    join_pieces(moves, listing);
}
