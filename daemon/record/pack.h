/*
 * A record as compact bytes, for stores. It is smaller than its JSON under zstd, takes microseconds each way, and has
 * no room for anything that the record does not say.
 */
#ifndef JINHUA_RECORD_PACK_H
#define JINHUA_RECORD_PACK_H

#include "base/codec.h"
#include "record/record.h"

void record_pack(struct buffer *out, const struct record *record);

/* The hash of those bytes, which tells a record from all others however it was spelt, and needs no signature. */
void record_hash_packed(const struct record *record, uint8_t hash[HASH_SIZE]);

/* Overwrites `record`, which is zeroed or used. Damaged bytes are refused, or give a record with another digest. */
bool record_unpack(const void *bytes, size_t length, struct record *record, struct error *error);

/* Parts of the packed form, which a verdict's facts hold too. code_rules returns the set that it wrote or read. */
void code_header(struct codec *codec, struct header *header);
uint64_t code_rules(struct codec *codec, uint64_t set, struct house_rules *rules);
void code_move(struct codec *codec, struct move *move);

#endif
