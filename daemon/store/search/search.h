/* Finding games, and listing events. */
#ifndef JINHUA_STORE_SEARCH_SEARCH_H
#define JINHUA_STORE_SEARCH_SEARCH_H

#include "ledger/leaf.h"
#include "store/store.h"
#include "verify/verdict.h"

enum search_order { ORDER_RECEIVED, ORDER_STARTED, ORDER_COUNT };

/* A game must match every filter that is not NULL. Text matches exactly, but for the nickname. */
struct game_search {
    const char *event, *id;
    const char *account, *name; /* of either seat */
    const char *other_account;  /* that too; only beside `account` */
    const char *nickname;       /* how either name begins, once folded: see store/search/nickname.h */
    const uint8_t *host;
    const enum status *status;
    const enum finding_code *finding;
    const bool *is_ruled;
    const struct instant *from, *to; /* from <= started < to */
    enum search_order order;         /* the latest comes first */
    int64_t cursor;                  /* 0, or `next` from the page before */
    size_t limit;                    /* at least 1 */
};

/* Valid only during the visit. */
struct found_game {
    const uint8_t *digest, *host;
    const char *id, *event, *started;
    const char *accounts[SEAT_COUNT], *names[SEAT_COUNT];
    struct instant received;
    enum status status;
    enum signed_by signed_by;
    const int64_t *due;
    const int64_t *paid;         /* the host's totals at the end, or NULL if they are not known */
    const struct ruling *ruling; /* the latest, or NULL */
    uint32_t findings;           /* as in a summary */
    int64_t finding_count;
    bool in_conflict;
};

/*
 * Visits one page. `*next` is the cursor of the next page, or 0 if there is none. In the order of starts, a cursor that
 * no page can have given is STORE_NOT_FOUND.
 */
enum store_status store_search(struct store_reader *reader, const struct game_search *search,
                               void (*visit)(void *context, const struct found_game *game), void *context,
                               int64_t *next, struct error *error);

/* Valid only during the visit. */
struct found_event {
    const char *name;
    int64_t games, flagged;     /* signed games, and how many of them are flagged */
    int64_t results;            /* attested ones, not counting those that a later one replaced */
    struct instant first, last; /* the earliest and latest `started`, to the second */
};

/* Visits every event that has a name, in byte order. */
enum store_status store_events(struct store_reader *reader,
                               void (*visit)(void *context, const struct found_event *event), void *context,
                               struct error *error);

#endif
