/* The lines that several kinds of leaf have. Only the files that write and read leaves include this. */
#ifndef JINHUA_LEDGER_LEAF_LINES_H
#define JINHUA_LEDGER_LEAF_LINES_H

#include "ledger/leaf.h"
#include "ledger/lines.h"

#define DIRECTIVE_FORMAT "jinhua-directive/1"

void write_line(struct buffer *out, const char *name, const char *value);
void write_opening(struct buffer *out, const char *format, struct instant time);
void write_round(struct buffer *out, int round);
void write_signing_off(struct buffer *out, const char *token, const char *referee, const char *reason);

/* The text under `rest` is writable: each value is ended with a NUL, or decoded, where it stands. */
struct reading_leaf {
    struct span rest;
    struct error *error;
    bool is_marked; /* by its first line */
};

bool is_next(const struct reading_leaf *in, const char *prefix);
bool read_text(struct reading_leaf *in, const char *name, const char **text);
bool read_choice(struct reading_leaf *in, const char *name, const char *const *names, int count, int *choice);
bool read_signing_off(struct reading_leaf *in, const char **referee, const char **reason);

/* These lines may be absent. */
bool read_round(struct reading_leaf *in, int *round);
bool read_token(struct reading_leaf *in, const char **token);

#endif
