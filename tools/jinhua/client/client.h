/* The tool's side of the HTTP API: verified https, proxies, redirects, tokens, retries, and problems as errors. */
#ifndef JINHUA_TOOL_CLIENT_CLIENT_H
#define JINHUA_TOOL_CLIENT_CLIENT_H

#include "cli/command.h"
#include "json/value.h"

// clang-format off
#define SERVER_OPTIONS \
    {"server", "URL", PHRASE("the daemon's address; by default http://127.0.0.1:8420"), \
     .environment = "JINHUA_SERVER"}, \
    {"token-file", "FILE", PHRASE("the file that holds a token, such as the daemon's admin.token"), \
     .environment = "JINHUA_TOKEN_FILE"}
// clang-format on

struct client;

/* Reads --server and --token-file, and connects to nothing yet. NULL on failure, and call->error says why. */
struct client *client_open(struct call *call);
void client_close(struct client *client);

/* Whether its token has the form of a referee's. */
bool client_is_a_referee(const struct client *client);

/* From now on it asks as anyone may, with no token. */
void client_drop_token(struct client *client);

/* The daemon's URL, with no slash at its end. */
const char *client_url(const struct client *client);

struct client_request {
    const char *target; /* the path and the query, such as "/v1/games?limit=5" */
    const char *body;   /* NULL for a GET; else a POST of JSON, which may be compressed */
    size_t body_length;
    bool is_repeatable; /* a POST that is safe to send again even if it may have been carried out */
};

/* Zero is an empty one. */
struct client_reply {
    int status; /* 0 if no reply came */
    struct buffer body;
};

/*
 * Sends the request and waits. A 503, and a lost connection when that is safe, are tried again for a while, as
 * Retry-After says. True for a status of 2xx. Otherwise the error has the problem's detail, or why no reply came. The
 * caller frees reply->body in either case.
 */
bool client_send(struct client *client, const struct client_request *request, struct client_reply *reply,
                 struct error *error);

/* Says that a reply is not what the daemon would send, and gives false. */
bool client_unexpected(const struct client *client, struct error *error);

/* Sends a request whose reply is JSON. NULL on failure. */
struct json_value *client_ask(struct client *client, const struct client_request *request, struct error *error);

/* The same for a GET. */
struct json_value *client_get_json(struct client *client, const char *target, struct error *error);

/* The same for a POST of an object with one member, or with none if `name` is NULL. */
struct json_value *client_post_member(struct client *client, const char *target, const char *name, const char *text,
                                      struct error *error);

/* A GET into a file, in bounded memory. The file appears, or is replaced, only when it is whole and on disk. */
bool client_download(struct client *client, const char *target, const char *path, struct error *error);

/* Appends "?name=value" or "&name=value", URL-encoded. A NULL value adds nothing. */
void target_add(struct buffer *target, const char *name, const char *value);

/*
 * Several requests at once, each on its own connection. client_start returns at once, and the body must outlive the
 * transfer. All transfers make progress while client_finish waits for one; it frees that one, and is as client_send.
 */
struct transfer;

struct transfer *client_start(struct client *client, const struct client_request *request);
bool client_finish(struct transfer *transfer, struct client_reply *reply, struct error *error);

#endif
