/* Steps through a well-formed record, one entry at a time. Signatures are not checked here. */
#ifndef JINHUA_VERIFY_REPLAY_H
#define JINHUA_VERIFY_REPLAY_H

#include "record/shuffle.h"

struct replay {
    const struct record *record;
    bool wall_checked;
    struct seed seed; /* if wall_checked */
    struct game game; /* after the entries so far; copy it before a step to keep the table as it stood */
    size_t next;      /* the index of the entry that the next step plays */

    /* Of the last step. */
    struct finding findings[MOVE_FINDINGS_MAX + 1];
    int finding_count;
};

void replay_begin(struct replay *replay, const struct record *record);

/* Plays the next entry and returns it, or NULL at the end of the log. */
const struct entry *replay_step(struct replay *replay);

#endif
