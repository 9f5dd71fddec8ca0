#include "standings/table_json.h"

#include "base/memory.h"
#include "ledger/entry_json.h"
#include "standings/words.h"

#define TABLE_FORMAT "jinhua-table/1"

static void put_standing(struct json_writer *json, const struct table *table, size_t index)
{
    const struct standing *row = &table->standings[index];
    json_open_object(json, NULL);
    json_put_integer(json, "rank", row->rank);
    json_put_text(json, "account", row->player.account);
    json_put_text(json, "name", row->player.name);
    for (int stat = 0; stat < STAT_COUNT; stat++)
        json_put_integer(json, stat_table[stat].name, row->stats[stat]);
    json_open_array(json, "keys");
    for (size_t i = 0; i < row->key_count; i++)
        json_put_hex(json, NULL, row->keys[i], KEY_SIZE);
    json_close_array(json);
    json_close_object(json);
}

static void put_reason(struct json_writer *json, const struct table_game *game)
{
    struct buffer reason = {0};
    say_reason(&reason, NULL, game);
    json_put_text(json, "reason", buffer_text(&reason));
    buffer_free(&reason);
    if (game->ruling || game->result)
        json_put_text(json, "referee", game->ruling ? game->ruling->ruling.referee : game->result->referee);
    json_open_array(json, "causes");
    for (int bar = 0; bar < BAR_COUNT; bar++)
        if (game->bars >> bar & 1)
            json_put_text(json, NULL, bar_names[bar]);
    json_close_array(json);
    json_put_finding_names(json, "findings", game->summary ? game->summary->findings : 0);
}

void json_put_table_game(struct json_writer *json, const struct table_game *game)
{
    json_open_object(json, NULL);
    json_put_text(json, "id", game->label->id);
    json_put_text(json, "treatment", treatment_names[game->treatment]);
    json_put_bool(json, "counts", game->points != NULL);
    if (game->points)
        json_put_pair(json, "points", game->points);
    else
        json_put_text(json, "points", NULL);
    json_put_players(json, game->players);
    json_put_text(json, "started", game->label->started);
    put_reason(json, game);
    if (game->summary) {
        json_put_hex(json, "digest", game->summary->digest, HASH_SIZE);
        json_put_hex(json, "host", game->summary->host, KEY_SIZE);
    } else {
        json_put_text(json, "digest", NULL);
        json_put_text(json, "host", NULL);
    }
    json_close_object(json);
}

static void put_game(struct json_writer *json, const struct table *table, size_t index)
{
    json_put_table_game(json, &table->games[index]);
}

static void put_ruling(struct json_writer *json, const struct table *table, size_t index)
{
    json_open_object(json, NULL);
    json_put_ruling_members(json, &table->rulings[index]->ruling);
    json_put_hex(json, "leaf", table->rulings[index]->hash, HASH_SIZE);
    json_close_object(json);
}

static void put_result(struct json_writer *json, const struct table *table, size_t index)
{
    const struct result_evidence *item = table->results[index];
    json_open_object(json, NULL);
    json_put_result_members(json, &item->result);
    json_put_text(json, "time", instant_format(item->result.time).text);
    json_put_hex(json, "leaf", item->hash, HASH_SIZE);
    json_close_object(json);
}

static void put_conflicting(struct json_writer *json, const struct table *table, size_t index)
{
    json_open_object(json, NULL);
    json_put_text(json, "id", table->conflicting[index]->label.id);
    json_put_hex(json, "digest", table->conflicting[index]->digest, HASH_SIZE);
    json_close_object(json);
}

struct section {
    const char *name;
    void (*put)(struct json_writer *json, const struct table *table, size_t index);
    size_t count;
    bool only_held;
};

static void write_section(struct outlet *out, const struct table *table, struct section section)
{
    const char *comma = "";
    buffer_printf(&out->text, ",\n\"%s\":[", section.name);
    for (size_t i = 0; i < section.count; i++) {
        if (section.only_held && table->games[i].treatment != TREATMENT_HELD)
            continue;
        buffer_add_text(&out->text, comma);
        outlet_end_line(out);
        struct json_writer json = json_begin(&out->text);
        section.put(&json, table, i);
        json_finish(&json);
        comma = ",";
    }
    buffer_add_text(&out->text, *comma ? "\n]" : "]");
}

/* Leaves the top object open, for the sections to continue. */
static void write_opening(struct buffer *out, const struct table *table)
{
    struct json_writer json = json_begin(out);
    json_open_object(&json, NULL);
    json_put_text(&json, "format", TABLE_FORMAT);
    json_put_text(&json, "event", table->options->event);
    json_put_options(&json, "options", table->options, false);
    json_put_described_rules(&json, "rules", table->rules);
    json_open_object(&json, "treatments");
    for (int treatment = 0; treatment < TREATMENT_COUNT; treatment++)
        json_put_integer(&json, treatment_names[treatment], (int64_t)table->treated[treatment]);
    json_close_object(&json);
    json_finish(&json);
}

void table_write_json(struct outlet *out, const struct table *table, bool only_held)
{
    const struct section sections[] = {
        {.name = "standings", .put = put_standing, .count = table->standing_count},
        {.name = "games", .put = put_game, .count = table->game_count, .only_held = only_held},
        {.name = "rulings", .put = put_ruling, .count = only_held ? 0 : table->ruling_count},
        {.name = "results", .put = put_result, .count = only_held ? 0 : table->result_count},
        {.name = "conflicting", .put = put_conflicting, .count = only_held ? 0 : table->conflicting_count},
    };
    write_opening(&out->text, table);
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        write_section(out, table, sections[i]);
    buffer_add_text(&out->text, "}\n");
}
