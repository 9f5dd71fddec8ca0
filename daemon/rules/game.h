/* The rules of play. The verifier, the live host, the bots and the viewer all go through game_apply. */
#ifndef JINHUA_RULES_GAME_H
#define JINHUA_RULES_GAME_H

#include "rules/finding.h"
#include "rules/score.h"

enum {
    WALL_SIZE = TILE_COUNT - 1,
    DEALT_TILES = 2 * HAND_MAX - 1,
    DRAWABLE_TILES = WALL_SIZE - DEALT_TILES,
    MOVE_FINDINGS_MAX = 2,
    LEGAL_MOVES_MAX = 24,
};

/* One hand's tiles after the cut: deals and draws come from the front, replacements from the back. */
struct wall {
    tile_t tiles[WALL_SIZE];
    tile_t indicator;
    uint8_t dice[2];
};

/* The tiles that the wall deals to the dealer or to the other seat, in dealing order. Returns how many. */
int wall_deal(const struct wall *wall, bool dealer, tile_t tiles[HAND_MAX]);

/* Stored as these numbers. */
enum outcome {
    OUTCOME_UNFINISHED = 0,
    OUTCOME_WIN = 1,
    OUTCOME_DRAW = 2,
    OUTCOME_ABORT = 3,
    OUTCOME_VOID = 4,
    OUTCOME_DISSOLVE = 5,
    OUTCOME_RESIGN = 6,
    OUTCOME_COUNT
};

extern const char *const outcome_names[OUTCOME_COUNT];

/* How the seats cut a game short, if they did. Stored as these numbers. */
enum ending {
    ENDING_NONE = 0,
    ENDING_DISSOLVED = 1,
    ENDING_SEAT0_RESIGNED = 2,
    ENDING_SEAT1_RESIGNED = 3,
    ENDING_COUNT
};

/* "dissolved" or "resigned"; NULL for ENDING_NONE. */
extern const char *const ending_names[ENDING_COUNT];

/* The seat that resigned, or SEAT_NONE. */
static inline int ending_resigner(enum ending ending)
{
    return ending >= ENDING_SEAT0_RESIGNED ? (int)ending - ENDING_SEAT0_RESIGNED : SEAT_NONE;
}

struct hand_result {
    int number;
    int dealer;
    tile_t wild;
    enum outcome outcome;
    int64_t points[SEAT_COUNT];
    bool settled;
    int64_t claimed[SEAT_COUNT];

    /* For a win only. */
    int winner;
    struct win win;
    struct score score;
    int tiles_left; /* playable ones */
};

struct seat {
    struct tiles held;
    struct meld melds[MELDS_MAX];
    int meld_count;
    tile_t discards[TILE_COUNT]; /* those that were not claimed, oldest first */
    int discard_count;
};

/* Holds no pointer, so a copy is a snapshot. */
struct game {
    struct house_rules rules;
    int hands_agreed;
    int next_dealer; /* SEAT_NONE when it cannot be judged */
    int64_t points[SEAT_COUNT];
    int64_t settled[SEAT_COUNT]; /* the sum of what the host paid */
    int dissolver;               /* the seat whose offer to dissolve was the last move, or SEAT_NONE */
    enum ending ending;

    bool has_wall;
    struct wall wall;

    /* The hand in play, or the last one. Its outcome counts, and its points are set, only once it is settled. */
    struct hand_result hand;
    int64_t due[SEAT_COUNT]; /* what `settle` should pay now */
    enum phase phase;
    int turn;
    struct seat seats[SEAT_COUNT];
    struct tiles seen; /* the indicator and every tile dealt or drawn */
    int draws, replacements, discards;
    tile_t drawn;   /* in PHASE_TURN: the tile just drawn, or TILE_NONE on the dealt tiles */
    tile_t offered; /* in PHASE_DISCARD the discard; in PHASE_KONG the tile that may be robbed, or TILE_NONE */
    bool drew_replacement;
};

/* `first_dealer` is SEAT_NONE when the seed is not known. */
void game_init(struct game *game, const struct house_rules *rules, int hands, int first_dealer);

/* Hands over the next hand's wall, before its `start`. Without walls, tiles are taken from the moves. */
void game_set_wall(struct game *game, const struct wall *wall);

/*
 * The findings that a move would give, and how many; `entry` is left to the caller. Moves must keep to the log's
 * frame (see record/frame.h); secrets are not judged here.
 */
int game_check(const struct game *game, const struct move *move, struct finding findings[MOVE_FINDINGS_MAX]);

/* Checks a move and goes on as a referee would: a fault voids the hand or is passed over, as its code says. */
int game_apply(struct game *game, const struct move *move, struct finding findings[MOVE_FINDINGS_MAX]);

/* Every move that the seat itself may make now, and how many. Passes and endings are not listed. */
int game_legal_moves(const struct game *game, int seat, struct move moves[LEGAL_MOVES_MAX]);

/*
 * What an honest host does next if no seat moves: start, deal, draw, timeout, settle or end; open, and with no secret.
 * Needs the wall. False after `end`, and in a hand that is not judged.
 */
bool game_host_move(const struct game *game, struct move *move);

/* The claim that a `win` by the seat would make now. False if the phase allows it none. */
bool game_win_claim(const struct game *game, int seat, struct win *win);

static inline bool game_can_win(const struct game *game, int seat)
{
    struct win win;
    return game_win_claim(game, seat, &win) && hand_wins(&win, &game->rules);
}

static inline int game_playable_tiles(const struct game *game)
{
    return DRAWABLE_TILES - game->rules.value[RULE_DEAD_TILES] - game->draws - game->replacements;
}

#endif
