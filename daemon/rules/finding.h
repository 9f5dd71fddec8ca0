/* What a referee can find wrong, as facts; render/finding.h puts them into words. */
#ifndef JINHUA_RULES_FINDING_H
#define JINHUA_RULES_FINDING_H

#include "rules/house.h"
#include "rules/move.h"

/* Stores number their findings as here: add at the end. */
enum finding_code {
    FINDING_MALFORMED,
    FINDING_MISSING_SIGNATURE,
    FINDING_BAD_SIGNATURE,
    FINDING_OUT_OF_TURN,
    FINDING_WRONG_DEALER,
    FINDING_WRONG_WILD,
    FINDING_WRONG_TILE,
    FINDING_TILE_NOT_HELD,
    FINDING_ILLEGAL_TIMEOUT,
    FINDING_ILLEGAL_CHOW,
    FINDING_ILLEGAL_PONG,
    FINDING_ILLEGAL_KONG,
    FINDING_FALSE_WIN,
    FINDING_ABORTED,
    FINDING_TIMED_OUT_WIN,
    FINDING_WRONG_POINTS,
    FINDING_BAD_COMMIT,
    FINDING_WRONG_TOTAL,
    FINDING_WRONG_LENGTH,
    FINDING_CODE_COUNT,
};

struct finding_info {
    const char *name;
    const char *rule; /* the rule that it breaks, in a player's words; a phrase to translate */
    bool voids;       /* makes a hand that is still in play void */
    bool blames;      /* its entry's author is at fault */
};

extern const struct finding_info finding_table[FINDING_CODE_COUNT];

/* Which way a move failed, where its code allows several. */
enum cause {
    CAUSE_PLAIN,
    CAUSE_WALL_EMPTY,
    CAUSE_TILES_LEFT,
    CAUSE_NOT_ROBBABLE,
    CAUSE_DEAL_SIZE,
    CAUSE_FIFTH_COPY,
    CAUSE_NOT_THE_DISCARD,
    CAUSE_WILDCARD,
    CAUSE_NOT_HELD,
    CAUSE_NO_RUN,
    CAUSE_SALTED,
};

enum phase {
    PHASE_BETWEEN_HANDS, /* also before the first, and after the last */
    PHASE_DEALING,       /* `turn` is dealt to next */
    PHASE_TURN,
    PHASE_DISCARD, /* `turn` has discarded */
    PHASE_CLAIM,
    PHASE_KONG,
    PHASE_OVER,     /* waiting for `settle` */
    PHASE_UNJUDGED, /* the hand is void or has a sealed entry; waiting for `settle` */
    PHASE_ENDED,
    PHASE_COUNT,
};

extern const char *const phase_names[PHASE_COUNT];

struct finding {
    enum finding_code code;
    enum cause cause;
    int entry; /* index into the log */
    int hand;  /* from 1, or 0 outside any hand */
    enum party blame;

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
