/* The names and phrases of one version of a table's files, in the order in which the files have them. */
#ifndef JINHUA_CERTIFICATE_FILES_VOCABULARY_H
#define JINHUA_CERTIFICATE_FILES_VOCABULARY_H

#include "ledger/lines.h"
#include "standings/table.h"

struct term {
    int value; /* in today's enum, which may be numbered otherwise and have more */
    const char *name;
    const char *title; /* a phrase to translate, where the page shows one */
};

/* Each list ends with NULL, or with a term that has no name. */
struct vocabulary {
    int version;
    const char *table_format;
    const char *const *options; /* those that a certificate may have */
    const struct term *statistics, *treatments, *bars, *findings, *decisions;
    const struct term *endings; /* NULL in a version that has none */
    const char *const *rules;
    const char *why_erased, *why_replaced, *why_recomputed, *why_verified;
    const char *host_word; /* what is said of a host-signed game; NULL in a version that has none, and no signed_by */
    struct wording languages[LANGUAGE_COUNT]; /* English first */
};

/* The list must have the value. */
const struct term *term_of(const struct term *list, int value);

/* In a set, bit n stands for the value n. */
void json_put_terms(struct json_writer *json, const char *name, const struct term *list, uint32_t set);

/* Whether the version has a place for all that the table rests on. The writers rely on it. */
bool files_can_show(const struct vocabulary *words, const struct table *table);

/* The treatment that has this name in table.json, or -1. */
int files_treatment_named(const struct vocabulary *words, struct span name);

/* With the version's own translations. */
const struct wording *files_wording(const struct vocabulary *words, enum language language);

void files_say_findings(struct buffer *out, const struct vocabulary *words, uint32_t findings);

/* In words, if the version has them. */
void files_say_finding_titles(struct buffer *out, const struct vocabulary *words, const struct wording *wording,
                              uint32_t findings);
void files_say_bars(struct buffer *out, const struct vocabulary *words, const struct wording *wording, uint32_t bars,
                    uint32_t findings);
void files_say_reason(struct buffer *out, const struct vocabulary *words, const struct wording *wording,
                      const struct table_game *game);
void files_say_treatments(struct buffer *out, const struct vocabulary *words, const struct wording *wording,
                          const size_t treated[TREATMENT_COUNT]);

/* Picks the version's rules out of the text of rules_describe, in its own order: "base=2 cap=5". */
void files_say_rules(struct buffer *out, const struct vocabulary *words, const char *described);

#endif
