/*
 * Usage: serial FILE FOLDER [DATABASE]. Stores the file's games in batches, and prints the milliseconds a game that
 * the commits took: the part of an upload that daemons on one database cannot do at the same time.
 */
#include <stdio.h>
#include <stdlib.h>

#include "record/reader.h"
#include "store/writing/write.h"

enum { BATCH = 32 };

struct run {
    struct store *store;
    struct store_write *write;
    struct trust trust;
    struct verdict verdict;
    struct error error;
    size_t stored;
    double seconds;
};

static bool commit(struct run *run)
{
    double start = monotonic_seconds();
    store_commit(run->store, &run->write, 1);
    run->seconds += monotonic_seconds() - start;
    run->stored += BATCH;
    bool stored = store_write_status(run->write, &run->error) == STORE_OK;
    store_write_free(run->write);
    run->write = store_write_new();
    return stored;
}

static bool add_game(void *context, const struct read_item *item)
{
    struct run *run = context;
    if (!item->record)
        return fail(&run->error, "%s", item->problem);
    trust_add(&run->trust, item->record->header.parties[PARTY_HOST].key);
    verify_record(item->record, &run->trust, &run->verdict);
    store_write_game(run->write, item->record, &run->verdict);
    return store_write_count(run->write) < BATCH || commit(run);
}

int main(int argc, char **argv)
{
    struct run run = {.write = store_write_new(), .error.text = "usage: serial FILE FOLDER [DATABASE]"};
    struct source *source = source_new();
    if (argc >= 3)
        run.store = store_open(&(struct store_options){argv[2], argv[3]}, &run.error);
    bool done = run.store && source_open_file(source, argv[1], &run.error) &&
                records_read(source, &(struct read_job){add_game, &run}, &run.error) == READ_OK;
    if (done)
        printf("%f\n", 1000 * run.seconds / (double)run.stored);
    else
        fprintf(stderr, "serial: %s\n", run.error.text);
    if (run.store)
        store_close(run.store);
    store_write_free(run.write);
    verdict_free(&run.verdict);
    trust_free(&run.trust);
    source_free(source);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
