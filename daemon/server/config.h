/* The daemon's settings, from the command line and the config file. */
#ifndef JINHUA_SERVER_CONFIG_H
#define JINHUA_SERVER_CONFIG_H

#include "cli/command.h"
#include "verify/trust.h"

struct text_list {
    char **items;
    size_t count, capacity;
};

/* Absent text is NULL. Sizes are in bytes, and times in seconds. */
struct config {
    char *data, *database, *listen;
    struct trust trust;
    bool is_public, is_quiet;
    struct text_list read_tokens, upload_tokens, origins, proxies;
    char *tls_certificate, *tls_key;
    int64_t keep_moves; /* in days; 0 is for ever */
    char *prune_to;

    int64_t workers;
    int64_t max_upload, max_unpacked, max_records, max_signatures, max_record;
    int64_t max_connections, max_queued, max_client_requests;
    int64_t request_timeout, idle_timeout;
};

// clang-format off
/* For the commands that work on a store. */
#define DATA_OPTION {"data", "DIR", "the folder with the store, the certifying key and the admin token"}
#define DATABASE_OPTION \
    {"database", "URL", "keep the store in PostgreSQL, at postgresql://...", .environment = "JINHUA_DATABASE"}
#define CONFIG_OPTION {"config", "FILE", "read settings from this file; options given here come first"}
#define TRUST_OPTION \
    {"trust", "KEY", "trust the host with this key of 64 hex digits", .environment = "JINHUA_TRUST", .repeats = true}
#define STORE_OPTIONS DATA_OPTION, DATABASE_OPTION, CONFIG_OPTION
// clang-format on

/* Every setting that has an option, with --config and --check-config. Ends with {0}. */
extern const struct option_spec serve_options[];

/*
 * The defaults, then the file that --config names, then those of the call's options that are settings. A setting that
 * repeats has the values of both. `data` is required. The caller frees the config, after a failure too.
 */
bool config_load(const struct call *call, struct config *config, struct error *error);
void config_free(struct config *config);

#endif
