#include "audit/fit/fit.h"

#include <string.h>

#include "audit/keyed.h"
#include "base/hex.h"
#include "commands.h"
#include "common/inputs.h"
#include "common/progress.h"
#include "record/pack.h"
#include "record/writer.h"
#include "render/columns.h"
#include "render/finding.h"

struct run {
    struct call *call;
    const char *path;
    struct progress progress;
    int status;
    struct observed body;
    struct keyed ids; /* of each game, in the body's order, by a hash of its record */
};

static void complain(struct run *run, int status)
{
    progress_hide(&run->progress);
    call_refuse(run->call);
    run->status = status > run->status ? status : run->status;
}

/* Exports may overlap, and a wrong payment that was counted twice could pass for a rule. */
static void add_game(struct run *run, const struct record *record)
{
    enum { SHORT_HASH = 16 };
    uint8_t hash[HASH_SIZE];
    record_hash_packed(record, hash);
    const char *id = record->header.id;
    stpcpy(keyed_get(&run->ids, hex_of(hash, SHORT_HASH).text, strlen(id) + 1), id);
    if (run->ids.count > run->body.game_count)
        observed_add(&run->body, record);
}

static bool take_record(void *context, const struct read_item *item)
{
    struct run *run = context;
    if (item->problem) {
        struct buffer text = {0};
        say_malformed(&text, run->call->wording, item);
        error_set(&run->call->error, "%s: %s", printable(run->path).text, text.data);
        buffer_free(&text);
        complain(run, EXIT_NOT_PASSED);
        return true;
    }
    add_game(run, item->record);
    progress_show(&run->progress, run->call->wording, run->body.game_count);
    return true;
}

static void read_paths(struct run *run)
{
    struct path_list list = {0};
    paths_from_operands(run->call, &list);
    struct source *source = source_new();
    struct error *error = &run->call->error;
    for (size_t i = 0; i < list.count; i++) {
        run->path = list.paths[i];
        bool is_read = source_open_file(source, run->path, error);
        if (is_read)
            is_read =
                records_read(source, &(struct read_job){.sink = take_record, .context = run}, error) != READ_UNREADABLE;
        if (!is_read)
            complain(run, EXIT_CANNOT_RUN);
    }
    source_free(source);
    path_list_free(&list);
}

static bool is_given(const struct fit *fit, int rule)
{
    return fit->rules.given >> rule & 1;
}

static void put_alternative(struct json_writer *json, const char *instead_of, struct rule_setting setting)
{
    json_open_object(json, NULL);
    if (instead_of)
        json_put_text(json, "instead_of", instead_of);
    json_open_object(json, "rules");
    json_put_integer(json, rule_table[setting.rule].name, setting.value);
    json_close_object(json);
    json_close_object(json);
}

static void put_alternatives(struct json_writer *json, const struct fit *fit)
{
    json_open_array(json, "alternatives");
    for (int rule = 0; rule < RULE_COUNT; rule++)
        for (int i = 0; i < fit->fitted[rule].equal_count; i++)
            put_alternative(json, rule_table[rule].name, fit->fitted[rule].equals[i]);
    if (fit->possible_min_doubles)
        put_alternative(json, NULL,
                        (struct rule_setting){.rule = RULE_MIN_DOUBLES, .value = fit->possible_min_doubles});
    json_close_array(json);
}

static void put_finding(struct json_writer *json, const struct unexplained *finding)
{
    json_open_object(json, NULL);
    json_put_text(json, "code", finding_table[finding->code].name);
    if (finding->hand)
        json_put_integer(json, "hand", finding->hand);
    if (finding->has_payment) {
        json_put_integer(json, "paid", finding->paid);
        json_put_integer(json, "due", finding->due);
    }
    json_close_object(json);
}

static void put_unexplained(struct json_writer *json, const struct run *run, const struct fit *fit)
{
    json_open_array(json, "unexplained");
    for (size_t i = 0; i < fit->unexplained_count;) {
        uint32_t game = fit->unexplained[i].game;
        json_open_object(json, NULL);
        json_put_text(json, "id", run->ids.items[game].value);
        json_open_array(json, "findings");
        for (; i < fit->unexplained_count && fit->unexplained[i].game == game; i++)
            put_finding(json, &fit->unexplained[i]);
        json_close_array(json);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_json(struct buffer *out, const struct run *run, const struct fit *fit)
{
    struct json_writer json = json_begin(out);
    json_open_object(&json, NULL);
    json_put_rules(&json, "rules", &fit->rules);
    json_open_object(&json, "explains");
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (is_given(fit, rule))
            json_put_integer(&json, rule_table[rule].name, fit->fitted[rule].explains);
    json_close_object(&json);
    put_alternatives(&json, fit);
    json_put_integer(&json, "games", run->body.game_count);
    json_put_integer(&json, "hands", fit->hands);
    json_put_integer(&json, "explained", fit->explained);
    put_unexplained(&json, run, fit);
    json_close_object(&json);
    json_finish(&json);
    buffer_add_text(out, "\n");
}

static void say_rules(struct buffer *out, const struct wording *wording, const struct fit *fit)
{
    struct columns table = {.alignment = "lrrl"};
    columns_add(&table, translate(wording, "house rule"));
    columns_add(&table, translate(wording, "value"));
    columns_add(&table, translate(wording, "hands that need it"));
    columns_add(&table, "");
    const char *space = "";
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        if (!is_given(fit, rule))
            continue;
        buffer_printf(out, "%s--rule %s=%d", space, rule_table[rule].name, fit->rules.value[rule]);
        space = " ";
        columns_add(&table, rule_table[rule].name);
        columns_add_integer(&table, fit->rules.value[rule]);
        columns_add_integer(&table, fit->fitted[rule].explains);
        columns_add(&table, translate(wording, rule_table[rule].title));
    }
    buffer_add_text(out, "\n\n");
    columns_finish(&table, out);
}

static void say_alternatives(struct buffer *out, const struct wording *wording, const struct fit *fit)
{
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        const struct fitted_rule *fitted = &fit->fitted[rule];
        for (const struct rule_setting *equal = fitted->equals; equal < fitted->equals + fitted->equal_count; equal++)
            say(out, wording, "%s=%d fits equally well in place of %s=%d.\n", rule_table[equal->rule].name,
                equal->value, rule_table[rule].name, fit->rules.value[rule]);
    }
    if (fit->possible_min_doubles)
        say(out, wording, "min_doubles=%d fits equally well: no hand needs it, but no win has fewer doubles.\n",
            fit->possible_min_doubles);
}

static void say_unexplained(struct buffer *out, const struct run *run, const struct fit *fit)
{
    const struct wording *wording = run->call->wording;
    if (fit->unexplained_count)
        say(out, wording, "\nThe games that these rules do not explain:\n");
    for (size_t i = 0; i < fit->unexplained_count; i++) {
        const struct unexplained *finding = &fit->unexplained[i];
        buffer_printf(out, "  %s  ", printable(run->ids.items[finding->game].value).text);
        if (finding->hand)
            say(out, wording, "Hand %d: ", finding->hand);
        if (finding->has_payment)
            say(out, wording, "the winner was paid %lld, but %lld was due", (long long)finding->paid,
                (long long)finding->due);
        else
            say(out, wording, "%s", translate(wording, finding_table[finding->code].rule));
        buffer_printf(out, " [%s]\n", finding_table[finding->code].name);
    }
}

static void write_text(struct buffer *out, const struct run *run, const struct fit *fit)
{
    const struct wording *wording = run->call->wording;
    if (fit->rules.given)
        say_rules(out, wording, fit);
    else
        say(out, wording, "The standard rules fit best.\n");
    say(out, wording, "\nHands explained: %lld of %lld. Games: %llu.\n", (long long)fit->explained,
        (long long)fit->hands, (unsigned long long)run->body.game_count);
    say_alternatives(out, wording, fit);
    say_unexplained(out, run, fit);
}

static void print_fit(const struct run *run)
{
    struct fit fit;
    struct buffer out = {0};
    fit_rules(&run->body, &fit);
    (call_has(run->call, "json") ? write_json : write_text)(&out, run, &fit);
    print_and_free(&out);
    fit_free(&fit);
}

static int run_fit(struct call *call)
{
    struct run run = {.call = call};
    read_paths(&run);
    progress_hide(&run.progress);
    if (run.body.game_count) {
        print_fit(&run);
    } else {
        error_set(&call->error, "the input has no record; a server's rows go through jinhua import first");
        complain(&run, EXIT_NOT_PASSED);
    }
    keyed_free(&run.ids, NULL);
    observed_free(&run.body);
    return run.status;
}

const struct command fit_command = {
    .name = "fit",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = PHRASE("find the house rules that games were really played by"),
    .description = PHRASE("Prints the fewest rules that explain the most hands, ready for --rule, and lists the games\n"
                          "that they do not explain. It reads records of any form, and goes by their play alone:\n"
                          "it ignores the rules that they declare, and checks no signature."),
    .example = "jinhua import --tiles tiles.json rows.jsonl.zst | jinhua fit -",
    .options =
        (const struct option_spec[]){
            {"json", NULL, PHRASE("write one JSON object")},
            {0},
        },
    .run = run_fit,
};
