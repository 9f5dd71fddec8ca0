#include "client/table_options.h"

#include <string.h>

#include "base/file.h"
#include "client/replies.h"
#include "common/inputs.h"
#include "render/columns.h"
#include "sheets/csv.h"
#include "sheets/roster.h"
#include "standings/words.h"

static bool read_roster(struct call *call, struct table_options *options)
{
    const char *path = call_value(call, "roster");
    struct buffer content = {0};
    if (!path)
        return true;
    bool was_read = file_read(path, CSV_FILE_BYTES_MAX, &content, &call->error);
    const char *text = buffer_text(&content);
    if (was_read && !(looks_like_json(text) ? options_set(options, "roster", text, &call->error)
                                            : roster_sheet_read(text, content.length, call_value(call, "encoding"),
                                                                &options->roster, &call->error)))
        was_read = fail_at(&call->error, "%s", printable(path).text);
    buffer_free(&content);
    return was_read;
}

static bool read_options(struct call *call, struct table_options *options)
{
    static const char *const names[] = {"event",  "host",       "from",  "to",       "rules",
                                        "accept", "supersedes", "round", "timezone", NULL};
    for (const char *const *name = names; *name; name++)
        for (size_t i = 0; call_value_at(call, *name, i); i++)
            if (!options_set(options, *name, call_value_at(call, *name, i), &call->error))
                return false;
    if (call_has(call, "signed-by") && !options_set(options, "signed_by", call_value(call, "signed-by"), &call->error))
        return false;
    if (call_has(call, "rank-by") && !options_set(options, "rank_by", call_value(call, "rank-by"), &call->error))
        return false;
    options->overrides_signed_by = call_has(call, "signed-by");
    options->allow_held = call_has(call, "allow-held");
    options->language = call->wording->language;
    return read_roster(call, options) && options_check(options, &call->error);
}

bool add_table_options(struct call *call, struct buffer *out)
{
    struct table_options options = {0};
    bool was_read = read_options(call, &options);
    if (was_read) {
        struct json_writer json = json_begin(out);
        json_open_object(&json, NULL);
        json_put_counting_options(&json, &options);
        /* A correction inherits whatever is left out. */
        if (options.allow_held)
            json_put_bool(&json, "allow_held", true);
        if (!options.has_supersedes || call->is_language_named)
            json_put_text(&json, "lang", language_tags[options.language]);
        json_close_object(&json);
        json_finish(&json);
    }
    options_free(&options);
    return was_read;
}

bool send_table_options(struct call *call, struct client *client, const char *target, struct client_reply *reply)
{
    struct buffer body = {0};
    bool was_sent = add_table_options(call, &body);
    const struct client_request request = {
        .target = target, .body = body.data, .body_length = body.length, .is_repeatable = true};
    if (was_sent)
        was_sent = client_send(client, &request, reply, &call->error);
    buffer_free(&body);
    return was_sent;
}

static void say_why_held(struct buffer *out, const struct wording *wording, const struct json_value *game)
{
    const struct json_value *causes = json_member(game, "causes");
    const struct json_value *codes = json_member(game, "findings");
    uint32_t bars = 0;
    uint32_t findings = 0;
    for (size_t i = 0; causes && i < causes->count; i++)
        for (int bar = 0; causes->items[i].text && bar < BAR_COUNT; bar++)
            bars |= (uint32_t)(strcmp(causes->items[i].text, bar_names[bar]) == 0) << bar;
    for (size_t i = 0; codes && i < codes->count && codes->items[i].text; i++)
        findings_from_text(codes->items[i].text, &findings, &(struct error){0});
    say_bars(out, wording, bars, findings);
}

static void say_rules(struct buffer *out, const struct json_value *rules)
{
    for (size_t i = 0; i < rules->count; i++)
        buffer_printf(out, "%s%s=%s", i ? "," : "", rules->items[i].name, spelling_of(&rules->items[i]));
    buffer_add_text(out, rules->count ? "" : "standard");
}

static void say_both_rules(struct buffer *out, const struct wording *wording, const struct json_value *own,
                           const struct json_value *usual)
{
    say(out, wording, "; its rules: ");
    say_rules(out, own);
    if (!usual)
        return;
    say(out, wording, "; the event's: ");
    say_rules(out, usual);
}

void say_held_games(struct buffer *out, const struct wording *wording, const struct json_value *games,
                    const struct json_value *rules)
{
    if (!games || !games->count)
        return;
    say(out, wording, "Held, and not counted until a referee rules on them with `jinhua rule DIGEST`:\n");
    struct columns table = {.alignment = "lllll"};
    struct buffer why = {0};
    bool has_result = false;
    for (const struct json_value *game = games->items; game < games->items + games->count; game++) {
        columns_add(&table, text_of(game, "id"));
        for (int seat = 0; seat < SEAT_COUNT; seat++) {
            const struct json_value *player = player_of(game, seat);
            columns_add(&table, text_of(player, *text_of(player, "name") ? "name" : "account"));
        }
        columns_add(&table, text_of(game, "digest"));
        has_result |= !*text_of(game, "digest");
        buffer_clear(&why);
        say_why_held(&why, wording, game);
        if (json_member(game, "rules"))
            say_both_rules(&why, wording, json_member(game, "rules"), rules);
        columns_add(&table, buffer_text(&why));
    }
    columns_finish(&table, out);
    if (has_result)
        say(out, wording,
            "Those with no digest are attested results. Settle them with `jinhua attest` and --replace or --distinct-accounts.\n");
    buffer_free(&why);
}
