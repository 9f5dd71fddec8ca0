#include "server/access.h"

#include <openssl/crypto.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/hex.h"
#include "server/work/exchange.h"

static bool is_proxy(const struct text_list *proxies, const struct address *peer)
{
    for (size_t i = 0; i < proxies->count; i++) {
        struct address proxy = {0};
        address_parse(proxies->items[i], &proxy);
        if (IN6_ARE_ADDR_EQUAL(&proxy.ip, &peer->ip))
            return true;
    }
    return false;
}

struct address access_client(const struct request *request, const struct address *peer)
{
    struct address client = *peer;
    if (!is_proxy(&request->config->proxies, peer))
        return client;
    /* The proxy wrote the last address of the last line; the client may have written the others. */
    const char *forwarded = "";
    const struct evkeyvalq *headers = &((const struct exchange *)request)->headers;
    for (const struct evkeyval *header = TAILQ_FIRST(headers); header; header = TAILQ_NEXT(header, next))
        if (strcasecmp(header->key, "X-Forwarded-For") == 0)
            forwarded = header->value;
    const char *comma = strrchr(forwarded, ',');
    address_parse_with_port(comma ? comma + 1 + strspn(comma + 1, " ") : forwarded, &client);
    return client;
}

/* Hashes are compared, so that the time taken tells nothing of a token's text or length. */
static bool token_is(const char *given, const char *token)
{
    uint8_t hashes[2][HASH_SIZE];
    sha256(given, strlen(given), hashes[0]);
    sha256(token, strlen(token), hashes[1]);
    return CRYPTO_memcmp(hashes[0], hashes[1], HASH_SIZE) == 0;
}

static bool token_is_among(const char *given, const struct text_list *tokens)
{
    for (size_t i = 0; i < tokens->count; i++)
        if (token_is(given, tokens->items[i]))
            return true;
    return false;
}

static const char *bearer_token(const struct request *request)
{
    static const char scheme[] = "Bearer ";
    const char *header = request_header(request, "Authorization");
    if (!header || strncasecmp(header, scheme, strlen(scheme)) != 0)
        return NULL;
    return header + strlen(scheme) + strspn(header + strlen(scheme), " ");
}

static bool token_allows(const struct request *request, const char *token, enum access access)
{
    const struct config *config = request->config;
    return token_is(token, store_admin_token(request->store)) ||
           ((access == ACCESS_READ || access == ACCESS_CONFIDENTIAL) && token_is_among(token, &config->read_tokens)) ||
           (access == ACCESS_UPLOAD && token_is_among(token, &config->upload_tokens));
}

bool access_has_admin_token(const struct request *request)
{
    const char *token = bearer_token(request);
    return token && token_allows(request, token, ACCESS_ADMIN);
}

bool access_has_read_token(const struct request *request)
{
    const char *token = bearer_token(request);
    return *request->referee.name || (token && token_allows(request, token, ACCESS_READ));
}

static bool needs_no_token(const struct config *config, enum access access)
{
    return access == ACCESS_OPEN || (access == ACCESS_UPLOAD && !config->upload_tokens.count) ||
           (access == ACCESS_READ && config->is_public);
}

static bool may_be_a_referees(const char *token)
{
    return token && strncmp(token, REFEREE_TOKEN_PREFIX, strlen(REFEREE_TOKEN_PREFIX)) == 0;
}

static bool refuse_token(struct request *request)
{
    return reply_problem(request, HTTP_401_UNAUTHORIZED, "the token is wrong, or does not allow this");
}

bool access_check(struct request *request, enum access access)
{
    if (needs_no_token(request->config, access))
        return true;
    const char *token = bearer_token(request);
    if (!token)
        return reply_problem(request, HTTP_401_UNAUTHORIZED, "this needs a token, as Authorization: Bearer TOKEN");
    struct exchange *exchange = exchange_of(request);
    if (token_allows(request, token, access))
        return true;
    if (may_be_a_referees(token) && access != ACCESS_ADMIN && exchange->route->lane != LANE_LOOP)
        return true;
    return refuse_token(request);
}

/* Nothing is cached, so a token that any daemon of the database makes or revokes counts from the next request. */
bool access_confirm(struct request *request, enum access access)
{
    const char *token = bearer_token(request);
    if (!may_be_a_referees(token) || token_allows(request, token, access))
        return true;
    uint8_t hash[HASH_SIZE];
    struct annex_rows rows = {0};
    sha256(token, strlen(token), hash);
    enum store_status status = store_annex(request->reader, ANNEX_REFEREE, hash, &rows, &request->error);
    bool is_live = status == STORE_OK && rows.count && !json_member(rows.items->body, "revoked");
    if (is_live) {
        struct referee *referee = &request->referee;
        snprintf(referee->name, sizeof referee->name, "%s", json_member_text(rows.items->body, "name"));
        hex_write(referee->token_id, hash, TOKEN_ID_SIZE);
    }
    annex_rows_free(&rows);
    if (!request_check_store(request, status))
        return false;
    return is_live || needs_no_token(request->config, access) ? true : refuse_token(request);
}

static bool origin_is_allowed(const char *origin, const struct text_list *allowed)
{
    size_t length = strlen(origin);
    for (size_t i = 0; i < allowed->count; i++) {
        const char *name = allowed->items[i];
        bool is_same = strncasecmp(name, origin, length) == 0 && (!name[length] || strcmp(name + length, "/") == 0);
        if (is_same || strcmp(name, "*") == 0)
            return true;
    }
    return false;
}

void access_share(struct request *request, bool is_preflight)
{
    const struct text_list *allowed = &request->config->origins;
    if (!allowed->count)
        return;
    reply_header(request, "Vary", "Origin");
    const char *origin = request_header(request, "Origin");
    if (!origin || !origin_is_allowed(origin, allowed))
        return;
    reply_header(request, "Access-Control-Allow-Origin", origin);
    reply_header(request, "Access-Control-Expose-Headers", "Retry-After, Location, Content-Disposition, Table-State");
    if (is_preflight) {
        reply_header(request, "Access-Control-Allow-Methods", "GET, POST");
        reply_header(request, "Access-Control-Allow-Headers", "Authorization, Content-Type, Content-Encoding");
        reply_header(request, "Access-Control-Max-Age", "600");
    }
}
