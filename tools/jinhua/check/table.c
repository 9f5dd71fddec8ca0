#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/hex.h"
#include "certificate/listed_rows.h"
#include "check/checking.h"
#include "standings/words.h"

static void say_certificate(struct checking *checking, const struct certificate *certificate)
{
    const struct wording *wording = checking->call->wording;
    struct buffer *out = &checking->out;
    struct buffer options = {0};
    struct buffer safe = {0};
    struct table_options shown = certificate->options;
    shown.roster = (struct roster){0};
    struct json_writer json = json_begin(&options);
    json_put_options(&json, NULL, &shown, false);
    json_finish(&json);
    add_printable(&safe, options.data); /* whole, or a long list of hosts would hide the scope */
    say(out, wording, "Certified table %s\n", hex_of(certificate->id, HASH_SIZE).text);
    say(out, wording, "Certified at %s, when the ledger %s had size %llu\n", instant_format(certificate->time).text,
        certificate->head.name, (unsigned long long)certificate->head.size);
    say(out, wording, "Options: %s\n", safe.data);
    if (certificate->options.roster.count)
        say(out, wording, "It has a roster, which the certificate lists.\n");
    for (size_t i = 0; i < certificate->trusted.count; i++)
        say(out, wording, "Trusted host: %s\n", hex_of(certificate->trusted.keys[i], KEY_SIZE).text);
    say_other_name(checking, certificate->head.name);
    buffer_free(&safe);
    buffer_free(&options);
}

struct host_search {
    const struct trust *trust;
    struct error *error;
    bool has_stranger;
};

/* A referee's result has no host. */
static void look_for_stranger(void *context, const struct listed_row *row)
{
    struct host_search *search = context;
    const struct buffer *host = &row->fields[ROW_HOST];
    uint8_t key[KEY_SIZE];
    if (search->has_stranger || !row->counts || !host->length)
        return;
    search->has_stranger = !hex_parse(host->data, host->length, key, KEY_SIZE) || !trust_has(search->trust, key);
    if (search->has_stranger)
        error_set(search->error, "game \"%s\" counts, but you do not trust its host, %s",
                  printable(buffer_text(&row->fields[ROW_ID])).text, printable(host->data).text);
}

/* Whoever certifies also chooses whom to trust, and could add a host of their own making. */
static bool check_hosts(struct checking *checking, const struct buffer *table_json)
{
    if (!checking->trust.count || call_has(checking->call, "any-host"))
        return true;
    struct host_search search = {.trust = &checking->trust, .error = &checking->call->error};
    return listed_rows_read(table_json, look_for_stranger, &search, search.error) && !search.has_stranger;
}

/* The standings are printed, so that a reader can hold them against whatever page was handed out. */
void say_table(struct checking *checking, const struct table *table)
{
    const struct wording *wording = checking->call->wording;
    buffer_add_text(&checking->out, "\n");
    say_standings(&checking->out, wording, table->standings, table->standing_count);
    say(&checking->out, wording, "\nGames: ");
    say_treatments(&checking->out, wording, table->treated);
    buffer_add_text(&checking->out, "\n");
    say_host_signed(&checking->out, wording, table->host_signed);
}

static void say_withheld(struct checking *checking, const struct table *table)
{
    for (const struct table_game *game = table->games; game < table->games + table->game_count; game++)
        if (game->has_withheld_conflict)
            say(&checking->out, checking->call->wording,
                "On the certifier's word: game %s (%s) conflicts with other players' game, which is out of scope and is withheld.\n",
                printable(game->label->id).text, hex_of(game->summary->digest, HASH_SIZE).text);
}

static size_t count_pruned(const struct unreplayed *unreplayed)
{
    size_t pruned = 0;
    for (size_t i = 0; i < unreplayed->game_count; i++)
        pruned += !unreplayed->games[i].is_erased;
    return pruned;
}

/* This comes before the standings, which a reader would otherwise take as proven. */
static void say_unproven(struct checking *checking, const struct unreplayed *unreplayed)
{
    const struct wording *wording = checking->call->wording;
    size_t pruned = count_pruned(unreplayed);
    if (unreplayed->game_count)
        say(&checking->out, wording,
            "Games that could not be replayed: %zu. The ledger has their status and points, but not who played or how. Whoever certified this table could have given those points to other accounts, or changed whether they count, and this check would not show it.\n",
            unreplayed->game_count);
    if (pruned)
        say(&checking->out, wording,
            "Of those, said to be pruned: %zu. The ledger does not record pruning, so this can be said of any game. To be sure, ask for a bundle with their records.\n",
            pruned);
    if (unreplayed->stand_ins.length)
        say(&checking->out, wording,
            "Referees' entries that an erasure changed: %zu. The ledger has only their hashes, so their players, points and decisions are the certifier's word.\n",
            unreplayed->stand_ins.length / sizeof(uint64_t));
}

static void say_unreplayed(struct checking *checking, const struct unreplayed *unreplayed)
{
    const struct wording *wording = checking->call->wording;
    for (size_t i = 0; i < unreplayed->game_count; i++) {
        const struct summary *game = &unreplayed->games[i].summary;
        if (unreplayed->games[i].is_erased)
            say(&checking->out, wording, "Not replayed, as it was erased: game %s (%s)\n",
                printable(game->label.id).text, hex_of(game->digest, HASH_SIZE).text);
        else
            say(&checking->out, wording, "Not replayed, as it was pruned: game %s (%s)\n",
                printable(game->label.id).text, hex_of(game->digest, HASH_SIZE).text);
    }
}

/* What is left once the bundle is known to be intact: that it is the table which this reader expects. */
static bool report_bundle(struct checking *checking, const struct bundle_check *check, const uint8_t *id)
{
    if (!check_hosts(checking, &check->scan.kept[TABLE_JSON]))
        return false;
    if (id && memcmp(id, check->certificate.id, HASH_SIZE) != 0)
        return fail(&checking->call->error, "the bundle is of another table than the certificate beside it");
    say_unproven(checking, &check->scan.unreplayed);
    say_certificate(checking, &check->certificate);
    say_table(checking, &check->table);
    say_withheld(checking, &check->table);
    say_unreplayed(checking, &check->scan.unreplayed);
    return check_omissions(checking, &check->certificate, &check->scan.kept[TABLE_JSON]);
}

static bool check_and_report(struct checking *checking, struct source *bundle, const uint8_t *id)
{
    struct call *call = checking->call;
    struct bundle_check check = {.key = checking->verifier.key};
    bool holds = bundle_check_run(&check, bundle, &call->error);
    if (holds || check.is_rejudged)
        holds = report_bundle(checking, &check, id);
    if (holds && check.is_rejudged)
        say_rejudged(checking, &check);
    else if (holds && (check.scan.unreplayed.game_count || check.scan.unreplayed.stand_ins.length))
        say(&checking->out, call->wording,
            "Partly checked bundle: the other records were replayed and every proof holds, but the table is right only if the certifier's word above is true.\n");
    else if (holds)
        say(&checking->out, call->wording,
            "Good bundle: every record was replayed, every proof holds, and they give this table byte for byte.\n");
    bool passes = holds && !check.is_rejudged;
    /* Pruning leaves no leaf and the table calls such a game verified, so a pass would vouch for forged accounts. */
    if (passes && count_pruned(&check.scan.unreplayed))
        passes = fail(&call->error, "it lacks the records of pruned games; the organiser can upload them again");
    bundle_check_free(&check);
    return passes;
}

bool check_bundle(struct checking *checking, struct source *bundle)
{
    return check_and_report(checking, bundle, NULL);
}

/* Leaves table.json in `content`. */
static bool check_files(const struct certificate *certificate, const char *folder, struct buffer *content,
                        struct error *error)
{
    bool holds = true;
    for (int file = TABLE_FILE_COUNT - 1; holds && file >= TABLE_JSON; file--) {
        char *path = path_join(folder, table_file_names[file]);
        buffer_clear(content);
        holds = file_read(path, TABLE_FILE_BYTES_MAX, content, error) &&
                certificate_covers(certificate, file, content, error);
        free(path);
    }
    return holds;
}

bool check_certificate(struct checking *checking, const struct buffer *note, const char *folder, struct source *bundle)
{
    struct call *call = checking->call;
    struct certificate certificate = {0};
    struct buffer table_json = {0};
    bool holds =
        certificate_open(buffer_text(note), note->length, checking->verifier.key, &certificate, &call->error) &&
        check_files(&certificate, folder, &table_json, &call->error);
    if (holds && bundle) {
        buffer_free(&table_json);
        holds = check_and_report(checking, bundle, certificate.id);
    } else if (holds) {
        say_certificate(checking, &certificate);
        holds = check_hosts(checking, &table_json) && check_omissions(checking, &certificate, &table_json);
    }
    if (holds && !bundle)
        say(&checking->out, call->wording,
            "Good certificate: the three files are the ones that were signed. To replay the games, check the bundle.\n");
    buffer_free(&table_json);
    certificate_free(&certificate);
    return holds;
}
