/* A certified table's rows as they lie in a store of any version, for those who check them. */
#ifndef JINHUA_STORE_UPKEEP_RAW_TABLE_H
#define JINHUA_STORE_UPKEEP_RAW_TABLE_H

#include "certificate/certified.h"
#include "store/sql/sql.h"

/* Start from zero, and free `certified`. */
struct raw_table {
    uint8_t id[HASH_SIZE];
    struct certified certified;
};

/* The leaf of the next table, or -1 after the last. The first comes after -1. */
int64_t raw_table_after(struct sql *sql, int64_t leaf);

/* It waits, and says whether the transaction is sound. */
bool raw_table_read(struct sql *sql, int64_t leaf, struct raw_table *table);

#endif
