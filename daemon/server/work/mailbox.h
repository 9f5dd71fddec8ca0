/* How other threads hand exchanges back to the loop. */
#ifndef JINHUA_SERVER_WORK_MAILBOX_H
#define JINHUA_SERVER_WORK_MAILBOX_H

#include "server/work/exchange.h"

/* The loop calls `receive` with each exchange that is posted, in order. */
struct mailbox *mailbox_new(struct event_base *base, void (*receive)(struct exchange *exchange));
void mailbox_free(struct mailbox *mailbox);

void mailbox_post(struct mailbox *mailbox, struct exchange *exchange);

#endif
