/* Every request that the daemon answers. */
#ifndef JINHUA_SERVER_ROUTES_H
#define JINHUA_SERVER_ROUTES_H

#include "server/request.h"

enum access {
    ACCESS_OPEN,
    ACCESS_UPLOAD, /* open, unless the config has upload tokens */
    ACCESS_READ,
    ACCESS_CONFIDENTIAL, /* as for reading, but --public does not open it */
    ACCESS_REFEREE,      /* a referee's token or the admin's; a referee may also upload and read */
    ACCESS_ADMIN,
};

/* Each lane has its own queue and threads, so that work of one kind never waits for work of another. */
enum lane {
    LANE_LOOP, /* no thread: for answers that are at hand, which the loop gives itself */
    LANE_LOOKUP,
    LANE_SEARCH,
    LANE_SMALL, /* an upload starts here, and moves to the next two lanes as it turns out to be larger */
    LANE_MEDIUM,
    LANE_LARGE,
    LANE_TABLE,
    LANE_STREAM,   /* tables and players' pages, which are computed for each request */
    LANE_DOWNLOAD, /* stored tables' files and bundles */
    LANE_AUDIT,    /* it gets only the time that the other lanes leave */
    LANE_COUNT,
};

struct route {
    const char *method; /* a GET route also answers HEAD */
    const char *path;   /* at most one part is in braces, and stands for any text without a slash */
    enum access access;
    enum lane lane;
    request_handler *handle;
};

extern const struct route routes[];
extern const size_t route_count;

/* Whether the path is the route's. If so, the part in braces is the `*length` bytes at `*argument`. */
bool route_matches(const struct route *route, const char *path, const char **argument, size_t *length);

#endif
