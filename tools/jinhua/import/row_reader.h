/* Finds the rows in a server's export, and keeps the values of the members that matter. It does not interpret them. */
#ifndef JINHUA_TOOL_IMPORT_ROW_READER_H
#define JINHUA_TOOL_IMPORT_ROW_READER_H

#include "json/value.h"
#include "record/source.h"

enum row_member {
    ROW_GAME,
    ROW_HAND,
    ROW_HANDS,
    ROW_STARTED,
    ROW_EVENT,
    ROW_DEALER,
    ROW_WILD,
    ROW_DISSOLVED,
    /* These are arrays, which a database may also export as text that holds their JSON. */
    ROW_PLAYERS,
    ROW_DEALS,
    ROW_MOVES,
    ROW_POINTS,
    ROW_MEMBER_COUNT,
};

extern const char *const row_member_names[ROW_MEMBER_COUNT];

/*
 * One JSON value. A tree would cost an allocation for each tile, so the values lie in one array, in the order of the
 * text. An object's items are its names and values in turn.
 *
 *     [[1, "win"], 7]      array   array   1   "win"   7
 *              count         2       2
 *              span          5       3     1     1     1
 */
struct datum {
    const char *text; /* of a string or a number; "1" or "0" for true or false. No NUL ends it */
    uint32_t length;
    uint16_t count, span;
    enum json_type type;
    bool has_lone_surrogate;
};

static inline const struct datum *datum_first(const struct datum *container)
{
    return container + 1;
}

static inline const struct datum *datum_next(const struct datum *datum)
{
    return datum + datum->span;
}

struct raw_row {
    uint64_t line;
    const struct datum *members[ROW_MEMBER_COUNT]; /* NULL if absent or null */
    const char *problem;                           /* if not NULL, only `game` may be read, and it may be absent */
};

/* False stops the reading. */
typedef bool (*row_sink)(void *context, const struct raw_row *row);

/*
 * Reads a sequence of rows, or of arrays of rows. Broken JSON makes a row with a problem, and reading goes on at the
 * next line that starts with "{". Broken compression makes a last such row. False if the source is unreadable.
 */
bool rows_read(struct source *source, row_sink sink, void *context, struct error *error);

#endif
