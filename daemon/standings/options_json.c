/* Writes a table's options as JSON. */
#include "standings/options.h"

void json_put_hosts(struct json_writer *json, const char *name, const struct trust *hosts)
{
    json_open_array(json, name);
    for (size_t i = 0; i < hosts->count; i++)
        json_put_hex(json, NULL, hosts->keys[i], KEY_SIZE);
    json_close_array(json);
}

static void json_put_finding_names(struct json_writer *json, const char *name, uint32_t findings)
{
    json_open_array(json, name);
    for (int code = 0; code < FINDING_CODE_COUNT; code++)
        if (findings >> code & 1)
            json_put_text(json, NULL, finding_table[code].name);
    if (findings >> ACCEPT_RESIGNED & 1)
        json_put_text(json, NULL, ending_names[ENDING_SEAT0_RESIGNED]);
    json_close_array(json);
}

/* Only those that differ from the standard ones. */
static void json_put_house_rules(struct json_writer *json, const struct house_rules *rules)
{
    json_open_object(json, "rules");
    for (int number = 0; number < RULE_COUNT; number++) {
        int rule = stored_rules[number];
        if (rules->value[rule] != rule_table[rule].standard)
            json_put_integer(json, rule_table[rule].name, rules->value[rule]);
    }
    json_close_object(json);
}

void json_put_ranking_options(struct json_writer *json, const struct table_options *options)
{
    if (options->rank_by.count) {
        json_open_array(json, "rank_by");
        for (int i = 0; i < options->rank_by.count; i++)
            json_put_text(json, NULL, rank_key_names[options->rank_by.keys[i]]);
        json_close_array(json);
    }
    if (options->round)
        json_put_integer(json, "round", options->round);
    if (options->timezone[0])
        json_put_text(json, "timezone", options->timezone);
    if (options->has_utc_offset)
        json_put_clock(json, &options->clock);
}

void json_put_counting_options(struct json_writer *json, const struct table_options *options)
{
    json_put_text(json, "event", options->event);
    if (options->hosts.count)
        json_put_hosts(json, "host", &options->hosts);
    if (options->has_from)
        json_put_text(json, "from", instant_format(options->from).text);
    if (options->has_to)
        json_put_text(json, "to", instant_format(options->to).text);
    if (options->has_rules)
        json_put_house_rules(json, &options->rules);
    if (options->roster.count)
        json_put_roster(json, "roster", &options->roster);
    if (options->accept)
        json_put_finding_names(json, "accept", options->accept);
    if (options->needs_all_signatures)
        json_put_text(json, "signed_by", signed_by_names[SIGNED_BY_ALL]);
    else if (options->overrides_signed_by)
        json_put_text(json, "signed_by", signed_by_names[SIGNED_BY_HOST]);
    json_put_ranking_options(json, options);
    if (options->has_supersedes)
        json_put_hex(json, "supersedes", options->supersedes, HASH_SIZE);
}

void json_put_options(struct json_writer *json, const char *name, const struct table_options *options, bool all)
{
    json_open_object(json, name);
    json_put_counting_options(json, options);
    if (all) {
        json_put_bool(json, "allow_held", options->allow_held);
        json_put_text(json, "lang", language_tags[options->language]);
    }
    json_close_object(json);
}
