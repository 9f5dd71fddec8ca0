/* A game step by step: a stored one, or one in the request. */
#include "render/finding.h"
#include "render/steps.h"
#include "render/verdict.h"
#include "server/compress.h"
#include "server/resources.h"
#include "store/read.h"

static void reply_replay(struct request *request, const struct record *record, const struct trust *trust)
{
    struct verdict verdict = {0};
    struct buffer body = {0};
    verify_record(record, trust, &verdict);
    struct json_writer json = json_begin(&body);
    json_open_object(&json, NULL);
    json_put_verdict(&json, "verdict", record, &verdict, request->wording);
    json_put_replay_members(&json, record, &verdict);
    json_close_object(&json);
    json_finish(&json);
    verdict_free(&verdict);
    reply_compressed(request, TYPE_JSON, &body);
}

void get_replay(struct request *request)
{
    uint8_t digest[HASH_SIZE];
    struct record record = {0};
    struct trust trust = {0};
    if (request_digest(request, digest) &&
        request_check_store(request, store_record(request->reader, digest, &record, &request->error))) {
        /* Its host was trusted when it was stored, and the stored verdict says so. */
        trust_add(&trust, record.header.parties[PARTY_HOST].key);
        reply_replay(request, &record, &trust);
    }
    trust_free(&trust);
    record_free(&record);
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
    if (request_records(request, take_chosen, &choice)) {
        if (!choice.is_found)
            reply_problem(request, HTTP_422_UNPROCESSABLE, "the body has no record %lld", (long long)choice.number);
        else if (choice.problem.length)
            reply_problem(request, HTTP_422_UNPROCESSABLE, "%s", buffer_text(&choice.problem));
        else
            reply_replay(request, &choice.record, &request->config->trust);
    }
    record_free(&choice.record);
    buffer_free(&choice.problem);
}
