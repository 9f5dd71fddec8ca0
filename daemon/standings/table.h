/* The table: one pure function of evidence, options and trust, for standings, certifying and checking alike. */
#ifndef JINHUA_STANDINGS_TABLE_H
#define JINHUA_STANDINGS_TABLE_H

#include "standings/directives.h"
#include "standings/options.h"

/* A game gets the first that applies. */
enum treatment {
    TREATMENT_SET_ASIDE,
    TREATMENT_RULED,
    TREATMENT_ATTESTED,
    TREATMENT_REPLACED,
    TREATMENT_HELD,
    TREATMENT_ERASED,
    TREATMENT_RECOMPUTED,
    TREATMENT_VOUCHED,
    TREATMENT_VERIFIED,
    TREATMENT_COUNT,
};

/* Why a game does not count, where its treatment leaves that open. */
enum bar {
    BAR_CONFLICT,
    BAR_OTHER_RULES,
    BAR_OFF_ROSTER,
    BAR_UNTRUSTED_HOST,
    BAR_FINDINGS,
    BAR_EXCLUDED,
    BAR_OUTRULED, /* a ruled game with its id counts instead */
    BAR_HOST_SIGNED,
    BAR_ID_TAKEN, /* by a result of another game */
    BAR_DOUBTFUL_ACCOUNT,
    BAR_RESIGNED,
    BAR_NO_ROUND,
    BAR_LATER_ROUND,
    BAR_WITHDRAWN,
    BAR_DISQUALIFIED,
    BAR_COUNT,
};

extern const char *const treatment_names[TREATMENT_COUNT];
extern const char *const bar_names[BAR_COUNT];

/* Findings after which the computed points count all the same. */
enum { FINDINGS_RECOMPUTED = 1 << FINDING_WRONG_POINTS | 1 << FINDING_WRONG_TOTAL | 1 << FINDING_TIMED_OUT_WIN };

/* Either a signed game or an attested result. */
struct table_game {
    const struct label *label;
    const struct player *players;
    const struct summary *summary;
    const struct result *result;
    const struct ruling_evidence *ruling; /* the one that stands, or NULL */
    const int64_t *points;                /* NULL unless it counts */
    int64_t awarded[SEAT_COUNT];          /* the points, if a disqualification has changed them */
    unsigned forfeiters;                  /* the seats that lose whatever the points */
    int round;
    enum treatment treatment;
    uint32_t bars;              /* bit n: bar n */
    bool has_withheld_conflict; /* with other accounts' game that is out of scope, and so is not handed over */
};

enum statistic {
    STAT_POINTS,
    STAT_GAMES,
    STAT_WON,
    STAT_LOST,
    STAT_TIED,
    STAT_HANDS,
    STAT_HANDS_WON,
    STAT_SELF_DRAWS,
    STAT_DEALT_IN,
    STAT_TIMEOUTS,
    STAT_BEST_DOUBLES,
    STAT_COUNT,
};

/* A disqualified account's. */
enum { NO_RANK = 0 };

struct standing {
    int64_t rank;
    int64_t merit;      /* by the key that standings_rank is at */
    int64_t adjustment; /* bonuses less penalties, which its points include */
    int64_t byes;       /* of its games, and of those won */
    bool is_disqualified;
    struct player player;
    int64_t stats[STAT_COUNT];
    int64_t host_signed;  /* of its games */
    const uint8_t **keys; /* in byte order */
    size_t key_count, key_capacity;
};

/* It points into the evidence and the options. */
struct table {
    const struct table_options *options;
    char *rules; /* the event's, as rules_describe gives them */
    struct table_game *games;
    size_t game_count;
    size_t treated[TREATMENT_COUNT];
    size_t host_signed; /* games that count, and whose moves and shuffle are only the host's word */
    struct standing *standings;
    size_t standing_count;

    /* The rest of what bears on it: games out of scope that conflict with one in it; rulings and results, oldest first.
     */
    const struct summary **conflicting;
    size_t conflicting_count;
    size_t withheld_conflict_count; /* of the games that have one */
    const struct ruling_evidence **rulings;
    size_t ruling_count;
    const struct result_evidence **results;
    size_t result_count;
    struct directives directives;

    /* The ledger's index of every leaf that it rests on, in order. */
    uint64_t *leaves;
    size_t leaf_count;

    struct trust hosts; /* that have games in the event, whether in scope or not */
};

bool is_forfeit(const struct table_game *game);
bool is_bye(const struct table_game *game);

/* The seats that its result or ruling says have forfeited. With equal points, both have. */
unsigned stated_forfeiters(const struct table_game *game);

/* Fails if several hosts need the `host` option, or if a sum overflows. The caller frees the table either way. */
bool table_make(const struct evidence *evidence, const struct table_options *options, const struct trust *trust,
                struct table *table, struct error *error);
void table_free(struct table *table);

/* Requires that no game is held, unless the options allow it. */
bool table_is_certifiable(const struct table *table, struct error *error);

bool is_erased(const struct table_game *game);
bool is_host_signed(const struct table_game *game);

/* Whether the table has reached the round after which a directive on an account applies. */
bool directive_is_due(const struct table *table, const struct directive *directive);

/* Lists of the ledger's indexes. The second needs a sorted one. */
void leaves_sort(uint64_t *indices, size_t count);
bool leaves_have(const uint64_t *indices, size_t count, uint64_t index);

#endif
