// The sites of the methods that only the diff has. They fail no gate themselves: the old methods that reach them do.
#include "replay/compare/builds/recordings.h"
#include "replay/explain/calls/followed.h"

static void run(void *state, const struct context *context, struct buffer *result)
{
    struct side_pass *pass = state;
    const struct side_source *source = &pass->pipeline->sources[pass->side];
    explain_compile(chosen_jit_for(source->jit, context), &source->settings, context, false, &pass->compilation,
                    result);
}

static bool take(void *state, void *item, const struct work_result *work, struct error *error)
{
    (void)error;
    const struct pipeline *pipeline = ((struct side_pass *)state)->pipeline;
    const struct method_entry *method = item;
    struct result *result = pipeline->result;
    struct explanation explanation;
    if (!explanation_unpack(&(struct span){work->bytes.bytes, work->bytes.size}, &explanation))
        return true;
    struct added_method added = {method->number, result_text(result, method->name), .sites = {0}};
    struct followed followed = {0};
    followed_find(&followed, pipeline->circumstances->graphs[SIDE_DIFF], &explanation, 1);
    struct distinct_sites sites = explanation_distinct_sites(&explanation, false);
    LIST_EACH (site, sites)
        if ((*site)->kind != SITE_CALL)
            LIST_ADD(added.sites) =
                change_of_site(result, pipeline->symbols, &explanation, *site, NULL, NULL, SIDE_DIFF);
    LIST_EACH (reached, followed.allocations)
        LIST_ADD(added.sites) =
            change_of_site(result, pipeline->symbols, &explanation, &reached->site, &reached->through, NULL, SIDE_DIFF);
    LIST_ADD(result->added) = added;
    LIST_FREE(sites);
    followed_free(&followed);
    explanation_free(&explanation);
    return true;
}

// In a recording of a run, a method of an assembly that did not change is not new: it only happened to be compiled.
enum pool_ending explain_added_methods(struct pipeline *pipeline, const struct catalog *diff, struct error *error)
{
    struct side_pass pass = {pipeline, SIDE_DIFF, "Explaining", run, .take = take};
    for (size_t i = 0; i < diff->methods.count; i++) {
        struct method_entry *method = diff->methods.rows[i]->value;
        if (method->partner == NULL && !method->is_callee && method->is_rebuilt && method->summary != NULL &&
            !method->lacks_counterpart_code)
            LIST_ADD(pass.wanted) = (struct numbered){method->number, method};
    }
    return side_pass_run(&pass, error);
}
