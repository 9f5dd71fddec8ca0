/* Verifies a sequence of inputs on several threads, in bounded memory, and gives the results in input order. */
#ifndef JINHUA_VERIFY_PIPELINE_H
#define JINHUA_VERIFY_PIPELINE_H

#include "record/reader.h"
#include "verify/verdict.h"

struct pipeline_job {
    size_t input_count; /* if unknown, start high, and lower it to `input + 1` from within the last `open` */
    int threads;        /* 0 for one on each core that the process may use */
    const struct trust *trust;
    const struct wording *wording;
    void *context;

    /* Opens input 0, 1, ... in turn. */
    bool (*open)(void *context, size_t input, struct source *source, struct error *error);

    /*
     * Runs on many threads at once, and appends whatever `deliver` is to get for this item. For a malformed item the
     * verdict is NULL; only then is the item's number known.
     */
    void (*examine)(void *context, size_t input, const struct read_item *item, const struct verdict *verdict,
                    struct buffer *out);

    /* These two run one at a time, in input order. The bytes are not aligned. False stops the pipeline. */
    bool (*deliver)(void *context, size_t input, const char *bytes, size_t length);
    void (*unreadable)(void *context, size_t input, const struct error *error);
};

void pipeline_run(const struct pipeline_job *job);

/* How many cores the process may use. */
int core_count(void);

#endif
