#include <string.h>

#include "record/builder.h"

enum { FORMAT, ID, EVENT, STARTED, NOTE, HANDS, RULES, HOST, PLAYERS, LOG, RECORD_MEMBER_COUNT };
enum { NAME, KEY, COMMIT, ACCOUNT, PARTY_MEMBER_COUNT };

static const char *const record_members[RECORD_MEMBER_COUNT] = {"format", "id",    "event", "started", "note",
                                                                "hands",  "rules", "host",  "players", "log"};
static const char *const party_members[PARTY_MEMBER_COUNT] = {"name", "key", "commit", "account"};
static const char *const party_paths[PARTY_COUNT] = {"players[0]", "players[1]", "host"};

static int find_name(const char *const *names, int count, const char *name, size_t length)
{
    while (--count >= 0 && !(strlen(names[count]) == length && memcmp(names[count], name, length) == 0))
        continue;
    return count;
}

void header_builder_begin(struct header_builder *builder, struct header *header)
{
    *builder = (struct header_builder){.header = header, .members.current = -1, .rules.current = -1};
    *header = (struct header){0};
    house_rules_init(&header->rules);
}

bool header_builder_key(struct header_builder *builder, const char *name, size_t length, struct error *error)
{
    if (builder->place == IN_RULES)
        return members_enter(&builder->rules, rule_find(name, length), name, length, error);
    if (builder->place == IN_RECORD)
        return members_enter(&builder->members, find_name(record_members, RECORD_MEMBER_COUNT, name, length), name,
                             length, error);
    int count = builder->party == PARTY_HOST ? ACCOUNT : PARTY_MEMBER_COUNT;
    return members_enter(&builder->parties[builder->party], find_name(party_members, count, name, length), name, length,
                         error);
}

static bool read_text(struct token token, char text[TEXT_MAX + 1], struct error *error)
{
    if (!token_is(token, JSON_TEXT, error) || !text_check(token.text, token.length, error))
        return false;
    memcpy(text, token.text, token.length);
    return true;
}

static bool read_identifier(struct token token, char text[TEXT_MAX + 1], struct error *error)
{
    return read_text(token, text, error) && (token.length || fail(error, "it must not be empty"));
}

static bool read_int(struct token token, int least, int most, int *value, struct error *error)
{
    int64_t number = 0;
    if (!token_read_integer(token, least, most, &number, error))
        return false;
    *value = (int)number;
    return true;
}

static bool read_format(struct token token, struct error *error)
{
    static const char *const formats[] = {RECORD_FORMAT};
    return token_is(token, JSON_TEXT, error) &&
           (find_name(formats, 1, token.text, token.length) == 0 ||
            fail(error, "expected %s, found %s", "\"" RECORD_FORMAT "\"", excerpt(token.text, token.length).text));
}

static bool read_started(struct token token, struct header *header, struct error *error)
{
    if (!token_is(token, JSON_TEXT, error) || !instant_parse(token.text, token.length, &header->started_at, error))
        return false;
    memcpy(header->started, token.text, token.length);
    return true;
}

static bool enter(struct header_builder *builder, struct token token, enum json_type type, enum header_place place,
                  struct error *error)
{
    if (!token_is(token, type, error))
        return false;
    builder->place = place;
    return true;
}

static bool enter_party(struct header_builder *builder, struct token token, enum party party, struct error *error)
{
    builder->party = party;
    builder->parties[party].current = -1;
    return enter(builder, token, JSON_OBJECT, IN_PARTY, error);
}

static bool read_record_member(struct header_builder *builder, struct token token, struct error *error)
{
    struct header *header = builder->header;
    switch (builder->members.current) {
    case FORMAT:
        return read_format(token, error);
    case ID:
        return read_identifier(token, header->id, error);
    case EVENT:
        return read_text(token, header->event, error);
    case STARTED:
        return read_started(token, header, error);
    case NOTE:
        return read_text(token, header->note, error);
    case HANDS:
        return read_int(token, 1, HANDS_MAX, &header->hands, error);
    case RULES:
        return enter(builder, token, JSON_OBJECT, IN_RULES, error);
    case HOST:
        return enter_party(builder, token, PARTY_HOST, error);
    case PLAYERS:
        return enter(builder, token, JSON_ARRAY, IN_PLAYERS, error);
    default:
        return enter(builder, token, JSON_ARRAY, IN_LOG, error);
    }
}

static bool read_party_member(struct header_builder *builder, struct token token, struct error *error)
{
    struct participant *party = &builder->header->parties[builder->party];
    switch (builder->parties[builder->party].current) {
    case NAME:
        return read_text(token, party->name, error);
    case ACCOUNT:
        return read_identifier(token, party->account, error);
    case KEY:
        return token_is(token, JSON_TEXT, error) && key_parse(token.text, token.length, party->key, error);
    default:
        return token_read_hex(token, party->commit, HASH_SIZE, error);
    }
}

static bool read_rule(struct header_builder *builder, struct token token, struct error *error)
{
    int rule = builder->rules.current;
    builder->header->rules.given = builder->rules.given;
    return read_int(token, rule_table[rule].least, rule_table[rule].most, &builder->header->rules.value[rule], error);
}

bool header_builder_value(struct header_builder *builder, struct token token, struct error *error)
{
    if (builder->place == IN_RECORD)
        return !members_give(&builder->members, token) || read_record_member(builder, token, error);
    if (builder->place == IN_RULES)
        return !members_give(&builder->rules, token) || read_rule(builder, token, error);
    if (builder->place == IN_PARTY)
        return !members_give(&builder->parties[builder->party], token) || read_party_member(builder, token, error);
    if (builder->players == SEAT_COUNT)
        return fail(error, "expected exactly two players");
    return enter_party(builder, token, builder->players++, error);
}

bool header_builder_close(struct header_builder *builder, struct error *error)
{
    if (builder->place == IN_PLAYERS && builder->players != SEAT_COUNT)
        return fail(error, "expected exactly two players");
    builder->place = builder->place == IN_PARTY && builder->party != PARTY_HOST ? IN_PLAYERS : IN_RECORD;
    return true;
}

static bool require(const char *const *names, uint64_t required, uint64_t given, struct error *error)
{
    uint64_t missing = required & ~given;
    return !missing || fail(error, "the member \"%s\" is missing", names[__builtin_ctzll(missing)]);
}

static bool check_party(const struct header_builder *builder, enum party party, struct error *error)
{
    enum { PROOF = 1 << KEY | 1 << COMMIT };
    enum record_form form = builder->header->form;
    uint64_t proof = form == FORM_FULL ? PROOF : (form == FORM_HOST_SIGNED && party == PARTY_HOST) << KEY;
    uint64_t given = builder->parties[party].given;
    uint64_t extra = given & PROOF & ~proof;
    if (extra)
        return form_refuses(form, party_members[extra >> KEY & 1 ? KEY : COMMIT], error);
    return require(party_members, 1 << NAME | (party != PARTY_HOST) << ACCOUNT | proof, given, error);
}

static enum record_form form_by_host(uint64_t given)
{
    if (!(given >> KEY & 1))
        return FORM_TRANSCRIPT;
    return given >> COMMIT & 1 ? FORM_FULL : FORM_HOST_SIGNED;
}

bool header_builder_finish(struct header_builder *builder, struct error *error)
{
    enum { REQUIRED = ((1 << RECORD_MEMBER_COUNT) - 1) & ~(1 << EVENT | 1 << NOTE | 1 << RULES) };
    if (!require(record_members, REQUIRED, builder->members.given, error))
        return false;
    builder->header->form = form_by_host(builder->parties[PARTY_HOST].given);
    for (int party = PARTY_COUNT - 1; party >= 0; party--)
        if (!check_party(builder, party, error))
            return fail_at(error, "%s", party_paths[party]);
    return header_check(builder->header, error);
}

void header_builder_locate(const struct header_builder *builder, struct error *error)
{
    int party_member = builder->parties[builder->party].current;
    if (builder->place == IN_PARTY && party_member >= 0)
        error_prefix(error, "%s.%s", party_paths[builder->party], party_members[party_member]);
    else if (builder->place == IN_PARTY)
        error_prefix(error, "%s", party_paths[builder->party]);
    else if (builder->place == IN_RULES && builder->rules.current >= 0)
        error_prefix(error, "%s.%s", record_members[RULES], rule_table[builder->rules.current].name);
    else if (builder->members.current >= 0)
        error_prefix(error, "%s", record_members[builder->members.current]);
}
