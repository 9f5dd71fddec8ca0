#include "certificate/v1/layout.h"

#include <string.h>

#include "certificate/v1/files.h"
#include "certificate/v1/words.h"

static bool knows_rules(const char *described)
{
    struct buffer known = {0};
    v1_say_rules(&known, described);
    bool is_all = known.length == strlen(described);
    buffer_free(&known);
    return is_all;
}

/* A later release may bring new rules, findings, treatments and kinds of leaf. None may count here unseen. */
static bool can_show(const struct table *table)
{
    size_t leaves_shown = table->conflicting_count + table->ruling_count + table->result_count;
    uint32_t treatments = 0;
    uint32_t bars = 0;
    uint32_t findings = table->options->accept;
    for (const struct table_game *game = table->games; game < table->games + table->game_count; game++) {
        treatments |= UINT32_C(1) << game->treatment;
        bars |= game->bars;
        if (game->summary) {
            findings |= game->summary->findings;
            leaves_shown++;
        }
    }
    return leaves_shown >= table->leaf_count && v1_names_all(v1_treatments, treatments) &&
           v1_names_all(v1_bars, bars) && v1_names_all(v1_findings, findings) && knows_rules(table->rules);
}

static int treatment_named(struct span name)
{
    for (const struct v1_term *treatment = v1_treatments; treatment->name; treatment++)
        if (span_is(name, treatment->name))
            return treatment->value;
    return -1;
}

const struct layout v1_layout = {
    .format = "jinhua-certificate/1",
    .put_options = v1_put_all_options,
    .read_options = v1_read_options,
    .can_show = can_show,
    .write = {[TABLE_JSON] = v1_write_json, [TABLE_CSV] = v1_write_csv, [TABLE_HTML] = v1_write_html},
    .read_standings = v1_read_standings,
    .treatment_named = treatment_named,
};
