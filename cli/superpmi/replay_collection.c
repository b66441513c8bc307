#include <inttypes.h>

#include "cli/superpmi/metrics_summary.h"
#include "cli/superpmi/session.h"
#include "report/files.h"

struct counts {
    uint64_t loaded;
    uint64_t jitted;
    uint64_t errors;
    uint64_t excluded;
    uint64_t missing;
    uint64_t diffs;
    uint64_t damaged;
};

struct run {
    struct session session;
    struct string_table exclusions;
    struct output *files[FILE_COUNT]; // NULL where none is asked for
    struct metrics_summary summaries[SIDE_COUNT];
    struct report_files details;
    struct result result; // for the details
    struct counts counts;
    bool stopped;
    struct error error;
};

enum choice {
    CHOICE_COMPILE,
    CHOICE_EXCLUDED,
    CHOICE_NOT_SELECTED,
};

static enum choice choose(const struct run *run, const struct context *context)
{
    const char *wanted = run->session.arguments->identity;
    if (wanted == NULL && run->exclusions.count == 0)
        return CHOICE_COMPILE;
    struct identity identity = context_identity(context);
    char text[IDENTITY_TEXT_SIZE];
    identity_format(&identity, text);
    if (wanted != NULL && strcasecmp(wanted, text) != 0)
        return CHOICE_NOT_SELECTED;
    return string_table_find(&run->exclusions, text) != NULL ? CHOICE_EXCLUDED : CHOICE_COMPILE;
}

static void compile_if_chosen(void *state, const struct context *context, struct buffer *result)
{
    if (choose(state, context) == CHOICE_COMPILE)
        replayer_run(state, context, result);
}

static void carry_run(struct parcel *parcel, void *state)
{
    struct run *run = state;
    replayer_carry(parcel, &run->session.replayer);
    CARRY(parcel, run->session.arguments, 1);
    parcel_text(parcel, &run->session.arguments->identity);
    parcel_string_table(parcel, &run->exclusions);
}

static void announce_jits(void *state)
{
    const struct arguments *arguments = ((struct run *)state)->session.arguments;
    for (size_t side = 0; side < arguments->jit_count; side++) {
        struct buffer text = {0};
        chosen_jit_describe(&arguments->jits[side], &text);
        if (arguments->jits[side].reason != NULL)
            log_message(LEVEL_VERBOSE, "Using the JIT %s", buffer_text(&text));
        buffer_free(&text);
    }
}

__attribute__((format(printf, 3, 4))) static void write_to(struct run *run, enum run_file file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (run->files[file] != NULL)
        vfprintf(output_stream(run->files[file]), format, arguments);
    va_end(arguments);
}

static void list_as_failing(struct run *run, uint64_t number)
{
    write_to(run, FILE_FAILING_LIST, "%" PRIu64 "\r\n", number);
}

static bool write_repro(struct run *run, const struct work_result *work)
{
    const struct arguments *arguments = run->session.arguments;
    if (arguments->repro_prefix == NULL || arguments->pool.selection.has_numbers)
        return true;
    char *path = must_format("%s-%" PRIu64 ".mc", arguments->repro_prefix, work->number);
    bool written = output_save(path, work->context->bytes, work->context->size, &run->error);
    if (written)
        log_message(LEVEL_NORMAL, "Wrote out repro to '%s'", path);
    free(path);
    return written;
}

static bool count_result(struct run *run, const struct work_result *work)
{
    const struct arguments *arguments = run->session.arguments;
    struct replayed replayed;
    enum side_status status = session_report(&run->session, work, &replayed);
    struct comparison *comparison = &replayed.comparison;
    if (run->session.replayer.verifies && comparison->sides[SIDE_DIFF].status == STATUS_FAILED)
        return error_set(&run->error, "-applyDiff needs a second JIT or stored results, but in context %" PRIu64 ": %s",
                         work->number, comparison->sides[SIDE_DIFF].message);
    bool differs = arguments->applies_diff && comparison_changes_code(comparison);
    run->counts.jitted++;
    run->counts.errors += status == STATUS_FAILED;
    run->counts.missing += status == STATUS_MISSING;
    run->counts.diffs += differs;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        metrics_summary_add(&run->summaries[side], comparison, side, arguments->applies_diff);
    if (differs)
        write_to(run, FILE_DIFFS_INFO, "%" PRIu64 ",%" PRIu32 ",%" PRIu32 ",%" PRIu32 "\n", work->number,
                 comparison->context_size, comparison->sides[SIDE_BASE].code_size,
                 comparison->sides[SIDE_DIFF].code_size);
    bool is_unlisted_diff = differs && arguments->details_path == NULL && run->files[FILE_DIFFS_INFO] == NULL;
    if (is_unlisted_diff)
        log_message(LEVEL_ISSUE, "<ASM_DIFF> main method %" PRIu64 " of size %" PRIu32 " differs", work->number,
                    replayed.il_size);
    if (status != STATUS_OK || is_unlisted_diff)
        list_as_failing(run, work->number);
    return (run->details.details == NULL || result_add(&run->result, comparison, &run->error)) &&
           (comparison->sides[SIDE_BASE].status != STATUS_FAILED || write_repro(run, work));
}

static bool receive(void *state, const struct work_result *work)
{
    struct run *run = state;
    if (work->status == WORK_DAMAGED) {
        session_report(&run->session, work, NULL);
        run->counts.damaged++;
        list_as_failing(run, work->number);
        return true;
    }
    enum choice choice = choose(run, work->context);
    run->counts.loaded += choice != CHOICE_NOT_SELECTED;
    run->counts.excluded += choice == CHOICE_EXCLUDED;
    run->stopped = choice == CHOICE_COMPILE && !count_result(run, work);
    unsigned limit = run->session.arguments->failure_limit;
    bool at_limit = limit > 0 && run->counts.errors >= limit;
    if (at_limit)
        log_error("Stopped at the failure limit of %u.", limit);
    return !run->stopped && !at_limit;
}

static bool open_files(struct run *run, struct arguments *arguments)
{
    struct error *error = &run->error;
    if (arguments->repro_prefix != NULL && arguments->pool.selection.has_numbers)
        log_warning("-reproName writes nothing with -compile; 'mcs copy' extracts a context");
    if (!session_open(&run->session, arguments, error))
        return false;
    for (enum run_file file = 0; file < FILE_COUNT; file++) {
        const char *path = arguments->paths[file];
        if (path != NULL && !(inputs_spare(&arguments->pool.inputs, path, error) &&
                              (run->files[file] = output_open(path, error)) != NULL))
            return false;
    }
    write_to(run, FILE_DIFFS_INFO, "Context,Context size,Base size,Diff size\n");
    run->details.details_path = arguments->details_path;
    run->result.setup = setup_of(arguments->applies_diff ? RUN_ASMDIFFS : RUN_REPLAY);
    return exclusions_load(&run->exclusions, arguments->input, error) &&
           report_files_open(&run->details, &arguments->pool.inputs, error);
}

static bool commit_files(struct run *run)
{
    for (enum run_file file = 0; file < FILE_COUNT; file++) {
        struct output *output = run->files[file];
        run->files[file] = NULL;
        if (output != NULL && file >= FILE_BASE_SUMMARY)
            metrics_summary_write(&run->summaries[file - FILE_BASE_SUMMARY], output_stream(output));
        if (output != NULL && !output_commit(output, &run->error))
            return false;
    }
    report_writer *write = run->result.setup.kind == RUN_REPLAY ? report_write_details : report_write_superpmi_diffs;
    return result_finish(&run->result, &run->error) &&
           report_fill(&run->details.details, write, &run->result, &run->error);
}

static enum pool_ending replay_all(struct run *run, struct arguments *arguments)
{
    if (!open_files(run, arguments))
        return POOL_FAILED;
    struct pool_job job = session_job(&run->session);
    job.state_size = sizeof *run;
    job.carry = carry_run;
    job.start = announce_jits;
    job.run = compile_if_chosen;
    job.receive = receive;
    struct error error;
    enum pool_ending ending = pool_run(&arguments->pool, &job, &error);
    if (run->stopped)
        return POOL_FAILED;
    if (ending != POOL_FINISHED) {
        run->error = error;
        return ending;
    }
    if (arguments->identity != NULL && run->counts.loaded == 0) {
        error_set(&run->error, "no context of %s has the identity %s", arguments->input, arguments->identity);
        return POOL_FAILED;
    }
    return commit_files(run) ? POOL_FINISHED : POOL_FAILED;
}

// Scripts parse this line, two spaces and all.
static int summarize(const struct counts *counts, bool applies_diff)
{
    char diffs[32] = "";
    if (applies_diff)
        snprintf(diffs, sizeof diffs, " Diffs %" PRIu64, counts->diffs);
    log_message(
        LEVEL_NORMAL,
        "Loaded %" PRIu64 "  Jitted %" PRIu64 "  FailedCompile %" PRIu64 " Excluded %" PRIu64 " Missing %" PRIu64 "%s",
        counts->loaded, counts->jitted, counts->errors + counts->missing, counts->excluded, counts->missing, diffs);
    return counts->damaged > 0 ? EXIT_FATAL
                               : replay_exit_status(counts->errors > 0, counts->diffs > 0, counts->missing > 0);
}

int replay_collection(struct arguments *arguments)
{
    static struct run run;
    int status = (int)replay_all(&run, arguments);
    if (status == POOL_FINISHED) {
        for (enum side side = 0; side < arguments->jit_count; side++)
            session_warn_of_options(&run.session, side, 0);
        status = summarize(&run.counts, arguments->applies_diff);
    } else {
        log_error("%s", run.error.text);
    }
    for (enum run_file file = 0; file < FILE_COUNT; file++)
        output_discard(run.files[file]);
    report_files_close(&run.details);
    result_free(&run.result);
    string_table_free(&run.exclusions);
    return session_close(&run.session, status);
}
