/* A certified table as a store keeps it: blobs from which its files and its bundle come out the same for ever. */
#ifndef JINHUA_CERTIFICATE_CERTIFIED_H
#define JINHUA_CERTIFICATE_CERTIFIED_H

#include "certificate/certificate.h"

/* Stored as these numbers. All but the certificate are zstd. */
enum table_part {
    PART_CERTIFICATE = 0,
    PART_FILES = 1,    /* the first of three, in the order of enum table_format */
    PART_CONTENTS = 4, /* the index of each leaf that the table rests on, one a line */
    PART_COUNT,
};

_Static_assert(PART_FILES + TABLE_FILE_COUNT == PART_CONTENTS, "a further file needs a part after the contents");

/* Zero is an empty one. */
struct certified {
    struct buffer parts[PART_COUNT];
};

/* Writes the files in the latest version, completes the certificate, and signs it. Fails if a file is too large. */
bool certify(const struct table *table, struct certificate *certificate, const struct signer *signer,
             struct certified *certified, struct error *error);
void certified_free(struct certified *certified);

/* Requires that the parts are whole, and are those of the table with this id. */
bool certified_check(const struct certified *certified, const uint8_t key[KEY_SIZE], const uint8_t id[HASH_SIZE],
                     struct error *error);

/* False stops the writing. */
typedef bool byte_sink(void *context, const void *bytes, size_t length);

/* Unpacks a part piece by piece. The error is set unless it was the sink that stopped it. */
bool part_unpack(const struct buffer *part, byte_sink *sink, void *context, struct error *error);
bool part_unpack_whole(const struct buffer *part, struct buffer *out, struct error *error);

#endif
