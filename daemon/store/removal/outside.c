#include "store/removal/outside.h"

#include <stdlib.h>

#include "base/hex.h"
#include "base/memory.h"
#include "store/annex.h"

static bool redact_member(const struct person *person, struct json_value *body, const char *name)
{
    struct json_value *note = (struct json_value *)json_member(body, name);
    if (!note || note->type != JSON_TEXT)
        return false;
    struct buffer text = {0};
    bool has_mention =
        redact_mentions(&text, person, (struct span){.text = note->text, .length = strlen(note->text)}, false);
    free(note->text);
    note->text = copy_text(buffer_text(&text));
    buffer_free(&text);
    return has_mention;
}

uint64_t erase_from_notes(struct sql *sql, struct traces *traces, bool acts)
{
    uint64_t count = 0;
    struct annex_rows rows = {0};
    annex_read(sql, ANNEX_NOTE, &rows);
    annex_read(sql, ANNEX_ERASURE, &rows);
    for (struct annex_row *row = rows.items; row < rows.items + rows.count; row++) {
        int64_t game = sql_ask_integer(sql, "SELECT game FROM games WHERE digest = ?1",
                                       SQL_VALUES(sql_blob(row->key.subject, HASH_SIZE)), -1);
        bool is_own = leaf_set_has(&traces->games, (uint64_t)game);
        bool has_mention = redact_member(&traces->person, row->body, "note");
        has_mention |= redact_member(&traces->person, row->body, "reason");
        if (!is_own && !has_mention)
            continue;
        count++;
        if (acts)
            annex_put(sql, &row->key, NULL);
        /* The part is a hash of the old text. */
        random_bytes(row->key.part, HASH_SIZE);
        if (acts && !is_own)
            annex_put(sql, &row->key, row->body);
    }
    annex_rows_free(&rows);
    return count;
}

void keep_reason(struct sql *sql, const struct person *person, struct instant time, const char *reason)
{
    struct buffer redacted = {0};
    struct annex_change change = {.key.kind = ANNEX_ERASURE};
    redact_mentions(&redacted, person, (struct span){.text = reason, .length = strlen(reason)}, true);
    sha256(person->alias, strlen(person->alias), change.key.subject);
    struct json_writer json = json_begin(&change.body);
    json_open_object(&json, NULL);
    json_put_text(&json, "time", instant_format(time).text);
    json_put_text(&json, "alias", person->alias);
    json_put_text(&json, "reason", buffer_text(&redacted));
    json_close_object(&json);
    json_finish(&json);
    annex_apply(sql, &change);
    buffer_free(&change.body);
    buffer_free(&redacted);
}
