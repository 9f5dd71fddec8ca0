/* A small ledger in memory: two games, a ruling, an attested result and the certified table of them. */
#ifndef JINHUA_TESTS_SAMPLE_LEDGER_H
#define JINHUA_TESTS_SAMPLE_LEDGER_H

#include "certificate/bundle.h"

enum { SAMPLE_GAMES = 2, SAMPLE_LEAVES = SAMPLE_GAMES + 3 };

struct sample_ledger {
    struct notary notary;
    struct record games[SAMPLE_GAMES];
    struct buffer leaves[SAMPLE_LEAVES];
    uint8_t hashes[SAMPLE_LEAVES][HASH_SIZE];
    size_t size;
    struct certificate certificate;
    struct certified certified;
    struct buffer bundle;
};

/* Made on the first call, and the same in every run. */
const struct sample_ledger *sample_ledger(void);

/* Shows each file of its bundle. */
void sample_files(void (*visit)(const char *name, const struct buffer *content));

/* Appends to the buffer that is its context. */
byte_sink keep_bytes;

#endif
