// Finds the calls, allocations and range checks in the code.
#include <stdio.h>

#include "replay/answers/replay.h"
#include "replay/explain/analysis.h"

#define THROW_HELPER "System.ThrowHelper:"

enum {
    LONGEST_HELPER = 96
};

struct callee {
    const char *name; // empty when the code does not say; a bracket may follow it
    size_t length;
    bool is_helper;
    bool is_indirect; // as far as the instruction shows
    uint64_t cls;     // that a helper was made for
};

static int compare_to_relocation(const void *instruction, const void *relocation)
{
    const struct machine_instruction *it = instruction;
    uint64_t start = (uint64_t)(BLOCK_HOT + 1) << 60 | it->offset;
    uint64_t location = ((const struct relocation *)relocation)->location;
    return location < start ? 1 : -(location - start >= it->size);
}

// The JIT reports relocations in the order of the code.
uint64_t relocation_target(const struct analysis *analysis, const struct machine_instruction *it)
{
    const struct buffer *section = &analysis->compilation->sections[SECTION_RELOCATIONS];
    size_t count = section->size / sizeof(struct relocation);
    const struct relocation *found =
        count > 0 ? bsearch(it, section->bytes, count, sizeof *found, compare_to_relocation) : NULL;
    return found != NULL ? found->target : 0;
}

// On arm64, the listing names no callee that is called through a register.
uint64_t call_target(const struct analysis *analysis, uint32_t call)
{
    const struct machine_instruction *it = &analysis->listing.instructions.items[call];
    return it->calls_register ? listing_call_address(&analysis->listing, call) : relocation_target(analysis, it);
}

static struct callee callee_of(struct analysis *analysis, uint32_t instruction)
{
    const struct machine_instruction *it = &analysis->listing.instructions.items[instruction];
    const char *name = it->operands + it->callee_start;
    size_t prefix = starts_with(name, HELPER_PREFIX) ? strlen(HELPER_PREFIX) : 0;
    struct callee callee = {name + prefix, it->callee_length - prefix, prefix > 0, it->calls_register, 0};
    // ilc's call of __tls_get_addr names a method that does not exist.
    bool may_be_made = starts_with(callee.name, "READYTORUN_") || starts_with(callee.name, "<class 0>");
    uint64_t address = callee.length == 0 ? listing_call_address(&analysis->listing, instruction)
                       : may_be_made      ? relocation_target(analysis, it)
                                          : 0;
    struct known_number known = handles_find(&analysis->handles, address);
    if (known.kind < NUMBER_ENTRY)
        return callee;
    bool is_helper = known.kind == NUMBER_HELPER;
    return (struct callee){known.name, strlen(known.name), is_helper, known.kind == NUMBER_STUB,
                           is_helper ? known.handle : 0};
}

bool throws_for_range(const char *method)
{
    static const char *const members[] = {"ThrowArgumentOutOfRangeException(", "ThrowArgumentOutOfRange_Index",
                                          "ThrowIndex", "ThrowStartIndex", "ThrowCountArgumentOutOfRange"};
    for (size_t i = 0; starts_with(method, THROW_HELPER) && i < COUNT_OF(members); i++)
        if (starts_with(method + strlen(THROW_HELPER), members[i]))
            return true;
    return false;
}

// Debuggable code goes on after the call, with no trap between.
static const char *first_callee_in(struct analysis *analysis, uint32_t block)
{
    const struct listing *listing = &analysis->listing;
    if (block >= listing->blocks.count)
        return "";
    for (uint32_t i = listing->blocks.items[block].first; i < listing->blocks.items[block].end; i++)
        if (instruction_calls(&listing->instructions.items[i]))
            return callee_of(analysis, i).name;
    return "";
}

struct site *analysis_add_site(struct analysis *analysis, enum site_kind kind, uint32_t instruction)
{
    const struct flow_block *block = listing_block_of(&analysis->listing, instruction);
    uint32_t offset = analysis->listing.instructions.items[instruction].offset;
    LIST_ADD(analysis->sites) = (struct site){kind,
                                              offset,
                                              instruction,
                                              .only_throws = block->only_throws,
                                              .in_loop = block->in_loop,
                                              .name = "",
                                              .reason = "",
                                              .helper = "",
                                              .how_often = block->in_loop ? RUNS_IN_LOOP : RUNS_EVERY_CALL};
    return &analysis->sites.items[analysis->sites.count - 1];
}

static bool is_spelled(const char *name, struct callee callee)
{
    return strncmp(name, callee.name, callee.length) == 0 && name[callee.length] == '\0';
}

// The JIT spells M<int> and M<SomeEnum> alike, so the address decides. A virtual call has none.
static const char *stored_name(struct analysis *analysis, uint32_t instruction, struct callee callee, uint64_t *handle)
{
    struct known_number target = handles_find(&analysis->handles, call_target(analysis, instruction));
    const struct known_number *found = target.kind >= NUMBER_ENTRY && is_spelled(target.name, callee) ? &target : NULL;
    // The order of the notes, unlike that of the handles, is the same in every run.
    for (uint32_t i = 0; found != &target && i < analysis->handles.names.count; i++) {
        const struct known_number *known = &analysis->handles.names.items[i];
        if (known->kind == NUMBER_METHOD && is_spelled(known->name, callee) &&
            (found == NULL || known->name < found->name))
            found = known;
    }
    if (found != NULL) {
        *handle = found->handle;
        return found->name;
    }
    // The replay's placeholder for a name that was not recorded.
    const char *placeholder = strstr(callee.name, "<method ");
    *handle = placeholder != NULL ? strtoull(placeholder + strlen("<method "), NULL, 16) : 0;
    return "";
}

static void read_call(struct analysis *analysis, uint32_t instruction)
{
    struct callee callee = callee_of(analysis, instruction);
    const char *name = callee.name;
    if (starts_with(name, "System.String:FastAllocateString(")) {
        struct site *site = analysis_add_site(analysis, SITE_ALLOCATION, instruction);
        site->form = ALLOCATES_STRING;
        site->name = stored_name(analysis, instruction, callee, &site->handle);
    } else if (!callee.is_helper) {
        struct site *site = analysis_add_site(analysis, SITE_CALL, instruction);
        site->name = callee.length > 0 ? stored_name(analysis, instruction, callee, &site->handle) : "";
        site->dispatch = callee.is_indirect ? DISPATCH_POINTER : DISPATCH_DIRECT;
    } else if (starts_with(name, "NEW") || starts_with(name, "BOX") || starts_with(name, "READYTORUN_NEW") ||
               starts_with(name, "ALLOC_CONTINUATION")) {
        struct site *site = analysis_add_site(analysis, SITE_ALLOCATION, instruction);
        site->form = starts_with(name, "BOX")      ? ALLOCATES_BOX
                     : strstr(name, "ARR") != NULL ? ALLOCATES_ARRAY
                                                   : ALLOCATES_OBJECT;
        uint64_t number = starts_with(name, "READYTORUN") ? callee.cls
                          : starts_with(name, "ALLOC")    ? 0
                                                          : listing_first_argument(&analysis->listing, instruction);
        struct known_number known = handles_find(&analysis->handles, number);
        site->handle = known.kind == NUMBER_CLASS ? known.handle : number;
        // A runtime-async method makes its continuation when it has to wait.
        site->how_often = starts_with(name, "ALLOC") ? RUNS_SOMETIMES : site->how_often;
    } else {
        char helper[LONGEST_HELPER];
        snprintf(helper, sizeof helper, "%.*s", (int)MIN(callee.length, strcspn(name, "] ")), name);
        analysis->helpers.items[instruction] = string_table_add(&analysis->helper_names, helper)->text;
        analysis_read_helper(analysis, instruction, callee.cls);
    }
}

// A branch that closes a loop is followed by a jump to what it guards against.
static const char *callee_after_jump(struct analysis *analysis, uint32_t branch)
{
    const struct listing *listing = &analysis->listing;
    const struct machine_instruction *next = &listing->instructions.items[branch + 1];
    return branch + 1 < listing->instructions.count && next->flow == FLOW_JUMP
               ? first_callee_in(analysis, listing_target(listing, next))
               : "";
}

static void read_branch(struct analysis *analysis, uint32_t instruction)
{
    const struct machine_instruction *it = &analysis->listing.instructions.items[instruction];
    const char *taken = first_callee_in(analysis, listing_target(&analysis->listing, it));
    const char *passed = it->flow == FLOW_BRANCH ? first_callee_in(analysis, it->block + 1) : "";
    if (starts_with(taken, "RNGCHKFAIL") || starts_with(passed, "RNGCHKFAIL"))
        analysis_add_site(analysis, SITE_RANGE_CHECK, instruction);
    else if (it->flow == FLOW_BRANCH && (throws_for_range(taken) || throws_for_range(passed) ||
                                         throws_for_range(callee_after_jump(analysis, instruction))))
        analysis_add_site(analysis, SITE_RANGE_CHECK, instruction)->is_written_out = true;
}

// A call comes before the lock that it takes.
static int compare_sites(const void *left, const void *right)
{
    const struct site *a = left, *b = right;
    return a->instruction != b->instruction ? ORDER(a->instruction, b->instruction) : ORDER(a->kind, b->kind);
}

void analysis_find_sites(struct analysis *analysis)
{
    const struct listing *listing = &analysis->listing;
    analysis->sites.count = analysis->helpers.count = 0;
    for (uint32_t i = 0; i < listing->instructions.count; i++) {
        const struct machine_instruction *it = &listing->instructions.items[i];
        LIST_ADD(analysis->helpers) = "";
        if (instruction_calls(it))
            read_call(analysis, i);
        else if (it->flow == FLOW_BRANCH || it->flow == FLOW_JUMP)
            read_branch(analysis, i);
    }
    analysis_find_costs(analysis);
    LIST_SORT(analysis->sites, compare_sites);
    analysis_weigh_sites(analysis);
}
