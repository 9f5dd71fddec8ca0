#include "standings/roster.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static struct entrant entrant_of(const char *account, const uint8_t *key)
{
    struct entrant entrant = {.account = (char *)account, .has_key = key != NULL};
    if (key)
        memcpy(entrant.key, key, KEY_SIZE);
    return entrant;
}

void roster_add(struct roster *roster, const char *account, const uint8_t *key)
{
    roster->entrants = grow(roster->entrants, &roster->capacity, roster->count + 1, sizeof *roster->entrants);
    roster->entrants[roster->count++] = entrant_of(copy_text(account), key);
}

/* An account's keys come before its entry without one. */
static int compare_entrants(const void *first, const void *second)
{
    const struct entrant *a = first;
    const struct entrant *b = second;
    int order = strcmp(a->account, b->account);
    if (!order)
        order = b->has_key - a->has_key;
    return order ? order : memcmp(a->key, b->key, KEY_SIZE);
}

void roster_finish(struct roster *roster)
{
    if (!roster->count)
        return;
    qsort(roster->entrants, roster->count, sizeof *roster->entrants, compare_entrants);
    size_t kept = 1;
    for (size_t i = 1; i < roster->count; i++) {
        struct entrant *next = &roster->entrants[i];
        const struct entrant *last = &roster->entrants[kept - 1];
        if (strcmp(last->account, next->account) == 0 && (!next->has_key || compare_entrants(last, next) == 0))
            free(next->account);
        else
            roster->entrants[kept++] = *next;
    }
    roster->count = kept;
}

void roster_free(struct roster *roster)
{
    for (size_t i = 0; i < roster->count; i++)
        free(roster->entrants[i].account);
    free(roster->entrants);
    *roster = (struct roster){0};
}

static bool has_entrant(const struct roster *roster, struct entrant wanted)
{
    return bsearch(&wanted, roster->entrants, roster->count, sizeof wanted, compare_entrants) != NULL;
}

bool roster_admits(const struct roster *roster, const char *account, const uint8_t key[KEY_SIZE])
{
    return !roster->count || has_entrant(roster, entrant_of(account, key)) ||
           has_entrant(roster, entrant_of(account, NULL));
}

static bool add_keys(struct roster *roster, const char *account, const struct json_value *keys, struct error *error)
{
    if (!text_check(account, strlen(account), error) || (keys && !json_expect(keys, JSON_ARRAY, error)))
        return false;
    if (!*account)
        return fail(error, "%s must not be blank", "account");
    roster_add(roster, account, NULL);
    for (size_t i = 0; keys && i < keys->count; i++) {
        const struct json_value *item = &keys->items[i];
        uint8_t key[KEY_SIZE];
        if (!json_expect(item, JSON_TEXT, error) || !key_parse(item->text, strlen(item->text), key, error))
            return false;
        roster_add(roster, account, key);
    }
    return true;
}

static bool add_item(struct roster *roster, const struct json_value *item, bool is_member, struct error *error)
{
    static const char *const members[] = {"account", "keys", NULL};
    if (is_member)
        return add_keys(roster, item->name, item, error);
    const char *account;
    return json_check_members(item, members, error) && json_get_text(item, "account", &account, error) &&
           add_keys(roster, account, json_member(item, "keys"), error);
}

bool roster_from_json(const struct json_value *value, struct roster *roster, struct error *error)
{
    if (value->type != JSON_OBJECT && !json_expect(value, JSON_ARRAY, error))
        return false;
    for (size_t i = 0; i < value->count; i++)
        if (!add_item(roster, &value->items[i], value->type == JSON_OBJECT, error))
            return fail_at(error, "entrant %zu", i + 1);
    roster_finish(roster);
    return roster->count || fail(error, "the roster has no entrant");
}

void json_put_roster(struct json_writer *json, const char *name, const struct roster *roster)
{
    json_open_array(json, name);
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
