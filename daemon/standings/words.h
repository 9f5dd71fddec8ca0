/* A table in words, for the terminal. Certified files have their own: certificate/layout.h. */
#ifndef JINHUA_STANDINGS_WORDS_H
#define JINHUA_STANDINGS_WORDS_H

#include "standings/table.h"

struct stat_info {
    const char *name;
    const char *title; /* a phrase to translate */
};

extern const struct stat_info stat_table[STAT_COUNT];

const char *treatment_title(const struct wording *wording, enum treatment treatment);

/* Why a game does not count. */
void say_bars(struct buffer *out, const struct wording *wording, uint32_t bars, uint32_t findings);

/* The rows in columns, for a terminal. */
void say_standings(struct buffer *out, const struct wording *wording, const struct standing *rows, size_t count);

/* A line on how many of the counted games only the host signed, if any. */
void say_host_signed(struct buffer *out, const struct wording *wording, size_t count);

/* "verified 12; held 1" */
void say_treatments(struct buffer *out, const struct wording *wording, const size_t treated[TREATMENT_COUNT]);

#endif
