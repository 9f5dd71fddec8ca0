/* A game step by step: a stored one, or one in the request. */
#include "render/finding.h"
#include "render/steps.h"
#include "render/verdict.h"
#include "server/compress.h"
#include "server/resources.h"
#include "server/resources/upload_scan.h"
#include "store/read.h"

/* About what each adds to the reply, and to its compressed copy. */
enum { BYTES_FOR_STEP = 200 };

static void reply_replay(struct request *request, const struct record *record, const struct verdict *verdict)
{
    size_t findings_bytes = findings_reply_bytes(&record->header, verdict->finding_count);
    if (!request_hold(request, BYTES_FOR_STEP * record->entry_count + findings_bytes))
        return;
    struct buffer body = {0};
    struct json_writer json = json_begin(&body);
    json_open_object(&json, NULL);
    json_put_verdict(&json, "verdict", record, verdict, request->wording);
    json_put_replay_members(&json, record, verdict);
    json_close_object(&json);
    json_finish(&json);
    reply_compressed(request, TYPE_JSON, &body);
}

void get_replay(struct request *request)
{
    uint8_t digest[HASH_SIZE];
    struct record record = {0};
    struct trust trust = {0};
    struct verdict verdict = {0};
    if (request_digest(request, digest) &&
        request_check_store(request, store_record(request->reader, digest, &record, &request->error))) {
        /* Its host was trusted and its signatures were checked when it was stored, as the stored verdict says. */
        trust_add(&trust, record.header.parties[PARTY_HOST].key);
        record_drop_early_signatures(&record);
        verify_record(&record, &trust, &verdict);
        reply_replay(request, &record, &verdict);
    }
    verdict_free(&verdict);
    trust_free(&trust);
    record_free(&record);
}

/* A posted record may have no more findings than an upload. */
static void reply_posted(struct request *request, const struct record *record)
{
    struct verdict verdict = {0};
    verify_record(record, &request->config->trust, &verdict);
    if (upload_check_findings(request, verdict.finding_count, record->entry_count))
        reply_replay(request, record, &verdict);
    verdict_free(&verdict);
}

struct choice {
    const struct wording *wording;
    int64_t number;
    bool is_found;
    struct record record;
    struct buffer problem; /* if it is malformed */
};

static bool take_chosen(void *context, const struct read_item *item)
{
    struct choice *choice = context;
    if (item->number < (uint64_t)choice->number)
        return true;
    choice->is_found = true;
    if (item->record)
        record_copy(&choice->record, item->record);
    else
        say_malformed(&choice->problem, choice->wording, item);
    return false;
}

void post_replay(struct request *request)
{
    struct choice choice = {.wording = request->wording, .number = 1};
    if (!request_allow(request, (const char *const[]){"number", NULL}))
        return;
    if (!query_integer(&request->query, "number", 1, JSON_INTEGER_MAX, &choice.number, &request->error)) {
        reply_error(request, HTTP_400_BAD_REQUEST);
        return;
    }
    if (request_records(request, take_chosen, &choice, post_replay)) {
        if (!choice.is_found)
            reply_problem(request, HTTP_422_UNPROCESSABLE, "the body has no record %lld", (long long)choice.number);
        else if (choice.problem.length)
            reply_problem(request, HTTP_422_UNPROCESSABLE, "%s", buffer_text(&choice.problem));
        else
            reply_posted(request, &choice.record);
    }
    record_free(&choice.record);
    buffer_free(&choice.problem);
}
