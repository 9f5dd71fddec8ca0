/* The host's side of one live game: it deals, judges the seats' moves and keeps the log. No clock and no I/O. */
#ifndef JINHUA_LIVE_HOST_H
#define JINHUA_LIVE_HOST_H

#include "record/frame.h"
#include "record/shuffle.h"

/* Start from zero. Times are milliseconds since the header's `started`. */
struct host {
    struct record record;
    struct game game;
    struct frame frame;
    struct hand_result last_hand; /* the last one settled; its number is 0 before the first */
    size_t last_settle;           /* the index of its `settle` */
    int offers[SEAT_COUNT];       /* how often each seat has voted to dissolve since the last `start` */
    bool pauses;                  /* after each hand but the last, until host_skip */
    uint8_t head[HASH_SIZE];      /* the last link */
    uint8_t secret[SECRET_SIZE];
    struct seed seed;            /* once both seats have joined */
    const struct signer *signer; /* NULL leaves the host's entries unsigned */
};

/* Begins a game, in place of any earlier one. The header commits to the secret, and the signer outlives the game. */
void host_open(struct host *host, const struct header *header, const uint8_t secret[SECRET_SIZE],
               const struct signer *signer);
void host_free(struct host *host);

/* The seat that the game waits for, or SEAT_NONE if the host moves next or the game has ended. */
int host_awaited(const struct host *host);

/* Whether that seat may let the tile on offer go by. */
bool host_may_pass(const struct host *host);

/* Whether the host waits between two hands. */
bool host_is_paused(const struct host *host);

/* Whether the seat may `dissolve` or `resign` now. It depends on no hidden tile. */
bool host_allows_ending(const struct host *host, int seat, enum act act);

/* Whether a legal move is a concealed kong, which its seat salts. */
bool host_is_concealed_kong(const struct host *host, const struct move *move);

/* Why a seat's move was not logged: a finding that it would have given, or else what the error says. */
struct refusal {
    const char *code;
    bool has_finding;
    struct finding finding;
};

/*
 * Logs a move that the seat signed on a log of `at` entries, or changes nothing. The rules are asked last, so that only
 * a seat that proves who it is hears anything about its tiles.
 */
bool host_accept(struct host *host, int seat, size_t at, const struct entry *entry, struct refusal *refusal,
                 struct error *error);

/* Makes the host's own moves, up to the next choice of a seat, a pause or the end. */
void host_advance(struct host *host, int64_t time);

/* Ends a pause, or goes on without the awaited seat, which has joined: passes for it if it may, and else discards. */
void host_skip(struct host *host, int64_t time);

/* Ends a game that both seats have joined, however far it has come. */
void host_abort(struct host *host, int64_t time);

/* Logs an entry that was saved. Refuses what no honest host would have logged, signatures apart. */
bool host_restore(struct host *host, const struct entry *entry, struct error *error);

/* The steps under all of these, which judge nothing; simulated games cheat with them. The move must fit the frame. */
void host_make(struct host *host, const struct move *move, int64_t time);
void host_append(struct host *host, const struct entry *entry, const struct signer *author);

/* The `end` that would close the game now. */
struct move host_end_move(const struct host *host);

#endif
