/* Whole games between bots on the live host's code. A game depends only on the settings and its number. */
#ifndef JINHUA_SIMULATE_SIMULATION_H
#define JINHUA_SIMULATE_SIMULATION_H

#include "live/host.h"

/* The key that signs when no other is given. Anyone can sign with it. */
#define SIMULATED_HOST_KEY "6b6f87c22fa67872fc071de38c3b8f1af5a85a26554bc8d5faae856d6b7cd801"

enum { FAULT_SCALE = 1000000, SIMULATED_PLAYERS_MAX = 10000 };

struct simulation_settings {
    const char *seed;
    const char *event; /* checked text; empty for none */
    int hands;
    int players; /* at least 2 */
    struct house_rules rules;
    int faults;  /* how many games in FAULT_SCALE have one */
    int endings; /* how many of the other games in FAULT_SCALE are dissolved or resigned */
    enum record_form form;
    bool all_signatures;              /* in full records */
    const struct signer *host_signer; /* NULL for the key above */
};

struct simulation;

/* What the settings point to must outlive the simulation. */
struct simulation *simulation_new(const struct simulation_settings *settings);
void simulation_free(struct simulation *simulation);

/*
 * Plays game `number`, from 1, and leaves it in host->record. Returns the finding that the game was made to earn, or
 * FINDING_CODE_COUNT for an honest game. Threads may share a simulation, each with a host of its own.
 */
enum finding_code simulation_play(const struct simulation *simulation, int64_t number, struct host *host);

/* A header with no id or players yet, of a game that starts this many seconds after the first. */
struct header simulated_header(const struct simulation_settings *settings, int64_t seconds);

/* Fills in the name and the account of a player, counted from 0. */
void name_simulated_player(int player, struct participant *participant);

#endif
