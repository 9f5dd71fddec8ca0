/* A replay as a reader follows it: each entry with the table before and after, and what else could have been done. */
#ifndef JINHUA_VERIFY_STEP_H
#define JINHUA_VERIFY_STEP_H

#include "verify/replay.h"
#include "verify/verdict.h"

enum { STEP_MOVES_MAX = SEAT_COUNT * LEGAL_MOVES_MAX + 1 };

struct step {
    struct replay replay; /* its game is the table after the entry, and its findings are the entry's */
    struct game before;
    const struct entry *entry;
    size_t index;

    /* The wall is followed here too, because the game stops following it once a hand is void or over. */
    int from_front, from_back; /* the hand's draws so far */
    bool has_strayed;          /* the hand was given a wrong tile, so where the wall goes on is anyone's guess */
    tile_t next_in_wall;       /* for an open draw that no rule compared with the wall; else TILE_NONE */
};

void step_begin(struct step *step, const struct record *record);

/* Plays the next entry. False at the end of the log. */
bool step_next(struct step *step);

/* False for a sealed entry, and for the rest of a hand after a sealed or voiding one. */
bool step_is_judged(const struct step *step);

/* Whether the entry won the hand: a claim, or a resignation that gave the other seat its win. */
bool step_is_win(const struct step *step);

struct passed_win {
    int seat;
    struct win win;
    struct score score;
};

/* Whether a seat could have won just before the entry, and the hand went on, or ended, without its claim. */
bool step_passed_win(const struct step *step, struct passed_win *passed);

/* Whether a seat could have won just before the entry, and claims it right after, when that is too late. */
bool step_forestalled_win(const struct step *step, struct passed_win *passed);

/*
 * What the seats and the host could have done in place of a faulty entry. Where the wall is not known, a deal or a
 * draw is listed as sealed.
 */
int step_legal_moves(const struct step *step, struct move moves[STEP_MOVES_MAX]);

/* For a false win, how many kinds would have won in place of its tile. Otherwise -1. */
int step_waits(const struct step *step, tile_t waits[KIND_COUNT]);

/* The tiles that the wall gives for a start, a deal or a draw, and how many; none if that is not known. */
int step_wall_tiles(const struct step *step, tile_t tiles[HAND_MAX]);

/* What the host paid each seat, against the verdict's points. */
struct balance {
    int64_t paid[SEAT_COUNT], difference[SEAT_COUNT];
    bool has_difference; /* not if a hand was paid that could not be judged: that would accuse the host on no ground */
    int64_t fines[SEAT_COUNT]; /* of `paid`, the hands that cost a player points after their own illegal move */
};

/* Whether the finding made its hand void, which therefore pays nothing, and yet the host paid something for it. */
bool voids_a_paid_hand(const struct finding *finding, const struct hand_result *hand);

/* Whether that payment was at the cost of the player at fault. */
bool is_fined(const struct finding *finding, const struct hand_result *hand);

struct balance balance_of(const struct verdict *verdict);

#endif
