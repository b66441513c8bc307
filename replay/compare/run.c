#include "replay/compare/run.h"

#include <inttypes.h>

#include "replay/compare/replayer.h"
#include "shared/collection/context_copy.h"
#include "shared/collection/output.h"

// A context that may come to be listed. It is kept, since an input such as a pipe cannot be read again.
struct kept_context {
    struct difference *difference;
    struct spooled bytes;
};

struct pass {
    struct replayer replayer; // first, for replayer_run
    struct diff_request *request;
    struct diff_result *result;
    FILE *printed[SIDE_COUNT];
    struct spool contexts;
    struct buffer kept; // of struct kept_context
    struct buffer scratch;
    bool stopped;
    struct error error; // why it stopped
};

static bool keep_context(struct pass *pass, struct difference *difference, const struct context *context)
{
    struct kept_context kept = {.difference = difference};
    pass->scratch.size = 0;
    context_copy_thin(context, &pass->scratch);
    if (!spool_append(&pass->contexts, (struct span){pass->scratch.bytes, pass->scratch.size}, &kept.bytes,
                      &pass->error))
        return false;
    buffer_append(&pass->kept, &kept, sizeof kept);
    return true;
}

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
    return difference == NULL || !pass->request->makes_listings || keep_context(pass, difference, work->context);
}

static bool receive_comparison(void *state, const struct work_result *work)
{
    struct pass *pass = state;
    if (work->status == WORK_DAMAGED) {
        pass->request->notify("%s", work->cause);
        pass->result->damaged++;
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
    struct difference *difference = ((struct kept_context *)pass->kept.bytes)[work->number - 1].difference;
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
        pass->stopped = !diff_result_keep_listing(pass->result, difference, side, replayed.printed[side], &pass->error);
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

// Leaves in `pass->kept` only the chosen contexts, and writes them to `file` in that order.
static bool write_chosen(struct pass *pass, struct output *file, struct error *error)
{
    struct kept_context *kept = (struct kept_context *)pass->kept.bytes;
    size_t count = 0;
    bool written = true;
    for (size_t i = 0; written && i < pass->kept.size / sizeof *kept; i++) {
        if (!kept[i].difference->leads)
            continue;
        kept[count++] = kept[i];
        written = spool_read(&pass->contexts, kept[i].bytes, &pass->scratch, error);
        output_write(file, pass->scratch.bytes, pass->scratch.size);
    }
    pass->kept.size = count * sizeof *kept;
    return written && output_finish(file, error);
}

static enum pool_ending make_listings(struct pass *pass, struct error *error)
{
    struct output *file = output_open_scratch(error);
    if (file == NULL)
        return POOL_FAILED;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        pass->replayer.settings[side].listing = LISTING_DIFFABLE;
    const struct pool_options *first = pass->request->pool;
    struct pool_options options = {.workers = first->workers, .timeout_seconds = first->timeout_seconds};
    enum pool_ending ending = POOL_FAILED;
    if (write_chosen(pass, file, error) && inputs_add(&options.inputs, output_draft_path(file), error))
        ending = run_pass(pass, &options, (struct pool_job){.activity = "Listing", .receive = receive_listings}, error);
    inputs_free(&options.inputs);
    output_discard(file);
    return ending;
}

static enum pool_ending compare_all(struct pass *pass, struct error *error)
{
    const struct jit_settings *settings = pass->request->settings;
    bool prints = jit_settings_make_output(&settings[SIDE_BASE]) || jit_settings_make_output(&settings[SIDE_DIFF]);
    struct pool_job job = {.activity = prints ? NULL : "Comparing", .receive = receive_comparison};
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
                     .settings = {request->settings[SIDE_BASE], request->settings[SIDE_DIFF]}},
        .request = request,
        .result = result,
    };
    enum pool_ending ending = compare_all(&pass, error);
    if (ending == POOL_FINISHED && !diff_result_finish(result, error))
        ending = POOL_FAILED;
    if (ending == POOL_FINISHED && pass.kept.size > 0 && result->setup.listing_limit > 0)
        ending = make_listings(&pass, error);

    replayer_free(&pass.replayer);
    spool_free(&pass.contexts);
    buffer_free(&pass.kept);
    buffer_free(&pass.scratch);
    return ending;
}
