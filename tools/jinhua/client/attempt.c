/* One HTTP exchange through libcurl. transfer.c decides what follows it. */
#include <errno.h>
#include <openssl/x509_vfy.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/instant.h"
#include "base/memory.h"
#include "client/transfer.h"
#include "record/source.h"

enum { SILENCE_SECONDS = 120, WRITE_SIZE = 512 << 10, OK = 200, FIRST_REDIRECT = 300 };

static int status_so_far(CURL *handle)
{
    long status = 0;
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    return (int)status;
}

static size_t on_body(char *bytes, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    if (!transfer->download || status_so_far(transfer->attempt.handle) != OK) {
        buffer_add(&transfer->attempt.reply.body, bytes, size * count);
        return count;
    }
    size_t written = fwrite(bytes, size, count, transfer->download->file);
    if (written < count)
        transfer->download->write_error = errno;
    return written;
}

/* libcurl calls this once it is connected, just before it sends the request's first byte. */
// NOLINTNEXTLINE(readability-non-const-parameter): libcurl fixes the types.
static int on_connected(void *attempt, char *peer, char *local, int peer_port, int local_port)
{
    (void)peer, (void)local, (void)peer_port, (void)local_port;
    ((struct attempt *)attempt)->may_have_arrived = true;
    return CURL_PREREQFUNC_OK;
}

/* libcurl's own limit is at least a byte a second, and a long audit sends only a blank every few seconds. */
static int on_progress(void *context, curl_off_t to_receive, curl_off_t received, curl_off_t to_send, curl_off_t sent)
{
    (void)to_receive, (void)to_send;
    struct attempt *attempt = context;
    double now = monotonic_seconds();
    if (received + sent != attempt->bytes_moved)
        attempt->silent_since = now;
    attempt->bytes_moved = received + sent;
    return now - attempt->silent_since > SILENCE_SECONDS;
}

static void add_header(struct attempt *attempt, const char *name, const char *value)
{
    struct buffer line = {0};
    buffer_printf(&line, "%s: %s", name, value);
    attempt->headers = must_exist(curl_slist_append(attempt->headers, line.data));
    buffer_free(&line);
}

static void set_body(struct attempt *attempt, const struct client_request *request)
{
    const char *compression = compression_of(request->body, request->body_length);
    add_header(attempt, "Content-Type", "application/json");
    if (compression)
        add_header(attempt, "Content-Encoding", compression);
    /* An empty value removes libcurl's own header, with which a large body would wait for leave to follow. */
    add_header(attempt, "Expect", "");
    curl_easy_setopt(attempt->handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body_length);
    curl_easy_setopt(attempt->handle, CURLOPT_POSTFIELDS, request->body);
    curl_easy_setopt(attempt->handle, CURLOPT_UPLOAD_BUFFERSIZE, (long)WRITE_SIZE);
}

static void set_request(struct transfer *transfer)
{
    const struct client *client = transfer->client;
    struct attempt *attempt = &transfer->attempt;
    add_header(attempt, "User-Agent", "jinhua/" JINHUA_VERSION);
    add_header(attempt, "Accept-Language", client->wording ? client->wording->tag : "en");
    if (client->authorization.length && is_same_origin(&transfer->endpoint, &client->server))
        add_header(attempt, "Authorization", client->authorization.data);
    if (transfer->request.body)
        set_body(attempt, &transfer->request);
    curl_easy_setopt(attempt->handle, CURLOPT_URL, transfer->endpoint.url);
    curl_easy_setopt(attempt->handle, CURLOPT_HTTPHEADER, attempt->headers);
}

static void set_from_environment(CURL *handle, CURLoption option, const char *variable)
{
    const char *value = getenv(variable);
    if (value && *value)
        curl_easy_setopt(handle, option, value);
}

static void set_connection(const struct transfer *transfer)
{
    CURL *handle = transfer->attempt.handle;
    curl_easy_setopt(handle, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(handle, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    /* libcurl reads the proxy variables itself, but not these two of OpenSSL's. */
    set_from_environment(handle, CURLOPT_CAINFO, "SSL_CERT_FILE");
    set_from_environment(handle, CURLOPT_CAPATH, "SSL_CERT_DIR");
    /* To a proxy, "this machine" is the proxy's own: it would see the token, and still not reach the daemon. */
    if (transfer->endpoint.is_local)
        curl_easy_setopt(handle, CURLOPT_PROXY, "");
    /* The daemon may be closing an idle connection just now, and libcurl would then send the request a second time. */
    curl_easy_setopt(handle, CURLOPT_FRESH_CONNECT, (long)!transfer_is_repeatable(transfer));
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, (long)SILENCE_SECONDS);
}

/* Drops what an earlier attempt downloaded. */
static bool empty_file(FILE *file)
{
    if (fseek(file, 0, SEEK_SET) != 0)
        return false;
    return ftruncate(fileno(file), 0) == 0;
}

void attempt_begin(struct transfer *transfer)
{
    struct attempt *attempt = &transfer->attempt;
    attempt_free(attempt);
    if (transfer->download && !empty_file(transfer->download->file)) {
        transfer->download->write_error = errno;
        attempt->failure = CURLE_WRITE_ERROR;
        transfer->is_done = true;
        return;
    }
    CURL *handle = attempt->handle = must_exist(curl_easy_init());
    attempt->silent_since = monotonic_seconds();
    set_request(transfer);
    set_connection(transfer);
    curl_easy_setopt(handle, CURLOPT_PRIVATE, transfer);
    curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, attempt->cause);
    curl_easy_setopt(handle, CURLOPT_PREREQFUNCTION, on_connected);
    curl_easy_setopt(handle, CURLOPT_PREREQDATA, attempt);
    curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(handle, CURLOPT_XFERINFODATA, attempt);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, transfer);
    /* With a new handle, only memory can run out. */
    must_exist(curl_multi_add_handle(transfer->client->connections, handle) == CURLM_OK ? handle : NULL);
}

void attempt_end(struct transfer *transfer, CURLcode result)
{
    struct attempt *attempt = &transfer->attempt;
    curl_off_t retry_after = 0;
    const char *location = NULL;
    long chain_fault = 0;
    curl_easy_getinfo(attempt->handle, CURLINFO_SSL_VERIFYRESULT, &chain_fault);
    curl_easy_getinfo(attempt->handle, CURLINFO_RETRY_AFTER, &retry_after);
    curl_easy_getinfo(attempt->handle, CURLINFO_REDIRECT_URL, &location);
    /* A success counts only if it came whole. A refusal may end the connection while the body is still going out. */
    int status = status_so_far(attempt->handle);
    attempt->reply.status = result == CURLE_OK || status >= FIRST_REDIRECT ? status : 0;
    attempt->retry_after = (double)retry_after;
    attempt->location = location ? copy_text(location) : NULL;
    attempt->failure = result;
    if (result == CURLE_ABORTED_BY_CALLBACK) {
        attempt->failure = CURLE_OPERATION_TIMEDOUT;
        attempt->cause[0] = '\0';
    }
    /* OpenSSL checks the chain, and libcurl the name. */
    attempt->is_wrong_name = result == CURLE_PEER_FAILED_VERIFICATION && chain_fault <= X509_V_ERR_UNSPECIFIED;
    curl_multi_remove_handle(transfer->client->connections, attempt->handle);
    curl_easy_cleanup(attempt->handle);
    attempt->handle = NULL;
}

void attempt_free(struct attempt *attempt)
{
    curl_slist_free_all(attempt->headers);
    buffer_free(&attempt->reply.body);
    free(attempt->location);
    *attempt = (struct attempt){0};
}
