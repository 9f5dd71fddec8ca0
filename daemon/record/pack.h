/*
 * A record as compact bytes, for stores. It is smaller than its JSON under zstd, takes microseconds each way, and has
 * no room for anything that the record does not say.
 */
#ifndef JINHUA_RECORD_PACK_H
#define JINHUA_RECORD_PACK_H

#include "record/record.h"

void record_pack(struct buffer *out, const struct record *record);

/* Overwrites `record`, which is zeroed or used. Damaged bytes are refused, or give a record with another digest. */
bool record_unpack(const void *bytes, size_t length, struct record *record, struct error *error);

#endif
