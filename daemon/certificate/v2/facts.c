/* What the page says of the table's order, rules and options, in words. */
#include <stdlib.h>
#include <string.h>

#include "base/base64.h"
#include "base/hex.h"
#include "certificate/v2/page.h"

/* The value says whether the rule is a switch. */
static const struct term rule_titles[] = {
    {.value = false, .name = "all_pungs", .title = PHRASE("doubles for all pungs")},
    {.value = false, .name = "seven_pairs", .title = PHRASE("doubles for seven pairs")},
    {.value = false, .name = "pure_seven_pairs", .title = PHRASE("doubles for pure seven pairs")},
    {.value = false, .name = "seven_honours", .title = PHRASE("doubles for seven honours")},
    {.value = false, .name = "unrelated", .title = PHRASE("doubles for unrelated tiles")},
    {.value = false, .name = "full_flush", .title = PHRASE("doubles for full flush")},
    {.value = false, .name = "pure_full_flush", .title = PHRASE("doubles for pure full flush")},
    {.value = false, .name = "half_flush", .title = PHRASE("doubles for half flush")},
    {.value = false, .name = "pure_half_flush", .title = PHRASE("doubles for pure half flush")},
    {.value = false, .name = "loose_honours", .title = PHRASE("doubles for loose honours")},
    {.value = false, .name = "ordered_honours", .title = PHRASE("doubles for ordered honours")},
    {.value = false, .name = "one_home", .title = PHRASE("doubles for one wildcard home")},
    {.value = false, .name = "unrelated_home", .title = PHRASE("doubles for wildcard home, unrelated")},
    {.value = false, .name = "two_home", .title = PHRASE("doubles for two wildcards home")},
    {.value = false, .name = "three_home", .title = PHRASE("doubles for three wildcards home")},
    {.value = false, .name = "wild_pair", .title = PHRASE("doubles for wildcard pair")},
    {.value = false, .name = "wild_pung", .title = PHRASE("doubles for wildcard pung")},
    {.value = false, .name = "knock", .title = PHRASE("doubles for knock")},
    {.value = false, .name = "kong_knock", .title = PHRASE("doubles for kong knock")},
    {.value = false, .name = "knock_wild", .title = PHRASE("doubles for knock on a wildcard")},
    {.value = false, .name = "three_wilds", .title = PHRASE("doubles for three wildcards")},
    {.value = false, .name = "lone_tile", .title = PHRASE("doubles for lone tile")},
    {.value = false, .name = "kong_bloom", .title = PHRASE("doubles for kong bloom")},
    {.value = false, .name = "robbed_kong", .title = PHRASE("doubles for robbing a kong")},
    {.value = false, .name = "heavenly", .title = PHRASE("doubles for heavenly win")},
    {.value = false, .name = "earthly", .title = PHRASE("doubles for earthly win")},
    {.value = false, .name = "sea_moon", .title = PHRASE("doubles for sea moon")},
    {.value = false, .name = "base", .title = PHRASE("base points")},
    {.value = false, .name = "cap", .title = PHRASE("most doubles")},
    {.value = false, .name = "dead_tiles", .title = PHRASE("tiles never drawn")},
    {.value = false, .name = "sea_tiles", .title = PHRASE("last tiles that count as sea moon")},
    {.value = true, .name = "dealer_keeps", .title = PHRASE("the dealer keeps the deal until beaten")},
    {.value = true, .name = "win_on_wild", .title = PHRASE("a discarded wildcard may be won on")},
    {.value = false, .name = "self_draw_doubles", .title = PHRASE("doubles for a self-draw")},
    {.value = false, .name = "dealer_doubles", .title = PHRASE("doubles when the dealer wins")},
    {.value = false, .name = "max_points", .title = PHRASE("most points for a hand (0 for no limit)")},
    {.value = false, .name = "min_doubles", .title = PHRASE("fewest doubles that win")},
    {.value = true, .name = "home_each", .title = PHRASE("wildcards at home count even if another stands in")},
    {.value = true, .name = "free_timeouts", .title = PHRASE("a timeout may discard any held tile")},
    {0},
};

static const char *const rank_key_titles[RANK_KEY_COUNT] = {
    [RANK_POINTS] = PHRASE("most points"),
    [RANK_WON] = PHRASE("most games won"),
    [RANK_HANDS_WON] = PHRASE("most hands won"),
    [RANK_HEAD_TO_HEAD] = PHRASE("wins less losses among those still equal"),
    [RANK_SELF_DRAWS] = PHRASE("most self-draws"),
    [RANK_BEST_DOUBLES] = PHRASE("most doubles in one hand"),
    [RANK_LOST] = PHRASE("fewest games lost"),
    [RANK_DEALT_IN] = PHRASE("fewest times dealt in"),
    [RANK_TIMEOUTS] = PHRASE("fewest timeouts"),
};

static void separate(struct page *page, bool is_first)
{
    if (!is_first)
        buffer_add_text(&page->scratch, page->wording->language == LANGUAGE_ENGLISH ? "; " : "；");
}

void v2_say_order(struct page *page, const struct table_options *options)
{
    struct rank_order order = rank_order_in_force(&options->rank_by);
    for (int i = 0; i < order.count; i++) {
        separate(page, i == 0);
        buffer_add_text(&page->scratch, translate(page->wording, rank_key_titles[order.keys[i]]));
    }
}

static void say_rule(struct page *page, const char *word, size_t length)
{
    const char *value = word + length + (word[length] == '=');
    for (const struct term *rule = rule_titles; rule->name; rule++) {
        if (!span_is((struct span){.text = word, .length = length}, rule->name))
            continue;
        buffer_add_text(&page->scratch, translate(page->wording, rule->title));
        if (!rule->value)
            buffer_printf(&page->scratch, " %ld", strtol(value, NULL, 10));
    }
}

void v2_say_rules(struct page *page, const char *described)
{
    if (!*described)
        say(&page->scratch, page->wording, "the standard rules");
    for (const char *word = described; *word; word += strspn(word, " ")) {
        separate(page, word == described);
        say_rule(page, word, strcspn(word, "="));
        word += strcspn(word, " ");
    }
}

static void say_local_time(struct page *page, const struct zone_clock *clock, struct instant time, bool with_offset)
{
    int offset = clock_offset_at(clock, time.seconds);
    struct instant_text local = instant_format((struct instant){.seconds = time.seconds + offset});
    const char *hours = strchr(local.text, 'T');
    buffer_printf(&page->scratch, "%.*s %.*s", (int)(hours - local.text), local.text, time.seconds % 60 ? 8 : 5,
                  hours + 1);
    if (with_offset)
        buffer_printf(&page->scratch, " %s", utc_offset_text(offset).text);
}

void v2_say_time(struct page *page, const struct table_options *options, struct instant time)
{
    say_local_time(page, &options->clock, time, options->clock.change_count > 0);
}

/* These times may lie outside the period that the clock covers, so each says its offset. */
static void put_time_fact(struct page *page, const struct table_options *options, const char *english,
                          struct instant time)
{
    say_local_time(page, &options->clock, time, true);
    page_put_fact(page, english);
}

static void put_zone(struct page *page, const struct table_options *options)
{
    if (!options->clock.change_count)
        buffer_printf(&page->scratch, "UTC%s ", utc_offset_text(options->clock.first_offset).text);
    if (!strchr("+-", *options->timezone))
        buffer_add_text(&page->scratch, options->timezone);
    page_put_fact(page, "Times on this page");
}

static void put_options(struct page *page, const struct table_options *options)
{
    if (options->has_from)
        put_time_fact(page, options, "Started from", options->from);
    if (options->has_to)
        put_time_fact(page, options, "Started before", options->to);
    page_put_hosts_fact(page, "Hosts in scope", &options->hosts);
    if (options->roster.count) {
        say(&page->scratch, page->wording, "as listed in the certificate");
        page_put_fact(page, "Entrants");
    }
    if (options->accept) {
        files_say_finding_titles(&page->scratch, page->words, page->wording, options->accept);
        page_put_fact(page, "Let count without a ruling");
    }
    if (options->needs_all_signatures) {
        say(&page->scratch, page->wording, "the host's and both players'");
        page_put_fact(page, "Signatures required");
    }
    if (options->has_supersedes) {
        buffer_add_text(&page->scratch, hex_of(options->supersedes, HASH_SIZE).text);
        page_put_fact(page, "Corrects the table");
    }
}

void v2_put_facts(struct page *page, const struct table *table, const struct certificate *certificate)
{
    page_put_phrase(page, "<h2>", "What was certified", "</h2>\n<dl>\n");
    put_time_fact(page, table->options, "Certified at", certificate->time);
    put_zone(page, table->options);
    files_say_treatments(&page->scratch, page->words, page->wording, table->treated);
    page_put_fact(page, "Games in scope");
    v2_say_rules(page, table->rules);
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
