#include "replay/compare/changes/marked_explanation.h"

#include "replay/compare/changes/keyed_sites.h"
#include "replay/explain/code/stable.h"

struct mark mark_of(const char *name, const struct renames *renames)
{
    struct buffer renamed = {0}, stable = {0};
    renames_append(&renamed, renames, name);
    struct signature signature;
    bool is_method = signature_read(buffer_text(&renamed), &signature);
    // The classes that hold a method's closures and delegates move with it.
    const char *helper_class = is_method ? NULL : strstr(buffer_text(&renamed), "+<>");
    const char *telling =
        helper_class != NULL && strchr(buffer_text(&renamed), '[') == NULL ? helper_class : buffer_text(&renamed);
    // So does an iterator's class into a generic method of the same name.
    const char *iterator = is_method ? NULL : strstr(telling, ">d__");
    size_t length = iterator != NULL && memchr(telling, '[', (size_t)(iterator - telling)) == NULL
                        ? (size_t)(iterator - telling) + strcspn(iterator, "`[")
                        : strlen(telling);
    stable_name_append(&stable, telling, length);
    struct mark mark = {.whole = stable.size > 0 ? hash_64(stable.bytes, stable.size) : 0};
    struct signature numberless;
    if (signature_read(buffer_text(&stable), &numberless)) {
        struct piece member = signature_own_name(&numberless);
        mark.member = hash_64(member.text, (size_t)member.length);
    }
    if (is_method) {
        stable.size = 0;
        signature_append_open(&stable, &signature);
        mark.definition = hash_64(stable.bytes, stable.size);
    }
    buffer_free(&renamed);
    buffer_free(&stable);
    return mark;
}

static void append_mark(struct buffer *marks, const struct context *context, uint64_t method, const char *spelling,
                        const struct renames *renames)
{
    struct method_definition definition;
    bool is_defined = method != 0 && definitions_find(&context->notes, method, &definition);
    struct mark mark = mark_of(is_defined ? definition.signature : spelling, renames);
    buffer_append(marks, &mark, sizeof mark);
}

void marks_append(struct buffer *packed, size_t start, const struct context *context, const struct renames *renames)
{
    struct explanation explanation;
    if (!explanation_unpack(&(struct span){packed->bytes + start, packed->size - start}, &explanation))
        return;
    struct buffer marks = {0};
    for (uint32_t i = 0; i < explanation.frame_count; i++)
        append_mark(&marks, context, explanation.frames[i].method, explanation.frames[i].name, renames);
    for (const struct site *site = explanation.sites; site < explanation.sites + explanation.site_count; site++)
        append_mark(&marks, context, site->kind == SITE_CALL ? site->handle : 0, site->name, renames);
    explanation_free(&explanation);
    buffer_append(packed, marks.bytes, marks.size);
    buffer_free(&marks);
}

bool marked_unpack(struct span *packed, struct marked_explanation *marked)
{
    *marked = (struct marked_explanation){0};
    if (!explanation_unpack(packed, &marked->explanation))
        return false;
    size_t frame_count = marked->explanation.frame_count;
    size_t size = (frame_count + marked->explanation.site_count) * sizeof(struct mark);
    if (frame_count == 0 || packed->size < size) {
        marked_free(marked);
        return false;
    }
    marked->frame_marks = memcpy(must_allocate(size, 1), packed->bytes, size);
    marked->site_marks = marked->frame_marks + frame_count;
    marked->partners = memset(must_allocate(frame_count, sizeof(uint32_t)), 0xff, frame_count * sizeof(uint32_t));
    marked->is_edited = must_allocate(frame_count, sizeof(bool));
    *packed = (struct span){packed->bytes + size, packed->size - size};
    return true;
}

void marked_free(struct marked_explanation *marked)
{
    explanation_free(&marked->explanation);
    free(marked->frame_marks);
    free(marked->partners);
    free(marked->is_edited);
    *marked = (struct marked_explanation){0};
}

bool positions_agree(const struct marked_explanation *own, struct il_range range,
                     const struct marked_explanation *other, struct il_range theirs, bool from_end)
{
    if (range.frame == NO_FRAME || theirs.frame == NO_FRAME || range.first == NO_OFFSET || theirs.first == NO_OFFSET)
        return false;
    if (!from_end)
        return range.first == theirs.first;
    return own->explanation.frames[range.frame].il_size - range.first ==
           other->explanation.frames[theirs.frame].il_size - theirs.first;
}

static void join_frames(struct marked_explanation sides[SIDE_COUNT], uint32_t base, uint32_t diff)
{
    sides[SIDE_BASE].partners[base] = diff;
    sides[SIDE_DIFF].partners[diff] = base;
    sides[SIDE_BASE].is_edited[base] = sides[SIDE_DIFF].is_edited[diff] =
        sides[SIDE_BASE].explanation.frames[base].il_hash != sides[SIDE_DIFF].explanation.frames[diff].il_hash;
}

// The next inlinee of `parent` after `child` that has no partner yet, or NO_FRAME.
static uint32_t next_single_child(const struct marked_explanation *marked, uint32_t parent, uint32_t child)
{
    const struct frame *frames = marked->explanation.frames;
    while (++child < marked->explanation.frame_count && frames[child].depth > frames[parent].depth) {
        if (frames[child].parent == parent && marked->partners[child] == NO_FRAME)
            return child;
    }
    return NO_FRAME;
}

enum closeness {
    SAME_OFFSET,
    SAME_OFFSET_FROM_END,
    ANYWHERE,
};

static void match_children(struct marked_explanation sides[SIDE_COUNT], uint32_t parent, enum closeness closeness)
{
    const struct marked_explanation *base = &sides[SIDE_BASE];
    const struct marked_explanation *diff = &sides[SIDE_DIFF];
    uint32_t partner = base->partners[parent];
    for (uint32_t own = parent; (own = next_single_child(base, parent, own)) != NO_FRAME;) {
        struct il_range call = frame_place(&base->explanation.frames[own]).owner;
        for (uint32_t theirs = partner; (theirs = next_single_child(diff, partner, theirs)) != NO_FRAME;) {
            if (base->frame_marks[own].whole == diff->frame_marks[theirs].whole &&
                (closeness == ANYWHERE ||
                 positions_agree(base, call, diff, frame_place(&diff->explanation.frames[theirs]).owner,
                                 closeness == SAME_OFFSET_FROM_END))) {
                join_frames(sides, own, theirs);
                break;
            }
        }
    }
}

struct callee {
    struct il_range at;
    uint64_t member;
};

// Another runtime may name or resolve the callees of one method otherwise.
static bool is_one_definition(const struct frame *base, const struct frame *diff)
{
    return base->token != 0 && base->token == diff->token && !guid_equal(&base->module.id, &(struct guid){0}) &&
           guid_equal(&base->module.id, &diff->module.id);
}

// With its tokens blanked, IL that calls another method looks the same.
static void notice_other_callees(struct marked_explanation sides[SIDE_COUNT])
{
    LIST(struct callee) callees[SIDE_COUNT] = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct explanation *own = &sides[side].explanation;
        for (uint32_t i = 1; i < own->frame_count; i++) {
            if (!own->frames[i].guarded)
                LIST_ADD(callees[side]) =
                    (struct callee){frame_place(&own->frames[i]).owner, sides[side].frame_marks[i].member};
        }
        for (uint32_t i = 0; i < own->site_count; i++) {
            const struct site *site = &own->sites[i];
            if (site->kind == SITE_CALL && !site->guarded && site->dispatch < DISPATCH_DELEGATE &&
                site->place.owner.first == site->place.owner.last)
                LIST_ADD(callees[side]) = (struct callee){site->place.owner, sides[side].site_marks[i].member};
        }
    }
    struct keyed_sites places = {0};
    for (uint32_t i = 0; i < callees[SIDE_DIFF].count; i++) {
        struct il_range at = callees[SIDE_DIFF].items[i].at;
        LIST_ADD(places) = (struct keyed_site){(uint64_t)at.frame << 32 | at.first, SIDE_DIFF, i};
    }
    keyed_sites_sort(&places);
    LIST_EACH (base, callees[SIDE_BASE]) {
        uint32_t partner = base->at.frame != NO_FRAME && base->at.first != NO_OFFSET
                               ? sides[SIDE_BASE].partners[base->at.frame]
                               : NO_FRAME;
        bool is_replaced = false;
        bool is_kept = partner == NO_FRAME || is_one_definition(&sides[SIDE_BASE].explanation.frames[base->at.frame],
                                                                &sides[SIDE_DIFF].explanation.frames[partner]);
        uint64_t place = (uint64_t)partner << 32 | base->at.first;
        for (uint32_t i = keyed_sites_find(&places, place);
             !is_kept && i < callees[SIDE_DIFF].count && places.items[i].key == place; i++) {
            uint64_t member = callees[SIDE_DIFF].items[places.items[i].index].member;
            is_replaced = true;
            is_kept = member == base->member || member == 0 || base->member == 0;
        }
        if (is_replaced && !is_kept)
            sides[SIDE_BASE].is_edited[base->at.frame] = sides[SIDE_DIFF].is_edited[partner] = true;
    }
    LIST_FREE(places);
    LIST_FREE(callees[SIDE_BASE]);
    LIST_FREE(callees[SIDE_DIFF]);
}

void match_inlines(struct marked_explanation sides[SIDE_COUNT])
{
    join_frames(sides, 0, 0);
    for (uint32_t frame = 0; frame < sides[SIDE_BASE].explanation.frame_count; frame++) {
        for (enum closeness closeness = 0; closeness <= ANYWHERE && sides[SIDE_BASE].partners[frame] != NO_FRAME;
             closeness++)
            match_children(sides, frame, closeness);
    }
    notice_other_callees(sides);
}
