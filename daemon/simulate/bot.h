/* Bots that play to win, each hand in a style that suits its tiles. They look only at what their seat may see. */
#ifndef JINHUA_SIMULATE_BOT_H
#define JINHUA_SIMULATE_BOT_H

#include "rules/game.h"
#include "simulate/chance.h"

/* Zero is a bot that has not played yet. */
struct bot {
    int hand; /* the one that the style was chosen for */
    const struct style *style;
    enum suit suit; /* its longest at the deal */
};

/* The bot's move in a hand that waits for its seat. False is a pass. */
bool bot_choose(struct bot *bot, const struct game *game, int seat, struct chance *chance, struct move *move);

tile_t any_held_tile(const struct game *game, int seat, struct chance *chance);

#endif
