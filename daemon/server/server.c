#include "server/server.h"

#include <errno.h>
#include <event2/event.h>
#include <event2/http.h>
#include <malloc.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/memory.h"
#include "server/dispatch.h"
#include "server/http/connections.h"
#include "server/http/listener.h"
#include "server/http/sending.h"
#include "server/log.h"
#include "server/metrics.h"
#include "server/notify.h"
#include "server/resources/public_tables.h"
#include "server/settings.h"
#include "server/work/lanes.h"
#include "server/work/mailbox.h"
#include "server/work/retention.h"
#include "server/work/shares.h"
#include "server/work/waiters.h"
#include "server/work/writer.h"

static const struct timeval tick_interval = {.tv_usec = 100000};

static bool differs(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") != 0;
}

static bool check_reloadable(const struct config *old, const struct config *new, struct error *error)
{
    if (differs(old->data, new->data) || differs(old->database, new->database) || differs(old->listen, new->listen) ||
        old->workers != new->workers)
        log_line("a change of data, database, listen or workers takes a restart");
    return !old->tls_key == !new->tls_key || fail(error, "turning TLS on or off takes a restart");
}

static void reload(struct server *server)
{
    struct error error = {0};
    struct settings *settings = settings_load(server->call, &error);
    if (!settings || !check_reloadable(&server->settings->config, &settings->config, &error)) {
        log_line("the settings stay as they were: %s", error.text);
        settings_release(settings);
        return;
    }
    settings_release(server->settings);
    server->settings = settings;
    retention_stop(server->retention);
    server->retention = retention_start(&settings->config, store_location(server->store));
    log_line("reloaded the settings; trusted hosts: %zu", settings->config.trust.count);
}

static void on_tick(evutil_socket_t descriptor, short what, void *context)
{
    (void)descriptor, (void)what;
    struct server *server = context;
    connections_tend(server->connections);
    waiters_tend(server->waiters);
    public_tables_tend();
    notify_watchdog(&server->watchdog_due);
    if (server->stopping_since && !server->exchange_count && !connections_count(server->connections))
        event_base_loopbreak(server->base);
}

static void on_signal(evutil_socket_t descriptor, short what, void *context)
{
    struct server *server = context;
    struct signalfd_siginfo signal;
    if (read(descriptor, &signal, sizeof signal) != sizeof signal || server->stopping_since)
        return;
    if (signal.ssi_signo == SIGHUP) {
        reload(server);
        return;
    }
    server->stopping_since = monotonic_seconds();
    listeners_close(server->listeners);
    notify("STOPPING=1");
    log_line("stopping; requests under way: %zu", server->exchange_count);
    on_tick(descriptor, what, server);
}

/* Called before any thread starts, so that all inherit the mask and signals reach only the loop, as input. */
static int signals_open(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGHUP);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
}

static void announce(const struct server *server)
{
    const struct config *config = &server->settings->config;
    log_line("jinhuad %s, ledger %s; trusted hosts: %zu", JINHUA_VERSION, store_ledger_name(server->store),
             config->trust.count);
    if (!config->trust.count)
        log_line("no upload is stored until --trust or the config file names a host's key");
    listeners_announce(server->listeners, config->tls_key ? "https" : "http");
    notify("READY=1");
}

static void on_mail(struct exchange *exchange)
{
    if (exchange->wait.is_asked_for)
        waiters_add(exchange->server->waiters, exchange);
    else
        send_reply(exchange);
}

static void serve(struct server *server, int signals)
{
    server->metrics = metrics_new();
    server->shares = shares_new();
    server->connections = connections_new(server);
    server->waiters = waiters_new(server);
    server->mailbox = mailbox_new(server->base, on_mail);
    server->writer = writer_start(server->store);
    server->lanes = lanes_start(server->store, (size_t)server->settings->config.workers);
    evhttp_set_gencb(server->http, dispatch_request, server);
    struct event *tick = must_exist(event_new(server->base, -1, EV_PERSIST, on_tick, server));
    struct event *signal = must_exist(event_new(server->base, signals, EV_READ | EV_PERSIST, on_signal, server));
    event_add(tick, &tick_interval);
    event_add(signal, NULL);

    announce(server);
    server->retention = retention_start(&server->settings->config, store_location(server->store));
    event_base_dispatch(server->base);
    retention_stop(server->retention);

    event_free(signal);
    event_free(tick);
    writer_stop(server->writer);
    lanes_stop(server->lanes);
    mailbox_free(server->mailbox);
    waiters_free(server->waiters);
    connections_free(server->connections);
    shares_free(server->shares);
    metrics_free(server->metrics);
}

/* The port is taken before the store is opened, so that a start that cannot listen makes no data folder. */
static bool open_and_serve(struct server *server, int signals, struct error *error)
{
    const struct config *config = &server->settings->config;
    /* With no change list: that tells epoll of a closed socket late, when a worker may have reused its number. */
    server->base = must_exist(event_base_new());
    server->http = must_exist(evhttp_new(server->base));
    server->listeners = listeners_open(server->base, server->http, config->listen, error);
    if (server->listeners)
        server->store =
            store_open(&(struct store_options){.folder = config->data, .database = config->database}, error);
    bool started = server->store != NULL;
    if (started) {
        log_start();
        serve(server, signals);
        store_close(server->store);
        log_stop();
    }
    listeners_free(server->listeners);
    evhttp_free(server->http);
    event_base_free(server->base);
    return started;
}

/* Left to itself, glibc gives each thread a heap that keeps its peak size, and the peaks add up. */
static void tune_allocator(int workers)
{
    mallopt(M_ARENA_MAX, workers);
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
}

bool server_run(const struct call *call, struct error *error)
{
    struct server server = {.call = call, .settings = settings_load(call, error)};
    if (!server.settings)
        return false;
    tune_allocator((int)server.settings->config.workers);
    int signals = signals_open();
    bool served = false;
    if (signals < 0) {
        error_set(error, "cannot watch for signals: %s", strerror(errno));
    } else {
        served = open_and_serve(&server, signals, error);
        close(signals);
    }
    settings_release(server.settings);
    return served;
}
