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

static int compare_sightings(const void *left, const void *right)
{
    const struct sighting *a = left, *b = right;
    return a->key != b->key ? ORDER(a->key, b->key) : ORDER(a->instruction, b->instruction);
}

static struct il_range range_of(const struct statements *statements, const struct suspect *suspect)
{
    uint32_t offset = step_op(statements, suspect->step)->offset;
    return (struct il_range){statements->steps.items[suspect->step].node, offset, offset};
}

static struct il_range widen(struct il_range range, struct il_range other)
{
    if (range.first == NO_OFFSET || other.first == NO_OFFSET)
        return (struct il_range){range.frame, NO_OFFSET, NO_OFFSET};
    return (struct il_range){range.frame, MIN(range.first, other.first), MAX(range.last, other.last)};
}

struct place matching_common_place(const struct statements *statements, struct suspect *const *left, uint32_t count)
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
static bool fits(const struct inquiry *inquiry, const struct sighting *sighting, const struct suspect *suspect)
{
    return sighting->mapped == NONE || ((suspect->claimed_at == NONE || suspect->claimed_at == sighting->mapped) &&
                                        statements_allow(inquiry->statements, suspect->step, sighting->mapped));
}

static uint32_t narrow(const struct inquiry *inquiry, const struct sighting *sighting, struct suspect *low,
                       const struct suspect *high)
{
    struct matching *matching = inquiry->matching;
    matching->left.count = 0;
    for (struct suspect *suspect = MAX(low, sighting->reached); suspect <= high && suspect < sighting->reached_end;
         suspect++)
        if (fits(inquiry, sighting, suspect))
            LIST_ADD(matching->left) = suspect; // NOLINT(bugprone-sizeof-expression): a list of pointers
    return matching->left.count;
}

static void ignore_mapping(const struct inquiry *inquiry, struct sighting *sighting)
{
    sighting->mapped = NONE;
    sighting->reached = inquiry->suspects;
    sighting->reached_end = inquiry->suspects_end;
}

// As many sightings under one mapping as it has suspects account for them all. More mean that the JIT moved code there.
static void count_sightings(const struct inquiry *inquiry, struct sighting *sightings, const struct sighting *end)
{
    for (struct sighting *sighting = sightings; sighting < end; sighting++) {
        if (sighting->mapped == NONE || (sighting > sightings && sighting[-1].mapping == sighting->mapping))
            continue;
        uint32_t size = 0, count = narrow(inquiry, sighting, inquiry->suspects, inquiry->suspects_end - 1);
        struct sighting *last = inquiry->matching->last_at_step.items[sighting->mapped];
        for (const struct sighting *other = last; other != NULL; other = other->earlier)
            size += other->mapping == sighting->mapping;
        for (uint32_t i = 0; count == size && i < count; i++)
            inquiry->matching->left.items[i]->claimed_at = sighting->mapped;
        for (struct sighting *other = last; count < size && other != NULL; other = other->earlier)
            if (other->mapping == sighting->mapping)
                ignore_mapping(inquiry, other);
    }
}

// Instructions keep the order of the IL on a single path, until an unrolled loop starts again.
static bool continues_path(const struct listing *listing, const struct sighting *first, const struct sighting *next)
{
    uint32_t end = listing->instructions.items[next->instruction].block;
    for (uint32_t block = listing->instructions.items[next[-1].instruction].block; block < end; block++)
        if (listing->blocks.items[block + 1].edge_count[BACKWARD] != 1 ||
            listing_edge(listing, block + 1, BACKWARD, 0) != block)
            return false;
    bool starts_again = next->earlier != NULL && next->earlier >= first && next->earlier->mapping != next->mapping;
    return !starts_again && next[-1].mapped != NONE && next->mapped != NONE;
}

// The earliest and the latest suspect that each can have, if they all are to come in order.
static bool order_path(const struct inquiry *inquiry, struct sighting *first, struct sighting *end)
{
    struct suspect *suspect = inquiry->suspects;
    for (struct sighting *sighting = first; sighting < end; sighting++) {
        for (suspect = MAX(suspect, sighting->reached);
             suspect < sighting->reached_end && !fits(inquiry, sighting, suspect);)
            suspect++;
        if (suspect >= sighting->reached_end)
            return false;
        sighting->low = suspect++;
    }
    suspect = inquiry->suspects_end;
    for (struct sighting *sighting = end; sighting > first;) {
        for (sighting--, suspect = MIN(suspect, sighting->reached_end) - 1; !fits(inquiry, sighting, suspect);)
            suspect--;
        sighting->high = suspect;
    }
    for (struct sighting *sighting = first; sighting < end; sighting++)
        if (sighting->low == sighting->high && sighting->mapped != NONE)
            sighting->low->claimed_at = sighting->mapped;
    return true;
}

static void order_sightings(const struct inquiry *inquiry, struct sighting *sightings, const struct sighting *end)
{
    for (struct sighting *first = sightings, *next; first < end; first = next) {
        for (next = first + 1; next < end && continues_path(inquiry->statements->listing, first, next);)
            next++;
        if (order_path(inquiry, first, next))
            continue;
        for (struct sighting *sighting = first; sighting < next; sighting++) {
            sighting->low = inquiry->suspects;
            sighting->high = inquiry->suspects_end - 1;
        }
    }
}

static void conclude(const struct inquiry *inquiry, struct sighting *sighting)
{
    struct matching *matching = inquiry->matching;
    if (narrow(inquiry, sighting, sighting->low, sighting->high) == 0) {
        ignore_mapping(inquiry, sighting);
        narrow(inquiry, sighting, inquiry->suspects, inquiry->suspects_end - 1);
    }
    sighting->place = matching_common_place(inquiry->statements, matching->left.items, matching->left.count);
    sighting->first_suspect = matching->left_sites.count;
    sighting->suspect_count = matching->left.count;
    for (uint32_t i = 0; i < matching->left.count; i++) {
        LIST_ADD(matching->left_sites) = matching->left.items[i]->site;
        matching->left.items[i]->is_possible = true;
        matching->left.items[i]->is_certain |= matching->left.count == 1;
    }
}

// The first suspect whose reach ends after the step, or starts after it.
static struct suspect *first_beyond(const struct inquiry *inquiry, uint32_t step, bool by_start)
{
    struct suspect *low = inquiry->suspects;
    for (struct suspect *high = inquiry->suspects_end; low < high;) {
        struct suspect *middle = low + (high - low) / 2;
        if ((by_start ? middle->reach.first : middle->reach.end) > step)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

// A method may have thousands of sites of one key, so each sighting is tried only against the suspects near it.
static void index_sightings(const struct inquiry *inquiry, struct sighting *sightings, const struct sighting *end)
{
    for (struct suspect *suspect = inquiry->suspects; suspect < inquiry->suspects_end; suspect++) {
        suspect->reach = statements_reach(inquiry->statements, suspect->step);
        suspect->reach.end = MAX(suspect->reach.end, suspect > inquiry->suspects ? suspect[-1].reach.end : 0);
    }
    for (struct suspect *suspect = inquiry->suspects_end - 1; suspect > inquiry->suspects; suspect--)
        suspect[-1].reach.first = MIN(suspect[-1].reach.first, suspect->reach.first);
    for (struct sighting *sighting = sightings; sighting < end; sighting++) {
        if (sighting->mapped == NONE) {
            ignore_mapping(inquiry, sighting);
            continue;
        }
        struct sighting **last = &inquiry->matching->last_at_step.items[sighting->mapped];
        sighting->earlier = *last != NULL && (*last)->key == sighting->key ? *last : NULL;
        *last = sighting;
        sighting->reached = first_beyond(inquiry, sighting->mapped, false);
        sighting->reached_end = first_beyond(inquiry, sighting->mapped, true);
    }
}

// Each sure match rules suspects out for the others.
static void match_key(const struct inquiry *inquiry, struct sighting *sightings, const struct sighting *end)
{
    index_sightings(inquiry, sightings, end);
    for (unsigned round = 0; round < ROUNDS; round++) {
        count_sightings(inquiry, sightings, end);
        order_sightings(inquiry, sightings, end);
    }
    for (struct sighting *sighting = sightings; sighting < end; sighting++)
        conclude(inquiry, sighting);
}

void matching_run(struct matching *matching, const struct statements *statements)
{
    LIST_EACH (sighting, matching->sightings) {
        sighting->mapping = statements->mappings.items[sighting->instruction];
        sighting->mapped = sighting->mapping != NONE ? statements->mapping_steps.items[sighting->mapping] : NONE;
        sighting->place = statements_anywhere(statements);
    }
    matching->left_sites.count = 0;
    if (matching->suspects.count == 0 || matching->sightings.count == 0)
        return;
    LIST_RESIZE(matching->last_at_step, statements->steps.count);
    memset((void *)matching->last_at_step.items, 0, statements->steps.count * sizeof(struct sighting *));
    LIST_SORT(matching->suspects, compare_suspects);
    LIST_SORT(matching->sightings, compare_sightings);

    struct inquiry inquiry = {matching, statements, .suspects_end = matching->suspects.items};
    const struct suspect *last_suspect = matching->suspects.items + matching->suspects.count;
    const struct sighting *last_sighting = matching->sightings.items + matching->sightings.count;
    for (struct sighting *first = matching->sightings.items, *end; first < last_sighting; first = end) {
        for (end = first; end < last_sighting && end->key == first->key;)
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
