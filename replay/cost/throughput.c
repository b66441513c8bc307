#include "replay/cost/throughput.h"

#include <inttypes.h>
#include <malloc.h>
#include <unistd.h>

#include "replay/pool/progress.h"
#include "shared/collection/output.h"

#define LIST_NAME "contexts.mcl"

enum {
    COUNTING_TRIES = 3,
    PROGRESS_STEPS = 4,
    PROGRESS_SECONDS = 60,
    VALGRIND_START_SECONDS = 15, // it translates the JIT's code in each worker
};

struct counted {
    uint64_t context;
    uint64_t counts[SIDE_COUNT];
    uint32_t failed_side;
    char failure[156]; // "" when both were counted
};

// A compile trains the processor for the next of that method, in either JIT, which would favour the diff.
static void time_context(void *state, const struct context *context, struct buffer *result)
{
    replayer_compile(state, SIDE_BASE, context, NULL);
    replayer_run(state, context, result);
}

// A context that one side does not compile is put down to that side, and the other's work on it counts for nothing.
static bool add_uncounted(struct result *result, struct comparison row, struct error *error)
{
    struct side_outcome blamed = row.sides[comparison_blame(&row)];
    row.sections = 0;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        bool is_affected = row.sides[side].status == blamed.status;
        row.sides[side] = is_affected ? (struct side_outcome){blamed.status, 0, blamed.query, .message = blamed.message}
                                      : (struct side_outcome){.status = STATUS_UNKNOWN};
    }
    return result_add(result, &row, error);
}

static bool take_timing(struct gathering *gathering, const struct work_result *work, struct replayed *replayed,
                        struct error *error)
{
    (void)work;
    struct throughput *run = (struct throughput *)gathering;
    struct comparison *row = &replayed->comparison;
    if (row->sides[SIDE_BASE].status != STATUS_OK || row->sides[SIDE_DIFF].status != STATUS_OK)
        return add_uncounted(gathering->result, *row, error);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        run->cpu_microseconds += metric_count(row->sides[side].metrics, METRIC_CPU_TIME) / TIMING_ROUNDS;
        for (const char *name, *cycles; text_take_pair(&replayed->payloads[side], &name, &cycles);)
            result_add_phase(gathering->result, name, side, strtoull(cycles, NULL, 10));
    }
    return result_add(&run->timed, row, error);
}

struct counting_pass {
    struct throughput *run;
    struct buffer *counts;
    uint64_t total;
    bool tells_progress; // in lines, where the pool's own would not show
    double last_told;
};

// NULL, or why it was not counted.
static const char *count_side(struct replayer *replayer, enum side side, const struct context *context, uint64_t *count)
{
    struct cache_place place = {0};
    if (side == SIDE_BASE)
        place =
            cache_find(replayer->cache, chosen_jit_for(replayer->jits, context), &replayer->settings[side], context);
    if (place.value.size == sizeof *count) {
        *count = load_u64(place.value.bytes);
        return NULL;
    }
    for (unsigned tries = 0; tries < COUNTING_TRIES; tries++) {
        size_t heap_size = mallinfo2().uordblks;
        counter_lapsed();
        *count = replayer_compile(replayer, side, context, counter_read);
        if (replayer->compilations[side].outcome != COMPILE_OK)
            return buffer_text(&replayer->compilations[side].message);
        // When the replayer's buffers grew, the count depends on what was compiled before.
        if (!counter_lapsed() && (tries > 0 || mallinfo2().uordblks == heap_size)) {
            cache_keep(&place, (struct span){(const uint8_t *)count, sizeof *count});
            cache_write(replayer->cache);
            return NULL;
        }
    }
    return "the counter did not run throughout the compile: keep to one kind of core with taskset, or use --counter "
           "valgrind";
}

static void count_context(void *state, const struct context *context, struct buffer *result)
{
    struct counted counted = {0};
    const char *failure = NULL;
    for (enum side side = 0; side < SIDE_COUNT && failure == NULL; side++) {
        pool_mark_stage(counted.failed_side = side);
        failure =
            count_side(&((struct counting_pass *)state)->run->gathering.replayer, side, context, &counted.counts[side]);
    }
    snprintf(counted.failure, sizeof counted.failure, "%s", failure != NULL ? failure : "");
    buffer_append(result, &counted, sizeof counted);
}

static bool receive_counts(void *state, const struct work_result *work)
{
    struct counting_pass *pass = state;
    struct counted counted = {.failed_side = work->stage};
    if (work->status == WORK_DAMAGED)
        return true;
    if (work->bytes.size == sizeof counted)
        memcpy(&counted, work->bytes.bytes, sizeof counted);
    else
        snprintf(counted.failure, sizeof counted.failure, "%s", work->cause != NULL ? work->cause : GARBLED_CAUSE);
    counted.context = work->number;
    buffer_append(pass->counts, &counted, sizeof counted);
    uint64_t done = pass->counts->size / sizeof counted;
    bool ends_step = done * PROGRESS_STEPS / pass->total > (done - 1) * PROGRESS_STEPS / pass->total;
    if (pass->tells_progress && (ends_step || seconds_now() > pass->last_told + (double)PROGRESS_SECONDS)) {
        pass->run->gathering.notify("counted %" PRIu64 " of %" PRIu64 " contexts", done, pass->total);
        pass->last_told = seconds_now();
    }
    return true;
}

// Appends a struct counted for each context of the list in `folder`.
static enum pool_ending count_listed(struct throughput *run, const char *folder, struct buffer *counts,
                                     struct error *error)
{
    const struct gathering *given = &run->gathering;
    bool is_slow = run->counter == COUNTER_VALGRIND;
    struct counting_pass pass = {run, counts, 0, is_slow && !isatty(STDERR_FILENO), seconds_now()};
    struct pool_options options = *given->pool;
    options.selection = (struct selection){0};
    options.timeout_seconds *= is_slow ? 4 * VALGRIND_SLOWDOWN : 1;
    struct pool_job job = {
        .activity = "Counting",
        .notify = given->notify,
        .jits = given->replayer.jits,
        .jit_count = SIDE_COUNT,
        .state = &pass,
        .run = count_context,
        .receive = receive_counts,
    };
    counter_choose(run->counter, folder);
    char *list = must_format("%s/" LIST_NAME, folder);
    enum pool_ending ending = POOL_FAILED;
    if (selection_add_numbers(&options.selection, list, error) &&
        cache_open(given->replayer.cache, counter_names[run->counter], error)) {
        for (uint64_t number = 0; (number = ranges_next(&options.selection.numbers, number + 1)) != 0;)
            pass.total++;
        ending = pool_run(&options, &job, error);
    }
    cache_close(given->replayer.cache, given->notify);
    replayer_free(&run->gathering.replayer);
    selection_free(&options.selection);
    free(list);
    return ending;
}

enum pool_ending throughput_count_for_parent(struct throughput *run, const char *folder, struct error *error)
{
    struct buffer counts = {0};
    run->counter = COUNTER_VALGRIND;
    enum pool_ending ending = count_listed(run, folder, &counts, error);
    if (ending == POOL_FINISHED && !file_write(STDOUT_FILENO, counts.bytes, counts.size)) {
        error_errno(error, "cannot pass the counts on");
        ending = POOL_FAILED;
    }
    buffer_free(&counts);
    return ending;
}

static enum pool_ending count_under_valgrind(struct throughput *run, const char *folder, struct buffer *counts,
                                             struct error *error)
{
    unsigned asked = run->gathering.pool->workers;
    unsigned workers = asked < pool_default_workers() ? asked : pool_default_workers();
    uint64_t seconds =
        VALGRIND_START_SECONDS + run->cpu_microseconds * VALGRIND_SLOWDOWN / (workers > 0 ? workers : 1) / 1000000;
    bool is_long = seconds >= 120;
    run->gathering.notify("counting %" PRIu32 " contexts under valgrind, which will take about %" PRIu64 " %s",
                          run->timed.details.count, is_long ? seconds / 60 : seconds,
                          is_long ? "minutes; --hot, --method, -c or --shard take fewer" : "seconds");
    struct text_list words = {0};
    text_list_add(&words, "tpdiff");
    text_list_printf(&words, "--" COUNT_IN_OPTION "=%s", folder);
    LIST_EACH (word, run->arguments)
        text_list_add(&words, *word);
    bool counted = counter_run_valgrind(folder, &words, counts, error);
    text_list_free(&words);
    return counted ? POOL_FINISHED : POOL_FAILED;
}

static enum pool_ending count(struct throughput *run, struct buffer *counts, struct error *error)
{
    char *folder = temporary_folder_make(error);
    if (folder == NULL)
        return POOL_FAILED;
    struct buffer numbers = {0};
    LIST_EACH (each, run->timed.details)
        buffer_printf(&numbers, "%" PRIu64 "\n", each->context);
    char *list = must_format("%s/" LIST_NAME, folder);
    enum pool_ending ending = POOL_FAILED;
    if (output_save(list, numbers.bytes, numbers.size, error))
        ending = (run->counter == COUNTER_VALGRIND ? count_under_valgrind : count_listed)(run, folder, counts, error);
    free(list);
    buffer_free(&numbers);
    temporary_folder_remove(folder);
    return ending;
}

static bool add_counted(struct result *result, struct comparison row, const struct buffer *counts, struct error *error)
{
    static const struct counted lost = {.failure = "the input changed before it was counted"};
    const struct counted *counted =
        counts->size > 0 ? bsearch(&row.context, counts->bytes, counts->size / sizeof lost, sizeof lost, by_context)
                         : NULL;
    counted = counted != NULL ? counted : &lost;
    if (counted->failure[0] == '\0')
        return result_add_counted(result, row, counted->counts, error);
    row.sides[counted->failed_side != SIDE_BASE] = (struct side_outcome){STATUS_FAILED, .message = counted->failure};
    return add_uncounted(result, row, error);
}

enum pool_ending throughput_run(struct throughput *run, struct error *error)
{
    struct gathering *timing = &run->gathering;
    struct replayer plain = timing->replayer;
    run->timed.setup.kind = RUN_TPDIFF;
    timing->activity = "Timing";
    timing->run = time_context;
    timing->take = take_timing;
    timing->replayer.compile = compile_timing_phases;
    timing->replayer.measures = true;
    enum pool_ending ending = gather(timing, error);
    timing->replayer = plain;
    struct buffer counts = {0};
    if (ending == POOL_FINISHED && run->timed.rows > 0)
        ending = count(run, &counts, error);
    for (uint32_t i = 0; ending == POOL_FINISHED && i < run->timed.rows; i++) {
        struct comparison row;
        if (!result_detail(&run->timed, i, &run->timed.packed, &row, error) ||
            !add_counted(timing->result, row, &counts, error))
            ending = POOL_FAILED;
    }
    timing->result->setup.counter = counter_names[run->counter];
    alert_to_unlike_builds(&timing->result->setup, plain.jits);
    buffer_free(&counts);
    result_free(&run->timed);
    return ending != POOL_FINISHED || result_finish(timing->result, error) ? ending : POOL_FAILED;
}
