/*
 * The ids that a records folder has had, so that none is used twice. A game's own file shows its id. Once that is
 * pruned, the id's hash is a line in one of 256 lists in the hidden folder `.used`: 21 bytes a game, and no memory.
 */
#ifndef JINHUA_TOOL_HOST_USED_IDS_H
#define JINHUA_TOOL_HOST_USED_IDS_H

#include "base/error.h"

enum { USED_LIST_COUNT = 256 };

/* Where it cannot tell, it says yes: refusing an id harms nobody, and a second game would put both in conflict. */
bool id_was_used(const char *records, const char *id);

/* Ids that are to be remembered. Zero is none. */
struct used_ids {
    struct buffer lists[USED_LIST_COUNT];
};

void used_ids_add(struct used_ids *ids, const char *id);

/* Adds them to the folder's lists durably. `ids` is then empty. */
bool used_ids_save(struct used_ids *ids, const char *records, struct error *error);

void used_ids_free(struct used_ids *ids);

#endif
