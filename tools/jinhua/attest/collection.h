/* The results of one `jinhua attest`. They go into one request, so that all of them are entered or none. */
#ifndef JINHUA_TOOL_ATTEST_COLLECTION_H
#define JINHUA_TOOL_ATTEST_COLLECTION_H

#include "ledger/entry_json.h"
#include "render/columns.h"

struct collection {
    const struct wording *wording;
    struct buffer body; /* the request, once the collection is closed */
    struct json_writer json;
    struct columns table; /* a row for each result */
    char **names;         /* each result's event and id, with a line break between them */
    size_t count, capacity;
};

/* The two answers are the request's members `replace` and `distinct_accounts`. */
void collection_open(struct collection *collection, const struct wording *wording, bool may_replace,
                     bool are_accounts_distinct);

/* Copies the result. False if the request is full. */
bool collection_add(struct collection *collection, const struct result *result, struct error *error);

/* Ends the request, and appends the results to `table` as text for people. */
void collection_close(struct collection *collection, struct buffer *table);

/* False if there is no result, or if two have one id in one event: the later would silently replace the earlier. */
bool collection_check(struct collection *collection, struct error *error);

/* For a dry run: what a daemon would ask about these results if their events had nothing else. */
bool collection_check_alone(const struct collection *collection, struct error *error);

void collection_free(struct collection *collection);

#endif
