#include "replay/compare/run.h"

#include <inttypes.h>

#include "replay/compare/replayer.h"
#include "shared/collection/output.h"

struct pass {
    struct replayer replayer; // first, for replayer_run
    struct diff_request *request;
    struct diff_result *result;
    FILE *printed[SIDE_COUNT];
    struct output *kept;       // the contexts that differ, since an input such as a pipe cannot be read again
    struct buffer differences; // a pointer for each of those
    bool stopped;
    struct error error; // why it stopped
};

static bool take_comparison(struct pass *pass, const struct work_result *work)
{
    struct replayed replayed = replayer_read(work);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        jit_output_write(pass->printed[side], replayed.printed[side]);
        // Both sides may append to one file.
        fflush(pass->printed[side]);
    }
    struct difference *difference;
    if (!diff_result_add(pass->result, &replayed.comparison, &difference, &pass->error))
        return false;
    if (difference != NULL && pass->kept != NULL) {
        output_write_context(pass->kept, work->context, true);
        buffer_append(&pass->differences, &difference, sizeof(struct difference *));
    }
    return true;
}

static bool receive_comparison(void *state, const struct work_result *work)
{
    struct pass *pass = state;
    if (work->status == WORK_DAMAGED) {
        pass->request->notify("%s", work->cause);
        pass->result->damaged += work->count;
    } else {
        pass->stopped = !take_comparison(pass, work);
    }
    return !pass->stopped;
}

static bool receive_listings(void *state, const struct work_result *work)
{
    struct pass *pass = state;
    if (work->status == WORK_DAMAGED) {
        pass->stopped = true;
        return error_set(&pass->error, "%s", work->cause);
    }
    struct difference *difference = ((struct difference **)pass->differences.bytes)[work->number - 1];
    struct replayed replayed = replayer_read(work);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct side_outcome *outcome = &replayed.comparison.sides[side];
        if (outcome->status == STATUS_MISSING || outcome->status == STATUS_FAILED) {
            pass->request->notify("warning: the %s JIT could not list context %" PRIu64 ": %s", side_name(side),
                                  difference->context, outcome->message);
            return true;
        }
    }
    for (enum side side = 0; side < SIDE_COUNT && !pass->stopped; side++)
        pass->stopped =
            !diff_result_keep_listing(pass->result, difference, side, replayed.printed[side], NULL, &pass->error);
    return !pass->stopped;
}

static enum pool_ending run_pass(struct pass *pass, const struct pool_options *options, struct pool_job job,
                                 struct error *error)
{
    job.notify = pass->request->notify;
    job.jits = pass->request->jits;
    job.jit_count = SIDE_COUNT;
    job.state = pass;
    job.run = replayer_run;
    job.run_ahead = replayer_run_ahead;
    enum pool_ending ending = pool_run(options, &job, error);
    if (!pass->stopped)
        return ending;
    *error = pass->error;
    return POOL_FAILED;
}

static enum pool_ending make_listings(struct pass *pass, struct error *error)
{
    const struct pool_options *first = pass->request->pool;
    struct pool_options options = {
        .selection.has_numbers = true, .workers = first->workers, .timeout_seconds = first->timeout_seconds};
    for (size_t i = 0; i < pass->result->all.different; i++) {
        if (((struct difference **)pass->differences.bytes)[i]->leads)
            ranges_add(&options.selection.numbers, i + 1, i + 1);
    }
    for (enum side side = 0; side < SIDE_COUNT; side++)
        pass->replayer.settings[side].listing = LISTING_DIFFABLE;
    enum pool_ending ending = POOL_FAILED;
    if (output_finish(pass->kept, error) && inputs_add(&options.inputs, output_draft_path(pass->kept), error))
        ending = run_pass(pass, &options, (struct pool_job){.activity = "Listing", .receive = receive_listings}, error);
    inputs_free(&options.inputs);
    selection_free(&options.selection);
    return ending;
}

static enum pool_ending compare_all(struct pass *pass, struct error *error)
{
    const struct jit_settings *settings = pass->request->settings;
    bool prints = jit_settings_make_output(&settings[SIDE_BASE]) || jit_settings_make_output(&settings[SIDE_DIFF]);
    struct pool_job job = {
        .activity = prints ? NULL : "Comparing", .left_out = &pass->result->left_out, .receive = receive_comparison};
    bool opened = true;
    for (enum side side = 0; opened && side < SIDE_COUNT; side++)
        opened = (pass->printed[side] = jit_output_open(&settings[side], error)) != NULL;
    enum pool_ending ending = opened ? run_pass(pass, pass->request->pool, job, error) : POOL_FAILED;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (!jit_output_close(pass->printed[side], error))
            ending = POOL_FAILED;
    }
    return ending;
}

enum pool_ending diff_run(struct diff_request *request, struct diff_result *result, struct error *error)
{
    struct pass pass = {
        .replayer = {.jits = request->jits,
                     .jit_count = SIDE_COUNT,
                     .cache = request->cache,
                     .settings = {request->settings[SIDE_BASE], request->settings[SIDE_DIFF]}},
        .request = request,
        .result = result,
    };
    if (request->makes_listings && result->setup.listing_limit > 0 && (pass.kept = output_open_scratch(error)) == NULL)
        return POOL_FAILED;
    enum pool_ending ending = compare_all(&pass, error);
    if (ending == POOL_FINISHED && !diff_result_finish(result, error))
        ending = POOL_FAILED;
    if (ending == POOL_FINISHED && pass.differences.size > 0)
        ending = make_listings(&pass, error);

    replayer_free(&pass.replayer);
    output_discard(pass.kept);
    buffer_free(&pass.differences);
    return ending;
}
