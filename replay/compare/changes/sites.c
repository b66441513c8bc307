// Which allocations, range checks and calls one side has and the other has not.
// Code that can only end in a throw does not count, and neither does what the other side reaches through a call.

#include "replay/compare/changes/marked_explanation.h"

struct site_state {
    bool is_taken;   // it has a counterpart, or does not count
    const char *was; // of a call: what the other side does in its place; NULL if that is nothing to tell of
    uint64_t source; // a hash of its line's text, or 0
};

struct party {
    const struct marked_explanation *marked;
    const struct frame *frames;
    const struct site *sites;
    uint32_t site_count;
    struct site_state *states;
    bool *is_called; // for each frame: the other side reaches it through a call
    struct party *other;
};

// Counterparts are looked for in this order.
enum likeness {
    SAME_SOURCE,
    SAME_OFFSET,
    SAME_OFFSET_FROM_END,
    SAME_FRAME,
    SAME_METHOD,
    MOVED,        // one of them is in IL that the other side lacks, or nobody knows where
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

static bool are_alike(const struct party *base, uint32_t own, uint32_t theirs, enum likeness likeness)
{
    const struct party *diff = base->other;
    const struct site *sites[] = {&base->sites[own], &diff->sites[theirs]};
    uint64_t names[] = {base->marked->site_marks[own].whole, diff->marked->site_marks[theirs].whole};
    if (sites[0]->kind != sites[1]->kind || (sites[0]->kind == SITE_CALL && is_direct(sites[0]) != is_direct(sites[1])))
        return false;
    if (likeness == UNKNOWN_TYPE)
        return sites[0]->kind == SITE_ALLOCATION &&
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
        return partner == NO_FRAME || partner_of(diff, owners[1].frame) == NO_FRAME;
    default:
        return true;
    }
}

// The JIT copies IL, as when it clones a loop. The copies are one site.
static void take(struct party *party, uint32_t index)
{
    const struct site *site = &party->sites[index];
    struct il_range at = site->place.owner;
    party->states[index].is_taken = true;
    for (uint32_t i = 0; i < party->site_count && at.frame != NO_FRAME && at.first != NO_OFFSET && at.first == at.last;
         i++) {
        party->states[i].is_taken |= party->sites[i].kind == site->kind &&
                                     memcmp(&party->sites[i].place.owner, &at, sizeof at) == 0 &&
                                     party->marked->site_marks[i].whole == party->marked->site_marks[index].whole &&
                                     party->sites[i].dispatch == site->dispatch;
    }
}

static void take_counterparts(struct party *base, bool of_calls)
{
    for (enum likeness likeness = 0; likeness < LIKENESS_COUNT; likeness++) {
        for (uint32_t own = 0; own < base->site_count; own++) {
            if ((base->sites[own].kind == SITE_CALL) != of_calls)
                continue;
            for (uint32_t theirs = 0; theirs < base->other->site_count && !base->states[own].is_taken; theirs++) {
                if (!base->other->states[theirs].is_taken && are_alike(base, own, theirs, likeness)) {
                    take(base, own);
                    take(base->other, theirs);
                }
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
};

// How surely a call of the other side stands in its place: 0 for not at all.
static int fitness(const struct party *party, const struct loss *loss, uint32_t index)
{
    const struct party *other = party->other;
    const struct site *call = &other->sites[index];
    // A guarded call keeps its fallback, and so has a counterpart either way.
    bool is_free = !other->states[index].is_taken || call->only_throws || (loss->guarded && !is_direct(call));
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
    bool is_its_delegate = loss->guarded && call->dispatch == DISPATCH_DELEGATE;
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
        struct loss loss = {frame_place(frame).owner, marked->frame_marks[i], true, frame->guarded};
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
            find_call_for(party, &(struct loss){site->place.owner, marked->site_marks[i], false, site->guarded}))
            take(party, i);
    }
}

// One JIT leaves the check of an array of references to a helper, where another has it in the code.
static void take_checks_of_helpers(struct party *party)
{
    const struct explanation *own = &party->marked->explanation;
    const struct explanation *theirs = &party->other->marked->explanation;
    uint32_t surplus =
        theirs->helper_check_count > own->helper_check_count ? theirs->helper_check_count - own->helper_check_count : 0;
    for (uint32_t check = 0; check < theirs->helper_check_count && surplus > 0; check++) {
        uint32_t frame = theirs->helper_checks[check].owner.frame;
        for (uint32_t i = 0; i < party->site_count; i++) {
            uint32_t owner = party->sites[i].place.owner.frame;
            if (party->sites[i].kind == SITE_RANGE_CHECK && !party->states[i].is_taken &&
                (frame == NO_FRAME || owner == NO_FRAME || partner_of(party, owner) == frame)) {
                take(party, i);
                surplus--;
                break;
            }
        }
    }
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

static void add_leftovers(struct explained_pair *pair, struct party *party, enum side side,
                          const struct string_table *refusals)
{
    for (uint32_t i = 0; i < party->site_count; i++) {
        const struct site *site = &party->sites[i];
        if (site->kind == SITE_CALL ? party->states[i].was != NULL
                                    : !party->states[i].is_taken && !may_be_called(party, site)) {
            struct site told = *site;
            const char *first_refusal = side == SIDE_DIFF ? refusals_find_first(refusals, site) : NULL;
            told.reason = first_refusal != NULL ? first_refusal : site->reason;
            explained_pair_add_site(pair, side, &told, party->states[i].was);
            take(party, i);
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
        party.states[i].is_taken = party.sites[i].only_throws;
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
    for (enum side side = 0; side < SIDE_COUNT; side++)
        parties[side] = party_of(&pair->sides[side], pair->symbols, &parties[SIDE_DIFF - side]);
    take_counterparts(&parties[SIDE_BASE], true);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        find_lost_inlines(&parties[side]);
    take_counterparts(&parties[SIDE_BASE], false);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        take_checks_of_helpers(&parties[side]);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        explanation_identify_sites(&pair->sides[side].explanation);
        add_leftovers(pair, &parties[side], side, refusals);
        free(parties[side].states);
        free(parties[side].is_called);
    }
}
