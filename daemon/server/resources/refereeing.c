#include "server/resources/refereeing.h"

#include <malloc.h>

#include "server/resources/corrections.h"
#include "server/resources/page_clock.h"
#include "sheets/timezone.h"
#include "store/settings.h"
#include "store/tables.h"

enum { TRIM_AFTER_GAMES = 10000, ATTEMPTS_MAX = 100 };

void reply_annex(struct request *request, const char *name, enum annex_kind kind, const uint8_t *subject)
{
    struct annex_rows rows = {0};
    enum store_status status = store_annex(request->reader, kind, subject, &rows, &request->error);
    struct object_reply object;
    struct json_writer *json = object_reply_begin(&object);
    json_open_array(json, name);
    for (size_t i = 0; i < rows.count; i++)
        json_put_value(json, NULL, rows.items[i].body);
    json_close_array(json);
    object_reply_end(request, &object, HTTP_200_OK, status);
    annex_rows_free(&rows);
}

void json_put_receipt(struct json_writer *json, const struct store_write *write, size_t index)
{
    struct buffer receipt = {0};
    store_write_receipt(write, index, &receipt);
    json_put_bytes(json, "receipt", receipt.data, receipt.length);
    buffer_free(&receipt);
}

void json_put_stored(struct json_writer *json, const struct store_write *write, size_t index)
{
    json_put_text(json, "stored", store_write_item(write, index)->is_duplicate ? "duplicate" : "new");
}

enum entry_outcome request_enter(struct request *request, struct store_write *write, uint64_t size)
{
    store_write_rest_on(write, size);
    if (!request_write(request, write))
        return ENTRY_REFUSED;
    return store_write_is_outdated(write) ? ENTRY_OUTDATED : ENTRY_STORED;
}

void request_until_current(struct request *request,
                           enum entry_outcome (*attempt)(struct request *request, void *context), void *context)
{
    for (int tried = 0; tried < ATTEMPTS_MAX; tried++)
        if (attempt(request, context) != ENTRY_OUTDATED)
            return;
    reply_problem(request, HTTP_503_UNAVAILABLE, "too many entries are being made at once; try again");
}

struct json_value *options_as_json(const struct table_options *options, bool all)
{
    struct buffer text = {0};
    struct json_writer json = json_begin(&text);
    json_put_options(&json, NULL, options, all);
    json_finish(&json);
    struct json_value *value = json_parse(text.data, text.length, &(struct error){0});
    buffer_free(&text);
    return value;
}

bool request_options(struct request *request, struct table_options *options)
{
    struct json_value *document = NULL;
    options->language = request->wording->language;
    bool was_read =
        request_json(request, OPTIONS_BYTES_MAX, &document) && request_options_from(request, document, options);
    json_free(document);
    return was_read;
}

static bool check_timezone(const struct table_options *options, struct error *error)
{
    return !options->timezone[0] || timezone_choose(options->timezone, &(struct clock_style){0}, error) ||
           fail_at(error, "%s", "timezone");
}

bool request_add_settings(struct request *request, struct table_options *options)
{
    struct error *error = &request->error;
    struct buffer text = {0};
    bool is_done = request_check_store(request, store_settings(request->reader, options->event, &text, error));
    struct json_value *settings = is_done ? json_parse(text.data, text.length, error) : NULL;
    if (is_done && !(options_add_settings(settings, options, error) && check_timezone(options, error)))
        is_done = reply_error(request, HTTP_422_UNPROCESSABLE);
    json_free(settings);
    buffer_free(&text);
    return is_done;
}

bool request_evidence(struct request *request, const char *event, struct current_table *current)
{
    struct error *error = &request->error;
    enum store_status status = store_checkpoint(request->reader, &current->head, NULL, error);
    if (status == STORE_OK)
        status = store_evidence(request->reader, event, current->head.size, &current->evidence, error);
    return request_check_store(request, status);
}

bool current_table_make(struct request *request, struct table_options *options, struct current_table *current)
{
    bool is_made = table_make(&current->evidence, options, &request->config->trust, &current->table, &request->error);
    if (is_made)
        page_clock_set(options, &current->table);
    return is_made;
}

bool request_table(struct request *request, struct table_options *options, struct current_table *current)
{
    if (!request_add_settings(request, options) || !request_evidence(request, options->event, current))
        return false;
    if (current_table_make(request, options, current))
        return true;
    struct buffer hosts = {0};
    struct json_writer json = json_begin(&hosts);
    json_put_hosts(&json, NULL, &current->table.hosts);
    json_finish(&json);
    reply_error_with(request, HTTP_422_UNPROCESSABLE, "hosts", &hosts);
    buffer_free(&hosts);
    return false;
}

void current_table_free(struct current_table *current)
{
    bool was_large = current->evidence.game_count > TRIM_AFTER_GAMES;
    table_free(&current->table);
    evidence_free(&current->evidence);
    /* Or each thread's arena would keep the memory of the largest event that it has served. */
    if (was_large)
        malloc_trim(0);
}
