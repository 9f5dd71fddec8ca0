#include "base/hex.h"
#include "render/ending.h"
#include "render/finding.h"
#include "render/overview.h"
#include "render/verdict.h"
#include "words/vocabulary.h"

/* As wide as the longest status in English; in Chinese they all have four characters. */
static void say_status(struct buffer *out, const struct wording *wording, enum status status)
{
    buffer_printf(out, "%-11s", status_title(wording, status));
}

void say_verdict_line(struct buffer *out, const struct wording *wording, const struct verdict_summary *summary)
{
    if (summary->status != STATUS_MALFORMED)
        say_proof_label(out, wording, summary->proof);
    say_status(out, wording, summary->status);
    if (summary->id && *summary->id)
        buffer_printf(out, "  %s", printable(summary->id).text);
    for (int seat = 0; seat < SEAT_COUNT && summary->names[seat]; seat++) {
        buffer_printf(out, seat ? ", %s" : "  %s", printable(summary->names[seat]).text);
        if (summary->points)
            buffer_printf(out, " %s", with_sign(summary->points[seat]).text);
    }
    if (summary->digest)
        buffer_printf(out, "  %s", hex_of(summary->digest, HASH_SIZE).text);
    buffer_add_text(out, "\n");
}

static void say_finding_line(struct buffer *out, const struct wording *wording, const struct record *record,
                             const struct verdict *verdict, const struct finding *finding)
{
    buffer_add_text(out, "    ");
    say_finding(out, wording, &record->header, verdict, finding);
    say(out, wording, " [%s, entry %d]\n", finding_table[finding->code].name, finding->entry);
}

void say_verdict(struct buffer *out, const struct wording *wording, const struct record *record,
                 const struct verdict *verdict)
{
    const struct header *header = &record->header;
    struct verdict_summary summary = {.status = verdict->status,
                                      .proof = verdict_proof(header, verdict),
                                      .id = header->id,
                                      .points = verdict->status == STATUS_UNAUTHENTIC ? NULL : verdict->points,
                                      .digest = header->form == FORM_TRANSCRIPT ? NULL : verdict->digest};
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        summary.names[seat] = *header->parties[seat].name ? header->parties[seat].name : header->parties[seat].account;
    say_verdict_line(out, wording, &summary);
    say_ending(out, wording, header, verdict->ending);
    for (size_t i = 0; i < verdict->finding_count; i++)
        say_finding_line(out, wording, record, verdict, &verdict->findings[i]);
    if (verdict->status == STATUS_INCOMPLETE && verdict->has_claimed)
        say(out, wording, "    This is a player's copy, with the opponent's tiles sealed; ask for the whole record.\n");
    else if (verdict->status == STATUS_INCOMPLETE)
        say(out, wording, "    The log stops before the game's end.\n");
}
