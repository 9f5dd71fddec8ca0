#include "store/folder.h"
#include "store/handle.h"
#include "store/upkeep.h"
#include "store/upkeep/replay.h"
#include "store/writing/write.h"

enum { GAMES_PER_COMMIT = 1000 };

struct reverify {
    struct reverify_report *report;
    struct store_write *write;
};

/* Damage is no ground for a new verdict, and an older engine must not overrule a newer one. */
static void note_game(void *context, const struct stored_replay *replay)
{
    struct reverify *reverify = context;
    struct reverify_report *report = reverify->report;
    report->games++;
    report->removed += replay->outcome == REPLAY_PRUNED || replay->outcome == REPLAY_ERASED;
    if (replay->outcome == REPLAY_DAMAGED) {
        report->damaged++;
        report->on_damage(replay->damage.text);
    } else if (replay->outcome == REPLAY_DIFFERS && replay->stored_engine <= ENGINE_REVISION) {
        report->changed++;
        store_write_correction(reverify->write, &replay->record, &replay->verdict);
        report->on_change(&replay->record, &replay->verdict, replay->stored_status);
    }
}

static bool commit_corrections(struct store *store, struct store_write *write, struct error *error)
{
    if (!store_write_count(write))
        return true;
    store_commit(store, &write, 1);
    enum store_status status = store_write_status(write, error);
    if (status == STORE_NOT_FOUND)
        return fail(error, "a game is missing from the store's index; run `jinhuad fsck`");
    return status == STORE_OK;
}

static bool reverify_games(struct store *store, struct reverify_report *report, struct error *error)
{
    struct reverify reverify = {.report = report};
    struct stored_replay replay = {.visit = note_game, .context = &reverify, .has_checksums = true};
    bool is_sound = true;
    for (bool has_more = true; has_more && is_sound;) {
        reverify.write = store_write_new();
        sql_begin(store->writer, SQL_READ);
        has_more = replay_stored_games(store->writer, &replay, GAMES_PER_COMMIT);
        is_sound = sql_commit(store->writer, error) == STORE_OK && commit_corrections(store, reverify.write, error);
        store_write_free(reverify.write);
    }
    stored_replay_free(&replay);
    return is_sound;
}

bool store_reverify(const struct store_options *options, struct reverify_report *report, struct error *error)
{
    if (!folder_has(options->folder, KEY_FILE))
        return fail(error, "%s holds no store: it has no " KEY_FILE, printable(options->folder).text);
    struct store *store = store_open(options, error);
    bool is_done = store && reverify_games(store, report, error);
    store_close(store);
    return is_done;
}
