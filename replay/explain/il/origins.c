// Ties each site in the code to the IL that it came from.
#include "replay/explain/analysis.h"
#include "shared/format/origin.h"
#include "shared/interface/rows.h"

// A key is a class, a callee's name or, for what the code does not name, one of these.
enum {
    KEY_INDIRECT = 1, // also the low bit of a callee's key
    KEY_CHECK,
    KEY_OBJECT,
    KEY_ARRAY,
    KEY_BOX,
};

// One name may have several handles, such as a struct's method and its unboxing stub.
static uint64_t callee_key(const struct analysis *analysis, uint64_t method, bool is_indirect)
{
    const char *name = handles_name(&analysis->handles, method);
    return (name[0] != '\0' ? hash_64(name, strlen(name)) : method) << 1 | is_indirect;
}

static void suspect_site(struct analysis *analysis, uint64_t key, uint32_t site)
{
    matching_add_suspect(&analysis->matching, key, statements_step_of_site(&analysis->statements, site), site);
}

static void suspect_operations(struct analysis *analysis, uint64_t key, enum op_kind kind)
{
    for (uint32_t step = 0; step < analysis->statements.steps.count; step++)
        if (step_op(&analysis->statements, step)->kind == kind)
            matching_add_suspect(&analysis->matching, key, step, NONE);
}

static void seek(struct analysis *analysis, uint64_t key, const struct site *site)
{
    uint32_t number = (uint32_t)(site - analysis->sites.items);
    LIST_ADD(analysis->matching.sightings) = (struct sighting){key, site->instruction, .number = number};
}

static void note_origins(struct analysis *analysis)
{
    const struct matching *matching = &analysis->matching;
    LIST_EACH (sighting, matching->sightings) {
        for (uint32_t i = 0; sighting->key != KEY_CHECK && i < sighting->suspect_count; i++) {
            uint32_t site = matching->left_sites.items[sighting->first_suspect + i];
            if (site != NONE)
                LIST_ADD(analysis->origins) =
                    (struct site_origin){sighting->number, statements_step_of_site(&analysis->statements, site)};
        }
    }
}

static void match(struct analysis *analysis)
{
    matching_run(&analysis->matching, &analysis->statements);
    note_origins(analysis);
    LIST_EACH (sighting, analysis->matching.sightings)
        analysis->sites.items[sighting->number].place = sighting->place;
    LIST_EACH (suspect, analysis->matching.suspects)
        if (suspect->site != NONE)
            analysis->facts.items[suspect->site].is_claimed |= suspect->is_certain;
}

static void forget(struct analysis *analysis)
{
    analysis->matching.sightings.count = analysis->matching.suspects.count = 0;
}

// Sites with one owner count as copies. So those that may be in any of several inlines of one method are dealt out
// among these, each to the one that has fewest. Checks are not, since the JIT drops many.
static void deal_out_owners(struct analysis *analysis)
{
    const struct matching *matching = &analysis->matching;
    uint32_t *dealt = must_allocate((size_t)analysis->trace.sites.count + 1, sizeof *dealt);
    for (int is_sure = 1; is_sure >= 0; is_sure--) {
        LIST_EACH (sighting, matching->sightings) {
            struct il_range *owner = &analysis->sites.items[sighting->number].place.owner;
            if ((sighting->suspect_count == 1) != is_sure || owner->frame == NO_FRAME || owner->first != owner->last)
                continue;
            uint32_t least = NONE;
            for (uint32_t i = 0; i < sighting->suspect_count; i++) {
                uint32_t site = matching->left_sites.items[sighting->first_suspect + i];
                least = site != NONE && (least == NONE || dealt[site] < dealt[least]) ? site : least;
            }
            if (least != NONE) {
                dealt[least]++;
                owner->frame = analysis->trace.sites.items[least].node;
            }
        }
    }
    free(dealt);
}

static bool has_inline(const struct trace *trace, uint32_t site)
{
    for (uint32_t at = trace->sites.items[site].first_callee; at != NONE; at = trace->callees.items[at].next)
        if (trace->callees.items[at].state == CALLEE_INLINED)
            return true;
    return false;
}

// Only ilc guesses without a profile. Otherwise an inline means that the JIT knew the target.
static bool may_stay_indirect(const struct analysis *analysis, uint32_t site)
{
    return dispatch_of(&analysis->trace.sites.items[site].call) != DISPATCH_DIRECT &&
           (!has_inline(&analysis->trace, site) || analysis->facts.items[site].profile.count > 0 ||
            notes_origin(&analysis->handles.context->notes).host == HOST_ILC);
}

bool analysis_is_guarded(const struct analysis *analysis, uint32_t site)
{
    const struct site_facts *facts = &analysis->facts.items[site];
    return (facts->has_indirect_call || (facts->may_have_indirect_call && facts->profile.count > 0)) &&
           (facts->has_direct_call || has_inline(&analysis->trace, site));
}

// What the JIT said of this callee at this site or, failing that, of a guess.
static void add_reason(const struct analysis *analysis, uint32_t origin, struct site *site)
{
    const struct trace *trace = &analysis->trace;
    for (uint32_t at = trace->sites.items[origin].first_callee; at != NONE; at = trace->callees.items[at].next) {
        const struct considered_callee *callee = &trace->callees.items[at];
        bool is_own = callee_key(analysis, callee->method, false) == callee_key(analysis, site->handle, false);
        if (callee->state == CALLEE_REFUSED && (is_own || site->reason[0] == '\0')) {
            site->reason = callee->reason;
            site->reason_is_of_guess = site->dispatch != DISPATCH_DIRECT && (!is_own || callee->was_found) &&
                                       strstr(callee->reason, "not direct") == NULL;
        }
    }
}

// Each field is set only when all the suspects that are left agree on it.
static void describe_call(struct analysis *analysis, const struct sighting *sighting)
{
    struct site *site = &analysis->sites.items[sighting->number];
    struct site agreed = *site;
    for (uint32_t i = 0; i < sighting->suspect_count; i++) {
        uint32_t origin = analysis->matching.left_sites.items[sighting->first_suspect + i];
        if (origin == NONE)
            return;
        const struct observed_call *call = &analysis->trace.sites.items[origin].call;
        struct site one = *site;
        if (sighting->key & KEY_INDIRECT) {
            one.handle = call->method;
            one.name = handles_name(&analysis->handles, call->method);
        }
        one.dispatch = sighting->key & KEY_INDIRECT ? dispatch_of(call) : DISPATCH_DIRECT;
        add_reason(analysis, origin, &one);
        one.guarded = analysis_is_guarded(analysis, origin);
        one.profile = sighting->suspect_count == 1 ? analysis->facts.items[origin].profile : site->profile;
        agreed = i == 0 ? one : agreed;
        agreed.name = agreed.handle == one.handle ? agreed.name : site->name;
        agreed.handle = agreed.handle == one.handle ? agreed.handle : site->handle;
        agreed.dispatch = agreed.dispatch == one.dispatch ? agreed.dispatch : site->dispatch;
        agreed.reason = strcmp(agreed.reason, one.reason) == 0 ? agreed.reason : "";
        agreed.guarded &= one.guarded;
    }
    *site = agreed;
}

static void match_calls(struct analysis *analysis)
{
    match(analysis);
    deal_out_owners(analysis);
    LIST_EACH (suspect, analysis->matching.suspects) {
        if (suspect->site == NONE)
            continue;
        struct site_facts *facts = &analysis->facts.items[suspect->site];
        facts->has_direct_call |= suspect->is_certain && !(suspect->key & KEY_INDIRECT);
        facts->has_indirect_call |= suspect->is_certain && (suspect->key & KEY_INDIRECT);
        facts->may_have_indirect_call |= suspect->is_possible && (suspect->key & KEY_INDIRECT);
    }
    LIST_EACH (sighting, analysis->matching.sightings)
        describe_call(analysis, sighting);
    forget(analysis);
}

static void place_named_calls(struct analysis *analysis)
{
    const struct trace *trace = &analysis->trace;
    for (uint32_t i = 0; i < trace->sites.count; i++) {
        const struct observed_call *call = &trace->sites.items[i].call;
        bool is_indirect = may_stay_indirect(analysis, i);
        if (call->method != 0 && (is_indirect || trace->sites.items[i].first_callee == NONE))
            suspect_site(analysis, callee_key(analysis, call->method, is_indirect), i);
    }
    LIST_EACH (callee, trace->callees)
        if (callee->state != CALLEE_INLINED)
            suspect_site(analysis, callee_key(analysis, callee->method, false), callee->site);
    LIST_EACH (site, analysis->sites) {
        if (site->handle == 0 || (site->kind != SITE_CALL && site->form != ALLOCATES_STRING))
            continue;
        // A far or a native callee is called through a register too.
        bool is_indirect = site->dispatch != DISPATCH_DIRECT &&
                           matching_has_suspect(&analysis->matching, callee_key(analysis, site->handle, true));
        site->dispatch = is_indirect ? site->dispatch : DISPATCH_DIRECT;
        seek(analysis, callee_key(analysis, site->handle, is_indirect), site);
    }
    match_calls(analysis);
}

static void name_looked_up_calls(struct analysis *analysis)
{
    LIST_EACH (site, analysis->sites) {
        if (site->kind == SITE_CALL && site->handle == 0 && site->dispatch != DISPATCH_DIRECT) {
            site->handle = analysis_looked_up_callee(analysis, site->instruction);
            site->name = handles_name(&analysis->handles, site->handle);
        }
    }
}

static void place_unnamed_calls(struct analysis *analysis)
{
    suspect_operations(analysis, KEY_INDIRECT, OP_CALL_POINTER);
    for (uint32_t i = 0; i < analysis->trace.sites.count; i++) {
        const struct observed_call *call = &analysis->trace.sites.items[i].call;
        bool is_named = !analysis->listing.is_arm && (call->route == ROUTE_VTABLE || call->is_delegate_invoke);
        // Where the JIT inlines, it gives a verdict on every call but those that it expands.
        bool is_expanded = analysis->trace.callees.count > 0 && analysis->trace.sites.items[i].first_callee == NONE &&
                           call->route == ROUTE_STUB;
        if (may_stay_indirect(analysis, i) && !is_expanded && !is_named && !analysis->facts.items[i].has_indirect_call)
            suspect_site(analysis, KEY_INDIRECT, i);
    }
    LIST_EACH (site, analysis->sites)
        if (site->kind == SITE_CALL && site->handle == 0 && site->dispatch != DISPATCH_DIRECT)
            seek(analysis, KEY_INDIRECT, site);
    match_calls(analysis);
}

static void match_allocations(struct analysis *analysis)
{
    match(analysis);
    deal_out_owners(analysis);
    LIST_EACH (sighting, analysis->matching.sightings) {
        struct site *site = &analysis->sites.items[sighting->number];
        bool all_box = sighting->suspect_count > 0;
        uint64_t cls = 0;
        for (uint32_t i = 0; i < sighting->suspect_count; i++) {
            uint32_t origin = analysis->matching.left_sites.items[sighting->first_suspect + i];
            all_box &= trace_op(&analysis->trace, origin)->kind >= OP_BOX;
            uint64_t own = analysis->trace.sites.items[origin].cls;
            cls = i == 0 || cls == own ? own : 0;
        }
        site->form = all_box ? ALLOCATES_BOX : site->form;
        site->handle = site->handle != 0 ? site->handle : cls;
    }
    forget(analysis);
}

// Generic code has a box even where its type turns out to be a class.
static bool may_allocate(const struct trace *trace, const struct packet *value_classes, uint32_t site)
{
    enum op_kind kind = trace_op(trace, site)->kind;
    struct row answer = kind >= OP_BOX ? packet_find(value_classes, trace->sites.items[site].cls) : (struct row){0};
    if (answer.bytes != NULL && !row_number(&answer, "result"))
        return false;
    return kind > OP_NEW_OBJECT || (kind == OP_NEW_OBJECT && !trace->sites.items[site].call.of_value_class);
}

void analysis_find_spared(struct analysis *analysis)
{
    const struct trace *trace = &analysis->trace;
    struct packet value_classes = packet_named(analysis->handles.layout, analysis->handles.context, "isValueClass");
    bool *has_site = must_allocate((size_t)analysis->statements.steps.count + 1, sizeof *has_site);
    LIST_EACH (origin, analysis->origins)
        has_site[origin->step] |= analysis->sites.items[origin->site].kind == SITE_ALLOCATION;
    for (uint32_t i = 0; i < trace->sites.count; i++) {
        const struct il_site *site = &trace->sites.items[i];
        uint32_t step = statements_step_of_site(&analysis->statements, i);
        if (step != NONE && !has_site[step] && may_allocate(trace, &value_classes, i))
            analysis->frames.items[analysis_frame_of(analysis, site->node)].spared |=
                type_bit(handles_name(&analysis->handles, site->cls));
    }
    free(has_site);
}

// Shared generic code looks its classes up as it runs.
static void place_allocations(struct analysis *analysis)
{
    const struct trace *trace = &analysis->trace;
    struct packet value_classes = packet_named(analysis->handles.layout, analysis->handles.context, "isValueClass");
    LIST_EACH (facts, analysis->facts)
        facts->is_claimed = false;
    for (uint32_t i = 0; i < trace->sites.count; i++)
        if (may_allocate(trace, &value_classes, i))
            suspect_site(analysis, trace->sites.items[i].cls, i);
    LIST_EACH (site, analysis->sites)
        if (site->kind == SITE_ALLOCATION && site->form != ALLOCATES_STRING && site->handle != 0)
            seek(analysis, site->handle, site);
    match_allocations(analysis);

    for (uint32_t i = 0; i < trace->sites.count; i++) {
        enum op_kind kind = trace_op(trace, i)->kind;
        if (!may_allocate(trace, &value_classes, i) || analysis->facts.items[i].is_claimed)
            continue;
        bool is_array =
            kind == OP_NEW_ARRAY || strstr(handles_name(&analysis->handles, trace->sites.items[i].cls), ",]");
        suspect_site(analysis, is_array ? KEY_ARRAY : KEY_OBJECT, i);
        if (kind >= OP_BOX)
            suspect_site(analysis, KEY_BOX, i);
    }
    LIST_EACH (site, analysis->sites)
        if (site->kind == SITE_ALLOCATION && site->handle == 0)
            seek(analysis,
                 site->form == ALLOCATES_ARRAY ? KEY_ARRAY
                 : site->form == ALLOCATES_BOX ? KEY_BOX
                                               : KEY_OBJECT,
                 site);
    match_allocations(analysis);

    LIST_EACH (site, analysis->sites) {
        if (site->kind == SITE_ALLOCATION) {
            site->name =
                site->form == ALLOCATES_STRING ? "System.String" : handles_name(&analysis->handles, site->handle);
            site->handle = site->form == ALLOCATES_STRING ? 0 : site->handle;
        }
    }
}

// The JIT expands the indexers of strings, spans and arrays of several dimensions itself.
static unsigned checks_in_call(const char *callee)
{
    if (callee[0] == '\0' || strstr(callee, "System.String:get_Chars(") != NULL ||
        strstr(callee, "]:get_Item(") != NULL)
        return 1;
    bool sets = strstr(callee, ":Set(") != NULL;
    if (!sets && strstr(callee, ":Get(") == NULL && strstr(callee, ":Address(") == NULL)
        return 0;
    unsigned rank = !sets;
    for (const char *at = strrchr(callee, '('); strncmp(at + 1, "int,", strlen("int,")) == 0; at += strlen("int,"))
        rank++;
    return rank;
}

static void place_range_checks(struct analysis *analysis)
{
    suspect_operations(analysis, KEY_CHECK, OP_ELEMENT);
    for (uint32_t i = 0; i < analysis->trace.sites.count; i++) {
        const struct il_site *site = &analysis->trace.sites.items[i];
        if (site->call.method == 0 || site->first_callee != NONE)
            continue;
        for (unsigned checks = checks_in_call(handles_name(&analysis->handles, site->call.method)); checks > 0;
             checks--)
            suspect_site(analysis, KEY_CHECK, i);
    }
    LIST_EACH (site, analysis->sites)
        if ((site->kind == SITE_RANGE_CHECK && !site->is_written_out) || site->kind == SITE_STORE_CHECK)
            seek(analysis, KEY_CHECK, site);
    match(analysis);
    // Other intrinsics check ranges too, so where the mapping speaks against every suspect, none is taken.
    LIST_EACH (sighting, analysis->matching.sightings)
        if (sighting->mapping != NONE && sighting->mapped == NONE)
            analysis->sites.items[sighting->number].place = statements_anywhere(&analysis->statements);
    forget(analysis);
}

void analysis_place_sites(struct analysis *analysis)
{
    LIST_EACH (site, analysis->sites)
        site->place = statements_anywhere(&analysis->statements);
    forget(analysis);
    analysis->origins.count = 0;
    name_looked_up_calls(analysis);
    place_named_calls(analysis);
    place_unnamed_calls(analysis);
    place_allocations(analysis);
    place_range_checks(analysis);
    analysis_mark_slow_copies(analysis);
    analysis_place_costs(analysis);
}
