/*
 * The winning hand, shown to both seats as soon as it is settled. The host opens the seals of the winner's deal and
 * draws in that hand, and no others. Those tiles and the winner's claims, less its discards, are the winning hand, so a
 * seat can check what it is shown without knowing the rules.
 */
#ifndef JINHUA_LIVE_REVEAL_H
#define JINHUA_LIVE_REVEAL_H

#include "json/value.h"
#include "live/host.h"

/* Of the host's last settled hand, which was won. */
void json_put_reveal(struct json_writer *json, const char *name, const struct host *host);

/* Whether a reveal shows the tiles and the payment that a seat's own log holds for the last settled hand. */
bool reveal_check(const struct json_value *reveal, const struct record *log, struct error *error);

#endif
