/*
 * A bundle: one .tar.zst with a certified table and all that it rests on. Records and proofs come in files of about a
 * megabyte, so that neither side holds more than that of them; the last file is a signed manifest of the others.
 */
#ifndef JINHUA_CERTIFICATE_BUNDLE_H
#define JINHUA_CERTIFICATE_BUNDLE_H

#include "certificate/certified.h"
#include "ledger/merkle.h"
#include "record/source.h"

#define BUNDLE_FILE_NAME "bundle.tar.zst"

/* The names within it, beside those of the table's files. */
#define BUNDLE_CERTIFICATE "certificate"
#define BUNDLE_RECEIPT "receipt"
#define BUNDLE_CONSISTENCY "consistency.json"
#define BUNDLE_RECORDS "records/"
#define BUNDLE_PROOFS "proofs/"
#define BUNDLE_SUMMARIES "summaries/"
#define BUNDLE_ERASURES "erasures/"
#define BUNDLE_MANIFEST "manifest"

/* The store, as writing a bundle needs it. */
struct bundle_store {
    void *context;
    struct merkle *(*tree)(void *context, uint64_t size);
    bool (*leaf)(void *context, uint64_t index, struct buffer *text, struct error *error);
    bool (*record)(void *context, const uint8_t digest[HASH_SIZE], struct record *record, struct error *error);

    /*
     * Asked after `leaf` gave a stand-in, or `record` failed. It appends the leaf's text or summary as the table knew
     * it, and gives the erasure that changed it, or -1. It fails unless that was removed on purpose. May be NULL.
     */
    bool (*remains)(void *context, uint64_t index, struct buffer *body, int64_t *erasure, struct error *error);
};

struct bundle_order {
    const struct certified *certified;
    uint64_t index; /* of the table's own leaf */
    const struct signer *signer;
    struct bundle_store store;
    byte_sink *sink;
    void *sink_context;
    const char *ledger; /* its name today, under which erasures are proved */
};

/* The same order gives the same bytes. */
bool bundle_write(const struct bundle_order *order, struct error *error);

/* A bundle's files, one by one and in any order. It takes zstd, gzip or a plain tar. */
struct bundle_reader;

struct bundle_reader *bundle_reader_new(struct source *source, struct error *error);
void bundle_reader_free(struct bundle_reader *reader);

/* `*name` lasts until the next call, and is NULL after the last file. Anything but files and folders fails. */
bool bundle_next_file(struct bundle_reader *reader, const char **name);

/* Appends that file. */
bool bundle_read_file(struct bundle_reader *reader, size_t most, struct buffer *content);

#endif
