/* An upload of a game that is stored already puts back whichever of its rows are damaged. */
#ifndef JINHUA_STORE_WRITING_REPAIR_H
#define JINHUA_STORE_WRITING_REPAIR_H

#include "store/tree.h"
#include "store/writing/item.h"

/*
 * Checks the stored games of items that were looked up. An upload can always put back the record. It can put back the
 * summary and the facts if its own verdict gives the very leaf that the ledger has, and is then looked up again. Any
 * other damage fails the transaction.
 */
void repair_known_games(struct tree *tree, struct store_write *write);

#endif
