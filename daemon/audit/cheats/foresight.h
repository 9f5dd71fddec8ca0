/* The bets that a seat's discards foretell the wall. */
#ifndef JINHUA_AUDIT_CHEATS_FORESIGHT_H
#define JINHUA_AUDIT_CHEATS_FORESIGHT_H

#include "audit/cheats/bets.h"
#include "audit/cheats/turn.h"

enum { DRAWS_FORESEEN = 3, RIVALS_MAX = 5, OMENS_MAX = 8 };

/* One of the sound discards that a seat had. */
struct rival {
    tile_t tile;
    int ties;     /* to the rest of the hand */
    float appeal; /* to a calculating player who sees nothing, apart from its ties */
    struct prospect prospect;
};

/* A discard, as far as it bears on tiles that are not yet drawn. */
struct omen {
    struct holding holding; /* before the discard, and with the foreseen tiles that have been drawn since */
    int place;              /* in the wall, of the next tile that the seat then expected to draw */
    int draws_left;         /* of those foreseen */
    float blind_chance;     /* of the discard, if it was any of the sound ones */
    int rival_count;
    struct rival rivals[RIVALS_MAX]; /* the first is the one that was made */
};

/* One seat's in one hand. Zero is how a hand begins. */
struct foresight {
    struct omen omens[OMENS_MAX];
    int made;
};

/* Both take the game as it stood before the move. */
void foresight_note_discard(struct foresight *foresight, const struct game *game, const struct unseen *unseen,
                            const struct turn *turn);

/* For every draw by either seat, since a claim hands the tiles that one seat foresaw to the other. */
void foresight_bet_on_draw(struct foresight *foresight, const struct game *game, const struct unseen *unseen,
                           tile_t tile, struct returns *returns);

#endif
