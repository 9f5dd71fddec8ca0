#include "server/config.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "base/memory.h"
#include "base/text.h"
#include "server/config_file.h"
#include "server/http/address.h"
#include "verify/pipeline.h"

enum { TOKEN_LEAST = 16, WORKERS_MOST = 16 };
#define KIB INT64_C(1024)
#define MIB (KIB * KIB)
#define GIB (KIB * MIB)

struct setting;
typedef bool setting_reader(const struct setting *setting, const char *text, void *field, struct error *error);

struct setting {
    const char *name;
    size_t offset;
    setting_reader *read;
    const char *standard;
    int64_t least, most;
};

static bool read_text(const struct setting *setting, const char *text, void *field, struct error *error)
{
    (void)setting;
    if (!*text)
        return fail(error, "expected a value");
    free(*(char **)field);
    *(char **)field = copy_text(text);
    return true;
}

static bool read_list(const struct setting *setting, const char *text, void *field, struct error *error)
{
    static const char separators[] = ", \t";
    struct text_list *list = field;
    for (size_t length = 0; *(text += strspn(text, separators)); text += length) {
        length = strcspn(text, separators);
        if ((int64_t)length < setting->least)
            return fail(error, "expected at least %lld characters", (long long)setting->least);
        list->items = grow(list->items, &list->capacity, list->count + 1, sizeof *list->items);
        list->items[list->count++] = copy_bytes(text, length);
    }
    return true;
}

static bool read_trust(const struct setting *setting, const char *text, void *field, struct error *error)
{
    (void)setting;
    return trust_add_text(field, text, error);
}

static bool read_switch(const struct setting *setting, const char *text, void *field, struct error *error)
{
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};
    (void)setting;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *(bool *)field = i % 2;
            return true;
        }
    }
    return fail(error, "expected yes or no, found \"%s\"", printable(text).text);
}

static bool read_count(const struct setting *setting, const char *text, void *field, struct error *error)
{
    return decimal_parse(text, setting->least, setting->most, field, error);
}

static bool read_size(const struct setting *setting, const char *text, void *field, struct error *error)
{
    static const struct {
        const char *name;
        int64_t bytes;
    } units[] = {{"", 1}, {"K", KIB}, {"KiB", KIB}, {"M", MIB}, {"MiB", MIB}, {"G", GIB}, {"GiB", GIB}};
    char *unit = NULL;
    long long number = strtoll(text, &unit, 10);
    unit += strspn(unit, " ");
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        bool fits = number > 0 && number <= setting->most / units[i].bytes && number * units[i].bytes >= setting->least;
        if (fits && strcasecmp(unit, units[i].name) == 0) {
            *(int64_t *)field = number * units[i].bytes;
            return true;
        }
    }
    return fail(error, "expected a size such as 32 MiB, of %lld to %lld bytes, found \"%s\"", (long long)setting->least,
                (long long)setting->most, printable(text).text);
}

// clang-format off
#define OPTION(...) {__VA_ARGS__}
#define SWITCH(X, name, field, help) X(OPTION(name, NULL, help), name, field, read_switch)
#define PATH(X, name, field, help) X(OPTION(name, "FILE", help), name, field, read_text)
#define LIST(X, name, field, value, help) X(OPTION(name, value, help, .repeats = true), name, field, read_list)
#define COUNT(X, name, field, value, standard, most, help) \
    X(OPTION(name, value, help " (" standard ")"), name, field, read_count, standard, 1, most)
#define SIZE(X, name, field, standard, least, help) \
    X(OPTION(name, "SIZE", help " (" standard ")"), name, field, read_size, standard, least, 1024 * GIB)

/* X(option, name, field, reader, default, least, most) */
#define SETTINGS(X) \
    X(DATA_OPTION, "data", data, read_text) \
    X(DATABASE_OPTION, "database", database, read_text) \
    X(OPTION("listen", "ADDRESS", "the address and port; port 0 takes a free one (127.0.0.1:8420)"), \
      "listen", listen, read_text, "127.0.0.1:8420") \
    X(TRUST_OPTION, "trust", trust, read_trust) \
    SWITCH(X, "public", is_public, "let anyone search games and read tables, with no token") \
    SWITCH(X, "quiet", is_quiet, "log no line for each request") \
    LIST(X, "cors-origin", origins, "ORIGIN", "let pages from this origin, or from any with *, call the API") \
    LIST(X, "proxy", proxies, "ADDRESS", "believe the X-Forwarded-For of a proxy at this address") \
    PATH(X, "tls-certificate", tls_certificate, "serve HTTPS with this PEM certificate chain") \
    PATH(X, "tls-key", tls_key, "the certificate's private key, as PEM") \
    X(OPTION("keep-moves", "DAYS", "prune the moves of games that are older than this, once a day (never)"), \
      "keep-moves", keep_moves, read_count, NULL, 1, 36500) \
    X(OPTION("prune-to", "DIR", "first write those games to this folder"), "prune-to", prune_to, read_text) \
    X(OPTION("workers", "N", "the threads that replay uploads (one for each core, up to 16)"), \
      "workers", workers, read_count, NULL, 1, 256) \
    SIZE(X, "max-upload", max_upload, "32 MiB", 1, "the largest request body, as sent") \
    SIZE(X, "max-unpacked", max_unpacked, "256 MiB", 1, "the largest upload, unpacked") \
    COUNT(X, "max-records", max_records, "N", "10000", INT32_MAX, "the most records in an upload") \
    COUNT(X, "max-signatures", max_signatures, "N", "65536", INT32_MAX, "the most signatures in an upload") \
    SIZE(X, "max-record", max_record, "16 MiB", 1, "the largest record, unpacked") \
    X(OPTION("max-queued", "SIZE", "the memory for all requests and replies under way (96 MiB, or 3 x max-upload)"), \
      "max-queued", max_queued, read_size, NULL, MIB, 4096 * GIB) \
    COUNT(X, "max-connections", max_connections, "N", "1024", 1000000, "the most open connections") \
    COUNT(X, "max-client-requests", max_client_requests, "N", "256", 1000000, \
          "the most requests of one kind that one client may have waiting") \
    COUNT(X, "request-timeout", request_timeout, "SECONDS", "30", 86400, \
          "the time to send a request or take a reply, plus a second for each 128 KiB") \
    COUNT(X, "idle-timeout", idle_timeout, "SECONDS", "30", 86400, "how long a silent connection stays open")

#define AS_OPTION(option, ...) option,
#define AS_SETTING(option, name, field, ...) {name, offsetof(struct config, field), __VA_ARGS__},

const struct option_spec serve_options[] = {
    CONFIG_OPTION,
    {"check-config", NULL, "check the settings and the files that they name, and exit"},
    SETTINGS(AS_OPTION)
    {0},
};

static const struct setting settings[] = {
    SETTINGS(AS_SETTING)
    /* These have no option, since every user of the machine can read a command line. */
    {"read-token", offsetof(struct config, read_tokens), read_list, .least = TOKEN_LEAST},
    {"upload-token", offsetof(struct config, upload_tokens), read_list, .least = TOKEN_LEAST},
};
// clang-format on

static const struct setting *setting_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (strcasecmp(settings[i].name, name) == 0)
            return &settings[i];
    return NULL;
}

static bool setting_apply(const struct setting *setting, const char *text, struct config *config, struct error *error)
{
    return setting->read(setting, text, (char *)config + setting->offset, error);
}

struct file_reading {
    struct config *config;
    struct error *error;
    bool seen[COUNT_OF(settings)];
};

static bool apply_line(void *context, const char *name, const char *value)
{
    struct file_reading *reading = context;
    const struct setting *setting = setting_find(name);
    /* A line with no "=" is split at a colon, so the name might be the start of a secret. */
    if (!setting)
        return fail(reading->error, "unknown setting \"%s\"", printable_bytes(name, strcspn(name, " \t")).text);
    bool *seen = &reading->seen[setting - settings];
    if (*seen && setting->read != read_list && setting->read != read_trust)
        return fail(reading->error, "%s is given twice", name);
    *seen = true;
    return setting_apply(setting, value, reading->config, reading->error) || fail_at(reading->error, "%s", name);
}

static bool read_file(const char *path, struct config *config, struct error *error)
{
    struct file_reading reading = {.config = config, .error = error};
    return config_file_read(path, apply_line, &reading, error);
}

static bool read_options(const struct call *call, struct config *config, struct error *error)
{
    for (size_t i = 0; i < call->given_count; i++) {
        const struct given_option *given = &call->given[i];
        const struct setting *setting = setting_find(given->spec->name);
        if (setting && !setting_apply(setting, given->spec->value ? given->value : "yes", config, error))
            return fail_at(error, "--%s", setting->name);
    }
    return true;
}

/* The defaults that depend on the machine, or on another setting. */
static void complete(struct config *config)
{
    if (!config->workers)
        config->workers = MIN(core_count(), WORKERS_MOST);
    if (!config->max_queued)
        config->max_queued = MAX(96 * MIB, 3 * config->max_upload);
}

static bool check_together(const struct config *config, struct error *error)
{
    if (!config->data)
        return fail(error, "--data DIR is required, or `data` in the config file");
    if (!config->tls_certificate != !config->tls_key)
        return fail(error, "tls-certificate and tls-key go together");
    if (config->max_queued < 2 * config->max_upload)
        return fail(error, "max-queued must be at least twice max-upload");
    struct address address;
    for (size_t i = 0; i < config->proxies.count; i++)
        if (!address_parse(config->proxies.items[i], &address))
            return fail(error, "proxy: expected an IP address, found \"%s\"", printable(config->proxies.items[i]).text);
    for (size_t i = 0; i < config->origins.count; i++)
        if (strcmp(config->origins.items[i], "*") != 0 && !strstr(config->origins.items[i], "://"))
            return fail(error, "cors-origin: expected * or an origin such as https://example.org, found \"%s\"",
                        printable(config->origins.items[i]).text);
    return true;
}

bool config_load(const struct call *call, struct config *config, struct error *error)
{
    *config = (struct config){0};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (settings[i].standard && !setting_apply(&settings[i], settings[i].standard, config, error))
            return false;
    const char *path = call_value(call, "config");
    if ((path && !read_file(path, config, error)) || !read_options(call, config, error))
        return false;
    complete(config);
    return check_together(config, error);
}

static void text_list_free(struct text_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
}

void config_free(struct config *config)
{
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        void *field = (char *)config + settings[i].offset;
        if (settings[i].read == read_text)
            free(*(char **)field);
        else if (settings[i].read == read_list)
            text_list_free(field);
    }
    trust_free(&config->trust);
    *config = (struct config){0};
}
