#include "replay/explain/matching.h"

#include <stdlib.h>

#define ORDER(left, right) (((left) > (right)) - ((left) < (right)))

// The suspects and findings of one key.
struct inquiry {
    struct matching *matching;
    const struct statements *statements;
    struct suspect *suspects;
    struct suspect *suspects_end;
};

void matching_add_suspect(struct matching *matching, uint64_t key, uint32_t step, uint32_t site)
{
    if (step != NONE)
        LIST_ADD(matching->suspects) = (struct suspect){key, step, site, .claimed_at = NONE};
}

bool matching_has_suspect(const struct matching *matching, uint64_t key)
{
    LIST_EACH (suspect, matching->suspects)
        if (suspect->key == key)
            return true;
    return false;
}

static int compare_suspects(const void *left, const void *right)
{
    const struct suspect *a = left, *b = right;
    return a->key != b->key ? ORDER(a->key, b->key) : ORDER(a->step, b->step);
}

static int compare_findings(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    return a->key != b->key           ? ORDER(a->key, b->key)
           : a->mapping != b->mapping ? ORDER(a->mapping, b->mapping)
                                      : ORDER(a->instruction, b->instruction);
}

static struct il_range range_of(const struct statements *statements, const struct suspect *suspect)
{
    const struct step *step = &statements->steps.items[suspect->step];
    uint32_t offset = statements->trace->il.ops.items[step->op].offset;
    return (struct il_range){step->node, offset, offset};
}

static struct il_range widen(struct il_range range, struct il_range other)
{
    if (range.first == NO_OFFSET || other.first == NO_OFFSET)
        return (struct il_range){range.frame, NO_OFFSET, NO_OFFSET};
    return (struct il_range){range.frame, other.first < range.first ? other.first : range.first,
                             other.last > range.last ? other.last : range.last};
}

// What holds for all that are left.
static struct place common_place(const struct statements *statements, struct suspect *const *left, uint32_t count)
{
    const struct node *nodes = statements->trace->nodes.items;
    struct place place = {range_of(statements, left[0]), range_of(statements, left[0])};
    for (uint32_t i = 1; i < count; i++) {
        struct il_range other = range_of(statements, left[i]);
        if (place.owner.frame != NO_FRAME && nodes[place.owner.frame].method == nodes[other.frame].method)
            place.owner = widen(place.owner, other);
        else
            place.owner = (struct il_range){NO_FRAME, NO_OFFSET, NO_OFFSET};
        // A parent comes before its children.
        while (other.frame != place.within.frame) {
            struct il_range *later = other.frame > place.within.frame ? &other : &place.within;
            *later = statements_range_in_parent(statements, *later);
        }
        place.within = widen(place.within, other);
    }
    return place;
}

static void conclude(const struct inquiry *inquiry, struct finding *finding, struct suspect *const *left,
                     uint32_t count)
{
    finding->place = common_place(inquiry->statements, left, count);
    finding->first_suspect = inquiry->matching->verdicts.count;
    finding->suspect_count = count;
    for (uint32_t i = 0; i < count; i++) {
        LIST_ADD(inquiry->matching->verdicts) = left[i]->site;
        left[i]->is_possible = true;
        left[i]->is_certain |= count == 1;
    }
}

// Copies of one statement have mappings to one step, so only a claim from another step rules a suspect out.
static uint32_t narrow(const struct inquiry *inquiry, uint32_t mapped)
{
    struct matching *matching = inquiry->matching;
    matching->left.count = 0;
    for (struct suspect *suspect = inquiry->suspects; suspect < inquiry->suspects_end; suspect++)
        if (mapped == NONE || ((suspect->claimed_at == NONE || suspect->claimed_at == mapped) &&
                               statements_allow(inquiry->statements, suspect->step, mapped)))
            LIST_ADD(matching->left) = suspect;
    return matching->left.count;
}

// Only on a single path do instructions keep the order of the IL.
static bool lie_on_one_path(const struct listing *listing, const struct finding *first, const struct finding *last)
{
    uint32_t end = listing->instructions.items[last->instruction].block;
    for (uint32_t block = listing->instructions.items[first->instruction].block; block < end; block++)
        if (listing->blocks.items[block + 1].edge_count[BACKWARD] != 1 ||
            listing_edge(listing, block + 1, BACKWARD, 0) != block)
            return false;
    return true;
}

// The findings under one mapping. More of them than the mapping allows means that the JIT moved code there.
static void match_group(const struct inquiry *inquiry, struct finding *group, uint32_t size, bool is_last_round)
{
    const struct statements *statements = inquiry->statements;
    uint32_t mapped = group->mapping != NONE ? statements->mapping_steps.items[group->mapping] : NONE;
    uint32_t count = narrow(inquiry, mapped);
    if (mapped != NONE && count == size) {
        struct suspect **left = inquiry->matching->left.items;
        bool in_order = lie_on_one_path(statements->listing, group, group + size - 1);
        for (uint32_t i = 0; i < size; i++) {
            left[i]->claimed_at = mapped;
            conclude(inquiry, group + i, in_order ? left + i : left, in_order ? 1 : count);
        }
    } else if (is_last_round) {
        count = count < size ? narrow(inquiry, NONE) : count;
        for (uint32_t i = 0; i < size; i++)
            conclude(inquiry, group + i, inquiry->matching->left.items, count);
    }
}

// Each sure match rules suspects out for the others.
static void match_key(const struct inquiry *inquiry, struct finding *findings, const struct finding *end)
{
    enum {
        ROUNDS = 3
    };
    for (unsigned round = 1; round <= ROUNDS; round++) {
        for (struct finding *group = findings, *next; group < end; group = next) {
            for (next = group; next < end && next->mapping == group->mapping;)
                next++;
            if (group->place.within.frame == NO_FRAME)
                match_group(inquiry, group, (uint32_t)(next - group), round == ROUNDS);
        }
    }
}

void matching_run(struct matching *matching, const struct statements *statements)
{
    if (matching->findings.count == 0)
        return;
    const struct il_range unknown = {NO_FRAME, NO_OFFSET, NO_OFFSET};
    LIST_EACH (finding, matching->findings)
        *finding = (struct finding){finding->key, finding->instruction, finding->number,
                                    statements->mappings.items[finding->instruction], .place = {unknown, unknown}};
    matching->verdicts.count = 0;
    LIST_RESIZE(matching->suspects, matching->suspects.count);
    qsort(matching->suspects.items, matching->suspects.count, sizeof(struct suspect), compare_suspects);
    qsort(matching->findings.items, matching->findings.count, sizeof(struct finding), compare_findings);

    struct inquiry inquiry = {matching, statements, .suspects_end = matching->suspects.items};
    const struct suspect *last_suspect = matching->suspects.items + matching->suspects.count;
    const struct finding *last_finding = matching->findings.items + matching->findings.count;
    for (struct finding *first = matching->findings.items, *end; first < last_finding; first = end) {
        for (end = first; end < last_finding && end->key == first->key;)
            end++;
        while (inquiry.suspects_end < last_suspect && inquiry.suspects_end->key < first->key)
            inquiry.suspects_end++;
        inquiry.suspects = inquiry.suspects_end;
        while (inquiry.suspects_end < last_suspect && inquiry.suspects_end->key == first->key)
            inquiry.suspects_end++;
        if (inquiry.suspects < inquiry.suspects_end)
            match_key(&inquiry, first, end);
    }
    // The JIT made the rest itself.
    LIST_EACH (finding, matching->findings)
        if (finding->place.within.frame == NO_FRAME)
            finding->place = statements_anywhere(statements);
}
