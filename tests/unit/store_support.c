#include "store_support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/hex.h"
#include "record/chain.h"
#include "store/folder.h"

static const char *or_else(const char *text, const char *standard)
{
    return text ? text : standard;
}

void site_make(struct site *site)
{
    *site = (struct site){.options = {site->folder, site->database}};
    snprintf(site->root, sizeof site->root, "%s/jinhua-store-XXXXXX", or_else(getenv("TMPDIR"), "/tmp"));
    ck_assert_ptr_nonnull(mkdtemp(site->root));
    snprintf(site->folder, sizeof site->folder, "%s/data", site->root);
    const char *server = getenv("JINHUA_TEST_DATABASE");
    if (!server)
        return;
    uint8_t unique[8];
    random_bytes(unique, sizeof unique);
    struct hex schema = hex_of(unique, sizeof unique);
    snprintf(site->database, sizeof site->database, "%s?options=-csearch_path%%3Dt%s", server, schema.text);
    char statement[256];
    snprintf(statement, sizeof statement, "CREATE SCHEMA t%s", schema.text);
    site_sql(site, statement);
}

void site_open(struct site *site)
{
    site->store = store_open(&site->options, &site->error);
    ck_assert_msg(site->store, "%s", site->error.text);
    site->reader = store_reader_open(site->store);
}

void site_close(struct site *site)
{
    store_reader_close(site->reader);
    store_close(site->store);
    site->reader = NULL;
    site->store = NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    return remove(path);
}

void site_remove(struct site *site)
{
    site_close(site);
    ck_assert_int_eq(nftw(site->root, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

int64_t site_sql(struct site *site, const char *statement)
{
    struct sql *sql = folder_connect(&site->options, SQL_WRITE, &site->error);
    sql_begin(sql, SQL_WRITE);
    int64_t answer = sql_ask_integer(sql, statement, SQL_NO_VALUES, 0);
    ck_assert_msg(sql_commit(sql, &site->error) == STORE_OK, "%s: %s", statement, site->error.text);
    sql_close(sql);
    return answer;
}

static char faults[2048];

static void note_fault(const char *description)
{
    size_t length = strlen(faults);
    snprintf(faults + length, sizeof faults - length, "%s\n", description);
}

const char *site_faults(struct site *site)
{
    faults[0] = '\0';
    struct check_report report = {.on_fault = note_fault};
    if (!store_check(&site->options, &report, &site->error))
        note_fault(site->error.text);
    buffer_free(&report.ledger.verifier_key);
    return faults;
}

static void sample_header(const struct sample *sample, struct header *header)
{
    static const char *const accounts[] = {"a", "b"};
    static const char *const names[] = {"王芳", "Li"};
    *header = (struct header){.hands = 1};
    house_rules_init(&header->rules);
    if (sample->id)
        snprintf(header->id, sizeof header->id, "%s", sample->id);
    else
        snprintf(header->id, sizeof header->id, "g%d", sample->number);
    snprintf(header->note, sizeof header->note, "%d", sample->number);
    snprintf(header->event, sizeof header->event, "%s", or_else(sample->event, "cup"));
    snprintf(header->started, sizeof header->started, "%s", or_else(sample->started, "2027-03-01T12:00:00Z"));
    ck_assert(instant_parse(header->started, strlen(header->started), &header->started_at, &(struct error){0}));
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        struct participant *player = &header->parties[seat];
        snprintf(player->account, sizeof player->account, "%s", or_else(sample->accounts[seat], accounts[seat]));
        snprintf(player->name, sizeof player->name, "%s", or_else(sample->names[seat], names[seat]));
    }
}

void sample_record(const struct sample *sample, struct record *record)
{
    const char *const signer_names[PARTY_COUNT] = {"player 0", "player 1", or_else(sample->host, "host")};
    struct signer *signers[PARTY_COUNT];
    struct entry entries[PARTY_COUNT] = {{{ACT_JOIN, .seat = 0}}, {{ACT_JOIN, .seat = 1}}, {{ACT_END}}};
    *record = (struct record){0};
    sample_header(sample, &record->header);
    for (int party = 0; party < PARTY_COUNT; party++) {
        int source[] = {party, sample->secret ? sample->secret : sample->number};
        sha256(source, sizeof source, entries[party].secret);
        sha256(entries[party].secret, SECRET_SIZE, record->header.parties[party].commit);
        signers[party] = test_signer(signer_names[party]);
        memcpy(record->header.parties[party].key, signer_key(signers[party]), KEY_SIZE);
    }
    uint8_t link[HASH_SIZE];
    chain_begin(&record->header, link);
    for (int party = 0; party < PARTY_COUNT; party++) {
        chain_extend(link, &entries[party]);
        entry_sign(&entries[party], link, signers[party]);
        record_append(record, &entries[party]);
        signer_free(signers[party]);
    }
}

const uint8_t *sample_digest(const struct sample *sample)
{
    static uint8_t digest[HASH_SIZE];
    struct record record;
    sample_record(sample, &record);
    chain_digest(&record, digest);
    record_free(&record);
    return digest;
}

size_t sample_add(struct store_write *write, const struct sample *sample)
{
    struct record record;
    struct trust trust = {0};
    struct verdict verdict = {0};
    sample_record(sample, &record);
    trust_add(&trust, record.header.parties[PARTY_HOST].key);
    verify_record(&record, &trust, &verdict);
    ck_assert_int_eq(verdict.status, STATUS_FLAGGED);
    if (sample->is_misjudged) {
        verdict.status = STATUS_VERIFIED;
        verdict.finding_count = 0;
    }
    size_t index = store_write_game(write, &record, &verdict);
    verdict_free(&verdict);
    trust_free(&trust);
    record_free(&record);
    return index;
}

void correction_add(struct store_write *write, const struct sample *sample, enum status status)
{
    struct record record;
    struct verdict verdict = {0};
    sample_record(sample, &record);
    verify_record(&record, &(struct trust){0}, &verdict);
    verdict.status = status;
    if (status != STATUS_FLAGGED)
        verdict.finding_count = 0;
    store_write_correction(write, &record, &verdict);
    verdict_free(&verdict);
    record_free(&record);
}

size_t ruling_add(struct store_write *write, const struct sample *sample, const char *reason)
{
    struct record record;
    sample_record(sample, &record);
    const struct header *header = &record.header;
    struct ruling ruling = {
        .time = instant_now(),
        .label = {header->event, header->id, header->started, header->started_at},
        .digest = sample_digest(sample),
        .host = header->parties[PARTY_HOST].key,
        .decision = DECISION_ACCEPT,
        .referee = "referee",
        .reason = reason,
    };
    size_t index = store_write_ruling(write, &ruling);
    record_free(&record);
    return index;
}

size_t result_add(struct store_write *write, const char *event, const char *id, int64_t points)
{
    struct result result = {
        .time = instant_now(),
        .label = {event, id, "2027-03-02T00:00:00Z"},
        .players = {{"a", "王芳"}, {"b", "Li"}},
        .points = {points, -points},
        .referee = "referee",
        .reason = "played at a real table",
    };
    return store_write_result(write, &result);
}

enum store_status site_commit(struct site *site, struct store_write *write)
{
    store_commit(site->store, &write, 1);
    enum store_status status = store_write_status(write, &site->error);
    store_write_free(write);
    return status;
}

void site_put(struct site *site, const struct sample *sample)
{
    struct store_write *write = store_write_new();
    sample_add(write, sample);
    ck_assert_msg(site_commit(site, write) == STORE_OK, "%s", site->error.text);
}

void site_fill(struct site *site, int first, int count)
{
    struct store_write *write = store_write_new();
    for (int number = first; number < first + count; number++)
        sample_add(write, &(struct sample){number});
    ck_assert_msg(site_commit(site, write) == STORE_OK, "%s", site->error.text);
}

struct checkpoint site_head(struct site *site)
{
    struct checkpoint head;
    ck_assert_msg(store_checkpoint(site->reader, &head, NULL, &site->error) == STORE_OK, "%s", site->error.text);
    return head;
}
