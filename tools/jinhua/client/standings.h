/* Showing a daemon's standings, and what has changed in them. */
#ifndef JINHUA_TOOL_CLIENT_STANDINGS_H
#define JINHUA_TOOL_CLIENT_STANDINGS_H

#include "client/client.h"

/* Prints the reply to ?games=held. If it has games, its state is appended to `state`, or printed if that is NULL. */
bool print_standings(struct call *call, const struct client *client, const struct buffer *body, struct buffer *state);

/* From a refusal's member `changes`. As in a diff, rows that have gone start with - and new ones with +. */
void say_changes(struct buffer *out, const struct wording *wording, const struct json_value *changes);

#endif
