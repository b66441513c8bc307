#include "replay/compare/pipeline.h"

#include "replay/compare/changes/osr.h"
#include <inttypes.h>

#include "replay/explain/code/stable.h"

// The first byte of what a worker sends. A marked explanation follows, and for a listing its text; or else a message.
enum answer {
    ANSWER_EXPLAINED,
    ANSWER_NO_CODE,
    ANSWER_PROBLEM,
};

struct pass {
    struct side_pass own;
    bool lists;
    struct buffer scratch;
};

bool pipeline_add(struct pipeline *pipeline, struct pair pair, const struct comparison *comparison, struct error *error)
{
    const struct differences *differences = &pipeline->result->differences;
    if (!result_add(pipeline->result, comparison, error))
        return false;
    pair.difference = differences->items[differences->count - 1];
    LIST_ADD(pipeline->pairs) = pair;
    return true;
}

static void run(void *state, const struct context *context, struct buffer *result)
{
    struct pass *pass = state;
    const struct side_source *source = &pass->own.pipeline->sources[pass->own.side];
    const struct chosen_jit *jit = chosen_jit_for(source->jit, context);
    struct compilation *compilation = &pass->own.compilation;
    size_t start = result->size;
    buffer_append(result, &(uint8_t){ANSWER_EXPLAINED}, 1);
    if (explain_compile(jit, &source->settings, context, pass->lists, compilation, result)) {
        const struct circumstances *circumstances = pass->own.pipeline->circumstances;
        const struct renames *renames = circumstances && pass->own.side == SIDE_BASE ? &circumstances->renames : NULL;
        marks_append(result, start + 1, context, renames);
        if (!pass->lists && circumstances != NULL && !circumstances->same_program && !circumstances->jit_differs)
            declarations_append(result, context, renames);
        if (!pass->lists || circumstances != NULL)
            return;
        struct jit_settings settings = source->settings;
        settings.listing = LISTING_DIFFABLE;
        compile_context(jit->jit, &settings, context, compilation);
        buffer_append(result, compilation->printed.bytes, compilation->printed.size);
        if (compilation->outcome == COMPILE_OK)
            return;
    }
    result->size = start;
    buffer_append(result, &(uint8_t){compilation->outcome == COMPILE_OK ? ANSWER_NO_CODE : ANSWER_PROBLEM}, 1);
    buffer_append(result, compilation->message.bytes, compilation->message.size);
}

// Leaves in `bytes` what follows the marks. Unless the side made no code, a failure sets `problem` if that is empty.
static bool take_marked(struct span *bytes, struct marked_explanation *marked, struct buffer *problem)
{
    *marked = (struct marked_explanation){0};
    uint8_t answer = ANSWER_EXPLAINED;
    span_take(bytes, &answer, sizeof answer);
    if (answer == ANSWER_EXPLAINED && marked_unpack(bytes, marked))
        return true;
    if (answer == ANSWER_PROBLEM && problem->size == 0)
        buffer_append(problem, bytes->bytes, bytes->size);
    if (answer != ANSWER_NO_CODE && problem->size == 0)
        buffer_printf(problem, GARBLED_CAUSE);
    return false;
}

static bool find_changes(void *state, uint32_t number, struct error *error)
{
    const struct pipeline *pipeline = state;
    const struct pair *pair = &pipeline->pairs.items[number];
    struct buffer answers[SIDE_COUNT] = {0};
    struct span rests[SIDE_COUNT];
    struct buffer problem = {0};
    struct explained_pair both = {.symbols = pipeline->symbols,
                                  .result = pipeline->result,
                                  .changes = &pair->difference->changes,
                                  .circumstances = pipeline->circumstances};
    bool read = true, has_both = true;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        read = read && spool_read(&pipeline->spool, pair->answers[side], &answers[side], error);
        rests[side] = (struct span){answers[side].bytes, answers[side].size};
        has_both &= take_marked(&rests[side], &both.sides[side], &problem);
    }
    changes_free(both.changes);
    *both.changes = (struct changes){0};
    both.changes->were_sought = true;
    if (has_both) {
        for (enum side side = 0; side < SIDE_COUNT && pipeline->circumstances != NULL; side++)
            call_graph_settle(pipeline->circumstances->graphs[side], &both.sides[side].explanation);
        match_inlines(both.sides);
        explained_pair_find_sites(&both, &pipeline->refusals);
        for (enum side side = 0; side < SIDE_COUNT; side++)
            osr_leave_out(&both.changes->sites[side], &both.sides[side].explanation, pair->left_out[side]);
        osr_leave_out(&both.changes->unfollowed, &both.sides[SIDE_DIFF].explanation, pair->left_out[SIDE_DIFF]);
        if (pipeline->circumstances != NULL)
            explained_pair_take_allowed(&both);
        for (enum side side = 0; side < SIDE_COUNT; side++) {
            if (!pair->optimizes[side] && pair->optimizes[SIDE_DIFF - side])
                explained_pair_keep_one_lost_call(&both, side);
        }
        if (pipeline->circumstances != NULL && pair->optimizes[SIDE_DIFF])
            explained_pair_blame_edits(&both, pipeline->circumstances);
        explained_pair_find_causes(&both, pipeline->circumstances,
                                   (struct symptoms){pair->difference->tier, pair->initializes_otherwise,
                                                     declarations_differ(rests[SIDE_BASE], rests[SIDE_DIFF]),
                                                     pair->has_same_code, pair->is_swapped});
    } else if (problem.size > 0) {
        both.changes->unexplained = result_text(pipeline->result, buffer_text(&problem));
    }
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        marked_free(&both.sides[side]);
        buffer_free(&answers[side]);
    }
    buffer_free(&problem);
    return read;
}

static bool keep_listing(struct pass *pass, struct difference *difference, struct span answer,
                         const struct context *context, struct error *error)
{
    struct pipeline *pipeline = pass->own.pipeline;
    struct marked_explanation marked;
    struct buffer text = {0};
    bool kept = true;
    if (take_marked(&answer, &marked, &text)) {
        if (pipeline->circumstances != NULL) {
            stable_listing_append(&text, &marked.explanation, context, true);
            answer = (struct span){text.bytes, text.size};
        }
        json_t *annotations = annotations_json(&marked, context, pipeline->symbols);
        kept = result_keep_listing(pipeline->result, difference, pass->own.side, answer, annotations, error);
        json_decref(annotations);
    } else if (text.size > 0) {
        pipeline->notify("warning: the %s JIT could not list context %" PRIu64 ": %s", side_name(pass->own.side),
                         difference->context, buffer_text(&text));
        memset(difference->listings, 0, sizeof difference->listings);
        difference->leads = false;
    }
    marked_free(&marked);
    buffer_free(&text);
    return kept;
}

static bool take(void *state, void *item, const struct work_result *work, struct error *error)
{
    struct pass *pass = state;
    struct span answer = work->bytes;
    if (work->status == WORK_DIED) {
        pass->scratch.size = 0;
        buffer_printf(&pass->scratch, "%c%s", ANSWER_PROBLEM, work->cause);
        answer = (struct span){pass->scratch.bytes, pass->scratch.size};
    }
    if (pass->lists)
        return keep_listing(pass, item, answer, work->context, error);
    struct pair *pair = item;
    struct pipeline *pipeline = pass->own.pipeline;
    struct explanation explanation;
    if (pass->own.side == SIDE_DIFF && pipeline->circumstances != NULL && answer.size > 0 &&
        answer.bytes[0] == ANSWER_EXPLAINED &&
        explanation_unpack(&(struct span){answer.bytes + 1, answer.size - 1}, &explanation)) {
        refusals_add(&pipeline->refusals, &explanation);
        explanation_free(&explanation);
    }
    return spool_append(&pipeline->spool, answer, &pair->answers[pass->own.side], error);
}

static enum pool_ending run_both(struct pipeline *pipeline, bool lists, struct error *error)
{
    enum pool_ending ending = POOL_FINISHED;
    for (enum side side = 0; side < SIDE_COUNT && ending == POOL_FINISHED; side++) {
        struct pass pass = {{pipeline, side, lists ? "Listing" : "Explaining", run, .take = take}, .lists = lists};
        LIST_EACH (pair, pipeline->pairs) {
            if (!lists || pair->difference->leads)
                LIST_ADD(pass.own.wanted) =
                    (struct numbered){pair->numbers[side], lists ? (void *)pair->difference : pair};
        }
        LIST_EACH (method, pipeline->result->added) {
            if (lists && side == SIDE_DIFF && method->leads)
                LIST_ADD(pass.own.wanted) = (struct numbered){method->context, method};
        }
        ending = side_pass_run(&pass.own, sizeof pass, error);
        buffer_free(&pass.scratch);
    }
    return ending;
}

enum pool_ending pipeline_finish(struct pipeline *pipeline, struct error *error)
{
    enum pool_ending ending = pipeline->result->setup.skips_sites ? POOL_FINISHED : run_both(pipeline, false, error);
    if (ending == POOL_FINISHED && !pipeline->result->setup.skips_sites)
        ending = pipeline_with_callees(pipeline, pipeline->pairs.count, find_changes, pipeline, error);
    if (ending == POOL_FINISHED && !result_finish(pipeline->result, error))
        return POOL_FAILED;
    return ending == POOL_FINISHED && pipeline->makes_listings ? run_both(pipeline, true, error) : ending;
}

void pipeline_free(struct pipeline *pipeline)
{
    symbols_close(pipeline->symbols);
    LIST_FREE(pipeline->pairs);
    spool_free(&pipeline->spool);
    string_table_free(&pipeline->refusals);
}
