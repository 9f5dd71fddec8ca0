#include "certificate/omission.h"

#include <string.h>

#include "base/hex.h"
#include "certificate/layout.h"
#include "certificate/listed_rows.h"

/* A leaf's time is taken before its commit, and daemons that share a ledger may differ a little in their clocks. */
enum { COMMIT_SECONDS_MAX = 600 };

struct inquest {
    const struct layout *layout;
    struct inquiry *inquiries;
    size_t count;
};

struct subject {
    struct instant time;
    const struct label *label;
    const uint8_t *host; /* NULL for a result */
};

static struct subject subject_of(const struct leaf *leaf)
{
    switch (leaf->kind) {
    case LEAF_VERDICT:
        return (struct subject){.time = leaf->verdict.time, .label = &leaf->verdict.label, .host = leaf->verdict.host};
    case LEAF_RULING:
        return (struct subject){.time = leaf->ruling.time, .label = &leaf->ruling.label, .host = leaf->ruling.host};
    case LEAF_RESULT:
        return (struct subject){.time = leaf->result.time, .label = &leaf->result.label};
    case LEAF_DIRECTIVE:
        return (struct subject){.time = leaf->directive.time};
    case LEAF_ERASURE:
        return (struct subject){.time = leaf->erasure.time};
    default:
        return (struct subject){.time = leaf->table.time};
    }
}

static bool field_is(const struct listed_row *row, enum row_field field, const uint8_t bytes[HASH_SIZE])
{
    return strcmp(buffer_text(&row->fields[field]), hex_of(bytes, HASH_SIZE).text) == 0;
}

static void compare_row(const struct layout *layout, const struct listed_row *row, struct inquiry *inquiry)
{
    const struct leaf *leaf = &inquiry->receipt.leaf;
    struct subject subject = subject_of(leaf);
    if (leaf->kind == LEAF_DIRECTIVE && field_is(row, ROW_LEAF, inquiry->receipt.hash))
        inquiry->coverage = COVERAGE_LISTED;
    if (!subject.label || strcmp(buffer_text(&row->fields[ROW_ID]), subject.label->id) != 0)
        return;
    if (row->in_withheld) {
        inquiry->is_owned_to |= subject.host && field_is(row, ROW_HOST, subject.host);
        return;
    }
    const struct buffer *name = &row->fields[ROW_TREATMENT];
    int treatment = files_treatment_named(layout->words, (struct span){.text = name->data, .length = name->length});
    if (treatment >= 0 && (!subject.host || field_is(row, ROW_HOST, subject.host)))
        inquiry->shares_id = true;
    if (leaf->kind == LEAF_VERDICT ? !row->in_rulings && field_is(row, ROW_DIGEST, leaf->verdict.digest)
                                   : field_is(row, ROW_LEAF, inquiry->receipt.hash)) {
        inquiry->coverage = COVERAGE_LISTED;
        inquiry->treatment = treatment;
    }
}

static void answer_from_row(void *context, const struct listed_row *row)
{
    const struct inquest *inquest = context;
    for (size_t i = 0; i < inquest->count; i++)
        compare_row(inquest->layout, row, &inquest->inquiries[i]);
}

/* Out of scope itself, a game still conflicts with its twin, and a ruling or result still displaces one. */
static bool bears_on_table(const struct table_options *options, const struct inquiry *inquiry)
{
    struct subject subject = subject_of(&inquiry->receipt.leaf);
    if (inquiry->receipt.leaf.kind == LEAF_DIRECTIVE)
        return strcmp(inquiry->receipt.leaf.directive.event, options->event) == 0;
    if (!subject.label)
        return false;
    bool in_event = strcmp(subject.label->event, options->event) == 0;
    return options_cover(options, subject.label, subject.host) ||
           (inquiry->shares_id && (in_event || inquiry->receipt.leaf.kind == LEAF_VERDICT));
}

/* Indices say which came first only within one history. Across a restore, and against a stale size, times do. */
static enum coverage judge_absence(const struct certificate *certificate, const struct inquiry *inquiry)
{
    const struct receipt *receipt = &inquiry->receipt;
    struct subject subject = subject_of(&receipt->leaf);
    struct instant entered = subject.time;
    if (receipt->leaf.kind == LEAF_TABLE && memcmp(receipt->leaf.table.id, certificate->id, HASH_SIZE) == 0)
        return COVERAGE_LISTED;
    if (!bears_on_table(&certificate->options, inquiry))
        return COVERAGE_OUT_OF_SCOPE;
    if (inquiry->is_owned_to && !options_cover(&certificate->options, subject.label, subject.host))
        return COVERAGE_WITHHELD;
    if (strcmp(receipt->checkpoint.name, certificate->head.name) == 0) {
        if (receipt->index < certificate->head.size)
            return COVERAGE_OMITTED;
        entered.seconds += COMMIT_SECONDS_MAX;
    }
    return instant_compare(entered, certificate->time) < 0 ? COVERAGE_STALE : COVERAGE_LATER;
}

bool inquire(const struct certificate *certificate, const struct buffer *table_json, struct inquiry *inquiries,
             size_t count, struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        inquiries[i].coverage = COVERAGE_OMITTED;
        inquiries[i].treatment = -1;
        inquiries[i].shares_id = false;
        inquiries[i].is_owned_to = false;
    }
    struct inquest inquest = {.layout = certificate->layout, .inquiries = inquiries, .count = count};
    if (count && !listed_rows_read(table_json, answer_from_row, &inquest, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (inquiries[i].coverage != COVERAGE_LISTED)
            inquiries[i].coverage = judge_absence(certificate, &inquiries[i]);
    return true;
}
