#include "server/access.h"

#include <openssl/crypto.h>
#include <string.h>
#include <strings.h>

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
           (access == ACCESS_READ && token_is_among(token, &config->read_tokens)) ||
           (access == ACCESS_UPLOAD && token_is_among(token, &config->upload_tokens));
}

bool access_has_read_token(const struct request *request)
{
    const char *token = bearer_token(request);
    return token && token_allows(request, token, ACCESS_READ);
}

bool access_check(struct request *request, enum access access)
{
    const struct config *config = request->config;
    if (access == ACCESS_OPEN || (access == ACCESS_UPLOAD && !config->upload_tokens.count) ||
        (access == ACCESS_READ && config->is_public))
        return true;
    const char *token = bearer_token(request);
    if (!token)
        return reply_problem(request, HTTP_401_UNAUTHORIZED, "this needs a token, as Authorization: Bearer TOKEN");
    if (token_allows(request, token, access))
        return true;
    return reply_problem(request, HTTP_401_UNAUTHORIZED, "the token is wrong, or does not allow this");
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
    reply_header(request, "Access-Control-Expose-Headers", "Retry-After, Location, Content-Disposition");
    if (is_preflight) {
        reply_header(request, "Access-Control-Allow-Methods", "GET, POST");
        reply_header(request, "Access-Control-Allow-Headers", "Authorization, Content-Type, Content-Encoding");
        reply_header(request, "Access-Control-Max-Age", "600");
    }
}
