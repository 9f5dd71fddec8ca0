/* Referees' tokens, and their private notes. */
#include "server/resources/referees.h"

#include <string.h>

#include "base/hex.h"
#include "base/memory.h"
#include "server/access.h"
#include "server/resources.h"
#include "server/resources/refereeing.h"

enum { NAME_REQUEST_BYTES_MAX = 4096, TOKEN_SIZE = 24 };

bool request_sign_off(struct request *request, struct json_value *entry)
{
    if (!request_token_id(request) || entry->type != JSON_OBJECT)
        return true;
    const char *typed = json_member_text(entry, "referee");
    if (typed && strcmp(typed, request->referee.name) != 0)
        return reply_problem(request, HTTP_422_UNPROCESSABLE,
                             "this token is that of \"%s\", so the referee cannot be \"%s\"",
                             printable(request->referee.name).text, printable(typed).text);
    for (size_t i = 0; i < entry->count; i++) {
        struct json_value *member = &entry->items[i];
        if (strcmp(member->name, "referee") != 0)
            continue;
        if (member->type == JSON_NULL)
            *member =
                (struct json_value){.type = JSON_TEXT, .name = member->name, .text = copy_text(request->referee.name)};
        return true;
    }
    entry->items = grow(entry->items, &entry->capacity, entry->count + 1, sizeof *entry->items);
    entry->items[entry->count++] =
        (struct json_value){.type = JSON_TEXT, .name = copy_text("referee"), .text = copy_text(request->referee.name)};
    return true;
}

const char *request_token_id(const struct request *request)
{
    return *request->referee.token_id ? request->referee.token_id : NULL;
}

void get_whoami(struct request *request)
{
    bool is_referee = request_token_id(request) != NULL;
    struct object_reply object;
    struct json_writer *json = object_reply_begin(&object);
    json_put_text(json, "role", is_referee ? "referee" : access_has_admin_token(request) ? "admin" : "reader");
    json_put_text(json, "referee", is_referee ? request->referee.name : NULL);
    object_reply_end(request, &object, HTTP_200_OK, STORE_OK);
}

/* A revoked token keeps its row, so that the id in the ledger can always be looked up. */
struct referee_row {
    const char *name, *made, *revoked;
};

static struct referee_row referee_of(const struct annex_row *row)
{
    return (struct referee_row){.name = json_member_text(row->body, "name"),
                                .made = json_member_text(row->body, "time"),
                                .revoked = json_member_text(row->body, "revoked")};
}

static void put_referee_members(struct json_writer *json, const struct annex_key *key, struct referee_row referee)
{
    json_put_hex(json, "id", key->subject, TOKEN_ID_SIZE);
    json_put_text(json, "name", referee.name);
    json_put_text(json, "time", referee.made);
    json_put_text(json, "revoked", referee.revoked);
}

static bool store_referee(struct request *request, const struct annex_key *key, struct referee_row referee)
{
    struct buffer body = {0};
    struct json_writer json = json_begin(&body);
    json_open_object(&json, NULL);
    put_referee_members(&json, key, referee);
    json_close_object(&json);
    json_finish(&json);
    bool is_stored = request_annex(request, key, &body);
    buffer_free(&body);
    return is_stored;
}

static void make_token(struct request *request, const char *name)
{
    uint8_t secret[TOKEN_SIZE];
    struct buffer token = {0};
    struct annex_key key = {.kind = ANNEX_REFEREE};
    random_bytes(secret, sizeof secret);
    buffer_printf(&token, REFEREE_TOKEN_PREFIX "%s", hex_of(secret, sizeof secret).text);
    sha256(token.data, token.length, key.subject);
    struct instant_text now = instant_format(instant_now());
    struct referee_row referee = {.name = name, .made = now.text};
    if (store_referee(request, &key, referee)) {
        struct object_reply object;
        put_referee_members(object_reply_begin(&object), &key, referee);
        json_put_text(&object.json, "token", token.data);
        object_reply_end(request, &object, HTTP_201_CREATED, STORE_OK);
    }
    buffer_free(&token);
}

static bool read_name(const struct json_value *document, const char **name, struct error *error)
{
    if (!json_check_members(document, (const char *const[]){"name", NULL}, error) ||
        !json_get_text(document, "name", name, error))
        return false;
    return (*name)[strspn(*name, " ")] || fail(error, "%s must not be blank", "name");
}

void post_referee(struct request *request)
{
    struct json_value *document = NULL;
    const char *name = NULL;
    if (request_json(request, NAME_REQUEST_BYTES_MAX, &document)) {
        if (read_name(document, &name, &request->error))
            make_token(request, name);
        else
            reply_error(request, HTTP_422_UNPROCESSABLE);
    }
    json_free(document);
}

void get_referees(struct request *request)
{
    reply_annex(request, "referees", ANNEX_REFEREE, NULL);
}

static void revoke_token(struct request *request, const struct annex_row *row)
{
    struct instant_text now = instant_format(instant_now());
    struct referee_row referee = referee_of(row);
    if (!referee.revoked)
        referee.revoked = now.text;
    if (!store_referee(request, &row->key, referee))
        return;
    struct object_reply object;
    put_referee_members(object_reply_begin(&object), &row->key, referee);
    object_reply_end(request, &object, HTTP_200_OK, STORE_OK);
}

void post_revocation(struct request *request)
{
    struct annex_rows rows = {0};
    enum store_status status = store_annex(request->reader, ANNEX_REFEREE, NULL, &rows, &request->error);
    const struct annex_row *found = NULL;
    for (size_t i = 0; i < rows.count; i++)
        if (strcmp(hex_of(rows.items[i].key.subject, TOKEN_ID_SIZE).text, request->argument) == 0)
            found = &rows.items[i];
    if (status == STORE_OK && found)
        revoke_token(request, found);
    else
        request_check_store(request, status == STORE_OK ? STORE_NOT_FOUND : status);
    annex_rows_free(&rows);
}

/* The part leaves the time out, so a request that is sent again makes one note. */
void write_note(struct store_write *write, const struct ruling *ruling, const char *note)
{
    struct annex_key key = {.kind = ANNEX_NOTE};
    struct buffer body = {0};
    struct json_writer json = json_begin(&body);
    json_open_object(&json, NULL);
    json_put_text(&json, "referee", ruling->referee);
    json_put_text(&json, "reason", ruling->reason);
    json_put_text(&json, "note", note);
    memcpy(key.subject, ruling->digest, HASH_SIZE);
    sha256(body.data, body.length, key.part);
    json_put_text(&json, "time", instant_format(ruling->time).text);
    json_close_object(&json);
    json_finish(&json);
    store_write_annex(write, &key, &body);
    buffer_free(&body);
}

void get_notes(struct request *request)
{
    uint8_t digest[HASH_SIZE];
    if (request_digest(request, digest))
        reply_annex(request, "notes", ANNEX_NOTE, digest);
}
