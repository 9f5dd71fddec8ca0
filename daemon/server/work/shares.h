/*
 * Who holds the memory that `max-queued` allows. A client may use nearly all of it while nobody else wants any, and
 * must give way when somebody does.
 *
 * With 96 MiB: A has 63 MiB of bodies waiting. B's 1 MiB is modest, and goes into the part that A had to leave. C's
 * 20 MiB do not fit, but C would hold less than A, so one of A's bodies gets 503 instead. For a while A may then take
 * no more than 32 MiB, which makes room for C's next try even if all that A holds is being worked on.
 */
#ifndef JINHUA_SERVER_WORK_SHARES_H
#define JINHUA_SERVER_WORK_SHARES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct shares *shares_new(void);
void shares_free(struct shares *shares);

/* Adds to what the client holds, unless all clients would then hold more than `limit`, or it more than it may. */
bool shares_take(struct shares *shares, uint64_t client, size_t bytes, size_t limit, size_t budget);
void shares_give_back(struct shares *shares, uint64_t client, size_t bytes);

/* Finds the client that holds most, if that is more than this one would with `bytes` added, and restrains it. */
bool shares_restrain_largest(struct shares *shares, uint64_t client, size_t bytes, uint64_t *largest);

size_t shares_of_client(struct shares *shares, uint64_t client);
size_t shares_total(const struct shares *shares);

#endif
