/* All that an audit keeps of one game, as bytes that can wait in a file. */
#ifndef JINHUA_AUDIT_MEASURE_H
#define JINHUA_AUDIT_MEASURE_H

#include "audit/audit.h"
#include "audit/cheats/play.h"

/* The bytes are this, then the texts of `struct measured`, then each mark followed by its message. */
struct game_figures {
    uint8_t identity[HASH_SIZE];
    struct instant started_at;
    enum signed_by signed_by;
    bool is_trusted;
    enum ending ending;
    uint32_t findings; /* bit n: a finding with code n */
    int64_t due[SEAT_COUNT], paid[SEAT_COUNT];
    size_t mark_count;
    struct play play;
};

/* A finding; or a win that was paid rightly, to set the wrong payments against. */
struct mark {
    enum finding_code code;
    uint32_t patterns; /* of the win, for FINDING_WRONG_POINTS */
    int hand;
    bool is_finding, is_win;
};

/* Its texts point into the bytes. */
struct measured {
    struct game_figures figures;
    const char *id, *started;
    const char *host_key; /* in hex; empty for a transcript */
    const char *host_name;
    const char *accounts[SEAT_COUNT], *names[SEAT_COUNT];
    const char *marks;
};

void measured_write(struct buffer *out, const struct audit_options *options, const struct record *record,
                    const struct verdict *verdict);
void measured_read(const char *bytes, struct measured *game);

/* Reads the mark at `*at` and moves on. Returns its message. */
const char *mark_read(const char **at, struct mark *mark);

#endif
