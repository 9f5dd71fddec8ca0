/*
 * Schema version 1 has no checksums, so a row of `results`, `rulings` or `conflicts` may have been lost or changed
 * unnoticed. An upgrade that vouched for such an index would leave a game out of every later table.
 */
#ifndef JINHUA_STORE_UPGRADE_RELINK_H
#define JINHUA_STORE_UPGRADE_RELINK_H

#include "store/sql/sql.h"

/* Makes those rows again from the leaves that have a checksum. A row that leads to any other leaf stays, and fails. */
void relink_leaves(struct sql *sql);

#endif
