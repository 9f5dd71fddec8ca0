/*
 * The sightings are a hash table whose buckets are in memory and whose chains are in a file:
 *
 *     buckets[hash of id] ──▶ node 907 ──▶ node 12 ──▶ 0
 *
 * A new id costs one write, and one read for each two million games before it.
 */
#include "import/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "record/pack.h"

enum { BUCKET_COUNT = 1 << 21, ID_HASH_SIZE = 16 };

struct node {
    uint8_t id_hash[ID_HASH_SIZE];
    struct row_place place;
    uint32_t next;
    uint32_t is_bad;
};

/* Goes before each packed record in the file of held ones. */
struct held {
    uint32_t sighting, length;
};

struct scratch {
    int node_file, held_file;
    uint32_t node_count;
    off_t held_bytes;
    struct buffer bytes;
    uint32_t buckets[BUCKET_COUNT];
};

struct scratch *scratch_new(struct error *error)
{
    struct scratch *scratch = allocate(1, sizeof *scratch);
    scratch->node_file = file_open_nameless(temporary_folder());
    scratch->held_file = file_open_nameless(temporary_folder());
    if (scratch->node_file >= 0 && scratch->held_file >= 0)
        return scratch;
    temporary_file_failed(error);
    scratch_free(scratch);
    return NULL;
}

void scratch_free(struct scratch *scratch)
{
    if (scratch->node_file >= 0)
        close(scratch->node_file);
    if (scratch->held_file >= 0)
        close(scratch->held_file);
    buffer_free(&scratch->bytes);
    free(scratch);
}

/* A short write sets no errno, and a full disk is its cause. */
static bool put(int file, const void *bytes, size_t length, off_t at, struct error *error)
{
    errno = ENOSPC;
    return pwrite(file, bytes, length, at) == (ssize_t)length || temporary_file_failed(error);
}

static bool get(int file, void *bytes, size_t length, off_t at, struct error *error)
{
    errno = EIO;
    return pread(file, bytes, length, at) == (ssize_t)length || temporary_file_failed(error);
}

static bool get_node(const struct scratch *scratch, uint32_t number, struct node *node, struct error *error)
{
    return get(scratch->node_file, node, sizeof *node, (off_t)number * (off_t)sizeof *node, error);
}

static bool put_node(const struct scratch *scratch, uint32_t number, const struct node *node, struct error *error)
{
    return put(scratch->node_file, node, sizeof *node, (off_t)number * (off_t)sizeof *node, error);
}

bool scratch_sight(struct scratch *scratch, const char *id, struct row_place place, struct sighting *sighting,
                   struct error *error)
{
    uint32_t hash[HASH_SIZE / sizeof(uint32_t)];
    sha256(id, strlen(id), (uint8_t *)hash);
    uint32_t *bucket = &scratch->buckets[hash[COUNT_OF(hash) - 1] % BUCKET_COUNT];
    struct node node;
    for (uint32_t number = *bucket; number; number = node.next) {
        if (!get_node(scratch, number, &node, error))
            return false;
        if (memcmp(node.id_hash, hash, ID_HASH_SIZE) == 0) {
            *sighting = (struct sighting){.number = number, .place = node.place, .is_bad = node.is_bad};
            return true;
        }
    }
    node = (struct node){.place = place, .next = *bucket};
    memcpy(node.id_hash, hash, ID_HASH_SIZE);
    *bucket = ++scratch->node_count;
    *sighting = (struct sighting){.number = *bucket, .place = place, .is_new = true};
    return put_node(scratch, *bucket, &node, error);
}

bool scratch_mark_bad(struct scratch *scratch, uint32_t sighting, struct error *error)
{
    struct node node;
    if (!get_node(scratch, sighting, &node, error))
        return false;
    node.is_bad = true;
    return put_node(scratch, sighting, &node, error);
}

bool scratch_hold(struct scratch *scratch, const struct record *record, uint32_t sighting, struct error *error)
{
    struct buffer *bytes = &scratch->bytes;
    struct held held = {.sighting = sighting};
    buffer_clear(bytes);
    buffer_add(bytes, &held, sizeof held);
    record_pack(bytes, record);
    held.length = (uint32_t)(bytes->length - sizeof held);
    memcpy(bytes->data, &held, sizeof held);
    off_t at = scratch->held_bytes;
    scratch->held_bytes += (off_t)bytes->length;
    return put(scratch->held_file, bytes->data, bytes->length, at, error);
}

/* Reads the record at `*at`, and moves on to the next. */
static bool get_held(struct scratch *scratch, off_t *at, struct record *record, struct node *node, struct error *error)
{
    struct held held;
    if (!get(scratch->held_file, &held, sizeof held, *at, error))
        return false;
    buffer_clear(&scratch->bytes);
    char *packed = buffer_room(&scratch->bytes, held.length);
    *at += (off_t)(sizeof held + held.length);
    return get(scratch->held_file, packed, held.length, *at - held.length, error) &&
           record_unpack(packed, held.length, record, error) &&
           (held.sighting == NO_SIGHTING || get_node(scratch, held.sighting, node, error));
}

bool scratch_release(struct scratch *scratch, record_sink sink, void *context, struct error *error)
{
    struct record record = {0};
    bool is_sound = true;
    bool is_wanted = true;
    for (off_t at = 0; is_sound && is_wanted && at < scratch->held_bytes;) {
        struct node node = {0};
        is_sound = get_held(scratch, &at, &record, &node, error);
        if (is_sound && !node.is_bad)
            is_wanted = sink(context, &record);
    }
    scratch->held_bytes = 0;
    record_free(&record);
    return is_sound;
}
