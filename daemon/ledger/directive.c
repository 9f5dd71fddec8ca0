/* A directive's leaf. */
#include <string.h>

#include "json/integer.h"
#include "ledger/leaf_lines.h"

const char *const directive_kind_names[DIRECTIVE_KIND_COUNT] = {
    [DIRECTIVE_PENALTY] = "penalty",
    [DIRECTIVE_BONUS] = "bonus",
    [DIRECTIVE_DISQUALIFICATION] = "disqualification",
    [DIRECTIVE_ROUND] = "round",
    [DIRECTIVE_WITHDRAWAL] = "withdrawal",
};

const char *const opponents_names[OPPONENTS_COUNT] = {
    [OPPONENTS_KEEP] = "keep", [OPPONENTS_VOID] = "void", [OPPONENTS_WIN] = "win"};

static void write_terms(struct buffer *out, const struct directive *directive)
{
    if (directive->kind == DIRECTIVE_DISQUALIFICATION) {
        write_line(out, "opponents", opponents_names[directive->opponents]);
    } else if (directive->kind == DIRECTIVE_ROUND) {
        write_line(out, "from", instant_format(directive->from).text);
        write_line(out, "to", instant_format(directive->to).text);
    } else if (directive->kind != DIRECTIVE_WITHDRAWAL) {
        buffer_printf(out, "points %lld\n", (long long)directive->points);
    } else if (directive->id) {
        write_line(out, "id", directive->id);
    } else {
        buffer_printf(out, "entry %llu\n", (unsigned long long)directive->entry);
    }
}

void leaf_write_directive(struct buffer *out, const struct directive *directive)
{
    write_opening(out, DIRECTIVE_FORMAT, directive->time);
    write_line(out, "event", directive->event);
    write_line(out, "kind", directive_kind_names[directive->kind]);
    if (directive->account)
        write_line(out, "account", directive->account);
    write_terms(out, directive);
    write_round(out, directive->round);
    write_signing_off(out, directive->token, directive->referee, directive->reason);
}

static bool read_terms(struct reading_leaf *in, struct directive *directive)
{
    if (directive->kind == DIRECTIVE_ROUND)
        return take_time(&in->rest, "from", &directive->from, in->error) &&
               take_time(&in->rest, "to", &directive->to, in->error);
    if (directive->kind == DIRECTIVE_WITHDRAWAL)
        return is_next(in, "id ") ? read_text(in, "id", &directive->id)
                                  : take_count(&in->rest, "entry", &directive->entry, in->error);
    if (directive->kind == DIRECTIVE_DISQUALIFICATION) {
        int opponents = 0;
        bool is_read = read_choice(in, "opponents", opponents_names, OPPONENTS_COUNT, &opponents);
        directive->opponents = opponents;
        return is_read;
    }
    const char *points;
    return read_text(in, "points", &points) &&
           decimal_parse(points, 1, JSON_INTEGER_MAX, &directive->points, in->error);
}

bool directive_parse(char *text, size_t length, struct directive *directive, struct error *error)
{
    struct reading_leaf in = {.rest = {.text = text, .length = length}, .error = error};
    int kind;
    *directive = (struct directive){0};
    if (!take_format(&in.rest, DIRECTIVE_FORMAT, error) || !take_time(&in.rest, "time", &directive->time, error) ||
        !read_text(&in, "event", &directive->event) ||
        !read_choice(&in, "kind", directive_kind_names, DIRECTIVE_KIND_COUNT, &kind))
        return false;
    directive->kind = kind;
    if (directive_has_account(directive->kind) && !read_text(&in, "account", &directive->account))
        return false;
    return read_terms(&in, directive) && read_round(&in, &directive->round) && read_token(&in, &directive->token) &&
           read_signing_off(&in, &directive->referee, &directive->reason);
}
