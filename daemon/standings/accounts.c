#include "standings/accounts.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* In UTF-8, the full-width digits are these two bytes and then 0x90 to 0x99. */
#define WIDE_DIGIT_START "\xEF\xBC"
enum { WIDE_ZERO_END = 0x90 };

static void make_plain(const char *account, char plain[TEXT_MAX + 1])
{
    size_t length = 0;
    for (const char *at = account; *at && length < TEXT_MAX; at++) {
        char letter = *at;
        if (strncmp(at, WIDE_DIGIT_START, 2) == 0 && (uint8_t)(at[2] - WIDE_ZERO_END) < 10) {
            at += 2;
            letter = (char)('0' + (uint8_t)*at - WIDE_ZERO_END);
        }
        if (length || letter != '0' || !at[1])
            plain[length++] = letter;
    }
    plain[length] = '\0';
}

bool accounts_look_alike(const char *a, const char *b)
{
    char plain_a[TEXT_MAX + 1];
    char plain_b[TEXT_MAX + 1];
    make_plain(a, plain_a);
    make_plain(b, plain_b);
    return strcmp(plain_a, plain_b) == 0;
}

void spellings_add(struct spellings *spellings, const struct player players[SEAT_COUNT])
{
    spellings->items =
        grow(spellings->items, &spellings->capacity, spellings->count + SEAT_COUNT, sizeof *spellings->items);
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        char plain[TEXT_MAX + 1];
        make_plain(players[seat].account, plain);
        spellings->items[spellings->count++] =
            (struct spelling){.account = players[seat].account, .plain = copy_text(plain)};
    }
}

static int by_plain(const void *a, const void *b)
{
    return strcmp(((const struct spelling *)a)->plain, ((const struct spelling *)b)->plain);
}

static int by_plain_and_account(const void *a, const void *b)
{
    int order = by_plain(a, b);
    return order ? order : strcmp(((const struct spelling *)a)->account, ((const struct spelling *)b)->account);
}

void spellings_sort(struct spellings *spellings)
{
    if (!spellings->count)
        return;
    qsort(spellings->items, spellings->count, sizeof *spellings->items, by_plain_and_account);
    struct spelling *last = spellings->items;
    for (struct spelling *next = last + 1; next < spellings->items + spellings->count; next++) {
        if (by_plain_and_account(last, next) == 0) {
            free(next->plain);
            continue;
        }
        if (by_plain(last, next) == 0) {
            last->other = next->account;
            next->other = last->account;
        }
        *++last = *next;
    }
    spellings->count = (size_t)(last - spellings->items) + 1;
}

/* Gives how many spellings look like the account, and the first of them. */
static size_t find_alike(const struct spellings *spellings, const char *account, struct spelling **first)
{
    char plain[TEXT_MAX + 1];
    make_plain(account, plain);
    const struct spelling sought = {.plain = plain};
    *first = spellings->count ? bsearch(&sought, spellings->items, spellings->count, sizeof sought, by_plain) : NULL;
    if (!*first)
        return 0;
    struct spelling *end = *first + 1;
    while (*first > spellings->items && by_plain(*first - 1, &sought) == 0)
        --*first;
    while (end < spellings->items + spellings->count && by_plain(end, &sought) == 0)
        end++;
    return (size_t)(end - *first);
}

static void meet_account(struct spellings *spellings, const char *account)
{
    struct spelling *alike = NULL;
    size_t count = find_alike(spellings, account, &alike);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(alike[i].account, account) == 0)
            alike[i].is_known = true;
        else
            alike[i].other = account;
    }
}

void spellings_meet(struct spellings *spellings, const struct player players[SEAT_COUNT])
{
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        meet_account(spellings, players[seat].account);
}

void spellings_settle(struct spellings *spellings, const char *account)
{
    struct spelling *alike = NULL;
    size_t count = find_alike(spellings, account, &alike);
    for (size_t i = 0; i < count; i++)
        alike[i].is_known = true;
}

static const struct spelling *spelling_of(const struct spellings *spellings, const char *account)
{
    char plain[TEXT_MAX + 1];
    make_plain(account, plain);
    const struct spelling sought = {.account = account, .plain = plain};
    return bsearch(&sought, spellings->items, spellings->count, sizeof sought, by_plain_and_account);
}

const char *spellings_lookalike(const struct spellings *spellings, const char *account)
{
    return spelling_of(spellings, account)->other;
}

const char *spellings_doubt(const struct spellings *spellings, const char *account)
{
    const struct spelling *spelling = spelling_of(spellings, account);
    return spelling->is_known ? NULL : spelling->other;
}

void spellings_free(struct spellings *spellings)
{
    for (size_t i = 0; i < spellings->count; i++)
        free(spellings->items[i].plain);
    free(spellings->items);
}
