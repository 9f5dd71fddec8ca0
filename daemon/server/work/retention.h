/* The thread that prunes the store once a day, as the setting keep-moves asks. Only the loop thread calls these. */
#ifndef JINHUA_SERVER_WORK_RETENTION_H
#define JINHUA_SERVER_WORK_RETENTION_H

#include "server/config.h"
#include "store/store.h"

/* It starts with a run, and must stop before the store closes. NULL if the settings keep everything. */
struct retention *retention_start(const struct config *config, struct store_options store);

/* It waits for the batch that is under way. Takes NULL too. */
void retention_stop(struct retention *retention);

#endif
