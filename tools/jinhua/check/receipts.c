#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "base/memory.h"
#include "base/text.h"
#include "check/checking.h"
#include "standings/words.h"

void add_tidied(struct buffer *out, const char *text)
{
    text += byte_order_mark_length(text);
    const char *start = text + strspn(text, " \r\n");
    const char *end = text + strlen(text);
    while (end > start && strchr(" \r\n", end[-1]))
        end--;
    for (const char *at = start; at < end; at++)
        buffer_add(out, at, strncmp(at, "\r\n", 2) != 0);
    buffer_add_text(out, "\n");
}

bool open_receipts(struct checking *checking, const struct buffer *text)
{
    struct error *error = &checking->call->error;
    size_t count = 0;
    for (size_t at = 0; at < text->length; count++)
        at += receipt_length(text->data + at, text->length - at);
    checking->inquiries = allocate(count, sizeof *checking->inquiries);
    for (size_t at = 0, length = 0; at < text->length; at += length) {
        struct receipt *receipt = &checking->inquiries[checking->inquiry_count++].receipt;
        length = receipt_length(text->data + at, text->length - at);
        if (!receipt_open(text->data + at, length, checking->verifier.key, receipt, error))
            return count > 1 ? fail_at(error, "receipt %zu", checking->inquiry_count) : false;
    }
    return true;
}

void close_receipts(struct checking *checking)
{
    for (size_t i = 0; i < checking->inquiry_count; i++)
        receipt_free(&checking->inquiries[i].receipt);
    free(checking->inquiries);
}

void say_other_name(struct checking *checking, const char *ledger)
{
    if (strcmp(ledger, checking->verifier.name) != 0)
        say(&checking->out, checking->call->wording,
            "This key signed it as the ledger %s, not %s. That is another history, as after a restored backup.\n",
            ledger, checking->verifier.name);
}

void say_receipts(struct checking *checking)
{
    for (size_t i = 0; i < checking->inquiry_count; i++) {
        const struct receipt *receipt = &checking->inquiries[i].receipt;
        say(&checking->out, checking->call->wording,
            "Good receipt: this is leaf %llu of the ledger %s, of size %llu.\n", (unsigned long long)receipt->index,
            receipt->checkpoint.name, (unsigned long long)receipt->checkpoint.size);
        for (struct span rest = {.text = receipt->text, .length = strlen(receipt->text)}, line;
             take_line(&rest, &line);) {
            char *text = copy_bytes(line.text, line.length);
            buffer_add_text(&checking->out, "    ");
            add_printable(&checking->out, text);
            buffer_add_text(&checking->out, "\n");
            free(text);
        }
        say_other_name(checking, receipt->checkpoint.name);
    }
}

static void say_subject(struct buffer *out, const struct wording *wording, const struct receipt *receipt)
{
    const struct leaf *leaf = &receipt->leaf;
    if (leaf->kind == LEAF_DIRECTIVE)
        say(out, wording, "The directive of entry %llu: ", (unsigned long long)receipt->index);
    else if (leaf->kind == LEAF_ERASURE)
        say(out, wording, "The erasure of %s: ", printable(leaf->erasure.alias).text);
    else if (leaf->kind == LEAF_VERDICT)
        say(out, wording, "Game %s (%s): ", printable(leaf->verdict.label.id).text,
            hex_of(leaf->verdict.digest, HASH_SIZE).text);
    else if (leaf->kind == LEAF_RULING)
        say(out, wording, "The ruling on game %s: ", printable(leaf->ruling.label.id).text);
    else if (leaf->kind == LEAF_RESULT)
        say(out, wording, "The attested result %s: ", printable(leaf->result.label.id).text);
    else
        say(out, wording, "Table %s: ", hex_of(leaf->table.id, HASH_SIZE).text);
}

static void say_coverage(struct buffer *out, const struct wording *wording, const struct inquiry *inquiry)
{
    static const char *const sentences[] = {
        [COVERAGE_LISTED] = PHRASE("the table takes it into account.\n"),
        [COVERAGE_OUT_OF_SCOPE] = PHRASE("it is outside the table's scope.\n"),
        [COVERAGE_WITHHELD] = PHRASE("it is outside the table's scope, and the table notes a conflict on its id.\n"),
        [COVERAGE_LATER] = PHRASE("it entered the ledger after the table was certified.\n"),
        [COVERAGE_OMITTED] = PHRASE("LEFT OUT. It bears on the table, and was already in the ledger.\n"),
        [COVERAGE_STALE] = PHRASE("LEFT OUT. It was entered earlier, but the table rests on a ledger without it.\n"),
    };
    say_subject(out, wording, &inquiry->receipt);
    if (inquiry->treatment >= 0)
        say(out, wording, "the table lists it as %s.\n", treatment_title(wording, inquiry->treatment));
    else
        buffer_add_text(out, translate(wording, sentences[inquiry->coverage]));
}

bool check_omissions(struct checking *checking, const struct certificate *certificate, const struct buffer *table_json)
{
    struct call *call = checking->call;
    if (!inquire(certificate, table_json, checking->inquiries, checking->inquiry_count, &call->error))
        return false;
    size_t omitted = 0;
    for (size_t i = 0; i < checking->inquiry_count; i++) {
        const struct inquiry *inquiry = &checking->inquiries[i];
        say_coverage(&checking->out, call->wording, inquiry);
        omitted += inquiry->coverage == COVERAGE_OMITTED || inquiry->coverage == COVERAGE_STALE;
    }
    return !omitted || fail(&call->error, "the table left out what was in the ledger (receipts: %zu)", omitted);
}
