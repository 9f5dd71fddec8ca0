/* Who is asking, and whether they may. */
#ifndef JINHUA_SERVER_ACCESS_H
#define JINHUA_SERVER_ACCESS_H

#include "server/http/address.h"
#include "server/routes.h"

/* The peer itself, or whom it forwards for if it is one of the configured proxies. */
struct address access_client(const struct request *request, const struct address *peer);

/* It is 401 without a token that is good enough. */
bool access_check(struct request *request, enum access access);

/* Whether the request bears a token that may read everything, whatever its route needs. */
bool access_has_read_token(const struct request *request);

/* Adds the CORS headers that the request's origin is due, if any. */
void access_share(struct request *request, bool is_preflight);

#endif
