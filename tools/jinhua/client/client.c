#include "client/client.h"

#include <event2/event.h>
#include <event2/http.h>
#include <openssl/ssl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "client/transfer.h"

enum { TOKEN_FILE_MAX = 4096 };

/* libevent's own warnings say nothing that the errors here do not. */
static void ignore_warning(int severity, const char *message)
{
    (void)severity, (void)message;
}

static bool read_url(struct client *client, const char *given, struct error *error)
{
    struct buffer url = {0};
    buffer_printf(&url, "%s%s", strstr(given, "://") ? "" : "http://", given);
    while (url.data[url.length - 1] == '/')
        buffer_resize(&url, url.length - 1);
    client->url = buffer_take(&url);
    struct evhttp_uri *uri = client->uri = evhttp_uri_parse(client->url);
    const char *scheme = uri ? evhttp_uri_get_scheme(uri) : NULL;
    const char *host = uri ? evhttp_uri_get_host(uri) : NULL;
    bool is_secure = scheme && strcasecmp(scheme, "https") == 0;
    if (!scheme || !host || !*host || (!is_secure && strcasecmp(scheme, "http") != 0) || evhttp_uri_get_userinfo(uri) ||
        evhttp_uri_get_query(uri) || evhttp_uri_get_fragment(uri))
        return fail(error, "--server: expected a URL such as https://referee.example.org, found \"%s\"",
                    printable(given).text);
    size_t bracket = *host == '[';
    const char *authority = strstr(client->url, "://") + strlen("://");
    client->authority = copy_bytes(authority, strcspn(authority, "/"));
    client->host = copy_bytes(host + bracket, strlen(host) - 2 * bracket);
    client->port = evhttp_uri_get_port(uri) >= 0 ? evhttp_uri_get_port(uri) : is_secure ? 443 : 80;
    if (is_secure) {
        client->tls = must_exist(SSL_CTX_new(TLS_client_method()));
        SSL_CTX_set_min_proto_version(client->tls, TLS1_2_VERSION);
        SSL_CTX_set_default_verify_paths(client->tls);
        SSL_CTX_set_verify(client->tls, SSL_VERIFY_PEER, NULL);
    }
    return true;
}

static bool take_token(struct client *client, const char *text, const char *path, struct error *error)
{
    static const char blank[] = " \t\r\n";
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    text += strspn(text, blank);
    size_t length = strcspn(text, blank);
    if (!length || text[length + strspn(text + length, blank)] || !utf8_is_valid(text, length))
        return fail(error, "%s: expected one token and nothing else, as UTF-8 text", printable(path).text);
    buffer_printf(&client->authorization, "Bearer %.*s", (int)length, text);
    return true;
}

static bool read_token(struct client *client, const char *path, struct error *error)
{
    struct buffer text = {0};
    bool is_read = file_read(path, TOKEN_FILE_MAX, &text, error) && take_token(client, buffer_text(&text), path, error);
    buffer_free(&text);
    return is_read;
}

struct client *client_open(struct call *call)
{
    const char *url = call_value(call, "server");
    const char *token_path = call_value(call, "token-file");
    struct client *client = allocate(1, sizeof *client);
    event_set_log_callback(ignore_warning);
    client->wording = call->wording;
    client->base = must_exist(event_base_new());
    if (read_url(client, url ? url : "http://127.0.0.1:8420", &call->error) &&
        (!token_path || read_token(client, token_path, &call->error)))
        return client;
    client_close(client);
    return NULL;
}

void client_close(struct client *client)
{
    if (!client)
        return;
    while (client->idle_count)
        evhttp_connection_free(client->idle[--client->idle_count]);
    event_base_free(client->base);
    SSL_CTX_free(client->tls);
    if (client->uri)
        evhttp_uri_free(client->uri);
    free(client->url);
    free(client->authority);
    free(client->host);
    buffer_free(&client->authorization);
    free(client);
}

const char *client_url(const struct client *client)
{
    return client->url;
}

bool client_send(struct client *client, const struct client_request *request, struct client_reply *reply,
                 struct error *error)
{
    return client_finish(client_start(client, request), reply, error);
}

bool client_unexpected(const struct client *client, struct error *error)
{
    return fail(error, "%s does not answer as jinhuad does", client->url);
}

struct json_value *client_get_json(struct client *client, const char *target, struct error *error)
{
    struct client_reply reply = {0};
    struct json_value *value = NULL;
    if (client_send(client, &(struct client_request){target}, &reply, error) &&
        !(value = json_parse(buffer_text(&reply.body), reply.body.length, error)))
        client_unexpected(client, error);
    buffer_free(&reply.body);
    return value;
}

bool client_download(struct client *client, const char *target, const char *path, struct error *error)
{
    struct buffer draft = {0};
    buffer_printf(&draft, "%s.%ld.part", path, (long)getpid());
    FILE *file = fopen(draft.data, "wxe");
    bool is_saved = file || file_failed(path, error);
    if (file) {
        struct client_reply reply = {0};
        is_saved = client_finish(transfer_start(client, &(struct client_request){target}, file), &reply, error);
        if (ferror(file) || (is_saved && (fflush(file) != 0 || fsync(fileno(file)) != 0 ||
                                          rename(draft.data, path) != 0 || !file_sync_parent(path))))
            is_saved = file_failed(path, error);
        fclose(file);
        unlink(draft.data);
        buffer_free(&reply.body);
    }
    buffer_free(&draft);
    return is_saved;
}

void target_add(struct buffer *target, const char *name, const char *value)
{
    if (!value)
        return;
    char *encoded = must_exist(evhttp_encode_uri(value));
    buffer_printf(target, "%c%s=%s", strchr(buffer_text(target), '?') ? '&' : '?', name, encoded);
    free(encoded);
}
