// The JIT maps what it moves out of a loop to the statement before it, or to the loop's first test. A cost there
// that no operation fits belongs to one in the loop that has no code of its own.
#include "replay/explain/analysis.h"

// The step of the instruction's mapping, if that lasts until a loop; or NONE.
static uint32_t step_before_loop(const struct statements *all, uint32_t instruction)
{
    uint32_t mapping = all->mappings.items[instruction], end = instruction;
    while (end < all->mappings.count && all->mappings.items[end] == mapping)
        end++;
    return mapping != NONE && end < all->mappings.count && listing_block_of(all->listing, end)->in_loop
               ? all->mapping_steps.items[mapping]
               : NONE;
}

// The loop of the IL that holds the step, or else the next one. It is empty if there is none.
static struct step_range loop_from(const struct statements *all, uint32_t from)
{
    struct step_range loop = {NONE, 0};
    for (uint32_t step = from; step < all->steps.count && loop.first > from; step++) {
        const struct op *op = step_op(all, step);
        uint32_t start = op->loops ? statements_step_at(all, all->steps.items[step].node, op->loop_start) : NONE;
        if (start != NONE && (loop.first == NONE || (start > from && start <= loop.first)))
            loop = (struct step_range){start, step};
    }
    return loop;
}

static bool divides_by_constant(const struct statements *all, uint32_t step)
{
    uint32_t divisor = step - 1;
    divisor -= divisor != NONE && step_op(all, divisor)->converts;
    return step_op(all, step)->divides && divisor != NONE && step_op(all, divisor)->is_constant;
}

// The slow copy of a cloned loop keeps what has left the fast one.
static bool has_own_code(const struct analysis *analysis, const struct suspect *suspect)
{
    LIST_EACH (sighting, analysis->matching.sightings)
        if (sighting->key == suspect->key && sighting->mapped != NONE && sighting->mapped == suspect->claimed_at &&
            !analysis->sites.items[sighting->number].in_slow_copy)
            return true;
    return false;
}

// NOLINTBEGIN(bugprone-sizeof-expression): a list of pointers
static void list_candidates(struct analysis *analysis, uint64_t key, uint32_t step)
{
    struct matching *matching = &analysis->matching;
    const struct statements *all = &analysis->statements;
    struct step_range loop = loop_from(all, step);
    matching->left.count = 0;
    LIST_EACH (suspect, matching->suspects)
        if (suspect->key == key && suspect->step >= loop.first && suspect->step < loop.end &&
            !divides_by_constant(all, suspect->step) && !has_own_code(analysis, suspect))
            LIST_ADD(matching->left) = suspect;
}
// NOLINTEND(bugprone-sizeof-expression)

void analysis_place_hoisted(struct analysis *analysis)
{
    struct matching *matching = &analysis->matching;
    const struct statements *all = &analysis->statements;
    const struct sighting *last = matching->sightings.items + matching->sightings.count;
    for (const struct sighting *first = matching->sightings.items, *end; first < last; first = end) {
        for (end = first + 1; end < last && end->key == first->key && end->mapping == first->mapping;)
            end++;
        uint32_t step = first->mapped == NONE ? step_before_loop(all, first->instruction) : NONE;
        if (step == NONE || first->key == SITE_RANGE_CHECK)
            continue;
        list_candidates(analysis, first->key, step);
        bool is_paired = matching->left.count == end - first;
        for (const struct sighting *each = first; each < end && matching->left.count > 0; each++)
            analysis->sites.items[each->number].place =
                is_paired ? matching_common_place(all, matching->left.items + (each - first), 1)
                          : matching_common_place(all, matching->left.items, matching->left.count);
    }
}
