/* Sees a request through: follows its redirects, tries it again where that is safe, and says why it failed. */
#include "client/transfer.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/instant.h"
#include "base/memory.h"
#include "base/text.h"

enum { REDIRECTS_MAX = 5 };

enum {
    MOVED = 301,
    FOUND = 302,
    SEE_OTHER = 303,
    TEMPORARY_REDIRECT = 307,
    PERMANENT_REDIRECT = 308,
    UNAUTHORIZED = 401,
    TIMED_OUT = 408,
    TOO_MANY = 429,
    BAD_GATEWAY = 502,
    UNAVAILABLE = 503,
    GATEWAY_TIMED_OUT = 504,
};

/* How long to keep trying. An address that has never answered is more likely wrong than restarting. */
static const double patience_seconds = 60, first_patience_seconds = 3;
static const double shortest_pause = 0.1, longest_pause = 5;

bool transfer_is_repeatable(const struct transfer *transfer)
{
    return !transfer->request.body || transfer->request.is_repeatable;
}

static bool is_redirect(const struct attempt *attempt)
{
    int status = attempt->reply.status;
    return attempt->location && (status == MOVED || status == FOUND || status == SEE_OTHER ||
                                 status == TEMPORARY_REDIRECT || status == PERMANENT_REDIRECT);
}

/* NULL if the redirect may be followed. `next` is NULL if it leads to no usable address. */
static const char *redirect_refusal(const struct transfer *transfer, const struct endpoint *next)
{
    if (!next)
        return PHRASE("it is not a plain http or https address");
    if (transfer->endpoint.is_secure && !next->is_secure)
        return PHRASE("it leads from https to http");
    if (transfer->request.body && transfer->attempt.reply.status == SEE_OTHER)
        return PHRASE("it would turn a POST into a GET");
    return transfer->redirects == REDIRECTS_MAX ? PHRASE("there are too many redirects") : NULL;
}

/* libcurl could follow it, but each address needs its own choice of token and proxy, which an attempt makes. */
static void follow_redirect(struct transfer *transfer)
{
    struct endpoint next;
    bool is_usable = endpoint_parse(transfer->attempt.location, &next);
    transfer->redirect_refusal = redirect_refusal(transfer, is_usable ? &next : NULL);
    if (transfer->redirect_refusal) {
        endpoint_free(&next);
        transfer->is_done = true;
        return;
    }
    endpoint_free(&transfer->endpoint);
    transfer->endpoint = next;
    transfer->redirects++;
}

static bool is_worth_another_try(const struct transfer *transfer)
{
    const struct attempt *attempt = &transfer->attempt;
    int status = attempt->reply.status;
    if (status == UNAVAILABLE || status == TOO_MANY || status == TIMED_OUT)
        return true;
    bool is_lost = !status || status == BAD_GATEWAY || status == GATEWAY_TIMED_OUT;
    bool is_hopeless = attempt->failure == CURLE_PEER_FAILED_VERIFICATION ||
                       attempt->failure == CURLE_SSL_CACERT_BADFILE || attempt->failure == CURLE_WRITE_ERROR;
    return is_lost && !is_hopeless && (transfer_is_repeatable(transfer) || !attempt->may_have_arrived);
}

/* The pauses double, as 0.1, 0.2, 0.4 ... 3.2, 5, 5 seconds, unless Retry-After asks for a longer one. */
static void retry_or_finish(struct transfer *transfer)
{
    double now = monotonic_seconds();
    double patience = transfer->client->has_been_answered ? patience_seconds : first_patience_seconds;
    if (!transfer->failing_since)
        transfer->failing_since = now;
    transfer->pause = MIN(MAX(shortest_pause, 2 * transfer->pause), longest_pause);
    transfer->next_attempt_at = now + MAX(transfer->pause, transfer->attempt.retry_after);
    transfer->is_done =
        !is_worth_another_try(transfer) || transfer->next_attempt_at > transfer->failing_since + patience;
}

static void take_ended_attempt(const CURLMsg *message)
{
    char *owner = NULL;
    curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &owner);
    struct transfer *transfer = (void *)owner;
    attempt_end(transfer, message->data.result);
    if (is_redirect(&transfer->attempt)) {
        follow_redirect(transfer);
        return;
    }
    transfer->client->has_been_answered |= transfer->attempt.reply.status != 0;
    retry_or_finish(transfer);
}

/* Gives the seconds until the next attempt is due. */
static double begin_due_attempts(struct client *client)
{
    double now = monotonic_seconds();
    double wait = longest_pause;
    for (struct transfer *transfer = LIST_FIRST(&client->transfers); transfer;
         transfer = LIST_NEXT(transfer, siblings)) {
        if (transfer->is_done || transfer->attempt.handle)
            continue;
        if (transfer->next_attempt_at <= now)
            attempt_begin(transfer);
        wait = MIN(wait, MAX(0, transfer->next_attempt_at - now));
    }
    return wait;
}

/* Moves all of the client's transfers on by one step. True if the network had something for them. */
static bool advance(struct client *client, bool may_wait)
{
    double wait = begin_due_attempts(client);
    int ready = 0;
    int count = 0;
    curl_multi_poll(client->connections, NULL, 0, may_wait && wait > 0 ? (int)(wait * 1000) + 1 : 0, &ready);
    curl_multi_perform(client->connections, &count);
    for (const CURLMsg *message; (message = curl_multi_info_read(client->connections, &count));)
        take_ended_attempt(message);
    return ready > 0;
}

struct transfer *transfer_start(struct client *client, const struct client_request *request, struct download *download)
{
    struct transfer *transfer = allocate(1, sizeof *transfer);
    struct buffer url = {0};
    buffer_printf(&url, "%s%s", client->server.url, request->target);
    *transfer =
        (struct transfer){.client = client, .request = *request, .download = download, .endpoint = client->server};
    transfer->endpoint.url = buffer_take(&url);
    transfer->endpoint.origin = copy_text(client->server.origin);
    LIST_INSERT_HEAD(&client->transfers, transfer, siblings);
    /* Sends as much as goes without waiting, so that the daemon works while the caller does. */
    advance(client, false);
    for (bool is_moving = true; is_moving;)
        is_moving = advance(client, false);
    return transfer;
}

struct transfer *client_start(struct client *client, const struct client_request *request)
{
    return transfer_start(client, request, NULL);
}

static bool explain_silence(const struct transfer *transfer, const char *url, struct error *error)
{
    const struct attempt *attempt = &transfer->attempt;
    if (attempt->may_have_arrived && !transfer_is_repeatable(transfer))
        return fail(error, "%s gave no answer, but may have carried out the request", url);
    /* libcurl's words are in English only, but they name the certificate's fault, or the proxy that was tried. */
    const char *detail = *attempt->cause ? attempt->cause : curl_easy_strerror(attempt->failure);
    const char *cause = NULL;
    if (attempt->may_have_arrived)
        cause = PHRASE("the connection ended before the answer did");
    else if (attempt->failure == CURLE_COULDNT_CONNECT)
        cause = PHRASE("nothing accepts connections there");
    else if (attempt->is_wrong_name)
        cause = PHRASE("its certificate has a host name mismatch");
    else if (attempt->failure == CURLE_SSL_CONNECT_ERROR || attempt->failure == CURLE_PEER_FAILED_VERIFICATION)
        cause = PHRASE("no TLS connection could be made");
    if (!cause)
        return fail(error, "cannot reach %s: %s", url, printable(detail).text);
    return fail(error, "cannot reach %s: %s (%s)", url, translate(error->wording, cause), printable(detail).text);
}

static bool explain_refusal(const struct client_reply *reply, const char *url, struct error *error)
{
    struct json_value *problem = json_parse(buffer_text(&reply->body), reply->body.length, error);
    const char *detail = json_member_text(problem, "detail");
    if (detail)
        error_set(error, "%s answered %d: %s", url, reply->status, printable(detail).text);
    else
        error_set(error, "%s answered %d", url, reply->status);
    json_free(problem);
    return false;
}

static bool check_outcome(const struct transfer *transfer, struct error *error)
{
    const struct client *client = transfer->client;
    const struct attempt *attempt = &transfer->attempt;
    int status = attempt->reply.status;
    if (status / 100 == 2)
        return true;
    bool has_left = !is_same_origin(&transfer->endpoint, &client->server);
    const char *url = has_left ? transfer->endpoint.origin : client->server.url;
    if (transfer->redirect_refusal)
        return fail(error, "%s redirects to %s, which is not followed: %s", url, printable(attempt->location).text,
                    translate(error->wording, transfer->redirect_refusal));
    if (status == UNAUTHORIZED && has_left)
        return fail(error, "%s redirects to %s, which needs a token (401); a token goes only to the --server address",
                    client->server.url, url);
    if (status == UNAUTHORIZED && !client->authorization.length)
        return fail(error, "%s needs a token (401); name its file with --token-file", url);
    return status ? explain_refusal(&attempt->reply, url, error) : explain_silence(transfer, url, error);
}

bool client_finish(struct transfer *transfer, struct client_reply *reply, struct error *error)
{
    while (!transfer->is_done)
        advance(transfer->client, true);
    bool succeeded = check_outcome(transfer, error);
    buffer_free(&reply->body);
    *reply = transfer->attempt.reply;
    transfer->attempt.reply = (struct client_reply){0};
    LIST_REMOVE(transfer, siblings);
    attempt_free(&transfer->attempt);
    endpoint_free(&transfer->endpoint);
    free(transfer);
    return succeeded;
}
