/*
 * An upload's records, read to the end before any is judged: so one that is past a limit costs no signature check,
 * and stores nothing. A small upload's records are kept from that reading; a large one's are read again.
 */
#ifndef JINHUA_SERVER_RESOURCES_UPLOAD_SCAN_H
#define JINHUA_SERVER_RESOURCES_UPLOAD_SCAN_H

#include "server/request.h"

/* Start as `{request, trust}`. */
struct upload_scan {
    struct request *request;
    const struct trust *trust; /* only these hosts' records will be judged; NULL for all records */
    size_t count;
    bool is_large;

    struct read_item *kept;
    size_t kept_capacity, kept_bytes;
    size_t entries, findings, reply_bytes;
};

bool upload_scan_will_judge(const struct upload_scan *scan, const struct record *record);

/* The first reading, which also reserves the memory for the reply. False, like the next two, as in request.h. */
bool upload_scan_read(struct upload_scan *scan);

/* Gives every item to the sink, in order. It is true if the sink stopped it, too. */
bool upload_scan_visit(struct upload_scan *scan, read_sink sink, void *context);

/* A small upload's findings are counted as its records are judged. Past the limit it is 413. */
bool upload_scan_count_findings(struct upload_scan *scan, size_t findings);

void upload_scan_free(struct upload_scan *scan);

#endif
