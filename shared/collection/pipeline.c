#include "shared/collection/pipeline.h"

#include <stdlib.h>

#include "shared/support/memory.h"

enum {
    THREAD_LIMIT = 8,
    SPARE_JOBS = 3,
};

struct pipeline {
    void (*work)(void *owner, struct job *job);
    void *owner;
    struct job jobs[THREAD_LIMIT + SPARE_JOBS];
    size_t job_count;
    size_t released;
    pthread_t threads[THREAD_LIMIT];
    unsigned threads_wanted;
    unsigned thread_count;

    pthread_mutex_t lock; // of the rest
    pthread_cond_t job_submitted;
    pthread_cond_t job_done;
    bool done[THREAD_LIMIT + SPARE_JOBS];
    size_t submitted;
    size_t started;
    bool closing;
};

// With the lock held.
static void run_next_job(struct pipeline *pipeline)
{
    size_t slot = pipeline->started++ % pipeline->job_count;
    pthread_mutex_unlock(&pipeline->lock);
    pipeline->work(pipeline->owner, &pipeline->jobs[slot]);
    pthread_mutex_lock(&pipeline->lock);
    pipeline->done[slot] = true;
    pthread_cond_signal(&pipeline->job_done);
}

static void *serve(void *argument)
{
    struct pipeline *pipeline = argument;
    pthread_mutex_lock(&pipeline->lock);
    while (!pipeline->closing) {
        if (pipeline->started < pipeline->submitted)
            run_next_job(pipeline);
        else
            pthread_cond_wait(&pipeline->job_submitted, &pipeline->lock);
    }
    pthread_mutex_unlock(&pipeline->lock);
    return NULL;
}

// Where no thread can be had, the owner does the work when it waits.
static void start_threads(struct pipeline *pipeline)
{
    while (pipeline->thread_count < pipeline->threads_wanted &&
           helping_thread_start(&pipeline->threads[pipeline->thread_count], serve, pipeline))
        pipeline->thread_count++;
    pipeline->threads_wanted = 0;
}

struct pipeline *pipeline_create(void (*work)(void *owner, struct job *job), void *owner, unsigned threads)
{
    struct pipeline *pipeline = must_allocate(1, sizeof *pipeline);
    *pipeline = (struct pipeline){work, owner, .lock = PTHREAD_MUTEX_INITIALIZER,
                                  .job_submitted = PTHREAD_COND_INITIALIZER, .job_done = PTHREAD_COND_INITIALIZER};
    pipeline->threads_wanted = threads < THREAD_LIMIT ? threads : THREAD_LIMIT;
    pipeline->job_count = threads > 0 ? pipeline->threads_wanted + SPARE_JOBS : 1;
    return pipeline;
}

size_t pipeline_depth(const struct pipeline *pipeline)
{
    return pipeline->submitted - pipeline->released;
}

struct job *pipeline_vacant(struct pipeline *pipeline)
{
    return pipeline_depth(pipeline) < pipeline->job_count ? &pipeline->jobs[pipeline->submitted % pipeline->job_count]
                                                          : NULL;
}

void pipeline_submit(struct pipeline *pipeline)
{
    pthread_mutex_lock(&pipeline->lock);
    pipeline->done[pipeline->submitted++ % pipeline->job_count] = false;
    pthread_mutex_unlock(&pipeline->lock);
    pthread_cond_signal(&pipeline->job_submitted);
    if (pipeline->threads_wanted > 0 && pipeline_depth(pipeline) > 1)
        start_threads(pipeline);
}

struct job *pipeline_oldest(struct pipeline *pipeline)
{
    if (pipeline_depth(pipeline) == 0)
        return NULL;
    size_t slot = pipeline->released % pipeline->job_count;
    pthread_mutex_lock(&pipeline->lock);
    while (!pipeline->done[slot]) {
        if (pipeline->thread_count == 0)
            run_next_job(pipeline);
        else
            pthread_cond_wait(&pipeline->job_done, &pipeline->lock);
    }
    pthread_mutex_unlock(&pipeline->lock);
    return &pipeline->jobs[slot];
}

void pipeline_release(struct pipeline *pipeline)
{
    pipeline->released++;
}

void pipeline_destroy(struct pipeline *pipeline)
{
    if (pipeline == NULL)
        return;
    pthread_mutex_lock(&pipeline->lock);
    pipeline->closing = true;
    pthread_cond_broadcast(&pipeline->job_submitted);
    pthread_mutex_unlock(&pipeline->lock);
    for (unsigned i = 0; i < pipeline->thread_count; i++)
        pthread_join(pipeline->threads[i], NULL);
    for (size_t i = 0; i < pipeline->job_count; i++) {
        buffer_free(&pipeline->jobs[i].input);
        buffer_free(&pipeline->jobs[i].output);
    }
    free(pipeline);
}
