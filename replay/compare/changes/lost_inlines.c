// A call that is no longer inlined mostly stands on a line that nobody touched. This finds the edit behind it.
#include <inttypes.h>

#include "replay/compare/changes/marked_explanation.h"
#include "shared/base/path.h"

static bool gained(const struct edit *edit, enum edit_flag flag)
{
    return (edit->flags[SIDE_DIFF] & ~edit->flags[SIDE_BASE] & flag) != 0;
}

static char *describe_il(const struct edit *edit, const char *whose)
{
    const uint32_t *sizes = edit->il_sizes;
    return sizes[SIDE_DIFF] > sizes[SIDE_BASE] ? must_format("%s grew from %" PRIu32 " to %" PRIu32 " bytes of IL",
                                                             whose, sizes[SIDE_BASE], sizes[SIDE_DIFF])
                                               : must_format("%s was edited", whose);
}

// NULL if none matters. The runtime also sets the flag of NoInlining on a method that the JIT found unfit.
static const char *describe_declaration(const struct edit *edit, const struct change *call)
{
    if (gained(edit, EDIT_OVERRIDABLE))
        return "the callee can now be overridden";
    if (edit->flags[SIDE_BASE] & ~edit->flags[SIDE_DIFF] & EDIT_FORCES_INLINE)
        return "the callee lost AggressiveInlining";
    bool is_marked =
        gained(edit, EDIT_FORBIDS_INLINE) && !edit->has_other_il && strcmp(call->reason, CACHED_REFUSAL) == 0;
    return is_marked ? "the callee is now marked not to be inlined" : NULL;
}

// Code that the compiler added has no line, so the next one is taken.
static struct source_place find_line(struct symbols *symbols, const struct edit *edit, uint32_t offset)
{
    struct module_symbols *module = symbols_module(symbols, &edit->definition);
    struct source_place place;
    for (; module != NULL && offset < edit->il_sizes[SIDE_DIFF]; offset++) {
        if (symbols_find_line(module, edit->definition.token, offset, &place))
            return place;
    }
    return (struct source_place){.file = ""};
}

static void relate(struct explained_pair *pair, struct change *call, const struct edit *edit, uint32_t offset,
                   const char *words)
{
    struct source_place place = find_line(pair->symbols, edit, offset);
    call->related = (struct related){result_text(pair->result, words), result_text(pair->result, edit->name),
                                     result_text(pair->result, place.file), place.line};
    AUTO_FREE char *text = place.line > 0 ? must_format("%s: %s, at %s:%" PRIu32, call->text, words,
                                                        path_file_name(place.file), place.line)
                                          : must_format("%s: %s", call->text, words);
    call->text = result_text(pair->result, text);
}

static void blame(struct explained_pair *pair, const struct circumstances *circumstances, struct change *call,
                  uint32_t site)
{
    const struct marked_explanation *diff = &pair->sides[SIDE_DIFF];
    const struct edit *edit = circumstances_find_edit(circumstances, diff->site_marks[site]);
    const char *declaration = edit != NULL ? describe_declaration(edit, call) : NULL;
    if (declaration != NULL) {
        relate(pair, call, edit, 0, declaration);
        return;
    }
    // What a callee does has no bearing on whether the call is direct.
    bool is_callee = edit != NULL && edit->has_other_il && call->kind == CHANGE_CALL;
    uint32_t frame = holder_of(&diff->explanation.sites[site].place);
    for (; !is_callee && frame != NO_FRAME; frame = diff->explanation.frames[frame].parent) {
        edit = circumstances_find_edit(circumstances, diff->frame_marks[frame]);
        if (edit != NULL && edit->has_other_il)
            break;
    }
    if (frame == NO_FRAME)
        return;
    AUTO_FREE char *words = describe_il(edit, is_callee ? "the callee" : "the caller");
    relate(pair, call, edit, edit->first_change, words);
}

static int by_id(const void *left, const void *right)
{
    return ORDER((*(const struct change *const *)left)->id, (*(const struct change *const *)right)->id);
}

void explained_pair_blame_edits(struct explained_pair *pair, const struct circumstances *circumstances)
{
    LIST(struct change *) calls = {0};
    LIST_EACH (change, pair->changes->sites[SIDE_DIFF]) {
        if (change->kind == CHANGE_CALL || change->kind == CHANGE_INDIRECT_CALL)
            LIST_ADD(calls) = change;
    }
    LIST_SORT(calls, by_id);
    const struct explanation *diff = &pair->sides[SIDE_DIFF].explanation;
    for (uint32_t i = 0; calls.count > 0 && i < diff->site_count; i++) {
        const struct change *wanted = &(struct change){.id = diff->sites[i].id};
        struct change **call = bsearch(&wanted, calls.items, calls.count, sizeof(struct change *), by_id);
        if (call != NULL && (*call)->related.text == NULL)
            blame(pair, circumstances, *call, i);
    }
    LIST_FREE(calls);
}

void explained_pair_keep_one_lost_call(struct explained_pair *pair, enum side side)
{
    struct change_list *sites = &pair->changes->sites[side];
    bool has_one[CHANGE_KIND_COUNT] = {0};
    uint32_t kept = 0;
    LIST_EACH (site, *sites) {
        if (has_one[site->kind]) {
            LIST_FREE(site->through);
            continue;
        }
        has_one[site->kind] =
            (site->kind == CHANGE_CALL || site->kind == CHANGE_INDIRECT_CALL) && runs_often(site->how_often);
        sites->items[kept++] = *site;
    }
    sites->count = kept;
}
