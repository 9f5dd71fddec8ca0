#include "server/work/lanes.h"

#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/memory.h"
#include "server/work/thread.h"

/* RFC 9659 holds zstd in HTTP to an 8 MiB window, which is also what `zstd -19` uses. */
enum { WINDOW_LOG = 23 };

static const struct lane_info {
    const char *name;
    size_t threads_least, workers_per_thread; /* 0: no more threads on a larger machine */
    size_t share_divisor;                     /* of a client's waiting requests */
    int niceness;                             /* so that quick answers get a core at once */
} lane_table[LANE_COUNT] = {
    [LANE_LOOP] = {"loop"},
    [LANE_LOOKUP] = {"lookup", 2, 2, 1, 0},
    [LANE_SEARCH] = {"search", 2, 2, 1, 2},
    [LANE_SMALL] = {"small", 1, 1, 1, 2},
    [LANE_MEDIUM] = {"medium", 1, 1, 4, 4},
    [LANE_LARGE] = {"large", 1, 4, 16, 6},
    [LANE_TABLE] = {"table", 2, 0, 4, 4},
    [LANE_STREAM] = {"stream", 3, 0, 4, 6},
};

struct client_queue {
    STAILQ_ENTRY(client_queue) link;
    uint64_t client;
    struct exchange_queue waiting;
    size_t count;
};

struct pool {
    const struct lane_info *info;
    struct store *store;
    pthread_t *threads;
    size_t thread_count;

    pthread_mutex_t lock;
    pthread_cond_t filled;
    struct exchange_queue resumed;
    STAILQ_HEAD(, client_queue) turns;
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

static struct exchange *take_turn(struct pool *pool)
{
    struct client_queue *queue = STAILQ_FIRST(&pool->turns);
    struct exchange *exchange = take_first(&queue->waiting);
    STAILQ_REMOVE_HEAD(&pool->turns, link);
    pool->waiting--;
    if (--queue->count)
        STAILQ_INSERT_TAIL(&pool->turns, queue, link);
    else
        free(queue);
    return exchange;
}

/* NULL when the pool stops. */
static struct exchange *wait_for_work(struct pool *pool)
{
    struct exchange *exchange = NULL;
    pthread_mutex_lock(&pool->lock);
    while (!exchange && !pool->stopping) {
        if (!STAILQ_EMPTY(&pool->resumed))
            exchange = take_first(&pool->resumed);
        else if (!STAILQ_EMPTY(&pool->turns))
            exchange = take_turn(pool);
        else
            pthread_cond_wait(&pool->filled, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return exchange;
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
    for (struct exchange *exchange; (exchange = wait_for_work(pool));)
        exchange_run(exchange, reader, source);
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
        STAILQ_INIT(&pool->turns);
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

static struct client_queue *queue_of(struct pool *pool, uint64_t client)
{
    struct client_queue *queue = STAILQ_FIRST(&pool->turns);
    while (queue && queue->client != client)
        queue = STAILQ_NEXT(queue, link);
    if (!queue) {
        queue = allocate(1, sizeof *queue);
        queue->client = client;
        STAILQ_INIT(&queue->waiting);
        STAILQ_INSERT_TAIL(&pool->turns, queue, link);
    }
    return queue;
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
