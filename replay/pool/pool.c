#include <sys/param.h>

#include "replay/pool/parts.h"
#include "replay/pool/progress.h"

enum {
    WATCH_MILLISECONDS = 50,
    BLAMELESS_DEATH_LIMIT = 5,
};

struct pool {
    struct batch_queue queue;
    struct worker *workers;
    bool is_ready[WORKER_LIMIT];
    size_t worker_count;
    double timeout_seconds;
    double last_watch;
    struct error *error;
};

static bool assign(struct pool *pool, struct worker *worker, struct batch *batch)
{
    // Damage can come before the JITs are loaded, and a worker started then would lack them.
    batch->done = batch_runnable(batch, 0) == NULL;
    if (batch->done)
        return true;
    worker->batches[worker->batch_count++] = batch;
    if (worker->jit_changes != pool->queue.intake->jit_changes)
        worker_stop(worker);
    if (worker->process == NULL)
        return worker_start(worker, &pool->queue, pool->error);
    worker_send(worker, batch);
    return true;
}

static bool hand_out(struct pool *pool)
{
    for (size_t depth = 0; depth < WORKER_DEPTH; depth++) {
        for (struct worker *worker = pool->workers; worker < pool->workers + pool->worker_count; worker++) {
            if (worker->batch_count > depth)
                continue;
            struct batch *batch = batch_queue_fill(&pool->queue);
            if (batch == NULL)
                return true;
            if (!assign(pool, worker, batch))
                return false;
        }
    }
    return true;
}

static char *describe_death(const struct pool *pool, const struct worker *worker, struct subprocess_end end)
{
    if (worker->timed_out)
        return must_format("hung: timed out after %g s", pool->timeout_seconds);
    if (end.cause[0] == '\0')
        return must_format("crashed: exited with status %d", end.status);
    return must_format("%s %s", end.is_from_outside ? "was killed by" : "crashed with", end.cause);
}

static struct batch_item *find_culprit(const struct worker *worker)
{
    const struct context *context = atomic_load(&worker->status->context);
    // It may have got on to another context just before the kill.
    bool moved_on = worker->timed_out && atomic_load(&worker->status->contexts_begun) != worker->watched;
    if (context == NULL || moved_on || worker->batch_count == 0)
        return NULL;
    struct batch *batch = worker->batches[0];
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->items[i].context == context && batch->items[i].cause == NULL)
            return &batch->items[i];
    }
    return NULL;
}

static bool replace_dead_worker(struct pool *pool, struct worker *worker)
{
    char *cause = describe_death(pool, worker, worker_stop(worker));
    struct batch_item *culprit = find_culprit(worker);
    if (culprit != NULL) {
        culprit->cause = cause;
        culprit->stage = atomic_load(&worker->status->stage);
        worker->blameless_deaths = 0;
    } else {
        bool hopeless = ++worker->blameless_deaths >= BLAMELESS_DEATH_LIMIT;
        if (hopeless)
            error_set(pool->error, "workers keep dying outside any context; the last %s", cause);
        free(cause);
        if (hopeless)
            return false;
    }
    return worker->batch_count == 0 || worker_start(worker, &pool->queue, pool->error);
}

static void blame_for_garbling(struct batch *batch)
{
    struct batch_item *culprit = batch_runnable(batch, batch->replied);
    if (batch->goes_singly && culprit != NULL)
        culprit->cause = must_duplicate(GARBLED_CAUSE);
    batch->goes_singly = true;
}

// The others' channels are new afterwards, so none is known to be ready.
static bool take_back_reading(struct pool *pool, struct worker *garbler)
{
    for (size_t i = 0; i < pool->worker_count; i++) {
        worker_stop(&pool->workers[i]);
        pool->is_ready[i] = false;
    }
    unread_take_back(&pool->queue);
    if (garbler != NULL && garbler->batch_count > 0)
        blame_for_garbling(garbler->batches[0]);
    for (struct worker *worker = pool->workers; worker < pool->workers + pool->worker_count; worker++) {
        if (worker->batch_count > 0 && !worker_start(worker, &pool->queue, pool->error))
            return false;
    }
    return true;
}

static bool take_reply(struct pool *pool, struct worker *worker)
{
    enum reception reception = worker_receive(worker);
    if (reception == WORKER_ENDED)
        return replace_dead_worker(pool, worker);
    return reception == RECEIVED || take_back_reading(pool, reception == REPLY_GARBLED ? worker : NULL);
}

// Only time that this process watched counts, so that suspending the whole run fails no context.
static void watch_for_hangs(struct pool *pool)
{
    const double longest_step = 4.0 * (int)WATCH_MILLISECONDS / 1000;
    double now = seconds_now();
    double step = now - pool->last_watch < longest_step ? now - pool->last_watch : longest_step;
    pool->last_watch = now;
    for (struct worker *worker = pool->workers; worker < pool->workers + pool->worker_count; worker++) {
        if (worker->process == NULL || worker->timed_out)
            continue;
        uint64_t begun = atomic_load(&worker->status->contexts_begun);
        bool stalled = begun == worker->watched && atomic_load(&worker->status->context) != NULL;
        worker->watched = begun;
        worker->stalled_seconds = stalled ? worker->stalled_seconds + step : 0;
        if (worker->stalled_seconds >= pool->timeout_seconds) {
            worker->timed_out = true;
            subprocess_kill(worker->process);
        }
    }
}

static bool wait_for_results(struct pool *pool)
{
    struct subprocess *processes[WORKER_LIMIT];
    for (size_t i = 0; i < pool->worker_count; i++)
        processes[i] = pool->workers[i].process;
    subprocesses_wait(processes, pool->is_ready, pool->worker_count,
                      pool->timeout_seconds > 0 ? WATCH_MILLISECONDS : -1);
    for (size_t i = 0; i < pool->worker_count; i++) {
        if (pool->is_ready[i] && !take_reply(pool, &pool->workers[i]))
            return false;
    }
    if (pool->timeout_seconds > 0)
        watch_for_hangs(pool);
    return true;
}

static enum pool_ending drive(struct pool *pool)
{
    struct batch_queue *queue = &pool->queue;
    for (;;) {
        if (!hand_out(pool))
            return POOL_FAILED;
        if (queue->first == NULL)
            return queue->intake->ending;
        if (!queue->first->done && !wait_for_results(pool))
            return POOL_FAILED;
        if (!batch_queue_deliver(queue))
            return POOL_FINISHED;
    }
}

static enum pool_ending run_in_workers(struct intake *intake, struct error *error)
{
    size_t count = MIN(intake->options->workers, subprocess_limit);
    struct pool pool = {.worker_count = count, .timeout_seconds = intake->options->timeout_seconds, .error = error};
    struct worker_status *statuses = shared_memory_map(count * sizeof *statuses, error);
    if (statuses == NULL)
        return POOL_FAILED;
    pool.workers = must_allocate(count, sizeof *pool.workers);
    for (size_t i = 0; i < count; i++)
        pool.workers[i].status = &statuses[i];
    enum pool_ending ending = batch_queue_open(&pool.queue, intake, error) ? drive(&pool) : POOL_FAILED;
    for (size_t i = 0; i < count; i++)
        worker_stop(&pool.workers[i]);
    batch_queue_close(&pool.queue);
    free(pool.workers);
    shared_memory_unmap(statuses, count * sizeof *statuses);
    return ending;
}

static enum pool_ending run_in_process(struct intake *intake)
{
    struct buffer bytes = {0};
    for (bool wants_more = true; wants_more && intake_next(intake);) {
        struct work_result result = {.number = intake->entry.number, .count = intake->entry.count};
        if (intake->is_damaged) {
            result.status = WORK_DAMAGED;
            result.cause = intake->damage.text;
        } else {
            bytes.size = 0;
            jit_set_context_number(result.number);
            result.context = &intake->entry.context;
            intake->job->run(intake->job->state, result.context, &bytes);
            result.bytes = (struct span){bytes.bytes, bytes.size};
        }
        wants_more = intake_deliver(intake, result);
    }
    buffer_free(&bytes);
    return intake->ending;
}

enum pool_ending pool_run(const struct pool_options *options, const struct pool_job *job, struct error *error)
{
    struct intake intake;
    intake_open(&intake, options, job, error);
    enum pool_ending ending = options->workers == 0 ? run_in_process(&intake) : run_in_workers(&intake, error);
    intake_close(&intake);
    return ending;
}
