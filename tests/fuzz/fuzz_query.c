/* What the daemon parses of a request before it has a route: the query string, and where the request ends. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "fuzz.h"
#include "server/http/framing.h"
#include "server/http/query.h"
#include "standings/options.h"
#include "words/language.h"

static void try_value(const struct query_pair *given, struct error *error)
{
    INVARIANT(utf8_is_valid(given->name, strlen(given->name)));
    INVARIANT(given->value[0] && utf8_is_valid(given->value, strlen(given->value)));
    const struct query query = {&(struct query_pair){"any", given->value}, 1};
    int64_t number = 1;
    uint8_t hash[HASH_SIZE];
    struct instant instant, again;
    if (!query_integer(&query, "any", 1, 500, &number, error))
        require_reason(error->text);
    INVARIANT(number >= 1 && number <= 500);
    if (!query_hex(&query, "any", hash, HASH_SIZE, error))
        require_reason(error->text);
    if (query_instant(&query, "any", &instant, error)) {
        struct instant_text text = instant_format(instant);
        INVARIANT(instant_parse(text.text, strlen(text.text), &again, error) && instant_compare(instant, again) == 0);
    }
    wording_find(given->value);
}

/* A certificate holds its options as JSON, and a check must read the same ones back. */
static void require_options_round_trip(const struct table_options *options, struct error *error)
{
    struct buffer texts[2] = {0};
    struct table_options again = {0};
    struct json_writer json = json_begin(&texts[0]);
    json_put_options(&json, NULL, options, true);
    json_finish(&json);
    struct json_value *value = json_parse(texts[0].data, texts[0].length, error);
    INVARIANT(value && options_from_json(value, &again, error));
    json = json_begin(&texts[1]);
    json_put_options(&json, NULL, &again, true);
    json_finish(&json);
    INVARIANT(same_text(&texts[0], &texts[1]));
    json_free(value);
    options_free(&again);
    buffer_free(&texts[0]);
    buffer_free(&texts[1]);
}

static void try_query(const char *data, size_t size)
{
    struct error error = {.wording = wording_for(size)};
    struct query query = {0};
    struct table_options options = {0};
    bool is_read = query_parse(data, size, &query, &error), are_options = is_read;
    for (size_t i = 0; is_read && i < query.count; i++) {
        try_value(&query.pairs[i], &error);
        are_options = are_options && options_set(&options, query.pairs[i].name, query.pairs[i].value, &error);
    }
    if (are_options && options_check(&options, &error))
        require_options_round_trip(&options, &error);
    else
        require_reason(error.text);
    if (is_read && !query_check(&query, (const char *const[]){"event", "host...", "limit", NULL}, &error))
        require_reason(error.text);
    options_free(&options);
    query_free(&query);
}

static enum http_status frame_in_pieces(const char *data, size_t size, size_t piece, struct framing *framing)
{
    struct error error = {0};
    enum http_status status = HTTP_200_OK;
    char *bytes = copy_bytes(data, size);
    for (size_t at = 0; at < size && status == HTTP_200_OK; at += piece) {
        size_t length = size - at < piece ? size - at : piece;
        if (!framing_skip(framing, length))
            status = framing_feed(framing, bytes + at, length, 1000, &error);
    }
    free(bytes);
    if (status != HTTP_200_OK)
        require_reason(error.text);
    return status;
}

static void try_framing(const char *data, size_t size)
{
    struct framing whole = {0}, cut = {0};
    enum http_status status = frame_in_pieces(data, size, size, &whole);
    INVARIANT(frame_in_pieces(data, size, 1 + size % 7, &cut) == status);
    INVARIANT(status != HTTP_200_OK || (whole.part == cut.part && whole.to_skip == cut.to_skip));
}

void fuzz_one(const char *data, size_t size)
{
    try_query(data, size);
    try_framing(data, size);
}

void fuzz_seeds(void)
{
    static const char *const texts[] = {
        "name=%E7%8E%8B%E8%8A%B3&account=007&status=flagged&limit=50&lang=zh-Hant&cursor=",
        "event=Spring+Cup&from=2027-03-01T00:00:00%2B08:00&to=2027-04-01T00:00:00.5Z&allow_held=true&lang=zh-Hans",
        ("event=a&host=" SIMULATED_HOST_KEY "&accept=aborted,false_win&rules=base%3D2,cap%3D5&from=2027-03-01"),
        ("event=a&supersedes=" SIMULATED_HOST_KEY "&roster=[{\"account\":\"007\",\"keys\":[\"" SIMULATED_HOST_KEY
         "\"]}]"),
        "POST /v1/games HTTP/1.1\r\nAccept-Language: zh-TW\r\nContent-Length: 2\r\n\r\n{}GET / HTTP/1.1\r\n\r\n",
        "POST /v1/verify HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2;a=b\r\n{}\r\n0\r\nTrailer: x\r\n\r\n",
    };
    add_text_seeds(texts, COUNT_OF(texts));
}
