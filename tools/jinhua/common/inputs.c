#include "common/inputs.h"

#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/hex.h"
#include "base/memory.h"
#include "record/chain.h"
#include "record/reader.h"
#include "record/rules_json.h"
#include "render/finding.h"

bool call_rules(struct call *call, struct house_rules *rules)
{
    const char *text = NULL;
    for (size_t i = 0; (text = call_value_at(call, "rule", i)); i++)
        if (!rule_from_text(text, rules, &call->error))
            return fail_at(&call->error, "--%s", "rule");
    return true;
}

bool call_trust(struct call *call, struct trust *trust)
{
    const char *keys = NULL;
    for (size_t i = 0; (keys = call_value_at(call, "trust", i)); i++) {
        if (!trust_add_text(trust, keys, &call->error)) {
            trust_free(trust);
            return fail_at(&call->error, "--%s", "trust");
        }
    }
    return true;
}

bool status_passes(const struct call *call, enum status status)
{
    return status_is_sound(status) || (status == STATUS_CONSISTENT && call_has(call, "any-host"));
}

const char *path_list_add(struct path_list *list, const char *path)
{
    list->paths = grow(list->paths, &list->capacity, list->count + 1, sizeof *list->paths);
    list->paths[list->count] = copy_text(path);
    return list->paths[list->count++];
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Follows links, but never round a loop. Sockets and pipes in a folder hold no records, and could block for ever. */
static void add_folder(struct path_list *list, char *folder)
{
    FTS *walk = must_exist(fts_open((char *[]){folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_entries));
    for (FTSENT *entry; (entry = fts_read(walk));) {
        int kind = entry->fts_info;
        if (entry->fts_level > FTS_ROOTLEVEL && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (kind != FTS_D && kind != FTS_DP && kind != FTS_DC && kind != FTS_DEFAULT)
            path_list_add(list, entry->fts_path);
    }
    fts_close(walk);
}

void paths_from_operands(const struct call *call, struct path_list *list)
{
    for (int i = 0; i < call->operand_count; i++) {
        char *path = call->operands[i];
        struct stat status;
        if (strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
            add_folder(list, path);
        else
            path_list_add(list, path);
    }
}

void path_list_free(struct path_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
    *list = (struct path_list){0};
}

struct choice {
    struct call *call;
    const char *wanted; /* an id or a digest; NULL for any */
    const char *path;
    struct record *record;
    bool found, ambiguous;
    struct buffer malformed; /* the first problem that may be the wanted game's */
};

static struct hex digest_of(const struct record *record)
{
    uint8_t digest[HASH_SIZE];
    chain_digest(record, digest);
    return hex_of(digest, HASH_SIZE);
}

static bool is_wanted(const char *wanted, const struct record *record)
{
    return !wanted || strcmp(wanted, record->header.id) == 0 ||
           (strlen(wanted) == 2 * HASH_SIZE && strcasecmp(wanted, digest_of(record).text) == 0);
}

static bool refuse_second(struct choice *choice, const struct record *second)
{
    struct error *error = &choice->call->error;
    choice->ambiguous = true;
    if (strcmp(choice->record->header.id, second->header.id) != 0)
        return fail(error, "the input has several games, such as %s and %s; choose one with --game ID",
                    printable(choice->record->header.id).text, printable(second->header.id).text);
    return fail(error, "different games have the id %s; choose one with --game %s or --game %s",
                printable(second->header.id).text, digest_of(choice->record).text, digest_of(second).text);
}

static bool choose(void *context, const struct read_item *item)
{
    struct choice *choice = context;
    if (item->problem) {
        if (!choice->malformed.length && (!choice->wanted || !*item->id || strcmp(item->id, choice->wanted) == 0)) {
            say(&choice->malformed, choice->call->wording, "%s: ", printable(choice->path).text);
            say_malformed(&choice->malformed, choice->call->wording, item);
        }
        return true;
    }
    if (!is_wanted(choice->wanted, item->record))
        return true;
    if (choice->found)
        return strcmp(digest_of(choice->record).text, digest_of(item->record).text) == 0 ||
               refuse_second(choice, item->record);
    record_copy(choice->record, item->record);
    return choice->found = true;
}

static bool search_paths(struct choice *choice)
{
    struct path_list list = {0};
    paths_from_operands(choice->call, &list);
    struct source *source = source_new();
    struct error *error = &choice->call->error;
    bool searched = true;
    for (size_t i = 0; searched && i < list.count; i++) {
        choice->path = list.paths[i];
        searched =
            source_open_file(source, choice->path, error) &&
            records_read(source, &(struct read_job){.sink = choose, .context = choice}, error) != READ_UNREADABLE &&
            !choice->ambiguous;
    }
    source_free(source);
    path_list_free(&list);
    return searched;
}

int read_one_record(struct call *call, struct record *record)
{
    struct choice choice = {.call = call, .wanted = call_value(call, "game"), .record = record};
    *record = (struct record){0};
    bool searched = search_paths(&choice);
    if (searched && choice.malformed.length)
        error_set(&call->error, "%s", choice.malformed.data);
    else if (searched && choice.wanted)
        error_set(&call->error, "the input has no game %s", printable(choice.wanted).text);
    else if (searched)
        error_set(&call->error, "the input has no record");
    buffer_free(&choice.malformed);
    if (searched && choice.found)
        return EXIT_PASSED;
    record_free(record);
    call_refuse(call);
    return searched ? EXIT_NOT_PASSED : EXIT_CANNOT_RUN;
}
