/* What is known of a request's cost before the costly part, the signatures, begins. */
#ifndef JINHUA_SERVER_WORK_WEIGHT_H
#define JINHUA_SERVER_WORK_WEIGHT_H

#include "server/routes.h"

enum { SMALL_UPLOAD_BYTES = 256 << 10, MEDIUM_UPLOAD_BYTES = 4 << 20 };

struct weight {
    uint64_t bytes; /* of the body, unpacked or as sent, whichever is more */
    uint64_t records;
    uint64_t signatures; /* that will be checked */
};

/*
 * Raises the request's weight to at least this. False if that is too heavy for its lane: once the handler has returned,
 * the request then waits in the lane that fits, and `then` goes on there.
 */
bool request_weigh(struct request *request, struct weight found, request_handler *then);

#endif
