/* A seat's side of one live game: it chains and checks all that the host sends, and signs on nothing else. */
#ifndef JINHUA_LIVE_SEAT_H
#define JINHUA_LIVE_SEAT_H

#include "record/frame.h"

struct seat_side {
    const struct signer *signer;
    struct participant self; /* what it offers the host */
    bool knows_host;
    uint8_t host_key[KEY_SIZE];
    uint8_t secret[SECRET_SIZE];

    int number;           /* SEAT_NONE until it has a header; it never takes another */
    struct record record; /* with the opponent's hidden tiles sealed */
    struct frame frame;
    uint8_t head[HASH_SIZE];
};

/* Makes a new secret. The name and account are checked text; a NULL `host_key` takes any host. */
void seat_open(struct seat_side *side, const struct signer *signer, const char *name, const char *account,
               const uint8_t *host_key);
void seat_free(struct seat_side *side);

/* A stretch of the log, as the host sent it. One that starts at 0 has the header. */
struct stretch {
    const struct header *header;
    size_t from;
    const struct entry *entries;
    size_t count;
};

enum seat_news {
    SEAT_REFUSES, /* the error says why, and nothing has changed */
    SEAT_HAS_GAP, /* something before the stretch was lost */
    SEAT_IS_AHEAD,
    SEAT_IS_LEVEL, /* the seat's log now ends where the stretch does */
};

/* A seat that has restarted takes the whole log of a game that it had joined, and goes on with it. */
enum seat_news seat_take(struct seat_side *side, const struct stretch *stretch, struct error *error);

/*
 * Fills in a move's secret or salt, and signs it on the head. The seat's log stays as it is until the host sends the
 * entry back, so after a refusal it can sign again.
 */
bool seat_sign(const struct seat_side *side, struct entry *entry, struct error *error);

/* Whether this is the whole record of the game that the seat has seen end, fit to upload. */
bool seat_check_record(const struct seat_side *side, const struct record *record, struct error *error);

#endif
