// Which sites one side has and the other has not.
// Code that can only end in a throw does not count, and neither does what the other side reaches through a call.

#include <math.h>
#include <sys/param.h>

#include "replay/compare/changes/marked_explanation.h"

struct site_state {
    bool is_taken;   // it has a counterpart, or does not count
    const char *was; // of a call: what the other side does in its place; NULL if that is nothing to tell of
    uint64_t source; // a hash of its line's text, or 0
    uint32_t losses; // that a merged call stands for, beyond its first
    bool is_arm; // with its like, it does what the other side's do, however many they are
    bool is_paired;  // it has a counterpart
    bool has_risen;  // its counterpart runs less often, which is `earlier`
    enum how_often earlier;
};

struct party {
    const struct marked_explanation *marked;
    const struct frame *frames;
    const struct site *sites;
    uint32_t site_count;
    struct site_state *states;
    bool *is_called; // for each frame: the other side reaches it through a call
    struct party *other;
    struct call_graph *graph; // or NULL
};

#define BULK_COPY "BULK_WRITEBARRIER"
// That rounding may leave in a sum of shares, as a part of it.
#define SHARE_ERROR 1e-5F

enum {
    NOTABLE_BYTES = 32,   // fewer make no site
    UNKNOWN_BYTES = 4096, // what a size counts as that only the running code knows
};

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

static bool is_direct(const struct site *site)
{
    return site->dispatch == DISPATCH_DIRECT;
}

static uint32_t partner_of(const struct party *party, uint32_t frame)
{
    return frame != NO_FRAME ? party->marked->partners[frame] : NO_FRAME;
}

// One JIT has a helper box a Nullable, where another allocates its value.
static bool may_box_value_of(const struct site *site, const struct site *nullable)
{
    return (site->form == ALLOCATES_OBJECT || site->form == ALLOCATES_BOX) && nullable->form == ALLOCATES_BOX &&
           strncmp(nullable->name, "System.Nullable`1[", strlen("System.Nullable`1[")) == 0;
}

static uint64_t bytes_of(const struct site *site)
{
    return site->bytes > 0 ? site->bytes : UNKNOWN_BYTES;
}

static bool is_clearly_more(uint64_t bytes, uint64_t than)
{
    return bytes >= than + NOTABLE_BYTES && bytes >= than + than / 4;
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

// The JIT copies IL, as when it unrolls a loop. The copies are one site, and the one that runs most often is returned.
static uint32_t take(struct party *party, uint32_t index)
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
    diff->states[theirs].earlier = earlier;
}

// Those that run equally often are paired first, so that two sites that change places make no rise.
static void take_counterparts(struct party *base, bool of_calls)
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

// An inline or a direct call that the other side lacks.
struct loss {
    struct il_range at;
    struct mark mark;
    bool is_inline;
    bool guarded;
    bool is_local_function; // which may have been a lambda
};

// How surely a call of the other side stands in its place: 0 for not at all.
static int fitness(const struct party *party, const struct loss *loss, uint32_t index)
{
    const struct party *other = party->other;
    const struct site *call = &other->sites[index];
    // A guarded call keeps its fallback, and so has a counterpart either way.
    bool is_free = !other->states[index].is_taken || other->states[index].losses < call->merged || call->only_throws || (loss->guarded && !is_direct(call));
    if (call->kind != SITE_CALL || !is_free || (!loss->is_inline && is_direct(call)))
        return 0;
    struct mark mark = other->marked->site_marks[index];
    uint32_t partner = partner_of(party, loss->at.frame);
    bool is_near = partner != NO_FRAME && (call->place.owner.frame == partner || call->place.owner.frame == NO_FRAME);
    bool is_there = is_near && !party->marked->is_edited[loss->at.frame] &&
                    positions_agree(party->marked, loss->at, other->marked, call->place.owner, false);
    if (is_there)
        return 4;
    if (mark.whole == loss->mark.whole)
        return is_near ? 3 : 1;
    bool is_its_delegate = (loss->guarded || loss->is_local_function) && call->dispatch == DISPATCH_DELEGATE;
    return is_near && ((mark.member != 0 && mark.member == loss->mark.member && !is_direct(call)) || is_its_delegate)
               ? 2
               : 0;
}

static bool find_call_for(struct party *party, const struct loss *loss)
{
    struct party *other = party->other;
    uint32_t best = 0;
    int best_fitness = 0;
    for (uint32_t i = 0; i < other->site_count; i++) {
        int own = fitness(party, loss, i);
        if (own > best_fitness) {
            best = i;
            best_fitness = own;
        }
    }
    if (best_fitness == 0)
        return false;
    // A fallback that has another guess before it is no loss.
    const struct site *call = &other->sites[best];
    if (!call->only_throws && (!call->guarded || is_direct(call)) && other->states[best].was == NULL)
        other->states[best].was = loss->is_inline ? "inlined" : "direct";
    other->states[best].losses += other->states[best].is_taken;
    take(other, best);
    return true;
}

// Where a library was rewritten, a new inlinee most likely does the work of a call that is gone.
static bool replaces_library_call(const struct party *party, const struct frame *frame)
{
    const struct party *other = party->other;
    uint32_t partner = partner_of(party, frame->parent);
    if (partner == NO_FRAME || strcmp(party->frames[frame->parent].assembly, party->frames[0].assembly) == 0)
        return false;
    for (uint32_t i = 0; i < other->site_count; i++) {
        uint32_t holder = other->sites[i].place.within.frame;
        while (partner_of(other, holder) == NO_FRAME)
            holder = other->frames[holder].parent;
        if (other->sites[i].kind == SITE_CALL && !other->states[i].is_taken && holder == partner)
            return true;
    }
    return false;
}

static void find_lost_inlines(struct party *party)
{
    const struct marked_explanation *marked = party->marked;
    for (uint32_t i = 1; i < marked->explanation.frame_count; i++) {
        const struct frame *frame = &party->frames[i];
        struct loss loss = {frame_place(frame).owner, marked->frame_marks[i], true, frame->guarded,
                            strstr(frame->name, ">g__") != NULL};
        // The same IL has the same calls, even where the JIT merged them or left them no name.
        bool is_old = marked->partners[frame->parent] != NO_FRAME && !marked->is_edited[frame->parent];
        party->is_called[i] =
            marked->partners[i] == NO_FRAME && (party->is_called[frame->parent] || find_call_for(party, &loss) ||
                                                is_old || replaces_library_call(party, frame));
    }
    for (uint32_t i = 0; i < party->site_count; i++) {
        const struct site *site = &party->sites[i];
        party->states[i].is_taken |= party->is_called[site->place.within.frame];
        if (site->kind == SITE_CALL && is_direct(site) && !party->states[i].is_taken &&
            find_call_for(party, &(struct loss){site->place.owner, marked->site_marks[i], false, site->guarded,
                                                strstr(site->name, ">g__") != NULL}))
            take(party, i);
    }
}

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
static void take_parts_of_helpers(struct party *party)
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
        const struct summary *callee = call_graph_method(party->graph, call->callee_key);
        if (callee->name == NULL)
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
static void take_regrouped_bytes(struct party *party, enum site_kind kind)
{
    bool has_grown[HOW_OFTEN_COUNT];
    for (enum how_often how_often = 0; how_often < HOW_OFTEN_COUNT; how_often++)
        has_grown[how_often] =
            moved_bytes(party, kind, how_often) >= moved_bytes(party->other, kind, how_often) + NOTABLE_BYTES;
    for (uint32_t i = 0; i < party->site_count; i++) {
        const struct site *site = &party->sites[i];
        party->states[i].is_taken |=
            site->kind == kind && (!has_grown[site->how_often] || (site->in_prolog && !prolog_has_grown(party)));
    }
}

// A site among those of both sides that do the same.
struct member {
    uint64_t key;
    enum side side;
    uint32_t index;
};

static int compare_members(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    return a->key != b->key     ? ORDER(a->key, b->key)
           : a->side != b->side ? ORDER(a->side, b->side)
                                : ORDER(a->index, b->index);
}

// A site that is split among the arms of a branch keeps its share of the flow, and no way passes more of them.
static void take_arms_of(struct party parties[SIDE_COUNT], enum side side, const struct member *first,
                         const struct member *end)
{
    float shares[SIDE_COUNT] = {0};
    uint32_t most_before[SIDE_COUNT] = {0};
    for (const struct member *member = first; member < end; member++) {
        const struct party *party = &parties[member->side];
        if (member->side != side && !party->states[member->index].is_paired)
            continue;
        shares[member->side] += party->sites[member->index].share;
        most_before[member->side] = MAX(most_before[member->side], party->sites[member->index].like_before);
    }
    enum side other = SIDE_DIFF - side;
    if (fabsf(shares[side] - shares[other]) >= shares[other] * SHARE_ERROR || most_before[side] > most_before[other])
        return;
    for (const struct member *member = first; member < end; member++) {
        struct site_state *state = &parties[member->side].states[member->index];
        if (member->side != side)
            continue;
        state->is_arm = true;
        // A call that is paired must have a counterpart of its own, or what it reaches is new.
        state->is_paired |= !state->is_taken && parties[side].sites[member->index].kind != SITE_CALL;
        state->is_taken = true;
    }
}

static void take_arms(struct party parties[SIDE_COUNT])
{
    LIST(struct member) members = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (uint32_t i = 0; i < parties[side].site_count; i++) {
            const struct site *site = &parties[side].sites[i];
            const uint64_t key[] = {site->kind, parties[side].marked->site_marks[i].whole, site->bytes,
                                    site->how_often};
            if (is_direct(site) && !site->only_throws && !site->in_slow_copy)
                LIST_ADD(members) = (struct member){hash_64(key, sizeof key), side, i};
        }
    }
    LIST_SORT(members, compare_members);
    for (uint32_t first = 0, end = 0; first < members.count; first = end) {
        while (end < members.count && members.items[end].key == members.items[first].key)
            end++;
        for (enum side side = 0; side < SIDE_COUNT; side++)
            take_arms_of(parties, side, members.items + first, members.items + end);
    }
    LIST_FREE(members);
}

// Whether a site whose owner is not known may belong to a callee that the other side calls.
static bool may_be_called(const struct party *party, const struct site *site)
{
    struct il_range within = site->place.within;
    for (uint32_t i = 1; site->place.owner.frame != within.frame && i < party->marked->explanation.frame_count; i++) {
        bool is_owner =
            site->place.owner.frame == NO_FRAME ||
            party->marked->frame_marks[i].whole == party->marked->frame_marks[site->place.owner.frame].whole;
        struct il_range call = frame_place(&party->frames[i]).owner;
        while (call.frame != NO_FRAME && call.frame != within.frame)
            call = range_in_parent(&party->marked->explanation, call);
        if (party->is_called[i] && is_owner && call.frame != NO_FRAME &&
            (within.first == NO_OFFSET || call.first == NO_OFFSET ||
             (call.first >= within.first && call.first <= within.last)))
            return true;
    }
    return false;
}

static void follow_calls(struct explained_pair *pair, struct party parties[SIDE_COUNT])
{
    enum standing *standings[SIDE_COUNT];
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct party *party = &parties[side];
        standings[side] = must_allocate(party->site_count, sizeof(enum standing));
        for (uint32_t i = 0; i < party->site_count; i++)
            standings[side][i] = party->states[i].is_paired ? (party->states[i].is_arm ? STANDING_PAIRED_WHOLE : STANDING_PAIRED)
                                 : party->states[i].is_taken || may_be_called(party, &party->sites[i])
                                     ? STANDING_EXCUSED
                                     : STANDING_OPEN;
    }
    explained_pair_follow_calls(pair, standings);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (uint32_t i = 0; i < parties[side].site_count; i++)
            if (standings[side][i] == STANDING_PAIRED && !parties[side].states[i].is_taken)
                take(&parties[side], i);
        free(standings[side]);
    }
}

static void add_leftovers(struct explained_pair *pair, struct party *party, enum side side,
                          const struct string_table *refusals)
{
    for (uint32_t i = 0; i < party->site_count; i++) {
        const struct site *site = &party->sites[i];
        if (party->states[i].has_risen) {
            explained_pair_add_site(pair, side, site, words_for_rise(party->states[i].earlier, site->how_often));
        } else if (site->kind == SITE_CALL ? party->states[i].was != NULL
                                           : !party->states[i].is_taken && !may_be_called(party, site)) {
            struct site told = party->sites[site->kind == SITE_CALL ? i : take(party, i)];
            const char *first_refusal = side == SIDE_DIFF ? refusals_find_first(refusals, site) : NULL;
            told.reason = first_refusal != NULL ? first_refusal : site->reason;
            explained_pair_add_site(pair, side, &told, party->states[i].was);
        }
    }
}

static struct party party_of(const struct marked_explanation *marked, struct symbols *symbols, struct party *other)
{
    const struct explanation *explanation = &marked->explanation;
    struct party party = {
        .marked = marked,
        .frames = explanation->frames,
        .sites = explanation->sites,
        .site_count = explanation->site_count,
        .states = must_allocate((size_t)explanation->site_count + 1, sizeof *party.states),
        .is_called = must_allocate(explanation->frame_count, sizeof(bool)),
        .other = other,
    };
    for (uint32_t i = 0; i < party.site_count; i++) {
        struct il_range owner = party.sites[i].place.owner;
        struct source_place place;
        bool is_needed = owner.frame != NO_FRAME && marked->is_edited[owner.frame];
        const char *text = is_needed && sources_find(symbols, explanation, owner, &place)
                               ? source_line_text(&place, place.line)
                               : NULL;
        party.states[i].is_taken = party.sites[i].only_throws || party.sites[i].in_slow_copy;
        if (text != NULL) {
            text += strspn(text, " \t");
            party.states[i].source = hash_64(text, strlen(text));
        }
    }
    return party;
}

void explained_pair_find_sites(struct explained_pair *pair, const struct string_table *refusals)
{
    struct party parties[SIDE_COUNT];
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        parties[side] = party_of(&pair->sides[side], pair->symbols, &parties[SIDE_DIFF - side]);
        parties[side].graph = pair->circumstances != NULL ? pair->circumstances->graphs[side] : NULL;
    }
    take_counterparts(&parties[SIDE_BASE], true);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        find_lost_inlines(&parties[side]);
    take_counterparts(&parties[SIDE_BASE], false);
    take_arms(parties);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        take_parts_of_helpers(&parties[side]);
        take_regrouped_bytes(&parties[side], SITE_STRUCT_COPY);
        take_regrouped_bytes(&parties[side], SITE_ZEROING);
    }
    if (pair->circumstances != NULL)
        follow_calls(pair, parties);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        add_leftovers(pair, &parties[side], side, refusals);
        free(parties[side].states);
        free(parties[side].is_called);
    }
    explained_pair_find_helpers(pair);
}
