// Pairs each site with its like on the other side.
#include "replay/compare/changes/parties.h"

// Counterparts are looked for in this order.
enum resemblance {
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

// What two sites must share to be alike in that way, or 0 when this one cannot be. The frames are the diff's.
static uint64_t key_of(const struct party *party, enum side side, uint32_t index, enum resemblance likeness)
{
    const struct site *site = &party->sites[index];
    struct il_range owner = site->place.owner;
    uint32_t partner = partner_of(party, owner.frame);
    uint64_t key = hash_pair(site->kind, site->kind == SITE_CALL && is_direct(site));
    if (likeness == UNKNOWN_TYPE)
        return site->kind == SITE_ALLOCATION || site_is_cost(site) ? key : 0;
    key = hash_pair(key, party->marked->site_marks[index].whole);
    if (likeness == MOVED)
        return key;
    if (likeness == SAME_METHOD)
        return owner.frame != NO_FRAME ? hash_pair(key, party->marked->frame_marks[owner.frame].whole) : 0;
    if (partner == NO_FRAME)
        return 0;
    key = hash_pair(key, side == SIDE_BASE ? partner : owner.frame);
    if (likeness == SAME_FRAME)
        return key;
    if (likeness == SAME_SOURCE)
        return party->states[index].source != 0 ? hash_pair(key, party->states[index].source) : 0;
    uint32_t offset = likeness == SAME_OFFSET ? owner.first : party->frames[owner.frame].il_size - owner.first;
    return owner.first != NO_OFFSET ? hash_pair(key, offset) : 0;
}

// Of two with one key.
static bool are_alike(const struct party *base, uint32_t own, uint32_t theirs, enum resemblance likeness)
{
    const struct party *diff = base->other;
    const struct site *sites[] = {&base->sites[own], &diff->sites[theirs]};
    if (is_clearly_more(bytes_of(sites[0]), bytes_of(sites[1])) ||
        is_clearly_more(bytes_of(sites[1]), bytes_of(sites[0])))
        return false;
    if (likeness == UNKNOWN_TYPE)
        return base->marked->site_marks[own].whole == 0 || diff->marked->site_marks[theirs].whole == 0 ||
               may_box_value_of(sites[0], sites[1]) || may_box_value_of(sites[1], sites[0]);
    return likeness != MOVED || site_is_cost(sites[0]) || partner_of(base, sites[0]->place.owner.frame) == NO_FRAME ||
           partner_of(diff, sites[1]->place.owner.frame) == NO_FRAME;
}

void find_copies(struct party *party)
{
    struct keyed_sites pinned = {0};
    for (uint32_t i = 0; i < party->site_count; i++) {
        const struct site *site = &party->sites[i];
        struct il_range at = site->place.owner;
        const uint64_t key[] = {site->kind,     at.frame,       at.first, party->marked->site_marks[i].whole,
                                site->dispatch, site->in_prolog};
        party->states[i].next_copy = i;
        if (at.frame != NO_FRAME && at.first != NO_OFFSET && at.first == at.last)
            LIST_ADD(pinned) = (struct keyed_site){hash_64(key, sizeof key), SIDE_BASE, i};
    }
    keyed_sites_sort(&pinned);
    for (struct keyed_sites rest = pinned, copies[SIDE_COUNT]; keyed_sites_next(&rest, copies);)
        for (uint32_t i = 0; i < copies->count; i++)
            party->states[copies->items[i].index].next_copy = copies->items[(i + 1) % copies->count].index;
    LIST_FREE(pinned);
}

uint32_t take(struct party *party, uint32_t index)
{
    party->states[index].is_taken = true;
    uint32_t busiest = index;
    for (uint32_t i = party->states[index].next_copy; i != index; i = party->states[i].next_copy) {
        if (!party->states[i].is_taken && party->sites[i].how_often > party->sites[busiest].how_often)
            busiest = i;
        party->states[i].is_taken = true;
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
    if (site->kind != SITE_CALL && site->how_often > earlier && runs_often(site->how_often))
        diff->states[theirs].rise = words_for_rise(earlier, site->how_often);
    diff->states[theirs].counterpart = own + 1;
}

struct round {
    enum resemblance likeness;
    bool of_calls;
    bool needs_same_frequency;
};

static uint64_t key_in(struct round round, const struct party *party, enum side side, uint32_t index)
{
    const struct site *site = &party->sites[index];
    bool takes_part = !party->states[index].is_taken && (site->kind == SITE_CALL) == round.of_calls;
    uint64_t key = takes_part ? key_of(party, side, index, round.likeness) : 0;
    return key != 0 && round.needs_same_frequency ? hash_pair(key, site->how_often) : key;
}

static void take_alike(struct party *base, struct round round)
{
    const struct party *diff = base->other;
    struct keyed_sites offered = {0};
    for (uint32_t i = 0; i < diff->site_count; i++) {
        uint64_t key = key_in(round, diff, SIDE_DIFF, i);
        if (key != 0)
            LIST_ADD(offered) = (struct keyed_site){key, SIDE_DIFF, i};
    }
    keyed_sites_sort(&offered);
    // At the first of each key: how many from there on are taken.
    uint32_t *passed = must_allocate((size_t)offered.count + 1, sizeof *passed);
    for (uint32_t own = 0; own < base->site_count; own++) {
        uint64_t key = key_in(round, base, SIDE_BASE, own);
        uint32_t first = keyed_sites_find(&offered, key);
        for (uint32_t at = first + passed[first];
             at < offered.count && offered.items[at].key == key && !base->states[own].is_taken; at++) {
            uint32_t theirs = offered.items[at].index;
            if (diff->states[theirs].is_taken)
                passed[first] += at == first + passed[first];
            else if (are_alike(base, own, theirs, round.likeness))
                take_pair(base, own, theirs);
        }
    }
    free(passed);
    LIST_FREE(offered);
}

// Those that run equally often are paired first, so that two sites that change places make no rise.
void take_counterparts(struct party *base, bool of_calls)
{
    for (unsigned round = of_calls ? LIKENESS_COUNT : 0; round < 2 * LIKENESS_COUNT; round++)
        take_alike(base, (struct round){round % LIKENESS_COUNT, of_calls, round < LIKENESS_COUNT});
}
