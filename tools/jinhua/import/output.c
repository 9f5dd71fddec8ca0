#include "import/output.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "record/chain.h"
#include "record/writer.h"

/* A batch is handed over at either size, so that the threads meet seldom and the longest games go alone. */
enum { BATCH_GAMES = 16, BATCH_ENTRIES = 8192 };

struct batch {
    struct record records[BATCH_GAMES];
    size_t count, entries;
};

struct output {
    const struct signer *host;
    struct batch batches[2];
    struct batch *filling;

    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t has_changed;
    struct batch *printing; /* NULL while the thread is idle */
    bool is_finished;
};

static void print_batch(const struct output *output, struct batch *batch, struct buffer *text)
{
    for (struct record *record = batch->records; record < batch->records + batch->count; record++) {
        if (output->host)
            record_sign_as_host(record, output->host);
        buffer_clear(text);
        record_write_line(text, record);
        fwrite(text->data, 1, text->length, stdout);
        /* Otherwise each place in a batch would in time keep room for the longest game. */
        if (record->entry_count > BATCH_ENTRIES / 4)
            record_free(record);
    }
    fflush(stdout);
    batch->count = batch->entries = 0;
}

static void *print_batches(void *context)
{
    struct output *output = context;
    struct buffer text = {0};
    pthread_mutex_lock(&output->lock);
    while (output->printing || !output->is_finished) {
        struct batch *batch = output->printing;
        if (!batch) {
            pthread_cond_wait(&output->has_changed, &output->lock);
            continue;
        }
        pthread_mutex_unlock(&output->lock);
        print_batch(output, batch, &text);
        pthread_mutex_lock(&output->lock);
        output->printing = NULL;
        pthread_cond_signal(&output->has_changed);
    }
    pthread_mutex_unlock(&output->lock);
    buffer_free(&text);
    return NULL;
}

struct output *output_new(const struct signer *host)
{
    struct output *output = allocate(1, sizeof *output);
    *output = (struct output){.host = host,
                              .filling = &output->batches[0],
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .has_changed = PTHREAD_COND_INITIALIZER};
    int failure = pthread_create(&output->thread, NULL, print_batches, output);
    return must_exist(failure ? NULL : output);
}

static void hand_over(struct output *output, bool is_last)
{
    pthread_mutex_lock(&output->lock);
    while (output->printing)
        pthread_cond_wait(&output->has_changed, &output->lock);
    output->printing = output->filling;
    output->is_finished = is_last;
    pthread_cond_signal(&output->has_changed);
    pthread_mutex_unlock(&output->lock);
    output->filling = &output->batches[output->filling == &output->batches[0]];
}

bool output_add(struct output *output, struct record *transcript)
{
    struct batch *batch = output->filling;
    struct record used = batch->records[batch->count];
    batch->records[batch->count++] = *transcript;
    batch->entries += transcript->entry_count;
    *transcript = used;
    if (batch->count < BATCH_GAMES && batch->entries < BATCH_ENTRIES)
        return true;
    hand_over(output, false);
    return !ferror(stdout);
}

void output_finish(struct output *output)
{
    hand_over(output, true);
    pthread_join(output->thread, NULL);
    for (size_t i = 0; i < COUNT_OF(output->batches); i++)
        for (size_t j = 0; j < BATCH_GAMES; j++)
            record_free(&output->batches[i].records[j]);
    free(output);
}
