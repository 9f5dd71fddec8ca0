/* The sockets that accept connections: those that systemd passes in, or else one of our own. */
#ifndef JINHUA_SERVER_HTTP_LISTENER_H
#define JINHUA_SERVER_HTTP_LISTENER_H

#include "base/error.h"

struct event_base;
struct evhttp;
struct listeners;

/* Requires HOST:PORT, where an IPv6 host is in brackets and no host means every address. */
bool listen_address_check(const char *address, struct error *error);

/* NULL on failure. */
struct listeners *listeners_open(struct event_base *base, struct evhttp *http, const char *address,
                                 struct error *error);

/* Logs "listening on URL" for each. */
void listeners_announce(const struct listeners *listeners, const char *scheme);

/* A listener also pauses itself when accepting fails. */
void listeners_pause(struct listeners *listeners);
void listeners_resume(struct listeners *listeners);

void listeners_close(struct listeners *listeners);
void listeners_free(struct listeners *listeners);

#endif
