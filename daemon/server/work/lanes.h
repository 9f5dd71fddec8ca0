/* The worker threads, and their queues. In each lane the clients get equal time, whatever each has waiting. */
#ifndef JINHUA_SERVER_WORK_LANES_H
#define JINHUA_SERVER_WORK_LANES_H

#include "server/work/exchange.h"

const char *lane_name(enum lane lane);

struct lanes *lanes_start(struct store *store, size_t workers);

/* Call it when no exchange is left. */
void lanes_stop(struct lanes *lanes);

/* Queues it for exchange->lane. False if its client has its share there already; slow lanes allow less. */
bool lanes_add(struct lanes *lanes, struct exchange *exchange, size_t client_most);

/* Queues a paused exchange before the others of its client. */
void lanes_put_back(struct lanes *lanes, struct exchange *exchange);

/* Takes out an exchange of the client that holds memory and has not begun its work, slow lanes first. Else NULL. */
struct exchange *lanes_withdraw(struct lanes *lanes, uint64_t client);

/* Puts an exchange whose write is done before all that wait. */
void lanes_resume(struct lanes *lanes, struct exchange *exchange);

size_t lanes_waiting(struct lanes *lanes, enum lane lane);

#endif
