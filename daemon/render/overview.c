#include "render/overview.h"

#include "render/columns.h"
#include "render/verdict.h"
#include "verify/step.h"
#include "words/vocabulary.h"

struct signed_text with_sign(int64_t points)
{
    struct signed_text number = {.text = "+"};
    *decimal_write(number.text + (points > 0), points) = '\0';
    return number;
}

void say_points(struct buffer *out, const struct wording *wording, const struct header *header,
                const int64_t points[SEAT_COUNT])
{
    say(out, wording, "%s %s, %s %s", party_title(wording, header, PARTY_SEAT0).text, with_sign(points[0]).text,
        party_title(wording, header, PARTY_SEAT1).text, with_sign(points[1]).text);
}

static void add_fact(struct columns *facts, const char *label, const char *value)
{
    if (!*value)
        return;
    columns_add(facts, label);
    columns_add(facts, value);
}

static void say_facts(struct buffer *out, const struct wording *wording, const struct header *header)
{
    struct columns facts = {.alignment = "ll"};
    add_fact(&facts, translate(wording, "Started"), header->started);
    add_fact(&facts, translate(wording, "Event"), header->event);
    add_fact(&facts, translate(wording, "Host"), header->parties[PARTY_HOST].name);
    add_fact(&facts, translate(wording, "Note"), header->note);
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        struct buffer setting = {0};
        if (header->rules.value[rule] != rule_table[rule].standard)
            say_house_rule(&setting, wording, rule, header->rules.value[rule]);
        add_fact(&facts, translate(wording, "House rules"), buffer_text(&setting));
        buffer_free(&setting);
    }
    columns_finish(&facts, out);
}

static void say_balance(struct buffer *out, const struct wording *wording, const struct record *record,
                        const struct verdict *verdict)
{
    static const char *const headings[] = {
        PHRASE("Player"),   PHRASE("Account"),         PHRASE("Paid"), PHRASE("Due"), PHRASE("Difference"),
        PHRASE("Timeouts"), PHRASE("Wins not claimed")};
    struct balance balance = balance_of(verdict);
    struct columns table = {.alignment = "llrrrrr"};
    int64_t passed_wins[SEAT_COUNT] = {0};
    struct step step;
    struct passed_win passed;
    for (step_begin(&step, record); step_next(&step);)
        if (step_passed_win(&step, &passed))
            passed_wins[passed.seat]++;

    for (size_t i = 0; table.alignment[i]; i++)
        columns_add(&table, translate(wording, headings[i]));
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        columns_add(&table, record->header.parties[seat].name);
        columns_add(&table, record->header.parties[seat].account);
        columns_add(&table, with_sign(balance.paid[seat]).text);
        columns_add(&table, with_sign(verdict->points[seat]).text);
        columns_add(&table, balance.has_difference ? with_sign(balance.difference[seat]).text : "?");
        columns_add_integer(&table, verdict->timeouts[seat]);
        columns_add_integer(&table, passed_wins[seat]);
    }
    columns_finish(&table, out);
}

void say_overview(struct buffer *out, const struct wording *wording, const struct record *record,
                  const struct verdict *verdict)
{
    enum proof proof = verdict_proof(&record->header, verdict);
    say_verdict(out, wording, record, verdict);
    say_proof_meaning(out, wording, proof);
    buffer_add_text(out, "\n");
    say_facts(out, wording, &record->header);
    if (verdict->status == STATUS_UNAUTHENTIC)
        return;
    buffer_add_text(out, "\n");
    if (proof == PROOF_NONE)
        say(out, wording, "These sums are only what the unproven record says. Pay nothing on it.\n");
    say_balance(out, wording, record, verdict);
}
