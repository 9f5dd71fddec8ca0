/* What a referee can find wrong, as facts; render/finding.h puts them into words. */
#ifndef JINHUA_RULES_FINDING_H
#define JINHUA_RULES_FINDING_H

#include "rules/house.h"
#include "rules/move.h"

/* Stored as these numbers, and listed in this order in a verdict's leaf. */
enum finding_code {
    FINDING_MALFORMED = 0,
    FINDING_MISSING_SIGNATURE = 1,
    FINDING_BAD_SIGNATURE = 2,
    FINDING_OUT_OF_TURN = 3,
    FINDING_WRONG_DEALER = 4,
    FINDING_WRONG_WILD = 5,
    FINDING_WRONG_TILE = 6,
    FINDING_TILE_NOT_HELD = 7,
    FINDING_ILLEGAL_TIMEOUT = 8,
    FINDING_ILLEGAL_CHOW = 9,
    FINDING_ILLEGAL_PONG = 10,
    FINDING_ILLEGAL_KONG = 11,
    FINDING_FALSE_WIN = 12,
    FINDING_ABORTED = 13,
    FINDING_TIMED_OUT_WIN = 14,
    FINDING_WRONG_POINTS = 15,
    FINDING_BAD_COMMIT = 16,
    FINDING_WRONG_TOTAL = 17,
    FINDING_WRONG_LENGTH = 18,
    FINDING_CODE_COUNT,
};

_Static_assert(FINDING_CODE_COUNT <= 32, "a set of findings is a uint32_t");

struct finding_info {
    const char *name;
    const char *rule; /* the rule that it breaks, in a player's words; a phrase to translate */
    bool voids;       /* makes a hand that is still in play void */
    bool blames;      /* its entry's author is at fault */
};

extern const struct finding_info finding_table[FINDING_CODE_COUNT];

/* Which way a move failed, where its code allows several. Stored as these numbers. */
enum cause {
    CAUSE_PLAIN = 0,
    CAUSE_WALL_EMPTY = 1,
    CAUSE_TILES_LEFT = 2,
    CAUSE_NOT_ROBBABLE = 3,
    CAUSE_DEAL_SIZE = 4,
    CAUSE_FIFTH_COPY = 5,
    CAUSE_NOT_THE_DISCARD = 6,
    CAUSE_WILDCARD = 7,
    CAUSE_NOT_HELD = 8,
    CAUSE_NO_RUN = 9,
    CAUSE_SALTED = 10,
    CAUSE_TOO_FEW_DOUBLES = 11,
    CAUSE_GAME_OVER = 12,
    CAUSE_COUNT,
};

/* Stored as these numbers. */
enum phase {
    PHASE_BETWEEN_HANDS = 0, /* also before the first, and after the last */
    PHASE_DEALING = 1,       /* `turn` is dealt to next */
    PHASE_TURN = 2,
    PHASE_DISCARD = 3, /* `turn` has discarded */
    PHASE_CLAIM = 4,
    PHASE_KONG = 5,
    PHASE_OVER = 6,     /* waiting for `settle` */
    PHASE_UNJUDGED = 7, /* the hand is void or has a sealed entry; waiting for `settle` */
    PHASE_ENDED = 8,
    PHASE_COUNT,
};

extern const char *const phase_names[PHASE_COUNT];

struct finding {
    enum finding_code code;
    enum cause cause;
    int entry; /* index into the log */
    int hand;  /* from 1, or 0 outside any hand */
    enum party blame;
    struct move move; /* the entry's, so that the finding can be put into words without the log */

    /* The table before the move. */
    enum phase phase;
    int turn;

    /* What was expected, as far as the code and the cause call for it. */
    tile_t tile;
    struct tiles tiles;
    uint64_t waits; /* of a false win: the bits of the kinds that would have won */
    int64_t numbers[SEAT_COUNT];

    /* One house rule under which the move would have been right, or RULE_NONE. */
    int hint_rule;
    int hint_value;
};

#endif
