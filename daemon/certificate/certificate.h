/* A certificate: the signed note that binds a table's files to its options and to the ledger as it stood. */
#ifndef JINHUA_CERTIFICATE_CERTIFICATE_H
#define JINHUA_CERTIFICATE_CERTIFICATE_H

#include "ledger/lines.h"
#include "ledger/note.h"
#include "standings/table.h"

enum { CERTIFICATE_BYTES_MAX = 4 * OPTIONS_BYTES_MAX, TABLE_FILE_BYTES_MAX = 512 << 20 };

enum table_format { TABLE_JSON, TABLE_CSV, TABLE_HTML, TABLE_FILE_COUNT };

extern const char *const table_file_names[TABLE_FILE_COUNT];

/* Start from zero. The caller frees it, after a failure too. */
struct certificate {
    const struct layout *layout; /* its version */
    struct checkpoint head;
    struct instant time;
    uint64_t engine;
    struct table_options options;
    struct trust trusted;
    uint8_t hashes[TABLE_FILE_COUNT][HASH_SIZE];
    uint8_t id[HASH_SIZE]; /* the table's: the SHA-256 of the signed note */
};

/* Replaces what `note` holds, and sets the id. */
void certificate_sign(struct buffer *note, struct certificate *certificate, const struct signer *signer);
bool certificate_open(const char *bytes, size_t length, const uint8_t key[KEY_SIZE], struct certificate *certificate,
                      struct error *error);
void certificate_free(struct certificate *certificate);

/* Requires that a file has the hash that the certificate gives. */
bool certificate_covers(const struct certificate *certificate, enum table_format file, const struct buffer *content,
                        struct error *error);

/* The line "sha256 HEX  NAME", of which `sha256sum -c` reads all but the first word. */
void write_file_hash(struct buffer *out, const uint8_t hash[HASH_SIZE], const char *name);
bool take_file_hash(struct span *rest, uint8_t hash[HASH_SIZE], struct span *name, struct error *error);

#endif
