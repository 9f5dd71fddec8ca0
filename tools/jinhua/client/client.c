#include "client/client.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/token.h"
#include "client/transfer.h"

enum { TOKEN_FILE_MAX = 4096 };

static bool read_url(struct client *client, const char *given, struct error *error)
{
    struct buffer url = {0};
    buffer_printf(&url, "%s%s", strstr(given, "://") ? "" : "http://", given);
    while (url.data[url.length - 1] == '/')
        buffer_resize(&url, url.length - 1);
    bool is_usable = endpoint_parse(url.data, &client->server);
    buffer_free(&url);
    /* Each request's target is appended to it, so it cannot end in a query or a fragment. */
    if (is_usable && !strpbrk(given, "?#"))
        return true;
    return fail(error, "--server: expected a URL such as https://referee.example.org, found \"%s\"",
                printable(given).text);
}

static bool take_token(struct client *client, const char *text, const char *path, struct error *error)
{
    static const char blank[] = " \t\r\n";
    text += byte_order_mark_length(text);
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
    bool is_read = file_read(path, TOKEN_FILE_MAX, &text, error);
    if (is_read)
        is_read = take_token(client, buffer_text(&text), path, error);
    buffer_free(&text);
    return is_read;
}

struct client *client_open(struct call *call)
{
    const char *url = call_value(call, "server");
    const char *token_path = call_value(call, "token-file");
    struct client *client = allocate(1, sizeof *client);
    curl_global_init(CURL_GLOBAL_DEFAULT);
    client->wording = call->wording;
    client->connections = must_exist(curl_multi_init());
    bool is_ready = read_url(client, url ? url : "http://127.0.0.1:8420", &call->error);
    if (is_ready && token_path)
        is_ready = read_token(client, token_path, &call->error);
    if (is_ready)
        return client;
    client_close(client);
    return NULL;
}

void client_close(struct client *client)
{
    if (!client)
        return;
    curl_multi_cleanup(client->connections);
    curl_global_cleanup();
    endpoint_free(&client->server);
    buffer_free(&client->authorization);
    free(client);
}

bool client_is_a_referee(const struct client *client)
{
    static const char start[] = "Bearer " REFEREE_TOKEN_PREFIX;
    return strncmp(buffer_text(&client->authorization), start, strlen(start)) == 0;
}

void client_drop_token(struct client *client)
{
    buffer_clear(&client->authorization);
}

const char *client_url(const struct client *client)
{
    return client->server.url;
}

bool client_send(struct client *client, const struct client_request *request, struct client_reply *reply,
                 struct error *error)
{
    return client_finish(client_start(client, request), reply, error);
}

bool client_unexpected(const struct client *client, struct error *error)
{
    return fail(error, "%s does not answer as jinhuad does", client->server.url);
}

struct json_value *client_ask(struct client *client, const struct client_request *request, struct error *error)
{
    struct client_reply reply = {0};
    struct json_value *value = NULL;
    if (client_send(client, request, &reply, error)) {
        value = json_parse(buffer_text(&reply.body), reply.body.length, error);
        if (!value)
            client_unexpected(client, error);
    }
    buffer_free(&reply.body);
    return value;
}

struct json_value *client_get_json(struct client *client, const char *target, struct error *error)
{
    return client_ask(client, &(struct client_request){.target = target}, error);
}

struct json_value *client_post_member(struct client *client, const char *target, const char *name, const char *text,
                                      struct error *error)
{
    struct buffer body = {0};
    struct json_writer json = json_begin(&body);
    json_open_object(&json, NULL);
    if (name)
        json_put_text(&json, name, text);
    json_close_object(&json);
    json_finish(&json);
    struct json_value *answer = client_ask(
        client, &(struct client_request){.target = target, .body = body.data, .body_length = body.length}, error);
    buffer_free(&body);
    return answer;
}

/* Puts a finished download on disk under its real name. On failure errno has the cause. */
static bool publish(FILE *file, const char *draft, const char *path)
{
    if (fflush(file) != 0)
        return false;
    if (fsync(fileno(file)) != 0)
        return false;
    if (rename(draft, path) != 0)
        return false;
    return file_sync_parent(path);
}

static bool download_into(struct client *client, const char *target, struct download *download, const char *path,
                          struct error *error)
{
    struct client_reply reply = {0};
    struct transfer *transfer = transfer_start(client, &(struct client_request){.target = target}, download);
    bool is_whole = client_finish(transfer, &reply, error);
    buffer_free(&reply.body);
    if (!download->write_error)
        return is_whole;
    errno = download->write_error;
    return file_failed(path, error);
}

bool client_download(struct client *client, const char *target, const char *path, struct error *error)
{
    struct buffer draft = {0};
    buffer_printf(&draft, "%s.%ld.part", path, (long)getpid());
    FILE *file = fopen(draft.data, "wxe");
    bool is_saved =
        file ? download_into(client, target, &(struct download){.file = file}, path, error) : file_failed(path, error);
    if (is_saved && !publish(file, draft.data, path))
        is_saved = file_failed(path, error);
    if (file) {
        fclose(file);
        unlink(draft.data);
    }
    buffer_free(&draft);
    return is_saved;
}

void target_add(struct buffer *target, const char *name, const char *value)
{
    if (!value)
        return;
    char *encoded = must_exist(curl_easy_escape(NULL, value, 0));
    buffer_printf(target, "%c%s=%s", strchr(buffer_text(target), '?') ? '&' : '?', name, encoded);
    curl_free(encoded);
}
