#include "host/used_ids.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "host/folder.h"

#define USED_FOLDER ".used"

static int list_of(const char *id)
{
    uint8_t list = 0;
    hex_parse(record_id_hash(id).text, 2, &list, 1);
    return list;
}

static char *list_path(const char *records, int list)
{
    struct buffer path = {0};
    buffer_printf(&path, "%s/" USED_FOLDER "/%02x", records, list);
    return buffer_take(&path);
}

static bool may_exist(const char *path)
{
    return access(path, F_OK) == 0 || errno != ENOENT;
}

static bool may_be_listed(const char *records, const char *id)
{
    char *path = list_path(records, list_of(id));
    struct buffer list = {0};
    bool is_listed = may_exist(path);
    if (is_listed && file_read(path, SIZE_MAX - 1, &list, &(struct error){0})) {
        struct hex hash = record_id_hash(id);
        is_listed = memmem(buffer_text(&list), list.length, hash.text, strlen(hash.text)) != NULL;
    }
    buffer_free(&list);
    free(path);
    return is_listed;
}

/* Pruning lists an id before it removes the file, so looking in the other order cannot miss both. */
bool id_was_used(const char *records, const char *id)
{
    char *path = record_path(records, id);
    bool has_file = may_exist(path);
    free(path);
    return has_file || may_be_listed(records, id);
}

void used_ids_add(struct used_ids *ids, const char *id)
{
    buffer_printf(&ids->lists[list_of(id)], "%s\n", record_id_hash(id).text);
}

/* A crash may leave half a line, which does no harm: lists are searched as text, and that game's file is still there.
 */
static bool append_durably(const char *path, const struct buffer *lines, struct error *error)
{
    int list = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (list < 0)
        return file_failed(path, error);
    bool is_saved = file_write_all(list, lines->data, lines->length) && fdatasync(list) == 0;
    if (!is_saved)
        file_failed(path, error);
    close(list);
    return is_saved;
}

/* Any list may be new, and one sync of their folder keeps all of their names. */
static bool sync_folder(const char *records, struct error *error)
{
    char *any_list = list_path(records, 0);
    bool is_synced = file_sync_parent(any_list) || file_failed(records, error);
    free(any_list);
    return is_synced;
}

bool used_ids_save(struct used_ids *ids, const char *records, struct error *error)
{
    char *folder = path_join(records, USED_FOLDER);
    bool is_saved = make_folder(folder, 0777, error);
    free(folder);
    for (int list = 0; is_saved && list < USED_LIST_COUNT; list++) {
        if (!ids->lists[list].length)
            continue;
        char *path = list_path(records, list);
        is_saved = append_durably(path, &ids->lists[list], error);
        free(path);
    }
    used_ids_free(ids);
    return is_saved && sync_folder(records, error);
}

void used_ids_free(struct used_ids *ids)
{
    for (int list = 0; list < USED_LIST_COUNT; list++)
        buffer_free(&ids->lists[list]);
}
