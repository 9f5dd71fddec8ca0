/* jinhua.h: a seat's side. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "library/public.h"
#include "live/common.h"
#include "live/convert.h"
#include "live/reveal.h"
#include "live/seat.h"
#include "record/reader.h"
#include "record/writer.h"
#include "rules/game.h"
#include "words/language.h"

/* The longest game, with every signature and its record after it, is about 20 MB. */
enum { HOST_MESSAGE_MAX = 32 << 20, MOVE_TEXT_MAX = 4096, CHOICES_MAX = LEGAL_MOVES_MAX + 1 };

struct choice {
    bool is_pass;
    struct move move;
};

/* What the host last said of the game, which holds only on the seat's present head. */
struct outlook {
    struct choice choices[CHOICES_MAX];
    char *choice_texts[CHOICES_MAX];
    size_t choice_count;
    char *view, *refusal;
};

struct jinhua_seat {
    const struct wording *wording;
    struct seat_side side;
    struct outlook outlook;
    struct buffer offer, message, record;
    char *reveal;
};

static void outlook_free(struct outlook *outlook)
{
    for (size_t i = 0; i < outlook->choice_count; i++)
        free(outlook->choice_texts[i]);
    free(outlook->view);
    free(outlook->refusal);
}

static bool check_settings(const jinhua_seat_settings *settings, uint8_t host_key[KEY_SIZE], struct error *error)
{
    if (!settings->key)
        return fail(error, "the settings have no %s", "key");
    if (!check_setting("name", settings->name, error) || !check_setting("account", settings->account, error))
        return false;
    if (settings->host_key && !key_parse(settings->host_key, strlen(settings->host_key), host_key, error))
        return fail_at(error, "%s", "host_key");
    return true;
}

jinhua_seat *jinhua_seat_open(const jinhua_seat_settings *settings, jinhua_error *error)
{
    struct error cause = {.wording = wording_find(settings->lang)};
    uint8_t host_key[KEY_SIZE];
    if (!check_settings(settings, host_key, &cause)) {
        pass_error(&cause, error);
        return NULL;
    }
    jinhua_seat *seat = allocate(1, sizeof *seat);
    seat->wording = cause.wording;
    seat_open(&seat->side, settings->key->signer, settings->name, settings->account,
              settings->host_key ? host_key : NULL);
    struct json_writer json = json_begin(&seat->offer);
    json_open_object(&json, NULL);
    json_put_text(&json, "name", seat->side.self.name);
    json_put_text(&json, "account", seat->side.self.account);
    json_put_hex(&json, "key", seat->side.self.key, KEY_SIZE);
    json_put_hex(&json, "commit", seat->side.self.commit, HASH_SIZE);
    json_close_object(&json);
    json_finish(&json);
    return seat;
}

/* A choice is an entry that still lacks its secret or salt, so blank ones let the record's reader read it. */
static bool read_choice(const struct json_value *value, struct choice *choice, struct error *error)
{
    const char *act = NULL;
    if (!json_expect(value, JSON_OBJECT, error) || !json_get_text(value, "act", &act, error))
        return false;
    *choice = (struct choice){.is_pass = strcmp(act, "pass") == 0};
    if (choice->is_pass)
        return true;
    static const uint8_t blank[SECRET_SIZE];
    const struct json_value *concealed = json_member(value, "concealed");
    struct hex secret = hex_of(blank, SECRET_SIZE), salt = hex_of(blank, SALT_SIZE);
    struct json_value whole = {.type = JSON_OBJECT};
    borrowed_add_all_but(&whole, value, (const char *const[]){"concealed", "seal", NULL});
    if (strcmp(act, act_table[ACT_JOIN].name) == 0)
        borrowed_add(&whole, borrowed_text("secret", secret.text));
    if (concealed && concealed->truth)
        borrowed_add(&whole, borrowed_text("salt", salt.text));
    struct entry entry = {0};
    bool is_read = entry_from_json(&whole, &entry, error);
    borrowed_free(&whole);
    choice->move = entry.move;
    return is_read;
}

static char *member_text(const struct json_value *message, const char *name)
{
    const struct json_value *member = json_member(message, name);
    return member ? json_text_of(member) : NULL;
}

static bool read_outlook(const struct json_value *message, struct outlook *outlook, struct error *error)
{
    const struct json_value *legal = json_member(message, "legal");
    if (!json_expect(legal, JSON_ARRAY, error))
        return fail_at(error, "%s", "legal");
    if (legal->count > CHOICES_MAX)
        return fail(error, "the host lists more moves than a seat can have");
    for (size_t i = 0; i < legal->count; i++) {
        if (!read_choice(&legal->items[i], &outlook->choices[i], error))
            return fail_at(error, "%s[%zu]", "legal", i);
        /* A client that picks among the listed moves must never be led to give up the game. */
        if (act_is_ending(outlook->choices[i].move.act))
            return fail(error, "the host lists an ending among the seat's moves");
        outlook->choice_texts[outlook->choice_count++] = json_text_of(&legal->items[i]);
    }
    outlook->view = member_text(message, "view");
    outlook->refusal = member_text(message, "refused");
    return true;
}

/* The stretch points into `part`, which the caller frees. */
static bool read_stretch(const struct json_value *message, struct record *part, struct stretch *stretch,
                         struct error *error)
{
    int64_t from = 0;
    const struct json_value *header = json_member(message, "header"), *entries = json_member(message, "entries");
    if (!json_get_integer(message, "from", 0, ENTRIES_MAX, &from, error))
        return false;
    if (header && !header_from_json(header, &part->header, error))
        return fail_at(error, "%s", "header");
    if (!json_expect(entries, JSON_ARRAY, error))
        return fail_at(error, "%s", "entries");
    for (size_t i = 0; i < entries->count; i++) {
        struct entry entry;
        if (!entry_from_json(&entries->items[i], &entry, error))
            return fail_at(error, "%s[%zu]", "entries", i);
        record_append(part, &entry);
    }
    *stretch = (struct stretch){.header = header ? &part->header : NULL,
                                .from = (size_t)from,
                                .entries = part->entries,
                                .count = part->entry_count};
    return true;
}

static bool take_record(jinhua_seat *seat, const struct json_value *value, struct error *error)
{
    if (!value || seat->record.data)
        return true;
    struct record record = {0};
    if (!record_from_json(value, &record, error))
        return fail_at(error, "%s", "record");
    bool is_whole = seat_check_record(&seat->side, &record, error);
    if (is_whole)
        record_write_line(&seat->record, &record);
    record_free(&record);
    return is_whole;
}

/* A reveal is kept until another comes, or a later hand is settled without one. */
static bool take_reveal(jinhua_seat *seat, const struct json_value *value, bool has_new_settle, struct error *error)
{
    if (!value && !has_new_settle)
        return true;
    bool is_sound = !value || reveal_check(value, &seat->side.record, error);
    free(seat->reveal);
    seat->reveal = value && is_sound ? json_text_of(value) : NULL;
    return is_sound;
}

static int hands_settled(const struct seat_side *side)
{
    return side->frame.hands - side->frame.in_hand;
}

static enum seat_news take_message(jinhua_seat *seat, const struct json_value *message, struct error *error)
{
    struct record part = {0};
    struct stretch stretch;
    struct outlook outlook = {0};
    int settled = hands_settled(&seat->side);
    bool is_read = json_expect(message, JSON_OBJECT, error) && read_stretch(message, &part, &stretch, error) &&
                   read_outlook(message, &outlook, error);
    enum seat_news news = is_read ? seat_take(&seat->side, &stretch, error) : SEAT_REFUSES;
    record_free(&part);
    if (news != SEAT_IS_LEVEL) {
        outlook_free(&outlook);
        return news;
    }
    outlook_free(&seat->outlook);
    seat->outlook = outlook;
    if (!take_reveal(seat, json_member(message, "reveal"), hands_settled(&seat->side) > settled, error))
        return SEAT_REFUSES;
    return take_record(seat, json_member(message, "record"), error) ? news : SEAT_REFUSES;
}

bool jinhua_seat_receive(jinhua_seat *seat, const char *message, const char **reply, jinhua_error *error)
{
    struct error cause = {.wording = seat->wording};
    struct json_value *value = parse_caller_json(message, HOST_MESSAGE_MAX, &cause);
    enum seat_news news = value ? take_message(seat, value, &cause) : SEAT_REFUSES;
    json_free(value);
    if (reply)
        *reply = news == SEAT_HAS_GAP ? jinhua_seat_sync(seat) : NULL;
    return news != SEAT_REFUSES || pass_error(&cause, error);
}

static const char *write_message(jinhua_seat *seat, const char *type, const struct entry *entry)
{
    buffer_clear(&seat->message);
    struct json_writer json = json_begin(&seat->message);
    json_open_object(&json, NULL);
    json_put_text(&json, "type", type);
    json_put_integer(&json, "at", (int64_t)seat->side.record.entry_count);
    if (entry)
        json_put_entry(&json, "entry", entry, FORM_FULL);
    json_close_object(&json);
    json_finish(&json);
    return seat->message.data;
}

const char *jinhua_seat_sync(jinhua_seat *seat)
{
    return write_message(seat, "sync", NULL);
}

/* The listed one is what gets signed, so a concealed kong is salted however the caller spelt it. */
static const struct choice *find_choice(const struct outlook *outlook, const struct choice *wanted)
{
    const struct entry asked = {.move = wanted->move};
    for (const struct choice *choice = outlook->choices; choice < outlook->choices + outlook->choice_count; choice++) {
        struct entry listed = {.move = choice->move};
        listed.move.cover = asked.move.cover;
        if (choice->is_pass == wanted->is_pass && entries_match(&listed, &asked))
            return choice;
    }
    return NULL;
}

static const char *play(jinhua_seat *seat, const struct choice *wanted, int64_t now, struct error *error)
{
    const struct choice *choice = act_is_ending(wanted->move.act) ? wanted : find_choice(&seat->outlook, wanted);
    if (!choice) {
        error_set(error, "the move is not one that the host lists for this seat now");
        return NULL;
    }
    if (choice->is_pass)
        return write_message(seat, "pass", NULL);
    struct entry entry = {.move = choice->move, .time = entry_time(&seat->side.record.header, now)};
    return seat_sign(&seat->side, &entry, error) ? write_message(seat, "move", &entry) : NULL;
}

const char *jinhua_seat_play(jinhua_seat *seat, const char *move, int64_t now, jinhua_error *error)
{
    struct error cause = {.wording = seat->wording};
    struct json_value *value = parse_caller_json(move, MOVE_TEXT_MAX, &cause);
    struct choice wanted;
    const char *message = value && read_choice(value, &wanted, &cause) ? play(seat, &wanted, now, &cause) : NULL;
    json_free(value);
    if (!message)
        pass_error(&cause, error);
    return message;
}

static const char *play_ending(jinhua_seat *seat, enum act act, int64_t now, jinhua_error *error)
{
    struct error cause = {.wording = seat->wording};
    struct choice ending = {.move = {.act = act, .seat = (uint8_t)seat->side.number}};
    const char *message = play(seat, &ending, now, &cause);
    if (!message)
        pass_error(&cause, error);
    return message;
}

const char *jinhua_seat_dissolve(jinhua_seat *seat, int64_t now, jinhua_error *error)
{
    return play_ending(seat, ACT_DISSOLVE, now, error);
}

const char *jinhua_seat_resign(jinhua_seat *seat, int64_t now, jinhua_error *error)
{
    return play_ending(seat, ACT_RESIGN, now, error);
}

const char *jinhua_seat_offer(const jinhua_seat *seat)
{
    return seat->offer.data;
}

int jinhua_seat_number(const jinhua_seat *seat)
{
    return seat->side.number;
}

const char *jinhua_seat_view(const jinhua_seat *seat)
{
    return seat->outlook.view;
}

const char *jinhua_seat_reveal(const jinhua_seat *seat)
{
    return seat->reveal;
}

const char *jinhua_seat_refusal(const jinhua_seat *seat)
{
    return seat->outlook.refusal;
}

const char *jinhua_seat_legal_move(const jinhua_seat *seat, size_t index)
{
    return index < seat->outlook.choice_count ? seat->outlook.choice_texts[index] : NULL;
}

char *jinhua_seat_copy(const jinhua_seat *seat)
{
    if (seat->side.number == SEAT_NONE)
        return NULL;
    struct buffer text = {0};
    record_write_line(&text, &seat->side.record);
    return buffer_take(&text);
}

const char *jinhua_seat_record(const jinhua_seat *seat)
{
    return seat->record.data;
}

void jinhua_seat_free(jinhua_seat *seat)
{
    if (!seat)
        return;
    seat_free(&seat->side);
    outlook_free(&seat->outlook);
    buffer_free(&seat->offer);
    buffer_free(&seat->message);
    buffer_free(&seat->record);
    free(seat->reveal);
    free(seat);
}
