/*
 * The part of an old table that cannot be proven. A verdict's leaf has the status, the findings and the points, but not
 * the counts of hands, which a corrected engine may count otherwise even where the leaf agrees. So where an earlier
 * engine counted, the table's own figures are taken, and each one that differs from the replay is listed.
 */
#ifndef JINHUA_CERTIFICATE_RECOUNT_H
#define JINHUA_CERTIFICATE_RECOUNT_H

#include "certificate/layout.h"

struct recount {
    const char *account;
    enum statistic statistic;
    int64_t certified, replayed;
};

/* Zero is an empty list. The caller frees the items. */
struct recounts {
    struct recount *items;
    size_t count, capacity;
};

/*
 * Gives the statistics of hands in a signed table.json to each row that has hands from an earlier engine's verdict, and
 * ranks the rows again. No other row or statistic is touched, so all of those must still come out byte for byte.
 */
void take_certified_counts(struct table *table, const struct layout *layout, const struct buffer *table_json,
                           struct recounts *recounts);

#endif
