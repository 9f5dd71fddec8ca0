#include "render/assets.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "render/terms.h"

/* Files, one after another, as one string. Make runs the compiler at the top of the tree. */
#define WEB(file) ".incbin \"daemon/render/web/" file "\"\n"
#define EMBED(name, files)     \
    extern const char(name)[]; \
    __asm__(".pushsection .rodata\n.globl " #name "\n.hidden " #name "\n" #name ":\n" files ".byte 0\n.popsection")

// clang-format off
/* A module comes after those whose values it uses while it loads. */
EMBED(viewer_modules,
      WEB("dom.js") WEB("words.js") WEB("icons.js") WEB("artwork.js") WEB("tiles.js") WEB("frame.js") WEB("list.js")
      WEB("game.js") WEB("position.js") WEB("moves.js") WEB("win.js") WEB("board.js") WEB("commentary.js")
      WEB("controls.js") WEB("replay.js") WEB("answer.js") WEB("chart.js") WEB("fairness.js") WEB("viewer.js"));
EMBED(site_modules,
      WEB("api.js") WEB("forms.js") WEB("search.js") WEB("drop.js") WEB("calculator.js") WEB("ruling.js")
      WEB("certify.js") WEB("standings.js") WEB("site.js"));
EMBED(report_modules, WEB("report.js"));
EMBED(asset_style, WEB("colours.css") WEB("page.css") WEB("table.css") WEB("game.css") WEB("site.css"));
EMBED(asset_icon, WEB("icon.svg"));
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
