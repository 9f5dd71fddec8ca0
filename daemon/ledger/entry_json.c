#include "ledger/entry_json.h"

#include <string.h>

static bool require_filled(const char *name, const char *text, struct error *error)
{
    return text[strspn(text, " ")] || fail(error, "%s must not be blank", name);
}

bool filled_from_json(const struct json_value *object, const char *name, const char **text, struct error *error)
{
    return json_get_text(object, name, text, error) && require_filled(name, *text, error);
}

bool reason_from_json(const struct json_value *object, const char **text, struct error *error)
{
    const struct json_value *reason = json_member(object, "reason");
    if (!json_expect(reason, JSON_TEXT, error) || !reason_check(reason->text, strlen(reason->text), error))
        return fail_at(error, "%s", "reason");
    *text = reason->text;
    return require_filled("reason", *text, error);
}

bool points_check(const int64_t points[SEAT_COUNT], bool is_forfeit, struct error *error)
{
    return is_forfeit || points[0] == -points[1] || !points[0] || !points[1] ||
           fail(error, "the points %lld and %lld do not cancel; correct them, or mark the game as a forfeit",
                (long long)points[0], (long long)points[1]);
}

bool switch_from_json(const struct json_value *object, const char *name, bool *is_on, struct error *error)
{
    const struct json_value *value = json_member(object, name);
    if (value && !json_expect(value, JSON_BOOL, error))
        return fail_at(error, "%s", name);
    *is_on = value && value->truth;
    return true;
}

bool forfeit_check(const int64_t points[SEAT_COUNT], unsigned forfeiters, struct error *error)
{
    if (!forfeiters && points[0] == points[1] && points[0] >= 0)
        return fail(error, "with equal points, a forfeit must say who forfeited: one of the players, or both");
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        if (forfeiters >> seat & 1 && points[seat] > (forfeiters == BOTH_SEATS ? 0 : points[1 - seat]))
            return fail(error, "a player who forfeited cannot gain by it, as with the points %lld and %lld",
                        (long long)points[0], (long long)points[1]);
    return true;
}

bool round_from_json(const struct json_value *object, int *round, struct error *error)
{
    int64_t number = NO_ROUND;
    bool is_read = !json_member(object, "round") || json_get_integer(object, "round", 1, ROUND_MAX, &number, error);
    *round = (int)number;
    return is_read;
}

bool forfeiters_from_text(const char *text, unsigned *forfeiters, struct error *error)
{
    *forfeiters = strcmp(text, "both") == 0 ? BOTH_SEATS : (strcmp(text, "0") == 0) | (strcmp(text, "1") == 0) << 1;
    return *forfeiters || fail(error, "expected the seat 0, the seat 1 or both, found \"%s\"", printable(text).text);
}

static bool get_points(const struct json_value *object, int64_t points[SEAT_COUNT], bool *is_forfeit,
                       unsigned *forfeiters, struct error *error)
{
    const struct json_value *named = json_member(object, "forfeited_by");
    if (!json_get_pair(object, "points", points, error) || !switch_from_json(object, "forfeit", is_forfeit, error))
        return false;
    if (named && !forfeiters_from_text(named->text ? named->text : "", forfeiters, error))
        return fail_at(error, "%s", "forfeited_by");
    *is_forfeit |= named != NULL;
    return !*is_forfeit || forfeit_check(points, *forfeiters, error);
}

static bool get_outcome(const struct json_value *object, struct result *result, struct error *error)
{
    if (!result_is_bye(result))
        return get_points(object, result->points, &result->is_forfeit, &result->forfeiters, error) &&
               points_check(result->points, result->is_forfeit, error);
    const struct json_value *points = json_member(object, "points");
    const struct json_value *forfeit = json_member(object, "forfeit");
    if (!points || points->type != JSON_ARRAY || points->count != 1 || (forfeit && forfeit->truth) ||
        json_member(object, "forfeited_by"))
        return fail(error, "a result with one player is a bye, which has only that player's points, and no forfeit");
    return json_as_integer(points->items, 0, JSON_INTEGER_MAX, result->points, error) || fail_at(error, "%s", "points");
}

static bool get_decision(const struct json_value *object, struct ruling *ruling, struct error *error)
{
    int given = 0;
    for (int decision = 0; decision < DECISION_COUNT; decision++) {
        const struct json_value *value = json_member(object, decision_names[decision]);
        bool is_switch = decision != DECISION_POINTS;
        if (value && is_switch && !json_expect(value, JSON_BOOL, error))
            return fail_at(error, "%s", decision_names[decision]);
        if (value && (!is_switch || value->truth)) {
            ruling->decision = decision;
            given++;
        }
    }
    if (given != 1)
        return fail(error, "a ruling needs exactly one of accept, points and exclude");
    if (ruling->decision == DECISION_POINTS)
        return get_points(object, ruling->points, &ruling->is_forfeit, &ruling->forfeiters, error);
    if (!switch_from_json(object, "forfeit", &ruling->is_forfeit, error))
        return false;
    return (!ruling->is_forfeit && !json_member(object, "forfeited_by")) || fail(error, "a forfeit needs points");
}

/* A note is no part of the ruling, and may have several lines. */
static bool check_note(const struct json_value *object, struct error *error)
{
    const struct json_value *note = json_member(object, "note");
    return !note || json_expect(note, JSON_TEXT, error) || fail_at(error, "%s", "note");
}

bool ruling_from_json(const struct json_value *object, struct ruling *ruling, struct error *error)
{
    static const char *const members[] = {"accept",  "points", "exclude", "forfeit", "forfeited_by",
                                          "referee", "reason", "note",    NULL};
    *ruling = (struct ruling){0};
    return json_check_members(object, members, error) && get_decision(object, ruling, error) &&
           filled_from_json(object, "referee", &ruling->referee, error) &&
           reason_from_json(object, &ruling->reason, error) && check_note(object, error);
}

static bool get_player(const struct json_value *object, struct player *player, struct error *error)
{
    static const char *const members[] = {"account", "name", NULL};
    player->name = "";
    return json_check_members(object, members, error) && filled_from_json(object, "account", &player->account, error) &&
           (!json_member(object, "name") || json_get_text(object, "name", &player->name, error));
}

static bool get_players(const struct json_value *object, struct player players[SEAT_COUNT], struct error *error)
{
    const struct json_value *list = json_member(object, "players");
    if (!list || list->type != JSON_ARRAY || list->count < 1 || list->count > SEAT_COUNT)
        return fail(error, "players must be a list of two, each with an account and a name");
    players[1] = (struct player){.account = "", .name = ""};
    for (int seat = 0; seat < (int)list->count; seat++)
        if (!get_player(&list->items[seat], &players[seat], error))
            return fail_at(error, "%s[%d]", "players", seat);
    return strcmp(players[0].account, players[1].account) != 0 ||
           fail(error, "both players have the account \"%s\"", printable(players[0].account).text);
}

static bool get_label(const struct json_value *object, struct label *label, struct error *error)
{
    return filled_from_json(object, "id", &label->id, error) &&
           filled_from_json(object, "event", &label->event, error) &&
           json_get_text(object, "started", &label->started, error) &&
           (instant_parse(label->started, strlen(label->started), &label->started_at, error) ||
            fail_at(error, "%s", "started"));
}

bool result_from_json(const struct json_value *object, struct result *result, struct error *error)
{
    static const char *const members[] = {"id",      "event",        "started", "round",  "players", "points",
                                          "forfeit", "forfeited_by", "referee", "reason", NULL};
    *result = (struct result){0};
    return json_check_members(object, members, error) && get_label(object, &result->label, error) &&
           get_players(object, result->players, error) && round_from_json(object, &result->round, error) &&
           get_outcome(object, result, error) && filled_from_json(object, "referee", &result->referee, error) &&
           reason_from_json(object, &result->reason, error);
}

static void json_put_round(struct json_writer *json, int round)
{
    if (round)
        json_put_integer(json, "round", round);
}

static void json_put_forfeiters(struct json_writer *json, unsigned forfeiters)
{
    if (forfeiters == BOTH_SEATS)
        json_put_text(json, "forfeited_by", "both");
    else if (forfeiters)
        json_put_integer(json, "forfeited_by", forfeiters >> 1);
}

void json_put_points(struct json_writer *json, const struct player players[SEAT_COUNT], const int64_t *points)
{
    json_open_array(json, "points");
    for (int seat = 0; seat < seats_taken(players); seat++)
        json_put_integer(json, NULL, points[seat]);
    json_close_array(json);
}

void json_put_decision_members(struct json_writer *json, const struct ruling *ruling)
{
    if (ruling->decision == DECISION_POINTS)
        json_put_pair(json, "points", ruling->points);
    else
        json_put_bool(json, decision_names[ruling->decision], true);
    if (ruling->is_forfeit)
        json_put_bool(json, "forfeit", true);
    json_put_forfeiters(json, ruling->forfeiters);
    json_put_text(json, "referee", ruling->referee);
    json_put_text(json, "reason", ruling->reason);
}

void json_put_ruling_members(struct json_writer *json, const struct ruling *ruling)
{
    json_put_text(json, "id", ruling->label.id);
    json_put_hex(json, "digest", ruling->digest, HASH_SIZE);
    json_put_text(json, "decision", decision_names[ruling->decision]);
    json_put_decision_members(json, ruling);
    if (ruling->token)
        json_put_text(json, "referee_token", ruling->token);
    json_put_text(json, "time", instant_format(ruling->time).text);
}

void json_put_players(struct json_writer *json, const struct player players[SEAT_COUNT])
{
    json_open_array(json, "players");
    for (int seat = 0; seat < seats_taken(players); seat++) {
        json_open_object(json, NULL);
        json_put_text(json, "account", players[seat].account);
        json_put_text(json, "name", players[seat].name);
        json_close_object(json);
    }
    json_close_array(json);
}

void json_put_result_members(struct json_writer *json, const struct result *result)
{
    json_put_text(json, "id", result->label.id);
    json_put_text(json, "event", result->label.event);
    json_put_text(json, "started", result->label.started);
    json_put_players(json, result->players);
    json_put_points(json, result->players, result->points);
    if (result->is_forfeit)
        json_put_bool(json, "forfeit", true);
    json_put_forfeiters(json, result->forfeiters);
    json_put_round(json, result->round);
    json_put_text(json, "referee", result->referee);
    json_put_text(json, "reason", result->reason);
}
