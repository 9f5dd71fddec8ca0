/*
 * Leagues for trying the audit. Their games are transcripts, since only a host that commits to no wall can rig one
 * without a finding. A game depends only on the league, its number and who plays.
 */
#ifndef JINHUA_SIMULATE_LEAGUE_H
#define JINHUA_SIMULATE_LEAGUE_H

#include "simulate/league_player.h"
#include "simulate/simulation.h"

/* Players count from 0, and player n has the account n + 1. Its friend is half the league further on. */
struct league {
    const struct simulation_settings *settings; /* the seed, event, hands, players and rules */
    const enum league_cheat *cheats;            /* of the first players; the others are honest */
    int cheat_count;
};

/* The player meets its friend in about a fifth of the games, and else anyone. Threads may share a league. */
void league_play(const struct league *league, int64_t number, int player, struct record *record);

#endif
