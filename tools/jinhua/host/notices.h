/*
 * The `finished` lines that the game server is not known to have taken in. They stay in the journal, and every start
 * says them again: a server that dies with one unread would otherwise never pay that game out.
 *
 * A server shows that it knows with `ack`. One that has never sent any shows it by still making requests a minute after
 * it has read the line.
 */
#ifndef JINHUA_TOOL_HOST_NOTICES_H
#define JINHUA_TOOL_HOST_NOTICES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { NOTICE_PATIENCE_MS = 60000 };

struct notice {
    char *id, *line; /* the line has no line feed */
    int64_t read_at; /* 0 until the server is seen to have read it */
};

/* Zero is empty. The oldest comes first. */
struct notices {
    struct notice *items;
    size_t count, capacity;
    bool expects_acks; /* the server has sent one, in this run or an earlier one */
};

struct sessions;

/* Keeps a line that has been said, in place of any other for its game. */
void notices_keep(struct sessions *sessions, const char *id, const char *line, size_t length);

/* Forgets the game's line, if there is one. */
void notices_forget(struct sessions *sessions, const char *id);

/* Takes an `ack`. */
void notices_acknowledge(struct sessions *sessions, const char *id);

/* For when a request has come, and the server has read all that was said. */
void notices_heard_from_server(struct sessions *sessions, int64_t now);

/* Adds the lines to the replies, but for games that are still open: those are about to finish again. */
void notices_repeat(struct sessions *sessions);

void notices_free(struct notices *notices);

#endif
