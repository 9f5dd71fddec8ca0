/*
 * Workers take turns to cut the next piece off the input. A piece that ends between two lines of JSON Lines is parsed
 * while others cut theirs; any other text must be parsed in turn, and only its records are verified in parallel.
 */
#include "verify/pipeline.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "json/stream.h"

enum { PIECE_SIZE = 192 << 10, BATCHES_PER_THREAD = 4, BATCH_OUTPUT_MAX = 1 << 20, SET_ASIDE_MAX = 256 };

#define NO_INPUT SIZE_MAX

/* One piece's results, each after its length. */
struct batch {
    size_t input;
    struct buffer output;
    bool done;
};

/* A reader goes from worker to worker for as long as it is inside a value. */
struct parser {
    struct reader *reader;
    struct error error;
    struct worker *worker;
};

struct pipeline {
    const struct pipeline_job *job;
    struct worker *workers;
    int thread_limit;
    atomic_size_t abandoned; /* the input whose JSON broke, and whose later pieces do not count */
    atomic_bool stopped;

    pthread_mutex_t input_lock;
    int thread_count;
    struct source *source;
    size_t input;
    bool is_open;
    struct buffer text; /* read, but not yet in a piece */
    uint64_t line;
    struct parser *parser; /* ready for that text */
    uint64_t tickets;

    pthread_mutex_t output_lock;
    pthread_cond_t turn_changed;
    uint64_t turn; /* the ticket of the first batch that is not delivered */
    struct batch *batches;
    size_t batch_count;
    size_t counted_input;
    uint64_t counted_items;
};

struct set_aside {
    struct record record;
    uint64_t line;
};

struct worker {
    struct pipeline *pipeline;
    pthread_t thread;
    struct parser *parser;
    struct buffer text;
    struct verdict verdict;
    uint64_t ticket;
    struct batch *batch;
    bool holds_input;
    struct set_aside *set_aside; /* records to verify once the input is free for others */
    size_t set_aside_count, set_aside_capacity;
};

int core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

static bool is_wanted(struct pipeline *pipeline, size_t input)
{
    return !pipeline->stopped && input != pipeline->abandoned;
}

/* Needs the output lock, and the batch's turn. */
static void deliver_batch(struct pipeline *pipeline, struct batch *batch)
{
    const struct pipeline_job *job = pipeline->job;
    if (batch->input != pipeline->counted_input)
        pipeline->counted_items = 0;
    pipeline->counted_input = batch->input;
    for (size_t at = 0, length = 0; at < batch->output.length && is_wanted(pipeline, batch->input); at += length) {
        memcpy(&length, batch->output.data + at, sizeof length);
        at += sizeof length;
        pipeline->counted_items++;
        if (!job->deliver(job->context, batch->input, batch->output.data + at, length))
            pipeline->stopped = true;
    }
    buffer_clear(&batch->output);
}

static void wait_until_within(struct pipeline *pipeline, uint64_t ticket, uint64_t distance)
{
    while (ticket - pipeline->turn >= distance)
        pthread_cond_wait(&pipeline->turn_changed, &pipeline->output_lock);
}

/* Delivers everything so far. Until the worker finishes its batch, nobody else delivers. */
static void take_turn(struct worker *worker)
{
    struct pipeline *pipeline = worker->pipeline;
    pthread_mutex_lock(&pipeline->output_lock);
    wait_until_within(pipeline, worker->ticket, 1);
    deliver_batch(pipeline, worker->batch);
    pthread_mutex_unlock(&pipeline->output_lock);
}

static void begin_batch(struct worker *worker)
{
    struct pipeline *pipeline = worker->pipeline;
    worker->ticket = pipeline->tickets++;
    pthread_mutex_lock(&pipeline->output_lock);
    wait_until_within(pipeline, worker->ticket, pipeline->batch_count);
    worker->batch = &pipeline->batches[worker->ticket % pipeline->batch_count];
    worker->batch->input = pipeline->input;
    pthread_mutex_unlock(&pipeline->output_lock);
}

static void finish_batch(struct worker *worker)
{
    struct pipeline *pipeline = worker->pipeline;
    pthread_mutex_lock(&pipeline->output_lock);
    worker->batch->done = true;
    for (struct batch *batch; (batch = &pipeline->batches[pipeline->turn % pipeline->batch_count])->done;) {
        deliver_batch(pipeline, batch);
        batch->done = false;
        pipeline->turn++;
    }
    pthread_cond_broadcast(&pipeline->turn_changed);
    pthread_mutex_unlock(&pipeline->output_lock);
}

static void examine(struct worker *worker, struct read_item item)
{
    const struct pipeline_job *job = worker->pipeline->job;
    struct buffer *output = &worker->batch->output;
    if (item.problem || output->length > BATCH_OUTPUT_MAX)
        take_turn(worker);
    item.number = item.problem ? worker->pipeline->counted_items + 1 : 0;
    if (item.record)
        verify_record(item.record, job->trust, &worker->verdict);
    size_t length = 0;
    buffer_add(output, &length, sizeof length);
    size_t start = output->length;
    job->examine(job->context, worker->batch->input, &item, item.record ? &worker->verdict : NULL, output);
    length = output->length - start;
    memcpy(output->data + start - sizeof length, &length, sizeof length);
}

static void examine_set_aside(struct worker *worker)
{
    for (size_t i = 0; i < worker->set_aside_count; i++) {
        struct record *record = &worker->set_aside[i].record;
        examine(worker,
                (struct read_item){.record = record, .id = record->header.id, .line = worker->set_aside[i].line});
        record_free(record);
    }
    worker->set_aside_count = 0;
}

static bool take_item(void *parser, const struct read_item *item)
{
    struct worker *worker = ((struct parser *)parser)->worker;
    if (item->record && worker->holds_input && worker->set_aside_count < SET_ASIDE_MAX) {
        worker->set_aside = grow(worker->set_aside, &worker->set_aside_capacity, worker->set_aside_count + 1,
                                 sizeof *worker->set_aside);
        struct set_aside *aside = &worker->set_aside[worker->set_aside_count++];
        record_copy(&aside->record, item->record);
        aside->line = item->line;
    } else {
        examine_set_aside(worker);
        examine(worker, *item);
    }
    return is_wanted(worker->pipeline, worker->batch->input);
}

static struct parser *parser_new(const struct wording *wording)
{
    struct parser *parser = allocate(1, sizeof *parser);
    parser->error.wording = wording;
    parser->reader = reader_new(&(struct read_job){.sink = take_item, .context = parser}, &parser->error);
    return parser;
}

static void parser_free(struct parser *parser)
{
    reader_free(parser->reader);
    free(parser);
}

static void parse(struct worker *worker, struct parser *parser, const struct buffer *text, enum source_status ending)
{
    struct pipeline *pipeline = worker->pipeline;
    size_t input = worker->batch->input;
    parser->worker = worker;
    enum read_status status = reader_feed(parser->reader, buffer_text(text), text->length);
    if (status == READ_OK && ending != SOURCE_MORE)
        status = reader_finish(parser->reader, ending);
    if (status == READ_OK)
        return;
    examine_set_aside(worker);
    take_turn(worker);
    if (status == READ_UNREADABLE && is_wanted(pipeline, input))
        pipeline->job->unreadable(pipeline->job->context, input, &parser->error);
    pipeline->abandoned = input;
}

static enum source_status read_piece(struct pipeline *pipeline)
{
    const struct pipeline_job *job = pipeline->job;
    struct error *error = &pipeline->parser->error;
    if (!pipeline->is_open) {
        pipeline->is_open = true;
        pipeline->line = 1;
        buffer_clear(&pipeline->text);
        reader_restart(pipeline->parser->reader, 1);
        if (!job->open(job->context, pipeline->input, pipeline->source, error))
            return SOURCE_UNREADABLE;
    }
    enum source_status status = SOURCE_MORE;
    while (status == SOURCE_MORE && pipeline->text.length < PIECE_SIZE)
        status = source_read(pipeline->source, &pipeline->text, PIECE_SIZE - pipeline->text.length, error);
    return status;
}

/* The worker takes the text up to the cut, and the parser that is ready for it; it leaves its own for the rest. */
static void take_piece(struct worker *worker, size_t cut)
{
    struct pipeline *pipeline = worker->pipeline;
    struct buffer piece = pipeline->text;
    struct parser *ready = pipeline->parser;
    pipeline->text = worker->text;
    buffer_clear(&pipeline->text);
    buffer_add(&pipeline->text, buffer_text(&piece) + cut, piece.length - cut);
    buffer_resize(&piece, cut);
    pipeline->parser = worker->parser;
    reader_restart(pipeline->parser->reader, pipeline->line);
    worker->text = piece;
    worker->parser = ready;
}

static void next_input(struct pipeline *pipeline)
{
    pipeline->input++;
    pipeline->is_open = false;
}

static void *work(void *context);

/* Threads start only as there is work for them, so that one small game pays for none. */
static void add_thread(struct pipeline *pipeline)
{
    if (pipeline->thread_count == pipeline->thread_limit || pipeline->input == pipeline->job->input_count)
        return;
    struct worker *worker = &pipeline->workers[pipeline->thread_count];
    worker->pipeline = pipeline;
    pipeline->thread_count += pthread_create(&worker->thread, NULL, work, worker) == 0;
}

/* Starts with the input lock, and releases it. */
static void work_on_piece(struct worker *worker)
{
    struct pipeline *pipeline = worker->pipeline;
    struct buffer *text = &pipeline->text;
    begin_batch(worker);
    enum source_status status = read_piece(pipeline);
    size_t cut = status == SOURCE_MORE ? json_last_boundary(text->data, text->length) : text->length;
    bool in_turn = status == SOURCE_MORE && !cut;
    pipeline->line += count_lines(buffer_text(text), in_turn ? text->length : cut);
    worker->holds_input = in_turn;
    if (in_turn) {
        parse(worker, pipeline->parser, text, SOURCE_MORE);
        buffer_clear(text);
    } else {
        take_piece(worker, cut);
    }
    if (status != SOURCE_MORE)
        next_input(pipeline);
    add_thread(pipeline);
    pthread_mutex_unlock(&pipeline->input_lock);
    if (in_turn)
        examine_set_aside(worker);
    else
        parse(worker, worker->parser, &worker->text, status == SOURCE_MORE ? SOURCE_END : status);
    finish_batch(worker);
}

static void *work(void *context)
{
    struct worker *worker = context;
    struct pipeline *pipeline = worker->pipeline;
    worker->parser = parser_new(pipeline->job->wording);
    for (;;) {
        pthread_mutex_lock(&pipeline->input_lock);
        if (pipeline->input == pipeline->abandoned)
            next_input(pipeline);
        if (pipeline->stopped || pipeline->input == pipeline->job->input_count)
            break;
        work_on_piece(worker);
    }
    pthread_mutex_unlock(&pipeline->input_lock);
    parser_free(worker->parser);
    buffer_free(&worker->text);
    verdict_free(&worker->verdict);
    free(worker->set_aside);
    return NULL;
}

void pipeline_run(const struct pipeline_job *job)
{
    struct pipeline pipeline = {.job = job,
                                .thread_limit = job->threads ? job->threads : core_count(),
                                .abandoned = NO_INPUT,
                                .input_lock = PTHREAD_MUTEX_INITIALIZER,
                                .thread_count = 1,
                                .source = source_new(),
                                .parser = parser_new(job->wording),
                                .output_lock = PTHREAD_MUTEX_INITIALIZER,
                                .turn_changed = PTHREAD_COND_INITIALIZER};
    pipeline.batch_count = (size_t)pipeline.thread_limit * BATCHES_PER_THREAD;
    pipeline.batches = allocate(pipeline.batch_count, sizeof *pipeline.batches);
    pipeline.workers = allocate((size_t)pipeline.thread_limit, sizeof *pipeline.workers);
    pipeline.workers[0].pipeline = &pipeline;
    work(&pipeline.workers[0]);
    /* This thread saw the input end, so no more threads start. */
    for (int i = 1; i < pipeline.thread_count; i++)
        pthread_join(pipeline.workers[i].thread, NULL);
    for (size_t i = 0; i < pipeline.batch_count; i++)
        buffer_free(&pipeline.batches[i].output);
    free(pipeline.batches);
    free(pipeline.workers);
    parser_free(pipeline.parser);
    buffer_free(&pipeline.text);
    source_free(pipeline.source);
}
