/* A referee's word on an event, or on one of its accounts, rather than on a game. ledger/leaf.h has its leaf. */
#ifndef JINHUA_LEDGER_DIRECTIVE_H
#define JINHUA_LEDGER_DIRECTIVE_H

#include "ledger/summary.h"

/* Rounds count from 1. */
enum { NO_ROUND = 0, ROUND_MAX = 9999 };

enum { ADJUSTMENT_MAX = 1000000000 };

enum directive_kind {
    DIRECTIVE_PENALTY,
    DIRECTIVE_BONUS,
    DIRECTIVE_DISQUALIFICATION,
    DIRECTIVE_ROUND,
    DIRECTIVE_WITHDRAWAL,
    DIRECTIVE_KIND_COUNT,
};

/* What a disqualified account's games are worth to its opponents. */
enum opponents { OPPONENTS_KEEP, OPPONENTS_VOID, OPPONENTS_WIN, OPPONENTS_COUNT };

extern const char *const directive_kind_names[DIRECTIVE_KIND_COUNT];
extern const char *const opponents_names[OPPONENTS_COUNT];

struct directive {
    struct instant time;
    const char *event;
    enum directive_kind kind;
    const char *account; /* NULL for a round or a withdrawal */
    int64_t points;      /* of a penalty or a bonus, above 0 */
    enum opponents opponents;
    struct instant from, to; /* the starts of a round's games */
    const char *id;          /* of the result that is withdrawn, or NULL */
    uint64_t entry;          /* the ledger's index of the directive that is withdrawn, if there is no id */
    int round;               /* for an account, the first after which it applies */
    const char *referee, *reason;
    const char *token; /* as a ruling's */
};

static inline bool directive_has_account(enum directive_kind kind)
{
    return kind != DIRECTIVE_ROUND && kind != DIRECTIVE_WITHDRAWAL;
}

#endif
