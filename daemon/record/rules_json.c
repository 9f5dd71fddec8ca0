#include "record/rules_json.h"

#include <string.h>

#include "base/text.h"

static bool find_rule(const char *name, size_t length, int *rule, struct error *error)
{
    *rule = rule_find(name, length);
    return *rule != RULE_NONE || fail(error, "unknown house rule %s", excerpt(name, length).text);
}

static void give_rule(struct house_rules *rules, int rule, int64_t value)
{
    rules->value[rule] = (int)value;
    rules->given |= UINT64_C(1) << rule;
}

bool rules_from_json(const struct json_value *object, struct house_rules *rules, struct error *error)
{
    if (!json_expect(object, JSON_OBJECT, error))
        return false;
    for (size_t i = 0; i < object->count; i++) {
        const struct json_value *member = &object->items[i];
        int rule = RULE_NONE;
        int64_t value = 0;
        if (!find_rule(member->name, strlen(member->name), &rule, error))
            return false;
        if (member->type == JSON_NULL)
            continue;
        if (!json_as_integer(member, rule_table[rule].least, rule_table[rule].most, &value, error))
            return fail_at(error, "%s", member->name);
        give_rule(rules, rule, value);
    }
    return true;
}

bool rule_from_text(const char *text, struct house_rules *rules, struct error *error)
{
    const char *equals = strchr(text, '=');
    int rule = RULE_NONE;
    int64_t value = 0;
    if (!equals)
        return fail(error, "expected %s, found %s", "NAME=VALUE", excerpt(text, strlen(text)).text);
    if (!find_rule(text, (size_t)(equals - text), &rule, error))
        return false;
    if (!decimal_parse(equals + 1, rule_table[rule].least, rule_table[rule].most, &value, error))
        return fail_at(error, "%s", rule_table[rule].name);
    give_rule(rules, rule, value);
    return true;
}
