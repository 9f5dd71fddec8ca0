#include "record/writer.h"
#include "render/ending.h"
#include "render/finding.h"
#include "render/verdict.h"
#include "render/win.h"

void json_put_hand_result(struct json_writer *json, const char *name, const struct hand_result *hand,
                          const struct house_rules *rules)
{
    json_open_object(json, name);
    json_put_integer(json, "hand", hand->number);
    json_put_integer(json, "dealer", hand->dealer);
    json_put_text(json, "wild", tile_names[hand->wild]);
    json_put_text(json, "outcome", outcome_names[hand->outcome]);
    if (hand->outcome == OUTCOME_WIN) {
        json_put_integer(json, "winner", hand->winner);
        json_put_text(json, "by", win_by_names[hand->win.by]);
        json_put_patterns(json, "patterns", hand->score.patterns, rules);
        json_put_integer(json, "doubles", hand->score.doubles);
    }
    json_put_pair(json, "points", hand->points);
    if (hand->settled)
        json_put_pair(json, "claimed", hand->claimed);
    json_close_object(json);
}

static void put_finding(struct json_writer *json, const struct finding *finding, const struct buffer *message)
{
    json_open_object(json, NULL);
    json_put_text(json, "code", finding_table[finding->code].name);
    if (finding->code != FINDING_MALFORMED)
        json_put_integer(json, "entry", finding->entry);
    if (finding->hand)
        json_put_integer(json, "hand", finding->hand);
    if (finding->blame != PARTY_NONE)
        json_put_text(json, "blame", party_names[finding->blame]);
    json_put_text(json, "message", buffer_text(message));
    if (finding->hint_rule != RULE_NONE) {
        json_open_object(json, "explained_by");
        json_put_integer(json, rule_table[finding->hint_rule].name, finding->hint_value);
        json_close_object(json);
    }
    json_close_object(json);
}

static void put_findings(struct json_writer *json, const struct header *header, const struct verdict *verdict,
                         const struct wording *wording)
{
    struct buffer message = {0};
    json_open_array(json, "findings");
    for (size_t i = 0; i < verdict->finding_count; i++) {
        buffer_clear(&message);
        say_finding(&message, wording, header, verdict, &verdict->findings[i]);
        put_finding(json, &verdict->findings[i], &message);
    }
    json_close_array(json);
    buffer_free(&message);
}

static void put_play(struct json_writer *json, const struct verdict *verdict, const struct house_rules *rules)
{
    json_put_bool(json, "trusted", verdict->trusted);
    json_put_bool(json, "wall_checked", verdict->wall_checked);
    json_put_pair(json, "points", verdict->points);
    if (verdict->has_claimed)
        json_put_pair(json, "claimed", verdict->claimed);
    json_put_pair(json, "timeouts", verdict->timeouts);
    json_put_ending(json, verdict->ending);
    json_open_array(json, "hands");
    for (size_t i = 0; i < verdict->hand_count; i++)
        json_put_hand_result(json, NULL, &verdict->hands[i], rules);
    json_close_array(json);
}

void json_put_verdict_members(struct json_writer *json, const struct header *header, const struct verdict *verdict,
                              const struct wording *wording)
{
    json_put_text(json, "status", status_names[verdict->status]);
    json_put_text(json, "signed_by", signed_by_names[verdict_signed_by(header, verdict)]);
    json_put_text(json, "id", header->id);
    if (header->form != FORM_TRANSCRIPT)
        json_put_hex(json, "digest", verdict->digest, HASH_SIZE);
    if (verdict->status != STATUS_UNAUTHENTIC)
        put_play(json, verdict, &header->rules);
    put_findings(json, header, verdict, wording);
    json_put_header(json, "header", header);
    json_put_integer(json, "engine", verdict->engine);
}

void json_put_verdict(struct json_writer *json, const char *name, const struct record *record,
                      const struct verdict *verdict, const struct wording *wording)
{
    json_open_object(json, name);
    json_put_verdict_members(json, &record->header, verdict, wording);
    json_close_object(json);
}

void json_put_malformed_members(struct json_writer *json, const struct read_item *item, const struct wording *wording)
{
    static const struct finding malformed = {.code = FINDING_MALFORMED, .blame = PARTY_NONE, .hint_rule = RULE_NONE};
    struct buffer message = {0};
    say_malformed(&message, wording, item);
    json_put_text(json, "status", status_names[STATUS_MALFORMED]);
    json_put_text(json, "signed_by", signed_by_names[SIGNED_BY_NOBODY]);
    if (*item->id)
        json_put_text(json, "id", item->id);
    json_open_array(json, "findings");
    put_finding(json, &malformed, &message);
    json_close_array(json);
    buffer_free(&message);
}

void json_put_malformed(struct json_writer *json, const char *name, const struct read_item *item,
                        const struct wording *wording)
{
    json_open_object(json, name);
    json_put_malformed_members(json, item, wording);
    json_close_object(json);
}
