/* From a record to its verdict. */
#ifndef JINHUA_VERIFY_VERDICT_H
#define JINHUA_VERIFY_VERDICT_H

#include "record/record.h"
#include "rules/game.h"
#include "verify/trust.h"

/* Raise it with any change that can alter a verdict. */
enum { ENGINE_REVISION = 1 };

/* Stored as these numbers. */
enum status {
    STATUS_MALFORMED = 0,
    STATUS_UNAUTHENTIC = 1,
    STATUS_INCOMPLETE = 2,
    STATUS_FLAGGED = 3,
    STATUS_CONSISTENT = 4,
    STATUS_VERIFIED = 5,
    STATUS_VOUCHED = 6,
    STATUS_COUNT,
};

enum signed_by { SIGNED_BY_NOBODY, SIGNED_BY_HOST, SIGNED_BY_ALL, SIGNED_BY_COUNT };

extern const char *const status_names[STATUS_COUNT];
extern const char *const signed_by_names[SIGNED_BY_COUNT];

/* Start from zero; one verdict can be used for many records in turn. An unauthentic one has no hands or points. */
struct verdict {
    enum status status;
    uint32_t engine; /* the revision that reached it */
    bool trusted, wall_checked;
    uint8_t digest[HASH_SIZE]; /* unless the record is a transcript */
    int64_t points[SEAT_COUNT];
    bool has_claimed;
    int64_t claimed[SEAT_COUNT];
    int64_t timeouts[SEAT_COUNT];
    enum ending ending;
    struct hand_result *hands;
    size_t hand_count, hand_capacity;
    struct finding *findings;
    size_t finding_count, finding_capacity;
};

/* Replays the game, and checks the chain and the signatures. `trust` may be NULL. */
void verify_record(const struct record *record, const struct trust *trust, struct verdict *verdict);

/*
 * The same in two halves, for a caller that must know the findings before it pays for the signatures. The first is the
 * replay, which is cheap; what it leaves is not a verdict, and must not be shown, until the second has run.
 */
void verify_moves(const struct record *record, struct verdict *verdict);
void verify_proof(const struct record *record, const struct trust *trust, struct verdict *verdict);

/* Whose signatures were found good. Whether the host's key is a trusted one is another matter. */
enum signed_by verdict_signed_by(const struct header *header, const struct verdict *verdict);

/* The status of a whole, signed game with no findings, if its host is trusted. */
enum status status_when_trusted(enum record_form form);

/* Whether a trusted host signed the game and nothing is wrong with it. */
bool status_is_sound(enum status status);

void verdict_free(struct verdict *verdict);

#endif
