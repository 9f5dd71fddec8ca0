#include "sample_ledger.h"

#include <string.h>

#include "fuzz.h"
#include "record/chain.h"

static struct sample_ledger ledger;
static const struct instant entered = {1800000000};

/* So few leaves fill no tile. */
static bool read_tile(void *context, int tier, uint64_t index, int count, uint8_t *hashes, struct error *error)
{
    (void)context, (void)tier, (void)index, (void)error;
    memcpy(hashes, ledger.hashes, (size_t)count * HASH_SIZE);
    return true;
}

static struct merkle *open_tree(void *context, uint64_t size)
{
    return merkle_open((struct merkle_storage){context, read_tile}, size);
}

static bool read_leaf(void *context, uint64_t index, struct buffer *text, struct error *error)
{
    (void)context, (void)error;
    buffer_add(text, ledger.leaves[index].data, ledger.leaves[index].length);
    return true;
}

static bool read_record(void *context, const uint8_t digest[HASH_SIZE], struct record *record, struct error *error)
{
    (void)context, (void)error;
    uint8_t first[HASH_SIZE];
    chain_digest(&ledger.games[0], first);
    record_free(record);
    record_copy(record, &ledger.games[memcmp(digest, first, HASH_SIZE) != 0]);
    return true;
}

bool keep_bytes(void *buffer, const void *bytes, size_t length)
{
    buffer_add(buffer, bytes, length);
    return true;
}

/* Counts the leaf that was just written. */
static void enter_leaf(void)
{
    merkle_leaf_hash(ledger.leaves[ledger.size].data, ledger.leaves[ledger.size].length, ledger.hashes[ledger.size]);
    ledger.size++;
}

static void enter_game(struct evidence *evidence, struct error *error)
{
    struct record *record = &ledger.games[ledger.size];
    struct verdict verdict = {0};
    struct buffer blob = {0};
    sample_game(6 * (int)ledger.size, record);
    verify_record(record, NULL, &verdict);
    summary_pack(&blob, record, &verdict, entered);
    INVARIANT(evidence_add_summary(evidence, ledger.size, blob.data, blob.length, error));
    leaf_write_verdict(&ledger.leaves[ledger.size], &evidence->games[ledger.size].summary);
    enter_leaf();
    buffer_free(&blob);
    verdict_free(&verdict);
}

static void enter_referees_words(struct evidence *evidence, struct error *error)
{
    INVARIANT(evidence->games);
    const struct summary *game = &evidence->games[0].summary;
    struct ruling ruling = {entered, game->label, game->digest, game->host, DECISION_POINTS, {8, -8}, "裁判", "Agreed"};
    struct result result = {entered, game->label, {{"007", "王芳"}, {"008", "=1+1"}}, {4, -4}, "裁判", "On paper"};
    result.label.id = "paper";
    leaf_write_ruling(&ledger.leaves[ledger.size], &ruling);
    leaf_write_result(&ledger.leaves[ledger.size + 1], &result);
    while (ledger.size < SAMPLE_LEAVES - 1) {
        const struct buffer *leaf = &ledger.leaves[ledger.size];
        INVARIANT(evidence_add_leaf(evidence, ledger.size, leaf->data, leaf->length, error));
        enter_leaf();
    }
}

static void enter_table(const struct evidence *evidence, struct error *error)
{
    struct certificate *certificate = &ledger.certificate;
    *certificate = (struct certificate){.head = {"sample", ledger.size}, .time = entered};
    trust_test_host(&certificate->trusted);
    struct merkle *tree = open_tree(NULL, ledger.size);
    struct table table = {0};
    INVARIANT(merkle_root(tree, certificate->head.root, error) &&
              options_set(&certificate->options, "event", ledger.games[0].header.event, error) &&
              table_make(evidence, &certificate->options, &certificate->trusted, &table, error) &&
              certify(&table, certificate, ledger.notary.signer, &ledger.certified, error));
    leaf_write_table(&ledger.leaves[ledger.size],
                     &(struct table_entry){entered, certificate->id, certificate->options.event});
    enter_leaf();
    table_free(&table);
    merkle_free(tree);
}

const struct sample_ledger *sample_ledger(void)
{
    if (ledger.size)
        return &ledger;
    struct error error = {0};
    struct evidence evidence = {0};
    ledger.notary = (struct notary){"sample", test_signer("ledger")};
    while (ledger.size < SAMPLE_GAMES)
        enter_game(&evidence, &error);
    enter_referees_words(&evidence, &error);
    enter_table(&evidence, &error);
    evidence_free(&evidence);
    struct bundle_order order = {&ledger.certified,    SAMPLE_LEAVES - 1,
                                 ledger.notary.signer, {NULL, open_tree, read_leaf, read_record},
                                 keep_bytes,           &ledger.bundle};
    INVARIANT(bundle_write(&order, &error));
    return &ledger;
}

void sample_files(void (*visit)(const char *name, const struct buffer *content))
{
    const struct buffer *bundle = &sample_ledger()->bundle;
    struct error error = {0};
    struct source *source = source_new();
    source_open_memory(source, bundle->data, bundle->length);
    struct bundle_reader *reader = bundle_reader_new(source, &error);
    for (const char *name = NULL; bundle_next_file(reader, &name) && name;) {
        struct buffer content = {0};
        INVARIANT(bundle_read_file(reader, SIZE_MAX, &content));
        visit(name, &content);
        buffer_free(&content);
    }
    bundle_reader_free(reader);
    source_free(source);
}
