/*
 * Signing checkpoints. The latest one is remembered, in memory and in the data folder, and a tree is signed only if it
 * extends that one. So a database that was rolled back or swapped cannot get a second history signed.
 */
#ifndef JINHUA_STORE_SIGNING_H
#define JINHUA_STORE_SIGNING_H

#include <pthread.h>

#include "store/schema.h"
#include "store/tree.h"

/* Any thread may use it. */
struct signing {
    struct notary notary;
    int file;
    pthread_mutex_t lock;
    struct checkpoint latest;
    struct buffer note; /* the latest, signed; empty until this process has signed it */
};

/* The checkpoint of this ledger that the folder remembers; of size 0 if there is none. */
struct checkpoint checkpoint_recall(const char *folder, const struct ledger_row *ledger);

/* Whether the tree extends the checkpoint. The second fails the transaction if it does not. */
bool tree_extends(struct tree *tree, const struct checkpoint *checkpoint, struct error *error);
bool tree_require_extends(struct tree *tree, const struct checkpoint *checkpoint);

/* The ledger's row and the signer must outlive it. */
void signing_open(struct signing *signing, const char *folder, const struct ledger_row *ledger,
                  const struct signer *signer);
void signing_close(struct signing *signing);

/*
 * Starts a transaction and opens its tree. The result is the latest checkpoint from before the transaction began,
 * which tree_require_extends must pass before the tree is signed.
 */
struct checkpoint signing_begin(struct signing *signing, struct sql *sql, enum sql_access access, struct tree *tree);

/*
 * Commits and closes the tree. Only once its leaves are known to be on every synchronous standby does it sign the head
 * and append the note. `head` and `note` may be NULL.
 */
enum store_status signing_commit(struct signing *signing, struct tree *tree, struct checkpoint *head,
                                 struct buffer *note, struct error *error);

#endif
