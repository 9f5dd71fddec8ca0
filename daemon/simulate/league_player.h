/* The players of a league: bots with a skill and habits of their own, some of whom cheat without breaking a rule. */
#ifndef JINHUA_SIMULATE_LEAGUE_PLAYER_H
#define JINHUA_SIMULATE_LEAGUE_PLAYER_H

#include "simulate/bot.h"

enum league_cheat {
    LEAGUE_HONEST,
    LEAGUE_RIGGED_DEAL,         /* is dealt an extra wildcard in 3 hands of 10 */
    LEAGUE_RIGGED_DRAWS,        /* is given a useful tile at 1 draw in 10 */
    LEAGUE_SEES_WALL,           /* knows its next three draws */
    LEAGUE_SEES_WALL_SOMETIMES, /* in a third of its hands */
    LEAGUE_DUMPS,               /* passes every win against its friend, and deals in whenever it can */
    LEAGUE_DUMPS_QUIETLY,       /* in a third of those hands */
    LEAGUE_CHEAT_COUNT,
};

extern const char *const league_cheat_names[LEAGUE_CHEAT_COUNT];

/* One seat in one game. */
struct league_player {
    enum league_cheat cheat;
    int whims;            /* how many discards in 100 are picked at random */
    bool takes_every_win; /* the others sometimes wait for a bigger one */
    bool meets_friend;
    bool cheats_now; /* in this hand */
    struct bot bot;
};

/* Decides whether to cheat in the next hand, and has the host rig its wall if that is the cheat. */
void league_player_begin_hand(struct league_player *player, bool deals, struct wall *wall, struct chance *chance);

/* Lets the host rig the draw that the seat is about to make. */
void league_player_before_draw(const struct league_player *player, struct game *game, int seat, struct chance *chance);

/* The seat's move in a hand that waits for it. False is a pass. */
bool league_player_choose(struct league_player *player, const struct game *game, int seat, struct chance *chance,
                          struct move *move);

#endif
