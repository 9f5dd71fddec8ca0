#include "web/assets.h"

#include <stdlib.h>
#include <string.h>

#include "base/embed.h"
#include "base/memory.h"
#include "words/vocabulary.h"

#define COMMON(file) EMBEDDED_FILE("daemon/web/common/" file)
#define VIEWER(file) EMBEDDED_FILE("daemon/web/viewer/" file)
#define DESK(file) EMBEDDED_FILE("daemon/web/desk/" file)
#define SITE(file) EMBEDDED_FILE("daemon/web/site/" file)

// clang-format off
/* A module comes after those whose values it uses while it loads. */
EMBED(viewer_modules,
      COMMON("dom.js") COMMON("words.js") COMMON("icons.js") COMMON("artwork.js") COMMON("tiles.js") COMMON("frame.js")
      COMMON("list.js") COMMON("counting.js")
      VIEWER("game.js") VIEWER("position.js") VIEWER("moves.js") VIEWER("win.js") VIEWER("board.js")
      VIEWER("commentary.js") VIEWER("controls.js") VIEWER("replay.js") VIEWER("notable.js") VIEWER("answer.js")
      VIEWER("chart.js") VIEWER("shuffle.js") VIEWER("fairness.js") VIEWER("viewer.js"));
EMBED(site_modules,
      SITE("modal.js") SITE("api.js") SITE("outlet.js") SITE("forms.js") SITE("days.js")
      SITE("saving.js") SITE("referees.js") SITE("publish.js") SITE("published.js")
      SITE("found.js") SITE("search.js") SITE("stored.js") SITE("drop.js") SITE("picker.js") SITE("calculator.js")
      SITE("charts.js") SITE("audit.js") SITE("player.js")
      DESK("keeping.js") DESK("entering.js") DESK("clock.js") DESK("ruling.js") DESK("directives.js") DESK("games.js")
      DESK("results.js") DESK("sheets.js") DESK("logs.js") DESK("held.js") DESK("history.js") DESK("settings.js")
      DESK("certify.js") DESK("filters.js") DESK("standings.js") SITE("site.js"));
EMBED(report_modules, VIEWER("report.js"));
EMBED(asset_style, COMMON("colours.css") COMMON("page.css") VIEWER("board.css") VIEWER("game.css") SITE("site.css")
      SITE("published.css") SITE("charts.css") DESK("desk.css"));
EMBED(asset_icon, COMMON("icon.svg"));
// clang-format on

/* Modules that share one scope need no imports; but then no two of them may declare the same name. */
static void add_modules(struct buffer *out, const char *modules)
{
    for (const char *import; (import = strstr(modules, "\nimport ")); modules = strchr(import, ';') + 1)
        buffer_add(out, modules, (size_t)(import - modules));
    buffer_add_text(out, modules);
}

void assets_add_script(struct buffer *out, enum script script)
{
    add_modules(out, viewer_modules);
    add_modules(out, script == SCRIPT_SITE ? site_modules : report_modules);
}

/* Each message is the string that follows the marker. */
static void put_marked(struct json_writer *json, const struct wording *wording, const char *modules, const char *marker)
{
    for (const char *at = modules; (at = strstr(at, marker));) {
        at += strlen(marker);
        at += strspn(at, " \n");
        if (*at != '"')
            continue;
        char *english = copy_bytes(at + 1, strcspn(at + 1, "\""));
        json_open_array(json, NULL);
        json_put_text(json, NULL, english);
        json_put_text(json, NULL, translate(wording, english));
        json_close_array(json);
        free(english);
    }
}

/* Pairs, since a message may be used in several places, and an object may not repeat a member. */
static void put_messages(struct json_writer *json, const struct wording *wording)
{
    const char *const modules[] = {viewer_modules, site_modules};
    json_open_array(json, "messages");
    for (size_t i = 0; i < COUNT_OF(modules) && wording->language != LANGUAGE_ENGLISH; i++) {
        put_marked(json, wording, modules[i], "say(");
        put_marked(json, wording, modules[i], "phrase(");
    }
    json_close_array(json);
}

static void put_rules(struct json_writer *json, const struct wording *wording)
{
    json_open_object(json, "rules");
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        struct buffer title = {0};
        if (rule < PATTERN_COUNT)
            say_pattern(&title, wording, rule);
        else
            buffer_add_text(&title, translate(wording, rule_table[rule].title));
        json_open_object(json, rule_table[rule].name);
        json_put_text(json, "title", buffer_text(&title));
        json_put_bool(json, "is_pattern", rule < PATTERN_COUNT);
        json_put_integer(json, "standard", rule_table[rule].standard);
        json_put_integer(json, "least", rule_table[rule].least);
        json_put_integer(json, "most", rule_table[rule].most);
        json_close_object(json);
        buffer_free(&title);
    }
    json_close_object(json);
}

void json_put_words(struct json_writer *json, const char *name, const struct wording *wording)
{
    json_open_object(json, name);
    put_messages(json, wording);
    put_rules(json, wording);
    json_open_object(json, "tiles");
    for (int tile = 0; tile < KIND_COUNT; tile++)
        json_put_text(json, tile_names[tile], tile_title(wording, (tile_t)tile));
    json_close_object(json);
    json_open_object(json, "statuses");
    for (int status = 0; status < STATUS_COUNT; status++)
        json_put_text(json, status_names[status], status_title(wording, status));
    json_close_object(json);
    json_open_object(json, "win_by");
    for (int by = 0; by < WIN_BY_COUNT; by++)
        json_put_text(json, win_by_names[by], win_by_title(wording, by));
    json_close_object(json);
    json_open_object(json, "findings");
    for (int code = 0; code < FINDING_CODE_COUNT; code++)
        json_put_text(json, finding_table[code].name, translate(wording, finding_table[code].rule));
    json_close_object(json);
    json_close_object(json);
}

void assets_add_page(struct buffer *out, const char *language, const char *head, const char *body)
{
    buffer_printf(out,
                  "<!doctype html>\n<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<meta name=\"referrer\" content=\"no-referrer\">\n<meta name=\"robots\" content=\"noindex\">\n"
                  "<title>金华麻将裁判 · Jinhua mahjong referee</title>\n%s</head>\n<body>\n"
                  "<noscript>本页需要 JavaScript。This page needs JavaScript.</noscript>\n",
                  language ? language : "", head);
    buffer_add_text(out, body);
    buffer_add_text(out, "</body>\n</html>\n");
}
