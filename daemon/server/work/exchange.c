#include "server/work/exchange.h"

#include <event2/buffer.h>

#include "server/work/lanes.h"
#include "server/work/mailbox.h"
#include "server/work/thread.h"
#include "server/work/writer.h"

/* A request that holds no more than this may use the part of the budget that the others must leave. */
enum { LIGHT_BYTES = 512 << 10 };

static bool reply_busy(struct request *request)
{
    return reply_problem(request, HTTP_503_UNAVAILABLE, "the daemon is busy; try again shortly");
}

static size_t work_limit(const struct exchange *exchange, size_t bytes)
{
    size_t budget = (size_t)exchange->request.config->max_queued;
    return exchange->lane <= LANE_SMALL && bytes <= LIGHT_BYTES ? budget : budget / 8 * 7;
}

/* Sets what the exchange holds, and says whether all together are then within the limit. */
static bool hold(struct exchange *exchange, size_t bytes, size_t limit)
{
    size_t change = bytes - exchange->held;
    exchange->held = bytes;
    return atomic_fetch_add(&exchange->server->work_bytes, change) + change <= limit;
}

void request_keep(struct request *request, size_t bytes)
{
    exchange_of(request)->state_bytes = bytes;
}

bool request_hold(struct request *request, size_t bytes)
{
    struct exchange *exchange = exchange_of(request);
    request_keep(request, bytes);
    bytes += evbuffer_get_length(exchange->body);
    size_t limit = work_limit(exchange, bytes);
    if (hold(exchange, bytes, limit))
        return true;
    if (bytes <= limit)
        return reply_busy(request);
    return reply_problem(request, HTTP_413_TOO_LARGE,
                         "the upload needs more than %zu bytes of memory; send it in parts", limit);
}

bool exchange_enqueue(struct exchange *exchange)
{
    const struct config *config = exchange->request.config;
    size_t bytes = evbuffer_get_length(exchange->body) + exchange->state_bytes;
    /* Large bodies that wait leave room for the work on the first of them. */
    size_t limit = bytes > LIGHT_BYTES ? (size_t)config->max_queued / 3 * 2 : work_limit(exchange, bytes);
    bool fits = hold(exchange, bytes, limit) || !bytes;
    if (fits && lanes_add(exchange->server->lanes, exchange, (size_t)config->max_client_requests))
        return true;
    return reply_busy(&exchange->request);
}

void exchange_continue(struct exchange *exchange, enum lane lane, request_handler *step)
{
    exchange->lane = lane;
    exchange->step = step;
}

void exchange_move(struct exchange *exchange, enum lane lane)
{
    exchange_continue(exchange, lane, exchange->route->handle);
}

static void wake(struct exchange *exchange)
{
    sem_post(&exchange->woken);
}

bool request_write(struct request *request, struct store_write *write)
{
    struct exchange *exchange = exchange_of(request);
    writer_add(exchange->server->writer, (struct write_job){.write = write, .done = wake, .exchange = exchange}, false);
    semaphore_wait(&exchange->woken);
    return request_check_store(request, store_write_status(write, &request->error));
}

void request_write_then(struct request *request, struct store_write *write, request_handler *then)
{
    exchange_of(request)->write = write;
    exchange_of(request)->step = then;
}

static void resume(struct exchange *exchange)
{
    lanes_resume(exchange->server->lanes, exchange);
}

void exchange_run(struct exchange *exchange, struct store_reader *reader, struct source *source)
{
    struct request *request = &exchange->request;
    struct server *server = exchange->server;
    request_handler *step = exchange->step;
    exchange->step = NULL;
    exchange->write = NULL;
    exchange->source = source;
    request->reader = reader;
    step(request);
    reply_stream_end(request, false);
    if (exchange->write) {
        bool more_is_coming = lanes_waiting(server->lanes, LANE_SMALL) > 0;
        struct write_job job = {.write = exchange->write, .done = resume, .exchange = exchange};
        writer_add(server->writer, job, more_is_coming);
        return;
    }
    /* Once it is queued, another thread may have the exchange. */
    if (exchange->step && exchange_enqueue(exchange))
        return;
    if (request->free_state)
        request->free_state(request->state);
    mailbox_post(server->mailbox, exchange);
}
