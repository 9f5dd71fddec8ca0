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
        damage_found(lookup->sql, "%s", lookup->error.text);
    return is_sound;
}

bool lookup_take_summary(struct lookup *lookup, struct sql_values *row, struct summary *summary)
{
    struct leaf_row leaf;
    if (!take_leaf_row(lookup->sql, row, &leaf))
        return false;
    return lookup_took(lookup, summary_unpack(leaf.body.bytes, leaf.body.length, summary, &lookup->error));
}

bool lookup_take_evidence(struct lookup *lookup, struct sql_values *row, struct evidence *evidence)
{
    struct leaf_row leaf;
    if (!take_leaf_row(lookup->sql, row, &leaf))
        return false;
    uint64_t index = (uint64_t)leaf.index;
    struct sql_value body = leaf.body;
    if (leaf.kind == LEAF_VERDICT)
        return lookup_took(lookup, evidence_add_summary(evidence, index, body.bytes, body.length, &lookup->error));
    return lookup_took(lookup, evidence_add_leaf(evidence, index, body.bytes, body.length, &lookup->error));
}

const struct summary *lookup_take_verdict(struct lookup *lookup, struct sql_values *row, struct evidence *storage,
                                          struct stored_verdict *verdict)
{
    if (!lookup_take_evidence(lookup, row, storage))
        return NULL;
    if (!storage->game_count) {
        damage_found(lookup->sql, "the index of a game leads to a leaf that is no verdict");
        return NULL;
    }
    const struct game_evidence *game = &storage->games[0];
    struct facts_row stored;
    if (!take_facts_row(lookup->sql, row, (int64_t)game->index, &stored))
        return NULL;
    if (game->summary.erased_seats)
        return &game->summary;
    bool is_read = stored_verdict_read(verdict, stored.facts.bytes, stored.facts.length, &lookup->error);
    return lookup_took(lookup, is_read) ? &game->summary : NULL;
}

bool lookup_take_text(struct lookup *lookup, struct sql_values *row, struct buffer *text, uint64_t *index)
{
    struct leaf_row leaf;
    if (!take_leaf_row(lookup->sql, row, &leaf))
        return false;
    *index = (uint64_t)leaf.index;
    return lookup_took(lookup, leaf_row_text(&leaf, text, &lookup->error));
}
