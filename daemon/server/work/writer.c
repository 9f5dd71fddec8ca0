#include "server/work/writer.h"

#include <stdlib.h>

#include "base/memory.h"
#include "server/work/thread.h"

/* A commit costs about as much as verifying a few games, and that much again for each page that it touches. */
enum { JOBS_WORTH_A_COMMIT = 32 };
static const double gather_seconds = 0.015;

struct job_list {
    struct write_job *items;
    size_t count, capacity;
};

struct writer {
    struct store *store;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct job_list waiting;
    bool is_due, stopping;
};

/* Swaps the empty list for the waiting jobs. False when the writer stops. */
static bool take_jobs(struct writer *writer, struct job_list *jobs)
{
    pthread_mutex_lock(&writer->lock);
    while (!writer->waiting.count && !writer->stopping)
        pthread_cond_wait(&writer->changed, &writer->lock);
    struct timespec limit = time_after(gather_seconds);
    while (!writer->is_due && !writer->stopping && pthread_cond_timedwait(&writer->changed, &writer->lock, &limit) == 0)
        continue;
    struct job_list empty = *jobs;
    *jobs = writer->waiting;
    writer->waiting = empty;
    writer->is_due = false;
    pthread_mutex_unlock(&writer->lock);
    return jobs->count > 0;
}

static void *write_jobs(void *context)
{
    struct writer *writer = context;
    struct job_list jobs = {0};
    while (take_jobs(writer, &jobs)) {
        struct store_write **writes = allocate(jobs.count, sizeof(void *));
        for (size_t i = 0; i < jobs.count; i++)
            writes[i] = jobs.items[i].write;
        store_commit(writer->store, writes, jobs.count);
        free(writes);
        for (size_t i = 0; i < jobs.count; i++)
            jobs.items[i].done(jobs.items[i].exchange);
        jobs.count = 0;
        store_catch_up(writer->store);
    }
    free(jobs.items);
    return NULL;
}

struct writer *writer_start(struct store *store)
{
    struct writer *writer = allocate(1, sizeof *writer);
    writer->store = store;
    pthread_mutex_init(&writer->lock, NULL);
    pthread_cond_init(&writer->changed, NULL);
    writer->thread = thread_start("writer", write_jobs, writer);
    return writer;
}

void writer_stop(struct writer *writer)
{
    pthread_mutex_lock(&writer->lock);
    writer->stopping = true;
    pthread_cond_signal(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
    pthread_join(writer->thread, NULL);
    free(writer->waiting.items);
    free(writer);
}

void writer_add(struct writer *writer, struct write_job job, bool more_is_coming)
{
    struct job_list *waiting = &writer->waiting;
    pthread_mutex_lock(&writer->lock);
    waiting->items = grow(waiting->items, &waiting->capacity, waiting->count + 1, sizeof job);
    waiting->items[waiting->count++] = job;
    writer->is_due |= !more_is_coming || waiting->count >= JOBS_WORTH_A_COMMIT;
    if (writer->is_due || waiting->count == 1)
        pthread_cond_signal(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
}
