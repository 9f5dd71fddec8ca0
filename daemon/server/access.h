/* Who is asking, and whether they may. */
#ifndef JINHUA_SERVER_ACCESS_H
#define JINHUA_SERVER_ACCESS_H

#include "base/token.h"
#include "server/http/address.h"
#include "server/routes.h"

/* The peer itself, or whom it forwards for if it is one of the configured proxies. */
struct address access_client(const struct request *request, const struct address *peer);

/* It is 401 without a token that is good enough. The loop cannot ask the store, so a referee's passes for now. */
bool access_check(struct request *request, enum access access);

/* On a worker, before the handler: looks a referee's token up, and is 401 if the route needs it and it is not live. */
bool access_confirm(struct request *request, enum access access);

bool access_has_admin_token(const struct request *request);

/* Whether the request bears a token that may read everything, whatever its route needs. */
bool access_has_read_token(const struct request *request);

/* Adds the CORS headers that the request's origin is due, if any. */
void access_share(struct request *request, bool is_preflight);

#endif
