/* The option `accept`: the findings, and the resignation, after which a game counts without a ruling. */
#include <string.h>

#include "ledger/leaf.h"
#include "ledger/lines.h"
#include "standings/options.h"

static bool codes_from_text(const char *text, int (*code_named)(const char *, size_t), uint32_t *codes,
                            struct error *error)
{
    for (text += strspn(text, LIST_SEPARATORS); *text; text += strspn(text, LIST_SEPARATORS)) {
        size_t length = strcspn(text, LIST_SEPARATORS);
        int code = code_named(text, length);
        if (code < 0)
            return fail(error, "expected a finding's code, such as aborted, found \"%s\"",
                        printable_bytes(text, length).text);
        *codes |= UINT32_C(1) << code;
        text += length;
    }
    return true;
}

bool findings_from_text(const char *text, uint32_t *findings, struct error *error)
{
    return codes_from_text(text, finding_named, findings, error);
}

/* People name a resignation by the verdict's word or by the act's. */
static int acceptable_named(const char *name, size_t length)
{
    struct span word = {.text = name, .length = length};
    if (span_is(word, ending_names[ENDING_SEAT0_RESIGNED]) || span_is(word, act_table[ACT_RESIGN].name))
        return ACCEPT_RESIGNED;
    return finding_named(name, length);
}

bool accepted_from_text(const char *text, uint32_t *accept, struct error *error)
{
    return codes_from_text(text, acceptable_named, accept, error);
}

bool accepts_ending(uint32_t accept, enum ending ending)
{
    return ending_resigner(ending) == SEAT_NONE || accept >> ACCEPT_RESIGNED & 1;
}
