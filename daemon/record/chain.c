#include "record/chain.h"

#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"

/* The longest is `end`: a time, two numbers and a secret. */
enum { LINE_MAX_SIZE = 192 };

static int compare_rule_names(const void *a, const void *b)
{
    return strcmp(rule_table[*(const int *)a].name, rule_table[*(const int *)b].name);
}

static void add_rules(struct buffer *text, const struct house_rules *rules)
{
    int given[RULE_COUNT];
    size_t count = 0;
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (rules->given >> rule & 1)
            given[count++] = rule;
    qsort(given, count, sizeof *given, compare_rule_names);
    for (size_t i = 0; i < count; i++)
        buffer_printf(text, "%s%s=%d", i ? " " : "", rule_table[given[i]].name, rules->value[given[i]]);
}

/*
 * A host-signed record has "-" for each key and commit that it lacks. No hex is spelt so, and therefore a signature
 * made for one form can never be taken for the other.
 */
static void add_party(struct buffer *text, const struct header *header, enum party party)
{
    const struct participant *own = &header->parties[party];
    bool is_full = header->form == FORM_FULL;
    buffer_printf(text, "\n%s %s %s %s", party == PARTY_HOST ? "host" : "player",
                  is_full || party == PARTY_HOST ? hex_of(own->key, KEY_SIZE).text : "-",
                  is_full ? hex_of(own->commit, HASH_SIZE).text : "-", own->name);
}

void chain_begin(const struct header *header, uint8_t link[HASH_SIZE])
{
    struct buffer text = {0};
    buffer_room(&text, sizeof *header);
    buffer_printf(&text, RECORD_FORMAT "\nid %s\nevent %s\nstarted %s\nnote %s\nhands %d\nrules ", header->id,
                  header->event, header->started, header->note, header->hands);
    add_rules(&text, &header->rules);
    add_party(&text, header, PARTY_HOST);
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        add_party(&text, header, seat);
        buffer_printf(&text, "\naccount %s", header->parties[seat].account);
    }
    buffer_add_text(&text, "\nlog\n");
    sha256(text.data, text.length, link);
    buffer_free(&text);
}

static char *write_tiles(char *out, const tile_t *tiles, int count)
{
    *out++ = ' ';
    for (int i = 0; i < count; i++, out += 2)
        memcpy(out, tile_names[tiles[i]], 2);
    return out;
}

/* The tile words, each after its space. */
static char *write_open_tiles(char *out, const struct move *move)
{
    unsigned members = act_table[move->act].members;
    if (members & HAS_TILE)
        out = write_tiles(out, &move->tile, 1);
    return members & HAS_TILES ? write_tiles(out, move->tiles, move->tile_count) : out;
}

static void seal_of_salted(const struct entry *entry, uint8_t seal[HASH_SIZE])
{
    char text[LINE_MAX_SIZE + HASH_PADDING_MAX];
    char *end = write_open_tiles(hex_write(text, entry->salt, SALT_SIZE), &entry->move);
    sha256_of_padded(text, sha256_pad(text, (size_t)(end - text)), seal);
}

static char *write_hash(char *out, const uint8_t hash[HASH_SIZE])
{
    *out++ = ' ';
    return hex_write(out, hash, HASH_SIZE);
}

static char *write_covered_tiles(char *out, const struct entry *entry)
{
    if (entry->move.cover == COVER_SEALED)
        return write_hash(out, entry->seal);
    uint8_t seal[HASH_SIZE];
    seal_of_salted(entry, seal);
    return write_hash(out, seal);
}

static char *write_line(char *out, const struct entry *entry, enum record_form form)
{
    const struct move *move = &entry->move;
    const struct act_info *act = &act_table[move->act];
    out = decimal_write(out, entry->time);
    *out++ = ' ';
    memcpy(out, act->name, sizeof act->name);
    out += act->name_length;
    if (act->members & HAS_SEAT) {
        *out++ = ' ';
        *out++ = (char)('0' + move->seat);
    }
    out = move->cover == COVER_OPEN ? write_open_tiles(out, move) : write_covered_tiles(out, entry);
    for (int seat = 0; seat < SEAT_COUNT && (act->members & HAS_POINTS); seat++) {
        *out++ = ' ';
        out = decimal_write(out, move->points[seat]);
    }
    return (act->members & HAS_SECRET) && form == FORM_FULL ? write_hash(out, entry->secret) : out;
}

/* What is hashed for a link: room for the link before it, and then the entry's line. */
struct link_text {
    char bytes[HASH_SIZE + LINE_MAX_SIZE + HASH_PADDING_MAX];
    size_t length;
};

static void prepare_link(struct link_text *text, const struct entry *entry, enum record_form form)
{
    char *end = write_line(text->bytes + HASH_SIZE, entry, form);
    text->length = sha256_pad(text->bytes, (size_t)(end - text->bytes));
}

/* Each link waits for the one before. Lines are written one entry ahead, so the processor has work while it waits. */
void chain_extend_over(uint8_t link[HASH_SIZE], const struct entry *entries, size_t count, enum record_form form)
{
    struct link_text texts[2];
    if (count)
        prepare_link(&texts[0], &entries[0], form);
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < count)
            prepare_link(&texts[(i + 1) % 2], &entries[i + 1], form);
        struct link_text *text = &texts[i % 2];
        memcpy(text->bytes, link, HASH_SIZE);
        sha256_of_padded(text->bytes, text->length, link);
    }
}

void chain_extend(uint8_t link[HASH_SIZE], const struct entry *entry)
{
    chain_extend_over(link, entry, 1, FORM_FULL);
}

void chain_digest(const struct record *record, uint8_t digest[HASH_SIZE])
{
    chain_begin(&record->header, digest);
    chain_extend_over(digest, record->entries, record->entry_count, record->header.form);
}

struct signed_message {
    char format[sizeof RECORD_FORMAT - 1];
    uint8_t link[HASH_SIZE];
};

static struct signed_message message_of(const uint8_t link[HASH_SIZE])
{
    struct signed_message message;
    memcpy(message.format, RECORD_FORMAT, sizeof message.format);
    memcpy(message.link, link, HASH_SIZE);
    return message;
}

void entry_sign(struct entry *entry, const uint8_t link[HASH_SIZE], const struct signer *author)
{
    struct signed_message message = message_of(link);
    signer_sign(author, &message, sizeof message, entry->signature);
    entry->is_signed = true;
}

void record_sign_as_host(struct record *transcript, const struct signer *host)
{
    transcript->header.form = FORM_HOST_SIGNED;
    memcpy(transcript->header.parties[PARTY_HOST].key, signer_key(host), KEY_SIZE);
    uint8_t digest[HASH_SIZE];
    chain_digest(transcript, digest);
    if (transcript->entry_count)
        entry_sign(&transcript->entries[transcript->entry_count - 1], digest, host);
}

bool entry_signature_is_valid(const struct entry *entry, const uint8_t link[HASH_SIZE], const struct header *header)
{
    struct signed_message message = message_of(link);
    const uint8_t *key = header->parties[entry_signer(entry, header)].key;
    return entry->is_signed && signature_is_valid(key, &message, sizeof message, entry->signature);
}

void entry_seal(struct entry *entry)
{
    if (entry->move.cover != COVER_SALTED)
        return;
    seal_of_salted(entry, entry->seal);
    entry->move = (struct move){.act = entry->move.act, .cover = COVER_SEALED, .seat = entry->move.seat};
}

bool secret_matches(const uint8_t secret[SECRET_SIZE], const uint8_t commit[HASH_SIZE])
{
    uint8_t hash[HASH_SIZE];
    sha256(secret, SECRET_SIZE, hash);
    return memcmp(hash, commit, HASH_SIZE) == 0;
}
