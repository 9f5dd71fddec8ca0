/* An event's entrants: accounts, and the keys that each may play with. */
#ifndef JINHUA_STANDINGS_ROSTER_H
#define JINHUA_STANDINGS_ROSTER_H

#include "json/value.h"
#include "record/key.h"

struct entrant {
    char *account;
    bool has_key;
    uint8_t key[KEY_SIZE];
};

/* Zero is no roster. An account stands once for each of its keys, or once with none, which allows any key. */
struct roster {
    struct entrant *entrants;
    size_t count, capacity;
};

/* `key` may be NULL. After the last one, roster_finish sorts them and drops repeats. */
void roster_add(struct roster *roster, const char *account, const uint8_t *key);
void roster_finish(struct roster *roster);
void roster_free(struct roster *roster);

/* `key` is zeros for a player who signed nothing; an entrant whose keys are listed is then not admitted. */
bool roster_admits(const struct roster *roster, const char *account, const uint8_t key[KEY_SIZE]);

/* [{"account": "007", "keys": [hex]}]; reading also takes {"007": [hex]}. */
bool roster_from_json(const struct json_value *value, struct roster *roster, struct error *error);
void json_put_roster(struct json_writer *json, const char *name, const struct roster *roster);

#endif
