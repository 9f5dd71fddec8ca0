#include "server/request.h"

#include <event2/http.h>
#include <string.h>

#include "base/hex.h"
#include "server/log.h"
#include "server/metrics.h"
#include "server/work/exchange.h"

const char *request_header(const struct request *request, const char *name)
{
    return evhttp_find_header(&((const struct exchange *)request)->headers, name);
}

bool request_digest(struct request *request, uint8_t digest[HASH_SIZE])
{
    return hex_parse(request->argument, strlen(request->argument), digest, HASH_SIZE) ||
           reply_problem(request, HTTP_404_NOT_FOUND, "\"%s\" is not a digest of 64 hex digits",
                         printable(request->argument).text);
}

bool request_allow(struct request *request, const char *const *parameters)
{
    return query_check(&request->query, parameters, &request->error) || reply_error(request, HTTP_400_BAD_REQUEST);
}

/* What is said of damage names only rows, so the client may know it. */
static bool report_damage(struct request *request)
{
    struct error cause = request->error;
    log_line("the store is damaged: %s; run `jinhuad fsck`", cause.text);
    metrics_count_damage(exchange_of(request)->server->metrics);
    return reply_problem(request, HTTP_500_INTERNAL, "the store is damaged: %s", cause.text);
}

bool request_check_store(struct request *request, enum store_status status)
{
    if (status == STORE_OK)
        return true;
    if (status == STORE_NOT_FOUND)
        return reply_problem(request, HTTP_404_NOT_FOUND, "nothing is stored under \"%s\"",
                             printable(request->argument).text);
    if (status == STORE_PRUNED)
        return reply_problem(
            request, HTTP_410_GONE,
            "the moves of this game have been pruned; its verdict stays, and uploading the game again restores them");
    if (status == STORE_ERASED)
        return reply_problem(request, HTTP_410_GONE, "this has been erased at a player's request");
    if (status == STORE_DAMAGED)
        return report_damage(request);
    /* The cause may name paths and hosts, so only the operator sees it. */
    log_line("the store failed: %s", printable(request->error.text).text);
    if (status == STORE_FULL)
        return reply_problem(request, HTTP_507_NO_SPACE, "the daemon's disk is full");
    return reply_problem(request, HTTP_503_UNAVAILABLE, "the store is not available; try again shortly");
}
