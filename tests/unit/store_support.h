/* Stores for tests: on SQLite, or in a new schema of the PostgreSQL database that JINHUA_TEST_DATABASE names. */
#ifndef JINHUA_TESTS_STORE_SUPPORT_H
#define JINHUA_TESTS_STORE_SUPPORT_H

#include "store/upkeep.h"
#include "store/writing/write.h"
#include "support.h"

struct site {
    char root[256], folder[300], database[512];
    struct store_options options;
    struct store *store;
    struct store_reader *reader;
    struct error error;
};

/* A place for a store, in a temporary folder. site_open must succeed; site_remove closes it first. */
void site_make(struct site *site);
void site_open(struct site *site);
void site_close(struct site *site);
void site_remove(struct site *site);

/* Runs a statement behind the store's back, and gives the first column of its last row, or 0. */
int64_t site_sql(struct site *site, const char *statement);

/* What fsck finds, one fault a line. */
const char *site_faults(struct site *site);

/* A signed game with no hands, which is flagged for that. What is left out follows from the number. */
struct sample {
    int number;
    int secret; /* the host's; by default the number */
    const char *id, *event, *started, *host;
    const char *accounts[SEAT_COUNT], *names[SEAT_COUNT];
    bool is_misjudged; /* stored as verified, as a faulty engine might have it */
};

void sample_record(const struct sample *sample, struct record *record);
const uint8_t *sample_digest(const struct sample *sample); /* valid until the next call */
size_t sample_add(struct store_write *write, const struct sample *sample);
void correction_add(struct store_write *write, const struct sample *sample, enum status status);

/* Both give the item's index. */
size_t ruling_add(struct store_write *write, const struct sample *sample, const char *reason);
size_t result_add(struct store_write *write, const char *event, const char *id, int64_t points);

/* Commits one write, and frees it. */
enum store_status site_commit(struct site *site, struct store_write *write);

/* Stores a game, or the games with `count` numbers from `first`, which must succeed. */
void site_put(struct site *site, const struct sample *sample);
void site_fill(struct site *site, int first, int count);

struct checkpoint site_head(struct site *site);

#define assert_contains(text, part) ck_assert_msg(strstr(text, part), "\"%s\" lacks \"%s\"", text, part)

#endif
