/*
 * Opening a store. A first start writes the key under another name, commits the database with its public half, and
 * only then names it daemon.key. So a crash at any point is taken up again, and a daemon.key with no store, or a store
 * with no key, always means that something was lost.
 */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "store/damage.h"
#include "store/folder.h"
#include "store/handle.h"
#include "store/upgrade/conversion.h"

#define NEW_KEY_FILE KEY_FILE ".new"

struct store_options store_location(const struct store *store)
{
    return (struct store_options){.folder = store->folder, .database = store->database};
}

static bool refuse_key_alone(const struct store *store, struct error *error)
{
    if (store->database)
        return fail(error,
                    "%s has a " KEY_FILE ", but the database holds no store; check the URL, or fill the database with "
                    "`jinhuad migrate` or `jinhuad restore`, or start a new ledger in an empty folder",
                    printable(store->folder).text);
    return fail(error,
                "%s has a " KEY_FILE " but no store; give --database if the store is in PostgreSQL, or use "
                "`jinhuad restore`, or start a new ledger in an empty folder",
                printable(store->folder).text);
}

static bool make_key(struct store *store, struct error *error)
{
    char *path = path_join(store->folder, NEW_KEY_FILE);
    store->signer = signer_generate();
    bool saved = signer_save(store->signer, path, error);
    free(path);
    return saved;
}

static bool name_key(const struct store *store, struct error *error)
{
    char *draft = path_join(store->folder, NEW_KEY_FILE);
    char *path = path_join(store->folder, KEY_FILE);
    bool named = (rename(draft, path) == 0 && file_sync_parent(path)) || file_failed(path, error);
    free(draft);
    free(path);
    return named;
}

static bool find_key(struct store *store, struct error *error)
{
    bool has_store = store->ledger.version > 0;
    bool has_key = folder_has(store->folder, KEY_FILE);
    if (has_key && !has_store)
        return refuse_key_alone(store, error);
    if (has_key || folder_has(store->folder, NEW_KEY_FILE)) {
        store->signer = folder_load_key(store->folder, has_key ? KEY_FILE : NEW_KEY_FILE, error);
        return store->signer != NULL;
    }
    if (has_store)
        return fail(error, "the store exists, but %s has no " KEY_FILE "; copy the store's own key there",
                    printable(store->folder).text);
    return make_key(store, error);
}

/* Under the write lock, so that of several daemons one makes or upgrades the tables, and the others find them. */
static bool prepare_database(struct store *store, struct error *error)
{
    struct sql *sql = store->writer;
    struct ledger_row *ledger = &store->ledger;
    sql_begin(sql, SQL_WRITE);
    if (ledger_row_find(sql, ledger) && ledger_require_live(sql, ledger) && !find_key(store, error))
        sql_fail(sql, STORE_UNAVAILABLE, "%s", error->text);
    if (sql_wait(sql) && !ledger->version) {
        ledger_choose_name(ledger);
        memcpy(ledger->key, signer_key(store->signer), KEY_SIZE);
    }
    if (sql_wait(sql) && ledger_require_key(sql, ledger, store->signer))
        schema_upgrade(sql, ledger, SCHEMA_VERSION);
    require_sound_name(sql, ledger->name);
    return sql_commit(sql, error) == STORE_OK;
}

static bool open_database(struct store *store, struct error *error)
{
    struct store_options options = store_location(store);
    if (!store->database && folder_has(store->folder, KEY_FILE) && !folder_has(store->folder, DATABASE_FILE))
        return refuse_key_alone(store, error);
    return folder_make_database(&options, error) && prepare_database(store, error) &&
           (folder_has(store->folder, KEY_FILE) || name_key(store, error));
}

static bool begin_signing(struct store *store, struct error *error)
{
    signing_open(&store->signing, store->folder, &store->ledger, store->signer);
    struct tree tree;
    struct checkpoint latest = signing_begin(&store->signing, store->writer, SQL_READ, &tree);
    tree_require_extends(&tree, &latest);
    return signing_commit(&store->signing, &tree, NULL, NULL, error) == STORE_OK;
}

static bool start(struct store *store, struct error *error)
{
    struct store_options options = store_location(store);
    store->writer = folder_connect(&options, SQL_WRITE, error);
    if (!store->writer || !folder_make(store->folder, error))
        return false;
    store->lock = folder_lock(&options, error);
    if (store->lock < 0 || !open_database(store, error))
        return false;
    if (!convert_verdicts(store->writer, error))
        return false;
    sql_expect_quick_answers(store->writer);
    store->admin_token = folder_load_token(store->folder, error);
    return store->admin_token && begin_signing(store, error);
}

struct store *store_open(const struct store_options *options, struct error *error)
{
    struct store *store = allocate(1, sizeof *store);
    store->folder = copy_text(options->folder);
    store->database = uses_postgres(options) ? copy_text(options->database) : NULL;
    store->lock = -1;
    if (start(store, error))
        return store;
    store_close(store);
    return NULL;
}

void store_close(struct store *store)
{
    if (!store)
        return;
    sql_close(store->writer);
    if (store->signing.notary.signer)
        signing_close(&store->signing);
    if (store->lock >= 0)
        close(store->lock);
    if (store->signer)
        signer_free(store->signer);
    free(store->admin_token);
    free(store->database);
    free(store->folder);
    free(store);
}

const char *store_admin_token(const struct store *store)
{
    return store->admin_token;
}

const char *store_ledger_name(const struct store *store)
{
    return store->ledger.name;
}

const struct signer *store_signer(const struct store *store)
{
    return store->signer;
}

struct store_reader *store_reader_open(struct store *store)
{
    struct store_options options = store_location(store);
    struct error impossible = {0}; /* the writer has the same URL */
    struct store_reader *reader = allocate(1, sizeof *reader);
    *reader = (struct store_reader){.store = store, .sql = must_exist(folder_connect(&options, SQL_READ, &impossible))};
    sql_expect_quick_answers(reader->sql);
    return reader;
}

void store_reader_close(struct store_reader *reader)
{
    if (reader)
        sql_close(reader->sql);
    free(reader);
}
