/*
 * libjinhua: verifies and scores two-player Jinhua mahjong, and plays both sides of a live game.
 *
 * Build with `pkg-config --cflags --libs jinhua`.
 *
 * Data goes in and out as JSON in UTF-8, in the forms that the integration guide gives, so a message can be put on any
 * connection as it is. The library does no networking, and its objects share no state. One may be used by one thread at
 * a time; a key, by many at once.
 *
 * A function that can fail returns false or NULL and says why in `error`, which may be NULL. `lang` is "en", "zh-Hans"
 * or "zh-Hant", and words errors, findings and refusals; NULL or any other language gives English. The caller frees a
 * `char *` result with jinhua_free. A `const char *` result belongs to its object. Each *_free function takes NULL. As
 * in the JSON library under it, running out of memory aborts.
 */
#ifndef JINHUA_H
#define JINHUA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef struct jinhua_error {
    char message[1024];
} jinhua_error;

/* The library's version, such as "0.1.0". */
const char *jinhua_version(void);

void jinhua_free(char *text);

/* Milliseconds since 1970, by the system's clock: a value for each `now` below. */
int64_t jinhua_now(void);

/* ---- Verifying and scoring ---- */

/*
 * Replays the records in plain, zstd or gzip bytes, and returns their verdicts as JSON Lines. `trusted` lists host keys
 * in hex, separated by commas or spaces, or is NULL. `*verified`, unless NULL, says whether there is a record and all
 * are "verified"; a game that only the host signed is "vouched" at best, and leaves it false. Unless a verdict has
 * "trusted": true, anyone could have made its record, and its findings prove nothing. A record that cannot be read has
 * a "malformed" verdict. The call fails only on a bad key, or past 256 MiB unpacked, 10,000 records or 16 MiB a record.
 */
char *jinhua_verify(const void *bytes, size_t length, const char *trusted, const char *lang, bool *verified,
                    jinhua_error *error);

/*
 * Answers {"wild": "9s", "hand": "123456m55789p23s", "win": "4s", "by": "self_draw"}, which may also have "melds",
 * "flags", "dealer" and "rules", with {"wins": true, "doubles", "points", "patterns", "reading"} or {"wins": false,
 * "waits"}.
 */
char *jinhua_score(const char *asked, const char *lang, jinhua_error *error);

/* ---- Keys ---- */

/* An Ed25519 private key. It must outlive the hosts and seats that use it. */
typedef struct jinhua_key jinhua_key;

jinhua_key *jinhua_key_generate(void);

/* A key file is PKCS#8 PEM, as `jinhua keygen` writes it. Saving makes a file of mode 0600, and never replaces one. */
jinhua_key *jinhua_key_load(const char *path, const char *lang, jinhua_error *error);
bool jinhua_key_save(const jinhua_key *key, const char *path, const char *lang, jinhua_error *error);

/* The public key, as 64 hex digits. */
const char *jinhua_key_public(const jinhua_key *key);

void jinhua_key_free(jinhua_key *key);

/* ---- The host's side of one game ---- */

/*
 * After opening or resuming a host, and after each call that gives it a message or the time:
 *
 *   1. append jinhua_host_save to the game's file, and make that durable;
 *   2. send each seat its jinhua_host_message;
 *   3. call jinhua_host_time_out at jinhua_host_deadline, unless the deadline has moved by then.
 *
 * In that order, a host that crashes never takes back what it has said.
 */
typedef struct jinhua_host jinhua_host;

typedef struct jinhua_host_settings {
    const jinhua_key *key;
    const char *name; /* the host's, for the header */
    const char *lang;
} jinhua_host_settings;

/*
 * Opens a table with a new secret. The terms are {"table": the game's id, "hands", "players": the two seats' offers},
 * and may have "event", "note", "rules", "join_ms", "turn_ms", "claim_ms" and "pause_ms". An id is never used twice
 * under one key.
 */
jinhua_host *jinhua_host_open(const jinhua_host_settings *settings, const char *terms, int64_t now,
                              jinhua_error *error);

/*
 * Goes on with a game from all that it saved, and gives the awaited seat a full clock. A last line that a crash cut
 * short is left out. The next jinhua_host_save gives the whole game again, to replace the file with.
 */
jinhua_host *jinhua_host_resume(const jinhua_host_settings *settings, const char *saved, size_t length, int64_t now,
                                jinhua_error *error);

/*
 * Takes whatever came on the connection of seat 0 or 1, and says whether it was in order. A stale, illegal, badly
 * signed or malformed message changes nothing; the reason is in `error`, and in that seat's next message.
 */
bool jinhua_host_receive(jinhua_host *host, int seat, const char *message, int64_t now, jinhua_error *error);

/* When the awaited seat's time or a pause is up, or INT64_MAX if the game is over. */
int64_t jinhua_host_deadline(const jinhua_host *host);

/* Ends a pause, or passes or discards for the awaited seat. Before both seats have joined, abandons the table. */
void jinhua_host_time_out(jinhua_host *host, int64_t now);

/* Ends the game early, which its verdict flags. Before both seats have joined, abandons the table. */
void jinhua_host_abort(jinhua_host *host, int64_t now);

/* The lines that are new since the last call; often none. They hold the secret. Valid until the next call. */
const char *jinhua_host_save(jinhua_host *host);

/*
 * The message that is due to the seat. NULL if there is none, and for as long as there are lines that jinhua_host_save
 * has not given. Valid until the next call for the same seat.
 */
const char *jinhua_host_message(jinhua_host *host, int seat, int64_t now);

/* The finished record, with only each author's last signature; NULL before the end. Valid until the host is freed. */
const char *jinhua_host_record(jinhua_host *host);

void jinhua_host_free(jinhua_host *host);

/* ---- A seat's side of one game ---- */

typedef struct jinhua_seat jinhua_seat;

typedef struct jinhua_seat_settings {
    const jinhua_key *key;
    const char *name;
    const char *account;
    const char *host_key; /* in hex; NULL takes any host */
    const char *lang;
} jinhua_seat_settings;

/* A seat with a new secret. To go on with a game after a restart, open a seat as before and send jinhua_seat_sync. */
jinhua_seat *jinhua_seat_open(const jinhua_seat_settings *settings, jinhua_error *error);

/* {"name", "account", "key", "commit"}, for the host's terms. Valid until the seat is freed. */
const char *jinhua_seat_offer(const jinhua_seat *seat);

/*
 * Chains and checks a message from the host; repeated and late ones are harmless. On failure the message was forged or
 * broken, and the seat keeps no entry that is not sound. If an earlier message was lost, `*reply` is a message to send
 * the host, and otherwise NULL. The strings that the seat gave for the last message are no longer valid.
 */
bool jinhua_seat_receive(jinhua_seat *seat, const char *message, const char **reply, jinhua_error *error);

/* The seat's number, or -1 before the header. */
int jinhua_seat_number(const jinhua_seat *seat);

/* The table as the host last showed it; NULL before the first message. */
const char *jinhua_seat_view(const jinhua_seat *seat);

/*
 * The last settled hand, if it was won: {"hand", "winner", "tile", "reading", "sum", "opened"}. Its tiles and its total
 * have been checked against the seals and the payment in the seat's own log. Else NULL.
 */
const char *jinhua_seat_reveal(const jinhua_seat *seat);

/* The host's {"code", "reason"}, if its last message refused a move; else NULL. */
const char *jinhua_seat_refusal(const jinhua_seat *seat);

/* The moves that the host lists for the seat now, such as {"act": "discard", "seat": 0, "tile": "5m"}, until NULL. */
const char *jinhua_seat_legal_move(const jinhua_seat *seat, size_t index);

/* Signs one of those moves, and returns the message to send. Valid until the next message in or out. */
const char *jinhua_seat_play(jinhua_seat *seat, const char *move, int64_t now, jinhua_error *error);

/*
 * Each signs for ending the game early, in or out of turn, and returns the message to send; valid as above. To dissolve
 * is to offer, or to agree if the log's last entry is the opponent's offer. Any other entry makes an offer lapse.
 */
const char *jinhua_seat_dissolve(jinhua_seat *seat, int64_t now, jinhua_error *error);
const char *jinhua_seat_resign(jinhua_seat *seat, int64_t now, jinhua_error *error);

/* A message that asks for all that the seat lacks: send it on each new connection. Valid as above. */
const char *jinhua_seat_sync(jinhua_seat *seat);

/* The game so far as a record, with the opponent's hidden tiles sealed: proof of what the host signed. Else NULL. */
char *jinhua_seat_copy(const jinhua_seat *seat);

/* The whole record, checked against the seat's own chain; NULL before the end. Valid until the seat is freed. */
const char *jinhua_seat_record(const jinhua_seat *seat);

void jinhua_seat_free(jinhua_seat *seat);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
