/* All that a table needs of one verdict, as a blob of about 270 bytes for a store to keep. */
#ifndef JINHUA_LEDGER_SUMMARY_H
#define JINHUA_LEDGER_SUMMARY_H

#include "verify/verdict.h"

/* What places a game in a table. Absent text is empty. */
struct label {
    const char *event, *id;
    const char *started; /* as written */
    struct instant started_at;
};

struct player {
    const char *account, *name;
};

/* Orders pairs of accounts. It is 0 for the same two, whichever seats they have. */
int accounts_compare(const struct player a[SEAT_COUNT], const struct player b[SEAT_COUNT]);

struct seat_counts {
    uint32_t hands_won, self_draws, dealt_in, timeouts, best_doubles;
};

/* A view: every pointer is into the blob. */
struct summary {
    struct instant time; /* when the verdict was reached */
    struct label label;
    const uint8_t *digest, *host;
    const uint8_t *fingerprint; /* no other game of this host may have it */
    enum signed_by signed_by;
    const uint8_t *keys[SEAT_COUNT]; /* zeros if only the host signed */
    struct player players[SEAT_COUNT];
    const char *rules; /* as rules_describe gives them */
    uint32_t engine;
    enum status status; /* never `consistent`: a table decides for itself whom it trusts */
    uint32_t findings;  /* bit n: a finding with code n */
    uint32_t hands;     /* won or drawn */
    enum ending ending;
    unsigned erased_seats; /* bit n: seat n has an alias for its account, and no name or key */
    bool was_off_roster;   /* whether its event's roster refused one of those seats when that was erased */
    int64_t points[SEAT_COUNT];
    struct seat_counts counts[SEAT_COUNT];
};

/* A full record is told by its host's commit, and a host-signed one by its play or, with no play, by itself alone. */
void find_fingerprint(const struct record *record, const struct verdict *verdict, uint8_t fingerprint[HASH_SIZE]);

/* Appends the blob for a signed record's verdict, as reached by this engine at `time`. */
void summary_pack(struct buffer *out, const struct record *record, const struct verdict *verdict, struct instant time);
bool summary_unpack(const void *blob, size_t length, struct summary *summary, struct error *error);

/* Appends the blob that `summary` was read from, with every seat of this account erased, and its `was_off_roster`. */
void summary_erase(struct buffer *out, const struct summary *summary, const char *account, const char *alias);

bool summary_is_erased(const void *blob, size_t length);

/* Appends a sound blob with the time of a damaged one, as far as that can be read. */
void summary_with_time_of(struct buffer *out, const struct buffer *sound, const struct buffer *damaged);

/* Whether two verdicts on one game agree, whenever and by whichever engine they were reached. */
bool summaries_agree(const struct summary *a, const struct summary *b);

/* The rules that differ from the standard ones, as "base=2 cap=5". Equal text means equal effective rules. */
void rules_describe(struct buffer *out, const struct house_rules *rules);

#endif
