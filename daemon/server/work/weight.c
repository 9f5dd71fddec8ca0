#include "server/work/weight.h"

#include <sys/param.h>

#include "server/work/exchange.h"

/* The most that each lane takes on: about 5 ms of work, and about 500 ms. The large lane takes the rest. */
static const struct weight small_most = {.bytes = SMALL_UPLOAD_BYTES, .records = 64, .signatures = 64};
static const struct weight medium_most = {.bytes = MEDIUM_UPLOAD_BYTES, .records = 2048, .signatures = 8192};

static bool is_within(const struct weight *weight, const struct weight *most)
{
    return weight->bytes <= most->bytes && weight->records <= most->records && weight->signatures <= most->signatures;
}

static enum lane lane_for(const struct weight *weight)
{
    if (is_within(weight, &small_most))
        return LANE_SMALL;
    return is_within(weight, &medium_most) ? LANE_MEDIUM : LANE_LARGE;
}

bool request_weigh(struct request *request, struct weight found, request_handler *then)
{
    struct exchange *exchange = exchange_of(request);
    struct weight *weight = &exchange->weight;
    weight->bytes = MAX(weight->bytes, found.bytes);
    weight->records = MAX(weight->records, found.records);
    weight->signatures = MAX(weight->signatures, found.signatures);
    enum lane lane = lane_for(weight);
    if (lane <= exchange->lane)
        return true;
    exchange_continue(exchange, lane, then);
    return false;
}
