/*
 * The search index. A key is a number that stands for one thing that can be asked of a game, such as "the account 007
 * played in it". The SQL table `index_keys` lists each key's games in the order of their receipt, and any combination
 * of filters is an intersection of such lists. SQL's own indexes are as quick for one filter, but scan or sort for a
 * range of dates, and for any pair of filters that has no index of its own.
 *
 * Keys are stored, so the kinds' numbers and the way that a key is made never change without a migration.
 */
#ifndef JINHUA_STORE_SEARCH_INDEX_KEYS_H
#define JINHUA_STORE_SEARCH_INDEX_KEYS_H

#include "ledger/summary.h"
#include "store/search/nickname.h"

/* A game starts in one period of each level: about 4 minutes, 1 hour, 18 hours, 12 days and half a year long. */
enum { PERIOD_LEVELS = 5, SHORTEST_PERIOD_BITS = 8, PERIOD_STEP_BITS = 4 };

/* A kind is below 64. */
enum index_kind {
    INDEX_STATUS = 0,
    INDEX_HOST = 1,
    INDEX_ID = 2,
    INDEX_EVENT = 3,
    INDEX_ACCOUNT = 4,
    INDEX_NAME = 5,
    INDEX_PERIOD = 6, /* to 10, one for each level */
    INDEX_EVENT_ACCOUNT = 11,
    INDEX_NICKNAME = 12,
    INDEX_FINDING = 13,
};

/* These are short hashes, so a search still compares what it finds with what was asked. */
int64_t index_key_of_text(enum index_kind kind, const char *text);
int64_t index_key_of_host(const uint8_t host[KEY_SIZE]);

/* One list for two filters that are often asked together, and whose own lists may be long and seldom meet. */
int64_t index_key_of_pair(enum index_kind kind, const char *first, const char *second);

int64_t index_key_of_status(enum status status);
int64_t index_key_of_finding(enum finding_code code);

struct key_range {
    int64_t first, last;
};

/* The keys of the nicknames that begin so. A nickname's own key is the first of them. */
struct key_range index_keys_of_nickname(const struct nickname *beginning);

/* The shortest period that holds an instant; and a period's key, which is in order within its level. */
int64_t period_of(struct instant instant);
int64_t index_key_of_period(int level, int64_t period);

/*
 * Flagged games are few and much sought, so each has a twin of its event's and its players' keys. A player's flagged
 * games are then one short list. Other keys are their own twins.
 */
int64_t flagged_twin(int64_t key);

enum { GAME_KEYS_MAX = 2 * (1 + 3 * SEAT_COUNT) + 3 + PERIOD_LEVELS + SEAT_COUNT + FINDING_CODE_COUNT };

struct game_keys {
    int64_t items[GAME_KEYS_MAX];
    size_t count;
};

/* The index holds, for each game, exactly the keys of its latest verdict. A key may come twice. */
struct game_keys game_keys_of(const struct summary *summary);

#endif
