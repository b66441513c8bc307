// Folds the framework's inlinees into the lines that call them.
#include "replay/explain/paths/known_methods.h"
#include "report/explain/explain.h"

// The method's own assembly, and one whose symbols were given, are the user's whatever their names.
static bool folds(const struct printer *printer, const struct frame *frame)
{
    struct source_place source;
    return !printer->shows_all_inlines && is_framework_name(frame->assembly) &&
           strcmp(frame->assembly, printer->it->frames[0].assembly) != 0 &&
           !sources_find_frame(printer->symbols, frame, &source);
}

static bool share_a_line(const struct printer *printer, const struct frame *left, const struct frame *right)
{
    struct source_place ours, theirs;
    return sources_find(printer->symbols, printer->it, frame_place(left).owner, &ours) &&
           sources_find(printer->symbols, printer->it, frame_place(right).owner, &theirs) &&
           sources_are_same(&ours, &theirs);
}

struct frame_state {
    bool is_folded;
    uint32_t depth;    // of the row that stands for it
    uint32_t row;      // likewise
    uint32_t open_row; // its last row, if the next inlinee may join that; or NONE
};

static void add_call(struct tree_rows *rows, struct frame_state *caller, const struct site *call)
{
    if (caller->is_folded && call->only_throws)
        return;
    caller->open_row = NONE;
    bool is_internal = caller->is_folded && !call->guarded && call->dispatch == DISPATCH_DIRECT &&
                       (call->name[0] == '\0' || is_framework_name(call->name));
    LIST_ADD(*rows) = (struct tree_row){.depth = caller->depth + 1, .call = call, .is_internal = is_internal};
}

static struct frame_state add_inlinee(struct tree_rows *rows, const struct printer *printer, struct frame_state *caller,
                                      const struct frame *frame)
{
    bool is_folded = folds(printer, frame);
    // A guard keeps its row, since the profile that it rests on is the program's.
    bool may_join = is_folded && !frame->guarded;
    if (may_join && caller->is_folded) {
        rows->items[caller->row].inlines++;
        return (struct frame_state){true, caller->depth, caller->row, NONE};
    }
    uint32_t index = caller->open_row;
    if (!may_join || index == NONE || !share_a_line(printer, rows->items[index].named[0], frame)) {
        index = rows->count;
        LIST_ADD(*rows) = (struct tree_row){.depth = caller->depth + 1};
    }
    caller->open_row = may_join ? index : NONE;
    struct tree_row *row = &rows->items[index];
    row->inlines++;
    row->samples += frame_time(frame);
    bool is_named = false;
    for (uint32_t i = 0; i < row->named_count; i++)
        is_named |= strcmp(row->named[i]->name, frame->name) == 0;
    if (!is_named && row->named_count < COUNT_OF(row->named))
        row->named[row->named_count++] = frame;
    return (struct frame_state){is_folded, row->depth, index, NONE};
}

struct tree_rows fold_tree(const struct printer *printer, const struct inline_tree *tree)
{
    const struct explanation *it = printer->it;
    struct frame_state *states = must_allocate(it->frame_count, sizeof *states);
    states[0].open_row = NONE;
    struct tree_rows rows = {must_allocate(tree->count + 1, sizeof *rows.items), .capacity = tree->count + 1};
    LIST_EACH (branch, *tree) {
        const struct frame *frame = branch->frame;
        if (frame != NULL)
            states[frame - it->frames] = add_inlinee(&rows, printer, &states[frame->parent], frame);
        else
            add_call(&rows, &states[branch->call->place.within.frame], branch->call);
    }
    free(states);
    return rows;
}
