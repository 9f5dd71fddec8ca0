/* Gives the rows of schema version 1 their checksums. One that is damaged already must not get one. */
#ifndef JINHUA_STORE_UPGRADE_CHECKSUM_FILL_H
#define JINHUA_STORE_UPGRADE_CHECKSUM_FILL_H

#include "store/sql/sql.h"

/* It follows index_fill. What only a replay can vouch for is left to store/upgrade/conversion.h. */
void checksums_fill(struct sql *sql);

#endif
