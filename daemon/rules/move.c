#include "rules/move.h"

const char *const party_names[PARTY_COUNT] = {"seat0", "seat1", "host"};

#define NAMED(name) name, sizeof(name) - 1

const struct act_info act_table[ACT_COUNT] = {
    [ACT_JOIN] = {NAMED("join"), HAS_SEAT | HAS_SECRET},
    [ACT_START] = {NAMED("start"), HAS_SEAT | HAS_TILE, .by_host = true},
    [ACT_DEAL] = {NAMED("deal"), HAS_SEAT | HAS_TILES, .by_host = true, .may_hide = true},
    [ACT_DRAW] = {NAMED("draw"), HAS_SEAT | HAS_TILE, .by_host = true, .may_hide = true},
    [ACT_DISCARD] = {NAMED("discard"), HAS_SEAT | HAS_TILE},
    [ACT_TIMEOUT] = {NAMED("timeout"), HAS_SEAT | HAS_TILE, .by_host = true},
    [ACT_CHOW] = {NAMED("chow"), HAS_SEAT | HAS_TILE | HAS_TILES},
    [ACT_PONG] = {NAMED("pong"), HAS_SEAT | HAS_TILE},
    [ACT_KONG] = {NAMED("kong"), HAS_SEAT | HAS_TILE, .may_hide = true},
    [ACT_WIN] = {NAMED("win"), HAS_SEAT},
    [ACT_ABORT] = {NAMED("abort"), 0, .by_host = true},
    [ACT_SETTLE] = {NAMED("settle"), HAS_POINTS, .by_host = true},
    [ACT_END] = {NAMED("end"), HAS_POINTS | HAS_SECRET, .by_host = true},
    [ACT_DISSOLVE] = {NAMED("dissolve"), HAS_SEAT},
    [ACT_RESIGN] = {NAMED("resign"), HAS_SEAT},
};
