/* The checks that can name a game or a row come first; the manifest, which can only name a file, comes last. */
#include "certificate/bundle_check.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "certificate/layout.h"
#include "ledger/consistency.h"
#include "ledger/receipt.h"

enum { QUOTED_MAX = 330 };

static bool check_certificate(struct bundle_check *check, struct error *error)
{
    const struct bundle_scan *scan = &check->scan;
    const struct buffer *note = &scan->kept[KEPT_CERTIFICATE];
    if (!certificate_open(buffer_text(note), note->length, check->key, &check->certificate, error))
        return fail_at(error, "%s", BUNDLE_CERTIFICATE);
    return !scan->leaf_count || checkpoints_equal(&scan->checkpoint, &check->certificate.head) ||
           fail(error, "the proofs do not lead to the root in the certificate");
}

/* Both lists of leaves are in order, and the table's has none that the scan's lacks. */
static bool check_nothing_extra(const struct bundle_check *check, struct error *error)
{
    const struct bundle_scan *scan = &check->scan;
    const struct table *table = &check->table;
    for (size_t i = 0; i < scan->leaf_count; i++) {
        unsigned long long index = scan->leaves[i];
        if (i && scan->leaves[i - 1] == index)
            return fail(error, "leaf %llu is proved twice", index);
        if (i == table->leaf_count || table->leaves[i] != index)
            return fail(error, "leaf %llu is in the bundle, but has no bearing on the table", index);
    }
    return true;
}

/* Holds a file against the table's own rendering, piece by piece, and stops at the first line that differs. */
struct comparison {
    struct span rest;
    size_t line_number;
    bool differs;
    struct error error;
};

static struct printable quoted(struct span line)
{
    return printable_bytes(line.text, line.length < QUOTED_MAX ? line.length : QUOTED_MAX);
}

static void report_line(struct comparison *comparison, struct span found, struct span due)
{
    comparison->differs = true;
    error_set(&comparison->error, "line %zu is\n    %s\n  but the games give\n    %s", comparison->line_number,
              quoted(found).text, quoted(due).text);
}

static void compare_piece(struct outlet *outlet)
{
    struct comparison *comparison = outlet->context;
    struct span piece = {.text = outlet->text.data, .length = outlet->text.length};
    for (struct span due; !comparison->differs && take_line(&piece, &due); comparison->line_number++) {
        struct span found = comparison->rest;
        if (!take_line(&comparison->rest, &found) || found.length != due.length ||
            memcmp(found.text, due.text, due.length) != 0)
            report_line(comparison, found, due);
    }
    buffer_clear(&outlet->text);
}

static bool check_file(const struct bundle_check *check, enum table_format file, struct error *error)
{
    const struct buffer *content = &check->scan.kept[file];
    struct comparison comparison = {.rest = {.text = buffer_text(content), .length = content->length},
                                    .line_number = 1,
                                    .error.wording = error->wording};
    struct outlet outlet = {.drain = compare_piece, .context = &comparison};
    layout_write(&outlet, file, &check->table, &check->certificate);
    buffer_free(&outlet.text);
    if (!comparison.differs && comparison.rest.length)
        report_line(&comparison, comparison.rest, (struct span){.text = ""});
    bool is_certified = certificate_covers(&check->certificate, file, content, error);
    if (!comparison.differs)
        return is_certified;
    *error = comparison.error;
    if (!is_certified)
        return fail_at(error, "%s was changed after it was signed", table_file_names[file]);
    return fail_at(error, "%s", table_file_names[file]);
}

static bool check_files(const struct bundle_check *check, struct error *error)
{
    if (!layout_admits(&check->certificate, &check->table, error))
        return false;
    for (int file = 0; file < TABLE_FILE_COUNT; file++)
        if (!check_file(check, file, error))
            return false;
    return true;
}

static bool check_own_receipt(const struct bundle_check *check, struct receipt *receipt, struct error *error)
{
    const struct buffer *text = &check->scan.kept[KEPT_RECEIPT];
    const struct certificate *certificate = &check->certificate;
    if (!receipt_open(buffer_text(text), text->length, check->key, receipt, error))
        return false;
    return (receipt->leaf.kind == LEAF_TABLE && memcmp(receipt->leaf.table.id, certificate->id, HASH_SIZE) == 0 &&
            strcmp(receipt->checkpoint.name, certificate->head.name) == 0) ||
           fail(error, "it is not the receipt for this table");
}

/* So an organiser cannot hand someone a table that the ledger does not admit to. */
static bool check_table_is_entered(const struct bundle_check *check, struct error *error)
{
    const struct buffer *consistency = &check->scan.kept[KEPT_CONSISTENCY];
    struct receipt receipt = {0};
    bool holds = true;
    if (!check_own_receipt(check, &receipt, error))
        holds = fail_at(error, "%s", BUNDLE_RECEIPT);
    else if (!consistency_check(buffer_text(consistency), consistency->length, &check->certificate.head,
                                &receipt.checkpoint, error))
        holds = fail_at(error, "%s", BUNDLE_CONSISTENCY);
    receipt_free(&receipt);
    return holds;
}

/* The table as its certifier should have made it: from the ledger's verdicts, whatever this engine says of them. */
static bool make_certified_table(struct bundle_check *check, struct error *error)
{
    struct bundle_scan *scan = &check->scan;
    const struct certificate *certificate = &check->certificate;
    if (!proven_verdicts_match(&scan->verdicts, &scan->evidence, error) ||
        !unreplayed_check(&scan->unreplayed, &scan->evidence, error))
        return false;
    const struct buffer *table_json = &scan->kept[TABLE_JSON];
    files_read_withheld((struct span){.text = buffer_text(table_json), .length = table_json->length},
                        &scan->evidence.withheld_against);
    if (!table_make(&scan->evidence, &certificate->options, &certificate->trusted, &check->table, error))
        return false;
    /* Figures that nobody signed are never taken. check_files reports such a file, with the line that is wrong. */
    if (certificate_covers(certificate, TABLE_JSON, table_json, &(struct error){0}))
        take_certified_counts(&check->table, certificate->layout, table_json, &check->recounts);
    return true;
}

static bool make_replayed_table(struct bundle_check *check, struct error *error)
{
    const struct evidence *evidence = &check->scan.evidence;
    const struct proven_verdicts *verdicts = &check->scan.verdicts;
    check->replayed = *evidence;
    check->replayed.games = allocate(evidence->game_count, sizeof *evidence->games);
    memcpy(check->replayed.games, evidence->games, evidence->game_count * sizeof *evidence->games);
    for (size_t i = 0; i < verdicts->rejudged_count; i++)
        check->replayed.games[verdicts->rejudged[i].place].summary = verdicts->rejudged[i].replayed;
    return table_make(&check->replayed, &check->certificate.options, &check->certificate.trusted,
                      &check->replayed_table, error);
}

/* Last of all, so that a difference between engines is never said of a bundle that has any other fault. */
static bool check_engines_agree(struct bundle_check *check, struct error *error)
{
    if (!check->scan.verdicts.rejudged_count && !check->recounts.count)
        return true;
    if (!make_replayed_table(check, error))
        return false;
    check->is_rejudged = true;
    return fail(error, "the bundle is intact, but this engine judges its games differently from the earlier one");
}

bool bundle_check_run(struct bundle_check *check, struct source *source, struct error *error)
{
    struct bundle_scan *scan = &check->scan;
    if (!bundle_scan_read(scan, source, check->key, check->threads, error))
        return false;
    if (!check_certificate(check, error))
        return false;
    if (!make_certified_table(check, error))
        return false;
    leaves_sort(scan->leaves, scan->leaf_count);
    bool is_intact =
        check_nothing_extra(check, error) && check_files(check, error) && table_is_certifiable(&check->table, error) &&
        check_table_is_entered(check, error) &&
        manifest_check(&scan->kept[KEPT_MANIFEST], &scan->files, check->certificate.head.name, check->key, error);
    if (!is_intact)
        return false;
    return check_engines_agree(check, error);
}

void bundle_check_free(struct bundle_check *check)
{
    table_free(&check->replayed_table);
    free(check->replayed.games);
    free(check->recounts.items);
    table_free(&check->table);
    certificate_free(&check->certificate);
    bundle_scan_free(&check->scan);
}
