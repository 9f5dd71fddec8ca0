/* What an audit has added up so far. Only the files of this folder look inside. */
#ifndef JINHUA_AUDIT_TALLY_H
#define JINHUA_AUDIT_TALLY_H

#include <pthread.h>

#include "audit/keyed.h"
#include "audit/measure.h"
#include "json/writer.h"

/* A game's place in the one order that settles every tie. */
struct game_order {
    struct instant started_at;
    uint8_t identity[HASH_SIZE];
};

int game_order_compare(const struct game_order *a, const struct game_order *b);

/* Enough to find a game again. It owns its text, and zero is no game. */
struct game_name {
    struct game_order order;
    char *id;
    enum signed_by signed_by;
};

/* A name as the latest game has it. */
struct latest_name {
    struct game_order order;
    char *text;
};

enum { EXHIBITS_MAX = 5 };

/* The hands that show something best, the best first, and one from a game. */
struct exhibits {
    struct exhibit {
        struct game_name game;
        struct telling_hand hand;
    } * of;
    int count;
};

/* A forged total can be 2^53, so a few thousand of them would overflow 64 bits. */
typedef __int128 points_sum;

struct results {
    int64_t games, undecided, won, lost, tied;
    points_sum points;
};

/* A game whose payment is wrong for one account. */
struct debt {
    struct game_name game;
    char *opponent;
    int64_t due, paid;
    bool is_ruled;
};

/* One account against one opponent. */
struct pair_tally {
    struct results results;
    int64_t measured_games;
    struct lapse_counts lapses;
    struct exhibits gravest;
};

struct account_tally {
    struct latest_name name;
    struct results results;
    int64_t measured_games;
    struct luck luck;
    struct stakes stakes;
    struct lapse_counts lapses;
    struct exhibits exhibits[SEAT_TEST_COUNT];
    struct keyed opponents; /* struct pair_tally, by account */
    struct keyed days;      /* struct luck, by date; only if the options name an account */
    struct debt *debts;
    size_t debt_count, debt_capacity;
};

struct undecided_game {
    struct game_name game;
    char *accounts[SEAT_COUNT];
    int64_t paid[SEAT_COUNT];
    uint32_t findings;
    bool is_in_conflict;
};

/* The marks of one code and one set of patterns. */
struct cause_tally {
    enum finding_code code;
    uint32_t patterns;
    int64_t findings, wins, wrong_wins;
    struct keyed days; /* int64_t, by date */
    struct game_name first;
    int first_hand;
    char *first_message;
    struct instant last;
};

/* Accounts belong to their host: the same account at two hosts is two people. */
struct host_tally {
    char *key; /* in hex; NULL for transcripts, whose host is known only by its name */
    struct latest_name name;
    int64_t games, trusted_games, host_signed_games;
    struct stakes stakes;
    struct exhibits exhibits;
    int64_t indicators[KIND_COUNT], dealt[KIND_COUNT];
    struct keyed accounts; /* struct account_tally */
    struct keyed causes;   /* struct cause_tally */
    struct undecided_game *undecided;
    size_t undecided_count, undecided_capacity;
};

struct audit {
    struct audit_options options;
    pthread_mutex_t lock;
    int64_t games, repeats, unusable, pruned, erased;
    struct keyed hosts; /* struct host_tally */
};

/* The caller holds the lock. */
void tally_game(struct audit *audit, const struct measured *game, struct audit_standing standing);
void tally_free(struct audit *audit);

/* Whether the options ask for this account's own figures. */
bool audit_reports_on(const struct audit *audit, const char *account);

#endif
