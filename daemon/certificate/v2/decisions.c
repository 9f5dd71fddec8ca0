/* The page's list of what referees decided. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "certificate/v2/page.h"

struct decision_row {
    uint64_t entry;
    struct instant time;
    const char *referee, *reason;
    const char *why_void; /* a phrase to translate; NULL if it stands */
};

/* What was decided is in the scratch. */
static void put_row(struct page *page, const struct table *table, struct decision_row row)
{
    buffer_add_text(page->out, row.why_void ? "<tr class=\"x\">" : "<tr>");
    page_put_number(page, (int64_t)row.entry);
    page_put_scratch(page, "<td><bdi>", "</bdi>");
    if (row.why_void)
        page_put_phrase(page, "<br><strong>", row.why_void, "</strong>");
    page_put_between(page, "</td><td>", row.reason, "</td>");
    page_put_between(page, "<td>", row.referee, "<br>");
    v2_say_time(page, table->options, row.time);
    page_put_scratch(page, "<small class=\"w\">", "</small></td>");
    page_end_row(page);
}

static void say_directive(struct page *page, const struct table *table, const struct directive *directive)
{
    static const char *const disqualifications[OPPONENTS_COUNT] = {
        [OPPONENTS_KEEP] = PHRASE("%s is disqualified; the opponents keep their results"),
        [OPPONENTS_VOID] = PHRASE("%s is disqualified; the games count for nobody"),
        [OPPONENTS_WIN] = PHRASE("%s is disqualified; the opponents win, and lose no points"),
    };
    struct buffer *out = &page->scratch;
    if (directive->round)
        say(out, page->wording, "Round %d: ", directive->round);
    if (directive->kind == DIRECTIVE_DISQUALIFICATION) {
        say(out, page->wording, disqualifications[directive->opponents], directive->account);
    } else if (directive->account) {
        say(out, page->wording,
            directive->kind == DIRECTIVE_BONUS ? PHRASE("%s gets a bonus of %lld")
                                               : PHRASE("%s gets a penalty of %lld"),
            directive->account, (long long)directive->points);
    } else if (directive->kind == DIRECTIVE_ROUND) {
        v2_say_time(page, table->options, directive->from);
        buffer_add_text(out, " – ");
        v2_say_time(page, table->options, directive->to);
    } else if (directive->id) {
        say(out, page->wording, "The result %s is withdrawn", directive->id);
    } else {
        say(out, page->wording, "Entry %llu is withdrawn", (unsigned long long)directive->entry);
    }
}

static void put_directive(struct page *page, const struct table *table, const struct listed_directive *listed)
{
    const struct directive *directive = &listed->entry->directive;
    struct decision_row row = {.entry = listed->entry->index,
                               .time = directive->time,
                               .referee = directive->referee,
                               .reason = directive->reason};
    if (listed->state != DIRECTIVE_STANDS)
        row.why_void = listed->state == DIRECTIVE_WITHDRAWN ? PHRASE("withdrawn by a referee")
                                                            : PHRASE("replaced by a later entry");
    else if (directive->account && !directive_is_due(table, directive))
        row.why_void = PHRASE("it is of a later round");
    say_directive(page, table, directive);
    put_row(page, table, row);
}

static void put_ruling(struct page *page, const struct table *table, const struct ruling_evidence *entry, bool stands)
{
    const struct ruling *ruling = &entry->ruling;
    if (ruling->decision == DECISION_POINTS)
        say(&page->scratch, page->wording, "Game %s counts with %lld and %lld", ruling->label.id,
            (long long)ruling->points[0], (long long)ruling->points[1]);
    else
        say(&page->scratch, page->wording,
            ruling->decision == DECISION_ACCEPT ? PHRASE("Game %s counts with its computed points")
                                                : PHRASE("Game %s does not count"),
            ruling->label.id);
    put_row(page, table,
            (struct decision_row){.entry = entry->index,
                                  .time = ruling->time,
                                  .referee = ruling->referee,
                                  .reason = ruling->reason,
                                  .why_void = stands ? NULL : PHRASE("replaced by a later entry")});
}

static int by_digest_and_index(const void *first, const void *second)
{
    const struct ruling_evidence *a = *(const struct ruling_evidence *const *)first;
    const struct ruling_evidence *b = *(const struct ruling_evidence *const *)second;
    int order = strcmp(a->ruling.label.id, b->ruling.label.id);
    if (!order)
        order = memcmp(a->ruling.digest, b->ruling.digest, HASH_SIZE);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

/* A game's rulings stand together, and each but the last was replaced. */
static void put_rulings(struct page *page, const struct table *table)
{
    size_t count = table->ruling_count;
    const struct ruling_evidence **sorted = allocate(count, sizeof(void *));
    memcpy(sorted, table->rulings, count * sizeof(void *));
    qsort(sorted, count, sizeof(void *), by_digest_and_index);
    for (size_t i = 0; i < count; i++)
        put_ruling(page, table, sorted[i],
                   i + 1 == count || memcmp(sorted[i]->ruling.digest, sorted[i + 1]->ruling.digest, HASH_SIZE) != 0);
    free(sorted);
}

void v2_put_decisions(struct page *page, const struct table *table)
{
    if (!table->directives.count && !table->ruling_count)
        return;
    page_put_phrase(page, "<h2>", "Referees' decisions", "</h2>\n<section><table>\n<thead><tr>");
    page_put_phrase(page, "<th class=\"n\">", "Entry", "</th>");
    page_put_phrase(page, "<th>", "Decision", "</th>");
    page_put_phrase(page, "<th>", "Grounds", "</th>");
    page_put_phrase(page, "<th>", "Referee and time", "</th></tr></thead>\n");
    for (size_t i = 0; i < table->directives.count; i++)
        put_directive(page, table, &table->directives.items[i]);
    put_rulings(page, table);
    buffer_add_text(page->out, "</table></section>\n");
}
