// Ties the other costs, and the range checks that the framework writes out, to the IL that they came from.
#include "replay/explain/analysis.h"

// A mapping names any part of a statement. Where that makes no call or object, only its last operation can store.
static struct place place_by_mapping(const struct statements *statements, const struct site *site, bool is_only_store)
{
    uint32_t instruction = site->instruction;
    struct place place = statements_place(statements, instruction);
    uint32_t mapping = statements->mappings.items[instruction];
    if (mapping == NONE)
        return place;
    uint32_t step = statements->mapping_steps.items[mapping];
    if (place.within.frame == statements->steps.items[step].node &&
        place.within.first == step_op(statements, step)->offset) {
        const struct statement *statement = step_statement(statements, step);
        bool is_its_store = is_only_store && !statement->has_pieces;
        // A statement may span lines. `within` then still gives the line on which the code starts.
        struct il_range *whole = place.owner.frame != NO_FRAME ? &place.owner : &place.within;
        whole->first = is_its_store ? statement->work.last_offset : statement->work.first_offset;
        whole->last = statement->work.last_offset;
    }
    return place;
}

// Sites of one operation count as copies of one site. The barriers of one struct are no copies, and share a mapping.
static void place_barriers(struct analysis *analysis)
{
    const struct statements *statements = &analysis->statements;
    struct site *last = NULL;
    LIST_EACH (site, analysis->sites) {
        if (site->kind != SITE_WRITE_BARRIER)
            continue;
        bool is_first = last == NULL ||
                        statements->mappings.items[last->instruction] != statements->mappings.items[site->instruction];
        site->place = place_by_mapping(statements, site, is_first);
        if (!is_first)
            last->place = place_by_mapping(statements, last, false);
        last = site;
    }
}

// The branches that lead to a call of a throw helper: the one before its statement, and those that jump there.
static void suspect_branches_to(struct analysis *analysis, uint32_t call)
{
    const struct statements *statements = &analysis->statements;
    uint32_t start = step_statement(statements, call)->first_step, node = statements->steps.items[call].node;
    uint32_t first = node > 0 ? statements->nodes.items[node].call_step : 0;
    for (uint32_t step = start; first != NONE && step-- > first;) {
        const struct op *op = step_op(statements, step);
        if (statements->steps.items[step].node == node && op->target != 0 &&
            (step + 1 == start || op->target == step_op(statements, start)->offset))
            matching_add_suspect(&analysis->matching, SITE_RANGE_CHECK, step, NONE);
    }
}

// The key of each is the kind of its site.
static void add_suspects(struct analysis *analysis)
{
    const struct statements *statements = &analysis->statements;
    for (uint32_t step = 0; step < statements->steps.count; step++) {
        const struct op *op = step_op(statements, step);
        if (op->casts || op->divides)
            matching_add_suspect(&analysis->matching, op->casts ? SITE_CAST : SITE_DIVISION, step, NONE);
    }
    for (uint32_t i = 0; i < analysis->trace.sites.count; i++) {
        uint32_t step = statements_step_of_site(statements, i);
        if (step != NONE &&
            throws_for_range(handles_name(&analysis->handles, analysis->trace.sites.items[i].call.method)))
            suspect_branches_to(analysis, step);
    }
}

// It stands where the program asked for the lock, outside the framework's inlinees.
static struct place place_of_lock(const struct analysis *analysis, struct place call)
{
    const struct node *nodes = analysis->trace.nodes.items;
    while (call.within.frame != 0 &&
           is_of_lock_class(handles_name(&analysis->handles, nodes[call.within.frame].method)))
        call.owner = call.within = statements_range_in_parent(&analysis->statements, call.within);
    if (call.owner.frame != call.within.frame)
        call.owner = (struct il_range){NO_FRAME, NO_OFFSET, NO_OFFSET};
    return call;
}

// A method tests its own class before its first statement.
static bool is_of_whole_method(const struct analysis *analysis, const struct site *site)
{
    const char *method = handles_name(&analysis->handles, analysis->trace.nodes.items->method);
    if (site->kind == SITE_CLASS_INIT)
        return analysis->statements.mappings.items[site->instruction] == NONE && starts_with(method, site->name) &&
               method[strlen(site->name)] == ':';
    return site->in_prolog || site->kind == SITE_LOCK || site->kind == SITE_UNOPTIMIZED;
}

void analysis_place_costs(struct analysis *analysis)
{
    static const struct place method_start = {{0, 0, 0}, {0, 0, 0}};
    struct matching *matching = &analysis->matching;
    unsigned kinds_with_subjects = 0;
    for (uint32_t i = 0; i < analysis->sites.count; i++) {
        struct site *site = &analysis->sites.items[i];
        bool has_operation = site->kind == SITE_CAST || site->kind == SITE_DIVISION || site->is_written_out;
        if (has_operation)
            LIST_ADD(matching->sightings) = (struct sighting){site->kind, site->instruction, .number = i};
        if (site->kind == SITE_GENERIC_LOOKUP ||
            (site->kind == SITE_CLASS_INIT && runs_often(site->how_often) && !is_of_whole_method(analysis, site))) {
            analysis_seek_subject(analysis, i);
            kinds_with_subjects |= 1U << site->kind;
        }
        if (site->kind == SITE_LOCK && site->helper[0] == '\0')
            site->place = place_of_lock(analysis, site[-1].place);
        else if (is_of_whole_method(analysis, site))
            site->place = method_start;
        else if (has_operation || site->kind > SITE_WRITE_BARRIER)
            site->place = place_by_mapping(&analysis->statements, site, false);
    }
    place_barriers(analysis);
    if (matching->sightings.count == 0)
        return;
    add_suspects(analysis);
    analysis_suspect_tokens(analysis, kinds_with_subjects);
    matching_run(matching, &analysis->statements);
    // Intrinsics cast and divide too, so a mapping that speaks against every suspect stands.
    LIST_EACH (sighting, matching->sightings) {
        struct place *place = &analysis->sites.items[sighting->number].place;
        if (sighting->suspect_count > 0 &&
            (sighting->mapped != NONE || place->within.first == NO_OFFSET || sighting->key >= SITE_KIND_COUNT))
            *place = sighting->place;
    }
    analysis_place_hoisted(analysis);
    matching->sightings.count = matching->suspects.count = 0;
}
