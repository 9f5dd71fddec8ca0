/*
 * The search index. A term is a number that stands for one thing that can be asked of a game, and the table `terms`
 * lists each term's games in the order of their receipt. Any combination of filters is then a merge of such lists, and
 * needs neither an index of its own nor a query planner. Terms are stored, so their numbers never change.
 */
#ifndef JINHUA_STORE_SEARCH_INDEX_KEYS_H
#define JINHUA_STORE_SEARCH_INDEX_KEYS_H

#include "ledger/summary.h"

enum term_kind { TERM_STATUS, TERM_HOST, TERM_ID, TERM_EVENT, TERM_ACCOUNT, TERM_NAME, TERM_PERIOD };

/* A game starts in one period of each level: about 4 minutes, 1 hour, 18 hours, 12 days and half a year long. */
enum { PERIOD_LEVELS = 5, SHORTEST_PERIOD_BITS = 8, PERIOD_STEP_BITS = 4 };

enum { GAME_TERM_COUNT = 4 + 2 * SEAT_COUNT + PERIOD_LEVELS };

/* A term is a short hash, so a search still compares what it finds with what was asked. */
int64_t text_term(enum term_kind kind, const char *text);
int64_t host_term(const uint8_t key[KEY_SIZE]);
int64_t status_term(enum status status);

/*
 * Flagged games are few and much sought, so each has a twin of its event's and its players' terms. A player's flagged
 * games are then one short list. Other terms are their own twins.
 */
int64_t flagged_twin(int64_t term);

/* The shortest period that holds an instant; and a period's term, which is in order within its level. */
int64_t period_of(struct instant instant);
int64_t period_term(int level, int64_t period);

void game_terms(const struct summary *summary, int64_t terms[GAME_TERM_COUNT]);

#endif
