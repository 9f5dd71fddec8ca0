#include "client/replies.h"

#include <string.h>

#include "base/file.h"
#include "client/other_games.h"
#include "render/columns.h"
#include "render/verdict.h"

enum { STORED_WIDTH = 12 };

static const struct {
    const char *name, *title;
} stored_table[STORED_COUNT] = {
    [STORED_NEW] = {"new", PHRASE("new")},
    [STORED_DUPLICATE] = {"duplicate", PHRASE("duplicate")},
    [STORED_NO] = {"no", PHRASE("not stored")},
};

const char *text_of(const struct json_value *object, const char *name)
{
    const char *text = json_member_text(object, name);
    return text ? text : "";
}

const char *spelling_of(const struct json_value *value)
{
    return value && value->text ? value->text : "";
}

int64_t integer_of(const struct json_value *object, const char *name)
{
    int64_t value = 0;
    json_get_integer(object, name, -JSON_INTEGER_MAX, JSON_INTEGER_MAX, &value, &(struct error){0});
    return value;
}

enum status status_of(const struct json_value *object)
{
    const char *name = text_of(object, "status");
    for (int status = 0; status < STATUS_COUNT; status++)
        if (strcmp(name, status_names[status]) == 0)
            return status;
    return STATUS_MALFORMED;
}

bool is_true(const struct json_value *object, const char *name)
{
    const struct json_value *member = json_member(object, name);
    return member && member->truth;
}

enum signed_by signed_by_of(const struct json_value *object)
{
    for (int signed_by = 0; signed_by < SIGNED_BY_COUNT; signed_by++)
        if (strcmp(text_of(object, "signed_by"), signed_by_names[signed_by]) == 0)
            return signed_by;
    return SIGNED_BY_NOBODY;
}

enum stored stored_of(const struct json_value *result)
{
    for (int stored = 0; stored < STORED_COUNT; stored++)
        if (strcmp(text_of(result, "stored"), stored_table[stored].name) == 0)
            return stored;
    return STORED_NO;
}

const struct json_value *player_of(const struct json_value *object, int seat)
{
    const struct json_value *players = json_member(object, "players");
    return players && (size_t)seat < players->count ? &players->items[seat] : NULL;
}

void print_json_line(const struct json_value *value)
{
    struct buffer line = {0};
    struct json_writer json = json_begin(&line);
    json_put_value(&json, NULL, value);
    json_finish(&json);
    buffer_add_text(&line, "\n");
    print_and_free(&line);
}

bool save_receipt(struct call *call, const struct json_value *answer)
{
    const char *path = call_value(call, "receipt"), *receipt = text_of(answer, "receipt");
    return path ? file_replace(path, receipt, strlen(receipt), 0644, &call->error) : true;
}

static void say_sent_verdict(struct buffer *out, const struct wording *wording, const struct json_value *verdict)
{
    struct error ignored;
    ignored.wording = NULL;
    int64_t points[SEAT_COUNT];
    uint8_t digest[HASH_SIZE];
    struct verdict_summary summary = {
        .status = status_of(verdict),
        .proof = proof_of(is_true(verdict, "trusted"), signed_by_of(verdict)),
        .id = text_of(verdict, "id"),
        .points = json_get_pair(verdict, "points", points, &ignored) ? points : NULL,
        .digest = json_get_hex(verdict, "digest", digest, HASH_SIZE, &ignored) ? digest : NULL,
    };
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        const struct json_value *player = player_of(json_member(verdict, "header"), seat);
        summary.names[seat] = json_member_text(player, *text_of(player, "name") ? "name" : "account");
    }
    say_verdict_line(out, wording, &summary);
    const struct json_value *findings = json_member(verdict, "findings");
    for (size_t i = 0; findings && i < findings->count; i++)
        buffer_printf(out, "    %s\n", printable(text_of(&findings->items[i], "message")).text);
}

static void say_no_verdict(struct buffer *out, const struct wording *wording, const struct json_value *result)
{
    const char *host = json_member_text(result, "host");
    const char *detail = json_member_text(result, "detail");
    buffer_printf(out, "%s\n    ", printable(text_of(result, "id")).text);
    if (detail)
        buffer_printf(out, "%s\n", printable(detail).text);
    else if (strcmp(text_of(result, "reason"), "erased") == 0)
        say(out, wording, "It was erased at a player's request, and cannot be stored again.\n");
    else if (host)
        say(out, wording, "The daemon does not trust its host. To trust it: jinhuad --trust %s\n",
            printable(host).text);
    else
        say(out, wording, "No host signed it. A referee can enter a transcript with: jinhua attest\n");
}

void say_upload_result(struct buffer *out, const struct wording *wording, const struct json_value *result)
{
    pad_text(out, translate(wording, stored_table[stored_of(result)].title), STORED_WIDTH);
    const struct json_value *verdict = json_member(result, "verdict");
    if (verdict)
        say_sent_verdict(out, wording, verdict);
    else
        say_no_verdict(out, wording, result);
    const struct json_value *conflicts = json_member(result, "conflicts");
    for (size_t i = 0; conflicts && i < conflicts->count; i++)
        if (conflicts->items[i].text)
            say(out, wording, "    It conflicts with %s: the same id, host secret or play.\n",
                printable(conflicts->items[i].text).text);
    say_other_conflicts(out, wording, "    ", result);
}
