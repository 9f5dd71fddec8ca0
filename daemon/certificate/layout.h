/*
 * The versions of a certified table. `jinhua check` lays an old table out again and compares the bytes, so a version
 * that was released never changes. Each has a folder with its own names, order and translations, and a row in layout.c.
 */
#ifndef JINHUA_CERTIFICATE_LAYOUT_H
#define JINHUA_CERTIFICATE_LAYOUT_H

#include "base/outlet.h"
#include "certificate/certificate.h"

typedef void standing_visitor(void *context, const struct standing *row);

struct layout {
    const char *format; /* the certificate's first line */

    /*
     * The certificate's line of options. Reading refuses an option that the version lacks, and sets whatever else
     * table_make needs in order to count as that version did.
     */
    void (*put_options)(struct json_writer *json, const struct table_options *options);
    bool (*read_options)(const struct json_value *object, struct table_options *options, struct error *error);

    /* Whether the files have a place for all that the table rests on. The writers may rely on it. */
    bool (*can_show)(const struct table *table);

    /* They read neither the certificate's hashes nor its id. */
    void (*write[TABLE_FILE_COUNT])(struct outlet *out, const struct table *table,
                                    const struct certificate *certificate);

    /* Gives the account and the statistics of each standings row in a table.json, as far as it is well formed. */
    void (*read_standings)(struct span table_json, standing_visitor *visit, void *context);

    /* The treatment that has this name in table.json, or -1. */
    int (*treatment_named)(struct span name);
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
