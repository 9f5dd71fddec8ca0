#include "standings/directives.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int by_index(const void *a, const void *b)
{
    return compare_numbers(((const struct listed_directive *)a)->entry->index,
                           ((const struct listed_directive *)b)->entry->index);
}

static int compare_subjects(const struct directive *a, const struct directive *b)
{
    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    if (a->account && b->account)
        return strcmp(a->account, b->account);
    int order = strcmp(a->id ? a->id : "", b->id ? b->id : "");
    return order ? order : a->round - b->round;
}

static int by_subject_and_index(const void *first, const void *second)
{
    const struct directive_evidence *a = *(const struct directive_evidence *const *)first;
    const struct directive_evidence *b = *(const struct directive_evidence *const *)second;
    int order = compare_subjects(&a->directive, &b->directive);
    return order ? order : compare_numbers(a->index, b->index);
}

/* The latest directive of the same kind on the same subject, or NULL. */
static const struct directive_evidence *latest_like(const struct directives *directives, const struct directive *sought)
{
    size_t low = 0;
    for (size_t high = directives->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_subjects(&directives->by_subject[middle]->directive, sought) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    const struct directive_evidence *last = low ? directives->by_subject[low - 1] : NULL;
    return last && compare_subjects(&last->directive, sought) == 0 ? last : NULL;
}

struct listed_directive *directive_at(const struct directives *directives, uint64_t index)
{
    const struct listed_directive sought = {.entry = &(struct directive_evidence){.index = index}};
    return bsearch(&sought, directives->items, directives->count, sizeof sought, by_index);
}

static void find_states(struct directives *directives)
{
    for (struct listed_directive *one = directives->items; one < directives->items + directives->count; one++) {
        const struct directive *directive = &one->entry->directive;
        bool is_single = directive->kind == DIRECTIVE_DISQUALIFICATION || directive->kind == DIRECTIVE_ROUND;
        if (is_single && latest_like(directives, directive) != one->entry)
            one->state = DIRECTIVE_REPLACED;
        if (directive->kind != DIRECTIVE_WITHDRAWAL || directive->id)
            continue;
        struct listed_directive *withdrawn = directive_at(directives, directive->entry);
        if (withdrawn && withdrawn < one && withdrawn->entry->directive.kind != DIRECTIVE_WITHDRAWAL)
            withdrawn->state = DIRECTIVE_WITHDRAWN;
    }
}

static int by_beginning(const void *first, const void *second)
{
    const struct directive *a = *(const struct directive *const *)first;
    const struct directive *b = *(const struct directive *const *)second;
    int order = instant_compare(a->from, b->from);
    return order ? order : a->round - b->round;
}

static void list_rounds(struct directives *directives)
{
    directives->rounds = allocate(directives->count, sizeof(void *));
    for (const struct listed_directive *one = directives->items; one < directives->items + directives->count; one++)
        if (one->entry->directive.kind == DIRECTIVE_ROUND && one->state == DIRECTIVE_STANDS)
            directives->rounds[directives->round_count++] = &one->entry->directive;
    qsort(directives->rounds, directives->round_count, sizeof(void *), by_beginning);
}

struct directives directives_gather(const struct evidence *evidence, const char *event)
{
    struct directives all = {.items = allocate(evidence->directive_count, sizeof *all.items),
                             .by_subject = allocate(evidence->directive_count, sizeof(void *))};
    for (size_t i = 0; i < evidence->directive_count; i++) {
        if (strcmp(evidence->directives[i].directive.event, event) != 0)
            continue;
        all.by_subject[all.count] = &evidence->directives[i];
        all.items[all.count++].entry = &evidence->directives[i];
    }
    qsort(all.items, all.count, sizeof *all.items, by_index);
    qsort(all.by_subject, all.count, sizeof(void *), by_subject_and_index);
    find_states(&all);
    list_rounds(&all);
    return all;
}

void directives_free(struct directives *directives)
{
    free(directives->items);
    free(directives->by_subject);
    free(directives->rounds);
}

static int holds_instant(const void *instant, const void *item)
{
    const struct directive *round = *(const struct directive *const *)item;
    struct instant started = *(const struct instant *)instant;
    return instant_compare(started, round->from) < 0 ? -1 : instant_compare(started, round->to) >= 0;
}

int round_at(const struct directives *directives, struct instant started)
{
    const struct directive **found =
        bsearch(&started, directives->rounds, directives->round_count, sizeof(void *), holds_instant);
    return found ? (*found)->round : NO_ROUND;
}

const struct directive *disqualification_of(const struct directives *directives, const char *account)
{
    const struct directive sought = {.kind = DIRECTIVE_DISQUALIFICATION, .account = account};
    const struct directive_evidence *latest = latest_like(directives, &sought);
    return latest && directive_at(directives, latest->index)->state == DIRECTIVE_STANDS ? &latest->directive : NULL;
}

bool is_withdrawn(const struct directives *directives, const struct result_evidence *result)
{
    const struct directive sought = {
        .kind = DIRECTIVE_WITHDRAWAL, .id = result->result.label.id, .round = result->result.round};
    const struct directive_evidence *latest = latest_like(directives, &sought);
    return latest && latest->index > result->index;
}
