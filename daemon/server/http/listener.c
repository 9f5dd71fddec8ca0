#include "server/http/listener.h"

#include <errno.h>
#include <event2/http.h>
#include <event2/listener.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "server/log.h"
#include "server/notify.h"

enum { LISTENERS_MAX = 16, LISTENER_FLAGS = LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC };

struct listeners {
    struct evhttp *http;
    struct evhttp_bound_socket *sockets[LISTENERS_MAX];
    int count;
};

bool listen_address_check(const char *address, struct error *error)
{
    const char *colon = strrchr(address, ':');
    int64_t port = 0;
    bool has_host = colon && (*address == '[' ? colon[-1] == ']' : strchr(address, ':') == colon);
    if (!has_host || !decimal_parse(colon + 1, 0, UINT16_MAX, &port, error))
        return fail(error, "listen: expected an address and a port, such as 127.0.0.1:8420 or [::]:8420, found \"%s\"",
                    printable(address).text);
    return true;
}

/* Out of descriptors, the waiting connection would wake the loop again at once, for ever. */
static void on_accept_failed(struct evconnlistener *listener, void *context)
{
    (void)context;
    log_line("cannot accept a connection: %s", strerror(errno));
    evconnlistener_disable(listener);
}

static void add_listener(struct listeners *listeners, struct evconnlistener *listener)
{
    listeners->sockets[listeners->count++] = must_exist(evhttp_bind_listener(listeners->http, listener));
    evconnlistener_set_error_cb(listener, on_accept_failed);
}

static bool inherit(struct listeners *listeners, struct event_base *base, int count, struct error *error)
{
    if (count > LISTENERS_MAX)
        return fail(error, "systemd passed %d sockets; the most is %d", count, LISTENERS_MAX);
    for (int descriptor = FIRST_PASSED_SOCKET; descriptor < FIRST_PASSED_SOCKET + count; descriptor++) {
        int listens = 0;
        socklen_t size = sizeof listens;
        if (getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &listens, &size) != 0 || !listens)
            return fail(error, "systemd passed something other than a listening socket; it needs Accept=no");
        /* systemd's socket blocks, and libevent accepts until there is nothing left to accept. */
        evutil_make_socket_nonblocking(descriptor);
        add_listener(listeners, must_exist(evconnlistener_new(base, NULL, NULL, LISTENER_FLAGS, 0, descriptor)));
    }
    return true;
}

static bool bind_address(struct listeners *listeners, struct event_base *base, const char *address, struct error *error)
{
    const char *colon = strrchr(address, ':');
    size_t bracket = *address == '[';
    char *host = copy_bytes(address + bracket, (size_t)(colon - address) - 2 * bracket);
    struct addrinfo hints = {.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM};
    struct addrinfo *found = NULL;
    int failure = getaddrinfo(*host ? host : NULL, colon + 1, &hints, &found);
    free(host);
    if (failure)
        return fail(error, "cannot listen on %s: %s", printable(address).text, gai_strerror(failure));
    struct evconnlistener *listener = evconnlistener_new_bind(base, NULL, NULL, LISTENER_FLAGS | LEV_OPT_REUSEABLE,
                                                              SOMAXCONN, found->ai_addr, (int)found->ai_addrlen);
    if (listener)
        add_listener(listeners, listener);
    else
        error_set(error, "cannot listen on %s: %s", printable(address).text, strerror(errno));
    freeaddrinfo(found);
    return listener != NULL;
}

struct listeners *listeners_open(struct event_base *base, struct evhttp *http, const char *address, struct error *error)
{
    struct listeners *listeners = allocate(1, sizeof *listeners);
    listeners->http = http;
    int passed = passed_socket_count();
    if (passed ? inherit(listeners, base, passed, error) : bind_address(listeners, base, address, error))
        return listeners;
    listeners_free(listeners);
    return NULL;
}

void listeners_announce(const struct listeners *listeners, const char *scheme)
{
    for (int i = 0; i < listeners->count; i++) {
        struct sockaddr_storage address = {0};
        socklen_t size = sizeof address;
        char host[NI_MAXHOST] = "";
        char port[NI_MAXSERV] = "";
        getsockname(evhttp_bound_socket_get_fd(listeners->sockets[i]), (struct sockaddr *)&address, &size);
        getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV);
        log_line(strchr(host, ':') ? "listening on %s://[%s]:%s" : "listening on %s://%s:%s", scheme, host, port);
    }
}

void listeners_pause(struct listeners *listeners)
{
    for (int i = 0; i < listeners->count; i++)
        evconnlistener_disable(evhttp_bound_socket_get_listener(listeners->sockets[i]));
}

void listeners_resume(struct listeners *listeners)
{
    for (int i = 0; i < listeners->count; i++)
        evconnlistener_enable(evhttp_bound_socket_get_listener(listeners->sockets[i]));
}

void listeners_close(struct listeners *listeners)
{
    while (listeners->count)
        evhttp_del_accept_socket(listeners->http, listeners->sockets[--listeners->count]);
}

void listeners_free(struct listeners *listeners)
{
    if (listeners)
        listeners_close(listeners);
    free(listeners);
}
