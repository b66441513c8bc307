// Lays a context's samples over its instructions, inlinees and sites.
#include "shared/collection/samples.h"
#include "replay/explain/analysis.h"

static int compare_offsets(const void *key, const void *instruction)
{
    const struct machine_instruction *it = instruction;
    uint32_t offset = *(const uint32_t *)key;
    return offset < it->offset ? -1 : offset - it->offset >= it->size;
}

// NONE unless an instruction starts there. Padding is one line, and may be several instructions.
static uint32_t instruction_at(const struct listing *listing, uint32_t offset)
{
    const struct machine_instruction *it =
        bsearch(&offset, listing->instructions.items, listing->instructions.count, sizeof *it, compare_offsets);
    return it != NULL && (it->offset == offset || instruction_is(it, "align"))
               ? (uint32_t)(it - listing->instructions.items)
               : NONE;
}

// Itself, when several may have come before it.
static uint32_t instruction_before(const struct listing *listing, uint32_t instruction)
{
    uint32_t number = listing->instructions.items[instruction].block;
    const struct flow_block *block = &listing->blocks.items[number];
    if (instruction > block->first)
        return instruction - 1;
    if (block->edge_count[BACKWARD] != 1)
        return instruction;
    const struct flow_block *earlier = &listing->blocks.items[listing_edge(listing, number, BACKWARD, 0)];
    return earlier->end > earlier->first ? earlier->end - 1 : instruction;
}

static bool is_slow(const struct machine_instruction *it)
{
    return strstr(it->mnemonic, "div") != NULL || strstr(it->mnemonic, "sqrt") != NULL ||
           strstr(it->mnemonic, "gather") != NULL || starts_with(it->mnemonic, "rep") || instruction_is(it, "lock");
}

// A sample lies between two instructions, and names the later. Most processors finish the one that holds them up, but
// some stop in front of a slow one.
static uint32_t instruction_that_ran(const struct listing *listing, uint32_t next)
{
    uint32_t before = instruction_before(listing, next);
    return is_slow(&listing->instructions.items[next]) && !is_slow(&listing->instructions.items[before]) ? next
                                                                                                         : before;
}

// Where no call returns, the instruction faulted, and the runtime made an exception of that.
static uint32_t instruction_that_called(const struct listing *listing, uint32_t next)
{
    uint32_t before = next;
    while (before > 0 && listing->instructions.items[--before].size == 0) {
    }
    return instruction_calls(&listing->instructions.items[before]) ? before : next;
}

// False unless each falls on the start of an instruction.
static bool spread(struct analysis *analysis, const struct notes *notes)
{
    const struct listing *listing = &analysis->listing;
    struct span rest = notes->sections[NOTE_SAMPLE_PLACES];
    for (struct stored_place place; sample_places_next(&rest, &place);) {
        if (place.compile_number == 0)
            continue;
        uint32_t next = instruction_at(listing, place.place);
        if (next == NONE)
            return false;
        analysis->samples.items[instruction_that_ran(listing, next)].own += place.samples;
    }
    rest = notes->sections[NOTE_SAMPLED_CALLS];
    for (struct stored_call call; sampled_calls_next(&rest, &call);) {
        uint32_t next = instruction_at(listing, call.place);
        if (next != NONE && call.kind != CALL_RECURS && !call.is_of_other_code)
            analysis->samples.items[instruction_that_called(listing, next)].in_callees += call.samples;
    }
    return true;
}

// A check is a comparison and a branch.
static void add_to_site(const struct analysis *analysis, struct site *site)
{
    const struct machine_instruction *instructions = analysis->listing.instructions.items;
    uint32_t first = site->instruction, last = MAX(site->instruction, site->last_instruction);
    if (site->kind == SITE_RANGE_CHECK && first > 0 && instruction_is(&instructions[first - 1], "cmp"))
        first--;
    if (site->kind == SITE_UNOPTIMIZED)
        last = analysis->samples.count - 1;
    for (uint32_t i = first; i <= last; i++) {
        site->samples += analysis->samples.items[i].own;
        site->callee_samples += site->kind != SITE_UNOPTIMIZED ? analysis->samples.items[i].in_callees : 0;
    }
}

struct sample_counts analysis_spread_samples(struct analysis *analysis, const struct notes *notes)
{
    LIST_RESIZE(analysis->samples, analysis->listing.instructions.count);
    struct sample_counts whole = {0};
    size_t size = analysis->samples.count * sizeof whole;
    memset(analysis->samples.items, 0, size);
    if (notes == NULL || size == 0 || !spread(analysis, notes)) {
        memset(analysis->samples.items, 0, size);
        return whole;
    }
    for (uint32_t i = 0; i < analysis->samples.count; i++) {
        struct sample_counts counts = analysis->samples.items[i];
        whole.own += counts.own;
        whole.in_callees += counts.in_callees;
        uint32_t node = counts.own + counts.in_callees > 0 ? statements_worker(&analysis->statements, i) : NONE;
        for (uint32_t frame = analysis_frame_of(analysis, node); frame != NO_FRAME;
             frame = analysis->frames.items[frame].parent) {
            analysis->frames.items[frame].samples += counts.own;
            analysis->frames.items[frame].callee_samples += counts.in_callees;
        }
    }
    LIST_EACH (site, analysis->sites)
        add_to_site(analysis, site);
    return whole;
}
