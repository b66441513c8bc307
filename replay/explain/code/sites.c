// Finds the calls, allocations and range checks in the code.
#include "replay/answers/replay.h"
#include "replay/explain/analysis.h"

#define HELPER_PREFIX "CORINFO_HELP_"

struct callee {
    struct span name; // empty when the code does not say
    bool is_helper;
    bool is_indirect; // as far as the instruction shows
    uint64_t cls;     // that a helper was made for
};

static bool begins(struct span text, const char *start)
{
    return text.size >= strlen(start) && memcmp(text.bytes, start, strlen(start)) == 0;
}

static uint64_t relocation_target(const struct analysis *analysis, const struct machine_instruction *it)
{
    const struct buffer *section = &analysis->compilation->sections[SECTION_RELOCATIONS];
    const struct relocation *relocations = (const void *)section->bytes;
    for (size_t i = 0; i < section->size / sizeof *relocations; i++)
        if (relocations[i].location - ((uint64_t)(BLOCK_HOT + 1) << 60 | it->offset) < it->size)
            return relocations[i].target;
    return 0;
}

// On arm64, the listing names no callee that is called through a register.
static struct callee callee_of(struct analysis *analysis, uint32_t instruction)
{
    const struct machine_instruction *it = &analysis->listing.instructions.items[instruction];
    struct callee callee = {{(const uint8_t *)it->operands + it->callee_start, it->callee_length},
                            .is_indirect = it->calls_register};
    if ((callee.is_helper = begins(callee.name, HELPER_PREFIX)))
        callee.name =
            (struct span){callee.name.bytes + strlen(HELPER_PREFIX), callee.name.size - strlen(HELPER_PREFIX)};
    uint64_t address = callee.name.size == 0                   ? listing_call_address(&analysis->listing, instruction)
                       : begins(callee.name, "READYTORUN_NEW") ? relocation_target(analysis, it)
                                                               : 0;
    struct known_number known = handles_find(&analysis->handles, address);
    if (known.kind < NUMBER_ENTRY)
        return callee;
    return (struct callee){{(const uint8_t *)known.name, strlen(known.name)},
                           known.kind == NUMBER_HELPER,
                           known.kind == NUMBER_STUB,
                           known.kind == NUMBER_HELPER ? known.handle : 0};
}

static bool fails_range_check(struct analysis *analysis, uint32_t block)
{
    const struct listing *listing = &analysis->listing;
    if (block >= listing->blocks.count)
        return false;
    // Debuggable code goes on after the call, with no trap between.
    for (uint32_t i = listing->blocks.items[block].first; i < listing->blocks.items[block].end; i++)
        if (instruction_calls(&listing->instructions.items[i]))
            return begins(callee_of(analysis, i).name, "RNGCHKFAIL");
    return false;
}

static struct site *add_site(struct analysis *analysis, enum site_kind kind, uint32_t instruction)
{
    const struct machine_instruction *it = &analysis->listing.instructions.items[instruction];
    const struct flow_block *block = &analysis->listing.blocks.items[it->block];
    LIST_ADD(analysis->sites) = (struct site){
        kind,       it->offset,  instruction, .only_throws = block->only_throws, .in_loop = block->in_loop,
        .name = "", .reason = ""};
    return &analysis->sites.items[analysis->sites.count - 1];
}

static const char *stored_name(const struct analysis *analysis, struct span name, uint64_t *handle)
{
    LIST_EACH (known, analysis->handles.names) {
        if (known->kind == NUMBER_METHOD && strncmp(known->name, (const char *)name.bytes, name.size) == 0 &&
            known->name[name.size] == '\0') {
            *handle = known->handle;
            return known->name;
        }
    }
    // The replay's placeholder for a name that was not recorded.
    const char *placeholder = memmem(name.bytes, name.size, "<method ", strlen("<method "));
    *handle = placeholder != NULL ? strtoull(placeholder + strlen("<method "), NULL, 16) : 0;
    return "";
}

static void read_call(struct analysis *analysis, uint32_t instruction)
{
    struct callee callee = callee_of(analysis, instruction);
    struct span name = callee.name;
    if (begins(name, "System.String:FastAllocateString(")) {
        struct site *site = add_site(analysis, SITE_ALLOCATION, instruction);
        site->form = ALLOCATES_STRING;
        site->name = stored_name(analysis, name, &site->handle);
    } else if (!callee.is_helper) {
        struct site *site = add_site(analysis, SITE_CALL, instruction);
        site->name = name.size > 0 ? stored_name(analysis, name, &site->handle) : "";
        site->dispatch = callee.is_indirect ? DISPATCH_POINTER : DISPATCH_DIRECT;
    } else if (begins(name, "ARRADDR_ST") || begins(name, "LDELEMA_REF")) {
        LIST_ADD(analysis->checking_helpers) = instruction;
    } else if (begins(name, "NEW") || begins(name, "BOX") || begins(name, "READYTORUN_NEW") ||
               begins(name, "ALLOC_CONTINUATION")) {
        struct site *site = add_site(analysis, SITE_ALLOCATION, instruction);
        site->form = begins(name, "BOX")                               ? ALLOCATES_BOX
                     : memmem(name.bytes, name.size, "ARR", 3) != NULL ? ALLOCATES_ARRAY
                                                                       : ALLOCATES_OBJECT;
        uint64_t number = begins(name, "READYTORUN") ? callee.cls
                          : begins(name, "ALLOC")    ? 0
                                                     : listing_first_argument(&analysis->listing, instruction);
        struct known_number known = handles_find(&analysis->handles, number);
        site->handle = known.kind == NUMBER_CLASS ? known.handle : number;
    }
}

void analysis_find_sites(struct analysis *analysis)
{
    analysis->sites.count = analysis->checking_helpers.count = 0;
    const struct listing *listing = &analysis->listing;
    for (uint32_t i = 0; i < listing->instructions.count; i++) {
        const struct machine_instruction *it = &listing->instructions.items[i];
        if (instruction_calls(it))
            read_call(analysis, i);
        else if (fails_range_check(analysis, listing_target(listing, it)) ||
                 (it->flow == FLOW_BRANCH && fails_range_check(analysis, it->block + 1)))
            add_site(analysis, SITE_RANGE_CHECK, i);
    }
}
