/* For load balancers and monitoring. */
#include "server/metrics.h"
#include "server/resources.h"
#include "server/work/exchange.h"

static void reply_ok(struct request *request)
{
    struct buffer body = {0};
    buffer_add_text(&body, "ok\n");
    reply(request, HTTP_200_OK, TYPE_TEXT, &body);
}

void get_health(struct request *request)
{
    reply_ok(request);
}

void get_ready(struct request *request)
{
    if (request_check_store(request, store_checkpoint(request->reader, NULL, NULL, &request->error)))
        reply_ok(request);
}

void get_metrics(struct request *request)
{
    struct buffer body = {0};
    metrics_write(&body, exchange_of(request)->server);
    reply(request, HTTP_200_OK, "text/plain; version=0.0.4; charset=utf-8", &body);
}
