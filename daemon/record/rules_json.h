/* House rules from a JSON tree, for requests that name them outside a record. */
#ifndef JINHUA_RECORD_RULES_JSON_H
#define JINHUA_RECORD_RULES_JSON_H

#include "json/value.h"
#include "rules/house.h"

/* Applies an object of house rules over `rules`. */
bool rules_from_json(const struct json_value *object, struct house_rules *rules, struct error *error);

/* Applies one rule written as NAME=VALUE. */
bool rule_from_text(const char *text, struct house_rules *rules, struct error *error);

#endif
