/*
 * The ledger's leaves: lines of text, the first of which names the kind and version. Leaves are hashed, so the bytes
 * of a version never change. A store keeps a verdict's summary and writes its leaf again from that; it keeps the
 * others as their text.
 *
 * Version 2 of a ruling or result is version 1 with optional lines, its marks. A leaf with no mark is version 1.
 */
#ifndef JINHUA_LEDGER_LEAF_H
#define JINHUA_LEDGER_LEAF_H

#include "ledger/directive.h"
#include "ledger/erasure.h"

enum { LEAF_MAX = 4096, REASON_MAX = 2000 };

/* Stored as these numbers. */
enum leaf_kind {
    LEAF_VERDICT = 0,
    LEAF_RULING = 1,
    LEAF_RESULT = 2,
    LEAF_TABLE = 3,
    LEAF_DIRECTIVE = 4,
    LEAF_ERASURE = 5,
    LEAF_KIND_COUNT
};
enum decision { DECISION_ACCEPT, DECISION_POINTS, DECISION_EXCLUDE, DECISION_COUNT };

extern const char *const decision_names[DECISION_COUNT];

/* In a set of seats, bit n is seat n. */
enum { BOTH_SEATS = 3 };

/* A referee's word on a stored game. */
struct ruling {
    struct instant time;
    struct label label;
    const uint8_t *digest, *host;
    enum decision decision;
    int64_t points[SEAT_COUNT]; /* for DECISION_POINTS */
    const char *referee, *reason;
    const char *token;   /* the id of that referee's own token; NULL if the name was typed under the admin's */
    bool is_forfeit;     /* so the points need not cancel */
    unsigned forfeiters; /* the seats that forfeited; if none is named, the one with fewer points did */
};

/* A result that a referee attests, with no signed record. */
struct result {
    struct instant time;
    struct label label;
    struct player players[SEAT_COUNT];
    int64_t points[SEAT_COUNT];
    const char *referee, *reason;
    const char *token; /* the id of that referee's own token; NULL if the name was typed under the admin's */

    bool is_forfeit;            /* so the points need not cancel */
    unsigned forfeiters;        /* as a ruling's */
    bool is_erased;             /* no line of the leaf: it is a stand-in, with an alias for an account */
    int round;                  /* within which its id counts, or NO_ROUND */
    bool has_distinct_accounts; /* the referee confirmed that they are not the event's accounts that look alike */
    uint64_t replaces_below;    /* it replaces any game of its event and id among this many leaves of the ledger */
};

/* A bye has one player. */
static inline bool result_is_bye(const struct result *result)
{
    return !result->players[1].account[0];
}

/* A bye takes one. */
static inline int seats_taken(const struct player players[SEAT_COUNT])
{
    return players[1].account[0] ? SEAT_COUNT : 1;
}

bool ruling_is_marked(const struct ruling *ruling);
bool result_is_marked(const struct result *result);

struct table_entry {
    struct instant time;
    const uint8_t *id;
    const char *event;
};

/* Like text_check, but up to REASON_MAX bytes. */
bool reason_check(const char *text, size_t length, struct error *error);

/* Each appends a leaf. */
void leaf_write_verdict(struct buffer *out, const struct summary *summary);
void leaf_write_ruling(struct buffer *out, const struct ruling *ruling);
void leaf_write_result(struct buffer *out, const struct result *result);
void leaf_write_directive(struct buffer *out, const struct directive *directive);
void leaf_write_table(struct buffer *out, const struct table_entry *table);

/* Its members point into its own storage, so it is never copied. */
struct leaf {
    enum leaf_kind kind;
    union {
        struct summary verdict; /* only the time, label, digest, host, status, findings, points and engine */
        struct ruling ruling;
        struct result result;
        struct directive directive;
        struct table_entry table;
        struct erasure erasure;
    };
    char storage[LEAF_MAX + 1];
};

/* Refuses a kind or a version that it does not know. Of a stand-in it reads the redacted text. */
bool leaf_parse(const char *text, size_t length, struct leaf *leaf, struct error *error);

/* The same reading for a caller that keeps the text, which is changed in place and which the members point into. */
bool ruling_parse(char *text, size_t length, struct ruling *ruling, struct error *error);
bool directive_parse(char *text, size_t length, struct directive *directive, struct error *error);
bool result_parse(char *text, size_t length, struct result *result, struct error *error);

/* Whether two leaves have the same bytes, but for the line that gives their time. */
bool leaves_differ_only_in_time(const struct buffer *leaf, const char *other, size_t length);

/* The kind that the first line names, or -1. */
int leaf_kind_of(const char *text, size_t length);

/* Appends the names of the findings in a set, with the separator between them. */
void findings_describe(struct buffer *out, uint32_t findings, const char *separator);

/* The code with this name, or -1. */
int finding_named(const char *name, size_t length);

#endif
