#include "render/proof.h"

#include "base/wording.h"

enum proof proof_of(bool is_trusted, enum signed_by signed_by)
{
    if (!is_trusted)
        return PROOF_NONE;
    return signed_by == SIGNED_BY_HOST ? PROOF_HOST : PROOF_ALL;
}

enum proof verdict_proof(const struct header *header, const struct verdict *verdict)
{
    return proof_of(verdict->trusted, verdict_signed_by(header, verdict));
}

void say_proof_label(struct buffer *out, const struct wording *wording, enum proof proof)
{
    if (proof == PROOF_NONE)
        say(out, wording, "[not signed by a trusted host] ");
    else if (proof == PROOF_HOST)
        say(out, wording, "[the host's word] ");
}

void say_proof_condition(struct buffer *out, const struct wording *wording, enum proof proof)
{
    if (proof == PROOF_NONE)
        say(out, wording, "No trusted host signed this record, which only alleges: ");
    else if (proof == PROOF_HOST)
        say(out, wording, "By the host's word, which no player signed: ");
}

void say_proof_meaning(struct buffer *out, const struct wording *wording, enum proof proof)
{
    if (proof == PROOF_NONE)
        say(out, wording,
            "Anyone can write or edit a record that no trusted host signed. It is no evidence against anyone.\n");
    else if (proof == PROOF_HOST)
        say(out, wording,
            "Where only the host signed, the moves and the shuffle are its word, and prove nothing against a player.\n");
}
