#include "import/assembly.h"

#include <string.h>

static const struct row *row_of(const struct assembly *assembly, int hand)
{
    return &assembly->by_hand[hand - 1].row;
}

void assembly_begin(struct assembly *assembly, const char *id)
{
    for (int i = 0; i < assembly->last_hand; i++)
        assembly->by_hand[i].row.hand = 0;
    memcpy(assembly->id, id, strlen(id) + 1);
    assembly->first = NULL;
    assembly->hands = assembly->last_hand = 0;
}

/* The member in which the row contradicts the game's other rows, or NULL. A nickname may change during a game. */
static const char *find_contradiction(const struct assembly *assembly, const struct row *row)
{
    const struct row *first = assembly->first;
    if (!first)
        return NULL;
    if (strcmp(row->accounts[0], first->accounts[0]) != 0 || strcmp(row->accounts[1], first->accounts[1]) != 0)
        return row_member_names[ROW_PLAYERS];
    if (row->hands && assembly->hands && row->hands != assembly->hands)
        return row_member_names[ROW_HANDS];
    return *row->event && *first->event && strcmp(row->event, first->event) != 0 ? row_member_names[ROW_EVENT] : NULL;
}

bool assembly_add(struct assembly *assembly, const struct row *row, const struct play_outline *outline,
                  struct error *error)
{
    const struct row *same = row_of(assembly, row->hand);
    if (same->hand)
        return fail(error, "hand: hand %d is repeated; it is also in %s, line %llu", row->hand,
                    printable(same->place.path).text, (unsigned long long)same->place.line);
    const char *member = find_contradiction(assembly, row);
    if (member)
        return fail(error, "%s: it differs from the game's earlier rows", member);
    assembly->by_hand[row->hand - 1].row = *row;
    assembly->by_hand[row->hand - 1].outline = *outline;
    assembly->first = assembly->first ? assembly->first : same;
    assembly->hands = row->hands ? row->hands : assembly->hands;
    assembly->last_hand = row->hand > assembly->last_hand ? row->hand : assembly->last_hand;
    return true;
}

static bool is_dissolved(const struct assembly *assembly)
{
    return row_of(assembly, assembly->last_hand)->play.is_dissolved;
}

bool assembly_knows_its_end(const struct assembly *assembly)
{
    return assembly->hands || is_dissolved(assembly);
}

static bool check_hands(const struct assembly *assembly, struct error *error)
{
    int last = assembly->last_hand;
    for (int hand = 1; hand < last; hand++) {
        if (!row_of(assembly, hand)->hand)
            return fail(error, "hand: hand %d is missing", hand);
        if (row_of(assembly, hand)->play.is_dissolved)
            return fail(error, "dissolved: it ends the game at hand %d, but there is a hand %d", hand, last);
    }
    if (assembly->hands && last > assembly->hands)
        return fail(error, "hands: it is %d, but there is a hand %d", assembly->hands, last);
    if (last < assembly->hands && !is_dissolved(assembly))
        return fail(error, "hand: hand %d is missing; the rows stop after %d of %d hands, and none is \"dissolved\"",
                    last + 1, last, assembly->hands);
    return true;
}

/* The time is written in UTC, so that the digest does not depend on how an export spells it. */
static void fill_header(const struct assembly *assembly, const struct house_rules *rules, struct header *header)
{
    const struct row *opening = row_of(assembly, 1);
    *header = (struct header){.started_at = opening->started,
                              .hands = assembly->hands ? assembly->hands : assembly->last_hand,
                              .rules = *rules,
                              .form = FORM_TRANSCRIPT};
    stpcpy(header->id, assembly->id);
    stpcpy(header->started, instant_format(opening->started).text);
    for (int hand = 1; hand <= assembly->last_hand && !*header->event; hand++)
        stpcpy(header->event, row_of(assembly, hand)->event);
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        stpcpy(header->parties[seat].account, opening->accounts[seat]);
        stpcpy(header->parties[seat].name, opening->names[seat]);
    }
}

bool assembly_finish(const struct assembly *assembly, const struct house_rules *rules, struct record *record,
                     struct error *error)
{
    if (!check_hands(assembly, error))
        return false;
    fill_header(assembly, rules, &record->header);
    record->entry_count = 0;
    struct entry end = {.move.act = ACT_END};
    for (int i = 0; i < assembly->last_hand; i++) {
        const struct row_play *play = &assembly->by_hand[i].row.play;
        play_append(play, &assembly->by_hand[i].outline, record);
        for (int seat = 0; seat < SEAT_COUNT; seat++)
            end.move.points[seat] += play->points[seat];
    }
    record_append(record, &end);
    if (record->entry_count > ENTRIES_MAX)
        return fail(error, "a log has at most %d entries", ENTRIES_MAX);
    return header_check(&record->header, error);
}
