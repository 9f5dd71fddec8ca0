#include "certificate/manifest.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "certificate/bundle.h"

void file_list_add(struct file_list *list, const char *name, const uint8_t hash[HASH_SIZE])
{
    list->files = grow(list->files, &list->capacity, list->count + 1, sizeof *list->files);
    list->files[list->count].name = copy_text(name);
    memcpy(list->files[list->count++].hash, hash, HASH_SIZE);
}

void file_list_free(struct file_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->files[i].name);
    free(list->files);
    *list = (struct file_list){0};
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct listed_file *)a)->name, ((const struct listed_file *)b)->name);
}

static void sort_list(struct file_list *list)
{
    if (list->count)
        qsort(list->files, list->count, sizeof *list->files, by_name);
}

void manifest_sign(struct buffer *note, struct file_list *list, const struct notary *notary)
{
    sort_list(list);
    buffer_clear(note);
    buffer_add_text(note, MANIFEST_FORMAT "\n");
    for (size_t i = 0; i < list->count; i++)
        write_file_hash(note, list->files[i].hash, list->files[i].name);
    note_sign(note, notary);
}

static bool read_manifest(const struct buffer *bytes, const char *ledger, const uint8_t key[KEY_SIZE],
                          struct file_list *list, struct error *error)
{
    struct note note;
    if (!note_open_sole(buffer_text(bytes), bytes->length, key, &note, error))
        return false;
    if (strcmp(note.name, ledger) != 0)
        return fail(error, "it is signed under another ledger's name than the certificate");
    struct span rest = {.text = note.text, .length = note.length};
    if (!take_format(&rest, MANIFEST_FORMAT, error))
        return false;
    while (rest.length) {
        uint8_t hash[HASH_SIZE];
        struct span span;
        if (!take_file_hash(&rest, hash, &span, error))
            return false;
        char *name = copy_bytes(span.text, span.length);
        file_list_add(list, name, hash);
        free(name);
    }
    return true;
}

static bool compare_lists(const struct file_list *signed_list, const struct file_list *list, struct error *error)
{
    for (size_t i = 0; i < signed_list->count || i < list->count; i++) {
        int order = i == list->count          ? -1
                    : i == signed_list->count ? 1
                                              : by_name(&signed_list->files[i], &list->files[i]);
        if (order < 0)
            return fail(error, "%s is missing", printable(signed_list->files[i].name).text);
        if (order > 0)
            return fail(error, "%s does not belong in a bundle", printable(list->files[i].name).text);
        if (memcmp(signed_list->files[i].hash, list->files[i].hash, HASH_SIZE) != 0)
            return fail(error, "%s was changed after it was signed", printable(list->files[i].name).text);
    }
    return true;
}

bool manifest_check(const struct buffer *note, struct file_list *list, const char *ledger, const uint8_t key[KEY_SIZE],
                    struct error *error)
{
    struct file_list signed_list = {0};
    sort_list(list);
    bool holds = read_manifest(note, ledger, key, &signed_list, error);
    if (holds)
        holds = compare_lists(&signed_list, list, error);
    else
        error_prefix(error, "%s", BUNDLE_MANIFEST);
    file_list_free(&signed_list);
    return holds;
}
