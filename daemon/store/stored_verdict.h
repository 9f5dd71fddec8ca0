/*
 * What the column verdicts.facts holds. That is packed facts, but for one case: schema version 1 kept English JSON,
 * and facts can be had from it only by reaching the same verdict again. One that this engine does not reach stays as
 * it was written, and is served so until `jinhuad reverify` corrects it.
 */
#ifndef JINHUA_STORE_STORED_VERDICT_H
#define JINHUA_STORE_STORED_VERDICT_H

#include "base/wording.h"
#include "json/value.h"
#include "verify/verdict.h"

/* Start from zero; one can be used for many rows in turn. */
struct stored_verdict {
    struct header header;
    struct verdict verdict;
    struct json_value *version_1; /* if not NULL, it stands in place of both */
};

bool is_version_1_verdict(const void *bytes, size_t length);
bool stored_verdict_read(struct stored_verdict *stored, const void *bytes, size_t length, struct error *error);
void stored_verdict_free(struct stored_verdict *stored);

/* Gives the host's totals at `end`, if the verdict has them. */
bool stored_verdict_paid(const struct stored_verdict *stored, int64_t paid[SEAT_COUNT]);

/* Whether a verdict states the same facts as the stored one, and names the same engine. */
bool stored_verdict_agrees(const struct stored_verdict *stored, const struct header *header,
                           const struct verdict *verdict);

/* The verdict's members, into an object that the caller opens, adds to and closes. */
void json_put_stored_verdict_members(struct json_writer *json, const struct stored_verdict *stored,
                                     const struct wording *wording);

#endif
