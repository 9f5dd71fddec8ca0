/* What score tables are made from, and the tables that were certified. */
#ifndef JINHUA_STORE_TABLES_H
#define JINHUA_STORE_TABLES_H

#include "certificate/certified.h"
#include "standings/evidence.h"
#include "store/store.h"

/*
 * Adds an event's evidence as it stood when the ledger had `size` leaves, so the same size gives the same answer for
 * ever. store_checkpoint gives the size now.
 */
enum store_status store_evidence(struct store_reader *reader, const char *event, uint64_t size,
                                 struct evidence *evidence, struct error *error);

/*
 * The part of that which decides whether a ruling lets a game count: the game, the ruled games with its id and
 * accounts, the latest ruling on each, and the results with its id.
 */
enum store_status store_rivals(struct store_reader *reader, const struct summary *game, uint64_t size,
                               struct evidence *evidence, struct error *error);

/* Visits the certified tables, newest first: an event's, or all if it is NULL. An entry is valid during its visit. */
enum store_status store_tables(struct store_reader *reader, const char *event,
                               void (*visit)(void *context, const struct table_entry *table), void *context,
                               struct error *error);

/* Appends one part of a table, as it was stored. Gives the index of the table's own leaf too, unless `leaf` is NULL. */
enum store_status store_table_part(struct store_reader *reader, const uint8_t id[HASH_SIZE], enum table_part part,
                                   struct buffer *bytes, uint64_t *leaf, struct error *error);

/* STORE_ERASED if the table was withdrawn. If its certificate went too, store_tables passes over it. */
enum store_status store_table_stands(struct store_reader *reader, const uint8_t id[HASH_SIZE], struct error *error);

/* Counts the erasures' leaves from this size on. */
enum store_status store_erasures_since(struct store_reader *reader, uint64_t size, int64_t *count, struct error *error);

/* Counts the leaves from this size on that are not verdicts. */
enum store_status store_decisions_since(struct store_reader *reader, uint64_t size, int64_t *count,
                                        struct error *error);

#endif
