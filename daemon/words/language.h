/* The catalogue of translations, and the choice of a language. */
#ifndef JINHUA_WORDS_LANGUAGE_H
#define JINHUA_WORDS_LANGUAGE_H

#include "base/wording.h"

extern const struct wording wordings[LANGUAGE_COUNT];

/*
 * The wording for a tag or a locale's name (zh-Hant, zh_CN.UTF-8), or for the English or Chinese one with the most
 * weight in an Accept-Language list, the first among equals. NULL if there is none.
 */
const struct wording *wording_find(const char *names);

/* By LC_ALL, LC_MESSAGES or LANG; English unless the first that is set names Chinese. */
const struct wording *wording_from_locale(void);

#endif
