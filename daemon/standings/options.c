#include "standings/options.h"

#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"
#include "ledger/leaf.h"
#include "ledger/lines.h"
#include "record/rules_json.h"

const char *const language_tags[LANGUAGE_COUNT] = {"en", "zh-Hans", "zh-Hant"};

static bool set_text(char option[TEXT_MAX + 1], const char *text, struct error *error)
{
    if (!text_check(text, strlen(text), error))
        return false;
    memcpy(option, text, strlen(text) + 1);
    return true;
}

static bool set_event(struct table_options *options, const char *text, struct error *error)
{
    return set_text(options->event, text, error);
}

static bool set_host(struct table_options *options, const char *text, struct error *error)
{
    return trust_add_text(&options->hosts, text, error);
}

static bool set_from(struct table_options *options, const char *text, struct error *error)
{
    options->has_from = true;
    return instant_parse(text, strlen(text), &options->from, error);
}

static bool set_to(struct table_options *options, const char *text, struct error *error)
{
    options->has_to = true;
    return instant_parse(text, strlen(text), &options->to, error);
}

static struct house_rules *given_rules(struct table_options *options)
{
    if (!options->has_rules)
        house_rules_init(&options->rules);
    options->has_rules = true;
    return &options->rules;
}

static bool read_rules(struct table_options *options, const struct json_value *value, struct error *error)
{
    return rules_from_json(value, given_rules(options), error);
}

static bool read_roster(struct table_options *options, const struct json_value *value, struct error *error)
{
    return roster_from_json(value, &options->roster, error);
}

typedef bool value_reader(struct table_options *options, const struct json_value *value, struct error *error);

static bool read_json_text(struct table_options *options, const char *text, value_reader *read, struct error *error)
{
    struct json_value *value = json_parse(text, strlen(text), error);
    bool was_read = value && read(options, value, error);
    json_free(value);
    return was_read;
}

static bool set_rules(struct table_options *options, const char *text, struct error *error)
{
    if (text[strspn(text, " ")] == '{')
        return read_json_text(options, text, read_rules, error);
    struct house_rules *rules = given_rules(options);
    char *copy = copy_text(text);
    char *rest = NULL;
    bool valid = true;
    for (char *pair = strtok_r(copy, LIST_SEPARATORS, &rest); pair && valid;
         pair = strtok_r(NULL, LIST_SEPARATORS, &rest))
        valid = strcmp(pair, "standard") == 0 || rule_from_text(pair, rules, error);
    free(copy);
    return valid;
}

static bool set_roster(struct table_options *options, const char *text, struct error *error)
{
    return read_json_text(options, text, read_roster, error);
}

static bool set_accept(struct table_options *options, const char *text, struct error *error)
{
    return accepted_from_text(text, &options->accept, error);
}

static bool set_signed_by(struct table_options *options, const char *text, struct error *error)
{
    options->needs_all_signatures = strcmp(text, signed_by_names[SIGNED_BY_ALL]) == 0;
    return options->needs_all_signatures || strcmp(text, signed_by_names[SIGNED_BY_HOST]) == 0 ||
           fail(error, "expected all or host, found \"%s\"", printable(text).text);
}

static bool set_allow_held(struct table_options *options, const char *text, struct error *error)
{
    static const char *const spellings[] = {"false", "true", "0", "1"};
    int found = span_find((struct span){.text = text, .length = strlen(text)}, spellings, COUNT_OF(spellings));
    options->allow_held = found % 2 == 1;
    return found >= 0 || fail(error, "expected true or false, found \"%s\"", printable(text).text);
}

static bool read_allow_held(struct table_options *options, const struct json_value *value, struct error *error)
{
    options->allow_held = value->truth;
    return json_expect(value, JSON_BOOL, error);
}

static bool set_supersedes(struct table_options *options, const char *text, struct error *error)
{
    options->has_supersedes = true;
    return hex_read(text, strlen(text), options->supersedes, HASH_SIZE, error);
}

static bool set_language(struct table_options *options, const char *text, struct error *error)
{
    int found = span_find((struct span){.text = text, .length = strlen(text)}, language_tags, LANGUAGE_COUNT);
    if (found < 0)
        return fail(error, "expected en, zh-Hans or zh-Hant, found \"%s\"", printable(text).text);
    options->language = found;
    return true;
}

static bool set_rank_by(struct table_options *options, const char *text, struct error *error)
{
    for (text += strspn(text, LIST_SEPARATORS); *text; text += strspn(text, LIST_SEPARATORS)) {
        size_t length = strcspn(text, LIST_SEPARATORS);
        if (!rank_order_add(&options->rank_by, text, length, error))
            return false;
        text += length;
    }
    return true;
}

static bool set_round(struct table_options *options, const char *text, struct error *error)
{
    int64_t round = NO_ROUND;
    bool is_valid = decimal_parse(text, 1, ROUND_MAX, &round, error);
    options->round = (int)round;
    return is_valid;
}

static bool read_round(struct table_options *options, const struct json_value *value, struct error *error)
{
    return json_expect(value, JSON_NUMBER, error) && set_round(options, value->text, error);
}

/* Only the daemon looks the name up, since a certificate must open after its zone has been renamed. */
static bool set_timezone(struct table_options *options, const char *text, struct error *error)
{
    return set_text(options->timezone, text, error);
}

static bool set_utc_offset(struct table_options *options, const char *text, struct error *error)
{
    options->has_utc_offset = true;
    return utc_offset_parse(text, &options->clock.first_offset, error);
}

static bool set_clock_changes(struct table_options *options, const char *text, struct error *error)
{
    return clock_add_change(&options->clock, text, error);
}

/* In JSON an option is a string for `set`, a list of them if it `repeats`, or any value for `read`. */
static const struct option_kind {
    const char *name;
    bool (*set)(struct table_options *options, const char *text, struct error *error);
    value_reader *read;
    bool repeats;
} kinds[] = {
    {"event", set_event},
    {"host", set_host, .repeats = true},
    {"from", set_from},
    {"to", set_to},
    {"rules", set_rules, read_rules},
    {"roster", set_roster, read_roster},
    {"accept", set_accept, .repeats = true},
    {"signed_by", set_signed_by},
    {"rank_by", set_rank_by, .repeats = true},
    {"round", set_round, read_round},
    {"timezone", set_timezone},
    {"utc_offset", set_utc_offset},
    {"clock_changes", set_clock_changes, .repeats = true},
    {"allow_held", set_allow_held, read_allow_held},
    {"supersedes", set_supersedes},
    {"lang", set_language},
};

static const struct option_kind *kind_named(const char *name, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcmp(kinds[i].name, name) == 0)
            return &kinds[i];
    error_set(error, "a table has no option \"%s\"", printable(name).text);
    return NULL;
}

static uint32_t bit_of(const struct option_kind *kind)
{
    return kind ? UINT32_C(1) << (kind - kinds) : 0;
}

void options_mark_given(struct table_options *options, const char *name)
{
    options->given |= bit_of(kind_named(name, &(struct error){0}));
}

bool options_set(struct table_options *options, const char *name, const char *value, struct error *error)
{
    options_mark_given(options, name);
    const struct option_kind *kind = kind_named(name, error);
    return kind && (kind->set(options, value, error) || fail_at(error, "%s", name));
}

static bool read_member(struct table_options *options, const struct option_kind *kind, const struct json_value *value,
                        struct error *error)
{
    if (kind->read)
        return kind->read(options, value, error);
    bool is_list = kind->repeats && value->type == JSON_ARRAY;
    const struct json_value *items = is_list ? value->items : value;
    for (size_t i = 0; i < (is_list ? value->count : 1); i++)
        if (!json_expect(&items[i], JSON_TEXT, error) || !kind->set(options, items[i].text, error))
            return false;
    return true;
}

static bool read_members(const struct json_value *object, uint32_t passed_over, struct table_options *options,
                         struct error *error)
{
    if (!json_expect(object, JSON_OBJECT, error))
        return false;
    for (size_t i = 0; i < object->count; i++) {
        const struct json_value *member = &object->items[i];
        const struct option_kind *kind = kind_named(member->name, error);
        if (!kind)
            return false;
        if (member->type == JSON_NULL || passed_over & bit_of(kind))
            continue;
        options->given |= bit_of(kind);
        if (!read_member(options, kind, member, error))
            return fail_at(error, "%s", kind->name);
    }
    return options_check(options, error);
}

bool options_from_json(const struct json_value *object, struct table_options *options, struct error *error)
{
    return read_members(object, 0, options, error);
}

bool options_add_settings(const struct json_value *settings, struct table_options *options, struct error *error)
{
    return read_members(settings, options->given, options, error);
}

bool options_check(const struct table_options *options, struct error *error)
{
    if (!options->event[0])
        return fail(error, "a table needs an event");
    if (options->has_from && options->has_to && instant_compare(options->from, options->to) > 0)
        return fail(error, "from is later than to");
    return (time_can_be_written(options->from, error) || fail_at(error, "%s", "from")) &&
           (time_can_be_written(options->to, error) || fail_at(error, "%s", "to"));
}

void options_free(struct table_options *options)
{
    trust_free(&options->hosts);
    roster_free(&options->roster);
}

bool options_cover_time(const struct table_options *options, struct instant started)
{
    return (!options->has_from || instant_compare(options->from, started) <= 0) &&
           (!options->has_to || instant_compare(started, options->to) < 0);
}

bool options_cover(const struct table_options *options, const struct label *label, const uint8_t *host)
{
    return strcmp(label->event, options->event) == 0 && options_cover_time(options, label->started_at) &&
           (!host || !options->hosts.count || trust_has(&options->hosts, host));
}
