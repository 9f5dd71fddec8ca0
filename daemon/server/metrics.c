#include "server/metrics.h"

#include <stdlib.h>

#include "base/memory.h"
#include "server/http/connections.h"
#include "server/settings.h"
#include "server/work/lanes.h"
#include "server/work/shares.h"
#include "server/work/waiters.h"

enum { STATUS_LEAST = 200, STATUS_SPAN = 400 };

static const double bounds[] = {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5, 10};

static const char *const upload_outcome_names[UPLOAD_OUTCOMES] = {
    [UPLOAD_VERIFIED] = "verified",   [UPLOAD_VOUCHED] = "vouched",          [UPLOAD_FLAGGED] = "flagged",
    [UPLOAD_DUPLICATE] = "duplicate", [UPLOAD_UNTRUSTED] = "untrusted_host", [UPLOAD_REFUSED] = "refused",
};

struct route_counts {
    unsigned long long total, by_status[STATUS_SPAN], within[COUNT_OF(bounds)];
    double seconds;
};

struct metrics {
    long long started;
    atomic_ullong records[UPLOAD_OUTCOMES];
    atomic_ullong damage;
    struct route_counts routes[]; /* one more than the route table has, for requests with no route */
};

struct metrics *metrics_new(void)
{
    struct metrics *metrics = allocate(1, sizeof *metrics + (route_count + 1) * sizeof *metrics->routes);
    metrics->started = instant_now().seconds;
    return metrics;
}

void metrics_free(struct metrics *metrics)
{
    free(metrics);
}

void metrics_count_request(struct metrics *metrics, const struct route *route, enum http_status status, double seconds)
{
    struct route_counts *counts = &metrics->routes[route ? (size_t)(route - routes) : route_count];
    counts->total++;
    counts->by_status[status - STATUS_LEAST]++;
    counts->seconds += seconds;
    for (size_t i = 0; i < COUNT_OF(bounds); i++)
        counts->within[i] += seconds <= bounds[i];
}

void metrics_count_record(struct metrics *metrics, enum upload_outcome outcome)
{
    metrics->records[outcome]++;
}

void metrics_count_damage(struct metrics *metrics)
{
    metrics->damage++;
}

static void describe(struct buffer *out, const char *name, const char *type, const char *help)
{
    buffer_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void write_gauge(struct buffer *out, const char *name, const char *help, unsigned long long value)
{
    describe(out, name, "gauge", help);
    buffer_printf(out, "%s %llu\n", name, value);
}

/* The caller adds any more labels, the closing brace and the value. */
static void begin_sample(struct buffer *out, const char *name, size_t route)
{
    buffer_printf(out, "%s{method=\"%s\",route=\"%s\"", name, route < route_count ? routes[route].method : "other",
                  route < route_count ? routes[route].path : "other");
}

/* Prometheus sees no rise in a series that is born above zero, so those that are alerted on exist from the start. */
static bool is_alerted_on(int status)
{
    return status == HTTP_500_INTERNAL || status == HTTP_503_UNAVAILABLE || status == HTTP_507_NO_SPACE;
}

static void write_requests(struct buffer *out, const struct metrics *metrics)
{
    describe(out, "jinhua_http_requests_total", "counter", "Requests answered.");
    for (size_t route = 0; route <= route_count; route++) {
        for (int i = 0; i < STATUS_SPAN; i++) {
            if (!metrics->routes[route].by_status[i] && !is_alerted_on(STATUS_LEAST + i))
                continue;
            begin_sample(out, "jinhua_http_requests_total", route);
            buffer_printf(out, ",code=\"%d\"} %llu\n", STATUS_LEAST + i, metrics->routes[route].by_status[i]);
        }
    }
}

static void write_durations(struct buffer *out, const struct metrics *metrics)
{
    describe(out, "jinhua_http_request_duration_seconds", "histogram", "From a request's first byte to its reply.");
    for (size_t route = 0; route <= route_count; route++) {
        const struct route_counts *counts = &metrics->routes[route];
        if (!counts->total)
            continue;
        for (size_t i = 0; i < COUNT_OF(bounds); i++) {
            begin_sample(out, "jinhua_http_request_duration_seconds_bucket", route);
            buffer_printf(out, ",le=\"%g\"} %llu\n", bounds[i], counts->within[i]);
        }
        begin_sample(out, "jinhua_http_request_duration_seconds_bucket", route);
        buffer_printf(out, ",le=\"+Inf\"} %llu\n", counts->total);
        begin_sample(out, "jinhua_http_request_duration_seconds_sum", route);
        buffer_printf(out, "} %f\n", counts->seconds);
        begin_sample(out, "jinhua_http_request_duration_seconds_count", route);
        buffer_printf(out, "} %llu\n", counts->total);
    }
}

void metrics_write(struct buffer *out, struct server *server)
{
    struct metrics *metrics = server->metrics;
    write_requests(out, metrics);
    write_durations(out, metrics);
    describe(out, "jinhua_uploaded_records_total", "counter", "Uploaded records, by what became of them.");
    for (int i = 0; i < UPLOAD_OUTCOMES; i++)
        buffer_printf(out, "jinhua_uploaded_records_total{outcome=\"%s\"} %llu\n", upload_outcome_names[i],
                      atomic_load(&metrics->records[i]));
    describe(out, "jinhua_store_damage_total", "counter", "Requests that met damage in the store.");
    buffer_printf(out, "jinhua_store_damage_total %llu\n", atomic_load(&metrics->damage));
    write_gauge(out, "jinhua_feed_waiters", "Requests that wait for the ledger to grow.",
                waiters_count(server->waiters));
    describe(out, "jinhua_waiting_requests", "gauge", "Requests that wait for a worker.");
    for (int lane = LANE_LOOP + 1; lane < LANE_COUNT; lane++)
        buffer_printf(out, "jinhua_waiting_requests{lane=\"%s\"} %zu\n", lane_name(lane),
                      lanes_waiting(server->lanes, lane));
    write_gauge(out, "jinhua_connections", "Open connections.", connections_count(server->connections));
    write_gauge(out, "jinhua_queued_bytes", "Memory held by requests and replies under way.",
                connections_bytes(server->connections) + shares_total(server->shares));
    write_gauge(out, "jinhua_trusted_hosts", "Hosts whose games are stored.", server->settings->config.trust.count);
    write_gauge(out, "process_start_time_seconds", "When the daemon started.", (unsigned long long)metrics->started);
}
