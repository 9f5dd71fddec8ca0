/* Every name and phrase of version 1, in the order in which its files have them. */
#ifndef JINHUA_CERTIFICATE_V1_WORDS_H
#define JINHUA_CERTIFICATE_V1_WORDS_H

#include "standings/table.h"

struct v1_term {
    int value; /* in today's enum, which may be numbered otherwise and have more */
    const char *name;
    const char *title; /* a phrase to translate, where the page shows one */
};

/* Each list ends with a term that has no name. */
extern const struct v1_term v1_statistics[], v1_treatments[], v1_bars[], v1_findings[], v1_decisions[];

/* The list must have the value. */
const struct v1_term *v1_term_of(const struct v1_term *list, int value);

/* In a set, bit n stands for the value n. */
bool v1_names_all(const struct v1_term *list, uint32_t set);
void v1_put_names(struct json_writer *json, const char *name, const struct v1_term *list, uint32_t set);

/* With this folder's translations. */
const struct wording *v1_wording(enum language language);

void v1_say_findings(struct buffer *out, uint32_t findings);
void v1_say_bars(struct buffer *out, const struct wording *wording, uint32_t bars, uint32_t findings);
void v1_say_reason(struct buffer *out, const struct wording *wording, const struct table_game *game);
void v1_say_treatments(struct buffer *out, const struct wording *wording, const size_t treated[TREATMENT_COUNT]);

/* Picks version 1's rules out of the text of rules_describe, in its own order: "base=2 cap=5". */
void v1_say_rules(struct buffer *out, const char *described);

#endif
