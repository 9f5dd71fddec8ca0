/* Line, seal, link and signature, for writer and reader alike. */
#ifndef JINHUA_RECORD_CHAIN_H
#define JINHUA_RECORD_CHAIN_H

#include "record/record.h"

/* The link before the first entry. */
void chain_begin(const struct header *header, uint8_t link[HASH_SIZE]);

/* Turns the link before an entry of a full record into the entry's own. */
void chain_extend(uint8_t link[HASH_SIZE], const struct entry *entry);

/* Turns the link before a run of entries into the last one's. */
void chain_extend_over(uint8_t link[HASH_SIZE], const struct entry *entries, size_t count, enum record_form form);

/* The record's last link. */
void chain_digest(const struct record *record, uint8_t digest[HASH_SIZE]);

/* Both take the entry's own link. */
void entry_sign(struct entry *entry, const uint8_t link[HASH_SIZE], const struct signer *author);
bool entry_signature_is_valid(const struct entry *entry, const uint8_t link[HASH_SIZE], const struct header *header);

/* Makes a transcript a host-signed record. The same transcript and key always give the same record. */
void record_sign_as_host(struct record *transcript, const struct signer *host);

/* Makes a salted entry the sealed one that the opponent gets, with no trace of its tiles. Others stay as they are. */
void entry_seal(struct entry *entry);

bool secret_matches(const uint8_t secret[SECRET_SIZE], const uint8_t commit[HASH_SIZE]);

#endif
