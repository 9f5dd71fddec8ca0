/* Choices that give a hand away, and the test of whether an account makes more of them against one opponent. */
#ifndef JINHUA_AUDIT_CHEATS_LAPSES_H
#define JINHUA_AUDIT_CHEATS_LAPSES_H

#include "audit/cheats/turn.h"

/* They are told apart by the situation, so that an opponent who brings some situations about more often is no cause. */
enum lapse {
    LAPSE_PASSED_SELF_DRAW,
    LAPSE_PASSED_DISCARD,
    LAPSE_DISCARDED_WILDCARD,
    LAPSE_BROKE_NEAR_HAND,
    LAPSE_BROKE_FAR_HAND,
    LAPSE_DEALT_IN_UNSOUNDLY, /* no sound discard would have dealt in */
    LAPSE_DEALT_IN,           /* some sound discards would have, and some not */
    LAPSE_COUNT,
    FIRST_DISCARD_LAPSE = LAPSE_DISCARDED_WILDCARD, /* those before it are passed wins */
};

struct lapse_info {
    const char *name;
    const char *title; /* a phrase to translate */
    double tolerance;  /* how many times higher its odds may honestly be against one opponent */
    int gravity;       /* for choosing the hands to show */
};

extern const struct lapse_info lapse_table[LAPSE_COUNT];

/* One seat's in one hand. One lapse tends to bring on the next, so chances stop counting at the first of each kind. */
struct hand_lapses {
    int chances[LAPSE_COUNT];
    bool happened[LAPSE_COUNT];
    bool has_bet_on_aim;
    int64_t aim; /* the growth of a stake on its unsound discards finding the opponent's waits; see log_growth */
};

/* Both take the game as it stood before a legal move. The first is for every draw, discard, claim and win. */
void lapses_note_move(struct hand_lapses *lapses, const struct game *game, const struct move *move);
void lapses_note_discard(struct hand_lapses *lapses, const struct game *game, const struct turn *turn,
                         struct prospect opponent);

int lapses_gravity(const struct hand_lapses *lapses);

struct lapse_count {
    int64_t chances, lapses;

    /* Summed game by game, to tell how much a player's form varies. */
    int64_t chances_squared, lapses_squared, products;
};

struct lapse_counts {
    struct lapse_count of[LAPSE_COUNT];
    int64_t aim;
};

/* A game's counts take each hand, and are then closed. Closed ones can be added up, or with a sign of -1 taken away. */
void lapses_count_hand(struct lapse_counts *game, const struct hand_lapses *hand);
void lapses_close_game(struct lapse_counts *game);
void lapses_add(struct lapse_counts *sum, const struct lapse_counts *more, int sign);

/* The natural logarithm of how much likelier the counts are if the account lapses more against the partner. */
double lapses_evidence(const struct lapse_counts *with_partner, const struct lapse_counts *with_rest);

/*
 * Honest players may wait for bigger wins against one opponent, or take less care, or both. This is whether the lapses
 * go beyond that: they find tiles that the opponent waits for, or are of both sorts and lose most of the games.
 */
bool lapses_go_beyond_style(const struct lapse_counts *with_partner, const struct lapse_counts *with_rest,
                            bool mostly_lost);

#endif
