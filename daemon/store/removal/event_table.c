#include "store/removal/event_table.h"

#include <stdio.h>

#include "store/handle.h"
#include "store/settings.h"
#include "store/tables.h"

static enum store_status read_options(struct store_reader *reader, const char *event, struct table_options *options,
                                      struct error *error)
{
    struct buffer text = {0};
    snprintf(options->event, sizeof options->event, "%s", event);
    enum store_status status = store_settings(reader, event, &text, error);
    struct json_value *settings = status == STORE_OK ? json_parse(text.data, text.length, error) : NULL;
    if (status == STORE_OK && !(settings && options_add_settings(settings, options, error)))
        status = STORE_UNAVAILABLE;
    json_free(settings);
    buffer_free(&text);
    return status;
}

enum store_status event_table_read(struct event_table *made, struct sql *sql, const char *event, struct error *error)
{
    struct store_reader reader = {.sql = sql};
    enum store_status status = read_options(&reader, event, &made->options, error);
    if (status == STORE_OK)
        status = store_evidence(&reader, event, INT64_MAX, &made->evidence, error);
    if (status != STORE_OK)
        return status;
    /* Every host was trusted when its games were stored. */
    for (size_t i = 0; i < made->evidence.game_count; i++)
        trust_add(&made->options.hosts, made->evidence.games[i].summary.host);
    /* The games are listed even if their points overflow. */
    table_make(&made->evidence, &made->options, &made->options.hosts, &made->table, &(struct error){0});
    return STORE_OK;
}

void event_table_free(struct event_table *made)
{
    table_free(&made->table);
    options_free(&made->options);
    evidence_free(&made->evidence);
}
