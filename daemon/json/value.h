/* One JSON document as a tree, for requests and messages. Records are read as a stream instead: record/reader.h. */
#ifndef JINHUA_JSON_VALUE_H
#define JINHUA_JSON_VALUE_H

#include "json/integer.h"
#include "json/writer.h"

enum json_type { JSON_NULL, JSON_BOOL, JSON_NUMBER, JSON_TEXT, JSON_ARRAY, JSON_OBJECT };

struct json_value {
    enum json_type type;
    bool truth;
    char *name;               /* of a member */
    char *text;               /* a string (valid UTF-8, with no NUL), or a number as it was spelt */
    struct json_value *items; /* an array's items or an object's members */
    size_t count, capacity;
};

/*
 * Refuses repeated members, invalid text, and nesting deeper than 32. The tree takes up to 50 times the text's size,
 * so the caller limits that. NULL on failure.
 */
struct json_value *json_parse(const char *text, size_t length, struct error *error);
void json_free(struct json_value *root);

/* NULL if the member is absent or null, or if `object` is NULL or no object. */
const struct json_value *json_member(const struct json_value *object, const char *name);

/* The member's string, or NULL if it is none. */
const char *json_member_text(const struct json_value *object, const char *name);

/* Requires an object with no members but those in the NULL-ended list. */
bool json_check_members(const struct json_value *object, const char *const *allowed, struct error *error);

/* Each requires a value of its type, so NULL is "missing". Errors say what was expected and found, not where. */
bool json_expect(const struct json_value *value, enum json_type type, struct error *error);
bool json_as_integer(const struct json_value *value, int64_t least, int64_t most, int64_t *integer,
                     struct error *error);

/* The same error, for a reader that builds no tree. Always gives false. */
bool json_wrong_type(enum json_type expected, enum json_type found, struct error *error) __attribute__((cold));

/* Each requires a member, and names it in the error. json_get_text applies text_check. */
bool json_get_text(const struct json_value *object, const char *name, const char **text, struct error *error);
bool json_get_integer(const struct json_value *object, const char *name, int64_t least, int64_t most, int64_t *integer,
                      struct error *error);
bool json_get_hex(const struct json_value *object, const char *name, uint8_t *bytes, size_t size, struct error *error);
bool json_get_pair(const struct json_value *object, const char *name, int64_t pair[2], struct error *error);

void json_put_value(struct json_writer *json, const char *name, const struct json_value *value);

#endif
