/* What the parts of `jinhua check` share. */
#ifndef JINHUA_TOOL_CHECK_CHECKING_H
#define JINHUA_TOOL_CHECK_CHECKING_H

#include "certificate/bundle_check.h"
#include "certificate/omission.h"
#include "cli/command.h"
#include "record/source.h"

struct checking {
    struct call *call;
    struct verifier verifier;
    struct trust trust;
    struct buffer out;         /* printed when the check ends */
    struct inquiry *inquiries; /* one for each receipt that was opened; a receipt is never copied, so it cannot grow */
    size_t inquiry_count;
};

/* Receipts and checkpoints travel by mail and chat: appends the text with their line ends and blank edges undone. */
void add_tidied(struct buffer *out, const char *text);

/* Opens the receipts that stand one after another in the text. */
bool open_receipts(struct checking *checking, const struct buffer *text);
void close_receipts(struct checking *checking);

void say_receipts(struct checking *checking);

/* Says how a table treats each receipt, and fails if it left one out. */
bool check_omissions(struct checking *checking, const struct certificate *certificate, const struct buffer *table_json);

/* Says so if something was signed under another name than the verifier key's. */
void say_other_name(struct checking *checking, const char *ledger);

/* The standings, and how many games have each treatment. */
void say_table(struct checking *checking, const struct table *table);

/* For a bundle that is_rejudged: what is proven, what this engine gives instead, and what that leaves open. */
void say_rejudged(struct checking *checking, const struct bundle_check *check);

/* `folder` has the table's files. With `bundle`, that is checked too, and must be the same table. */
bool check_certificate(struct checking *checking, const struct buffer *note, const char *folder, struct source *bundle);
bool check_bundle(struct checking *checking, struct source *bundle);

/* Unpacks a table's files, and no others, into an empty folder. The second removes them and the folder. */
bool zip_unpack(const char *path, const char *folder, struct error *error);
void zip_remove_unpacked(const char *folder);

#endif
