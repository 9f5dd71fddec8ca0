#include "server/http/spool.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/file.h"
#include "store/store.h"

/* The store's disk is used because /tmp may be memory. The store needs it more, so spools leave most of it free. */
enum { FREE_BYTES_FOR_EACH_SPOOLED = 4, TAKEN_SIZE = 256 << 10 };

static void open_file(struct spool *spool, const char *folder)
{
    spool->descriptor = file_open_nameless(folder);
    spool->is_open = spool->descriptor >= 0;
}

static bool has_room(const struct spool *spool, uint64_t all_spooled)
{
    struct statvfs disk;
    if (fstatvfs(spool->descriptor, &disk) != 0)
        return false;
    return all_spooled * FREE_BYTES_FOR_EACH_SPOOLED <= (uint64_t)disk.f_bavail * disk.f_frsize;
}

bool spool_add(struct spool *spool, struct server *server, const struct buffer *piece)
{
    if (!spool->is_open)
        open_file(spool, store_location(server->store).folder);
    if (!spool->is_open || !has_room(spool, server->spooled_bytes + piece->length))
        return false;
    if (pwrite(spool->descriptor, piece->data, piece->length, (off_t)spool->written) != (ssize_t)piece->length)
        return false;
    spool->written += piece->length;
    server->spooled_bytes += piece->length;
    return true;
}

bool spool_take(struct spool *spool, struct server *server, struct buffer *piece)
{
    size_t length = MIN(spool->written - spool->taken, TAKEN_SIZE);
    if (pread(spool->descriptor, buffer_room(piece, length), length, (off_t)spool->taken) != (ssize_t)length)
        return false;
    buffer_resize(piece, piece->length + length);
    spool->taken += length;
    if (spool->taken == spool->written)
        spool_close(spool, server);
    return true;
}

void spool_close(struct spool *spool, struct server *server)
{
    if (spool->is_open)
        close(spool->descriptor);
    server->spooled_bytes -= spool->written;
    *spool = (struct spool){0};
}
