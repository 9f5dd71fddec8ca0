#include "attest/collection.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "standings/admission.h"

void collection_open(struct collection *collection, const struct wording *wording, bool may_replace,
                     bool are_accounts_distinct)
{
    *collection = (struct collection){.wording = wording, .table.alignment = "lllllrllrll"};
    collection->json = json_begin(&collection->body);
    json_open_object(&collection->json, NULL);
    if (may_replace)
        json_put_bool(&collection->json, "replace", true);
    if (are_accounts_distinct)
        json_put_bool(&collection->json, "distinct_accounts", true);
    json_open_array(&collection->json, "results");
}

static void say_outcome(struct buffer *out, const struct wording *wording, const struct result *result)
{
    if (result_is_bye(result))
        say(out, wording, "Bye");
    else if (result->forfeiters == BOTH_SEATS)
        say(out, wording, "Double forfeit");
    else if (result->forfeiters)
        say(out, wording, "%s forfeited", result->players[result->forfeiters >> 1].account);
    else if (result->is_forfeit)
        say(out, wording, "Forfeit");
}

static void add_remarks(struct columns *table, const struct wording *wording, const struct result *result)
{
    struct buffer text = {0};
    char round[sizeof "-2147483648"];
    snprintf(round, sizeof round, "%d", result->round);
    if (result->round)
        say(&text, wording, "Round %s", round);
    columns_add(table, buffer_text(&text));
    buffer_clear(&text);
    say_outcome(&text, wording, result);
    columns_add(table, buffer_text(&text));
    buffer_free(&text);
}

static void add_row(struct columns *table, const struct result *result)
{
    columns_add(table, result->label.event);
    columns_add(table, result->label.id);
    columns_add(table, result->label.started);
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        columns_add(table, result->players[seat].account);
        columns_add(table, result->players[seat].name);
        if (seat < seats_taken(result->players))
            columns_add_integer(table, result->points[seat]);
        else
            columns_add(table, "");
    }
}

bool collection_add(struct collection *collection, const struct result *result, struct error *error)
{
    if (collection->count == RESULTS_MAX)
        return fail(error, "at most %d results can be entered at once", RESULTS_MAX);
    struct buffer name = {0};
    buffer_printf(&name, "%d %s\n%s", result->round, result->label.event, result->label.id);
    collection->names = grow(collection->names, &collection->capacity, collection->count + 1, sizeof(char *));
    collection->names[collection->count++] = buffer_take(&name);
    json_open_object(&collection->json, NULL);
    json_put_result_members(&collection->json, result);
    json_close_object(&collection->json);
    add_row(&collection->table, result);
    add_remarks(&collection->table, collection->wording, result);
    return true;
}

void collection_close(struct collection *collection, struct buffer *table)
{
    json_close_array(&collection->json);
    json_close_object(&collection->json);
    json_finish(&collection->json);
    buffer_add_text(&collection->body, "\n");
    columns_finish(&collection->table, table);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool collection_check(struct collection *collection, struct error *error)
{
    if (!collection->count)
        return fail(error, "the input has no result");
    char **names = collection->names;
    qsort(names, collection->count, sizeof *names, compare_names);
    for (size_t i = 1; i < collection->count; i++)
        if (strcmp(names[i - 1], names[i]) == 0)
            return fail(error, "two results have the id \"%s\"; nothing was entered",
                        printable(strchr(names[i], '\n') + 1).text);
    return true;
}

bool collection_check_alone(const struct collection *collection, struct error *error)
{
    struct admission admission = {0};
    struct json_value *document = json_parse(collection->body.data, collection->body.length, error);
    bool is_sound = document && admission_read(document, &admission, error);
    for (size_t next = 0; is_sound && next < admission.count;)
        next = admission_judge(&admission, next, &(struct evidence){0}, 0);
    for (size_t i = 0; is_sound && i < admission.count; i++)
        is_sound = proposal_check(&admission.proposals[i], error);
    admission_free(&admission);
    json_free(document);
    return is_sound;
}

void collection_free(struct collection *collection)
{
    for (size_t i = 0; i < collection->count; i++)
        free(collection->names[i]);
    free(collection->names);
    buffer_free(&collection->body);
}
