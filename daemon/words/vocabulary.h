/* The game's terms in each language. */
#ifndef JINHUA_WORDS_VOCABULARY_H
#define JINHUA_WORDS_VOCABULARY_H

#include "verify/verdict.h"

/* A party's printable name; a seat's account stands in for a missing name, and tells equal names apart. */
struct printable party_title(const struct wording *wording, const struct header *header, enum party party);

/* "5m" in English, "五万" in Chinese. */
const char *tile_title(const struct wording *wording, tile_t tile);

/* "123m55z" in English, "一万 二万 三万 白板 白板" in Chinese. */
void say_tiles(struct buffer *out, const struct wording *wording, const tile_t *tiles, int count);

/* "knock (爆頭)" in English, "爆头" in Chinese. */
void say_pattern(struct buffer *out, const struct wording *wording, enum pattern pattern);

/* A house rule at a value, in words: "doubles for knock (爆頭): 0", "base points: 5". */
void say_house_rule(struct buffer *out, const struct wording *wording, int rule, int value);

/* A meld's, a hand's or any multiset's tiles in kind order. */
void say_tile_set(struct buffer *out, const struct wording *wording, const struct tiles *tiles);

const char *act_title(const struct wording *wording, enum act act);
const char *status_title(const struct wording *wording, enum status status);
const char *win_by_title(const struct wording *wording, enum win_by by);

#endif
