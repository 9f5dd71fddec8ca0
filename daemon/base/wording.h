/*
 * Messages are written in English where they are used, and looked up by that text. The translations are the
 * .po files under words/; a NULL wording is English.
 */
#ifndef JINHUA_BASE_WORDING_H
#define JINHUA_BASE_WORDING_H

#include "base/buffer.h"
#include "rules/phrase.h"

enum language { LANGUAGE_ENGLISH, LANGUAGE_SIMPLIFIED, LANGUAGE_TRADITIONAL, LANGUAGE_COUNT };

struct wording {
    enum language language;
    const char *tag;       /* BCP 47 */
    const char *catalogue; /* as msgfmt compiles it; NULL for English */
};

const char *translate(const struct wording *wording, const char *english) __attribute__((format_arg(2)));

/* Translates a printf format and appends it. A translation may reorder the arguments with %2$s. */
void say(struct buffer *out, const struct wording *wording, const char *english, ...)
    __attribute__((format(printf, 3, 4)));

#endif
