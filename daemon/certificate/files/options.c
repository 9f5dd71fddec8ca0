/* The options, as the certificate and table.json have them. */
#include <stdlib.h>
#include <string.h>

#include "certificate/files/files.h"

void files_put_rules(struct json_writer *json, const struct vocabulary *words, const char *described)
{
    struct buffer text = {0};
    files_say_rules(&text, words, described);
    buffer_add_text(&text, "");
    char *rest = NULL;
    json_open_object(json, "rules");
    for (char *rule = strtok_r(text.data, "=", &rest); rule; rule = strtok_r(NULL, "=", &rest)) {
        const char *value = strtok_r(NULL, " ", &rest);
        json_put_integer(json, rule, value ? strtol(value, NULL, 10) : 0);
    }
    json_close_object(json);
    buffer_free(&text);
}

static void put_hosts(struct json_writer *json, const struct trust *hosts)
{
    json_open_array(json, "host");
    for (size_t i = 0; i < hosts->count; i++)
        json_put_hex(json, NULL, hosts->keys[i], KEY_SIZE);
    json_close_array(json);
}

static void put_roster(struct json_writer *json, const struct roster *roster)
{
    json_open_array(json, "roster");
    for (size_t i = 0; i < roster->count;) {
        const char *account = roster->entrants[i].account;
        json_open_object(json, NULL);
        json_put_text(json, "account", account);
        json_open_array(json, "keys");
        for (; i < roster->count && strcmp(roster->entrants[i].account, account) == 0; i++)
            if (roster->entrants[i].has_key)
                json_put_hex(json, NULL, roster->entrants[i].key, KEY_SIZE);
        json_close_array(json);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_members(struct json_writer *json, const struct vocabulary *words, const struct table_options *options)
{
    json_put_text(json, "event", options->event);
    if (options->hosts.count)
        put_hosts(json, &options->hosts);
    if (options->has_from)
        json_put_text(json, "from", instant_format(options->from).text);
    if (options->has_to)
        json_put_text(json, "to", instant_format(options->to).text);
    if (options->has_rules) {
        struct buffer described = {0};
        rules_describe(&described, &options->rules);
        files_put_rules(json, words, buffer_text(&described));
        buffer_free(&described);
    }
    if (options->roster.count)
        put_roster(json, &options->roster);
    if (options->accept)
        json_put_terms(json, "accept", words->findings, options->accept);
    if (options->needs_all_signatures)
        json_put_text(json, "signed_by", "all");
    json_put_ranking_options(json, options);
    if (options->has_supersedes)
        json_put_hex(json, "supersedes", options->supersedes, HASH_SIZE);
}

void files_put_table_options(struct json_writer *json, const struct vocabulary *words,
                             const struct table_options *options)
{
    json_open_object(json, "options");
    put_members(json, words, options);
    json_close_object(json);
}

void files_put_all_options(struct json_writer *json, const struct vocabulary *words,
                           const struct table_options *options)
{
    json_open_object(json, NULL);
    put_members(json, words, options);
    json_put_bool(json, "allow_held", options->allow_held);
    json_put_text(json, "lang", files_wording(words, options->language)->tag);
    json_close_object(json);
}

bool files_read_options(const struct vocabulary *words, const struct json_value *object, struct table_options *options,
                        struct error *error)
{
    if (!json_check_members(object, words->options, error))
        return false;
    options->counts_as_version_1 = words->version == 1;
    return options_from_json(object, options, error);
}
