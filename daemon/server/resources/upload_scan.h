/*
 * The one reading of an upload. Each record is parsed and replayed, and then waits in a queue. So every limit is known,
 * and the work can be weighed, before a signature is checked or anything is stored.
 */
#ifndef JINHUA_SERVER_RESOURCES_UPLOAD_SCAN_H
#define JINHUA_SERVER_RESOURCES_UPLOAD_SCAN_H

#include "server/resources/upload_queue.h"
#include "server/work/weight.h"

/* Start with `request` and `trust`. */
struct upload_scan {
    struct request *request;
    const struct trust *trust; /* only these hosts' records will be judged; NULL for all records */
    struct upload_queue queue;
    struct weight weight;
    size_t entries, findings; /* of the records that will be judged */
    size_t peak_bytes;        /* the most that the queue and the reply take together, as one turns into the other */
    size_t longest_log_bytes; /* one record at a time is not packed */

    struct verdict verdict;
    size_t last_reply_bytes, longest_findings_bytes;
    bool has_failed;
};

bool upload_scan_will_judge(const struct upload_scan *scan, const struct record *record);

/* Fills the queue. False, and `again`, are as for request_records. */
bool upload_scan_read(struct upload_scan *scan, request_handler *again);

void upload_scan_free(struct upload_scan *scan);

/* About what so many findings of this game take in a reply. */
size_t findings_reply_bytes(const struct header *header, size_t count);

/* Requires no more findings than so many entries may have. Past that it is 413. */
bool upload_check_findings(struct request *request, size_t findings, size_t entries);

#endif
