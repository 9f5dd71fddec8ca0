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

void record_drop_early_signatures(struct record *record)
{
    bool vouched[PARTY_COUNT] = {false};
    for (size_t i = record->entry_count; i-- > 0;) {
        struct entry *entry = &record->entries[i];
        enum party author = move_author(&entry->move);
        entry->is_signed &= !vouched[author];
        vouched[author] |= entry->is_signed;
    }
}

bool header_check(const struct header *header, struct error *error)
{
    const struct participant *parties = header->parties;
    if (strcmp(parties[PARTY_SEAT0].account, parties[PARTY_SEAT1].account) == 0)
        return fail(error, "players: both have the account \"%s\"", printable(parties[PARTY_SEAT0].account).text);
    for (int party = 0; party < PARTY_COUNT && !header->is_transcript; party++)
        if (memcmp(parties[party].key, parties[(party + 1) % PARTY_COUNT].key, KEY_SIZE) == 0)
            return fail(error, "the host and the two players need three different keys");
    return true;
}
