/* Requests that wait for the ledger to grow. They rest in a list of the loop's, and hold no thread. */
#ifndef JINHUA_SERVER_WORK_WAITERS_H
#define JINHUA_SERVER_WORK_WAITERS_H

#include "server/work/exchange.h"

struct waiters *waiters_new(struct server *server);
void waiters_free(struct waiters *waiters);

/* Takes an exchange whose handler called request_wait. It is 503 if waiters already have half of the connections. */
void waiters_add(struct waiters *waiters, struct exchange *exchange);

/* Sends those that have news, or can wait no longer, back to their lanes. The loop calls it several times a second. */
void waiters_tend(struct waiters *waiters);

size_t waiters_count(const struct waiters *waiters);

#endif
