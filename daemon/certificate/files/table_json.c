/* table.json has one row a line, so that grep and diff work on it and a failed check can quote the row. */
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"
#include "certificate/files/files.h"

/* Two lines open the file. A row has two texts of 256 bytes, each of which escapes can make six times as long. */
enum { FIRST_STANDING_LINE = 3, ROW_BYTES_MAX = 4096 };

static void put_standing(struct json_writer *json, const struct vocabulary *words, const struct table *table,
                         size_t index)
{
    const struct standing *row = &table->standings[index];
    json_open_object(json, NULL);
    if (row->rank == NO_RANK)
        json_put_text(json, "rank", NULL);
    else
        json_put_integer(json, "rank", row->rank);
    json_put_text(json, "account", row->player.account);
    json_put_text(json, "name", row->player.name);
    for (const struct term *stat = words->statistics; stat->name; stat++)
        json_put_integer(json, stat->name, row->stats[stat->value]);
    if (row->adjustment)
        json_put_integer(json, "adjustment", row->adjustment);
    if (row->byes)
        json_put_integer(json, "byes", row->byes);
    if (row->is_disqualified)
        json_put_bool(json, "disqualified", true);
    json_open_array(json, "keys");
    for (size_t i = 0; i < row->key_count; i++)
        json_put_hex(json, NULL, row->keys[i], KEY_SIZE);
    json_close_array(json);
    json_close_object(json);
}

static void put_reason(struct json_writer *json, const struct vocabulary *words, const struct table_game *game)
{
    struct buffer reason = {0};
    files_say_reason(&reason, words, files_wording(words, LANGUAGE_ENGLISH), game);
    json_put_text(json, "reason", buffer_text(&reason));
    buffer_free(&reason);
    if (game->ruling || game->result)
        json_put_text(json, "referee", game->ruling ? game->ruling->ruling.referee : game->result->referee);
    json_put_terms(json, "causes", words->bars, game->bars);
    json_put_terms(json, "findings", words->findings, game->summary ? game->summary->findings : 0);
}

static void put_mark(struct json_writer *json, const char *name, bool is_set)
{
    if (is_set)
        json_put_bool(json, name, true);
}

static void put_players(struct json_writer *json, const struct player players[SEAT_COUNT])
{
    json_open_array(json, "players");
    for (int seat = 0; seat < seats_taken(players); seat++) {
        json_open_object(json, NULL);
        json_put_text(json, "account", players[seat].account);
        json_put_text(json, "name", players[seat].name);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_round(struct json_writer *json, int round)
{
    if (round)
        json_put_integer(json, "round", round);
}

static void put_forfeiters(struct json_writer *json, unsigned forfeiters)
{
    if (forfeiters == BOTH_SEATS)
        json_put_text(json, "forfeited_by", "both");
    else if (forfeiters)
        json_put_integer(json, "forfeited_by", forfeiters >> 1);
}

static void put_points(struct json_writer *json, const struct player players[SEAT_COUNT], const int64_t *points)
{
    json_open_array(json, "points");
    for (int seat = 0; seat < seats_taken(players); seat++)
        json_put_integer(json, NULL, points[seat]);
    json_close_array(json);
}

static const char *signers_of(const struct table_game *game)
{
    if (!game->summary)
        return "nobody";
    return is_host_signed(game) ? "host" : "all";
}

static void put_ending(struct json_writer *json, const struct vocabulary *words, enum ending ending)
{
    if (ending)
        json_put_text(json, "ending", term_of(words->endings, ending)->name);
    if (ending_resigner(ending) != SEAT_NONE)
        json_put_integer(json, "resigned_by", ending_resigner(ending));
}

void files_put_game(struct json_writer *json, const struct vocabulary *words, const struct table_game *game)
{
    json_open_object(json, NULL);
    json_put_text(json, "id", game->label->id);
    json_put_text(json, "treatment", term_of(words->treatments, game->treatment)->name);
    json_put_bool(json, "counts", game->points != NULL);
    if (game->points)
        put_points(json, game->players, game->points);
    else
        json_put_text(json, "points", NULL);
    put_mark(json, "erased", is_erased(game));
    put_mark(json, "forfeit", is_forfeit(game));
    put_forfeiters(json, game->forfeiters);
    put_mark(json, "bye", is_bye(game));
    put_round(json, game->round);
    put_players(json, game->players);
    json_put_text(json, "started", game->label->started);
    put_reason(json, words, game);
    if (game->summary) {
        json_put_hex(json, "digest", game->summary->digest, HASH_SIZE);
        json_put_hex(json, "host", game->summary->host, KEY_SIZE);
        put_ending(json, words, game->summary->ending);
        if (words->version > 1 && game->bars >> BAR_OTHER_RULES & 1)
            files_put_rules(json, words, game->summary->rules);
    } else {
        json_put_text(json, "digest", NULL);
        json_put_text(json, "host", NULL);
    }
    if (words->host_word)
        json_put_text(json, "signed_by", signers_of(game));
    json_close_object(json);
}

static void put_game(struct json_writer *json, const struct vocabulary *words, const struct table *table, size_t index)
{
    files_put_game(json, words, &table->games[index]);
}

/* Every ruling, result and directive has these. */
static void put_signing_off(struct json_writer *json, const char *referee, const char *token, const char *reason,
                            struct instant time)
{
    json_put_text(json, "referee", referee);
    if (token)
        json_put_text(json, "referee_token", token);
    json_put_text(json, "reason", reason);
    json_put_text(json, "time", instant_format(time).text);
}

static void put_ruling(struct json_writer *json, const struct vocabulary *words, const struct table *table,
                       size_t index)
{
    const struct ruling *ruling = &table->rulings[index]->ruling;
    const char *decision = term_of(words->decisions, ruling->decision)->name;
    json_open_object(json, NULL);
    json_put_text(json, "id", ruling->label.id);
    json_put_hex(json, "digest", ruling->digest, HASH_SIZE);
    json_put_text(json, "decision", decision);
    if (ruling->decision == DECISION_POINTS)
        json_put_pair(json, decision, ruling->points);
    else
        json_put_bool(json, decision, true);
    put_mark(json, "forfeit", ruling->is_forfeit);
    put_forfeiters(json, ruling->forfeiters);
    put_signing_off(json, ruling->referee, ruling->token, ruling->reason, ruling->time);
    json_put_hex(json, "leaf", table->rulings[index]->hash, HASH_SIZE);
    json_close_object(json);
}

static void put_result(struct json_writer *json, const struct vocabulary *words, const struct table *table,
                       size_t index)
{
    (void)words;
    const struct result *result = &table->results[index]->result;
    json_open_object(json, NULL);
    json_put_text(json, "id", result->label.id);
    json_put_text(json, "event", result->label.event);
    json_put_text(json, "started", result->label.started);
    put_players(json, result->players);
    put_points(json, result->players, result->points);
    put_mark(json, "forfeit", result->is_forfeit);
    put_forfeiters(json, result->forfeiters);
    put_round(json, result->round);
    put_mark(json, "distinct_accounts", result->has_distinct_accounts);
    put_mark(json, "replace", result->replaces_below);
    put_signing_off(json, result->referee, result->token, result->reason, result->time);
    json_put_hex(json, "leaf", table->results[index]->hash, HASH_SIZE);
    json_close_object(json);
}

void files_put_directive(struct json_writer *json, const struct directive *directive, uint64_t entry)
{
    json_put_integer(json, "entry", (int64_t)entry);
    json_put_text(json, "kind", directive_kind_names[directive->kind]);
    if (directive->account)
        json_put_text(json, "account", directive->account);
    if (directive->kind == DIRECTIVE_DISQUALIFICATION) {
        json_put_text(json, "opponents", opponents_names[directive->opponents]);
    } else if (directive->kind == DIRECTIVE_ROUND) {
        json_put_text(json, "from", instant_format(directive->from).text);
        json_put_text(json, "to", instant_format(directive->to).text);
    } else if (directive->kind != DIRECTIVE_WITHDRAWAL) {
        json_put_integer(json, "points", directive->points);
    } else if (directive->id) {
        json_put_text(json, "id", directive->id);
    } else {
        json_put_integer(json, "withdraws", (int64_t)directive->entry);
    }
    put_round(json, directive->round);
    put_signing_off(json, directive->referee, directive->token, directive->reason, directive->time);
}

static void put_directive(struct json_writer *json, const struct vocabulary *words, const struct table *table,
                          size_t index)
{
    (void)words;
    const struct listed_directive *listed = &table->directives.items[index];
    json_open_object(json, NULL);
    files_put_directive(json, &listed->entry->directive, listed->entry->index);
    json_put_bool(json, "stands", listed->state == DIRECTIVE_STANDS);
    json_put_hex(json, "leaf", listed->entry->hash, HASH_SIZE);
    json_close_object(json);
}

static void put_conflicting(struct json_writer *json, const struct vocabulary *words, const struct table *table,
                            size_t index)
{
    (void)words;
    json_open_object(json, NULL);
    json_put_text(json, "id", table->conflicting[index]->label.id);
    json_put_hex(json, "digest", table->conflicting[index]->digest, HASH_SIZE);
    json_close_object(json);
}

/* It names the game in scope, and nothing of the other. */
static void put_withheld(struct json_writer *json, const struct vocabulary *words, const struct table *table,
                         size_t index)
{
    (void)words;
    const struct summary *game = table->games[index].summary;
    json_open_object(json, NULL);
    json_put_hex(json, "against", game->digest, HASH_SIZE);
    json_put_text(json, "id", game->label.id);
    json_put_hex(json, "host", game->host, KEY_SIZE);
    json_close_object(json);
}

static bool is_held(const struct table_game *game)
{
    return game->treatment == TREATMENT_HELD;
}

static bool has_withheld_conflict(const struct table_game *game)
{
    return game->has_withheld_conflict;
}

struct section {
    const char *name;
    void (*put)(struct json_writer *json, const struct vocabulary *words, const struct table *table, size_t index);
    size_t count;
    bool (*takes)(const struct table_game *game); /* for a section of some of the games */
};

static void write_section(struct outlet *out, const struct vocabulary *words, const struct table *table,
                          struct section section)
{
    const char *comma = "";
    buffer_printf(&out->text, ",\n\"%s\":[", section.name);
    for (size_t i = 0; i < section.count; i++) {
        if (section.takes && !section.takes(&table->games[i]))
            continue;
        buffer_add_text(&out->text, comma);
        outlet_end_line(out);
        struct json_writer json = json_begin(&out->text);
        section.put(&json, words, table, i);
        json_finish(&json);
        comma = ",";
    }
    buffer_add_text(&out->text, *comma ? "\n]" : "]");
}

/* Leaves the top object open, for the sections to continue. */
static void write_opening(struct buffer *out, const struct vocabulary *words, const struct table *table)
{
    struct json_writer json = json_begin(out);
    json_open_object(&json, NULL);
    json_put_text(&json, "format", words->table_format);
    json_put_text(&json, "event", table->options->event);
    files_put_table_options(&json, words, table->options);
    files_put_rules(&json, words, table->rules);
    json_open_object(&json, "treatments");
    for (const struct term *treatment = words->treatments; treatment->name; treatment++)
        if ((treatment->value != TREATMENT_SET_ASIDE && treatment->value != TREATMENT_ERASED) ||
            table->treated[treatment->value])
            json_put_integer(&json, treatment->name, (int64_t)table->treated[treatment->value]);
    json_close_object(&json);
    if (words->host_word)
        json_put_integer(&json, "host_signed", (int64_t)table->host_signed);
    json_finish(&json);
}

void files_write_json(struct outlet *out, const struct vocabulary *words, const struct table *table, bool only_held)
{
    const struct section sections[] = {
        {.name = "standings", .put = put_standing, .count = table->standing_count},
        {.name = "games", .put = put_game, .count = table->game_count, .takes = only_held ? is_held : NULL},
        {.name = "rulings", .put = put_ruling, .count = only_held ? 0 : table->ruling_count},
        {.name = "results", .put = put_result, .count = only_held ? 0 : table->result_count},
        {.name = "conflicting", .put = put_conflicting, .count = only_held ? 0 : table->conflicting_count},
    };
    write_opening(&out->text, words, table);
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        write_section(out, words, table, sections[i]);
    if (table->directives.count)
        write_section(out, words, table,
                      (struct section){.name = "directives", .put = put_directive, .count = table->directives.count});
    if (table->withheld_conflict_count && !only_held)
        write_section(
            out, words, table,
            (struct section){
                .name = "withheld", .put = put_withheld, .count = table->game_count, .takes = has_withheld_conflict});
    buffer_add_text(&out->text, "}\n");
}

/* Reads a line of put_standing's without its keys, of which there may be any number. */
static bool read_standing(const struct vocabulary *words, struct span line, standing_visitor *visit, void *context)
{
    static const char keys[] = ",\"keys\":[";
    const char *end = memmem(line.text, line.length, keys, sizeof keys - 1);
    if (!end || end - line.text > ROW_BYTES_MAX)
        return false;
    struct error ignored = {0};
    struct buffer text = {0};
    buffer_add(&text, line.text, (size_t)(end - line.text));
    buffer_add_text(&text, "}");
    struct json_value *object = json_parse(text.data, text.length, &ignored);
    struct standing row = {.player.account = json_member_text(object, "account")};
    bool is_row = row.player.account != NULL;
    for (const struct term *stat = words->statistics; is_row && stat->name; stat++)
        is_row = json_get_integer(object, stat->name, stat->value == STAT_POINTS ? -JSON_INTEGER_MAX : 0,
                                  JSON_INTEGER_MAX, &row.stats[stat->value], &ignored);
    if (is_row)
        visit(context, &row);
    json_free(object);
    buffer_free(&text);
    return is_row;
}

void files_read_standings(const struct vocabulary *words, struct span table_json, standing_visitor *visit,
                          void *context)
{
    struct span line;
    for (int number = 1; take_line(&table_json, &line); number++)
        if (number >= FIRST_STANDING_LINE && !read_standing(words, line, visit, context))
            return;
}

/* No other row starts as put_withheld's do, and text within a row has no line break. */
void files_read_withheld(struct span table_json, struct buffer *digests)
{
    uint8_t digest[HASH_SIZE];
    for (struct span line; take_line(&table_json, &line);) {
        if (!take_prefix(&line, "{\"against\":\"") || line.length < 2 * sizeof digest)
            continue;
        if (hex_parse(line.text, 2 * sizeof digest, digest, sizeof digest))
            buffer_add(digests, digest, sizeof digest);
    }
}
