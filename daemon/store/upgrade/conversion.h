/*
 * The slow part of the upgrade from schema version 1: each verdict's JSON gives way to its facts, if a replay reaches
 * the same verdict. Every reader takes both forms, so the work is committed in small batches, and a start that was cut
 * off goes on from the game that the table `conversion` names. That table is empty once all is done.
 */
#ifndef JINHUA_STORE_UPGRADE_CONVERSION_H
#define JINHUA_STORE_UPGRADE_CONVERSION_H

#include "store/sql/sql.h"

/* Between transactions. Daemons that share a database may do it at the same time; each batch is written once. */
bool convert_verdicts(struct sql *sql, struct error *error);

#endif
