/*
 * The versions of a certified table. `jinhua check` lays an old table out again and compares the bytes, so a version
 * that was released never changes. Each has a folder with its own names, order and translations, and a row in layout.c.
 */
#ifndef JINHUA_CERTIFICATE_LAYOUT_H
#define JINHUA_CERTIFICATE_LAYOUT_H

#include "certificate/certificate.h"
#include "certificate/files/files.h"

struct layout {
    const char *format; /* the certificate's first line */
    const struct vocabulary *words;

    /* It reads neither the certificate's hashes nor its id. */
    void (*write_html)(struct outlet *out, const struct table *table, const struct certificate *certificate);
};

/* The one that new tables get. */
const struct layout *layout_latest(void);

/* Takes a certificate's first line. NULL if this release has no such version. */
const struct layout *layout_take(struct span *rest, struct error *error);

/* Requires that the certificate's version can show the table. */
bool layout_admits(const struct certificate *certificate, const struct table *table, struct error *error);

/* Writes one file of an admitted table in the certificate's version, and drains the outlet. */
void layout_write(struct outlet *out, enum table_format file, const struct table *table,
                  const struct certificate *certificate);

#endif
