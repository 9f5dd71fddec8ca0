#include "server/work/exchange.h"

#include <event2/buffer.h>
#include <sys/param.h>

#include "server/access.h"
#include "server/work/lanes.h"
#include "server/work/mailbox.h"
#include "server/work/shares.h"
#include "server/work/thread.h"
#include "server/work/writer.h"

/* A request that holds no more than this will not grow much once its turn comes. */
enum { LIGHT_BYTES = 512 << 10 };

static bool reply_busy(struct request *request)
{
    return reply_problem(request, HTTP_503_UNAVAILABLE, "the daemon is busy; try again shortly");
}

static size_t budget_of(const struct exchange *exchange)
{
    return (size_t)exchange->request.config->max_queued;
}

/* The last eighth is kept for the clients that hold little. */
static size_t work_limit(const struct exchange *exchange)
{
    return budget_of(exchange) / 8 * 7;
}

static void end_work(struct exchange *exchange)
{
    if (exchange->request.free_state)
        exchange->request.free_state(exchange->request.state);
    mailbox_post(exchange->server->mailbox, exchange);
}

void exchange_release(struct exchange *exchange)
{
    evbuffer_drain(exchange->body, SIZE_MAX);
    shares_give_back(exchange->server->shares, address_client(&exchange->client), exchange->held);
    exchange->held = 0;
}

bool exchanges_make_room(struct server *server, uint64_t client, size_t bytes)
{
    uint64_t largest = 0;
    if (!shares_restrain_largest(server->shares, client, bytes, &largest))
        return false;
    struct exchange *exchange = lanes_withdraw(server->lanes, largest);
    if (!exchange)
        return false;
    reply_busy(&exchange->request);
    exchange_release(exchange);
    end_work(exchange);
    return true;
}

/* Sets what the exchange holds, unless it grows and there is no room. */
static bool hold(struct exchange *exchange, size_t bytes, size_t limit)
{
    struct server *server = exchange->server;
    uint64_t client = address_client(&exchange->client);
    if (bytes <= exchange->held) {
        shares_give_back(server->shares, client, exchange->held - bytes);
    } else {
        size_t more = bytes - exchange->held;
        while (!shares_take(server->shares, client, more, limit, budget_of(exchange)))
            if (!exchanges_make_room(server, client, more))
                return false;
    }
    exchange->held = bytes;
    exchange->most_held = MAX(exchange->most_held, bytes);
    return true;
}

void request_keep(struct request *request, size_t bytes)
{
    exchange_of(request)->state_bytes = bytes;
}

size_t request_hold_limit(struct request *request)
{
    return work_limit(exchange_of(request));
}

bool request_hold(struct request *request, size_t bytes)
{
    struct exchange *exchange = exchange_of(request);
    request_keep(request, bytes);
    bytes += evbuffer_get_length(exchange->body);
    size_t limit = work_limit(exchange);
    if (bytes > limit)
        return reply_problem(request, HTTP_413_TOO_LARGE,
                             "the upload needs more than %zu bytes of memory; send it in parts", limit);
    return hold(exchange, bytes, limit) ? true : reply_busy(request);
}

bool exchange_enqueue(struct exchange *exchange)
{
    size_t bytes = evbuffer_get_length(exchange->body) + exchange->state_bytes;
    /* Large bodies that wait leave room for the work on the first of them. */
    size_t limit = bytes > LIGHT_BYTES ? budget_of(exchange) / 3 * 2 : work_limit(exchange);
    if (!hold(exchange, bytes, limit))
        return reply_busy(&exchange->request);
    if (!lanes_add(exchange->server->lanes, exchange, (size_t)exchange->request.config->max_client_requests))
        return reply_busy(&exchange->request);
    return true;
}

bool exchange_pause(struct exchange *exchange, request_handler *step)
{
    /* Whoever came next would find no room, and be refused where it could have waited. */
    if (exchange->held > budget_of(exchange) / 4)
        return false;
    exchange->is_paused = true;
    exchange->step = step;
    return true;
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

bool request_wait(struct request *request, uint64_t size, double seconds)
{
    struct exchange *exchange = exchange_of(request);
    if (seconds <= 0 || exchange->wait.is_over)
        return false;
    exchange->wait.is_asked_for = true;
    exchange->is_confirmed = false; /* its token may be revoked meanwhile */
    exchange->wait.size = size;
    exchange->wait.until = exchange->began + seconds;
    exchange_move(exchange, exchange->lane);
    return true;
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

bool request_annex(struct request *request, const struct annex_key *key, const struct buffer *body)
{
    struct store_write *write = store_write_new();
    store_write_annex(write, key, body);
    bool is_stored = request_write(request, write);
    store_write_free(write);
    return is_stored;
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
    exchange->is_paused = false;
    exchange->source = source;
    request->reader = reader;
    if (!exchange->is_confirmed)
        exchange->is_confirmed = access_confirm(request, exchange->route->access);
    if (exchange->is_confirmed)
        step(request);
    reply_stream_end(request, false);
    if (exchange->write) {
        bool more_is_coming = lanes_waiting(server->lanes, LANE_SMALL) > 0;
        struct write_job job = {.write = exchange->write, .done = resume, .exchange = exchange};
        writer_add(server->writer, job, more_is_coming);
        return;
    }
    /* Once it is queued, another thread may have the exchange. */
    if (exchange->wait.is_asked_for)
        mailbox_post(server->mailbox, exchange);
    else if (exchange->is_paused)
        lanes_put_back(server->lanes, exchange);
    else if (!exchange->step || !exchange_enqueue(exchange))
        end_work(exchange);
}
