/*
 * What is removed on purpose leaves a marker in its row, with a checksum like any other. So "removed" is a sound row,
 * and a row that is missing or empty stays damage. No record, facts or table's part starts as a marker does.
 */
#ifndef JINHUA_STORE_REMOVAL_MARKER_H
#define JINHUA_STORE_REMOVAL_MARKER_H

#include "store/sql/sql.h"

/* For STORE_PRUNED or STORE_ERASED. These bytes are stored. */
struct sql_value marker_of(enum store_status removal);

/* STORE_PRUNED or STORE_ERASED for a marker, and otherwise STORE_OK. */
enum store_status removal_of(struct sql_value bytes);

/* Puts a marker in place of a game's record. A game that is erased stays so. */
void remove_record(struct sql *sql, int64_t game, enum store_status removal);

#endif
