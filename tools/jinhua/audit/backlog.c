#include "audit/backlog.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "ledger/summary.h"

enum { SHORT_HASH = 16, KEYS_OF_GAME_MAX = 2, KEYS_SORTED_AT_ONCE = 1 << 16 };

/* Two different games with one key are in conflict. Sorting brings them, and repeats, side by side. */
struct game_key {
    uint8_t key[SHORT_HASH], identity[SHORT_HASH];
    uint64_t place; /* in the file of games */
};

/* Goes before each game in that file. The two marks are written later, in place. */
struct game_head {
    uint64_t length; /* 0 for a game that the options leave out, which can still be half of a conflict */
    bool is_repeat, is_in_conflict;
};

struct prepared {
    struct game_key keys[KEYS_OF_GAME_MAX];
    size_t key_count;
};

static FILE *open_temporary(void)
{
    int descriptor = file_open_nameless(temporary_folder());
    return descriptor >= 0 ? must_exist(fdopen(descriptor, "w+")) : NULL;
}

bool backlog_open(struct backlog *backlog, struct error *error)
{
    *backlog = (struct backlog){.games = open_temporary()};
    if (backlog->games)
        backlog->keys = open_temporary();
    return backlog->keys ? true : temporary_file_failed(error);
}

void backlog_close(struct backlog *backlog)
{
    if (backlog->games)
        fclose(backlog->games);
    if (backlog->keys)
        fclose(backlog->keys);
}

/* Adds the key that the text spells, and empties the text. */
static void add_key(struct prepared *prepared, const uint8_t identity[HASH_SIZE], struct buffer *text)
{
    struct game_key *key = &prepared->keys[prepared->key_count++];
    uint8_t hash[HASH_SIZE];
    sha256(text->data, text->length, hash);
    memcpy(key->key, hash, SHORT_HASH);
    memcpy(key->identity, identity, SHORT_HASH);
    buffer_clear(text);
}

/* Nothing holds the writers of transcripts to unique ids, so theirs conflict only if they tell of one sitting. */
static void add_keys(struct prepared *prepared, const struct record *record, const struct verdict *verdict)
{
    const struct header *header = &record->header;
    const struct participant *host = &header->parties[PARTY_HOST];
    uint8_t identity[HASH_SIZE];
    audit_identify(record, verdict, identity);
    struct buffer text = {0};
    buffer_add(&text, host->key, KEY_SIZE);
    buffer_printf(&text, "id\n%s\n", header->id);
    if (header->form == FORM_TRANSCRIPT)
        buffer_printf(&text, "%s\n%s\n%s\n%s", host->name, instant_format(header->started_at).text,
                      header->parties[PARTY_SEAT0].account, header->parties[PARTY_SEAT1].account);
    add_key(prepared, identity, &text);
    if (header->form != FORM_TRANSCRIPT) {
        uint8_t fingerprint[HASH_SIZE];
        find_fingerprint(record, verdict, fingerprint);
        buffer_add(&text, host->key, KEY_SIZE);
        buffer_add_text(&text, "fingerprint\n");
        buffer_add(&text, fingerprint, HASH_SIZE);
        add_key(prepared, identity, &text);
    }
    buffer_free(&text);
}

void backlog_prepare(struct audit *audit, const struct record *record, const struct verdict *verdict,
                     struct buffer *out)
{
    if (record && verdict->status > STATUS_INCOMPLETE) {
        struct prepared prepared = {0};
        add_keys(&prepared, record, verdict);
        buffer_add(out, &prepared, sizeof prepared);
    }
    audit_measure(audit, record, verdict, out);
}

bool backlog_add(struct backlog *backlog, const char *prepared, size_t length)
{
    struct prepared keys;
    if (!length)
        return true;
    memcpy(&keys, prepared, sizeof keys);
    for (size_t i = 0; i < keys.key_count; i++)
        keys.keys[i].place = backlog->game_bytes;
    struct game_head head;
    memset(&head, 0, sizeof head);
    head.length = length - sizeof keys;
    fwrite(keys.keys, sizeof *keys.keys, keys.key_count, backlog->keys);
    fwrite(&head, sizeof head, 1, backlog->games);
    fwrite(prepared + sizeof keys, 1, head.length, backlog->games);
    backlog->key_count += keys.key_count;
    backlog->game_bytes += sizeof head + head.length;
    return !ferror(backlog->keys) && !ferror(backlog->games);
}

static int by_bytes(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct game_key));
}

static bool set_mark(const struct backlog *backlog, const struct game_key *key, size_t offset)
{
    const bool yes = true;
    return pwrite(fileno(backlog->games), &yes, sizeof yes, (off_t)(key->place + offset)) == sizeof yes;
}

/* Under both of a game's keys its copies sort alike, so the same copy is kept. */
static bool mark_games(const struct backlog *backlog, const struct game_key *keys, size_t count)
{
    bool is_written = true;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && memcmp(keys[end].key, keys[first].key, SHORT_HASH) == 0)
            end++;
        bool is_conflict = memcmp(keys[first].identity, keys[end - 1].identity, SHORT_HASH) != 0;
        for (size_t i = first; i < end; i++) {
            if (is_conflict)
                is_written &= set_mark(backlog, &keys[i], offsetof(struct game_head, is_in_conflict));
            if (i > first && memcmp(keys[i].identity, keys[i - 1].identity, SHORT_HASH) == 0)
                is_written &= set_mark(backlog, &keys[i], offsetof(struct game_head, is_repeat));
        }
    }
    return is_written;
}

/* Keys are hashes, so their first bytes share them evenly among the parts, and equal ones fall in the same part. */
static bool mark_part(const struct backlog *backlog, uint64_t part, uint64_t parts)
{
    struct game_key *keys = NULL, block[256];
    size_t count = 0, capacity = 0;
    rewind(backlog->keys);
    while (!feof(backlog->keys) && !ferror(backlog->keys)) {
        size_t got = fread(block, sizeof *block, COUNT_OF(block), backlog->keys);
        for (size_t i = 0; i < got; i++) {
            uint32_t start;
            memcpy(&start, block[i].key, sizeof start);
            if (start * parts >> 32 != part)
                continue;
            keys = grow(keys, &capacity, count + 1, sizeof *keys);
            keys[count++] = block[i];
        }
    }
    if (count)
        qsort(keys, count, sizeof *keys, by_bytes);
    bool is_marked = mark_games(backlog, keys, count);
    free(keys);
    return is_marked && !ferror(backlog->keys);
}

static bool enter_next(const struct backlog *backlog, struct audit *audit, struct buffer *measured, uint64_t *place)
{
    struct game_head head;
    if (fread(&head, sizeof head, 1, backlog->games) != 1)
        return false;
    if (fread(buffer_room(measured, head.length), 1, head.length, backlog->games) != head.length)
        return false;
    *place += sizeof head + head.length;
    if (head.length && head.is_repeat)
        audit_count_repeat(audit);
    else if (head.length)
        audit_enter(audit, measured->data, (struct audit_standing){.is_in_conflict = head.is_in_conflict});
    return true;
}

static bool flush(FILE *file)
{
    return fflush(file) == 0 && !ferror(file);
}

bool backlog_enter_all(struct backlog *backlog, struct audit *audit, struct error *error)
{
    bool is_sound = flush(backlog->games);
    is_sound &= flush(backlog->keys);
    uint64_t parts = 1 + backlog->key_count / KEYS_SORTED_AT_ONCE;
    for (uint64_t part = 0; part < parts && is_sound; part++)
        is_sound = mark_part(backlog, part, parts);
    struct buffer measured = {0};
    rewind(backlog->games);
    for (uint64_t place = 0; place < backlog->game_bytes && is_sound;)
        is_sound = enter_next(backlog, audit, &measured, &place);
    buffer_free(&measured);
    return is_sound ? true : temporary_file_failed(error);
}
