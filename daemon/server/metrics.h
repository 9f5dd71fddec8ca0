/* Counts for Prometheus. Only the loop thread uses them, but for metrics_count_record and metrics_count_damage. */
#ifndef JINHUA_SERVER_METRICS_H
#define JINHUA_SERVER_METRICS_H

#include "server/routes.h"
#include "server/server.h"

/* What became of an uploaded record. */
enum upload_outcome {
    UPLOAD_VERIFIED,
    UPLOAD_VOUCHED,
    UPLOAD_FLAGGED,
    UPLOAD_DUPLICATE,
    UPLOAD_UNTRUSTED,
    UPLOAD_REFUSED,
    UPLOAD_OUTCOMES
};

struct metrics *metrics_new(void);
void metrics_free(struct metrics *metrics);

/* `route` is NULL for a request that has none. */
void metrics_count_request(struct metrics *metrics, const struct route *route, enum http_status status, double seconds);
void metrics_count_record(struct metrics *metrics, enum upload_outcome outcome);
void metrics_count_damage(struct metrics *metrics);

void metrics_write(struct buffer *out, struct server *server);

#endif
