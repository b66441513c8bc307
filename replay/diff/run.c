#include "replay/diff/run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "shared/memory.h"
#include "shared/text.h"

// A context that may come to be listed. It is kept, since an input such as a pipe cannot be read again.
struct kept_context {
    struct difference *difference;
    struct spooled bytes;
};

struct pass {
    struct diff_request *request;
    struct diff_result *result;
    struct jit_settings settings[SIDE_COUNT];
    struct compilation compilations[SIDE_COUNT];
    struct spool contexts;
    struct buffer kept; // of struct kept_context
    struct buffer scratch;
    bool stopped;
    struct error error; // why it stopped
};

// What a worker sends, after the packed comparison, is this and then what each JIT printed.
struct printed_sizes {
    size_t of[SIDE_COUNT];
};

static struct side_outcome outcome_of(struct compilation *compilation)
{
    struct side_outcome outcome = {.metrics = {compilation->metrics.bytes, compilation->metrics.size}};
    if (compilation->outcome == COMPILE_OK) {
        outcome.code_size = compilation->code_size;
        return outcome;
    }
    outcome.status = compilation->outcome == COMPILE_MISSING ? STATUS_MISSING : STATUS_FAILED;
    outcome.query = compilation->missing_query;
    outcome.message = buffer_text(&compilation->message);
    return outcome;
}

// Stage 0 is the base JIT's turn. Later stages say how it ended, which would be lost if the diff JIT crashed.
static unsigned stage_after(const struct side_outcome *base)
{
    return base->status == STATUS_OK ? 1 + base->code_size : UINT32_MAX;
}

static void compare_sides(void *state, const struct context *context, struct buffer *message)
{
    struct pass *pass = state;
    struct compilation *compilations = pass->compilations;
    struct comparison comparison = {0};
    struct printed_sizes sizes;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        compile_context(pass->request->jits[side].jit, &pass->settings[side], context, &compilations[side]);
        comparison.sides[side] = outcome_of(&compilations[side]);
        sizes.of[side] = compilations[side].printed.size;
        pool_mark_stage(stage_after(&comparison.sides[SIDE_BASE]));
    }
    comparison.tier = compilations[SIDE_BASE].tier;
    if (comparison.sides[SIDE_BASE].status == STATUS_OK && comparison.sides[SIDE_DIFF].status == STATUS_OK)
        comparison.sections = compilation_differences(&compilations[SIDE_BASE], &compilations[SIDE_DIFF]);
    comparison_pack(&comparison, message);
    buffer_append(message, &sizes, sizeof sizes);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        buffer_append(message, compilations[side].printed.bytes, sizes.of[side]);
}

static bool read_message(struct span message, struct comparison *comparison, struct span printed[SIDE_COUNT])
{
    struct printed_sizes sizes;
    if (!comparison_unpack(&message, comparison) || message.size < sizeof sizes)
        return false;
    memcpy(&sizes, message.bytes, sizeof sizes);
    size_t size = message.size - sizeof sizes;
    if (sizes.of[SIDE_BASE] > size || sizes.of[SIDE_DIFF] != size - sizes.of[SIDE_BASE])
        return false;
    printed[SIDE_BASE] = (struct span){message.bytes + sizeof sizes, sizes.of[SIDE_BASE]};
    printed[SIDE_DIFF] = (struct span){printed[SIDE_BASE].bytes + sizes.of[SIDE_BASE], sizes.of[SIDE_DIFF]};
    return true;
}

static struct comparison comparison_of_death(unsigned stage, const char *cause)
{
    struct side_outcome died = {.status = STATUS_FAILED, .message = cause};
    struct side_outcome unknown = {.status = STATUS_UNKNOWN};
    if (stage == 0)
        return (struct comparison){.sides = {died, unknown}};
    return (struct comparison){
        .sides = {stage == UINT32_MAX ? unknown : (struct side_outcome){.code_size = stage - 1}, died}};
}

// `printed` must be zeroed.
static struct comparison comparison_of(const struct work_result *work, struct span printed[SIDE_COUNT])
{
    struct comparison comparison;
    if (work->status == WORK_DIED)
        comparison = comparison_of_death(work->stage, work->cause);
    else if (!read_message(work->bytes, &comparison, printed))
        comparison = comparison_of_death(0, "a JIT overwrote the worker's memory");
    comparison.context = work->number;
    comparison.context_size = (uint32_t)work->context->size;
    comparison.name = work->name;
    comparison.samples = samples_section(work->context);
    if (work->tier != TIER_UNKNOWN)
        comparison.tier = work->tier;
    return comparison;
}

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

static bool pass_on(const struct jit_settings *settings, struct span printed, struct error *error)
{
    if (printed.size == 0)
        return true;
    const char *path = jit_settings_find(settings, "JitStdOutFile");
    FILE *stream = path != NULL ? fopen(path, "ae") : stdout;
    if (stream == NULL)
        return error_errno(error, "cannot open %s", path);
    text_print_safe_lines(stream, (const char *)printed.bytes, printed.size);
    bool written = !ferror(stream);
    written &= (path != NULL ? fclose(stream) : fflush(stream)) == 0;
    return written || error_errno(error, "cannot write to %s", path != NULL ? path : "standard output");
}

static bool take_comparison(struct pass *pass, const struct work_result *work)
{
    struct span printed[SIDE_COUNT] = {0};
    struct comparison comparison = comparison_of(work, printed);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (!pass_on(&pass->settings[side], printed[side], &pass->error))
            return false;
    }
    struct difference *candidate;
    if (!diff_result_add(pass->result, &comparison, &candidate, &pass->error))
        return false;
    return candidate == NULL || !pass->request->makes_listings || keep_context(pass, candidate, work->context);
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
    struct difference *difference = ((struct kept_context *)pass->kept.bytes)[work->number - 1].difference;
    struct span printed[SIDE_COUNT] = {0};
    struct comparison comparison =
        work->status == WORK_DAMAGED ? comparison_of_death(0, work->cause) : comparison_of(work, printed);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (comparison.sides[side].status == STATUS_MISSING || comparison.sides[side].status == STATUS_FAILED) {
            pass->request->notify("warning: the %s JIT could not list context %" PRIu64 ": %s", side_name(side),
                                  difference->context, comparison.sides[side].message);
            return true;
        }
    }
    for (enum side side = 0; side < SIDE_COUNT && !pass->stopped; side++)
        pass->stopped = !diff_result_keep_listing(pass->result, difference, side, printed[side], &pass->error);
    return !pass->stopped;
}

static enum pool_ending run_pass(struct pass *pass, const struct pool_options *options, struct pool_job job,
                                 struct error *error)
{
    job.notify = pass->request->notify;
    job.jits = pass->request->jits;
    job.jit_count = SIDE_COUNT;
    job.state = pass;
    job.run = compare_sides;
    enum pool_ending ending = pool_run(options, &job, error);
    if (!pass->stopped)
        return ending;
    *error = pass->error;
    return POOL_FAILED;
}

// Leaves in `pass->kept` only the chosen contexts, and writes them to `file` in that order.
static bool write_chosen(struct pass *pass, int file, struct error *error)
{
    struct buffer chosen = {0};
    diff_result_choose(pass->result, &chosen);
    struct kept_context *kept = (struct kept_context *)pass->kept.bytes;
    size_t count = 0;
    bool written = true;
    for (size_t i = 0; written && i < pass->kept.size / sizeof *kept; i++) {
        if (find_difference(&chosen, kept[i].difference->context) == NULL)
            continue;
        kept[count++] = kept[i];
        written = spool_read(&pass->contexts, kept[i].bytes, &pass->scratch, error) &&
                  (write(file, pass->scratch.bytes, pass->scratch.size) == (ssize_t)pass->scratch.size ||
                   error_errno(error, "cannot keep the contexts that are to be listed"));
    }
    pass->kept.size = count * sizeof *kept;
    buffer_free(&chosen);
    return written;
}

static enum pool_ending make_listings(struct pass *pass, struct error *error)
{
    int file = memfd_create("listed.mch", MFD_CLOEXEC);
    if (file < 0) {
        error_errno(error, "cannot keep the contexts that are to be listed");
        return POOL_FAILED;
    }
    for (enum side side = 0; side < SIDE_COUNT; side++)
        pass->settings[side].listing = LISTING_DIFFABLE;
    const struct pool_options *first = pass->request->pool;
    struct pool_options options = {.workers = first->workers, .timeout_seconds = first->timeout_seconds};
    char *path = must_format("/proc/self/fd/%d", file);
    enum pool_ending ending = POOL_FAILED;
    if (write_chosen(pass, file, error) && inputs_add(&options.inputs, path, error))
        ending = run_pass(pass, &options, (struct pool_job){.activity = "Listing", .receive = receive_listings}, error);
    inputs_free(&options.inputs);
    free(path);
    close(file);
    return ending;
}

enum pool_ending diff_run(struct diff_request *request, struct diff_result *result, struct error *error)
{
    struct pass pass = {
        .request = request,
        .result = result,
        .settings = {request->settings[SIDE_BASE], request->settings[SIDE_DIFF]},
    };
    struct pool_job job = {.activity = "Comparing", .receive = receive_comparison};
    enum pool_ending ending = run_pass(&pass, request->pool, job, error);
    if (ending == POOL_FINISHED && !diff_result_finish(result, error))
        ending = POOL_FAILED;
    if (ending == POOL_FINISHED && pass.kept.size > 0)
        ending = make_listings(&pass, error);

    for (enum side side = 0; side < SIDE_COUNT; side++)
        compilation_free(&pass.compilations[side]);
    spool_free(&pass.contexts);
    buffer_free(&pass.kept);
    buffer_free(&pass.scratch);
    return ending;
}
