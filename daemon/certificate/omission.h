/* Whether a table left out what a receipt shows to have been in the ledger. */
#ifndef JINHUA_CERTIFICATE_OMISSION_H
#define JINHUA_CERTIFICATE_OMISSION_H

#include "certificate/certificate.h"
#include "ledger/receipt.h"

enum coverage {
    COVERAGE_LISTED,
    COVERAGE_OUT_OF_SCOPE,
    COVERAGE_WITHHELD, /* it is out of scope, and the table owns to such a conflict on its id */
    COVERAGE_LATER,    /* it entered the ledger after the table was made */
    COVERAGE_OMITTED,
    COVERAGE_STALE, /* left out by making the table from a ledger that was out of date, or from another history */
};

struct inquiry {
    struct receipt receipt; /* opened by the caller */

    enum coverage coverage;
    int treatment;    /* of a listed game, or -1 */
    bool shares_id;   /* with a game that the table lists, which it would have affected */
    bool is_owned_to; /* the table says that it withholds a game in conflict with that one */
};

/* Answers each inquiry from a certificate and its table.json. Fails only if that is not JSON. */
bool inquire(const struct certificate *certificate, const struct buffer *table_json, struct inquiry *inquiries,
             size_t count, struct error *error);

#endif
