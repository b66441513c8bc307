// What the page shows beside a listing: the inline tree, and the source lines.
#include "replay/compare/changes/marked_explanation.h"
#include "replay/explain/code/stable.h"

static void add_line(struct buffer *text, const struct context *context, struct branch branch)
{
    const struct site *call = branch.call;
    const char *name = call != NULL ? call->name : branch.frame->name;
    const char *verb = call != NULL ? "calls" : branch.depth > 0 ? "inlines" : "compiles";
    const char *remark = call == NULL                        ? (branch.frame->guarded ? "guarded" : "")
                         : call->dispatch != DISPATCH_DIRECT ? dispatch_name(call->dispatch)
                                                             : call->reason;
    buffer_printf(text, "%*s%s ", (int)(2 * branch.depth), "", verb);
    stable_method_append(text, context, call != NULL ? call->handle : branch.frame->method,
                         name[0] != '\0' ? name : "(unknown)");
    buffer_printf(text, "%s", remark[0] != '\0' ? " ; " : "");
    text_append_safe(text, remark, strlen(remark));
    buffer_append(text, "\n", 1);
}

static json_t *inlines_json(const struct explanation *explanation, const struct context *context)
{
    struct buffer text = {0};
    struct inline_tree tree = explanation_tree(explanation);
    add_line(&text, context, (struct branch){.frame = explanation->frames});
    LIST_EACH (branch, tree)
        if (branch->call == NULL || !branch->call->only_throws)
            add_line(&text, context, *branch);
    json_t *json = json_string(buffer_text(&text));
    buffer_free(&text);
    LIST_FREE(tree);
    return json;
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

json_t *annotations_json(const struct marked_explanation *marked, const struct context *context,
                         struct symbols *symbols)
{
    return json_pack("{so so}", "inlines", inlines_json(&marked->explanation, context), "source",
                     source_json(&marked->explanation, symbols));
}
