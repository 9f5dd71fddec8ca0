/* Reading a request for a directive. */
#include <string.h>

#include "ledger/entry_json.h"
#include "ledger/lines.h"

#define COMMON_MEMBERS "event", "kind", "round", "referee", "reason"

static const char *const *const members[DIRECTIVE_KIND_COUNT] = {
    [DIRECTIVE_PENALTY] = (const char *const[]){COMMON_MEMBERS, "account", "points", NULL},
    [DIRECTIVE_BONUS] = (const char *const[]){COMMON_MEMBERS, "account", "points", NULL},
    [DIRECTIVE_DISQUALIFICATION] = (const char *const[]){COMMON_MEMBERS, "account", "opponents", NULL},
    [DIRECTIVE_ROUND] = (const char *const[]){COMMON_MEMBERS, "from", "to", NULL},
    [DIRECTIVE_WITHDRAWAL] = (const char *const[]){COMMON_MEMBERS, "entry", "id", NULL},
};

/* The index of the name that the member has, or -1. */
static int choice_of(const struct json_value *object, const char *member, const char *const *names, int count)
{
    const char *text = json_member_text(object, member);
    return text ? span_find((struct span){.text = text, .length = strlen(text)}, names, count) : -1;
}

static bool get_instant(const struct json_value *object, const char *name, struct instant *instant, struct error *error)
{
    const char *text;
    if (!json_get_text(object, name, &text, error))
        return false;
    if (!instant_parse(text, strlen(text), instant, error) || !time_can_be_written(*instant, error))
        return fail_at(error, "%s", name);
    return true;
}

static bool get_window(const struct json_value *object, struct directive *directive, struct error *error)
{
    if (!directive->round)
        return fail(error, "a round needs its number");
    if (!get_instant(object, "from", &directive->from, error) || !get_instant(object, "to", &directive->to, error))
        return false;
    return instant_compare(directive->from, directive->to) < 0 || fail(error, "a round must end after it begins");
}

static bool get_withdrawn(const struct json_value *object, struct directive *directive, struct error *error)
{
    bool has_entry = json_member(object, "entry") != NULL;
    if (has_entry == (json_member(object, "id") != NULL) || (has_entry && directive->round))
        return fail(error,
                    "a withdrawal names either a directive's entry, or a result's id and its round if it has one");
    if (!has_entry)
        return filled_from_json(object, "id", &directive->id, error);
    int64_t entry = 0;
    bool is_read = json_get_integer(object, "entry", 0, JSON_INTEGER_MAX, &entry, error);
    directive->entry = (uint64_t)entry;
    return is_read;
}

static bool get_terms(const struct json_value *object, struct directive *directive, struct error *error)
{
    if (directive->kind == DIRECTIVE_ROUND)
        return get_window(object, directive, error);
    if (directive->kind == DIRECTIVE_WITHDRAWAL)
        return get_withdrawn(object, directive, error);
    if (!filled_from_json(object, "account", &directive->account, error))
        return false;
    if (directive->kind != DIRECTIVE_DISQUALIFICATION)
        return json_get_integer(object, "points", 1, ADJUSTMENT_MAX, &directive->points, error);
    int opponents = choice_of(object, "opponents", opponents_names, OPPONENTS_COUNT);
    if (opponents < 0)
        return fail(error, "say what becomes of the opponents' games: keep, void or win");
    directive->opponents = opponents;
    return true;
}

bool directive_from_json(const struct json_value *object, struct directive *directive, struct error *error)
{
    int kind = choice_of(object, "kind", directive_kind_names, DIRECTIVE_KIND_COUNT);
    if (kind < 0)
        return fail(error, "a directive's kind is penalty, bonus, disqualification, round or withdrawal");
    *directive = (struct directive){.kind = kind};
    return json_check_members(object, members[kind], error) &&
           filled_from_json(object, "event", &directive->event, error) &&
           round_from_json(object, &directive->round, error) && get_terms(object, directive, error) &&
           filled_from_json(object, "referee", &directive->referee, error) &&
           reason_from_json(object, &directive->reason, error);
}
