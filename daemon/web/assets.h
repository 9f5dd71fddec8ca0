/* The files of web/, which are built into the programs, and the words that the pages need. */
#ifndef JINHUA_WEB_ASSETS_H
#define JINHUA_WEB_ASSETS_H

#include "base/wording.h"
#include "json/writer.h"

/* The start of every page's Content-Security-Policy: nothing is allowed, and no string can become markup or code. */
#define PAGE_POLICY "default-src 'none'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"

extern const char asset_style[], asset_icon[];

enum script { SCRIPT_SITE, SCRIPT_REPORT };

/* Appends the modules that a page needs as one, so that it loads in one request, or from within a report. */
void assets_add_script(struct buffer *out, enum script script);

/* The pages' messages from the catalogue, and the names of tiles, statuses, findings and rules. */
void json_put_words(struct json_writer *json, const char *name, const struct wording *wording);

/* A page around `head` and `body`, which are HTML. With no language, the page goes by the reader's. */
void assets_add_page(struct buffer *out, const char *language, const char *head, const char *body);

#endif
