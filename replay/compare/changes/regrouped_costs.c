// Costs that the other side has too, within a helper or in other pieces.
#include "replay/compare/changes/parties.h"

#define BULK_COPY "BULK_WRITEBARRIER"

// Takes what the helper of a site of the other side does there too, up to `limit` sites.
static void take_part_of(struct party *party, const struct site *helped, enum site_kind kind, uint32_t limit)
{
    uint32_t frame = helped->place.owner.frame;
    for (uint32_t i = 0; i < party->site_count && limit > 0; i++) {
        uint32_t owner = party->sites[i].place.owner.frame;
        if (party->sites[i].kind == kind && !party->states[i].is_taken &&
            (frame == NO_FRAME || owner == NO_FRAME || partner_of(party, owner) == frame)) {
            take(party, i);
            limit--;
        }
    }
}

static uint32_t count_bulk_copies(const struct party *party)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < party->site_count; i++)
        count += party->sites[i].kind == SITE_STRUCT_COPY && strcmp(party->sites[i].helper, BULK_COPY) == 0;
    return count;
}

// The helper that checks a store into an array also checks its index, and has its barrier. One that copies a struct
// has the barriers of all its references.
void take_parts_of_helpers(struct party *party)
{
    const struct party *other = party->other;
    bool lacks_bulk_copy = count_bulk_copies(party) < count_bulk_copies(other);
    for (uint32_t i = 0; i < other->site_count; i++) {
        const struct site *site = &other->sites[i];
        if (site->kind == SITE_STORE_CHECK && !other->states[i].is_taken) {
            take_part_of(party, site, SITE_RANGE_CHECK, 1);
            take_part_of(party, site, SITE_WRITE_BARRIER, 1);
        } else if (lacks_bulk_copy && site->kind == SITE_STRUCT_COPY && strcmp(site->helper, BULK_COPY) == 0) {
            take_part_of(party, site, SITE_WRITE_BARRIER, site->bytes / sizeof(uint64_t));
        }
    }
}

// In the sites that run at least so often, and in the prolog and the moves that are no sites.
static uint64_t moved_bytes(const struct party *party, enum site_kind kind, enum how_often how_often)
{
    const struct explanation *it = &party->marked->explanation;
    bool zeroes = kind == SITE_ZEROING;
    uint64_t bytes = it->loose_bytes[zeroes][true];
    if (how_often < RUNS_IN_LOOP)
        bytes += (uint64_t)it->loose_bytes[zeroes][false] + (zeroes ? it->prolog_zeroed_bytes : 0);
    for (const struct site *site = party->sites; site < party->sites + party->site_count; site++)
        if (site->kind == kind && site->how_often >= how_often && !site->in_prolog && !site->only_throws &&
            !site->in_slow_copy)
            bytes += bytes_of(site);
    return bytes;
}

// What the callees zero that only this side calls, or NONE if that is not known.
static uint64_t zeroed_by_unpaired_calls(const struct party *party)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < party->site_count; i++) {
        const struct site *call = &party->sites[i];
        if (call->kind != SITE_CALL || party->states[i].is_paired || call->only_throws)
            continue;
        if (party->graph == NULL || call->callee_key == 0)
            return NONE;
        struct summary *callee = call_graph_callee(party->graph, call);
        if (!summary_has_code(callee))
            return NONE;
        bytes += callee->zeroed_bytes;
    }
    return bytes;
}

// A callee that was called zeroed its own frame. Where no IL has changed, the inline is all that can have done it.
static bool prolog_has_grown(const struct party *party)
{
    const struct marked_explanation *marked = party->marked;
    bool inlines_more = false, is_edited = false;
    for (uint32_t i = 0; i < marked->explanation.frame_count; i++) {
        inlines_more |= party->is_called[i];
        is_edited |= marked->partners[i] != NO_FRAME && marked->is_edited[i];
    }
    uint64_t inlined = !inlines_more ? 0 : is_edited ? zeroed_by_unpaired_calls(party->other) : NONE;
    return is_clearly_more(marked->explanation.prolog_zeroed_bytes,
                           party->other->marked->explanation.prolog_zeroed_bytes + inlined);
}

// The JIT splits a copy or a zeroing, joins two, or moves one into the prolog. The bytes then stay the same.
void take_regrouped_bytes(struct party *party, enum site_kind kind)
{
    bool has_grown[HOW_OFTEN_COUNT];
    for (enum how_often how_often = 0; how_often < HOW_OFTEN_COUNT; how_often++)
        has_grown[how_often] =
            moved_bytes(party, kind, how_often) >= moved_bytes(party->other, kind, how_often) + LEAST_MOVED_BYTES;
    for (uint32_t i = 0; i < party->site_count; i++) {
        const struct site *site = &party->sites[i];
        party->states[i].is_taken |=
            site->kind == kind && (!has_grown[site->how_often] || (site->in_prolog && !prolog_has_grown(party)));
    }
}
