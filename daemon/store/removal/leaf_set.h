/* Sets of the ledger's indexes, such as those of the leaves that a certified table rests on. */
#ifndef JINHUA_STORE_REMOVAL_LEAF_SET_H
#define JINHUA_STORE_REMOVAL_LEAF_SET_H

#include "store/sql/sql.h"

/* Zero is an empty one. Asking puts it in order. */
struct leaf_set {
    uint64_t *items;
    size_t count, capacity;
    bool is_sorted;
};

void leaf_set_add(struct leaf_set *set, uint64_t index);
bool leaf_set_has(struct leaf_set *set, uint64_t index);

/* Adds one that it lacks, and says whether it did. Unlike asking and adding in turn, it does not sort each time. */
bool leaf_set_add_new(struct leaf_set *set, uint64_t index);

void leaf_set_free(struct leaf_set *set);

/* A visit for a row of one column. */
void leaf_set_take(void *set, struct sql_values row);

/* Adds the contents of the table at this leaf, and waits. One that was withdrawn has none. */
void leaf_set_add_table(struct leaf_set *set, struct sql *sql, int64_t table);

#endif
