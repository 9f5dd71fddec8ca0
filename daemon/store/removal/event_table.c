#include "store/removal/event_table.h"

#include <stdio.h>

#include "store/handle.h"
#include "store/settings.h"
#include "store/tables.h"

static bool read_options(struct store_reader *reader, const char *event, struct table_options *options,
                         struct error *error)
{
    struct buffer text = {0};
    struct json_value *settings = NULL;
    snprintf(options->event, sizeof options->event, "%s", event);
    if (store_settings(reader, event, &text, error) == STORE_OK)
        settings = json_parse(text.data, text.length, error);
    bool is_read = settings && options_add_settings(settings, options, error);
    json_free(settings);
    buffer_free(&text);
    return is_read;
}

bool event_table_read(struct event_table *made, struct sql *sql, const char *event, struct error *error)
{
    struct store_reader reader = {.sql = sql};
    if (!read_options(&reader, event, &made->options, error))
        return false;
    if (store_evidence(&reader, event, INT64_MAX, &made->evidence, error) != STORE_OK)
        return false;
    /* Every host was trusted when its games were stored. */
    for (size_t i = 0; i < made->evidence.game_count; i++)
        trust_add(&made->options.hosts, made->evidence.games[i].summary.host);
    /* The games are listed even if their points overflow. */
    table_make(&made->evidence, &made->options, &made->options.hosts, &made->table, &(struct error){0});
    return true;
}

void event_table_free(struct event_table *made)
{
    table_free(&made->table);
    options_free(&made->options);
    evidence_free(&made->evidence);
}
