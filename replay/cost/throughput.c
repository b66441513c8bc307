#include "replay/cost/throughput.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

#include "replay/pool/progress.h"
#include "shared/support/memory.h"
#include "shared/support/text.h"

enum {
    COUNTING_TRIES = 3,
    PROGRESS_STEPS = 4,
    PROGRESS_SECONDS = 60,
};

struct counted {
    uint64_t context;
    uint64_t counts[SIDE_COUNT];
    uint32_t failed_side;
    char failure[156]; // "" when both were counted
};

static void add_problem(json_t *list, json_t *entry, enum side side, const char *message)
{
    json_object_update_new(entry, json_pack("{ss so}", "side", side_name(side), "message", json_safe_text(message)));
    json_array_append_new(list, entry);
}

static void add_phases(struct string_table *phases, const struct replayed *replayed)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct span timings = replayed->printed[side];
        for (const char *name, *cycles; text_take_pair(&timings, &name, &cycles);) {
            struct string_row *row = string_table_add(phases, name);
            if (row->value == NULL)
                row->value = must_allocate(SIDE_COUNT, sizeof(uint64_t));
            ((uint64_t *)row->value)[side] += strtoull(cycles, NULL, 10);
        }
    }
}

// A compile trains the processor for the next of that method, in either JIT, which would favour the diff.
static void time_context(void *state, const struct context *context, struct buffer *result)
{
    replayer_compile(state, SIDE_BASE, context, NULL);
    replayer_run(state, context, result);
}

static bool receive_timing(void *state, const struct work_result *work)
{
    struct throughput *run = state;
    if (work->status == WORK_DAMAGED) {
        run->notify("%s", work->cause);
        run->damaged += work->count;
        return true;
    }
    struct replayed replayed = replayer_read(work);
    const struct comparison *comparison = &replayed.comparison;
    const struct side_outcome *sides = comparison->sides;
    json_t *entry =
        json_pack("{sI so ss sI}", "context", (json_int_t)work->number, "name", json_safe_text(work->name), "tier",
                  tier_name(comparison->tier), "context_bytes", (json_int_t)comparison->context_size);
    for (enum side_status status = STATUS_FAILED; status > STATUS_OK; status--) {
        enum side side = sides[SIDE_BASE].status == status ? SIDE_BASE : SIDE_DIFF;
        if (sides[side].status != status)
            continue;
        add_problem(status == STATUS_FAILED ? run->failures : run->misses, entry, side, sides[side].message);
        if (status == STATUS_MISSING)
            json_object_set_new(entry, "query", json_safe_text(sides[side].query));
        json_object_set_new(entry, "both_sides", json_boolean(sides[SIDE_BASE].status == sides[SIDE_DIFF].status));
        return true;
    }
    json_object_update_new(entry, json_pack("{sI sI sb}", "base_bytes", (json_int_t)sides[SIDE_BASE].code_size,
                                            "diff_bytes", (json_int_t)sides[SIDE_DIFF].code_size, "differs",
                                            comparison_changes_code(comparison)));
    json_array_append_new(run->methods, entry);
    buffer_printf(&run->numbers, "%" PRIu64 "\n", work->number);
    run->compiled++;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        run->cpu_microseconds += strtoull(metric_value(sides[side].metrics, METRIC_CPU_TIME), NULL, 10) / TIMING_ROUNDS;
    add_phases(&run->phases, &replayed);
    return true;
}

enum pool_ending throughput_time(struct throughput *run, struct error *error)
{
    run->methods = json_array();
    run->misses = json_array();
    run->failures = json_array();
    run->replayer.compile = compile_timing_phases;
    run->replayer.measures = true;
    struct pool_job job = {
        .activity = "Timing",
        .notify = run->notify,
        .jits = run->replayer.jits,
        .jit_count = SIDE_COUNT,
        .left_out = &run->left_out,
        .state = run,
        .run = time_context,
        .receive = receive_timing,
    };
    enum pool_ending ending = pool_run(run->pool, &job, error);
    run->replayer.compile = NULL;
    memset((void *)run->replayer.warmed, 0, sizeof run->replayer.warmed);
    return ending;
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
        failure = count_side(&((struct counting_pass *)state)->run->replayer, side, context, &counted.counts[side]);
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
        pass->run->notify("counted %" PRIu64 " of %" PRIu64 " contexts", done, pass->total);
        pass->last_told = seconds_now();
    }
    return true;
}

enum pool_ending throughput_count(struct throughput *run, enum counter counter, const char *path, struct buffer *counts,
                                  struct error *error)
{
    bool is_slow = counter == COUNTER_VALGRIND;
    struct counting_pass pass = {run, counts, 0, is_slow && !isatty(STDERR_FILENO), seconds_now()};
    struct pool_options options = *run->pool;
    options.selection = (struct selection){0};
    options.timeout_seconds *= is_slow ? 4 * VALGRIND_SLOWDOWN : 1;
    struct pool_job job = {
        .activity = "Counting",
        .notify = run->notify,
        .jits = run->replayer.jits,
        .jit_count = SIDE_COUNT,
        .state = &pass,
        .run = count_context,
        .receive = receive_counts,
    };
    enum pool_ending ending = POOL_FAILED;
    if (selection_add_numbers(&options.selection, path, error) &&
        cache_open(run->replayer.cache, counter_names[counter], error)) {
        for (uint64_t number = 0; (number = ranges_next(&options.selection.numbers, number + 1)) != 0;)
            pass.total++;
        ending = pool_run(&options, &job, error);
    }
    cache_close(run->replayer.cache, run->notify);
    selection_free(&options.selection);
    return ending;
}

static void add_to(json_t *object, const char *key, uint64_t amount)
{
    json_object_set_new(object, key,
                        json_integer(json_integer_value(json_object_get(object, key)) + (json_int_t)amount));
}

static void add_counts(json_t *object, const struct counted *counted)
{
    add_to(object, "base_instructions", counted->counts[SIDE_BASE]);
    add_to(object, "diff_instructions", counted->counts[SIDE_DIFF]);
}

static int by_context(const void *context, const void *counted)
{
    return (load_u64(context) > load_u64(counted)) - (load_u64(context) < load_u64(counted));
}

static json_t *describe_phases(const struct string_table *phases)
{
    json_t *described = json_object();
    for (size_t i = 0; i < phases->count; i++) {
        const uint64_t *cycles = phases->rows[i]->value;
        json_object_set_new(described, phases->rows[i]->text,
                            json_pack("{sI sI}", "base_cycles", (json_int_t)cycles[SIDE_BASE], "diff_cycles",
                                      (json_int_t)cycles[SIDE_DIFF]));
    }
    return described;
}

void throughput_finish(struct throughput *run, struct span counts, json_t *result)
{
    static const struct counted lost = {.failure = "the input changed before it was counted"};
    json_t *methods = json_array();
    json_t *tiers = json_object();
    add_counts(result, &lost);
    for (size_t i = 0; i < json_array_size(run->methods); i++) {
        json_t *method = json_incref(json_array_get(run->methods, i));
        uint64_t context = (uint64_t)json_integer_value(json_object_get(method, "context"));
        const struct counted *counted =
            counts.size > 0 ? bsearch(&context, counts.bytes, counts.size / sizeof lost, sizeof lost, by_context)
                            : NULL;
        counted = counted != NULL ? counted : &lost;
        if (counted->failure[0] != '\0') {
            add_problem(run->failures, method, counted->failed_side != SIDE_BASE ? SIDE_DIFF : SIDE_BASE,
                        counted->failure);
            continue;
        }
        const char *tier = json_string_value(json_object_get(method, "tier"));
        if (json_object_get(tiers, tier) == NULL)
            json_object_set_new(tiers, tier, json_object());
        add_to(json_object_get(tiers, tier), "compared", 1);
        add_counts(json_object_get(tiers, tier), counted);
        add_counts(method, counted);
        add_counts(result, counted);
        json_array_append_new(methods, method);
    }
    add_to(result, "compared", json_array_size(methods));
    add_to(result, "missing", json_array_size(run->misses));
    add_to(result, "failed", json_array_size(run->failures));
    add_to(result, "damaged", run->damaged);
    add_to(result, "contexts",
           json_array_size(methods) + json_array_size(run->misses) + json_array_size(run->failures) + run->damaged);
    json_object_update_new(result,
                           json_pack("{so so so sO sO}", "tiers", tiers, "phase_timings", describe_phases(&run->phases),
                                     "methods", methods, "misses", run->misses, "failures", run->failures));
}

void throughput_free(struct throughput *run)
{
    json_decref(run->methods);
    json_decref(run->misses);
    json_decref(run->failures);
    buffer_free(&run->numbers);
    string_table_free(&run->phases);
    string_table_free(&run->left_out);
    replayer_free(&run->replayer);
}
