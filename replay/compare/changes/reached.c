// What one side reaches through its calls and the other does not.
//
// A call that both sides make is passed over if its callee is compared too, since a change is told of there. Any other
// callee of the user's is opened, as if inlined, so that code which was extracted or inlined by hand cancels.
#include "replay/compare/changes/ledger.h"
#include "replay/compare/changes/parties.h"
#include "replay/compare/changes/ways.h"

enum {
    ENTRY_LIMIT = 2048, // beyond which callees are no longer opened, and count by their allocations' types alone
};

struct inquiry {
    struct explained_pair *pair;
    const struct circumstances *circumstances;
    struct party *parties;
    struct reach reaches[SIDE_COUNT];
    struct ledger_side sides[SIDE_COUNT];
    bool weighs_ways;
    bool mixes_calls; // see call_identity
};

static bool is_call(const struct ledger_entry *entry)
{
    return entry->sight.site.kind == SITE_CALL;
}

// Whether the matching of the two sides' own sites has seen it, and will tell of it.
static bool is_matched_already(const struct ledger_entry *entry)
{
    return entry->sight.visit == 0 && !entry->is_merged;
}

static void add_entry(struct inquiry *it, enum side side, struct ledger_entry entry, struct sight sight)
{
    entry.sight = sight;
    entry.is_cancelled = entry.is_paired;
    entry.counterpart = 0;
    entry.name = sight.visit == 0 ? it->pair->sides[side].site_marks[entry.root].whole
                 : sight.site.kind == SITE_CALL
                     ? 0
                     : mark_of(sight.site.name, side == SIDE_BASE ? &it->circumstances->renames : NULL).whole;
    LIST_ADD(it->sides[side]) = entry;
}

// Either those that the matching has paired, or the rest and all calls.
static void add_own_sites(struct inquiry *it, enum side side, bool paired)
{
    const struct party *party = &it->parties[side];
    const struct explanation *explanation = &it->pair->sides[side].explanation;
    struct reach *reach = &it->reaches[side];
    struct distinct_sites sites = explanation_distinct_sites(explanation, true);
    LIST_EACH (each, sites) {
        const struct site *site = *each;
        uint32_t root = (uint32_t)(site - explanation->sites);
        const struct site_state *state = &party->states[root];
        struct ledger_entry entry = {.root = root, .cause = site->id, .is_in_new_code = true};
        entry.is_merged = each > sites.items && each[-1] == site;
        entry.is_excused = site->guarded || (state->is_paired ? entry.is_merged && state->is_arm
                                                              : state->is_taken || may_be_called(party, site));
        entry.is_paired = site->kind != SITE_CALL && !entry.is_merged && state->is_paired;
        if (entry.is_paired == paired)
            add_entry(it, side, entry, reach_see(reach, 0, call_graph_summarize(reach->graph, explanation, site)));
    }
    LIST_FREE(sites);
}

// An excused call must not use up the counterpart of another, so the two sorts meet only in the last round.
static uint64_t call_identity(const struct ledger_entry *entry, uint64_t callee, const struct inquiry *it)
{
    return callee == 0 || entry->scope != 0 ? 0 : hash_pair(callee, !it->mixes_calls && entry->is_excused);
}

static uint64_t by_callee(const struct ledger_entry *entry, enum side side, const void *inquiry)
{
    const struct summary *callee = entry->sight.site.callee;
    callee = side == SIDE_BASE && callee != NULL && callee->partner != NULL ? callee->partner : callee;
    return call_identity(entry, callee != NULL ? callee->key : 0, inquiry);
}

// Of several calls of one method, the one that left its test must be the one that is told of.
static uint64_t by_callee_and_way(const struct ledger_entry *entry, enum side side, const void *inquiry)
{
    uint64_t callee = by_callee(entry, side, inquiry);
    if (callee == 0)
        return 0;
    struct way way = way_to(&((const struct inquiry *)inquiry)->reaches[side], &entry->sight);
    return hash_pair(hash_pair(callee, way_hash(&way)), hash_64(entry->sight.site.path.passes, TRACKED_ARGUMENTS));
}

static uint64_t by_callee_name(const struct ledger_entry *entry, enum side side, const void *inquiry)
{
    (void)side;
    const char *name = entry->sight.site.name;
    return call_identity(entry,
                         !is_call(entry)    ? 0
                         : entry->name != 0 ? entry->name
                                            : hash_64(name, strlen(name)),
                         inquiry);
}

// Whether what the call reaches may run more often than it did, although the call is of the same class.
static bool has_wider_way(const struct inquiry *it, const struct sight *base, const struct sight *diff)
{
    struct way earlier = way_to(&it->reaches[SIDE_BASE], base), now = way_to(&it->reaches[SIDE_DIFF], diff);
    return runs_often(diff->how_often) &&
           (earlier.rounds != now.rounds ||
            (now.is_sure && (earlier.is_sure ? way_may_have_left_test(&earlier, &now) : way_includes(&earlier, &now))));
}

// What is rare in a callee's own comparison runs in each such call: its lazy field was emptied, or is a new object's.
static bool refills_in_compared(const struct summary_site *call)
{
    struct summary *callee = call->callee;
    if (callee == NULL || callee->partner == NULL)
        return false;
    bool has_fresh = memchr(call->path.owners, OWNER_FRESH, TRACKED_ARGUMENTS) != NULL && summary_has_code(callee);
    if (has_fresh)
        call_graph_settle_summary(callee->graph, callee);
    for (uint32_t i = 0; has_fresh && i < callee->guard_count; i++) {
        const struct guard *guard = &callee->guards[i];
        if (guard->how_often == RUNS_ONCE && guard->owner < TRACKED_ARGUMENTS &&
            call->path.owners[guard->owner] == OWNER_FRESH)
            return true;
    }
    return call->path.emptied != 0;
}

static bool has_lost_constant(const struct inquiry *it, const struct sight *base, const struct sight *diff)
{
    for (unsigned i = 0; i < TRACKED_ARGUMENTS; i++) {
        uint8_t earlier = reach_constant(&it->reaches[SIDE_BASE], base, i);
        if (earlier != PASSES_ANYTHING && earlier != diff->site.path.passes[i] &&
            earlier != reach_constant(&it->reaches[SIDE_DIFF], diff, i))
            return true;
    }
    return false;
}

// What the site is sure to call, if that was only recorded for being called. Nobody else compares it.
static struct summary *mere_callee(const struct call_graph *graph, const struct summary_site *site)
{
    struct summary *callee = site->has_sure_target ? graph->targets.items[site->targets.first].method : site->callee;
    return callee != NULL && callee->partner == NULL && summary_has_code(callee) && callee->is_callee ? callee : NULL;
}

static void note_kept_call(struct ledger_entry *base, struct ledger_entry *diff, void *inquiry)
{
    const struct inquiry *it = inquiry;
    struct summary *callees[] = {base->sight.site.callee, diff->sight.site.callee};
    bool can_follow = summary_has_code(callees[SIDE_BASE]) && summary_has_code(callees[SIDE_DIFF]);
    const struct summary *kept = mere_callee(it->reaches[SIDE_DIFF].graph, &diff->sight.site);
    if (kept != NULL && mere_callee(it->reaches[SIDE_BASE].graph, &base->sight.site) != NULL) {
        base->scope = diff->scope = hash_pair(kept->key, diff->sight.site.id + diff->root);
        base->stays_open = diff->stays_open = true;
    }
    // What runs more often than it did, or now fills a new object or a copy, is followed on both sides for its cost.
    for (unsigned i = 0; can_follow && i < TRACKED_ARGUMENTS; i++)
        diff->has_risen |=
            diff->sight.site.path.owners[i] == OWNER_FRESH && base->sight.site.path.owners[i] != OWNER_FRESH;
    diff->has_risen |= can_follow && ((diff->sight.site.path.emptied != 0 && base->sight.site.path.emptied == 0) ||
                                      refills_in_compared(&diff->sight.site));
    diff->has_risen |= it->weighs_ways && (has_wider_way(it, &base->sight, &diff->sight) ||
                                           (can_follow && has_lost_constant(it, &base->sight, &diff->sight)));
    if (diff->has_risen &&
        (can_follow || summary_has_code(callees[SIDE_BASE]) == summary_has_code(callees[SIDE_DIFF]))) {
        base->scope = diff->scope = 0;
        diff->counterpart = 0;
        base->stays_open = diff->stays_open = true;
    }
    diff->has_risen = false;
}

static void cancel_calls(struct inquiry *it)
{
    ledger_cancel(it->sides, by_callee_and_way, MATCH_AS_OFTEN, note_kept_call, it);
    ledger_cancel(it->sides, by_callee, MATCH_RISEN, note_kept_call, it);
    ledger_cancel(it->sides, by_callee_name, MATCH_RISEN, note_kept_call, it);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        LIST_EACH (entry, it->sides[side]) {
            entry->is_cancelled &= !entry->stays_open;
            entry->stays_open = false;
        }
    }
}

static bool is_on_its_own_way(const struct reach *reach, const struct sight *call)
{
    for (uint32_t at = call->visit; at != NONE; at = reach->visits.items[at].call.visit)
        if (reach->visits.items[at].method->key == call->site.callee->key)
            return true;
    return false;
}

static void open_callee(struct inquiry *it, enum side side, struct ledger_entry entry, const struct sight *call)
{
    const struct summary *callee = call->site.callee;
    uint32_t visit = reach_enter(&it->reaches[side], call);
    bool *repeats = must_allocate((size_t)callee->site_count + 1, sizeof *repeats);
    forget_changing_constants(&it->reaches[side], visit);
    find_recursive_sites(&it->reaches[side], visit, repeats);
    for (uint32_t i = 0; i < callee->site_count; i++) {
        struct sight sight = reach_see(&it->reaches[side], visit, callee->sites[i]);
        if (sight.how_often == RUNS_EVERY_CALL && repeats[i])
            sight.how_often = RUNS_IN_LOOP;
        sight.site.path.has_open_loop |= repeats[i];
        entry.cause = entry.is_in_new_code ? callee->sites[i].id : entry.cause;
        add_entry(it, side, entry, sight);
    }
    free(repeats);
}

static bool was_visited(const struct reach *reach, const struct summary *method)
{
    LIST_EACH (visit, reach->visits)
        if (visit->method == method)
            return true;
    return false;
}

// Whether the side enumerates something, and has no direct call of the body, which would be opened as any other.
static bool runs_indirectly(const struct ledger_side *entries, const struct summary *body)
{
    bool enumerates = false;
    LIST_EACH (entry, *entries) {
        const struct summary_site *site = &entry->sight.site;
        if (site->callee == body)
            return false;
        const char *parameters = strchrnul(site->name, '(');
        enumerates |= is_call(entry) &&
                      (strstr(site->name, ":MoveNext(") != NULL ||
                       memmem(parameters, strcspn(parameters, ")"), "IEnumerable", strlen("IEnumerable")) != NULL);
    }
    return enumerates;
}

// An iterator's body is called through an interface. What it does is no finding, but may have moved in or out of it.
static void add_iterator_bodies(struct inquiry *it, enum side side, uint32_t first)
{
    for (uint32_t i = first, end = it->sides[side].count; i < end; i++) {
        struct ledger_entry entry = it->sides[side].items[i];
        struct sight call = entry.sight;
        struct summary *body = call.site.kind == SITE_ALLOCATION && runs_often(call.how_often)
                                   ? call_graph_iterator_body(it->reaches[side].graph, call.site.name)
                                   : NULL;
        // GetEnumerator has a site for a copy of the iterator, which does not run it a second time.
        if (body == NULL || was_visited(&it->reaches[side], body) || !runs_indirectly(&it->sides[side], body))
            continue;
        call.site.callee = body;
        call.site.name = body->name;
        entry.is_excused = true;
        entry.is_in_new_code = false;
        open_callee(it, side, entry, &call);
    }
}

// Returns whether there were any.
static bool open_own_callees(struct inquiry *it, enum side side, bool only_unpaired)
{
    bool has_opened = false;
    struct reach *reach = &it->reaches[side];
    struct ledger_side *entries = &it->sides[side];
    for (uint32_t i = 0, end = entries->count; i < end && entries->count < ENTRY_LIMIT; i++) {
        struct ledger_entry call = entries->items[i];
        struct summary *callee = call.sight.site.callee;
        if (call.is_cancelled || call.scope != 0 || !summary_has_code(callee) || !reach_is_own(reach, callee))
            continue;
        bool is_unpaired = callee->partner == NULL && !callee->is_callee;
        if (only_unpaired && !is_unpaired)
            continue;
        entries->items[i].is_cancelled = has_opened = true;
        if (is_on_its_own_way(reach, &call.sight))
            continue;
        call.is_in_new_code &= is_unpaired;
        uint32_t first = entries->count;
        open_callee(it, side, call, &call.sight);
        add_iterator_bodies(it, side, first);
    }
    return has_opened;
}

// What only one side has is opened first, since the calls in it may cancel the others.
static bool open_next_callees(struct inquiry *it)
{
    bool has_opened = false;
    for (int only_unpaired = 1; only_unpaired >= 0 && !has_opened; only_unpaired--)
        for (enum side side = 0; side < SIDE_COUNT; side++)
            has_opened |= open_own_callees(it, side, only_unpaired);
    return has_opened;
}

static const struct sight *counterpart_of(const struct inquiry *it, const struct ledger_entry *entry)
{
    return &it->sides[SIDE_BASE].items[entry->counterpart - 1].sight;
}

static void add_change(struct inquiry *it, enum side side, const struct ledger_entry *entry, struct change_list *list)
{
    struct explained_pair *pair = it->pair;
    const struct explanation *explanation = &pair->sides[side].explanation;
    const struct site *root = &explanation->sites[entry->root];
    struct chain chain = {0};
    struct site site = sight_as_site(&it->reaches[side], explanation, root, &entry->sight, &chain);
    site.id = hash_pair(root->id, entry->cause);
    struct change change = change_of_site(
        pair->result, pair->symbols, explanation, &site, &chain,
        entry->has_risen ? words_for_rise(counterpart_of(it, entry)->how_often, site.how_often) : entry->rise, side);
    change.cause = entry->cause != root->id ? entry->cause : 0;
    LIST_ADD(*list) = change;
    LIST_FREE(chain);
}

static void follow_calls(struct inquiry *it, enum side side)
{
    struct reach *reach = &it->reaches[side];
    struct ledger_side *entries = &it->sides[side];
    for (uint32_t i = 0, end = entries->count; i < end; i++) {
        struct ledger_entry call = entries->items[i];
        if (call.is_cancelled || !is_call(&call))
            continue;
        entries->items[i].is_cancelled = true;
        bool is_kept = call.scope != 0;
        reach_follow(reach, call.sight, (struct following_rules){.stops_at_compared = is_kept, .skips_rare = is_kept});
        LIST_EACH (sight, reach->unfollowed)
            if (runs_often(sight->how_often))
                entries->items[i].unfollowed += hash_64(sight->site.name, strlen(sight->site.name));
        LIST_EACH (sight, reach->allocations) {
            struct ledger_entry entry = call;
            entry.cause = is_kept ? sight->site.id : call.cause;
            entry.is_excused &= !is_kept;
            add_entry(it, side, entry, *sight);
        }
        bool has_finding = reach->allocations.count > 0 && runs_often(reach->allocations.items->how_often);
        struct change_list *unfollowed = &it->pair->changes->unfollowed;
        if (side == SIDE_BASE || is_kept || call.is_excused || has_finding || reach->unfollowed.count == 0 ||
            !runs_often(reach->unfollowed.items->how_often) || (!call.is_in_new_code && call.sight.visit > 0))
            continue;
        call.sight = reach->unfollowed.items[0];
        add_change(it, side, &call, unfollowed);
    }
}

enum {
    ANY_TYPE = 1,
    ONLY_REACHED = 2,
    ONLY_UNNAMED = 4,
};

// Shared generic code has no names for its types, and neither has the runtime's own allocator.
static bool is_unnamed(const struct summary_site *site)
{
    return site->name[0] == '\0' || strstr(site->name, "__Canon") != NULL;
}

static uint64_t by_kind(const struct ledger_entry *entry, enum side side, const void *round)
{
    unsigned rules = ((const unsigned *)round)[side];
    const struct summary_site *site = &entry->sight.site;
    if (((rules & ONLY_REACHED) && is_matched_already(entry)) || ((rules & ONLY_UNNAMED) && !is_unnamed(site)))
        return 0;
    return hash_pair(hash_pair(entry->scope, site->kind),
                     rules & ANY_TYPE ? site->form == ALLOCATES_ARRAY : entry->name);
}

// Two JITs may inline other parts of a callee, and so name its types otherwise.
static uint64_t by_scope(const struct ledger_entry *entry, enum side side, const void *state)
{
    (void)side, (void)state;
    return entry->scope;
}

// Of what a call allocates rarely there is only an example, and the sides may have come upon different ones.
static uint64_t by_rarity(const struct ledger_entry *entry, enum side side, const void *state)
{
    (void)side, (void)state;
    return entry->sight.site.kind == SITE_ALLOCATION && entry->sight.visit > 0 && !runs_often(entry->sight.how_often);
}

static void cancel_sites(struct inquiry *it)
{
    static unsigned rounds[][SIDE_COUNT] = {
        {ONLY_REACHED, 0},
        {0, ONLY_REACHED},
        {ANY_TYPE | ONLY_REACHED, ANY_TYPE | ONLY_UNNAMED},
        {ANY_TYPE | ONLY_REACHED | ONLY_UNNAMED, ANY_TYPE},
        {ANY_TYPE, ANY_TYPE | ONLY_REACHED | ONLY_UNNAMED},
        {ANY_TYPE | ONLY_UNNAMED, ANY_TYPE | ONLY_REACHED},
    };
    for (size_t i = 0; i < COUNT_OF(rounds); i++)
        ledger_cancel(it->sides, by_kind, MATCH_AT_MOST_AS_OFTEN, NULL, rounds[i]);
    for (size_t i = 0; i < 2; i++)
        ledger_cancel(it->sides, by_kind, MATCH_RISEN, NULL, rounds[i]);
    ledger_cancel(it->sides, by_rarity, MATCH_RISEN, NULL, NULL);
    if (it->circumstances->jit_differs)
        ledger_cancel(it->sides, by_scope, MATCH_AT_MOST_AS_OFTEN, NULL, NULL);
}

static struct sight own_sight(struct inquiry *it, enum side side, uint32_t site)
{
    struct reach *reach = &it->reaches[side];
    return reach_see(
        reach, 0,
        call_graph_summarize(reach->graph, &it->pair->sides[side].explanation, &it->parties[side].sites[site]));
}

static void cancel_arms(struct inquiry *it)
{
    struct new_arms arms = {it->sides, it->reaches, &it->circumstances->renames};
    LIST_EACH (kept, it->sides[SIDE_DIFF]) {
        // What is behind a call that both sides make pays as that call.
        if (kept->counterpart != 0 && (is_call(kept) || kept->scope == 0))
            new_arms_pay(&arms, counterpart_of(it, kept), &kept->sight);
    }
    const struct party *diff = &it->parties[SIDE_DIFF];
    for (uint32_t i = 0; i < diff->site_count; i++) {
        if (diff->sites[i].kind != SITE_ALLOCATION || diff->states[i].counterpart == 0)
            continue;
        struct sight earlier = own_sight(it, SIDE_BASE, diff->states[i].counterpart - 1),
                     kept = own_sight(it, SIDE_DIFF, i);
        new_arms_pay(&arms, &earlier, &kept);
    }
}

// The matching tells of a rise in the own sites, at whichever of their copies it has paired.
static void weigh_ways(struct inquiry *it)
{
    for (enum side side = 0; side < SIDE_COUNT; side++)
        add_own_sites(it, side, true);
    ledger_weigh_ways(it->sides, it->reaches);
    struct site_state *states = it->parties[SIDE_DIFF].states;
    LIST_EACH (entry, it->sides[SIDE_DIFF]) {
        if (!is_matched_already(entry) || (entry->rise == NULL && !entry->is_rolled))
            continue;
        for (uint32_t i = states[entry->root].next_copy; i != entry->root; i = states[i].next_copy)
            states[i].rise = NULL;
        states[entry->root].rise = entry->rise;
        entry->rise = NULL;
    }
}

// One side inlines what the other calls, and they may judge its inside otherwise. So only the call counts: it came into
// a loop, or an edit took it from behind a test.
static bool has_call_risen(const struct inquiry *it, const struct ledger_entry *entry)
{
    const struct party *diff = &it->parties[SIDE_DIFF];
    const struct site *root = &diff->sites[entry->root];
    const struct sight *earlier = counterpart_of(it, entry);
    struct way before = way_to(&it->reaches[SIDE_BASE], earlier), now = way_to(&it->reaches[SIDE_DIFF], &entry->sight);
    // An unrolled loop is only in the IL.
    if (earlier->how_often == RUNS_EVERY_CALL)
        return root->in_loop || now.rounds > before.rounds;
    return earlier->how_often == RUNS_ONCE && diff->marked->is_edited[holder_of(&root->place)] && before.is_sure &&
           now.is_sure && way_includes(&before, &now) && !way_includes(&now, &before);
}

// Whether the other side inlines the callee, and so keeps the object on the stack or does without it.
static bool is_spared_by_inline(const struct party *other, const struct ledger_entry *entry)
{
    const struct summary_site *site = &entry->sight.site;
    uint64_t spared = 0;
    for (uint32_t i = 0; i < other->marked->explanation.frame_count; i++)
        spared |= other->is_called[i] ? other->frames[i].spared : 0;
    return site->kind == SITE_ALLOCATION && entry->sight.visit > 0 && runs_often(entry->sight.how_often) &&
           (spared & (is_unnamed(site) ? UINT64_MAX : type_bit(site->name))) != 0;
}

// Other costs are told of where they stand, unless that is in code which nothing is compared with. Of what both sides
// do, only a call that came into a loop is news.
static bool is_finding(const struct inquiry *it, enum side side, const struct ledger_entry *entry)
{
    const struct site *root = &it->pair->sides[side].explanation.sites[entry->root];
    if (is_call(entry) || (entry->sight.site.kind != SITE_ALLOCATION && !entry->is_in_new_code))
        return false;
    if (entry->rise != NULL)
        return !root->guarded;
    if (entry->has_risen)
        return !entry->is_excused || (has_call_risen(it, entry) && !root->guarded);
    return !entry->is_cancelled && !is_matched_already(entry) &&
           (!entry->is_excused || (!root->guarded && is_spared_by_inline(it->parties[side].other, entry)));
}

static int by_cause(const void *left, const void *right)
{
    const struct ledger_entry *a = *(const struct ledger_entry *const *)left,
                              *b = *(const struct ledger_entry *const *)right;
    bool often[] = {runs_often(a->sight.how_often), runs_often(b->sight.how_often)};
    bool allowed[] = {allowance_of(&a->sight) != NULL, allowance_of(&b->sight) != NULL};
    return a->root != b->root         ? ORDER(a->root, b->root)
           : a->cause != b->cause     ? ORDER(a->cause, b->cause)
           : often[0] != often[1]     ? ORDER(often[1], often[0])
           : allowed[0] != allowed[1] ? ORDER(allowed[0], allowed[1])
                                      : ORDER(a, b);
}

// A call that reaches many types is one finding.
static void add_findings(struct inquiry *it, enum side side)
{
    LIST(const struct ledger_entry *) findings = {0};
    LIST_EACH (entry, it->sides[side]) {
        if (is_matched_already(entry) && entry->is_cancelled && !is_call(entry) &&
            !it->parties[side].states[entry->root].is_taken)
            take(&it->parties[side], entry->root);
        if (is_finding(it, side, entry))
            LIST_ADD(findings) = entry;
    }
    LIST_SORT(findings, by_cause);
    LIST_EACH (each, findings)
        if (each == findings.items || each[-1]->root != (*each)->root || each[-1]->cause != (*each)->cause)
            add_change(it, side, *each, &it->pair->changes->sites[side]);
    LIST_FREE(findings);
}

void explained_pair_follow_calls(struct explained_pair *pair, struct party parties[SIDE_COUNT], bool weighs_ways)
{
    struct inquiry it = {pair, pair->circumstances, parties, .weighs_ways = weighs_ways};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        reach_begin(&it.reaches[side], it.circumstances->graphs[side], &pair->sides[side].explanation);
        add_own_sites(&it, side, false);
        add_iterator_bodies(&it, side, 0);
    }
    do
        cancel_calls(&it);
    while (open_next_callees(&it));
    it.mixes_calls = true;
    cancel_calls(&it);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        follow_calls(&it, side);
    cancel_sites(&it);
    cancel_arms(&it);
    excuse_presizing(pair, it.sides, it.reaches);
    if (it.circumstances->framework_differs)
        excuse_other_framework(pair, it.sides, it.reaches);
    if (weighs_ways)
        weigh_ways(&it);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        add_findings(&it, side);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        reach_free(&it.reaches[side]);
        LIST_FREE(it.sides[side]);
    }
}

// A type is listed once for each comment that allows it. But no comment makes a method differ.
static bool stands_for_its_type(const struct sights *all, const struct sight *sight)
{
    LIST_EACH (other, *all)
        if (other->site.name == sight->site.name &&
            (other->how_often != sight->how_often ? other->how_often > sight->how_often : other < sight))
            return false;
    return true;
}

// Of how often each of its sites runs, and of the types that each call allocates and how often, in any order.
static uint64_t hash_of_reach(const struct circumstances *circumstances, enum side side, struct summary *method,
                              const struct summary *diff)
{
    struct reach reach = {0};
    uint64_t sum = 0;
    for (uint32_t i = 0; i < method->site_count; i++) {
        reach_begin_at(&reach, circumstances->graphs[side], method);
        struct sight call = reach_see(&reach, 0, method->sites[i]);
        // A callee may no longer fill the field that the site is there to fill.
        sum += !circumstances->jit_differs && call.site.kind <= SITE_ALLOCATION && runs_often(call.how_often);
        bool refills = call.site.callee != NULL && i < diff->site_count && refills_in_compared(&diff->sites[i]);
        if (!runs_often(call.how_often) || (!refills && mere_callee(circumstances->graphs[side], &call.site) == NULL))
            continue;
        reach_follow(&reach, call, (struct following_rules){.stops_at_compared = !refills, .skips_rare = true});
        LIST_EACH (sight, reach.allocations) {
            if (circumstances->jit_differs && sight > reach.allocations.items)
                break;
            if (runs_often(sight->how_often) &&
                (circumstances->jit_differs || stands_for_its_type(&reach.allocations, sight)))
                sum += circumstances->jit_differs
                           ? 1
                           : hash_pair(
                                 sight->how_often,
                                 mark_of(sight->site.name, side == SIDE_BASE ? &circumstances->renames : NULL).whole);
        }
    }
    reach_free(&reach);
    return sum;
}

bool callees_allocate_otherwise(const struct circumstances *circumstances, struct summary *base, struct summary *diff)
{
    // Both are asked for at once.
    bool has_base = summary_has_code(base), has_diff = summary_has_code(diff);
    if (!has_base || !has_diff)
        return false;
    call_graph_settle_summary(circumstances->graphs[SIDE_BASE], base);
    call_graph_settle_summary(circumstances->graphs[SIDE_DIFF], diff);
    return hash_of_reach(circumstances, SIDE_BASE, base, diff) != hash_of_reach(circumstances, SIDE_DIFF, diff, diff);
}
