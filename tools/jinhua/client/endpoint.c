#include "client/endpoint.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/buffer.h"
#include "base/memory.h"

/* The part, for curl_free, or NULL if the URL has none. */
static char *part_of(CURLU *url, CURLUPart which)
{
    char *part = NULL;
    curl_url_get(url, which, &part, CURLU_DEFAULT_PORT);
    return part;
}

/* libcurl has by now respelled a host such as "127.1" or "[0::1]" in the usual way. */
static bool is_local(const char *host)
{
    static const char *const names[] = {"localhost", "localhost.", "*.localhost",
                                        "\\[::1]",   "\\[::]",     "\\[::ffff:127.*]"};
    struct in_addr number;
    if (inet_pton(AF_INET, host, &number) == 1)
        return ntohl(number.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET || number.s_addr == INADDR_ANY;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (fnmatch(names[i], host, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

static bool describe(CURLU *url, struct endpoint *endpoint)
{
    char *scheme = part_of(url, CURLUPART_SCHEME);
    char *host = part_of(url, CURLUPART_HOST);
    char *port = part_of(url, CURLUPART_PORT);
    bool is_http = scheme && host && port && (strcmp(scheme, "http") == 0 || strcmp(scheme, "https") == 0);
    if (is_http) {
        struct buffer origin = {0};
        buffer_printf(&origin, "%s://%s:%s", scheme, host, port);
        endpoint->origin = buffer_take(&origin);
        endpoint->is_secure = strcmp(scheme, "https") == 0;
        endpoint->is_local = is_local(host);
    }
    curl_free(scheme);
    curl_free(host);
    curl_free(port);
    return is_http;
}

bool endpoint_parse(const char *url, struct endpoint *endpoint)
{
    *endpoint = (struct endpoint){.url = copy_text(url)};
    CURLU *parsed = must_exist(curl_url());
    bool is_usable = curl_url_set(parsed, CURLUPART_URL, url, CURLU_DISALLOW_USER) == CURLUE_OK;
    if (is_usable)
        is_usable = describe(parsed, endpoint);
    curl_url_cleanup(parsed);
    return is_usable;
}

void endpoint_free(struct endpoint *endpoint)
{
    free(endpoint->url);
    free(endpoint->origin);
    *endpoint = (struct endpoint){0};
}

bool is_same_origin(const struct endpoint *a, const struct endpoint *b)
{
    return strcasecmp(a->origin, b->origin) == 0;
}
