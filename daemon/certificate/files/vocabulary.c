#include "certificate/files/vocabulary.h"

#include <assert.h>
#include <string.h>

#include "base/memory.h"

const struct term *term_of(const struct term *list, int value)
{
    while (list->name && list->value != value)
        list++;
    assert(list->name);
    return list;
}

static bool is_in(uint32_t set, const struct term *term)
{
    return set >> term->value & 1;
}

static bool terms_name_all(const struct term *list, uint32_t set)
{
    for (; list->name; list++)
        set &= ~(UINT32_C(1) << list->value);
    return set == 0;
}

void json_put_terms(struct json_writer *json, const char *name, const struct term *list, uint32_t set)
{
    json_open_array(json, name);
    for (; list->name; list++)
        if (is_in(set, list))
            json_put_text(json, NULL, list->name);
    json_close_array(json);
}

const struct wording *files_wording(const struct vocabulary *words, enum language language)
{
    for (size_t i = 0; i < COUNT_OF(words->languages); i++)
        if (words->languages[i].tag && words->languages[i].language == language)
            return &words->languages[i];
    return &words->languages[0];
}

static const char *semicolon(const struct wording *wording)
{
    return wording->language == LANGUAGE_ENGLISH ? "; " : "；";
}

void files_say_finding_titles(struct buffer *out, const struct vocabulary *words, const struct wording *wording,
                              uint32_t findings)
{
    const char *between = "";
    for (const struct term *finding = words->findings; finding->name; finding++) {
        if (!is_in(findings, finding))
            continue;
        buffer_printf(out, "%s%s", between,
                      wording && finding->title ? translate(wording, finding->title) : finding->name);
        between = ", ";
    }
}

void files_say_findings(struct buffer *out, const struct vocabulary *words, uint32_t findings)
{
    files_say_finding_titles(out, words, NULL, findings);
}

static void say_codes(struct buffer *out, const struct vocabulary *words, const struct wording *wording,
                      uint32_t findings)
{
    buffer_add_text(out, " (");
    files_say_finding_titles(out, words, wording, findings);
    buffer_add_text(out, ")");
}

void files_say_bars(struct buffer *out, const struct vocabulary *words, const struct wording *wording, uint32_t bars,
                    uint32_t findings)
{
    const char *between = "";
    for (const struct term *bar = words->bars; bar->name; bar++) {
        if (!is_in(bars, bar))
            continue;
        buffer_printf(out, "%s%s", between, translate(wording, bar->title));
        if (bar->value == BAR_FINDINGS && findings)
            say_codes(out, words, wording, findings);
        between = semicolon(wording);
    }
}

void files_say_reason(struct buffer *out, const struct vocabulary *words, const struct wording *wording,
                      const struct table_game *game)
{
    bool is_kept_out = game->treatment == TREATMENT_HELD || game->treatment == TREATMENT_SET_ASIDE;
    if (is_kept_out && (game->result || game->ruling)) {
        files_say_bars(out, words, wording, game->bars, 0);
    } else if (game->ruling || game->result) {
        buffer_add_text(out, game->ruling ? game->ruling->ruling.reason : game->result->reason);
    } else if (game->treatment == TREATMENT_ERASED) {
        buffer_add_text(out, translate(wording, words->why_erased));
    } else if (game->treatment == TREATMENT_REPLACED) {
        buffer_add_text(out, translate(wording, words->why_replaced));
    } else if (game->bars) {
        files_say_bars(out, words, wording, game->bars, game->summary->findings);
    } else if (game->summary->findings) {
        buffer_add_text(out, translate(wording, words->why_recomputed));
        say_codes(out, words, wording, game->summary->findings);
    } else {
        buffer_add_text(out, translate(wording, words->why_verified));
    }
    if (game->summary && game->summary->ending && !game->ruling)
        buffer_printf(out, "%s%s", semicolon(wording),
                      translate(wording, term_of(words->endings, game->summary->ending)->title));
    if (is_host_signed(game) && !game->ruling)
        buffer_printf(out, "%s%s", semicolon(wording), translate(wording, words->host_word));
}

/* The page has them from the last to the first, so that the verified games lead. */
void files_say_treatments(struct buffer *out, const struct vocabulary *words, const struct wording *wording,
                          const size_t treated[TREATMENT_COUNT])
{
    const char *between = "";
    const struct term *treatment = words->treatments;
    while (treatment->name)
        treatment++;
    while (treatment > words->treatments) {
        treatment--;
        if (!treated[treatment->value])
            continue;
        buffer_printf(out, "%s%s %zu", between, translate(wording, treatment->title), treated[treatment->value]);
        between = semicolon(wording);
    }
    buffer_add_text(out, *between ? "" : "0");
}

/* The word "name=value" in the text, or NULL. */
static const char *find_rule(const char *described, const char *name)
{
    size_t length = strlen(name);
    for (const char *word = described; *word; word += strspn(word, " ")) {
        if (strncmp(word, name, length) == 0 && word[length] == '=')
            return word;
        word += strcspn(word, " ");
    }
    return NULL;
}

void files_say_rules(struct buffer *out, const struct vocabulary *words, const char *described)
{
    const char *between = "";
    for (const char *const *name = words->rules; *name; name++) {
        const char *word = find_rule(described, *name);
        if (!word)
            continue;
        buffer_printf(out, "%s%.*s", between, (int)strcspn(word, " "), word);
        between = " ";
    }
}

static bool knows_rules(const struct vocabulary *words, const char *described)
{
    struct buffer known = {0};
    files_say_rules(&known, words, described);
    bool is_all = known.length == strlen(described);
    buffer_free(&known);
    return is_all;
}

static bool has_marked_leaf(const struct table *table)
{
    bool has_one = false;
    for (size_t i = 0; i < table->ruling_count; i++)
        has_one |= ruling_is_marked(&table->rulings[i]->ruling);
    for (size_t i = 0; i < table->result_count; i++)
        has_one |= result_is_marked(&table->results[i]->result);
    return has_one;
}

/* A later release may bring new rules, findings, treatments and kinds of leaf. None may count here unseen. */
bool files_can_show(const struct vocabulary *words, const struct table *table)
{
    if (words->version == 1 && (has_marked_leaf(table) || table->withheld_conflict_count || table->directives.count))
        return false;
    size_t leaves_shown =
        table->conflicting_count + table->ruling_count + table->result_count + table->directives.count;
    uint32_t treatments = 0;
    uint32_t bars = 0;
    uint32_t findings = table->options->accept;
    for (const struct table_game *game = table->games; game < table->games + table->game_count; game++) {
        treatments |= UINT32_C(1) << game->treatment;
        bars |= game->bars;
        if (is_host_signed(game) && !words->host_word)
            return false;
        if (game->summary && game->summary->ending && !words->endings)
            return false;
        if (game->summary) {
            findings |= game->summary->findings;
            leaves_shown++;
        }
    }
    return leaves_shown >= table->leaf_count && terms_name_all(words->treatments, treatments) &&
           terms_name_all(words->bars, bars) && terms_name_all(words->findings, findings) &&
           knows_rules(words, table->rules);
}

int files_treatment_named(const struct vocabulary *words, struct span name)
{
    for (const struct term *treatment = words->treatments; treatment->name; treatment++)
        if (span_is(name, treatment->name))
            return treatment->value;
    return -1;
}
