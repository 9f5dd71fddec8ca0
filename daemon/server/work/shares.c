#include "server/work/shares.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/instant.h"
#include "base/memory.h"

/* A client that holds a sixteenth of the budget is modest. A restrained one may hold a third. */
enum { MODEST_DIVISOR = 16, RESTRAINED_DIVISOR = 3, RESTRAINT_SECONDS = 10 };

struct share {
    uint64_t client;
    size_t bytes;
};

struct shares {
    pthread_mutex_t lock;
    struct share *items; /* none is empty */
    size_t count, capacity;
    atomic_size_t total;
    uint64_t restrained;
    double restrained_until;
};

struct shares *shares_new(void)
{
    struct shares *shares = allocate(1, sizeof *shares);
    pthread_mutex_init(&shares->lock, NULL);
    return shares;
}

void shares_free(struct shares *shares)
{
    pthread_mutex_destroy(&shares->lock);
    free(shares->items);
    free(shares);
}

/* Gives `count` if the client holds nothing. */
static size_t place_of(const struct shares *shares, uint64_t client)
{
    size_t place = 0;
    while (place < shares->count && shares->items[place].client != client)
        place++;
    return place;
}

static size_t bytes_at(const struct shares *shares, size_t place)
{
    return place < shares->count ? shares->items[place].bytes : 0;
}

static bool is_restrained(const struct shares *shares, uint64_t client)
{
    return client == shares->restrained && monotonic_seconds() < shares->restrained_until;
}

bool shares_take(struct shares *shares, uint64_t client, size_t bytes, size_t limit, size_t budget)
{
    pthread_mutex_lock(&shares->lock);
    size_t place = place_of(shares, client);
    size_t share = bytes_at(shares, place) + bytes;
    bool has_room = shares->total + bytes <= (share <= budget / MODEST_DIVISOR ? budget : limit);
    bool is_taken = has_room && (share <= budget / RESTRAINED_DIVISOR || !is_restrained(shares, client));
    if (is_taken) {
        shares->count += place == shares->count;
        shares->items = grow(shares->items, &shares->capacity, shares->count, sizeof *shares->items);
        shares->items[place] = (struct share){.client = client, .bytes = share};
        shares->total += bytes;
    }
    pthread_mutex_unlock(&shares->lock);
    return is_taken;
}

void shares_give_back(struct shares *shares, uint64_t client, size_t bytes)
{
    if (!bytes)
        return;
    pthread_mutex_lock(&shares->lock);
    struct share *share = &shares->items[place_of(shares, client)];
    share->bytes -= bytes;
    shares->total -= bytes;
    if (!share->bytes)
        *share = shares->items[--shares->count];
    pthread_mutex_unlock(&shares->lock);
}

bool shares_restrain_largest(struct shares *shares, uint64_t client, size_t bytes, uint64_t *largest)
{
    pthread_mutex_lock(&shares->lock);
    size_t most = 0;
    for (size_t place = 1; place < shares->count; place++)
        if (shares->items[place].bytes > shares->items[most].bytes)
            most = place;
    bool is_larger = bytes_at(shares, most) > bytes_at(shares, place_of(shares, client)) + bytes;
    if (is_larger) {
        *largest = shares->restrained = shares->items[most].client;
        shares->restrained_until = monotonic_seconds() + RESTRAINT_SECONDS;
    }
    pthread_mutex_unlock(&shares->lock);
    return is_larger;
}

size_t shares_of_client(struct shares *shares, uint64_t client)
{
    pthread_mutex_lock(&shares->lock);
    size_t bytes = bytes_at(shares, place_of(shares, client));
    pthread_mutex_unlock(&shares->lock);
    return bytes;
}

size_t shares_total(const struct shares *shares)
{
    return shares->total;
}
