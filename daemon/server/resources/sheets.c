/* Reading a spreadsheet as the tool does. Nothing is entered: the reply is what the other resources take. */
#include <string.h>

#include "ledger/entry_json.h"
#include "server/resources.h"
#include "server/resources/refereeing.h"
#include "sheets/results.h"
#include "sheets/roster.h"
#include "sheets/timezone.h"

/* About what each takes, as cells, a result and JSON. */
enum { BYTES_FOR_SHEET_BYTE = 6, BYTES_FOR_ROW = 768, BYTES_FOR_PARAMETER_BYTE = 2 };

/* A spreadsheet may save any number of empty rows, which take nothing. */
static size_t count_filled_lines(const char *text)
{
    size_t count = 0;
    for (; *(text += strspn(text, ",;\t\" \r\n")); text += strcspn(text, "\r\n"))
        count++;
    return count;
}

static bool request_sheet(struct request *request, struct buffer *text)
{
    if (!request_text(request, CSV_FILE_BYTES_MAX, text))
        return false;
    /* A parameter such as `reason` is repeated in every row of the reply. */
    size_t row_bytes = BYTES_FOR_ROW;
    for (size_t i = 0; i < request->query.count; i++)
        row_bytes += BYTES_FOR_PARAMETER_BYTE * strlen(request->query.pairs[i].value);
    return request_hold(request,
                        BYTES_FOR_SHEET_BYTE * text->length + row_bytes * count_filled_lines(buffer_text(text)));
}

/* The style points into `settings`. */
static bool read_style(struct request *request, struct table_options *settings, struct results_style *style)
{
    const struct query *query = &request->query;
    const char *order = query_value(query, "date_order");
    const char *zone = query_value(query, "timezone");
    *style = (struct results_style){.encoding = query_value(query, "encoding"),
                                    .event = query_value(query, "event"),
                                    .referee = query_value(query, "referee"),
                                    .reason = query_value(query, "reason")};
    if (order && !date_order_parse(order, &style->clock.order))
        return reply_problem(request, HTTP_400_BAD_REQUEST, "date_order must be dmy or mdy");
    if (!zone && style->event && options_set(settings, "event", style->event, &request->error)) {
        if (!request_add_settings(request, settings))
            return false;
        zone = *settings->timezone ? settings->timezone : NULL;
    }
    if (zone && !timezone_choose(zone, &style->clock, &request->error))
        return reply_error(request, HTTP_400_BAD_REQUEST);
    return true;
}

static void refuse_sheet(struct request *request, const struct results_sheet *sheet)
{
    struct buffer problems = {0};
    struct json_writer json = json_begin(&problems);
    json_open_array(&json, NULL);
    for (const char *line = buffer_text(&sheet->problems); *line; line += strcspn(line, "\n") + 1)
        json_put_bytes(&json, NULL, line, strcspn(line, "\n"));
    json_close_array(&json);
    json_finish(&json);
    reply_error_with(request, HTTP_422_UNPROCESSABLE, "problems", &problems);
    buffer_free(&problems);
}

static void reply_results(struct request *request, const struct results_sheet *sheet)
{
    struct object_reply object;
    struct json_writer *json = object_reply_begin(&object);
    json_open_array(json, "results");
    for (size_t i = 0; i < sheet->sheet.row_count; i++) {
        json_open_object(json, NULL);
        json_put_result_members(json, &sheet->results[i]);
        json_close_object(json);
    }
    json_close_array(json);
    json_put_text(json, "unused_columns", buffer_text(&sheet->sheet.ignored));
    object_reply_end(request, &object, HTTP_200_OK, STORE_OK);
}

void post_results_sheet(struct request *request)
{
    static const char *const parameters[] = {"event", "referee", "reason", "timezone", "date_order", "encoding", NULL};
    struct results_style style;
    struct table_options settings = {0};
    struct buffer text = {0};
    struct results_sheet sheet = {0};
    if (request_allow(request, parameters) && read_style(request, &settings, &style) && request_sheet(request, &text)) {
        if (!results_sheet_read(buffer_text(&text), text.length, &style, &sheet, &request->error))
            refuse_sheet(request, &sheet);
        else if (sheet.sheet.row_count > RESULTS_MAX)
            reply_problem(request, HTTP_422_UNPROCESSABLE, "at most %d results can be entered at once", RESULTS_MAX);
        else
            reply_results(request, &sheet);
    }
    results_sheet_free(&sheet);
    options_free(&settings);
    buffer_free(&text);
}

void post_roster_sheet(struct request *request)
{
    const char *encoding = query_value(&request->query, "encoding");
    struct buffer text = {0};
    struct roster roster = {0};
    if (request_allow(request, (const char *const[]){"encoding", NULL}) && request_sheet(request, &text)) {
        if (roster_sheet_read(buffer_text(&text), text.length, encoding, &roster, &request->error)) {
            struct object_reply object;
            json_put_roster(object_reply_begin(&object), "roster", &roster);
            object_reply_end(request, &object, HTTP_200_OK, STORE_OK);
        } else {
            reply_error(request, HTTP_422_UNPROCESSABLE);
        }
    }
    roster_free(&roster);
    buffer_free(&text);
}
