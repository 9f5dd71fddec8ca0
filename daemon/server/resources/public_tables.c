#include "server/resources/public_tables.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "store/tables.h"

enum { LARGE_GAMES = 2000, KEPT_FOR_MAKINGS = 10, IDLE_SECONDS = 60, IDLE_TABLES_MAX = 4 };

struct kept_table {
    /* Under list_lock. */
    struct kept_table *next;
    uint8_t key[HASH_SIZE];
    size_t users;
    double used_at;

    /* Under its own lock, or anyone's while it has no user. */
    pthread_mutex_t lock;
    struct table_options options;
    struct current_table current;
    bool is_loaded, is_made;
    double may_lag_until;
};

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static struct kept_table *kept_tables;

/* Of all that a table depends on besides the ledger. */
static void find_key(const struct request *request, const struct table_options *options, uint8_t key[HASH_SIZE])
{
    struct buffer text = {0};
    struct json_writer json = json_begin(&text);
    json_open_array(&json, NULL);
    json_put_options(&json, NULL, options, false);
    json_put_hosts(&json, NULL, &request->config->trust);
    json_close_array(&json);
    json_finish(&json);
    sha256(text.data, text.length, key);
    buffer_free(&text);
}

/* A new one takes the options, and leaves them empty. */
static struct kept_table *take_table(const uint8_t key[HASH_SIZE], struct table_options *options)
{
    pthread_mutex_lock(&list_lock);
    struct kept_table *kept = kept_tables;
    while (kept && memcmp(kept->key, key, HASH_SIZE) != 0)
        kept = kept->next;
    if (!kept) {
        kept = allocate(1, sizeof *kept);
        kept->next = kept_tables;
        kept->options = *options;
        *options = (struct table_options){0};
        memcpy(kept->key, key, HASH_SIZE);
        pthread_mutex_init(&kept->lock, NULL);
        kept_tables = kept;
    }
    kept->users++;
    pthread_mutex_unlock(&list_lock);
    pthread_mutex_lock(&kept->lock);
    return kept;
}

static size_t size_of(const struct kept_table *kept)
{
    return kept->current.evidence.game_count + kept->current.evidence.result_count;
}

/* One that has long been idle, or else the smallest of too many idle ones, since it is the quickest to make again. */
static struct kept_table **find_spare(void)
{
    struct kept_table **smallest = NULL;
    size_t idle = 0;
    for (struct kept_table **link = &kept_tables; *link; link = &(*link)->next) {
        if ((*link)->users)
            continue;
        if (monotonic_seconds() > (*link)->used_at + IDLE_SECONDS)
            return link;
        idle++;
        if (!smallest || size_of(*link) <= size_of(*smallest))
            smallest = link;
    }
    return idle > IDLE_TABLES_MAX ? smallest : NULL;
}

void public_tables_tend(void)
{
    pthread_mutex_lock(&list_lock);
    struct kept_table **link = find_spare();
    struct kept_table *spare = link ? *link : NULL;
    if (spare)
        *link = spare->next;
    pthread_mutex_unlock(&list_lock);
    if (!spare)
        return;
    current_table_free(&spare->current);
    options_free(&spare->options);
    pthread_mutex_destroy(&spare->lock);
    free(spare);
}

static void give_back(struct kept_table *kept)
{
    pthread_mutex_unlock(&kept->lock);
    pthread_mutex_lock(&list_lock);
    kept->users--;
    kept->used_at = monotonic_seconds();
    pthread_mutex_unlock(&list_lock);
    public_tables_tend();
}

static bool knows_game(const struct evidence *evidence, const uint8_t digest[HASH_SIZE])
{
    for (size_t i = 0; i < evidence->game_count; i++)
        if (memcmp(evidence->games[i].summary.digest, digest, HASH_SIZE) == 0)
            return true;
    return false;
}

static enum store_status judge_age(struct request *request, const struct kept_table *kept, const uint8_t *digest,
                                   bool *will_do)
{
    struct checkpoint head = {0};
    enum store_status status = store_checkpoint(request->reader, &head, NULL, &request->error);
    *will_do = kept->is_loaded && head.size == kept->current.head.size;
    bool may_lag = size_of(kept) >= LARGE_GAMES && monotonic_seconds() < kept->may_lag_until;
    if (status != STORE_OK || *will_do || !may_lag || (digest && !knows_game(&kept->current.evidence, digest)))
        return status;
    int64_t decisions = 0;
    status = store_decisions_since(request->reader, kept->current.head.size, &decisions, &request->error);
    *will_do = decisions == 0;
    return status;
}

static bool remake(struct request *request, struct kept_table *kept)
{
    double began = monotonic_seconds();
    current_table_free(&kept->current);
    kept->current = (struct current_table){0};
    kept->may_lag_until = 0;
    kept->is_loaded = request_evidence(request, kept->options.event, &kept->current);
    if (!kept->is_loaded)
        return false;
    kept->is_made = current_table_make(request, &kept->options, &kept->current);
    kept->may_lag_until = began + (monotonic_seconds() - began) * KEPT_FOR_MAKINGS;
    return true;
}

void reply_from_public_table(struct request *request, struct table_options *options, struct public_table_use use)
{
    uint8_t key[HASH_SIZE];
    if (!request_add_settings(request, options))
        return;
    find_key(request, options, key);
    struct kept_table *kept = take_table(key, options);
    bool is_ready = false;
    if (request_check_store(request, judge_age(request, kept, use.digest, &is_ready))) {
        if (!is_ready)
            is_ready = remake(request, kept);
        if (is_ready)
            use.reply(request, &kept->current, kept->is_made, use.context);
    }
    give_back(kept);
}
