/* Removing old games from a host's records folder. It may run beside the host, and may be killed and run again. */
#ifndef JINHUA_TOOL_HOST_PRUNING_H
#define JINHUA_TOOL_HOST_PRUNING_H

#include <stdatomic.h>

#include "base/instant.h"

/* Start with a count of zero. */
struct host_pruning {
    const char *records;
    struct instant before;          /* games that started earlier go */
    const char *to;                 /* the folder that they are written to first, or NULL */
    bool skips_new_files;           /* those written since `before` stay unread, which makes a daily pass quick */
    const atomic_bool *should_stop; /* may be NULL */
    uint64_t count;
};

/* It removes only whole records, under the names that the host gave them. */
bool host_prune(struct host_pruning *pruning, struct error *error);

#endif
