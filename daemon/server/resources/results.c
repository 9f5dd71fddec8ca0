/* POST /v1/results: results that a referee attests, with no signed record. */
#include <stdlib.h>

#include "base/memory.h"
#include "server/resources.h"
#include "server/resources/refereeing.h"
#include "server/resources/referees.h"
#include "standings/admission.h"
#include "store/tables.h"

enum { RESULTS_BYTES_MAX = 8 << 20, REFUSALS_MAX = 100 };

/* One try at a request. An event's evidence is gone once it is judged, so what the reply needs is kept as text. */
struct attempt {
    struct request *request;
    struct admission admission;
    struct checkpoint head;
    struct answer {
        const struct result *result;
        bool is_repeat;
        struct buffer replaced, outruled_by; /* as JSON */
    } * answers;                             /* in the request's order */
    struct buffer refusals;
    struct json_writer refusing;
    size_t refusal_count;
};

static void keep_answer(struct attempt *attempt, const struct proposal *proposal)
{
    struct answer *answer = &attempt->answers[proposal->place];
    answer->result = &proposal->result;
    answer->is_repeat = proposal->is_repeat;
    struct json_writer json = json_begin(&answer->replaced);
    json_open_array(&json, NULL);
    for (size_t i = 0; i < proposal->replaced_count; i++)
        json_put_namesake(&json, proposal->replaced[i]);
    json_close_array(&json);
    json_finish(&json);
    if (!proposal->outruled_by)
        return;
    json = json_begin(&answer->outruled_by);
    json_put_namesake(&json, (struct namesake){.game = proposal->outruled_by});
    json_finish(&json);
}

static void keep_refusal(struct attempt *attempt, const struct proposal *proposal, const struct error *why)
{
    if (!attempt->refusal_count)
        attempt->request->error = *why;
    if (attempt->refusal_count++ >= REFUSALS_MAX)
        return;
    struct json_writer *json = &attempt->refusing;
    json_open_object(json, NULL);
    json_put_integer(json, "index", (int64_t)proposal->place);
    json_put_text(json, "id", proposal->result.label.id);
    json_put_text(json, "needs", proposal_clashes(proposal) ? "replace" : "distinct_accounts");
    json_put_text(json, "detail", why->text);
    json_close_object(json);
}

/* Takes the proposals of the event that starts at `*next`, and moves past them. */
static bool judge_event(struct attempt *attempt, size_t *next)
{
    struct request *request = attempt->request;
    const struct proposal *proposals = attempt->admission.proposals;
    struct current_table current = {0};
    enum store_status status = store_evidence(request->reader, proposals[*next].result.label.event, attempt->head.size,
                                              &current.evidence, &request->error);
    size_t end = *next;
    if (status == STORE_OK)
        end = admission_judge(&attempt->admission, *next, &current.evidence, attempt->head.size);
    for (; *next < end; ++*next) {
        struct error why = {.wording = request->wording};
        if (proposal_check(&proposals[*next], &why))
            keep_answer(attempt, &proposals[*next]);
        else
            keep_refusal(attempt, &proposals[*next], &why);
    }
    current_table_free(&current);
    return request_check_store(request, status);
}

static bool judge_events(struct attempt *attempt)
{
    struct request *request = attempt->request;
    bool is_read =
        request_check_store(request, store_checkpoint(request->reader, &attempt->head, NULL, &request->error));
    attempt->refusing = json_begin(&attempt->refusals);
    json_open_array(&attempt->refusing, NULL);
    for (size_t next = 0; is_read && next < attempt->admission.count;)
        is_read = judge_event(attempt, &next);
    json_close_array(&attempt->refusing);
    json_finish(&attempt->refusing);
    if (is_read && attempt->refusal_count)
        return reply_error_with(request, HTTP_409_CONFLICT, "refused", &attempt->refusals);
    return is_read;
}

static void reply_results(const struct attempt *attempt, const struct store_write *write)
{
    struct object_reply object;
    struct json_writer *json = object_reply_begin(&object);
    json_open_array(json, "results");
    for (size_t i = 0; i < attempt->admission.count; i++) {
        const struct answer *answer = &attempt->answers[i];
        json_open_object(json, NULL);
        json_put_text(json, "id", answer->result->label.id);
        json_put_text(json, "event", answer->result->label.event);
        json_put_stored(json, write, i);
        json_put_raw(json, "replaced", answer->replaced.data, answer->replaced.length);
        if (answer->outruled_by.length)
            json_put_raw(json, "outruled_by", answer->outruled_by.data, answer->outruled_by.length);
        json_put_receipt(json, write, i);
        json_close_object(json);
    }
    json_close_array(json);
    object_reply_end(attempt->request, &object, HTTP_201_CREATED, STORE_OK);
}

static enum entry_outcome enter_results(const struct attempt *attempt)
{
    struct store_write *write = store_write_new();
    struct instant now = instant_now();
    for (size_t i = 0; i < attempt->admission.count; i++) {
        struct result result = *attempt->answers[i].result;
        result.time = now;
        result.token = request_token_id(attempt->request);
        size_t item = store_write_result(write, &result);
        if (!attempt->answers[i].is_repeat)
            store_write_anew(write, item);
    }
    enum entry_outcome outcome = request_enter(attempt->request, write, attempt->head.size);
    if (outcome == ENTRY_STORED)
        reply_results(attempt, write);
    store_write_free(write);
    return outcome;
}

static enum entry_outcome try_results(struct request *request, void *document)
{
    struct attempt attempt = {.request = request};
    enum entry_outcome outcome = ENTRY_REFUSED;
    if (admission_read(document, &attempt.admission, &request->error)) {
        attempt.answers = allocate(attempt.admission.count, sizeof *attempt.answers);
        if (judge_events(&attempt))
            outcome = enter_results(&attempt);
    } else {
        reply_error(request, HTTP_422_UNPROCESSABLE);
    }
    for (size_t i = 0; attempt.answers && i < attempt.admission.count; i++) {
        buffer_free(&attempt.answers[i].replaced);
        buffer_free(&attempt.answers[i].outruled_by);
    }
    free(attempt.answers);
    buffer_free(&attempt.refusals);
    admission_free(&attempt.admission);
    return outcome;
}

static bool sign_off_results(struct request *request, const struct json_value *document)
{
    const struct json_value *results = json_member(document, "results");
    for (size_t i = 0; results && i < results->count; i++)
        if (!request_sign_off(request, &results->items[i]))
            return false;
    return true;
}

void post_results(struct request *request)
{
    struct json_value *document = NULL;
    if (request_json(request, RESULTS_BYTES_MAX, &document) && sign_off_results(request, document))
        request_until_current(request, try_results, document);
    json_free(document);
}
