/* The version's table.html: one file with no script, made to be printed. */
#include "certificate/v1/layout.h"
#include "base/base64.h"
#include "base/hex.h"
#include "certificate/files/page.h"

enum { SHORT_DIGEST_SIZE = 6 };

static const char style[] =
    "@page{size:A4;margin:15mm}\n"
    "body{font:14px/1.45 system-ui,'PingFang SC','Microsoft YaHei','Noto Sans CJK SC',sans-serif;color:#1b1f1d;"
    "background:#fff;max-width:66em;margin:2em auto;padding:0 1em}\n"
    "h1{font-size:1.9em;margin:0;overflow-wrap:anywhere}\n"
    "h2{font-size:1.15em;margin:1.8em 0 .5em;break-after:avoid}\n"
    "header{border-bottom:3px double #1d5c43;padding-bottom:.7em}\n"
    "header p{margin:0;color:#1d5c43;font-weight:600}\n"
    "section{overflow-x:auto}\n"
    "table{border-collapse:collapse;width:100%}\n"
    "tr,footer{break-inside:avoid}\n"
    "th,td{padding:.3em .5em;text-align:left;vertical-align:top;border-bottom:1px solid #d3d8d5}\n"
    "th{font-size:.85em;vertical-align:bottom;border-bottom:2px solid #1b1f1d}\n"
    "td{overflow-wrap:break-word;max-width:20em}\n"
    ".n{text-align:right;font-variant-numeric:tabular-nums}\n"
    "td.n,td.w{white-space:nowrap}\n"
    ".s td:nth-child(4){font-weight:700}\n"
    ".s td:nth-child(3){min-width:7em}\n"
    ".x{background:#f3f1ea}\n"
    "small{color:#555}\n"
    "dl{display:grid;grid-template-columns:max-content 1fr;gap:.2em 1.2em}\n"
    "dt{color:#555}\n"
    "dd{margin:0;overflow-wrap:anywhere}\n"
    "pre{border:1px solid #d3d8d5;padding:.6em;white-space:pre-wrap}\n"
    "@media print{body{font-size:9pt;margin:0;padding:0;max-width:none}section{overflow:visible}}\n";

static void put_opening(struct page *page, const char *event)
{
    buffer_printf(page->out,
                  "<!DOCTYPE html>\n<html lang=\"%s\">\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" "
                  "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
                  page->wording->tag);
    page_put_between(page, "<title>", event, "</title>\n");
    buffer_printf(page->out, "<style>\n%s</style>\n", style);
    page_put_phrase(page, "<header><p>", "Jinhua two-player mahjong: certified table", "</p>");
    page_put_between(page, "<h1>", event, "</h1></header>\n");
}

static void put_rows(struct page *page, const struct table *table)
{
    for (size_t i = 0; i < table->standing_count; i++) {
        const struct standing *row = &table->standings[i];
        buffer_add_text(page->out, "<tr>");
        page_put_number(page, row->rank);
        page_put_between(page, "<td>", row->player.account, "</td>");
        page_put_between(page, "<td>", row->player.name, "</td>");
        for (const struct term *stat = page->words->statistics; stat->name; stat++)
            page_put_number(page, row->stats[stat->value]);
        page_end_row(page);
    }
}

static void put_standings(struct page *page, const struct table *table)
{
    page_put_phrase(page, "<h2>", "Ranking", "</h2>\n<section><table class=\"s\">\n<thead><tr>");
    page_put_phrase(page, "<th class=\"n\">", "Rank", "</th>");
    page_put_phrase(page, "<th>", "Account", "</th>");
    page_put_phrase(page, "<th>", "Name", "</th>");
    for (const struct term *stat = page->words->statistics; stat->name; stat++)
        page_put_phrase(page, "<th class=\"n\">", stat->title, "</th>");
    buffer_add_text(page->out, "</tr></thead>\n");
    put_rows(page, table);
    page_put_phrase(page, "</table></section>\n<p><small>",
                    "Order: points, then games won, then hands won. Rows equal on all three share a rank.",
                    "</small></p>\n");
}

static void put_options(struct page *page, const struct table_options *options)
{
    if (options->has_from)
        page_put_time_fact(page, "Started from", options->from);
    if (options->has_to)
        page_put_time_fact(page, "Started before", options->to);
    page_put_hosts_fact(page, "Hosts in scope", &options->hosts);
    if (options->roster.count) {
        say(&page->scratch, page->wording, "as listed in the certificate");
        page_put_fact(page, "Entrants");
    }
    if (options->accept) {
        files_say_findings(&page->scratch, page->words, options->accept);
        page_put_fact(page, "Findings that were let count");
    }
    if (options->has_supersedes) {
        buffer_add_text(&page->scratch, hex_of(options->supersedes, HASH_SIZE).text);
        page_put_fact(page, "Corrects the table");
    }
}

static void put_facts(struct page *page, const struct table *table, const struct certificate *certificate)
{
    page_put_phrase(page, "<h2>", "What was certified", "</h2>\n<dl>\n");
    page_put_time_fact(page, "Certified at", certificate->time);
    files_say_treatments(&page->scratch, page->words, page->wording, table->treated);
    page_put_fact(page, "Games in scope");
    if (*table->rules)
        files_say_rules(&page->scratch, page->words, table->rules);
    else
        say(&page->scratch, page->wording, "the standard rules");
    page_put_fact(page, "Rules of the event");
    put_options(page, table->options);
    page_put_hosts_fact(page, "Hosts trusted", &certificate->trusted);
    buffer_add_text(&page->scratch, certificate->head.name);
    page_put_fact(page, "Ledger's name");
    buffer_printf(&page->scratch, "%llu ", (unsigned long long)certificate->head.size);
    base64_add(&page->scratch, certificate->head.root, HASH_SIZE);
    page_put_fact(page, "Ledger's size and root");
    buffer_add_text(page->out, "</dl>\n");
}

static void put_how_to_check(struct page *page)
{
    page_put_phrase(page, "<footer><h2>", "How to check this table", "</h2>\n");
    page_put_phrase(
        page, "<p>",
        "This page alone proves nothing. Ask the organiser for its bundle, and take the verifier key that was "
        "published before the event. This command needs no network. It replays every game, computes the table "
        "again and prints it.",
        "</p>\n<pre>jinhua check --key VERIFIER_KEY bundle.tar.zst</pre>\n");
    page_put_phrase(page, "<p>",
                    "Add --receipt FILE with a receipt that you kept, to see whether your game was left out.",
                    "</p></footer>\n");
}

static void put_game_reason(struct page *page, const struct table_game *game)
{
    files_say_reason(&page->scratch, page->words, page->wording, game);
    page_put_scratch(page, "<td><bdi>", "</bdi>");
    if (game->ruling || game->result) {
        say(&page->scratch, page->wording, "Referee: %s",
            game->ruling ? game->ruling->ruling.referee : game->result->referee);
        page_put_scratch(page, "<br><small>", "</small>");
        files_say_bars(&page->scratch, page->words, page->wording, game->bars, 0);
        if (game->bars)
            page_put_scratch(page, "<br><small>", "</small>");
    }
    buffer_add_text(page->out, "</td>");
}

static void put_game(struct page *page, const struct table_game *game)
{
    page_put_between(page, game->points ? "<tr><td>" : "<tr class=\"x\"><td>", game->label->id, "");
    if (game->summary)
        page_put_between(page, "<br><small>", hex_of(game->summary->digest, SHORT_DIGEST_SIZE).text, "</small>");
    page_put_between(page, "</td><td class=\"w\"><small>", game->label->started, "</small></td>");
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        page_put_between(page, "<td>", game->players[seat].name, "<br>");
        page_put_between(page, "<small>", game->players[seat].account, "</small></td>");
        if (game->points)
            page_put_number(page, game->points[seat]);
        else
            buffer_add_text(page->out, "<td class=\"n\">—</td>");
    }
    page_put_phrase(page, "<td class=\"w\">", term_of(page->words->treatments, game->treatment)->title, "</td>");
    put_game_reason(page, game);
    page_end_row(page);
}

static void put_games(struct page *page, const struct table *table)
{
    page_put_phrase(page, "<h2>", "Games in scope", "</h2>\n<section><table>\n<thead><tr>");
    page_put_phrase(page, "<th>", "Id and digest", "</th>");
    page_put_phrase(page, "<th>", "Start time", "</th>");
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        page_put_phrase(page, "<th>", "Name and account", "</th>");
        page_put_phrase(page, "<th class=\"n\">", "Points", "</th>");
    }
    page_put_phrase(page, "<th>", "Treatment", "</th>");
    page_put_phrase(page, "<th>", "Grounds", "</th></tr></thead>\n");
    for (size_t i = 0; i < table->game_count; i++)
        put_game(page, &table->games[i]);
    buffer_add_text(page->out, "</table></section>\n");
}

static void write_html(struct outlet *out, const struct table *table, const struct certificate *certificate)
{
    struct page page = {.outlet = out,
                        .out = &out->text,
                        .words = &v1_words,
                        .wording = files_wording(&v1_words, table->options->language)};
    put_opening(&page, table->options->event);
    put_standings(&page, table);
    put_facts(&page, table, certificate);
    put_how_to_check(&page);
    put_games(&page, table);
    buffer_add_text(page.out, "</html>\n");
    buffer_free(&page.scratch);
}

const struct layout v1_layout = {.format = "jinhua-certificate/1", .words = &v1_words, .write_html = write_html};
