/* What a bundle gives on the certifier's word, since it was pruned or erased, and the erasures that declare it. */
#ifndef JINHUA_CERTIFICATE_UNREPLAYED_H
#define JINHUA_CERTIFICATE_UNREPLAYED_H

#include "standings/evidence.h"

struct unreplayed_game {
    struct summary summary; /* it points into the evidence */
    bool is_erased;         /* or else pruned */
};

/* Zero is an empty one. The buffers hold uint64_t. */
struct unreplayed {
    struct unreplayed_game *games;
    size_t game_count, game_capacity;
    struct buffer stand_ins; /* their indexes */
    struct buffer declared;  /* the indexes that the bundle's erasures list */
};

/* Appends a line of a bundle's summaries/. */
void unreplayed_write(struct buffer *out, const struct buffer *summary, bool is_erased);

/* Each takes a file: of summaries/, whose games join the evidence; or of erasures/. */
bool unreplayed_take_games(struct unreplayed *unreplayed, struct span file, struct evidence *evidence,
                           struct error *error);
bool unreplayed_take_erasures(struct unreplayed *unreplayed, struct span file, const uint8_t key[KEY_SIZE],
                              struct error *error);

/* Requires an erasure for all that is said to be erased. The evidence's games have their indexes, in digest order. */
bool unreplayed_check(struct unreplayed *unreplayed, const struct evidence *evidence, struct error *error);

void unreplayed_free(struct unreplayed *unreplayed);

#endif
