/*
 * A result for "7" is held if "007" plays in its event. Erasing either account would end the doubt, so the result would
 * count with no referee's word, and might go on naming the person. A referee must therefore settle it first.
 */
#ifndef JINHUA_STORE_REMOVAL_DOUBTS_H
#define JINHUA_STORE_REMOVAL_DOUBTS_H

#include "store/damage.h"

/* The first such result. Its id is empty if there is none. */
struct doubt {
    char event[TEXT_MAX + 1], id[TEXT_MAX + 1];
};

/* Outside any transaction. Start from zero. */
enum store_status doubt_find(struct doubt *doubt, struct sql *sql, const char *account, struct error *error);

#endif
