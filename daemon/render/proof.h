/* Whose word a verdict rests on, which a reader must learn before anything that the verdict says. */
#ifndef JINHUA_RENDER_PROOF_H
#define JINHUA_RENDER_PROOF_H

#include "verify/verdict.h"

enum proof {
    PROOF_NONE, /* no trusted host signed, so anyone could have made the record */
    PROOF_HOST, /* a trusted host signed, and the players did not */
    PROOF_ALL,
};

enum proof proof_of(bool is_trusted, enum signed_by signed_by);
enum proof verdict_proof(const struct header *header, const struct verdict *verdict);

/* Each adds nothing for PROOF_ALL. The first two go before a verdict's line and before a finding's message. */
void say_proof_label(struct buffer *out, const struct wording *wording, enum proof proof);
void say_proof_condition(struct buffer *out, const struct wording *wording, enum proof proof);

/* A whole line, on what such a record can and cannot show. */
void say_proof_meaning(struct buffer *out, const struct wording *wording, enum proof proof);

#endif
