/*
 * Builds a record from the events of a JSON parser. Each function gives false at the first thing that makes the record
 * malformed, and the builder then takes no more events until it begins again.
 */
#ifndef JINHUA_RECORD_BUILDER_H
#define JINHUA_RECORD_BUILDER_H

#include "base/hex.h"
#include "json/value.h"
#include "record/record.h"

/* A scalar, or the opening of an array or an object. Small enough to be passed in registers. */
struct token {
    const char *text;
    uint32_t length;
    enum json_type type;
};

static inline bool token_is(struct token token, enum json_type type, struct error *error)
{
    return token.type == type || json_wrong_type(type, token.type, error);
}

static inline bool token_read_integer(struct token token, int64_t least, int64_t most, int64_t *value,
                                      struct error *error)
{
    if (!token_is(token, JSON_NUMBER, error))
        return false;
    return json_integer_in(token.text, token.length, least, most, value, error);
}

static inline bool token_read_hex(struct token token, uint8_t *bytes, size_t size, struct error *error)
{
    if (!token_is(token, JSON_TEXT, error))
        return false;
    return hex_read(token.text, token.length, bytes, size, error);
}

/* Which of an object's members have come, as bits. */
struct members {
    uint64_t named; /* null or not */
    uint64_t given;
    int current;
};

/* `member` is the name's number, or negative if the object has no such member. */
static inline bool members_enter(struct members *members, int member, const char *name, size_t length,
                                 struct error *error)
{
    members->current = -1;
    if (member < 0)
        return fail_quoting(error, "unknown member %s", name, length);
    if (members->named >> member & 1)
        return fail_quoting(error, "the member %s is repeated", name, length);
    members->named |= UINT64_C(1) << member;
    members->current = member;
    return true;
}

/* Notes the current member's value. False for null, which stands for an absent member. */
static inline bool members_give(struct members *members, struct token token)
{
    members->given |= (uint64_t)(token.type != JSON_NULL) << members->current;
    return token.type != JSON_NULL;
}

struct entry_builder {
    struct entry *entry;
    struct members members;
    bool in_array;
    int items;
    int64_t seat;
};

void entry_builder_begin(struct entry_builder *builder, struct entry *entry);
bool entry_builder_key(struct entry_builder *builder, const char *name, size_t length, struct error *error);
bool entry_builder_value(struct entry_builder *builder, struct token token, struct error *error);
bool entry_builder_close_array(struct entry_builder *builder, struct error *error);

/* Allows an `end` with no secret, since only the header can say whether it needs one. */
bool entry_builder_finish(struct entry_builder *builder, struct error *error);
bool entry_builder_lacks_secret(const struct entry_builder *builder);

/* The name of a member that only a full record may have, or NULL. */
const char *entry_builder_full_member(const struct entry_builder *builder);

/* The member that is being read, or NULL. */
const char *entry_builder_member(const struct entry_builder *builder);

enum header_place { IN_RECORD, IN_RULES, IN_PLAYERS, IN_PARTY, IN_LOG };

/* Takes every event of the record but those inside `log`, which it only opens and closes. */
struct header_builder {
    struct header *header;
    enum header_place place;
    struct members members, rules, parties[PARTY_COUNT];
    enum party party;
    int players;
};

void header_builder_begin(struct header_builder *builder, struct header *header);
bool header_builder_key(struct header_builder *builder, const char *name, size_t length, struct error *error);
bool header_builder_value(struct header_builder *builder, struct token token, struct error *error);

/* Ends an array or object within the record. */
bool header_builder_close(struct header_builder *builder, struct error *error);

/* Ends the record. Its errors name their member themselves. */
bool header_builder_finish(struct header_builder *builder, struct error *error);

/* Puts the member that is being read before the error. */
void header_builder_locate(const struct header_builder *builder, struct error *error);

#endif
