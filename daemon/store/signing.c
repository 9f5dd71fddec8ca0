#include "store/signing.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"

#define CHECKPOINT_FILE "last.checkpoint"

enum { NOTE_MAX = 4096 };

/* The file is not synced, so a power cut may leave it old or unreadable. That is safe: the database is ahead of it. */
struct checkpoint checkpoint_recall(const char *folder, const struct ledger_row *ledger)
{
    char *path = path_join(folder, CHECKPOINT_FILE);
    struct buffer note = {0};
    struct error ignored = {0};
    struct checkpoint checkpoint;
    bool applies = file_read(path, NOTE_MAX, &note, &ignored) &&
                   checkpoint_open(buffer_text(&note), note.length, ledger->key, &checkpoint, &ignored) &&
                   strcmp(checkpoint.name, ledger->name) == 0;
    buffer_free(&note);
    free(path);
    return applies ? checkpoint : (struct checkpoint){0};
}

bool tree_extends(struct tree *tree, const struct checkpoint *checkpoint, struct error *error)
{
    uint64_t size = merkle_size(tree->merkle);
    if (size < checkpoint->size)
        return fail(error, "the ledger has %llu leaves, and is shorter than the checkpoint that was signed for %llu",
                    (unsigned long long)size, (unsigned long long)checkpoint->size);
    uint8_t root[HASH_SIZE];
    if (checkpoint->size && tree_root(tree, checkpoint->size, root) && memcmp(root, checkpoint->root, HASH_SIZE) != 0)
        return fail(error, "the ledger differs from the checkpoint that was signed for %llu leaves",
                    (unsigned long long)checkpoint->size);
    return true;
}

bool tree_require_extends(struct tree *tree, const struct checkpoint *checkpoint)
{
    if (!tree_extends(tree, checkpoint, &tree->error))
        sql_fail(tree->sql, STORE_UNAVAILABLE,
                 "%s, so nothing more is signed; bring the newer database back, or go on under a new ledger name with "
                 "`jinhuad backup` and `jinhuad restore`",
                 tree->error.text);
    return sql_wait(tree->sql);
}

void signing_open(struct signing *signing, const char *folder, const struct ledger_row *ledger,
                  const struct signer *signer)
{
    char *path = path_join(folder, CHECKPOINT_FILE);
    *signing = (struct signing){.notary = {ledger->name, signer}, .latest = checkpoint_recall(folder, ledger)};
    /* With PostgreSQL the folder may be a read-only mount of secrets; the checkpoint is then kept in memory alone. */
    signing->file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    pthread_mutex_init(&signing->lock, NULL);
    free(path);
}

void signing_close(struct signing *signing)
{
    if (signing->file >= 0)
        close(signing->file);
    pthread_mutex_destroy(&signing->lock);
    buffer_free(&signing->note);
}

struct checkpoint signing_begin(struct signing *signing, struct sql *sql, enum sql_access access, struct tree *tree)
{
    pthread_mutex_lock(&signing->lock);
    struct checkpoint latest = signing->latest;
    pthread_mutex_unlock(&signing->lock);

    struct ledger_row ledger;
    sql_begin(sql, access);
    if (ledger_row_read(sql, &ledger) && ledger_require_live(sql, &ledger) &&
        strcmp(ledger.name, signing->notary.name) != 0)
        sql_fail(sql, STORE_UNAVAILABLE, "the database now holds another ledger; restart the daemon");
    tree_open(tree, sql, ledger.size);
    return latest;
}

static void remember(struct signing *signing, const struct checkpoint *head, const struct buffer *note)
{
    bool is_same_length = note->length == signing->note.length;
    signing->latest = *head;
    buffer_clear(&signing->note);
    buffer_add(&signing->note, note->data, note->length);
    if (signing->file < 0)
        return;
    /* A full disk must not stop reads, and an older checkpoint in the file is only a weaker guard. */
    bool written = pwrite(signing->file, note->data, note->length, 0) == (ssize_t)note->length &&
                   (is_same_length || ftruncate(signing->file, (off_t)note->length) == 0);
    (void)written;
}

static void sign(struct signing *signing, const struct checkpoint *head, struct buffer *out)
{
    pthread_mutex_lock(&signing->lock);
    if (signing->note.length && checkpoints_equal(head, &signing->latest)) {
        buffer_add(out, signing->note.data, signing->note.length);
    } else {
        struct buffer note = {0};
        checkpoint_sign(&note, &signing->notary, head->size, head->root);
        if (head->size >= signing->latest.size)
            remember(signing, head, &note);
        buffer_add(out, note.data, note.length);
        buffer_free(&note);
    }
    pthread_mutex_unlock(&signing->lock);
}

/*
 * A commit that added leaves has waited for the standbys itself, and so has whatever was signed before. Leaves that
 * were only found in the database may be from a commit that failed while it waited.
 */
static enum store_status await_replicas(struct signing *signing, const struct tree *tree, uint64_t size,
                                        struct error *error)
{
    pthread_mutex_lock(&signing->lock);
    bool is_replicated = size > tree->opened_size || size <= signing->latest.size;
    pthread_mutex_unlock(&signing->lock);
    return is_replicated ? STORE_OK : sql_await_replicas(tree->sql, error);
}

enum store_status signing_commit(struct signing *signing, struct tree *tree, struct checkpoint *head,
                                 struct buffer *note, struct error *error)
{
    struct checkpoint reached = {.size = merkle_size(tree->merkle)};
    memcpy(reached.name, signing->notary.name, strlen(signing->notary.name));
    tree_root(tree, reached.size, reached.root);
    enum store_status status = sql_commit(tree->sql, error);
    if (status == STORE_OK)
        status = await_replicas(signing, tree, reached.size, error);
    tree_close(tree);
    if (status != STORE_OK)
        return status;
    /* Signed even if nobody wants the note, since a certificate may be about to vouch for this head. */
    struct buffer unwanted = {0};
    sign(signing, &reached, note ? note : &unwanted);
    buffer_free(&unwanted);
    if (head)
        *head = reached;
    return STORE_OK;
}
