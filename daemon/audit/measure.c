#include "audit/measure.h"

#include <string.h>

#include "base/hex.h"
#include "record/pack.h"
#include "render/finding.h"

static void add_text(struct buffer *out, const char *text)
{
    buffer_add(out, text, strlen(text) + 1);
}

static const char *take_text(const char **at)
{
    const char *text = *at;
    *at += strlen(text) + 1;
    return text;
}

void audit_identify(const struct record *record, const struct verdict *verdict, uint8_t identity[HASH_SIZE])
{
    if (record->header.form == FORM_TRANSCRIPT)
        record_hash_packed(record, identity);
    else
        memcpy(identity, verdict->digest, HASH_SIZE);
}

static struct mark payment_mark(const struct hand_result *hand)
{
    bool is_win = hand->outcome == OUTCOME_WIN;
    return (struct mark){.code = FINDING_WRONG_POINTS,
                         .patterns = is_win ? hand->score.patterns : 0,
                         .hand = hand->number,
                         .is_win = is_win};
}

/* Returns how many. */
static size_t write_marks(struct buffer *out, const struct wording *wording, const struct header *header,
                          const struct verdict *verdict)
{
    bool is_wrongly_paid[HANDS_MAX + 1] = {0};
    size_t count = verdict->finding_count;
    for (size_t i = 0; i < verdict->finding_count; i++) {
        const struct finding *finding = &verdict->findings[i];
        struct mark mark = {.code = finding->code, .hand = finding->hand};
        if (finding->code == FINDING_WRONG_POINTS) {
            mark = payment_mark(&verdict->hands[finding->hand - 1]);
            is_wrongly_paid[finding->hand] = true;
        }
        mark.is_finding = true;
        buffer_add(out, &mark, sizeof mark);
        say_finding(out, wording, header, verdict, finding);
        add_text(out, "");
    }
    for (size_t i = 0; i < verdict->hand_count; i++) {
        struct mark mark = payment_mark(&verdict->hands[i]);
        if (mark.is_win && !is_wrongly_paid[mark.hand]) {
            buffer_add(out, &mark, sizeof mark);
            add_text(out, "");
            count++;
        }
    }
    return count;
}

static int only_luck_of(const struct audit_options *options, const struct header *header)
{
    if (!options->only_luck || !options->account)
        return SEAT_NONE;
    return strcmp(header->parties[PARTY_SEAT0].account, options->account) == 0 ? PARTY_SEAT0 : PARTY_SEAT1;
}

void measured_write(struct buffer *out, const struct audit_options *options, const struct record *record,
                    const struct verdict *verdict)
{
    const struct header *header = &record->header;
    const struct participant *host = &header->parties[PARTY_HOST];
    struct game_figures figures = {.started_at = header->started_at,
                                   .signed_by = verdict_signed_by(header, verdict),
                                   .is_trusted = verdict->trusted,
                                   .ending = verdict->ending,
                                   .due = {verdict->points[0], verdict->points[1]},
                                   .paid = {verdict->claimed[0], verdict->claimed[1]}};
    audit_identify(record, verdict, figures.identity);
    for (size_t i = 0; i < verdict->finding_count; i++)
        figures.findings |= 1U << verdict->findings[i].code;
    play_measure(record, only_luck_of(options, header), &figures.play);

    size_t start = out->length;
    buffer_add(out, &figures, sizeof figures);
    add_text(out, header->id);
    add_text(out, header->started);
    add_text(out, header->form == FORM_TRANSCRIPT ? "" : hex_of(host->key, KEY_SIZE).text);
    add_text(out, host->name);
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        add_text(out, header->parties[seat].account);
        add_text(out, header->parties[seat].name);
    }
    size_t mark_count = write_marks(out, options->wording, header, verdict);
    memcpy(out->data + start + offsetof(struct game_figures, mark_count), &mark_count, sizeof mark_count);
}

void measured_read(const char *bytes, struct measured *game)
{
    memcpy(&game->figures, bytes, sizeof game->figures);
    const char *at = bytes + sizeof game->figures;
    game->id = take_text(&at);
    game->started = take_text(&at);
    game->host_key = take_text(&at);
    game->host_name = take_text(&at);
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        game->accounts[seat] = take_text(&at);
        game->names[seat] = take_text(&at);
    }
    game->marks = at;
}

const char *mark_read(const char **at, struct mark *mark)
{
    memcpy(mark, *at, sizeof *mark);
    *at += sizeof *mark;
    return take_text(at);
}
