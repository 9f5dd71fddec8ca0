#include "record/record.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void record_append(struct record *record, const struct entry *entry)
{
    record->entries = grow(record->entries, &record->entry_capacity, record->entry_count + 1, sizeof *entry);
    record->entries[record->entry_count++] = *entry;
}

void record_copy(struct record *copy, const struct record *record)
{
    *copy = *record;
    copy->entries = (struct entry *)copy_bytes(record->entries, record->entry_count * sizeof *record->entries);
    copy->entry_capacity = record->entry_count;
}

void record_free(struct record *record)
{
    free(record->entries);
    *record = (struct record){0};
}

enum party entry_signer(const struct entry *entry, const struct header *header)
{
    return header->form == FORM_HOST_SIGNED ? PARTY_HOST : move_author(&entry->move);
}

void record_drop_early_signatures(struct record *record)
{
    bool has_signed[PARTY_COUNT] = {false};
    for (size_t i = record->entry_count; i-- > 0;) {
        struct entry *entry = &record->entries[i];
        enum party signer = entry_signer(entry, &record->header);
        entry->is_signed &= !has_signed[signer];
        has_signed[signer] |= entry->is_signed;
    }
}

bool form_refuses(enum record_form form, const char *member, struct error *error)
{
    if (form == FORM_TRANSCRIPT)
        return fail(error, "the host has no key, so this is a transcript, which has no %s", member);
    return fail(error, "the host has no commit, so this is a host-signed record, which has no %s here", member);
}

bool header_check(const struct header *header, struct error *error)
{
    const struct participant *parties = header->parties;
    if (strcmp(parties[PARTY_SEAT0].account, parties[PARTY_SEAT1].account) == 0)
        return fail(error, "players: both have the account \"%s\"", printable(parties[PARTY_SEAT0].account).text);
    for (int party = 0; party < PARTY_COUNT && header->form == FORM_FULL; party++)
        if (memcmp(parties[party].key, parties[(party + 1) % PARTY_COUNT].key, KEY_SIZE) == 0)
            return fail(error, "the host and the two players need three different keys");
    return true;
}
