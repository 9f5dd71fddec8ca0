/* A store's rows about a verdict, as if their checksums held: its facts, version 1's JSON, and its summary. */
#include <stdio.h>

#include "fuzz.h"
#include "render/verdict.h"
#include "standings/table.h"
#include "store/facts.h"
#include "store/search/index_keys.h"
#include "store/stored_verdict.h"

static void require_facts_survive_packing(const struct stored_verdict *stored)
{
    struct buffer packed = {0};
    struct stored_verdict again = {0};
    facts_pack(&packed, &stored->header, &stored->verdict);
    INVARIANT(stored_verdict_read(&again, packed.data, packed.length, &(struct error){0}));
    INVARIANT(stored_verdict_agrees(&again, &stored->header, &stored->verdict));
    stored_verdict_free(&again);
    buffer_free(&packed);
}

static void try_as_facts(const char *data, size_t size)
{
    struct error error = {.wording = wording_for(size)};
    struct stored_verdict stored = {0};
    if (stored_verdict_read(&stored, data, size, &error)) {
        struct buffer text = {0};
        struct json_writer json = json_begin(&text);
        json_open_object(&json, NULL);
        json_put_stored_verdict_members(&json, &stored, error.wording);
        json_close_object(&json);
        json_finish(&json);
        /* Serving adds this member, which version 1 never wrote. */
        if (!json_member(stored.version_1, "signed_by"))
            require_json(&text);
        buffer_free(&text);
        if (!stored.version_1)
            require_facts_survive_packing(&stored);
    } else {
        require_reason(error.text);
    }
    stored_verdict_free(&stored);
}

static void count_in_a_table(const char *data, size_t size, const struct summary *summary)
{
    struct error error = {0};
    struct evidence evidence = {0};
    struct table_options options = {0};
    struct trust trust = {0};
    struct table table = {0};
    snprintf(options.event, sizeof options.event, "%s", summary->label.event);
    trust_add(&trust, summary->host);
    INVARIANT(evidence_add_summary(&evidence, 0, data, size, &error));
    if (table_make(&evidence, &options, &trust, &table, &error))
        INVARIANT(table.standing_count <= SEAT_COUNT);
    else
        require_reason(error.text);
    table_free(&table);
    trust_free(&trust);
    evidence_free(&evidence);
}

static void try_as_summary(const char *data, size_t size)
{
    struct error error = {.wording = wording_for(size)};
    struct summary summary;
    if (!summary_unpack(data, size, &summary, &error)) {
        require_reason(error.text);
        return;
    }
    struct buffer leaf = {0};
    leaf_write_verdict(&leaf, &summary);
    buffer_free(&leaf);
    INVARIANT(game_keys_of(&summary).count > 0);
    count_in_a_table(data, size, &summary);
}

void fuzz_one(const char *data, size_t size)
{
    try_as_facts(data, size);
    try_as_summary(data, size);
}

static void add_rows_of(const struct record *record)
{
    struct verdict verdict = {0};
    struct buffer rows[3] = {0};
    verify_record(record, NULL, &verdict);
    facts_pack(&rows[0], &record->header, &verdict);
    summary_pack(&rows[1], record, &verdict, (struct instant){0});
    struct json_writer json = json_begin(&rows[2]);
    json_put_verdict(&json, NULL, record, &verdict, NULL);
    json_finish(&json);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        add_seed(rows[i].data, rows[i].length);
        buffer_free(&rows[i]);
    }
    verdict_free(&verdict);
}

void fuzz_seeds(void)
{
    for (int number = 0; number < 24; number++) {
        struct record record;
        sample_game(number, &record);
        add_rows_of(&record);
        record_free(&record);
    }
}
