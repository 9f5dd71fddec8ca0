#include "store/lookup.h"

struct lookup lookup_begin(struct sql *sql)
{
    sql_begin(sql, SQL_READ);
    return (struct lookup){.sql = sql};
}

enum store_status lookup_end(struct lookup *lookup, struct error *error)
{
    enum store_status status = sql_commit(lookup->sql, error);
    return status == STORE_OK && !lookup->is_found ? STORE_NOT_FOUND : status;
}

bool lookup_took(struct lookup *lookup, bool is_sound)
{
    lookup->is_found = true;
    if (!is_sound)
        sql_fail(lookup->sql, STORE_UNAVAILABLE, "a stored row is damaged (%s); run `jinhuad fsck`",
                 lookup->error.text);
    return is_sound;
}

bool lookup_take_summary(struct lookup *lookup, struct sql_values *row, struct summary *summary)
{
    struct sql_value body = row_value(row);
    return lookup_took(lookup, summary_unpack(body.bytes, body.length, summary, &lookup->error));
}

void lookup_take_evidence(struct lookup *lookup, struct sql_values *row, struct evidence *evidence)
{
    uint64_t index = (uint64_t)row_integer(row);
    bool is_verdict = row_integer(row) == LEAF_VERDICT;
    struct sql_value body = row_value(row);
    lookup_took(lookup, is_verdict ? evidence_add_summary(evidence, index, body.bytes, body.length, &lookup->error)
                                   : evidence_add_leaf(evidence, index, body.bytes, body.length, &lookup->error));
}
