#include "live/seat.h"

#include <openssl/crypto.h>
#include <stdio.h>
#include <string.h>

#include "live/common.h"
#include "record/chain.h"
#include "verify/verdict.h"

void seat_open(struct seat_side *side, const struct signer *signer, const char *name, const char *account,
               const uint8_t *host_key)
{
    *side = (struct seat_side){.signer = signer, .knows_host = host_key != NULL, .number = SEAT_NONE};
    if (host_key)
        memcpy(side->host_key, host_key, KEY_SIZE);
    snprintf(side->self.name, sizeof side->self.name, "%s", name);
    snprintf(side->self.account, sizeof side->self.account, "%s", account);
    memcpy(side->self.key, signer_key(signer), KEY_SIZE);
    random_bytes(side->secret, SECRET_SIZE);
    sha256(side->secret, SECRET_SIZE, side->self.commit);
}

void seat_free(struct seat_side *side)
{
    record_free(&side->record);
    OPENSSL_cleanse(side, sizeof *side);
}

/* The seat's state as it would be with a stretch, which is kept only if all of the stretch is sound. */
struct trial {
    const struct header *header;
    int number;
    struct frame frame;
    uint8_t head[HASH_SIZE];
    bool awaits_signature[PARTY_COUNT];
};

static bool try_first_header(const struct seat_side *side, const struct header *header, struct trial *trial,
                             struct error *error)
{
    if (header->form != FORM_FULL ||
        (side->knows_host && memcmp(header->parties[PARTY_HOST].key, side->host_key, KEY_SIZE) != 0))
        return fail(error, "the header does not name the expected host");
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        if (memcmp(header->parties[seat].key, side->self.key, KEY_SIZE) == 0 &&
            strcmp(header->parties[seat].account, side->self.account) == 0)
            trial->number = seat;
    if (trial->number == SEAT_NONE)
        return fail(error, "the header has no seat with this key and account");
    trial->header = header;
    chain_begin(header, trial->head);
    return true;
}

/* Under two headers, the host could learn the secret from one and choose its own for the other. */
static bool try_header(const struct seat_side *side, const struct header *header, struct trial *trial,
                       struct error *error)
{
    if (side->number == SEAT_NONE)
        return try_first_header(side, header, trial, error);
    return headers_match(header, &side->record.header) || fail(error, "the host sent a second, different header");
}

static bool try_entry(struct trial *trial, const struct entry *entry, struct error *error)
{
    if (entry->move.cover == COVER_SEALED && entry->move.seat == trial->number)
        return fail(error, "the seat's own tiles are sealed");
    if (!frame_step(&trial->frame, &entry->move, FORM_FULL, error))
        return false;
    chain_extend(trial->head, entry);
    trial->awaits_signature[move_author(&entry->move)] = !entry->is_signed;
    if (entry->is_signed && !entry_signature_is_valid(entry, trial->head, trial->header))
        return fail(error, "the signature is not its author's");
    return true;
}

static bool try_entries(const struct seat_side *side, const struct stretch *stretch, struct trial *trial,
                        struct error *error)
{
    if (stretch->from + stretch->count > ENTRIES_MAX)
        return fail(error, "the log is longer than a record may be");
    for (size_t index = stretch->from; index < stretch->from + stretch->count; index++) {
        const struct entry *entry = &stretch->entries[index - stretch->from];
        bool is_new = index >= side->record.entry_count;
        if (!is_new && !entries_match(entry, &side->record.entries[index]))
            return fail(error, "the host sent two different entries as entry %zu", index);
        if (is_new && !try_entry(trial, entry, error))
            return fail_at(error, "entry %zu", index);
    }
    for (int party = 0; party < PARTY_COUNT; party++)
        if (trial->awaits_signature[party])
            return fail(error, "the last entry in the name of %s is not signed", party_names[party]);
    bool has_secret = memcmp(trial->header->parties[trial->number].commit, side->self.commit, HASH_SIZE) == 0;
    if (!has_secret && trial->frame.joins <= trial->number)
        return fail(error, "the header commits to a secret that this seat does not have; it needs a new table");
    return true;
}

enum seat_news seat_take(struct seat_side *side, const struct stretch *stretch, struct error *error)
{
    if (stretch->from > side->record.entry_count || (side->number == SEAT_NONE && !stretch->header))
        return SEAT_HAS_GAP;
    struct trial trial = {.header = &side->record.header, .number = side->number, .frame = side->frame};
    memcpy(trial.head, side->head, HASH_SIZE);
    if ((stretch->header && !try_header(side, stretch->header, &trial, error)) ||
        !try_entries(side, stretch, &trial, error))
        return SEAT_REFUSES;

    if (side->number == SEAT_NONE)
        side->record.header = *trial.header;
    side->number = trial.number;
    side->frame = trial.frame;
    memcpy(side->head, trial.head, HASH_SIZE);
    size_t end = stretch->from + stretch->count;
    while (side->record.entry_count < end)
        record_append(&side->record, &stretch->entries[side->record.entry_count - stretch->from]);
    return side->record.entry_count == end ? SEAT_IS_LEVEL : SEAT_IS_AHEAD;
}

bool seat_sign(const struct seat_side *side, struct entry *entry, struct error *error)
{
    if (side->number == SEAT_NONE || move_author(&entry->move) != (enum party)side->number)
        return fail(error, "a seat may make only its own moves");
    struct frame frame = side->frame;
    if (!frame_step(&frame, &entry->move, FORM_FULL, error))
        return false;
    if (entry->move.act == ACT_JOIN)
        memcpy(entry->secret, side->secret, SECRET_SIZE);
    else if (entry->move.cover == COVER_SALTED)
        random_bytes(entry->salt, SALT_SIZE);
    uint8_t link[HASH_SIZE];
    memcpy(link, side->head, HASH_SIZE);
    chain_extend(link, entry);
    entry_sign(entry, link, side->signer);
    return true;
}

bool seat_check_record(const struct seat_side *side, const struct record *record, struct error *error)
{
    struct verdict verdict = {0};
    verify_record(record, NULL, &verdict);
    bool is_whole = record->header.form == FORM_FULL && verdict.status > STATUS_INCOMPLETE &&
                    memcmp(verdict.digest, side->head, HASH_SIZE) == 0;
    verdict_free(&verdict);
    return is_whole || fail(error, "the host's record is not the whole signed game that this seat played");
}
