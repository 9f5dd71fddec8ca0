/* A bundle's manifest: a signed note with the hash of every other file. */
#ifndef JINHUA_CERTIFICATE_MANIFEST_H
#define JINHUA_CERTIFICATE_MANIFEST_H

#include "ledger/note.h"

#define MANIFEST_FORMAT "jinhua-bundle/1"

struct listed_file {
    char *name;
    uint8_t hash[HASH_SIZE];
};

/* Zero is an empty list. */
struct file_list {
    struct listed_file *files;
    size_t count, capacity;
};

void file_list_add(struct file_list *list, const char *name, const uint8_t hash[HASH_SIZE]);
void file_list_free(struct file_list *list);

/* Both sort the list by name. manifest_sign replaces what `note` holds. */
void manifest_sign(struct buffer *note, struct file_list *list, const struct notary *notary);

/* Requires the ledger's signature, and that the list is exactly the manifest's. The error names the file. */
bool manifest_check(const struct buffer *note, struct file_list *list, const char *ledger, const uint8_t key[KEY_SIZE],
                    struct error *error);

#endif
