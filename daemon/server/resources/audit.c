/* An audit in its three forms, and the part of one that a player may see. */
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "audit/rows.h"
#include "base/memory.h"
#include "server/resources.h"
#include "server/work/exchange.h"
#include "sheets/workbook.h"
#include "store/audited.h"

/* A long audit sends a blank this often, so that no proxy or client gives up, and so that it learns if one has. */
static const double blank_seconds = 5;

/* An audit's options, and what they point to. */
struct audit_query {
    struct audit_options options;
    struct instant from, to;
    const struct audit_table *csv;
    bool is_workbook;
};

static bool is_json(const struct audit_query *asked)
{
    return !asked->csv && !asked->is_workbook;
}

static bool read_scope(struct request *request, struct audit_query *asked)
{
    const struct query *query = &request->query;
    struct audit_options *options = &asked->options;
    struct error *error = &request->error;
    options->event = query_value(query, "event");
    options->account = query_value(query, "account");
    options->opponent = query_value(query, "opponent");
    options->from = query_value(query, "from") ? &asked->from : NULL;
    options->to = query_value(query, "to") ? &asked->to : NULL;
    options->wording = request->wording;
    if ((options->opponent || options->only_luck) && !options->account)
        return fail(error, "account is required");
    if (options->opponent && strcmp(options->opponent, options->account) == 0)
        return fail(error, "opponent must be another account than account");
    if (!query_instant(query, "from", &asked->from, error))
        return false;
    return query_instant(query, "to", &asked->to, error);
}

static bool read_form(struct request *request, struct audit_query *asked)
{
    const char *name = query_value(&request->query, "csv");
    if (!name)
        return true;
    asked->csv = audit_table_named(name, &request->error);
    return asked->csv ? true : fail_at(&request->error, "%s", "csv");
}

static bool send_blank(struct request *request, bool is_first)
{
    if (is_first)
        reply_stream_begin(request, TYPE_JSON);
    reply_stream_write(request, " ", 1);
    return reply_stream_flush(request);
}

/*
 * Even at the lowest priority, an audit slows uploads on a machine with few cores. So it also rests between batches, in
 * proportion to what the ledger gained during the last one: not at all on a quiet daemon, and mostly under a flood.
 */
static bool add_batch(struct request *request, struct audit_walk *walk)
{
    enum { REST_FOR_A_LEAF_US = 5000, LONGEST_REST_US = 900000 };
    /* A player is waiting for their page, which is soon done. */
    if (walk->options->only_luck)
        return request_check_store(request, store_audit_more(request->reader, walk, &request->error));
    struct checkpoint before;
    struct checkpoint after;
    enum store_status status = store_checkpoint(request->reader, &before, NULL, &request->error);
    if (status == STORE_OK)
        status = store_audit_more(request->reader, walk, &request->error);
    if (status == STORE_OK)
        status = store_checkpoint(request->reader, &after, NULL, &request->error);
    if (status == STORE_OK && walk->cursor)
        usleep((useconds_t)MIN((after.size - before.size) * REST_FOR_A_LEAF_US, LONGEST_REST_US));
    return request_check_store(request, status);
}

static bool add_games(struct request *request, const struct audit_query *asked, struct audit *audit)
{
    struct checkpoint head;
    if (!request_check_store(request, store_checkpoint(request->reader, &head, NULL, &request->error)))
        return false;
    struct audit_walk walk = {
        .audit = audit, .options = &asked->options, .size = head.size, .cursor = (int64_t)head.size};
    struct exchange *exchange = exchange_of(request);
    for (double blank_due = monotonic_seconds() + blank_seconds; walk.cursor;) {
        if (exchange->server->stopping_since)
            return reply_problem(request, HTTP_503_UNAVAILABLE, "the daemon is stopping; try again shortly");
        if (is_json(asked) && monotonic_seconds() > blank_due) {
            if (!send_blank(request, exchange->stream == STREAM_NONE))
                return false;
            blank_due = monotonic_seconds() + blank_seconds;
        }
        if (!add_batch(request, &walk))
            return false;
    }
    return true;
}

static void reply_json(struct request *request, struct buffer *result)
{
    buffer_add_text(result, "\n");
    if (exchange_of(request)->stream == STREAM_NONE)
        reply(request, HTTP_200_OK, TYPE_JSON, result);
    else
        reply_stream_end(request, reply_stream_write(request, result->data, result->length));
}

static void reply_sheet(struct request *request, const struct audit_query *asked, const struct buffer *text)
{
    struct json_value *result = must_exist(json_parse(text->data, text->length, &request->error));
    struct buffer body = {0};
    if (asked->csv) {
        audit_table_write_csv(&body, asked->csv, result);
        reply(request, HTTP_200_OK, "text/csv; charset=utf-8", &body);
    } else if (audit_write_workbook(&body, result, &request->error)) {
        reply(request, HTTP_200_OK, WORKBOOK_TYPE, &body);
    } else {
        reply_error(request, HTTP_507_NO_SPACE);
    }
    buffer_free(&body);
    json_free(result);
}

static void answer(struct request *request, const char *const *parameters, struct audit_query asked)
{
    if (!request_allow(request, parameters))
        return;
    if (!read_scope(request, &asked) || !read_form(request, &asked)) {
        reply_error(request, HTTP_400_BAD_REQUEST);
        return;
    }
    struct audit *audit = audit_new(&asked.options);
    struct buffer result = {0};
    if (add_games(request, &asked, audit)) {
        audit_write(&result, audit);
        if (is_json(&asked))
            reply_json(request, &result);
        else
            reply_sheet(request, &asked, &result);
    }
    buffer_free(&result);
    audit_free(audit);
}

#define SCOPE "event", "account", "opponent", "from", "to"

void get_audit(struct request *request)
{
    answer(request, (const char *const[]){SCOPE, "csv", NULL}, (struct audit_query){0});
}

void get_audit_workbook(struct request *request)
{
    answer(request, (const char *const[]){SCOPE, NULL}, (struct audit_query){.is_workbook = true});
}

void get_player(struct request *request)
{
    answer(request, (const char *const[]){SCOPE, NULL}, (struct audit_query){.options.only_luck = true});
}
