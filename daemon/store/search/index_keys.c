#include "store/search/index_keys.h"

#include <string.h>

enum { VALUE_BYTES = 7, TWIN_KINDS = 64, ID_TAIL_BYTES = 2, SECONDS_PER_DAY = 86400 };

static int64_t make_term(int kind, int64_t value)
{
    return (int64_t)kind << 8 * VALUE_BYTES | value;
}

static int64_t hashed_term(enum term_kind kind, const void *bytes, size_t length)
{
    uint8_t hash[HASH_SIZE];
    sha256(bytes, length, hash);
    int64_t value = 0;
    for (int i = 0; i < VALUE_BYTES; i++)
        value = value << 8 | hash[i];
    return make_term(kind, value);
}

/* Hosts number their games, so ids that differ only at the end get terms side by side, and share a page of the index.
 */
int64_t text_term(enum term_kind kind, const char *text)
{
    size_t length = strlen(text);
    size_t hashed = kind == TERM_ID && length > ID_TAIL_BYTES ? length - ID_TAIL_BYTES : length;
    int64_t tail = 0;
    for (size_t i = hashed; i < length; i++)
        tail = tail << 8 | (uint8_t)text[i];
    return hashed_term(kind, text, hashed) ^ tail;
}

int64_t host_term(const uint8_t key[KEY_SIZE])
{
    return hashed_term(TERM_HOST, key, KEY_SIZE);
}

int64_t status_term(enum status status)
{
    return make_term(TERM_STATUS, status);
}

int64_t flagged_twin(int64_t term)
{
    int64_t kind = term >> 8 * VALUE_BYTES;
    return kind >= TERM_EVENT && kind <= TERM_NAME ? term | make_term(TWIN_KINDS, 0) : term;
}

/* An offset can put the first hours of 1970 before the epoch. */
int64_t period_of(struct instant instant)
{
    int64_t seconds = instant.seconds + SECONDS_PER_DAY;
    return seconds > 0 ? seconds >> SHORTEST_PERIOD_BITS : 0;
}

int64_t period_term(int level, int64_t period)
{
    return make_term(TERM_PERIOD + level, period);
}

void game_terms(const struct summary *summary, int64_t terms[GAME_TERM_COUNT])
{
    *terms++ = status_term(summary->status);
    *terms++ = host_term(summary->host);
    *terms++ = text_term(TERM_EVENT, summary->label.event);
    *terms++ = text_term(TERM_ID, summary->label.id);
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        *terms++ = text_term(TERM_ACCOUNT, summary->players[seat].account);
        *terms++ = text_term(TERM_NAME, summary->players[seat].name);
    }
    for (int level = 0; level < PERIOD_LEVELS; level++)
        *terms++ = period_term(level, period_of(summary->label.started_at) >> level * PERIOD_STEP_BITS);
}
