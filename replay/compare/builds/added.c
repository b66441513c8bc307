// The sites of the methods that only the diff has. They fail no gate themselves: the old methods that reach them do.
#include "replay/compare/builds/recordings.h"
#include "replay/explain/calls/followed.h"

struct adding {
    struct side_pass pass;
    LIST(struct spooled) explanations; // of the result's added methods
};

static void run(void *state, const struct context *context, struct buffer *result)
{
    struct side_pass *pass = state;
    const struct side_source *source = &pass->pipeline->sources[pass->side];
    explain_compile(chosen_jit_for(source->jit, context), &source->settings, context, false, &pass->compilation,
                    result);
}

static bool take(void *state, void *item, const struct work_result *work, struct error *error)
{
    struct adding *it = state;
    const struct method_entry *method = item;
    struct result *result = it->pass.pipeline->result;
    if (work->bytes.size == 0)
        return true;
    LIST_ADD(result->added) = (struct difference){method->number, .name = safe_copy(method->name), .tier = method->tier,
                                                  .bytes[SIDE_DIFF] = method->fingerprint.code_size};
    return spool_append(&it->pass.pipeline->spool, work->bytes, &LIST_ADD(it->explanations), error);
}

static bool find_sites(void *state, uint32_t number, struct error *error)
{
    const struct adding *it = state;
    const struct pipeline *pipeline = it->pass.pipeline;
    struct result *result = pipeline->result;
    struct change_list *found = &result->added.items[number].changes.sites[SIDE_DIFF];
    struct buffer packed = {0};
    struct explanation explanation;
    bool read = spool_read(&pipeline->spool, it->explanations.items[number], &packed, error);
    change_list_free(found);
    if (read && explanation_unpack(&(struct span){packed.bytes, packed.size}, &explanation)) {
        struct followed followed = {0};
        followed_find(&followed, pipeline->circumstances->graphs[SIDE_DIFF], &explanation, 1);
        struct distinct_sites sites = explanation_distinct_sites(&explanation, false);
        LIST_EACH (site, sites)
            if ((*site)->kind != SITE_CALL)
                LIST_ADD(*found) =
                    change_of_site(result, pipeline->symbols, &explanation, *site, NULL, NULL, SIDE_DIFF);
        LIST_EACH (reached, followed.allocations)
            LIST_ADD(*found) = change_of_site(result, pipeline->symbols, &explanation, &reached->site,
                                              &reached->through, NULL, SIDE_DIFF);
        LIST_FREE(sites);
        followed_free(&followed);
        explanation_free(&explanation);
    }
    buffer_free(&packed);
    return read;
}

// In a recording of a run, a method of an assembly that did not change is not new: it only happened to be compiled.
enum pool_ending explain_added_methods(struct pipeline *pipeline, const struct catalog *diff, struct error *error)
{
    struct adding it = {{pipeline, SIDE_DIFF, "Explaining", run, .take = take}, {0}};
    for (size_t i = 0; i < diff->methods.count; i++) {
        struct method_entry *method = diff->methods.rows[i]->value;
        if (method->partner == NULL && !method->is_callee && method->is_rebuilt && method->summary != NULL &&
            !method->lacks_counterpart_code)
            LIST_ADD(it.pass.wanted) = (struct numbered){method->number, method};
    }
    enum pool_ending ending = side_pass_run(&it.pass, sizeof it, error);
    if (ending == POOL_FINISHED)
        ending = pipeline_with_callees(pipeline, it.explanations.count, find_sites, &it, error);
    LIST_FREE(it.explanations);
    return ending;
}
