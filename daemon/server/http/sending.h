/* From a reply to the socket, the log and the metrics. It runs on the loop thread. */
#ifndef JINHUA_SERVER_HTTP_SENDING_H
#define JINHUA_SERVER_HTTP_SENDING_H

#include "server/http/connection.h"
#include "server/work/exchange.h"

/* Sends the exchange's reply and frees it; or sends a piece of its stream, and then wakes its worker. */
void send_reply(struct exchange *exchange);

/* Writes a problem straight to the socket, for a request that has not arrived whole. */
void send_refusal(struct connection *connection, enum http_status status, const char *detail);

void sending_client_gone(struct exchange *exchange);

#endif
