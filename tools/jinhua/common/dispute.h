/* The one game that `explain` and `report` look into: from a file, or from a daemon by its digest. */
#ifndef JINHUA_TOOL_COMMON_DISPUTE_H
#define JINHUA_TOOL_COMMON_DISPUTE_H

#include "client/client.h"
#include "common/inputs.h"

#define DISPUTE_OPTIONS GAME_OPTION, TRUST_OPTIONS, SERVER_OPTIONS

struct dispute {
    struct record record;
    struct verdict verdict;    /* always reached here, from the record */
    struct json_value *stored; /* the daemon's answer for the game, or NULL for a file */
    struct buffer link;        /* to the game's page on the daemon */
};

/*
 * Reads the game and gives it to `use`, which returns false with call->error set if it could not do its work. Returns
 * the exit status: once `use` has done its work, that is the verdict's.
 */
int dispute_run(struct call *call, bool (*use)(struct call *call, const struct dispute *dispute));

#endif
