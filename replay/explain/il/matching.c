#include "replay/explain/il/matching.h"

enum {
    ROUNDS = 3
};

// The suspects of one key.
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
    return a->key != b->key ? ORDER(a->key, b->key) : ORDER(a->instruction, b->instruction);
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

// Copies of one statement have mappings to one step, so only a claim from another step rules a suspect out.
static bool fits(const struct inquiry *inquiry, const struct finding *finding, const struct suspect *suspect)
{
    return finding->mapped == NONE || ((suspect->claimed_at == NONE || suspect->claimed_at == finding->mapped) &&
                                       statements_allow(inquiry->statements, suspect->step, finding->mapped));
}

static uint32_t narrow(const struct inquiry *inquiry, const struct finding *finding, struct suspect *low,
                       const struct suspect *high)
{
    struct matching *matching = inquiry->matching;
    matching->left.count = 0;
    for (struct suspect *suspect = low; suspect <= high; suspect++)
        if (fits(inquiry, finding, suspect))
            LIST_ADD(matching->left) = suspect; // NOLINT(bugprone-sizeof-expression): a list of pointers
    return matching->left.count;
}

// As many findings under one mapping as it has suspects account for them all. More mean that the JIT moved code there.
static void count_findings(const struct inquiry *inquiry, struct finding *findings, const struct finding *end)
{
    for (struct finding *finding = findings; finding < end; finding++) {
        if (finding->mapped == NONE || (finding > findings && finding[-1].mapping == finding->mapping))
            continue;
        uint32_t size = 0, count = narrow(inquiry, finding, inquiry->suspects, inquiry->suspects_end - 1);
        for (const struct finding *other = findings; other < end; other++)
            size += other->mapping == finding->mapping;
        for (uint32_t i = 0; count == size && i < count; i++)
            inquiry->matching->left.items[i]->claimed_at = finding->mapped;
        for (struct finding *other = findings; count < size && other < end; other++)
            other->mapped = other->mapping == finding->mapping ? NONE : other->mapped;
    }
}

// Instructions keep the order of the IL on a single path, until an unrolled loop starts again.
static bool continues_path(const struct listing *listing, const struct finding *first, const struct finding *next)
{
    uint32_t end = listing->instructions.items[next->instruction].block;
    for (uint32_t block = listing->instructions.items[next[-1].instruction].block; block < end; block++)
        if (listing->blocks.items[block + 1].edge_count[BACKWARD] != 1 ||
            listing_edge(listing, block + 1, BACKWARD, 0) != block)
            return false;
    for (; first < next; first++)
        if (first->mapped == next->mapped && first->mapping != next->mapping)
            return false;
    return next[-1].mapped != NONE && next->mapped != NONE;
}

// The earliest and the latest suspect that each can have, if they all are to come in order.
static bool order_path(const struct inquiry *inquiry, struct finding *first, struct finding *end)
{
    struct suspect *suspect = inquiry->suspects;
    for (struct finding *finding = first; finding < end; finding++) {
        while (suspect < inquiry->suspects_end && !fits(inquiry, finding, suspect))
            suspect++;
        if (suspect == inquiry->suspects_end)
            return false;
        finding->low = suspect++;
    }
    suspect = inquiry->suspects_end;
    for (struct finding *finding = end; finding > first;) {
        for (finding--, suspect--; !fits(inquiry, finding, suspect);)
            suspect--;
        finding->high = suspect;
    }
    for (struct finding *finding = first; finding < end; finding++)
        if (finding->low == finding->high && finding->mapped != NONE)
            finding->low->claimed_at = finding->mapped;
    return true;
}

static void order_findings(const struct inquiry *inquiry, struct finding *findings, const struct finding *end)
{
    for (struct finding *first = findings, *next; first < end; first = next) {
        for (next = first + 1; next < end && continues_path(inquiry->statements->listing, first, next);)
            next++;
        if (order_path(inquiry, first, next))
            continue;
        for (struct finding *finding = first; finding < next; finding++) {
            finding->low = inquiry->suspects;
            finding->high = inquiry->suspects_end - 1;
        }
    }
}

static void conclude(const struct inquiry *inquiry, struct finding *finding)
{
    struct matching *matching = inquiry->matching;
    if (narrow(inquiry, finding, finding->low, finding->high) == 0) {
        finding->mapped = NONE;
        narrow(inquiry, finding, inquiry->suspects, inquiry->suspects_end - 1);
    }
    finding->place = common_place(inquiry->statements, matching->left.items, matching->left.count);
    finding->first_suspect = matching->verdicts.count;
    finding->suspect_count = matching->left.count;
    for (uint32_t i = 0; i < matching->left.count; i++) {
        LIST_ADD(matching->verdicts) = matching->left.items[i]->site;
        matching->left.items[i]->is_possible = true;
        matching->left.items[i]->is_certain |= matching->left.count == 1;
    }
}

// Each sure match rules suspects out for the others.
static void match_key(const struct inquiry *inquiry, struct finding *findings, const struct finding *end)
{
    for (unsigned round = 0; round < ROUNDS; round++) {
        count_findings(inquiry, findings, end);
        order_findings(inquiry, findings, end);
    }
    for (struct finding *finding = findings; finding < end; finding++)
        conclude(inquiry, finding);
}

void matching_run(struct matching *matching, const struct statements *statements)
{
    if (matching->findings.count == 0)
        return;
    LIST_EACH (finding, matching->findings) {
        finding->mapping = statements->mappings.items[finding->instruction];
        finding->mapped = finding->mapping != NONE ? statements->mapping_steps.items[finding->mapping] : NONE;
        finding->place = statements_anywhere(statements);
    }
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
}
