/*
 * From a server's rows to transcripts. A game is given out as soon as it is known to be right and whole, and until then
 * it waits on disk, with all that follow it:
 *
 *  - the first games, until there are enough hands to check the tile map;
 *  - a game that does not say how many hands it has, until the input ends, since another of its rows may still come.
 */
#ifndef JINHUA_TOOL_IMPORT_IMPORTER_H
#define JINHUA_TOOL_IMPORT_IMPORTER_H

#include "import/scratch.h"

struct import_job {
    const struct tile_codes *codes;
    const struct house_rules *rules;
    record_sink take_game;
    void (*take_problem)(void *context, const struct error *problem); /* of one game, with its file and line */
    void *context;
};

struct importer;

/* `error` must outlive the importer, and says why any of these fails. */
struct importer *importer_new(const struct import_job *job, struct error *error);
void importer_free(struct importer *importer);

enum import_status {
    IMPORT_OK,
    IMPORT_UNREADABLE, /* this input; others may follow */
    IMPORT_FAILED,     /* for good: the tile map is wrong, or a temporary file failed */
    IMPORT_STOPPED,    /* by take_game */
};

/* A game may go on in the next input. The path must outlive the importer. */
enum import_status importer_read(struct importer *importer, struct source *source, const char *path);

/* Says that rows may be missing here, as when an input cannot be opened. */
void importer_note_gap(struct importer *importer);

enum import_status importer_finish(struct importer *importer);

#endif
