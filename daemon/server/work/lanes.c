#include "server/work/lanes.h"

#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/instant.h"
#include "base/memory.h"
#include "server/work/thread.h"

/* RFC 9659 holds zstd in HTTP to an 8 MiB window, which is also what `zstd -19` uses. */
enum { WINDOW_LOG = 23 };

enum { SAVED_SECONDS_MAX = 1 };

static const struct lane_info {
    const char *name;
    size_t threads_least, workers_per_thread; /* 0: no more threads on a larger machine */
    size_t share_divisor;                     /* of a client's waiting requests */
    int niceness;                             /* so that quick answers get a core at once */
    bool spares_a_thread;                     /* from each client, since its jobs are long and cannot pause */
} lane_table[LANE_COUNT] = {
    [LANE_LOOP] = {.name = "loop"},
    [LANE_LOOKUP] = {.name = "lookup", .threads_least = 2, .workers_per_thread = 2, .share_divisor = 1, .niceness = 0},
    [LANE_SEARCH] = {.name = "search", .threads_least = 2, .workers_per_thread = 2, .share_divisor = 1, .niceness = 2},
    [LANE_SMALL] = {.name = "small", .threads_least = 1, .workers_per_thread = 1, .share_divisor = 1, .niceness = 2},
    [LANE_MEDIUM] = {.name = "medium", .threads_least = 1, .workers_per_thread = 1, .share_divisor = 4, .niceness = 4},
    [LANE_LARGE] = {.name = "large", .threads_least = 1, .workers_per_thread = 4, .share_divisor = 16, .niceness = 6},
    [LANE_TABLE] = {.name = "table", .threads_least = 2, .share_divisor = 4, .niceness = 4},
    [LANE_STREAM] = {.name = "stream", .threads_least = 3, .share_divisor = 4, .niceness = 6, .spares_a_thread = true},
    [LANE_DOWNLOAD] =
        {.name = "download", .threads_least = 3, .share_divisor = 4, .niceness = 6, .spares_a_thread = true},
    [LANE_AUDIT] = {.name = "audit", .threads_least = 3, .share_divisor = 16, .niceness = 19, .spares_a_thread = true},
};

/*
 * The next turn goes to the client that has had the least time. A newcomer starts level with the pool's clock, which is
 * the time that a client would have had by now with an equal part of every turn. Say that A is alone with turns of 4 s,
 * and B comes during the first with many of 1 s. After it A is at 4 and B at 0, so B has four turns before A's second.
 */
struct client_queue {
    STAILQ_ENTRY(client_queue) link;
    uint64_t client;
    struct exchange_queue waiting;
    size_t count, running;
    double seconds;
};

struct pool {
    const struct lane_info *info;
    struct store *store;
    pthread_t *threads;
    size_t thread_count;

    pthread_mutex_t lock;
    pthread_cond_t filled;
    struct exchange_queue resumed;
    STAILQ_HEAD(, client_queue) clients; /* those that have work waiting or running */
    size_t client_count;
    double clock;
    atomic_size_t waiting;
    bool stopping;
};

struct lanes {
    struct pool pools[LANE_COUNT];
};

const char *lane_name(enum lane lane)
{
    return lane_table[lane].name;
}

static struct exchange *take_first(struct exchange_queue *queue)
{
    struct exchange *exchange = STAILQ_FIRST(queue);
    STAILQ_REMOVE_HEAD(queue, link);
    return exchange;
}

static struct client_queue *find_queue(const struct pool *pool, uint64_t client)
{
    struct client_queue *queue = STAILQ_FIRST(&pool->clients);
    while (queue && queue->client != client)
        queue = STAILQ_NEXT(queue, link);
    return queue;
}

static struct client_queue *queue_of(struct pool *pool, uint64_t client)
{
    struct client_queue *queue = find_queue(pool, client);
    if (!queue) {
        queue = allocate(1, sizeof *queue);
        queue->client = client;
        queue->seconds = pool->clock;
        STAILQ_INIT(&queue->waiting);
        STAILQ_INSERT_TAIL(&pool->clients, queue, link);
        pool->client_count++;
    }
    return queue;
}

static void drop_if_idle(struct pool *pool, struct client_queue *queue)
{
    if (queue->count || queue->running)
        return;
    STAILQ_REMOVE(&pool->clients, queue, client_queue, link);
    pool->client_count--;
    free(queue);
}

/* A turn that is under way has not been charged yet, so a client with fewer of those goes first. */
static bool goes_before(const struct client_queue *a, const struct client_queue *b)
{
    return a->running != b->running ? a->running < b->running : a->seconds < b->seconds;
}

/* NULL if nobody may have a turn now. */
static struct client_queue *next_client(const struct pool *pool)
{
    size_t running_most = pool->thread_count - pool->info->spares_a_thread;
    struct client_queue *next = NULL;
    for (struct client_queue *queue = STAILQ_FIRST(&pool->clients); queue; queue = STAILQ_NEXT(queue, link))
        if (queue->count && queue->running < running_most && (!next || goes_before(queue, next)))
            next = queue;
    return next;
}

struct turn {
    struct exchange *exchange;  /* NULL when the pool stops */
    struct client_queue *queue; /* NULL for a resumed exchange, which is not charged */
    double began;
};

static void charge(struct pool *pool, const struct turn *turn)
{
    double seconds = monotonic_seconds() - turn->began;
    turn->queue->seconds += seconds;
    turn->queue->running--;
    pool->clock += seconds / (double)pool->client_count;
    /* The clock runs ahead when clients leave in debt, and those that stay must not save that up. */
    turn->queue->seconds = MAX(turn->queue->seconds, pool->clock - SAVED_SECONDS_MAX);
    drop_if_idle(pool, turn->queue);
}

static struct turn take_turn(struct pool *pool)
{
    if (!STAILQ_EMPTY(&pool->resumed))
        return (struct turn){.exchange = take_first(&pool->resumed)};
    struct client_queue *queue = next_client(pool);
    if (!queue)
        return (struct turn){0};
    queue->count--;
    queue->running++;
    pool->waiting--;
    return (struct turn){.exchange = take_first(&queue->waiting), .queue = queue, .began = monotonic_seconds()};
}

/* Ends the worker's last turn, if it had one, and waits for its next. */
static bool change_turn(struct pool *pool, struct turn *turn)
{
    pthread_mutex_lock(&pool->lock);
    if (turn->queue)
        charge(pool, turn);
    *turn = take_turn(pool);
    while (!turn->exchange && !pool->stopping) {
        pthread_cond_wait(&pool->filled, &pool->lock);
        *turn = take_turn(pool);
    }
    pthread_mutex_unlock(&pool->lock);
    return turn->exchange != NULL;
}

static void *work(void *context)
{
    struct pool *pool = context;
    /* On Linux this is the one thread's. Where it is not allowed, answers are only slower under load. */
    int niceness = nice(pool->info->niceness);
    (void)niceness;
    struct store_reader *reader = store_reader_open(pool->store);
    struct source *source = source_new();
    source_limit_window(source, WINDOW_LOG);
    for (struct turn turn = {0}; change_turn(pool, &turn);)
        exchange_run(turn.exchange, reader, source);
    source_free(source);
    store_reader_close(reader);
    return NULL;
}

struct lanes *lanes_start(struct store *store, size_t workers)
{
    struct lanes *lanes = allocate(1, sizeof *lanes);
    for (int lane = LANE_LOOP + 1; lane < LANE_COUNT; lane++) {
        const struct lane_info *info = &lane_table[lane];
        struct pool *pool = &lanes->pools[lane];
        pool->info = info;
        pool->store = store;
        pthread_mutex_init(&pool->lock, NULL);
        pthread_cond_init(&pool->filled, NULL);
        STAILQ_INIT(&pool->resumed);
        STAILQ_INIT(&pool->clients);
        pool->thread_count =
            MAX(info->threads_least, info->workers_per_thread ? workers / info->workers_per_thread : 0);
        pool->threads = allocate(pool->thread_count, sizeof *pool->threads);
        for (size_t i = 0; i < pool->thread_count; i++)
            pool->threads[i] = thread_start(info->name, work, pool);
    }
    return lanes;
}

void lanes_stop(struct lanes *lanes)
{
    for (int lane = LANE_LOOP + 1; lane < LANE_COUNT; lane++) {
        struct pool *pool = &lanes->pools[lane];
        pthread_mutex_lock(&pool->lock);
        pool->stopping = true;
        pthread_cond_broadcast(&pool->filled);
        pthread_mutex_unlock(&pool->lock);
        for (size_t i = 0; i < pool->thread_count; i++)
            pthread_join(pool->threads[i], NULL);
        free(pool->threads);
    }
    free(lanes);
}

bool lanes_add(struct lanes *lanes, struct exchange *exchange, size_t client_most)
{
    struct pool *pool = &lanes->pools[exchange->lane];
    pthread_mutex_lock(&pool->lock);
    struct client_queue *queue = queue_of(pool, address_client(&exchange->client));
    bool has_room = queue->count < MAX(1, client_most / pool->info->share_divisor);
    if (has_room) {
        STAILQ_INSERT_TAIL(&queue->waiting, exchange, link);
        queue->count++;
        pool->waiting++;
    }
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_signal(&pool->filled);
    return has_room;
}

void lanes_put_back(struct lanes *lanes, struct exchange *exchange)
{
    struct pool *pool = &lanes->pools[exchange->lane];
    pthread_mutex_lock(&pool->lock);
    struct client_queue *queue = queue_of(pool, address_client(&exchange->client));
    STAILQ_INSERT_HEAD(&queue->waiting, exchange, link);
    queue->count++;
    pool->waiting++;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_signal(&pool->filled);
}

/* The newest has waited least. */
static struct exchange *withdraw_newest(struct pool *pool, uint64_t client)
{
    struct client_queue *queue = find_queue(pool, client);
    if (!queue)
        return NULL;
    struct exchange *newest = NULL;
    for (struct exchange *each = STAILQ_FIRST(&queue->waiting); each; each = STAILQ_NEXT(each, link))
        if (each->held && !each->is_paused)
            newest = each;
    if (!newest)
        return NULL;
    STAILQ_REMOVE(&queue->waiting, newest, exchange, link);
    queue->count--;
    pool->waiting--;
    drop_if_idle(pool, queue);
    return newest;
}

struct exchange *lanes_withdraw(struct lanes *lanes, uint64_t client)
{
    struct exchange *exchange = NULL;
    for (int lane = LANE_COUNT - 1; lane > LANE_LOOP && !exchange; lane--) {
        struct pool *pool = &lanes->pools[lane];
        pthread_mutex_lock(&pool->lock);
        exchange = withdraw_newest(pool, client);
        pthread_mutex_unlock(&pool->lock);
    }
    return exchange;
}

void lanes_resume(struct lanes *lanes, struct exchange *exchange)
{
    /* What is left to do is brief, and must not wait behind the next large upload. */
    struct pool *pool = &lanes->pools[LANE_SMALL];
    pthread_mutex_lock(&pool->lock);
    STAILQ_INSERT_TAIL(&pool->resumed, exchange, link);
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_signal(&pool->filled);
}

size_t lanes_waiting(struct lanes *lanes, enum lane lane)
{
    return lanes->pools[lane].waiting;
}
