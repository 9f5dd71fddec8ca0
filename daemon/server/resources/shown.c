#include "server/resources/shown.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"
#include "certificate/layout.h"
#include "store/tables.h"

enum { STATE_HASH_SIZE = 8, CHANGES_LISTED_MAX = 100 };

static void add_text(struct hasher *hasher, const char *text)
{
    hasher_add(hasher, text, strlen(text) + 1);
}

static void add_game(struct hasher *hasher, const struct table *table, size_t index)
{
    const struct table_game *game = &table->games[index];
    const int64_t numbers[] = {game->treatment, game->bars, game->ruling ? (int64_t)game->ruling->index : -1,
                               game->points ? game->points[0] : 0, game->points ? game->points[1] : 0};
    hasher_add(hasher, numbers, sizeof numbers);
    if (game->summary) {
        hasher_add(hasher, game->summary->digest, HASH_SIZE);
        return;
    }
    struct buffer leaf = {0};
    leaf_write_result(&leaf, game->result);
    hasher_add(hasher, leaf.data, leaf.length);
    buffer_free(&leaf);
}

static void add_standing(struct hasher *hasher, const struct table *table, size_t index)
{
    const struct standing *row = &table->standings[index];
    const int64_t numbers[] = {row->rank, row->stats[STAT_POINTS], row->stats[STAT_GAMES], row->stats[STAT_WON]};
    hasher_add(hasher, numbers, sizeof numbers);
    add_text(hasher, row->player.account);
}

struct table_state table_state_of(const struct current_table *current)
{
    const struct table *table = &current->table;
    struct hasher hasher;
    uint8_t hash[HASH_SIZE];
    hasher_begin(&hasher);
    for (size_t i = 0; i < table->leaf_count; i++)
        hasher_add(&hasher, &table->leaves[i], sizeof *table->leaves);
    for (size_t i = 0; i < table->game_count; i++)
        add_game(&hasher, table, i);
    for (size_t i = 0; i < table->standing_count; i++)
        add_standing(&hasher, table, i);
    hasher_finish(&hasher, hash);
    struct table_state state;
    snprintf(state.text, sizeof state.text, "%llu-%.16s", (unsigned long long)current->head.size,
             hex_of(hash, STATE_HASH_SIZE).text);
    return state;
}

bool request_shown(struct request *request, struct shown *shown)
{
    enum { SIZE_DIGITS_MAX = 18 };
    *shown = (struct shown){.text = query_value(&request->query, "shown")};
    if (!shown->text)
        return true;
    size_t digits = strspn(shown->text, "0123456789");
    const char *rest = shown->text + digits;
    uint8_t hash[STATE_HASH_SIZE];
    bool ends_well = !*rest || (*rest == '-' && hex_parse(rest + 1, strlen(rest + 1), hash, sizeof hash));
    if (!digits || digits > SIZE_DIGITS_MAX || !ends_well)
        return reply_problem(request, HTTP_400_BAD_REQUEST,
                             "shown: expected the state that came with the standings, found \"%s\"",
                             printable(shown->text).text);
    shown->size = strtoull(shown->text, NULL, 10);
    return true;
}

bool request_table_then(struct request *request, const struct shown *shown, const struct current_table *now,
                        struct current_table *then)
{
    const struct table_options *options = now->table.options;
    struct error *error = &request->error;
    then->head = now->head;
    if (shown->size < now->head.size)
        then->head.size = shown->size;
    if (!request_check_store(request,
                             store_evidence(request->reader, options->event, then->head.size, &then->evidence, error)))
        return false;
    if (!table_make(&then->evidence, options, &request->config->trust, &then->table, error))
        return reply_error(request, HTTP_422_UNPROCESSABLE);
    return true;
}

bool was_shown(const struct shown *shown, const struct current_table *current)
{
    const char *hash = strchr(shown->text, '-');
    struct table_state state = table_state_of(current);
    return hash ? strcmp(hash, strchr(state.text, '-')) == 0 : shown->size == current->head.size;
}

static void put_game(struct json_writer *json, const struct table *table, size_t index)
{
    files_put_game(json, layout_latest()->words, &table->games[index]);
}

static void put_standing(struct json_writer *json, const struct table *table, size_t index)
{
    const struct standing *row = &table->standings[index];
    json_open_object(json, NULL);
    json_put_integer(json, "rank", row->rank);
    json_put_text(json, "account", row->player.account);
    json_put_text(json, "name", row->player.name);
    json_put_integer(json, "points", row->stats[STAT_POINTS]);
    json_close_object(json);
}

static size_t count_games(const struct table *table)
{
    return table->game_count;
}

static size_t count_standings(const struct table *table)
{
    return table->standing_count;
}

static const struct section {
    const char *name;
    size_t (*count)(const struct table *table);
    void (*add)(struct hasher *hasher, const struct table *table, size_t index);
    void (*put)(struct json_writer *json, const struct table *table, size_t index);
} sections[] = {
    {.name = "standings", .count = count_standings, .add = add_standing, .put = put_standing},
    {.name = "games", .count = count_games, .add = add_game, .put = put_game},
};

static void hash_row(const struct section *section, const struct table *table, size_t index, uint8_t hash[HASH_SIZE])
{
    struct hasher hasher;
    hasher_begin(&hasher);
    section->add(&hasher, table, index);
    hasher_finish(&hasher, hash);
}

static int compare_hashes(const void *a, const void *b)
{
    return memcmp(a, b, HASH_SIZE);
}

static void put_rows_not_in(struct json_writer *json, const struct section *section, const struct table *table,
                            const struct table *other)
{
    size_t count = section->count(other);
    uint8_t(*hashes)[HASH_SIZE] = allocate(count + 1, HASH_SIZE);
    for (size_t i = 0; i < count; i++)
        hash_row(section, other, i, hashes[i]);
    qsort(hashes, count, HASH_SIZE, compare_hashes);
    json_open_array(json, section->name);
    for (size_t i = 0, listed = 0; i < section->count(table) && listed < CHANGES_LISTED_MAX; i++) {
        uint8_t hash[HASH_SIZE];
        hash_row(section, table, i, hash);
        if (bsearch(hash, hashes, count, HASH_SIZE, compare_hashes))
            continue;
        section->put(json, table, i);
        listed++;
    }
    json_close_array(json);
    free(hashes);
}

static void put_side(struct json_writer *json, const char *name, const struct table *table, const struct table *other)
{
    json_open_object(json, name);
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        put_rows_not_in(json, &sections[i], table, other);
    json_close_object(json);
}

void write_changes(struct buffer *out, const struct current_table *then, const struct current_table *now)
{
    struct json_writer json = json_begin(out);
    json_open_object(&json, NULL);
    json_put_text(&json, "state", table_state_of(now).text);
    put_side(&json, "before", &then->table, &now->table);
    put_side(&json, "now", &now->table, &then->table);
    json_close_object(&json);
    json_finish(&json);
}
