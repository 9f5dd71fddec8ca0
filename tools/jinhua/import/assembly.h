/* Puts the adjacent rows of one game together as a transcript. They may come in any order. */
#ifndef JINHUA_TOOL_IMPORT_ASSEMBLY_H
#define JINHUA_TOOL_IMPORT_ASSEMBLY_H

#include "import/play.h"

struct assembly {
    char id[TEXT_MAX + 1];
    const struct row *first; /* the first that was added, or NULL */
    int hands;               /* as agreed, or 0 if no row has said */
    int last_hand;
    struct {
        struct row row; /* its `hand` is 0 while it is missing */
        struct play_outline outline;
    } by_hand[HANDS_MAX];
};

/* The assembly is zeroed or used. */
void assembly_begin(struct assembly *assembly, const char *id);

/* Refuses a row that repeats a hand, or contradicts the others. */
bool assembly_add(struct assembly *assembly, const struct row *row, const struct play_outline *outline,
                  struct error *error);

/* Whether the rows show that no more belong to them: they give `hands`, or the game is dissolved. */
bool assembly_knows_its_end(const struct assembly *assembly);

/* Refuses a game that lacks a hand. At least one row must have been added. `record` is zeroed or used. */
bool assembly_finish(const struct assembly *assembly, const struct house_rules *rules, struct record *record,
                     struct error *error);

#endif
