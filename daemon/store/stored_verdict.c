#include "store/stored_verdict.h"

#include <string.h>

#include "render/verdict.h"
#include "store/facts.h"

bool is_version_1_verdict(const void *bytes, size_t length)
{
    return length && *(const char *)bytes == '{';
}

bool stored_verdict_read(struct stored_verdict *stored, const void *bytes, size_t length, struct error *error)
{
    json_free(stored->version_1);
    stored->version_1 = NULL;
    if (!is_version_1_verdict(bytes, length))
        return facts_unpack(bytes, length, &stored->header, &stored->verdict, error);
    stored->version_1 = json_parse(bytes, length, error);
    return json_member(stored->version_1, "status") || fail(error, "a stored verdict is damaged");
}

void stored_verdict_free(struct stored_verdict *stored)
{
    verdict_free(&stored->verdict);
    json_free(stored->version_1);
    stored->version_1 = NULL;
}

bool stored_verdict_paid(const struct stored_verdict *stored, int64_t paid[SEAT_COUNT])
{
    if (stored->version_1)
        return json_get_pair(stored->version_1, "claimed", paid, &(struct error){0});
    memcpy(paid, stored->verdict.claimed, sizeof stored->verdict.claimed);
    return stored->verdict.has_claimed;
}

/*
 * Since version 1, a message may have been reworded, a hint withdrawn or a member added without any change of verdict.
 * None of those is in a leaf.
 */
static bool states_same_facts(const struct json_value *stored, const struct json_value *fresh)
{
    if (!fresh)
        return stored->type == JSON_NULL;
    if (stored->type != fresh->type || stored->truth != fresh->truth ||
        (stored->type == JSON_ARRAY && stored->count != fresh->count))
        return false;
    if (stored->type == JSON_TEXT || stored->type == JSON_NUMBER)
        return strcmp(stored->text, fresh->text) == 0;
    for (size_t i = 0; i < stored->count; i++) {
        const struct json_value *item = &stored->items[i];
        bool is_member = stored->type == JSON_OBJECT;
        if (is_member && (strcmp(item->name, "message") == 0 || strcmp(item->name, "explained_by") == 0))
            continue;
        if (!states_same_facts(item, is_member ? json_member(fresh, item->name) : &fresh->items[i]))
            return false;
    }
    return true;
}

static bool version_1_agrees(const struct json_value *stored, const struct header *header,
                             const struct verdict *verdict)
{
    struct buffer text = {0};
    struct json_writer json = json_begin(&text);
    json_open_object(&json, NULL);
    json_put_verdict_members(&json, header, verdict, NULL);
    json_close_object(&json);
    json_finish(&json);
    struct json_value *fresh = json_parse(text.data, text.length, &(struct error){0});
    bool agrees = states_same_facts(stored, fresh);
    json_free(fresh);
    buffer_free(&text);
    return agrees;
}

/* The stored facts are packed again, so that the layout which they were stored in makes no difference. */
bool stored_verdict_agrees(const struct stored_verdict *stored, const struct header *header,
                           const struct verdict *verdict)
{
    if (stored->version_1)
        return version_1_agrees(stored->version_1, header, verdict);
    struct buffer before = {0};
    struct buffer now = {0};
    facts_pack(&before, &stored->header, &stored->verdict);
    facts_pack(&now, header, verdict);
    bool agrees = before.length == now.length && memcmp(before.data, now.data, now.length) == 0;
    buffer_free(&before);
    buffer_free(&now);
    return agrees;
}

void json_put_stored_verdict_members(struct json_writer *json, const struct stored_verdict *stored,
                                     const struct wording *wording)
{
    const struct json_value *object = stored->version_1;
    if (!object) {
        json_put_verdict_members(json, &stored->header, &stored->verdict, wording);
        return;
    }
    for (size_t i = 0; i < object->count; i++) {
        json_put_value(json, object->items[i].name, &object->items[i]);
        /* The first release stored only full records. The member has the place that it has in any verdict. */
        if (strcmp(object->items[i].name, "status") == 0)
            json_put_text(json, "signed_by", signed_by_names[SIGNED_BY_ALL]);
    }
}
