/* Tile notation, and questions to the scorer. */
#include <string.h>

#include "fuzz.h"
#include "render/score_request.h"
#include "render/win.h"
#include "rules/notation.h"

static void try_notation(const char *text, size_t size)
{
    tile_t list[HAND_MAX], again[HAND_MAX];
    const char *fault = NULL;
    int count = notation_parse(text, list, HAND_MAX, &fault);
    if (count < 0) {
        INVARIANT(fault >= text && fault <= text + size);
        return;
    }
    INVARIANT(notation_parse(notation_of_list(list, count).text, again, HAND_MAX, &fault) == count);
    INVARIANT(memcmp(list, again, (size_t)count) == 0);
}

static void answer(const struct score_request *asked, const struct wording *wording)
{
    struct buffer out = {0};
    struct json_writer json = json_begin(&out);
    bool wins = json_put_answer(&json, NULL, asked, true);
    json_finish(&json);
    require_json(&out);
    INVARIANT(wins == hand_wins(&asked->win, &asked->rules));
    if (wins) {
        buffer_clear(&out);
        say_win(&out, wording, "", &asked->win, &asked->rules);
        require_reason(buffer_text(&out));
    }
    buffer_free(&out);
}

void fuzz_one(const char *data, size_t size)
{
    char *text = copy_bytes(data, size);
    try_notation(text, size);
    free(text);

    struct error error = {.wording = wording_for(size)};
    struct json_value *ask = json_parse(data, size, &error);
    struct score_request asked;
    if (ask && score_request_from_json(ask, &asked, &error))
        answer(&asked, error.wording);
    else
        require_reason(error.text);
    json_free(ask);
}

void fuzz_seeds(void)
{
    struct rows hands;
    rows_load(&hands, "hands");
    for (size_t i = 0; i < hands.count; i += 10) {
        struct json_value *row = must_parse(hands.lines[i]);
        struct buffer ask = {0};
        struct json_writer json = json_begin(&ask);
        json_put_value(&json, NULL, json_member(row, "ask"));
        json_finish(&json);
        add_seed(ask.data, ask.length);
        buffer_free(&ask);
        json_free(row);
    }
    rows_free(&hands);
    static const char *const notations[] = {"123456m55789p234s", "1M, 9P 19s 1234567z"};
    add_text_seeds(notations, COUNT_OF(notations));
}
