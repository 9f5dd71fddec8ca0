/* The checks that can name a game or a row come first; the manifest, which can only name a file, comes last. */
#include "ledger/audit.h"

#include <string.h>

#include "ledger/growth.h"
#include "ledger/receipt.h"

enum { QUOTED_MAX = 330 };

static bool check_certificate(struct audit *audit, struct error *error)
{
    const struct intake *intake = &audit->intake;
    const struct buffer *note = &intake->kept[KEPT_CERTIFICATE];
    if (!certificate_open(buffer_text(note), note->length, audit->key, &audit->certificate, error))
        return fail_at(error, "%s", BUNDLE_CERTIFICATE);
    return !intake->leaf_count || checkpoints_equal(&intake->checkpoint, &audit->certificate.head) ||
           fail(error, "the proofs do not lead to the root in the certificate");
}

/* The table's list is in order, and has no leaf that the intake's lacks. */
static bool check_nothing_extra(struct audit *audit, struct error *error)
{
    struct intake *intake = &audit->intake;
    const struct table *table = &audit->table;
    leaves_sort(intake->leaves, intake->leaf_count);
    for (size_t i = 0; i < intake->leaf_count; i++) {
        unsigned long long index = intake->leaves[i];
        if (i && intake->leaves[i - 1] == index)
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
    struct span piece = {outlet->text.data, outlet->text.length};
    for (struct span due; !comparison->differs && take_line(&piece, &due); comparison->line_number++) {
        struct span found = comparison->rest;
        if (!take_line(&comparison->rest, &found) || found.length != due.length ||
            memcmp(found.text, due.text, due.length) != 0)
            report_line(comparison, found, due);
    }
    buffer_clear(&outlet->text);
}

static bool check_file(const struct audit *audit, enum table_format file, struct error *error)
{
    const struct buffer *content = &audit->intake.kept[file];
    struct comparison comparison = {{buffer_text(content), content->length}, 1, .error.wording = error->wording};
    struct outlet outlet = {.drain = compare_piece, .context = &comparison};
    audit->render(&outlet, file, &audit->table, &audit->certificate);
    buffer_free(&outlet.text);
    if (!comparison.differs && comparison.rest.length)
        report_line(&comparison, comparison.rest, (struct span){"", 0});
    bool is_certified = certificate_covers(&audit->certificate, file, content, error);
    if (!comparison.differs)
        return is_certified;
    *error = comparison.error;
    if (!is_certified)
        return fail_at(error, "%s was changed after it was signed", table_file_names[file]);
    uint64_t engine = audit->intake.claims.other_engine ? audit->intake.claims.other_engine : audit->certificate.engine;
    if (engine != ENGINE_REVISION)
        error_prefix(error, "engine revision %llu judged it, and its verdict differs under this one, revision %d",
                     (unsigned long long)engine, ENGINE_REVISION);
    return fail_at(error, "%s", table_file_names[file]);
}

static bool check_files(const struct audit *audit, struct error *error)
{
    for (int file = 0; file < TABLE_FILE_COUNT; file++)
        if (!check_file(audit, file, error))
            return false;
    return true;
}

static bool check_own_receipt(const struct audit *audit, struct receipt *receipt, struct error *error)
{
    const struct buffer *text = &audit->intake.kept[KEPT_RECEIPT];
    const struct certificate *certificate = &audit->certificate;
    if (!receipt_open(buffer_text(text), text->length, audit->key, receipt, error))
        return false;
    return (receipt->leaf.kind == LEAF_TABLE && memcmp(receipt->leaf.table.id, certificate->id, HASH_SIZE) == 0 &&
            strcmp(receipt->checkpoint.name, certificate->head.name) == 0) ||
           fail(error, "it is not the receipt for this table");
}

/* So an organiser cannot hand someone a table that the ledger does not admit to. */
static bool check_table_is_entered(const struct audit *audit, struct error *error)
{
    const struct buffer *growth = &audit->intake.kept[KEPT_GROWTH];
    struct receipt receipt = {0};
    bool holds =
        (check_own_receipt(audit, &receipt, error) || fail_at(error, "%s", BUNDLE_RECEIPT)) &&
        (growth_check(buffer_text(growth), growth->length, &audit->certificate.head, &receipt.checkpoint, error) ||
         fail_at(error, "%s", BUNDLE_GROWTH));
    receipt_free(&receipt);
    return holds;
}

bool audit_bundle(struct audit *audit, struct source *source, struct error *error)
{
    struct intake *intake = &audit->intake;
    const struct certificate *certificate = &audit->certificate;
    return intake_read(intake, source, audit->key, audit->threads, error) && check_certificate(audit, error) &&
           claims_match(&intake->claims, &intake->evidence, error) &&
           table_make(&intake->evidence, &certificate->options, &certificate->trusted, &audit->table, error) &&
           check_nothing_extra(audit, error) && check_files(audit, error) &&
           table_is_certifiable(&audit->table, error) && check_table_is_entered(audit, error) &&
           manifest_check(&intake->kept[KEPT_MANIFEST], &intake->files, certificate->head.name, audit->key, error);
}

void audit_free(struct audit *audit)
{
    table_free(&audit->table);
    certificate_free(&audit->certificate);
    intake_free(&audit->intake);
}
