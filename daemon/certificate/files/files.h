/*
 * The writers that all versions of a table share. They spell only what a version's vocabulary gives them, and what
 * standards fix. Tables that people hold are checked against their output, so a new member is written only for a table
 * that no released version can show, or for a vocabulary that asks for it.
 */
#ifndef JINHUA_CERTIFICATE_FILES_FILES_H
#define JINHUA_CERTIFICATE_FILES_FILES_H

#include "base/outlet.h"
#include "certificate/files/vocabulary.h"

/* With `only_held`, it lists just the held games and no history. */
void files_write_json(struct outlet *out, const struct vocabulary *words, const struct table *table, bool only_held);
void files_put_game(struct json_writer *json, const struct vocabulary *words, const struct table_game *game);

/* Into an object that the caller opens and closes. `entry` is its index in the ledger. */
void files_put_directive(struct json_writer *json, const struct directive *directive, uint64_t entry);

void files_write_csv(struct outlet *out, const struct vocabulary *words, const struct table *table);

/* Appends one quoted cell, which a spreadsheet will not take for a formula. */
void files_write_csv_text(struct buffer *out, const char *text);

typedef void standing_visitor(void *context, const struct standing *row);

/* Gives the account and the statistics of each standings row in a table.json, as far as it is well formed. */
void files_read_standings(const struct vocabulary *words, struct span table_json, standing_visitor *visit,
                          void *context);

/* Appends the digest of each game that, as a table.json says, conflicts with a withheld one. */
void files_read_withheld(struct span table_json, struct buffer *digests);

/* The options as a certificate has them. table.json has only those that change the table. */
void files_put_all_options(struct json_writer *json, const struct vocabulary *words,
                           const struct table_options *options);
void files_put_table_options(struct json_writer *json, const struct vocabulary *words,
                             const struct table_options *options);

/* Refuses an option that the version lacks. Such an option stays zero, which is how that version counted. */
bool files_read_options(const struct vocabulary *words, const struct json_value *object, struct table_options *options,
                        struct error *error);

/* The member `rules`, from the text of rules_describe. */
void files_put_rules(struct json_writer *json, const struct vocabulary *words, const char *described);

#endif
