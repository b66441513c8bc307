#include "replay/explain/survey.h"

#include "shared/format/origin.h"

enum {
    HIGHLIGHT_LIMIT = 50,
    TYPES_OF_A_CALL = 3,
};

const char *describe_process(struct string_table *texts, const struct context *context)
{
    const char *name = notes_text(&context->notes, NOTE_ENTRY_ASSEMBLY);
    char id[PROCESS_ID_TEXT_SIZE];
    char *text = must_format("%s (%s)", name[0] != '\0' ? name : "unnamed", filter_process_id(&context->notes, id));
    const char *kept = string_table_keep_safe(texts, text);
    free(text);
    return kept;
}

// Without samples, a loop in optimised code is the best sign of heat. A tier that inlines nothing refuses no call.
static void note_sites(struct survey *survey, struct surveyed *method, const struct explanation *explanation)
{
    bool is_optimized = tier_is_optimized(method->tier);
    for (uint32_t i = 0; i < explanation->site_count; i++) {
        const struct site *site = &explanation->sites[i];
        if (site->only_throws || site->in_slow_copy)
            continue;
        method->counts[site_group(site)]++;
        uint64_t time = site_time(site);
        // Nearly every loop that stores a reference has a barrier.
        if (site->kind == SITE_WRITE_BARRIER && time == 0)
            continue;
        uint64_t samples = explanation->total_samples > 0 ? time : method->samples;
        if ((samples > 0 || (site->in_loop && is_optimized)) && (is_optimized || site->kind != SITE_CALL))
            LIST_ADD(survey->highlights[site_group(site)]) = (struct highlight){
                survey->methods.count, i, site->offset, samples, site->in_loop && runs_often(site->how_often)};
    }
}

bool survey_add(void *state, const struct explained *it, struct error *error)
{
    struct survey *survey = state;
    call_graph_add(&survey->graph, &it->explanation, it->work);
    if (!survey->lists_callees && notes_following(&it->work->context->notes) == FOLLOWING_CALLEE)
        return true;
    call_graph_ask_about(&survey->graph, &it->explanation);
    survey->time.keeps_contexts_apart = true;
    struct surveyed method = {
        .context = it->work->number,
        .name = string_table_keep_safe(&survey->texts, it->work->name),
        .process = describe_process(&survey->texts, it->work->context),
        .tier = it->work->tier,
        .samples = sample_tally_add(&survey->tally, samples_section(it->work->context)),
        .heat = hot_ranking_add(&survey->time, it->work->context, it->work->number),
        .code_size = it->explanation.code_size,
        .inlines = it->explanation.frame_count - 1,
        .has_source = sources_find_frame(survey->symbols, it->explanation.frames, &(struct source_place){0}),
    };
    if (!spool_append(&survey->spool, it->packed, &method.place, error))
        return false;
    refusals_add(&survey->refusals, &it->explanation);
    note_sites(survey, &method, &it->explanation);
    if (method.heat != NONE)
        hot_lines_add(&survey->hot_lines, method.heat, survey->methods.count, survey->symbols, &it->explanation);
    LIST_ADD(survey->ranking) = survey->methods.count;
    LIST_ADD(survey->methods) = method;
    return true;
}

const struct hot_method *survey_time_of(const struct survey *survey, const struct surveyed *method)
{
    static const struct hot_method idle;
    return method->heat != NONE ? &survey->time.methods.items[method->heat] : &idle;
}

static int compare_methods(const void *left, const void *right, void *state)
{
    const struct survey *survey = state;
    const struct surveyed *a = &survey->methods.items[*(const uint32_t *)left];
    const struct surveyed *b = &survey->methods.items[*(const uint32_t *)right];
    int by_time =
        ORDER(b->samples + survey_time_of(survey, b)->outside, a->samples + survey_time_of(survey, a)->outside);
    int by_tier = tier_is_optimized(b->tier) - tier_is_optimized(a->tier);
    return by_time != 0 ? by_time : by_tier != 0 ? by_tier : ORDER(a, b);
}

// The callers, and the rest of the time, may lie in contexts that were not chosen. The replay has told of any damage.
static void finish_time(struct survey *survey, const struct inputs *inputs)
{
    if (survey->tally.runs > 0 && inputs_can_be_read_twice(inputs))
        hot_ranking_read(&survey->time, inputs, (struct reader_options){.check = CHECK_INPUTS, .warn = warning_ignore},
                         &(struct error){0});
    hot_ranking_finish(&survey->time);
    bool *has_source = must_allocate((size_t)survey->time.methods.count + 1, sizeof *has_source);
    LIST_EACH (method, survey->methods)
        if (method->heat != NONE)
            has_source[method->heat] = method->has_source;
    hot_lines_finish(&survey->hot_lines, &survey->time, has_source);
    free(has_source);
    for (uint32_t i = 0; i < survey->hot_lines.lines.count && i < HIGHLIGHT_LIMIT; i++)
        survey->methods.items[survey->hot_lines.lines.items[i].method].has_highlight = true;
    LIST_EACH (call, survey->highlights[SITE_CALL]) {
        const struct hot_place *place =
            hot_lines_instruction(&survey->hot_lines, survey->methods.items[call->method].heat, call->offset);
        call->samples = place != NULL ? place->samples + place->callee_samples : call->samples;
    }
}

static int compare_highlights(const void *left, const void *right)
{
    const struct highlight *a = left, *b = right;
    if (a->samples != b->samples || a->in_loop != b->in_loop)
        return a->samples != b->samples ? ORDER(b->samples, a->samples) : b->in_loop - a->in_loop;
    return a->method != b->method ? ORDER(a->method, b->method) : ORDER(a->site, b->site);
}

// Once there are samples, a site without any is no highlight.
bool survey_finish(struct survey *survey, const struct explain_job *job, struct error *error)
{
    finish_time(survey, &job->pool->inputs);
    LIST_SORT_WITH(survey->ranking, compare_methods, survey);
    for (unsigned group = 0; group < SITE_GROUP_COUNT; group++) {
        LIST_SORT(survey->highlights[group], compare_highlights);
        uint32_t count = 0;
        LIST_EACH (highlight, survey->highlights[group]) {
            if (count++ == HIGHLIGHT_LIMIT || (survey->tally.runs > 0 && highlight->samples == 0))
                survey->highlights[group].count = count - 1;
            else
                survey->methods.items[highlight->method].has_highlight = true;
        }
    }
    return call_graph_complete(&survey->graph, job, UINT32_MAX, error) == POOL_FINISHED;
}

bool survey_read(struct survey *survey, const struct surveyed *method, struct error *error)
{
    struct buffer packed = {0};
    explanation_free(&survey->loaded);
    bool loaded = spool_read(&survey->spool, method->place, &packed, error) &&
                  (explanation_unpack(&(struct span){packed.bytes, packed.size}, &survey->loaded) ||
                   error_set(error, "a temporary file was damaged"));
    buffer_free(&packed);
    return loaded;
}

const struct explanation *survey_load(struct survey *survey, const struct surveyed *method, struct error *error)
{
    if (!survey_read(survey, method, error))
        return NULL;
    followed_find(&survey->followed, &survey->graph, &survey->loaded, TYPES_OF_A_CALL);
    return &survey->loaded;
}

void survey_free(struct survey *survey)
{
    LIST_FREE(survey->methods);
    LIST_FREE(survey->ranking);
    for (unsigned group = 0; group < SITE_GROUP_COUNT; group++)
        LIST_FREE(survey->highlights[group]);
    sample_tally_free(&survey->tally);
    hot_ranking_free(&survey->time);
    hot_lines_free(&survey->hot_lines);
    string_table_free(&survey->texts);
    string_table_free(&survey->refusals);
    spool_free(&survey->spool);
    explanation_free(&survey->loaded);
    followed_free(&survey->followed);
    call_graph_free(&survey->graph);
    symbols_close(survey->symbols);
}
