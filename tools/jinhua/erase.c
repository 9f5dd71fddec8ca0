#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "client/client.h"
#include "client/replies.h"
#include "commands.h"
#include "ledger/leaf.h"

struct erase {
    struct call *call;
    struct client *client;
    struct json_value *preview;
    const char *tables; /* what becomes of those that --withdraw does not name; NULL until it is decided */
};

static void put_repeated(struct json_writer *json, const struct call *call, const char *name)
{
    json_open_array(json, name);
    for (size_t i = 0; call_value_at(call, name, i); i++)
        json_put_text(json, NULL, call_value_at(call, name, i));
    json_close_array(json);
}

/* NULL on failure. */
static struct json_value *send_erasure(const struct erase *erase, bool is_confirmed)
{
    struct call *call = erase->call;
    struct buffer body = {0};
    struct json_writer json = json_begin(&body);
    json_open_object(&json, NULL);
    json_put_text(&json, "account", call_value(call, "account"));
    json_put_text(&json, "reason", call_value(call, "reason"));
    put_repeated(&json, call, "host");
    put_repeated(&json, call, "withdraw");
    json_put_text(&json, "tables", erase->tables);
    json_put_bool(&json, "confirm", is_confirmed);
    json_put_bool(&json, "sweep", !call_has(call, "no-sweep"));
    json_close_object(&json);
    json_finish(&json);
    struct client_request request = {
        .target = "/v1/erasures", .body = body.data, .body_length = body.length, .is_repeatable = true};
    struct json_value *answer = client_ask(erase->client, &request, &call->error);
    if (answer && !(json_member(answer, "tables") && json_member(answer, "names"))) {
        client_unexpected(erase->client, &call->error);
        json_free(answer);
        answer = NULL;
    }
    buffer_free(&body);
    return answer;
}

static long long count_of(const struct json_value *answer, const char *name)
{
    return integer_of(answer, name);
}

/* With --json, standard output has only the daemon's answer. */
static void show(const struct call *call, struct buffer *text)
{
    fputs(buffer_text(text), call_has(call, "json") ? stderr : stdout);
    fflush(stdout);
    buffer_free(text);
}

static void show_preview(const struct erase *erase)
{
    const struct wording *wording = erase->call->wording;
    const struct json_value *preview = erase->preview;
    const struct json_value *names = json_member(preview, "names");
    const struct json_value *tables = json_member(preview, "tables");
    struct buffer out = {0};
    say(&out, wording, "Erasing the account %s removes, for good:\n",
        printable(call_value(erase->call, "account")).text);
    for (size_t i = 0; i < names->count; i++)
        say(&out, wording, "  the name %s\n", printable(spelling_of(&names->items[i])).text);
    say(&out, wording,
        "  games: %lld\n  mentions in results and rulings: %lld\n  private notes: %lld\n  places on rosters: %lld\n",
        count_of(preview, "games"), count_of(preview, "entries"), count_of(preview, "notes"),
        count_of(preview, "rosters"));
    if (count_of(preview, "named_in_ids"))
        say(&out, wording, "Games whose id or event mentions the player: %lld. The ledger must keep that text.\n",
            count_of(preview, "named_in_ids"));
    for (const struct json_value *table = tables->items; table < tables->items + tables->count; table++)
        say(&out, wording, "The certified table %s of %s names the player.\n", printable(text_of(table, "id")).text,
            printable(text_of(table, "event")).text);
    show(erase->call, &out);
}

/* The answer is empty if there is no input. */
static void ask(const struct call *call, struct buffer *question, char *line, int size)
{
    show(call, question);
    if (!fgets(line, size, stdin))
        *line = '\0';
    line[strcspn(line, "\r\n")] = '\0';
}

static bool needs_choice(const struct erase *erase)
{
    const struct json_value *tables = json_member(erase->preview, "tables");
    for (size_t i = 0; !erase->tables && i < tables->count; i++)
        if (!is_true(&tables->items[i], "withdrawn"))
            return true;
    return false;
}

static bool is_confirmed(struct erase *erase)
{
    struct call *call = erase->call;
    struct buffer question = {0};
    char line[64];
    if (call_has(call, "yes"))
        return !needs_choice(erase) ||
               fail(&call->error, "nothing was erased; give --keep-tables or --withdraw-tables");
    if (needs_choice(erase)) {
        say(&question, call->wording, "A table that is kept goes on naming the player. Type keep or withdraw: ");
        ask(call, &question, line, sizeof line);
        if (strcmp(line, "keep") != 0 && strcmp(line, "withdraw") != 0)
            return fail(&call->error, "nothing was erased; give --keep-tables or --withdraw-tables");
        erase->tables = strcmp(line, "keep") == 0 ? "keep" : "withdraw";
    }
    say(&question, call->wording, "Type yes to erase: ");
    ask(call, &question, line, sizeof line);
    return strcmp(line, "yes") == 0 || strcmp(line, "y") == 0 ||
           fail(&call->error, "nothing was erased; confirm it, or give --yes");
}

static void show_outcome(const struct call *call, const struct json_value *answer)
{
    const struct json_value *tables = json_member(answer, "tables");
    struct buffer out = {0};
    if (json_member(answer, "alias"))
        say(&out, call->wording, "Erased. Tables now list the player as %s.\n",
            printable(text_of(answer, "alias")).text);
    else
        say(&out, call->wording, "There was nothing to erase.\n");
    for (const struct json_value *table = tables->items; table < tables->items + tables->count; table++) {
        if (is_true(table, "withdrawn"))
            say(&out, call->wording, "Withdrawn: table %s\n", printable(text_of(table, "id")).text);
        else
            say(&out, call->wording, "Kept, with the player's name: table %s\n", printable(text_of(table, "id")).text);
    }
    if (!is_true(answer, "swept"))
        say(&out, call->wording,
            "The old bytes are still in the database's free space. On SQLite, erase once more without --no-sweep.\n"
            "On PostgreSQL, run ANALYZE, then VACUUM FULL, then CHECKPOINT, and let the archived WAL expire.\n");
    show(call, &out);
}

static bool erase_account(struct erase *erase)
{
    erase->preview = send_erasure(erase, false);
    if (!erase->preview)
        return false;
    show_preview(erase);
    bool is_dry = call_has(erase->call, "dry-run");
    struct json_value *answer = !is_dry && is_confirmed(erase) ? send_erasure(erase, true) : NULL;
    bool is_done = is_dry || answer;
    if (answer)
        show_outcome(erase->call, answer);
    if (is_done && call_has(erase->call, "json"))
        print_json_line(answer ? answer : erase->preview);
    json_free(answer);
    return is_done;
}

static bool read_options(struct erase *erase)
{
    struct call *call = erase->call;
    for (size_t i = 0; i < call->given_count; i++) {
        const char *value = call->given[i].value;
        if (!reason_check(value, strlen(value), &call->error))
            return fail_at(&call->error, "--%s", call->given[i].spec->name);
    }
    if (call_has(call, "keep-tables") && call_has(call, "withdraw-tables"))
        return fail(&call->error, "nothing was erased; give --keep-tables or --withdraw-tables");
    if (call_has(call, "keep-tables"))
        erase->tables = "keep";
    if (call_has(call, "withdraw-tables"))
        erase->tables = "withdraw";
    return true;
}

static int run_erase(struct call *call)
{
    struct erase erase = {.call = call};
    erase.client = read_options(&erase) ? client_open(call) : NULL;
    if (!erase.client)
        return call_refuse(call);
    bool is_done = erase_account(&erase);
    json_free(erase.preview);
    client_close(erase.client);
    return is_done ? EXIT_PASSED : call_refuse(call);
}

const struct command erase_command = {
    .name = "erase",
    .summary = PHRASE("erase a player's data from the daemon"),
    .description =
        PHRASE("Needs the admin token. It shows what it will remove, and asks. Opponents keep their points.\n"
               "If it is cut off, run it again."),
    .example = "jinhua erase --account 10007 --reason \"Request 2027-0412\"",
    .options =
        (const struct option_spec[]){
            {"account", "ACCOUNT", PHRASE("the account to erase"), .required = true},
            {"reason", "TEXT", PHRASE("why, such as a ticket's number; only the admin can read it"), .required = true},
            {"host", "KEY", PHRASE("whose account it is, if several hosts have such a one"), .repeats = true},
            {"keep-tables", NULL, PHRASE("keep the certified tables that name the player")},
            {"withdraw-tables", NULL, PHRASE("withdraw them, and erase their files")},
            {"withdraw", "ID", PHRASE("withdraw this one of them"), .repeats = true},
            {"yes", NULL, PHRASE("erase without asking")},
            {"dry-run", NULL, PHRASE("only show what would be erased")},
            {"no-sweep", NULL, PHRASE("leave clearing the free space to a later erasure")},
            {"json", NULL, PHRASE("write the daemon's answer, with receipts")},
            SERVER_OPTIONS,
            {0},
        },
    .run = run_erase,
};
