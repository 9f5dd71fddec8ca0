/* A record or an entry reads the same from a parsed message as from its text, and is refused in the same words. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "record/reader.h"
#include "record/writer.h"
#include "support.h"

#define HEAD "{'format':'jinhua/1','id':'t','started':'2027-03-01T20:00:00Z','hands':2,'host':{'name':'h'},"
#define PLAYERS "'players':[{'name':'王芳','account':'1'},{'name':'b','account':'2'}],"

/* A NULL problem means that it is well formed. */
static const struct example {
    const char *json, *problem;
    bool is_entry;
} examples[] = {
    {.json = HEAD PLAYERS "'rules':{'base':2},'note':null,'log':[]}"},
    {.json = HEAD PLAYERS "'rules':{'base':true},'log':[]}", .problem = "rules.base: expected a number"},
    {.json = HEAD "'players':[],'log':[]}", .problem = "players: expected exactly two"},
    {.json = HEAD PLAYERS "'log':[{'act':'dance'}]}", .problem = "log[0].act: unknown act"},
    {.json = "{'act':'chow','seat':1,'tile':'3m','tiles':['1m','2m'],'t':7}", .is_entry = true},
    {.json = "{'act':'discard','seat':1.5,'tile':'1m'}", .problem = "seat: ", .is_entry = true},
    {.json = "{'act':'chow','seat':1,'tiles':[['1m'],{}]}", .problem = "tiles: expected a string", .is_entry = true},
    {.json = "{'act':'end','points':[0,0]}", .problem = "\"secret\" is missing", .is_entry = true},
};

/* Gives what was read as JSON again, or else the error. `tree` is NULL to read the text. */
static char *read_back(const char *text, const struct json_value *tree, bool is_entry)
{
    struct error error = {0};
    struct record record = {0};
    struct entry entry = {0};
    bool is_read = false;
    if (is_entry)
        is_read = tree ? entry_from_json(tree, &entry, &error) : entry_parse(text, strlen(text), &entry, &error);
    else
        is_read = tree ? record_from_json(tree, &record, &error) : record_parse(text, strlen(text), &record, &error);
    if (!is_read)
        return copy_text(error.text);
    struct buffer out = {0};
    struct json_writer json = json_begin(&out);
    if (is_entry)
        json_put_entry(&json, NULL, &entry, FORM_FULL);
    else
        json_put_record(&json, NULL, &record);
    json_finish(&json);
    record_free(&record);
    return buffer_take(&out);
}

START_TEST(a_tree_reads_as_its_text_does)
{
    const struct example *example = &examples[_i];
    char *text = copy_text(example->json);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    struct json_value *tree = json_parse(text, strlen(text), &(struct error){0});
    ck_assert_ptr_nonnull(tree);
    char *from_tree = read_back(text, tree, example->is_entry), *from_text = read_back(text, NULL, example->is_entry);
    ck_assert_str_eq(from_tree, from_text);
    ck_assert_msg(example->problem ? strstr(from_tree, example->problem) != NULL : *from_tree == '{', "%s", from_tree);
    free(from_tree);
    free(from_text);
    json_free(tree);
    free(text);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_tree_reads_as_its_text_does, 0, COUNT_OF(examples));
}
