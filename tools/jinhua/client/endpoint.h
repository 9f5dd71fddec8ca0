/* What the client must know of a URL before it sends anything there. */
#ifndef JINHUA_TOOL_CLIENT_ENDPOINT_H
#define JINHUA_TOOL_CLIENT_ENDPOINT_H

#include <stdbool.h>

/* Zero is an empty one. */
struct endpoint {
    char *url;
    char *origin; /* the scheme, host and port, as in "https://referee.example.org:443" */
    bool is_secure;
    bool is_local; /* it names this machine, by `localhost` or a loopback address */
};

/* False unless the URL is http or https, with no user name. The caller frees the endpoint either way. */
bool endpoint_parse(const char *url, struct endpoint *endpoint);
void endpoint_free(struct endpoint *endpoint);

bool is_same_origin(const struct endpoint *a, const struct endpoint *b);

#endif
