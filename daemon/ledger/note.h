/* C2SP signed notes with Ed25519, and the checkpoint, which is the note that gives the ledger's head. */
#ifndef JINHUA_LEDGER_NOTE_H
#define JINHUA_LEDGER_NOTE_H

#include "record/hash.h"
#include "record/key.h"

enum { LEDGER_NAME_MAX = 200 };

/* Who signs: the certifying key, under a ledger's name. */
struct notary {
    const char *name;
    const struct signer *signer;
};

struct verifier {
    char name[LEDGER_NAME_MAX + 1];
    uint8_t key[KEY_SIZE];
};

/* A name is printable ASCII with no space or "+". */
bool ledger_name_check(const char *name, size_t length, struct error *error);

/* The verifier key, NAME+hex(key id)+base64(01 || key), with no line feed. */
void verifier_write(struct buffer *out, const char *name, const uint8_t key[KEY_SIZE]);
bool verifier_parse(const char *text, size_t length, struct verifier *verifier, struct error *error);

/* Signs all that `note` holds, which ends in a line feed. */
void note_sign(struct buffer *note, const struct notary *notary);

struct note {
    const char *text; /* within the bytes that were opened */
    size_t length;
    char name[LEDGER_NAME_MAX + 1];
};

/* Finds the key's signature, under any name: a restored ledger keeps its key. Others' signatures are passed over. */
bool note_open(const char *bytes, size_t length, const uint8_t key[KEY_SIZE], struct note *note, struct error *error);

/* Also requires that there is no other signature, so that the note has one spelling. */
bool note_open_sole(const char *bytes, size_t length, const uint8_t key[KEY_SIZE], struct note *note,
                    struct error *error);

struct checkpoint {
    char name[LEDGER_NAME_MAX + 1];
    uint64_t size;
    uint8_t root[HASH_SIZE];
};

/* Replaces what `note` holds. Sign only a tree that is committed. */
void checkpoint_sign(struct buffer *note, const struct notary *notary, uint64_t size, const uint8_t root[HASH_SIZE]);
bool checkpoint_open(const char *bytes, size_t length, const uint8_t key[KEY_SIZE], struct checkpoint *checkpoint,
                     struct error *error);

bool checkpoints_equal(const struct checkpoint *a, const struct checkpoint *b);

#endif
