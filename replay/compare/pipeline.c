#include "replay/compare/pipeline.h"

#include <inttypes.h>
#include <stdlib.h>

#include "replay/explain/code/stable.h"
#include "shared/support/memory.h"
#include "shared/support/text.h"

// The first byte of what a worker sends. An account follows, and for a listing its text; or else a message.
enum answer {
    ANSWER_ACCOUNT,
    ANSWER_NO_CODE,
    ANSWER_PROBLEM,
};

// One side's contexts, through the pool.
struct pass {
    struct pipeline *pipeline;
    enum side side;
    bool lists;
    struct pair **pairs; // in the order of their numbers
    size_t received;
    struct compilation compilation;
    struct string_table reasons; // why the diff first refused to inline each callee
    struct buffer scratch;
    bool stopped;
    struct error error; // why it stopped
};

bool pipeline_add(struct pipeline *pipeline, struct pair pair, const struct comparison *comparison, struct error *error)
{
    struct buffer packed = {0};
    comparison_pack(comparison, &packed);
    bool added = spool_append(&pipeline->spool, (struct span){packed.bytes, packed.size}, &pair.comparison, error);
    buffer_append(&pipeline->pairs, &pair, sizeof pair);
    buffer_free(&packed);
    return added;
}

static void run(void *state, const struct context *context, struct buffer *result)
{
    struct pass *pass = state;
    const struct pair_source *source = &pass->pipeline->sources[pass->side];
    const struct chosen_jit *jit = chosen_jit_for(source->jit, context);
    struct compilation *compilation = &pass->compilation;
    size_t start = result->size;
    buffer_append(result, &(uint8_t){ANSWER_ACCOUNT}, 1);
    if (explain_compile(jit, &source->settings, context, pass->lists, compilation, result)) {
        account_add_marks(result, start + 1, context);
        if (!pass->lists || pass->pipeline->circumstances != NULL)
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

// Leaves in `bytes` what follows the account. Unless the side made no code, a failure sets `problem` if that is empty.
static bool take_account(struct span *bytes, struct account *account, struct buffer *problem)
{
    *account = (struct account){0};
    uint8_t answer = bytes->size > 0 ? bytes->bytes[0] : ANSWER_ACCOUNT;
    *bytes = bytes->size > 0 ? (struct span){bytes->bytes + 1, bytes->size - 1} : *bytes;
    if (answer == ANSWER_ACCOUNT && account_unpack(bytes, account))
        return true;
    if (answer == ANSWER_PROBLEM && problem->size == 0)
        buffer_append(problem, bytes->bytes, bytes->size);
    if (answer != ANSWER_NO_CODE && problem->size == 0)
        buffer_printf(problem, GARBLED_CAUSE);
    return false;
}

static json_t *changes_of(struct pass *pass, const struct pair *pair, struct span answers[SIDE_COUNT], enum tier tier)
{
    const struct pipeline *pipeline = pass->pipeline;
    struct account accounts[SIDE_COUNT];
    struct buffer problem = {0};
    bool has_both = true;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        has_both &= take_account(&answers[side], &accounts[side], &problem);
    json_t *changes = json_pack("{s[] s[] s[]}", "causes", "new", "gone");
    if (has_both) {
        if (pipeline->circumstances != NULL)
            refusals_add(&pass->reasons, &accounts[SIDE_DIFF].explanation);
        accounts_match(accounts);
        accounts_add_sites(changes, accounts, pipeline->symbols, &pass->reasons);
        accounts_add_causes(changes, accounts, pipeline->circumstances, tier, pair->initializes_otherwise);
    } else if (problem.size > 0) {
        json_object_set_new(changes, "unexplained", json_safe_text(buffer_text(&problem)));
    }
    account_free(&accounts[SIDE_BASE]);
    account_free(&accounts[SIDE_DIFF]);
    buffer_free(&problem);
    return changes;
}

// With no answer, the pair stays unexplained by choice.
static bool add_pair(struct pass *pass, struct pair *pair, const struct span *diff_answer)
{
    struct pipeline *pipeline = pass->pipeline;
    struct buffer packed = {0};
    struct buffer base_answer = {0};
    struct comparison comparison;
    bool added = spool_read(&pipeline->spool, pair->comparison, &packed, &pass->error) &&
                 spool_read(&pipeline->spool, pair->base_account, &base_answer, &pass->error) &&
                 (comparison_unpack(&(struct span){packed.bytes, packed.size}, &comparison) ||
                  error_set(&pass->error, "a temporary file was damaged"));
    if (added) {
        json_t *changes =
            diff_answer == NULL
                ? NULL
                : changes_of(pass, pair, (struct span[]){{base_answer.bytes, base_answer.size}, *diff_answer},
                             comparison.tier);
        char *text = json_dumps(changes, JSON_COMPACT | JSON_ENSURE_ASCII);
        comparison.changes = text;
        added = diff_result_add(pipeline->result, &comparison, &pair->difference, &pass->error);
        json_decref(changes);
        free(text);
    }
    buffer_free(&packed);
    buffer_free(&base_answer);
    return added;
}

static bool keep_listing(struct pass *pass, struct difference *difference, struct span answer,
                         const struct context *context)
{
    struct pipeline *pipeline = pass->pipeline;
    struct account account;
    struct buffer text = {0};
    bool kept = true;
    if (take_account(&answer, &account, &text)) {
        if (pipeline->circumstances != NULL) {
            stable_listing_append(&text, &account.explanation, context);
            answer = (struct span){text.bytes, text.size};
        }
        json_t *annotations = account_annotations(&account, context, pipeline->symbols);
        kept = diff_result_keep_listing(pipeline->result, difference, pass->side, answer, annotations, &pass->error);
        json_decref(annotations);
    } else if (text.size > 0) {
        pipeline->notify("warning: the %s JIT could not list context %" PRIu64 ": %s", side_name(pass->side),
                         difference->context, buffer_text(&text));
        memset(difference->listings, 0, sizeof difference->listings);
        difference->leads = false;
    }
    account_free(&account);
    buffer_free(&text);
    return kept;
}

static bool take_answer(struct pass *pass, const struct work_result *work)
{
    struct pair *pair = pass->pairs[pass->received++];
    if (work->status == WORK_DAMAGED || work->number != pair->numbers[pass->side])
        return error_set(&pass->error, INPUT_CHANGED);
    struct span answer = work->bytes;
    if (work->status == WORK_DIED) {
        pass->scratch.size = 0;
        buffer_printf(&pass->scratch, "%c%s", ANSWER_PROBLEM, work->cause);
        answer = (struct span){pass->scratch.bytes, pass->scratch.size};
    }
    if (pass->lists)
        return keep_listing(pass, pair->difference, answer, work->context);
    return pass->side == SIDE_BASE ? spool_append(&pass->pipeline->spool, answer, &pair->base_account, &pass->error)
                                   : add_pair(pass, pair, &answer);
}

static bool receive(void *state, const struct work_result *work)
{
    struct pass *pass = state;
    pass->stopped = !take_answer(pass, work);
    return !pass->stopped;
}

struct pool_options pipeline_pool_options(const struct pipeline *pipeline, enum side side)
{
    return (struct pool_options){pipeline->sources[side].inputs, .selection.has_numbers = true,
                                 .workers = pipeline->limits->workers,
                                 .timeout_seconds = pipeline->limits->timeout_seconds};
}

static int by_number(const void *left, const void *right, void *side)
{
    return (*(struct pair *const *)left)->numbers[*(enum side *)side] <
                   (*(struct pair *const *)right)->numbers[*(enum side *)side]
               ? -1
               : 1;
}

static enum pool_ending run_pass(struct pipeline *pipeline, enum side side, bool lists, struct error *error)
{
    struct pair *pairs = (struct pair *)pipeline->pairs.bytes;
    size_t total = pipeline->pairs.size / sizeof *pairs;
    struct pass pass = {pipeline, side, lists, .pairs = must_allocate(total + 1, sizeof(struct pair *))};
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        if (!lists || pairs[i].difference->leads)
            pass.pairs[count++] = &pairs[i];
    }
    qsort_r(pass.pairs, count, sizeof(struct pair *), by_number, &side);
    struct pool_options options = pipeline_pool_options(pipeline, side);
    for (size_t i = 0; i < count; i++)
        ranges_add(&options.selection.numbers, pass.pairs[i]->numbers[side], pass.pairs[i]->numbers[side]);
    struct pool_job job = {.activity = lists ? "Listing" : "Explaining",
                           .notify = pipeline->notify,
                           .jits = pipeline->sources[side].jit,
                           .jit_count = 1,
                           .state = &pass,
                           .run = run,
                           .receive = receive};
    enum pool_ending ending = count > 0 ? pool_run(&options, &job, error) : POOL_FINISHED;
    if (pass.stopped || (ending == POOL_FINISHED && pass.received < count)) {
        error_set(error, "%s", pass.stopped ? pass.error.text : INPUT_CHANGED);
        ending = POOL_FAILED;
    }
    selection_free(&options.selection);
    compilation_free(&pass.compilation);
    string_table_free(&pass.reasons);
    buffer_free(&pass.scratch);
    free(pass.pairs);
    return ending;
}

static enum pool_ending run_both(struct pipeline *pipeline, bool lists, struct error *error)
{
    enum pool_ending ending = run_pass(pipeline, SIDE_BASE, lists, error);
    return ending == POOL_FINISHED ? run_pass(pipeline, SIDE_DIFF, lists, error) : ending;
}

static enum pool_ending add_unexplained(struct pipeline *pipeline, struct error *error)
{
    struct pass pass = {.pipeline = pipeline};
    for (size_t i = 0; i < pipeline->pairs.size / sizeof(struct pair); i++) {
        if (!add_pair(&pass, (struct pair *)pipeline->pairs.bytes + i, NULL)) {
            *error = pass.error;
            return POOL_FAILED;
        }
    }
    return POOL_FINISHED;
}

enum pool_ending pipeline_finish(struct pipeline *pipeline, struct error *error)
{
    enum pool_ending ending =
        pipeline->result->setup.skips_sites ? add_unexplained(pipeline, error) : run_both(pipeline, false, error);
    if (ending == POOL_FINISHED && !diff_result_finish(pipeline->result, error))
        return POOL_FAILED;
    return ending == POOL_FINISHED && pipeline->makes_listings ? run_both(pipeline, true, error) : ending;
}

void pipeline_free(struct pipeline *pipeline)
{
    buffer_free(&pipeline->pairs);
    spool_free(&pipeline->spool);
}
