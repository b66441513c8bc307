// Finds the calls that stand for the other side's inlines, whose sites are then no news.
#include "replay/compare/changes/parties.h"

// An inline or a direct call that the other side lacks.
struct loss {
    struct il_range at;
    struct mark mark;
    bool is_inline;
    bool guarded;
    bool is_local_function; // which may have been a lambda
    bool needs_usual_call;  // see find_usual_inlines
};

static bool is_usual(const struct site *site)
{
    return runs_often(site->how_often) && !site->only_throws;
}

// How surely a call of the other side stands in its place: 0 for not at all.
static int fitness(const struct party *party, const struct loss *loss, uint32_t index)
{
    const struct party *other = party->other;
    const struct site *call = &other->sites[index];
    // A guarded call keeps its fallback, and so has a counterpart either way.
    bool is_free = !other->states[index].is_taken || other->states[index].losses < call->merged || call->only_throws ||
                   (loss->guarded && !is_direct(call));
    if (call->kind != SITE_CALL || !is_free || (!loss->is_inline && is_direct(call)) ||
        (loss->needs_usual_call && !is_usual(call)))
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

// An edit may have taken a call out of a handler or from behind a test, and only then is it inlined. So in edited IL, a
// rare call does not stand for an inline that has usual sites.
static bool *find_usual_inlines(const struct party *party)
{
    const struct marked_explanation *marked = party->marked;
    bool *is_usual_frame = must_allocate(marked->explanation.frame_count, sizeof(bool));
    for (uint32_t i = 0; i < party->site_count; i++)
        is_usual_frame[holder_of(&party->sites[i].place)] |= is_usual(&party->sites[i]);
    for (uint32_t i = marked->explanation.frame_count; i-- > 1;) {
        uint32_t parent = party->frames[i].parent;
        is_usual_frame[parent] |= is_usual_frame[i];
        is_usual_frame[i] &= marked->partners[parent] != NO_FRAME && marked->is_edited[parent];
    }
    return is_usual_frame;
}

static bool is_called_instead(struct party *party, uint32_t i, bool needs_usual_call)
{
    const struct marked_explanation *marked = party->marked;
    const struct frame *frame = &party->frames[i];
    // A call of it is an allocation itself, which is paired with the one in here.
    if (!party->is_called[frame->parent] && starts_with(frame->name, "System.String:FastAllocateString("))
        return false;
    struct loss loss = {
        frame_place(frame).owner, marked->frame_marks[i], true, frame->guarded, strstr(frame->name, ">g__") != NULL,
        needs_usual_call};
    // The same IL has the same calls, even where the JIT merged them or left them no name.
    bool is_old = marked->partners[frame->parent] != NO_FRAME && !marked->is_edited[frame->parent];
    return marked->partners[i] == NO_FRAME && (party->is_called[frame->parent] || find_call_for(party, &loss) ||
                                               is_old || replaces_library_call(party, frame));
}

void find_lost_inlines(struct party *party)
{
    const struct marked_explanation *marked = party->marked;
    // Those that not every call will do for choose first.
    bool *needs_usual_call = find_usual_inlines(party);
    for (uint32_t i = 1; i < marked->explanation.frame_count; i++)
        if (needs_usual_call[i])
            party->is_called[i] = is_called_instead(party, i, true);
    for (uint32_t i = 1; i < marked->explanation.frame_count; i++)
        if (!needs_usual_call[i])
            party->is_called[i] = is_called_instead(party, i, false);
    free(needs_usual_call);
    for (uint32_t i = 0; i < party->site_count; i++) {
        const struct site *site = &party->sites[i];
        party->states[i].is_taken |= party->is_called[site->place.within.frame];
        if (site->kind == SITE_CALL && is_direct(site) && !party->states[i].is_taken &&
            find_call_for(party, &(struct loss){site->place.owner, marked->site_marks[i], false, site->guarded,
                                                strstr(site->name, ">g__") != NULL, false}))
            take(party, i);
    }
}

bool may_be_called(const struct party *party, const struct site *site)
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
