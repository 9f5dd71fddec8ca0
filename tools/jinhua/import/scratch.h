/* What an import keeps in temporary files, so that its memory does not grow with the number of games. */
#ifndef JINHUA_TOOL_IMPORT_SCRATCH_H
#define JINHUA_TOOL_IMPORT_SCRATCH_H

#include "import/row.h"
#include "record/record.h"

struct scratch;

/* The files are in $TMPDIR or /tmp, and have no names. NULL on failure. */
struct scratch *scratch_new(struct error *error);
void scratch_free(struct scratch *scratch);

enum { NO_SIGHTING = 0 };

/* Where a game's id first came up. */
struct sighting {
    uint32_t number;
    struct row_place place;
    bool is_new;
    bool is_bad; /* something has been said against the game */
};

/* Finds the id's sighting, or makes one at this place. The path must outlive the scratch. */
bool scratch_sight(struct scratch *scratch, const char *id, struct row_place place, struct sighting *sighting,
                   struct error *error);
bool scratch_mark_bad(struct scratch *scratch, uint32_t sighting, struct error *error);

/* Keeps a record for later. With NO_SIGHTING, nothing can take it back. */
bool scratch_hold(struct scratch *scratch, const struct record *record, uint32_t sighting, struct error *error);

/* The sink may take the record, and leave another that is zeroed or used. False stops the giving. */
typedef bool (*record_sink)(void *context, struct record *record);

/* Gives out the held records in their order, but for those that have been marked bad, and forgets them. */
bool scratch_release(struct scratch *scratch, record_sink sink, void *context, struct error *error);

#endif
