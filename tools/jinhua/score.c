#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "commands.h"
#include "common/inputs.h"
#include "record/source.h"
#include "render/score_request.h"
#include "render/win.h"
#include "words/vocabulary.h"

enum { SCORE_REQUEST_MAX = 64 << 10 };

static bool parse_score_request(const char *text, size_t length, struct score_request *asked, struct error *error)
{
    struct json_value *ask = json_parse(text, length, error);
    bool parsed = ask && score_request_from_json(ask, asked, error);
    json_free(ask);
    return parsed;
}

static bool add_answer(struct buffer *out, const struct score_request *asked, bool explained)
{
    struct json_writer json = json_begin(out);
    bool wins = json_put_answer(&json, NULL, asked, explained);
    json_finish(&json);
    buffer_add_text(out, "\n");
    return wins;
}

struct batch {
    struct call *call;
    uint64_t line;
    bool some_refused;
    struct buffer out;
};

/* A refused line still gets its line of output, so that answers and questions stay in step. */
static void answer_line(struct batch *batch, const char *text, size_t length)
{
    struct error *error = &batch->call->error;
    struct score_request asked;
    batch->line++;
    if (strspn(text, " \t\r") >= length)
        return;
    if (parse_score_request(text, length, &asked, error)) {
        add_answer(&batch->out, &asked, call_has(batch->call, "json"));
        return;
    }
    error_prefix(error, "line %llu", (unsigned long long)batch->line);
    struct json_writer json = json_begin(&batch->out);
    json_open_object(&json, NULL);
    json_put_text(&json, "error", error->text);
    json_close_object(&json);
    json_finish(&json);
    buffer_add_text(&batch->out, "\n");
    batch->some_refused = true;
    call_refuse(batch->call);
}

/* Answers what has come before reading on, so that a program can ask one question at a time through a pipe. */
static void answer_whole_lines(struct batch *batch, struct buffer *text)
{
    size_t done = 0;
    for (const char *feed; (feed = memchr(buffer_text(text) + done, '\n', text->length - done));) {
        answer_line(batch, text->data + done, (size_t)(feed - text->data) - done);
        done = (size_t)(feed - text->data) + 1;
    }
    buffer_drop_front(text, done);
    print_and_free(&batch->out);
    fflush(stdout);
}

static int run_batch(struct call *call)
{
    struct batch batch = {.call = call};
    struct buffer text = {0};
    struct source *source = source_new();
    bool opened = source_open_file(source, call->operand_count ? call->operands[0] : "-", &call->error);
    enum source_status status = opened ? SOURCE_MORE : SOURCE_UNREADABLE;
    while (status == SOURCE_MORE && text.length <= SCORE_REQUEST_MAX) {
        status = source_read(source, &text, SCORE_REQUEST_MAX, &call->error);
        if (status == SOURCE_END)
            buffer_add_text(&text, "\n");
        if (status == SOURCE_MORE || status == SOURCE_END)
            answer_whole_lines(&batch, &text);
    }
    if (status == SOURCE_MORE)
        error_set(&call->error, "line %llu is longer than %d bytes", (unsigned long long)batch.line + 1,
                  SCORE_REQUEST_MAX);
    source_free(source);
    buffer_free(&text);
    if (status != SOURCE_END)
        return call_refuse(call);
    return batch.some_refused ? EXIT_NOT_PASSED : EXIT_PASSED;
}

static void put_circumstances(struct json_writer *json, const struct call *call)
{
    static const struct {
        const char *option;
        enum pattern flag;
        bool self_draw;
    } flags[] = {{"kong-bloom", PATTERN_KONG_BLOOM, true},
                 {"sea-moon", PATTERN_SEA_MOON, true},
                 {"heavenly", PATTERN_HEAVENLY, true},
                 {"earthly", PATTERN_EARTHLY, false}};
    enum win_by by = call_has(call, "self-draw") ? BY_SELF_DRAW : BY_DISCARD;
    json_open_array(json, "flags");
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (!call_has(call, flags[i].option))
            continue;
        json_put_text(json, NULL, rule_table[flags[i].flag].name);
        by = flags[i].self_draw ? BY_SELF_DRAW : by;
    }
    json_close_array(json);
    json_put_text(json, "by", win_by_names[call_has(call, "robbed-kong") ? BY_ROBBED_KONG : by]);
    if (call_has(call, "dealer"))
        json_put_bool(json, "dealer", true);
}

/* The options become the JSON that --batch reads, so that both are checked alike. */
static bool score_request_from_options(struct call *call, struct score_request *asked)
{
    if (call_has(call, "self-draw") && call_has(call, "robbed-kong"))
        return fail(&call->error, "--self-draw and --robbed-kong exclude each other");
    struct buffer hand = {0};
    for (int i = 0; i < call->operand_count; i++)
        buffer_add_text(&hand, call->operands[i]);
    struct buffer ask = {0};
    struct json_writer json = json_begin(&ask);
    json_open_object(&json, NULL);
    json_put_text(&json, "wild", call_value(call, "wild"));
    json_put_text(&json, "win", call_value(call, "win"));
    json_put_text(&json, "hand", hand.data);
    json_open_array(&json, "melds");
    for (size_t i = 0; call_value_at(call, "meld", i); i++)
        json_put_text(&json, NULL, call_value_at(call, "meld", i));
    json_close_array(&json);
    put_circumstances(&json, call);
    json_close_object(&json);
    json_finish(&json);
    bool parsed = parse_score_request(ask.data, ask.length, asked, &call->error);
    buffer_free(&ask);
    buffer_free(&hand);
    if (!parsed || !call_rules(call, &asked->rules))
        return false;
    return score_request_can_occur(asked, &call->error);
}

static void say_why_not(struct buffer *out, const struct wording *wording, const struct score_request *asked)
{
    const struct win *win = &asked->win;
    enum no_win reason = why_no_win(asked);
    if (reason == NO_WIN_TOO_FEW_DOUBLES)
        say(out, wording, "No win: the hand's doubles are %d, and the house rule min_doubles asks for %d.\n",
            hand_doubles(win, &asked->rules), asked->rules.value[RULE_MIN_DOUBLES]);
    else if (reason == NO_WIN_DISCARDED_WILDCARD)
        say(out, wording, "No win: a discarded wildcard cannot be claimed, unless the house rule win_on_wild is 1.\n");
    else
        say(out, wording, "No win. %s\n", translate(wording, finding_table[FINDING_FALSE_WIN].rule));
    tile_t waits[KIND_COUNT];
    int count = hand_waits(win, &asked->rules, waits);
    if (!count) {
        say(out, wording, "No other tile would win either.\n");
        return;
    }
    say(out, wording, "These would win: ");
    say_tiles(out, wording, waits, count);
    buffer_add_text(out, "\n");
}

static bool say_answer(struct buffer *out, const struct wording *wording, const struct score_request *asked)
{
    struct score score;
    if (!hand_score(&asked->win, &asked->rules, &score, NULL)) {
        say_why_not(out, wording, asked);
        return false;
    }
    say(out, wording, "Wins %lld points %s (doubles: %d)\n", (long long)score.points,
        win_by_title(wording, asked->win.by), score.doubles);
    say_win(out, wording, "  ", &asked->win, &asked->rules);
    return true;
}

static bool batch_stands_alone(struct call *call)
{
    return (!call_other_option(call, (const char *[]){"batch", "json", NULL}) && call->operand_count <= 1) ||
           fail(&call->error, "--batch takes each hand and its rules from its own line of one file");
}

static int run_score(struct call *call)
{
    if (call_has(call, "batch"))
        return batch_stands_alone(call) ? run_batch(call) : call_refuse(call);
    struct score_request asked;
    if (!score_request_from_options(call, &asked))
        return call_refuse(call);
    struct buffer out = {0};
    bool wins = call_has(call, "json") ? add_answer(&out, &asked, true) : say_answer(&out, call->wording, &asked);
    print_and_free(&out);
    return wins ? EXIT_PASSED : EXIT_NOT_PASSED;
}

const struct command score_command = {
    .name = "score",
    .operands = "HAND",
    .most_operands = ANY_NUMBER,
    .summary = PHRASE("give a hand's value and best reading, or say why it does not win"),
    .description = PHRASE(
        "HAND is the held tiles without the melds and the winning tile, such as 123m456p789s1155z:\n"
        "m is 萬, p 筒, s 索, and 1z to 7z are 東南西北白發中. Write the physical tiles, wildcards too.\n"
        "With --batch, each line of standard input or of one file is a question in JSON:\n"
        "  {\"wild\": \"9s\", \"hand\": \"123456m55789p23s\", \"melds\": [], \"win\": \"4s\", \"by\": \"discard\"}"),
    .example = "jinhua score --wild 9s --win 5p --self-draw 123456m789p2349s",
    .options =
        (const struct option_spec[]){
            {"wild", "TILE", PHRASE("the hand's wildcard")},
            {"win", "TILE", PHRASE("the winning tile")},
            {"meld", "TILES", PHRASE("a chow, pong or kong, such as 111z"), .repeats = true},
            {"self-draw", NULL, PHRASE("the winning tile was drawn, not discarded")},
            {"robbed-kong", NULL, PHRASE("it was robbed from an added kong")},
            {"kong-bloom", NULL, PHRASE("it was drawn as a kong's replacement")},
            {"sea-moon", NULL, PHRASE("it was drawn from the wall's last tiles")},
            {"heavenly", NULL, PHRASE("the dealer won on the dealt tiles")},
            {"earthly", NULL, PHRASE("the other seat won on the first discard")},
            {"dealer", NULL, PHRASE("the winner is the dealer, which the house rule dealer_doubles pays for")},
            RULE_OPTION,
            {"json", NULL, PHRASE("write JSON, with the reading and the sum")},
            {"batch", NULL, PHRASE("read JSON Lines, and write one answer for each")},
            {0},
        },
    .run = run_score,
};
