// Pairs each site with its like on the other side.
#include "replay/compare/changes/parties.h"

// Counterparts are looked for in this order.
enum likeness {
    SAME_SOURCE,
    SAME_OFFSET,
    SAME_OFFSET_FROM_END,
    SAME_FRAME,
    SAME_METHOD,
    MOVED,        // one of them is in IL that the other side lacks, or nobody knows for sure where
    UNKNOWN_TYPE, // as in code that generic instantiations share
    LIKENESS_COUNT
};

// One JIT has a helper box a Nullable, where another allocates its value.
static bool may_box_value_of(const struct site *site, const struct site *nullable)
{
    return (site->form == ALLOCATES_OBJECT || site->form == ALLOCATES_BOX) && nullable->form == ALLOCATES_BOX &&
           strncmp(nullable->name, "System.Nullable`1[", strlen("System.Nullable`1[")) == 0;
}

static bool are_alike(const struct party *base, uint32_t own, uint32_t theirs, enum likeness likeness)
{
    const struct party *diff = base->other;
    const struct site *sites[] = {&base->sites[own], &diff->sites[theirs]};
    uint64_t names[] = {base->marked->site_marks[own].whole, diff->marked->site_marks[theirs].whole};
    if (sites[0]->kind != sites[1]->kind || (sites[0]->kind == SITE_CALL && is_direct(sites[0]) != is_direct(sites[1])))
        return false;
    if (is_clearly_more(bytes_of(sites[0]), bytes_of(sites[1])) ||
        is_clearly_more(bytes_of(sites[1]), bytes_of(sites[0])))
        return false;
    if (likeness == UNKNOWN_TYPE)
        return (sites[0]->kind == SITE_ALLOCATION || site_is_cost(sites[0])) &&
               (names[0] == 0 || names[1] == 0 || may_box_value_of(sites[0], sites[1]) ||
                may_box_value_of(sites[1], sites[0]));
    struct il_range owners[] = {sites[0]->place.owner, sites[1]->place.owner};
    uint32_t partner = partner_of(base, owners[0].frame);
    if (names[0] != names[1] || (likeness <= SAME_FRAME && (partner == NO_FRAME || partner != owners[1].frame)))
        return false;
    switch (likeness) {
    case SAME_SOURCE:
        return base->marked->is_edited[owners[0].frame] && base->states[own].source != 0 &&
               base->states[own].source == diff->states[theirs].source;
    case SAME_OFFSET:
    case SAME_OFFSET_FROM_END:
        return positions_agree(base->marked, owners[0], diff->marked, owners[1], likeness == SAME_OFFSET_FROM_END);
    case SAME_METHOD:
        return owners[0].frame != NO_FRAME && owners[1].frame != NO_FRAME &&
               base->marked->frame_marks[owners[0].frame].whole == diff->marked->frame_marks[owners[1].frame].whole;
    case MOVED:
        return site_is_cost(sites[0]) || partner == NO_FRAME || partner_of(diff, owners[1].frame) == NO_FRAME;
    default:
        return true;
    }
}

uint32_t take(struct party *party, uint32_t index)
{
    const struct site *site = &party->sites[index];
    struct il_range at = site->place.owner;
    party->states[index].is_taken = true;
    uint32_t busiest = index;
    for (uint32_t i = 0; i < party->site_count && at.frame != NO_FRAME && at.first != NO_OFFSET && at.first == at.last;
         i++) {
        const struct site *copy = &party->sites[i];
        if (!party->states[i].is_taken && copy->kind == site->kind && memcmp(&copy->place.owner, &at, sizeof at) == 0 &&
            party->marked->site_marks[i].whole == party->marked->site_marks[index].whole &&
            copy->dispatch == site->dispatch && copy->in_prolog == site->in_prolog) {
            party->states[i].is_taken = true;
            busiest = copy->how_often > party->sites[busiest].how_often ? i : busiest;
        }
    }
    return busiest;
}

static void take_pair(struct party *base, uint32_t own, uint32_t theirs)
{
    struct party *diff = base->other;
    own = take(base, own);
    theirs = take(diff, theirs);
    base->states[own].is_paired = diff->states[theirs].is_paired = true;
    enum how_often earlier = base->sites[own].how_often;
    const struct site *site = &diff->sites[theirs];
    diff->states[theirs].has_risen =
        site->kind != SITE_CALL && site->how_often > earlier && runs_often(site->how_often);
    diff->states[theirs].counterpart = own + 1;
}

// Those that run equally often are paired first, so that two sites that change places make no rise.
void take_counterparts(struct party *base, bool of_calls)
{
    for (unsigned round = of_calls ? LIKENESS_COUNT : 0; round < 2 * LIKENESS_COUNT; round++) {
        for (uint32_t own = 0; own < base->site_count; own++) {
            if ((base->sites[own].kind == SITE_CALL) != of_calls)
                continue;
            for (uint32_t theirs = 0; theirs < base->other->site_count && !base->states[own].is_taken; theirs++) {
                if (!base->other->states[theirs].is_taken &&
                    (round >= LIKENESS_COUNT || base->sites[own].how_often == base->other->sites[theirs].how_often) &&
                    are_alike(base, own, theirs, round % LIKENESS_COUNT))
                    take_pair(base, own, theirs);
            }
        }
    }
}
