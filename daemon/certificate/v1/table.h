/*
 * A table as JSON, CSV and HTML. `jinhua check` lays a certified table out again and compares the bytes, so a change
 * to any of the three, or to a translation that they use, needs a new certificate format beside this one.
 */
#ifndef JINHUA_CERTIFICATE_V1_TABLE_H
#define JINHUA_CERTIFICATE_V1_TABLE_H

#include "certificate/certificate.h"

table_renderer table_render;

/* table.json. With `only_held`, it lists just the held games and no history. */
void table_write_json(struct outlet *out, const struct table *table, bool only_held);
void table_write_csv(struct outlet *out, const struct table *table);
void table_write_html(struct outlet *out, const struct table *table, const struct certificate *certificate);

void json_put_table_game(struct json_writer *json, const struct table_game *game);

/* Ends a line, and drains the outlet if it holds enough. */
void outlet_end_line(struct outlet *out);

struct stat_info {
    const char *name;
    const char *title; /* a phrase to translate */
};

extern const struct stat_info stat_table[STAT_COUNT];

const char *treatment_title(const struct wording *wording, enum treatment treatment);

/* Why a game does not count, in words. */
void say_bars(struct buffer *out, const struct wording *wording, uint32_t bars, uint32_t findings);

/* Why a game has its treatment: a referee's own words, if there are any. */
void say_reason(struct buffer *out, const struct wording *wording, const struct table_game *game);

/* For a terminal. */
void say_standings(struct buffer *out, const struct wording *wording, const struct standing *rows, size_t count);

/* "verified 12; held 1" */
void say_treatments(struct buffer *out, const struct wording *wording, const size_t treated[TREATMENT_COUNT]);

#endif
