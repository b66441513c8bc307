// What the page shows beside a listing: the inline tree, and the source lines.
#include <stdlib.h>

#include "replay/compare/changes/account.h"
#include "replay/explain/code/stable.h"
#include "shared/support/memory.h"
#include "shared/support/text.h"

// An inlinee or a call, under the frame whose IL has it.
struct branch {
    uint32_t parent;
    uint32_t offset;
    uint32_t frame; // or NO_FRAME
    const struct site *call;
};

struct tree {
    const struct explanation *explanation;
    const struct context *context;
    struct branch *branches;
    size_t *firsts; // for each frame, where its branches start
    struct buffer line;
    struct buffer text;
};

static int in_il_order(const void *left_item, const void *right_item)
{
    const struct branch *left = left_item;
    const struct branch *right = right_item;
    if (left->parent != right->parent)
        return left->parent < right->parent ? -1 : 1;
    if (left->offset != right->offset)
        return left->offset < right->offset ? -1 : 1;
    if (left->frame != right->frame)
        return left->frame < right->frame ? -1 : 1;
    return (left->call > right->call) - (left->call < right->call);
}

static void add_line(struct tree *tree, uint32_t depth, const char *verb, uint64_t method, const char *name,
                     const char *remark)
{
    tree->line.size = 0;
    buffer_printf(&tree->line, "%*s%s ", (int)(2 * depth), "", verb);
    stable_method_append(&tree->line, tree->context, method, name[0] != '\0' ? name : "(unknown)");
    if (remark[0] != '\0')
        buffer_printf(&tree->line, " ; %s", remark);
    text_append_safe(&tree->text, (const char *)tree->line.bytes, tree->line.size);
    buffer_append(&tree->text, "\n", 1);
}

static void add_subtree(struct tree *tree, uint32_t index)
{
    const struct frame *frame = &tree->explanation->frames[index];
    add_line(tree, frame->depth, index == 0 ? "compiles" : "inlines", frame->method, frame->name,
             frame->guarded ? "guarded" : "");
    for (const struct branch *branch = tree->branches + tree->firsts[index];
         branch < tree->branches + tree->firsts[index + 1]; branch++) {
        const struct site *call = branch->call;
        if (call == NULL)
            add_subtree(tree, branch->frame);
        else
            add_line(tree, frame->depth + 1, "calls", call->handle, call->name,
                     call->dispatch != DISPATCH_DIRECT ? dispatch_name(call->dispatch) : call->reason);
    }
}

static json_t *inlines_json(const struct explanation *explanation, const struct context *context)
{
    struct tree tree = {
        .explanation = explanation,
        .context = context,
        .branches = must_allocate((size_t)explanation->frame_count + explanation->site_count, sizeof *tree.branches),
        .firsts = must_allocate((size_t)explanation->frame_count + 1, sizeof *tree.firsts),
    };
    size_t count = 0;
    for (uint32_t i = 1; i < explanation->frame_count; i++)
        tree.branches[count++] =
            (struct branch){explanation->frames[i].parent, explanation->frames[i].call_offset, i, NULL};
    for (const struct site *site = explanation->sites; site < explanation->sites + explanation->site_count; site++) {
        if (site->kind == SITE_CALL && !site->only_throws)
            tree.branches[count++] =
                (struct branch){site->place.within.frame, site->place.within.first, NO_FRAME, site};
    }
    qsort(tree.branches, count, sizeof *tree.branches, in_il_order);
    for (size_t frame = 0, at = 0; frame <= explanation->frame_count; frame++) {
        while (at < count && tree.branches[at].parent < frame)
            at++;
        tree.firsts[frame] = at;
    }
    add_subtree(&tree, 0);
    json_t *text = json_string(buffer_text(&tree.text));
    buffer_free(&tree.text);
    buffer_free(&tree.line);
    free(tree.branches);
    free(tree.firsts);
    return text;
}

static json_t *source_json(const struct explanation *explanation, struct symbols *symbols)
{
    json_t *array = json_array();
    struct source_place last = {0};
    json_int_t instruction = 0;
    for (const struct code_line *line = explanation->lines;
         symbols != NULL && line < explanation->lines + explanation->line_count; line++) {
        struct source_place place;
        if (line->kind != LINE_INSTRUCTION)
            continue;
        if (sources_find_nearest(symbols, explanation, &line->place, &place) && !sources_are_same(&place, &last)) {
            const char *text = source_line_text(&place, place.line);
            json_array_append_new(array, json_pack("{sI ss sI so}", "instruction", instruction, "file", place.file,
                                                   "line", (json_int_t)place.line, "text",
                                                   json_safe_text(text != NULL ? text + strspn(text, " \t") : "")));
            last = place;
        }
        instruction++;
    }
    return array;
}

json_t *account_annotations(const struct account *account, const struct context *context, struct symbols *symbols)
{
    return json_pack("{so so}", "inlines", inlines_json(&account->explanation, context), "source",
                     source_json(&account->explanation, symbols));
}
