/* The version's table.html: one file with no script, made to be printed. */
#include "certificate/v2/layout.h"
#include "base/hex.h"
#include "certificate/v2/page.h"

enum { SHORT_DIGEST_SIZE = 6 };

static const char no_number[] = "<td class=\"n\">—</td>";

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
    "td{overflow-wrap:anywhere;min-width:5em}td.n{min-width:0}\n"
    ".n{text-align:right;font-variant-numeric:tabular-nums}\n"
    "td.n,.w{white-space:nowrap}\n"
    ".s td:nth-child(3){font-weight:700}\n"
    ".s th{font-size:.75em}\n"
    ".g tbody{break-inside:avoid}\n"
    ".g td:last-child:not(.n){width:40%}\n"
    "code{font:.83em ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace;display:block;width:max-content;"
    "max-width:32.5ch}\n"
    ".x{background:#f3f1ea}\n"
    "small{color:#555}\n"
    "dl{display:grid;grid-template-columns:max-content 1fr;gap:.2em 1.2em}\n"
    "dt{color:#555}\n"
    "dd{margin:0;overflow-wrap:anywhere}\n"
    "pre{border:1px solid #d3d8d5;padding:.6em;white-space:pre-wrap}\n"
    "@media print{body{font-size:9pt;margin:0;padding:0;max-width:none}th,td{padding:.3em}section{overflow:visible}}\n";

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

static void put_host_word(struct page *page, const struct table *table)
{
    if (!table->host_signed)
        return;
    say(&page->scratch, page->wording,
        "Games that count on the host's word: %zu. No player signed their moves, and their shuffles cannot be checked.",
        table->host_signed);
    page_put_scratch(page, "<p><strong>", "</strong></p>\n");
}

/* The account has a line of its own, on which the style keeps 32 characters together. */
static void put_player(struct page *page, const struct player *player)
{
    page_put_between(page, "<td>", player->name, "");
    page_put_between(page, "<code>", player->account, "</code></td>");
}

static void put_standing(struct page *page, const struct standing *row)
{
    buffer_add_text(page->out, "<tr>");
    if (row->rank == NO_RANK)
        buffer_add_text(page->out, no_number);
    else
        page_put_number(page, row->rank);
    put_player(page, &row->player);
    for (const struct term *stat = page->words->statistics; stat->name; stat++)
        page_put_number(page, row->stats[stat->value]);
    page_end_row(page);
}

static void put_standings(struct page *page, const struct table *table)
{
    page_put_phrase(page, "<h2>", "Ranking", "</h2>\n<section><table class=\"s\">\n<thead><tr>");
    page_put_phrase(page, "<th class=\"n\">", "Rank", "</th>");
    page_put_phrase(page, "<th>", "Name and account", "</th>");
    for (const struct term *stat = page->words->statistics; stat->name; stat++)
        page_put_phrase(page, "<th class=\"n\">", stat->title, "</th>");
    buffer_add_text(page->out, "</tr></thead>\n");
    for (size_t i = 0; i < table->standing_count; i++)
        put_standing(page, &table->standings[i]);
    say(&page->scratch, page->wording, "Ranked by each of these in turn, and equal rows share a rank: ");
    v2_say_order(page, table->options);
    page_put_scratch(page, "</table></section>\n<p><small>", "</small></p>\n");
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
                    "</p>\n");
    page_put_phrase(page, "<p>",
                    "A later table may have corrected this one. To find out, open the organiser's link to this table: "
                    "if it was corrected, its page says so and leads to the new one.",
                    "</p></footer>\n");
}

static void put_outcome(struct page *page, const struct table_game *game)
{
    if (is_bye(game))
        say(&page->scratch, page->wording, "a bye");
    else if (game->forfeiters == BOTH_SEATS)
        say(&page->scratch, page->wording, "forfeited by both");
    else if (game->forfeiters)
        say(&page->scratch, page->wording, "forfeited by %s", game->players[game->forfeiters >> 1].account);
    else if (is_forfeit(game))
        say(&page->scratch, page->wording, "forfeit");
    if (page->scratch.length)
        page_put_scratch(page, "<br><small>", "</small>");
}

static void put_other_rules(struct page *page, const struct table *table, const struct table_game *game)
{
    say(&page->scratch, page->wording, "This game's rules: ");
    v2_say_rules(page, game->summary->rules);
    page_put_scratch(page, "<br><small>", "</small>");
    say(&page->scratch, page->wording, "The event's rules: ");
    v2_say_rules(page, table->rules);
    page_put_scratch(page, "<br><small>", "</small>");
}

static void put_game_reason(struct page *page, const struct table *table, const struct table_game *game)
{
    page_put_phrase(page, "<td rowspan=\"2\"><strong>", term_of(page->words->treatments, game->treatment)->title,
                    "</strong><br>");
    files_say_reason(&page->scratch, page->words, page->wording, game);
    page_put_scratch(page, "<bdi>", "</bdi>");
    if (game->ruling || game->result) {
        say(&page->scratch, page->wording, "Referee: %s",
            game->ruling ? game->ruling->ruling.referee : game->result->referee);
        page_put_scratch(page, "<br><small>", "</small>");
        if (game->treatment != TREATMENT_HELD && game->treatment != TREATMENT_SET_ASIDE)
            files_say_bars(&page->scratch, page->words, page->wording, game->bars, 0);
        if (page->scratch.length)
            page_put_scratch(page, "<br><small>", "</small>");
    }
    put_outcome(page, game);
    if (game->bars >> BAR_OTHER_RULES & 1)
        put_other_rules(page, table, game);
    if (game->has_withheld_conflict)
        page_put_phrase(
            page, "<br><small>",
            "the certifier says that it conflicts with other players' game, which is out of scope and is not shown",
            "</small>");
    if (game->ruling && is_host_signed(game))
        page_put_phrase(page, "<br><small>", page->words->host_word, "</small>");
    buffer_add_text(page->out, "</td>");
}

static void put_game_label(struct page *page, const struct table *table, const struct table_game *game)
{
    page_put_between(page, "<td rowspan=\"2\"><code>", game->label->id, "</code>");
    v2_say_time(page, table->options, game->label->started_at);
    page_put_scratch(page, "<small>", "</small>");
    if (game->summary)
        page_put_between(page, "<br><small>", hex_of(game->summary->digest, SHORT_DIGEST_SIZE).text, "</small>");
    if (game->round) {
        say(&page->scratch, page->wording, "Round %d", game->round);
        page_put_scratch(page, "<br>", "");
    }
    buffer_add_text(page->out, "</td>");
}

static void put_seat(struct page *page, const struct table_game *game, int seat)
{
    put_player(page, &game->players[seat]);
    if (game->points && *game->players[seat].account)
        page_put_number(page, game->points[seat]);
    else
        buffer_add_text(page->out, no_number);
}

/* Each seat has a row, since an id and two accounts do not fit side by side on A4. */
static void put_game(struct page *page, const struct table *table, const struct table_game *game)
{
    buffer_add_text(page->out, game->points ? "<tbody><tr>" : "<tbody class=\"x\"><tr>");
    put_game_label(page, table, game);
    put_seat(page, game, 0);
    put_game_reason(page, table, game);
    buffer_add_text(page->out, "</tr><tr>");
    put_seat(page, game, 1);
    page_end_row(page);
}

static void put_games(struct page *page, const struct table *table)
{
    page_put_phrase(page, "<h2>", "Games in scope", "</h2>\n<section><table class=\"g\">\n<thead><tr>");
    page_put_phrase(page, "<th>", "Id, start time and digest", "</th>");
    page_put_phrase(page, "<th>", "Name and account", "</th>");
    page_put_phrase(page, "<th class=\"n\">", "Points", "</th>");
    page_put_phrase(page, "<th>", "Treatment and grounds", "</th></tr></thead>\n");
    for (size_t i = 0; i < table->game_count; i++)
        put_game(page, table, &table->games[i]);
    buffer_add_text(page->out, "</table></section>\n");
}

static void write_html(struct outlet *out, const struct table *table, const struct certificate *certificate)
{
    struct page page = {.outlet = out,
                        .out = &out->text,
                        .words = &v2_words,
                        .wording = files_wording(&v2_words, table->options->language)};
    put_opening(&page, table->options->event);
    if (table->options->round) {
        say(&page.scratch, page.wording, "Standings after round %d", table->options->round);
        page_put_scratch(&page, "<p><strong>", "</strong></p>\n");
    }
    put_host_word(&page, table);
    put_standings(&page, table);
    v2_put_decisions(&page, table);
    v2_put_facts(&page, table, certificate);
    put_how_to_check(&page);
    put_games(&page, table);
    buffer_add_text(page.out, "</html>\n");
    buffer_free(&page.scratch);
}

const struct layout v2_layout = {.format = "jinhua-certificate/2", .words = &v2_words, .write_html = write_html};
