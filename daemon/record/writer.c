#include "record/writer.h"

#include <string.h>

void json_put_tiles(struct json_writer *json, const char *name, const tile_t *tiles, int count)
{
    json_open_array(json, name);
    for (int i = 0; i < count; i++)
        json_put_text(json, NULL, tile_names[tiles[i]]);
    json_close_array(json);
}

void json_put_rules(struct json_writer *json, const char *name, const struct house_rules *rules)
{
    json_open_object(json, name);
    for (int number = 0; number < RULE_COUNT; number++) {
        int rule = stored_rules[number];
        if (rules->given >> rule & 1)
            json_put_integer(json, rule_table[rule].name, rules->value[rule]);
    }
    json_close_object(json);
}

static void put_move_members(struct json_writer *json, const struct move *move)
{
    unsigned members = act_table[move->act].members;
    json_put_text(json, "act", act_table[move->act].name);
    if (members & HAS_SEAT)
        json_put_integer(json, "seat", move->seat);
    if ((members & HAS_TILE) && move->cover != COVER_SEALED)
        json_put_text(json, "tile", tile_names[move->tile]);
    if ((members & HAS_TILES) && move->cover != COVER_SEALED)
        json_put_tiles(json, "tiles", move->tiles, move->tile_count);
    if (members & HAS_POINTS)
        json_put_pair(json, "points", move->points);
}

void json_put_move(struct json_writer *json, const char *name, const struct move *move)
{
    json_open_object(json, name);
    put_move_members(json, move);
    json_close_object(json);
}

/* Nearly every entry of an imported game is a bare draw or discard. yajl would take five times as long over each. */
static void put_bare_move(struct json_writer *json, const char *name, const struct move *move)
{
    const struct act_info *act = &act_table[move->act];
    char text[64];
    char *end = mempcpy(stpcpy(text, "{\"act\":\""), act->name, act->name_length);
    end = stpcpy(end, move->seat ? "\",\"seat\":1,\"tile\":\"" : "\",\"seat\":0,\"tile\":\"");
    end = stpcpy(mempcpy(end, tile_names[move->tile], 2), "\"}");
    json_put_raw(json, name, text, (size_t)(end - text));
}

void json_put_entry(struct json_writer *json, const char *name, const struct entry *entry, enum record_form form)
{
    bool is_bare = entry->move.cover == COVER_OPEN && !entry->time && !entry->is_signed;
    if (is_bare && act_table[entry->move.act].members == (HAS_SEAT | HAS_TILE)) {
        put_bare_move(json, name, &entry->move);
        return;
    }
    json_open_object(json, name);
    put_move_members(json, &entry->move);
    if (form == FORM_FULL && (act_table[entry->move.act].members & HAS_SECRET))
        json_put_hex(json, "secret", entry->secret, SECRET_SIZE);
    if (form == FORM_FULL && entry->move.cover == COVER_SALTED)
        json_put_hex(json, "salt", entry->salt, SALT_SIZE);
    if (entry->move.cover == COVER_SEALED)
        json_put_hex(json, "seal", entry->seal, HASH_SIZE);
    if (entry->time)
        json_put_integer(json, "t", entry->time);
    if (form != FORM_TRANSCRIPT && entry->is_signed)
        json_put_hex(json, "sig", entry->signature, SIGNATURE_SIZE);
    json_close_object(json);
}

static void put_party(struct json_writer *json, const char *name, const struct header *header, enum party party)
{
    const struct participant *participant = &header->parties[party];
    json_open_object(json, name);
    json_put_text(json, "name", participant->name);
    if (party != PARTY_HOST)
        json_put_text(json, "account", participant->account);
    if (header->form == FORM_FULL || (header->form == FORM_HOST_SIGNED && party == PARTY_HOST))
        json_put_hex(json, "key", participant->key, KEY_SIZE);
    if (header->form == FORM_FULL)
        json_put_hex(json, "commit", participant->commit, HASH_SIZE);
    json_close_object(json);
}

static void put_header_members(struct json_writer *json, const struct header *header)
{
    json_put_text(json, "format", RECORD_FORMAT);
    json_put_text(json, "id", header->id);
    if (*header->event)
        json_put_text(json, "event", header->event);
    json_put_text(json, "started", header->started);
    if (*header->note)
        json_put_text(json, "note", header->note);
    json_put_integer(json, "hands", header->hands);
    if (header->rules.given)
        json_put_rules(json, "rules", &header->rules);
    put_party(json, "host", header, PARTY_HOST);
    json_open_array(json, "players");
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        put_party(json, NULL, header, seat);
    json_close_array(json);
}

void json_put_header(struct json_writer *json, const char *name, const struct header *header)
{
    json_open_object(json, name);
    put_header_members(json, header);
    json_close_object(json);
}

void json_put_record(struct json_writer *json, const char *name, const struct record *record)
{
    json_open_object(json, name);
    put_header_members(json, &record->header);
    json_open_array(json, "log");
    for (size_t i = 0; i < record->entry_count; i++)
        json_put_entry(json, NULL, &record->entries[i], record->header.form);
    json_close_array(json);
    json_close_object(json);
}

void record_write_line(struct buffer *out, const struct record *record)
{
    struct json_writer json = json_begin(out);
    json_put_record(&json, NULL, record);
    json_finish(&json);
    buffer_add_text(out, "\n");
}
