// Finds the tokens, ids, indexes and offsets in the code. Each must be the answered number, and be used as such.
#include <ctype.h>

#include "replay/explain/analysis.h"

enum {
    STRING_TOKEN = 0x70000000,
    // The inline test of a thread's statics has its index this few instructions before each branch to the helper.
    INDEX_REACH = 3,
    CALL_REACH = 6, // and an argument is set this few before its call
};

#define ARM_BARRIER_TARGET "x14"

static const struct machine_instruction *at(const struct analysis *analysis, uint32_t instruction)
{
    return &analysis->listing.instructions.items[instruction];
}

static bool is_copy(const struct machine_instruction *it)
{
    return instruction_is(it, "mov") && islower((unsigned char)*second_operand(it)) &&
           strchr(it->operands, '[') == NULL;
}

static struct known_number helper_called(struct analysis *analysis, uint32_t instruction)
{
    const struct machine_instruction *it = at(analysis, instruction);
    const char *spelled = instruction_calls(it) ? strstr(it->operands, HELPER_PREFIX) : NULL;
    if (!instruction_calls(it) || (spelled == NULL && it->callee_length > 0))
        return (struct known_number){.name = ""};
    struct known_number known = handles_find(&analysis->handles, call_target(analysis, instruction));
    known.name = spelled != NULL ? spelled : known.kind == NUMBER_HELPER ? known.name : "";
    return known;
}

// The instruction that makes a constant argument, or NONE.
static uint32_t find_argument(const struct analysis *analysis, uint32_t call, unsigned index, uint64_t *number)
{
    const struct listing *listing = &analysis->listing;
    struct setters setters = listing_setters(listing, call, listing_argument_register(listing, index));
    return setters.count == 1 && listing_builds(listing, setters.items[0], number) ? setters.items[0] : NONE;
}

static void name_literal(struct analysis *analysis, uint32_t call)
{
    uint64_t row = 0, module = 0;
    uint32_t setter = find_argument(analysis, call, 0, &row);
    find_argument(analysis, call, 1, &module);
    const struct known_content *content = handles_content(&analysis->handles, module, (uint32_t)row | STRING_TOKEN);
    if (setter != NONE && (content != NULL || analysis->handles.contents.count == 0))
        analysis->small_numbers.items[setter] =
            (struct small_number){SMALL_RESULT, {{row, NUMBER_DATA, .name = ""}, "a literal", "", .content = content}};
}

static const struct subject *name_argument(struct analysis *analysis, uint32_t call, unsigned index,
                                           enum subject_list list)
{
    uint64_t number;
    uint32_t setter = find_argument(analysis, call, index, &number);
    struct subjects found = setter != NONE ? handles_subjects(&analysis->handles, list, number) : (struct subjects){0};
    if (found.count == 0)
        return NULL;
    analysis->small_numbers.items[setter] = (struct small_number){SMALL_RESULT, *found.items};
    return found.items;
}

// Of "[rax+0x10]", "[x0, #16]" or "[rax]": the register, or NULL for any other operand.
static const char *base_of(const struct machine_instruction *it, uint64_t *displacement)
{
    const char *base = memchr(it->operands, '[', it->operands_length);
    if (base++ == NULL || (instruction_calls(it) && !it->calls_register))
        return NULL;
    char *end = (char *)base + strspn(base, "abcdefghijklmnopqrstuvwxyz0123456789");
    size_t sign = *end == '+' ? 1 : starts_with(end, ", #") ? strlen(", #") : 0;
    *displacement = sign > 0 ? strtoull(end + sign, &end, 0) : 0;
    return *end == ']' && end > base ? base : NULL;
}

static bool ends_with_number(const struct machine_instruction *it, uint64_t *number)
{
    const char *end = it->operands + it->operands_length, *last = end;
    while (last > it->operands && last[-1] != ' ' && last[-1] != '#')
        last--;
    char *after;
    *number = strtoull(last, &after, 0);
    return after == end && last < end;
}

// Before it calls the helper, the code compares the index with the size of an array, and then reads that element.
static void name_thread_index(struct analysis *analysis, uint32_t call)
{
    const struct listing *listing = &analysis->listing;
    const struct subject *index = name_argument(analysis, call, 0, SUBJECTS_THREAD_INDEXES);
    for (uint32_t i = 0; index != NULL && i < listing_block_of(listing, call)->edge_count[BACKWARD]; i++) {
        const struct flow_block *test =
            &listing->blocks.items[listing_edge(listing, at(analysis, call)->block, BACKWARD, i)];
        struct small_number found = {SMALL_NONE, *index};
        for (uint32_t k = test->end; found.place == SMALL_NONE && k-- > test->first && test->end - k <= INDEX_REACH;) {
            const struct machine_instruction *it = at(analysis, k);
            uint64_t number;
            if (instruction_is(it, "cmp"))
                found.place =
                    ends_with_number(it, &number) && number == index->known.number ? SMALL_OPERAND : SMALL_NONE;
            else if (base_of(it, &number) != NULL && number == index->known.number * sizeof(uint64_t))
                found.place = SMALL_DISPLACEMENT;
            analysis->small_numbers.items[k] = found.place != SMALL_NONE ? found : analysis->small_numbers.items[k];
        }
    }
}

// The load that sets the register, if it is from the method's place in a virtual table; otherwise NONE.
static uint32_t name_slot(struct analysis *analysis, uint32_t load, enum subject_list list, uint64_t method)
{
    uint64_t offset;
    const char *base = load != NONE ? base_of(at(analysis, load), &offset) : NULL;
    struct subjects slots = base != NULL ? handles_subjects(&analysis->handles, list, offset) : (struct subjects){0};
    LIST_EACH (slot, slots) {
        if (slot->scope != method)
            continue;
        analysis->small_numbers.items[load] =
            (struct small_number){SMALL_DISPLACEMENT, {{offset, NUMBER_OTHER, .name = ""}, slot->role, .detail = ""}};
        struct setters table = listing_setters(&analysis->listing, load, base);
        return table.count == 1 ? table.items[0] : NONE;
    }
    return NONE;
}

static void name_slots(struct analysis *analysis, const struct site *call)
{
    const struct machine_instruction *it = at(analysis, call->instruction);
    struct setters loads = {1, {call->instruction}};
    if (it->operands[0] != '[')
        loads = listing_setters(&analysis->listing, call->instruction, it->operands);
    uint32_t group = name_slot(analysis, loads.count == 1 ? loads.items[0] : NONE, SUBJECTS_SLOTS, call->handle);
    name_slot(analysis, group, SUBJECTS_SLOT_GROUPS, call->handle);
}

// The field at that offset from what a helper returned. The helper's class is not known in shared code.
static const struct subject *static_at(struct analysis *analysis, uint32_t call, struct subjects fields)
{
    struct known_number helper = helper_called(analysis, call);
    const struct subject *found = NULL;
    if (strstr(helper.name, "STATIC_BASE") == NULL)
        return NULL;
    LIST_EACH (field, fields) {
        bool is_of_class = field->exact == helper.handle;
        if (field->scope == (strstr(helper.name, "NONGC") != NULL) &&
            (is_of_class || (found == NULL && helper.handle == 0)))
            found = field;
        if (found != NULL && is_of_class)
            break;
    }
    return found;
}

// Beside the helper there may be an inline way to the same statics.
// NOLINTNEXTLINE(misc-no-recursion): it follows one copy.
static const struct subject *static_from(struct analysis *analysis, uint32_t instruction, const char *base,
                                         struct subjects fields, bool follows_copy)
{
    struct setters setters = listing_setters(&analysis->listing, instruction, base);
    const struct subject *field = NULL;
    for (uint32_t i = 0; i < setters.count && field == NULL; i++) {
        const struct machine_instruction *setter = at(analysis, setters.items[i]);
        field = follows_copy && is_copy(setter)
                    ? static_from(analysis, setters.items[i], second_operand(setter), fields, false)
                    : static_at(analysis, setters.items[i], fields);
    }
    return field;
}

// The address of the first static is a mere copy of the base. Here it is the first argument of a call.
static bool passes_copy(const struct analysis *analysis, uint32_t instruction)
{
    const struct listing *listing = &analysis->listing;
    const struct machine_instruction *it = at(analysis, instruction);
    bool is_argument = starts_with(it->operands, listing_argument_register(listing, 0)) ||
                       starts_with(it->operands, ARM_BARRIER_TARGET);
    uint32_t next = instruction + 1, end = listing_block_of(listing, instruction)->end;
    while (is_argument && next < end && next - instruction < CALL_REACH && !instruction_calls(at(analysis, next)))
        next++;
    return is_argument && is_copy(it) && next < end && instruction_calls(at(analysis, next));
}

static void name_static_offset(struct analysis *analysis, uint32_t instruction)
{
    const struct machine_instruction *it = at(analysis, instruction);
    struct small_number number = {.place = SMALL_DISPLACEMENT};
    uint64_t offset = 0;
    const char *base = base_of(it, &offset);
    if (instruction_is(it, "add") && strchr(it->operands, '[') == NULL && ends_with_number(it, &offset)) {
        number.place = SMALL_OPERAND;
        base = analysis->listing.is_arm ? second_operand(it) : it->operands;
    } else if (passes_copy(analysis, instruction)) {
        number.place = SMALL_ZERO_OFFSET;
        base = second_operand(it);
    }
    if (base == NULL || analysis->small_numbers.items[instruction].place != SMALL_NONE)
        return;
    struct subjects fields = handles_subjects(&analysis->handles, SUBJECTS_STATIC_OFFSETS, offset);
    const struct subject *field = fields.count > 0 ? static_from(analysis, instruction, base, fields, true) : NULL;
    if (field != NULL)
        analysis->small_numbers.items[instruction] = (struct small_number){number.place, *field};
}

void analysis_find_small_numbers(struct analysis *analysis)
{
    uint32_t count = analysis->listing.instructions.count;
    LIST_RESIZE(analysis->small_numbers, count);
    LIST_EACH (number, analysis->small_numbers)
        number->place = SMALL_NONE;
    bool finds_statics = false;
    for (uint32_t i = 0; i < count; i++) {
        const char *helper = helper_called(analysis, i).name;
        finds_statics |= strstr(helper, "STATIC_BASE") != NULL;
        if (strstr(helper, "STRCNS") != NULL)
            name_literal(analysis, i);
        else if (strstr(helper, "_OPTIMIZED") != NULL)
            name_thread_index(analysis, i);
        else if (strstr(helper, "SHARED_") != NULL)
            name_argument(analysis, i, 1, SUBJECTS_CLASS_IDS);
    }
    LIST_EACH (site, analysis->sites)
        if (site->kind == SITE_CALL && site->dispatch == DISPATCH_VIRTUAL)
            name_slots(analysis, site);
    for (uint32_t i = 0; finds_statics && i < count; i++)
        name_static_offset(analysis, i);
}
