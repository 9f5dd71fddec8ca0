#include "server/work/retention.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "server/log.h"
#include "server/work/thread.h"
#include "store/removal/prune.h"

struct retention {
    struct store_options store;
    char *to;
    int64_t days;
    pthread_t thread;
    atomic_bool should_stop;
    sem_t woken;
};

static void log_damage(const char *description)
{
    log_line("not pruned: %s; run `jinhuad fsck`", description);
}

static void prune_once(struct retention *retention)
{
    struct error error = {0};
    struct pruning pruning = {.before.seconds = instant_now().seconds - retention->days * SECONDS_PER_DAY,
                              .spares_new_arrivals = true,
                              .to = retention->to,
                              .should_stop = &retention->should_stop,
                              .on_damage = log_damage};
    if (!store_prune(&retention->store, &pruning, &error))
        log_line("pruning failed: %s", printable(error.text).text);
    log_line("games pruned: %llu; kept as held: %llu, as certified: %llu", (unsigned long long)pruning.pruned,
             (unsigned long long)pruning.held, (unsigned long long)pruning.certified);
}

static void *prune_daily(void *context)
{
    struct retention *retention = context;
    while (!retention->should_stop) {
        struct timespec next = time_after(SECONDS_PER_DAY);
        prune_once(retention);
        sem_timedwait(&retention->woken, &next);
    }
    return NULL;
}

struct retention *retention_start(const struct config *config, struct store_options store)
{
    if (!config->keep_moves)
        return NULL;
    struct retention *retention = allocate(1, sizeof *retention);
    retention->store = store;
    retention->to = config->prune_to ? copy_text(config->prune_to) : NULL;
    retention->days = config->keep_moves;
    sem_init(&retention->woken, 0, 0);
    retention->thread = thread_start("retention", prune_daily, retention);
    return retention;
}

void retention_stop(struct retention *retention)
{
    if (!retention)
        return;
    retention->should_stop = true;
    sem_post(&retention->woken);
    pthread_join(retention->thread, NULL);
    sem_destroy(&retention->woken);
    free(retention->to);
    free(retention);
}
