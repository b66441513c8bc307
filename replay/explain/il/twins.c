// The JIT keeps one of two equal statements that branches start or end with. Its sites then stand for both lines, which
// matters to a rule for one of them.
#include "replay/explain/analysis.h"
#include "shared/base/hash.h"
#include "shared/interface/rows.h"

// A statement of the compiled method that has no code of its own.
struct vanished {
    uint64_t hash; // of its IL
    struct il_range range;
};

static uint32_t root_step(const struct statements *all, uint32_t step)
{
    while (step != NONE && all->steps.items[step].node != 0)
        step = all->nodes.items[all->steps.items[step].node].call_step;
    return step;
}

static const struct statement *root_statement(const struct statements *all, const struct site *site)
{
    struct il_range range = site->place.within;
    while (range.frame != 0)
        range = statements_range_in_parent(all, range);
    uint32_t step = range.first != NO_OFFSET && !site->in_prolog ? statements_step_at(all, 0, range.first) : NONE;
    return step != NONE ? step_statement(all, step) : NULL;
}

static uint64_t hash_of(const struct statements *all, const struct statement *statement)
{
    const struct il_body *body = &all->trace->il.bodies.items[all->trace->nodes.items->body];
    uint32_t first = step_op(all, statement->first_step)->offset;
    uint32_t end = statement->end_step < all->steps.count && all->steps.items[statement->end_step].node == 0
                       ? step_op(all, statement->end_step)->offset
                       : body->size;
    return hash_64(body->original + first, end - first);
}

static void widen(struct il_range *twins, struct il_range other)
{
    *twins =
        twins->last == 0 ? other : (struct il_range){0, MIN(twins->first, other.first), MAX(twins->last, other.last)};
}

static void add_merged_operations(struct analysis *analysis)
{
    const struct statements *all = &analysis->statements;
    LIST_EACH (origin, analysis->origins) {
        struct site *site = &analysis->sites.items[origin->site];
        uint32_t step = site->merged > 0 ? root_step(all, origin->step) : NONE;
        if (step != NONE && step_statement(all, step) != root_statement(all, site))
            widen(&site->twins, (struct il_range){0, step_op(all, step)->offset, step_op(all, step)->offset});
    }
}

static bool has_vanished(const struct statements *all, const struct statement *statement)
{
    const struct step *last = &all->steps.items[statement->end_step - 1];
    return all->steps.items[statement->first_step].node == 0 && !statement->feeds_next &&
           step_op(all, statement->end_step - 1)->target == 0 &&
           (last->mapped_before == NONE || last->mapped_before < statement->first_step);
}

static bool clears_large_struct(const struct analysis *analysis, uint32_t step)
{
    const struct statements *all = &analysis->statements;
    const struct il_body *body =
        &all->trace->il.bodies.items[all->trace->nodes.items[all->steps.items[step].node].body];
    const struct op *op = step_op(all, step);
    struct instruction instruction;
    if (op->token == 0 || !op->ends_statement ||
        !il_decode((struct span){body->original, body->size}, op->offset, &instruction) ||
        strcmp(instruction.name, "initobj") != 0)
        return false;
    struct packet tokens = packet_named(analysis->handles.layout, analysis->handles.context, "resolveToken");
    struct packet sizes = packet_named(analysis->handles.layout, analysis->handles.context, "getClassSize");
    for (uint32_t i = 0; i < tokens.map.count; i++) {
        struct row key = packet_key(&tokens, i), value = packet_value(&tokens, i);
        if (row_number(&key, "token.token") != op->token)
            continue;
        struct row size = packet_find(&sizes, row_number(&value, "token.cls"));
        if (row_number(&size, "result") >= LEAST_MOVED_BYTES)
            return true;
    }
    return false;
}

// The JIT drops a statement that clears what the prolog has cleared already.
static void add_cleared_in_prolog(const struct analysis *analysis, struct site *prolog)
{
    const struct statements *all = &analysis->statements;
    bool *clears = must_allocate(all->statements.count, sizeof *clears);
    LIST_EACH (site, analysis->sites)
        if (site->kind == SITE_ZEROING && root_statement(all, site) != NULL)
            clears[root_statement(all, site) - all->statements.items] = true;
    for (uint32_t step = 0; step < all->steps.count; step++) {
        uint32_t root = clears_large_struct(analysis, step) ? root_step(all, step) : NONE;
        if (root != NONE && !clears[all->steps.items[root].statement])
            widen(&prolog->twins, (struct il_range){0, step_op(all, root)->offset, step_op(all, root)->offset});
    }
    free(clears);
}

void analysis_find_twins(struct analysis *analysis)
{
    const struct statements *all = &analysis->statements;
    add_merged_operations(analysis);
    LIST_EACH (site, analysis->sites)
        if (site->in_prolog && site->kind == SITE_ZEROING)
            add_cleared_in_prolog(analysis, site);
    bool *has_site = must_allocate(all->statements.count, sizeof *has_site);
    LIST_EACH (site, analysis->sites)
        if (root_statement(all, site) != NULL)
            has_site[root_statement(all, site) - all->statements.items] = true;
    LIST(struct vanished) gone = {0};
    LIST_EACH (statement, all->statements) {
        uint32_t offset = step_op(all, statement->first_step)->offset;
        if (!has_site[statement - all->statements.items] && has_vanished(all, statement))
            LIST_ADD(gone) = (struct vanished){hash_of(all, statement), {0, offset, offset}};
    }
    LIST_SORT(gone, compare_u64);
    uint32_t kept = 0;
    LIST_EACH (each, gone) {
        if (kept > 0 && gone.items[kept - 1].hash == each->hash)
            widen(&gone.items[kept - 1].range, each->range);
        else
            gone.items[kept++] = *each;
    }
    LIST_EACH (site, analysis->sites) {
        const struct statement *own = kept > 0 ? root_statement(all, site) : NULL;
        const struct vanished *twin =
            own != NULL ? bsearch(&(uint64_t){hash_of(all, own)}, gone.items, kept, sizeof *gone.items, compare_u64)
                        : NULL;
        if (twin != NULL)
            widen(&site->twins, twin->range);
    }
    LIST_FREE(gone);
    free(has_site);
}
