#include "store/search/index_keys.h"

#include <assert.h>
#include <string.h>

#include "base/memory.h"

/* A key's top byte is its kind, to which a twin adds TWIN_KINDS. The other seven bytes are its value. */
enum { VALUE_BITS = 56, TWIN_KINDS = 64, ID_TAIL_BYTES = 2 };

static int64_t make_key(int kind, int64_t value)
{
    return (int64_t)kind << VALUE_BITS | value;
}

static int64_t short_hash(const void *bytes, size_t length)
{
    uint8_t hash[HASH_SIZE];
    sha256(bytes, length, hash);
    int64_t value = 0;
    for (int i = 0; i < VALUE_BITS / 8; i++)
        value = value << 8 | hash[i];
    return value;
}

/*
 * Hosts number their games, so an id's last two bytes are mixed in unhashed. "g-1041" and "g-1042" both start from the
 * hash of "g-10": their keys lie side by side, and a batch of new games writes one page of the index instead of many.
 */
int64_t index_key_of_text(enum index_kind kind, const char *text)
{
    size_t length = strlen(text);
    size_t hashed = kind == INDEX_ID && length > ID_TAIL_BYTES ? length - ID_TAIL_BYTES : length;
    int64_t tail = 0;
    for (size_t i = hashed; i < length; i++)
        tail = tail << 8 | (uint8_t)text[i];
    return make_key(kind, short_hash(text, hashed) ^ tail);
}

int64_t index_key_of_host(const uint8_t host[KEY_SIZE])
{
    return make_key(INDEX_HOST, short_hash(host, KEY_SIZE));
}

/* Each text gives half of the value. The first gives the high half, so that one event's pairs share a few pages. */
int64_t index_key_of_pair(enum index_kind kind, const char *first, const char *second)
{
    enum { HALF = VALUE_BITS / 2 };
    int64_t high = short_hash(first, strlen(first)) >> HALF;
    int64_t low = short_hash(second, strlen(second)) >> HALF;
    return make_key(kind, high << HALF | low);
}

int64_t index_key_of_status(enum status status)
{
    return make_key(INDEX_STATUS, status);
}

int64_t index_key_of_finding(enum finding_code code)
{
    return make_key(INDEX_FINDING, code);
}

/*
 * Each of the first 14 characters gives the next few bits of the value, from a hash of the name up to there. If "lu"
 * gives the bits 0xbf6 and 0x80, then "luc" and "lucky" begin with those too, and all lie between 0xbf680000000000 and
 * 0xbf680fffffffff. So one key for each name serves every beginning of it.
 */
struct key_range index_keys_of_nickname(const struct nickname *beginning)
{
    static const int widths[] = {12, 8, 6, 4, 3, 3, 3, 3, 3, 3, 2, 2, 2, 2};
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    int64_t key = make_key(INDEX_NICKNAME, 0);
    int open_bits = beginning->count ? VALUE_BITS : 0;
    uint64_t hash = 0;
    for (size_t i = 0; i < beginning->count && i < COUNT_OF(widths); i++) {
        hash = (hash + (uint64_t)beginning->characters[i]) * golden_ratio;
        open_bits -= widths[i];
        key |= (int64_t)(hash >> (64 - widths[i])) << open_bits;
    }
    return (struct key_range){.first = key, .last = key + (INT64_C(1) << open_bits) - 1};
}

/* An offset can put the first hours of 1970 before the epoch, so periods are counted from the day before. */
int64_t period_of(struct instant instant)
{
    int64_t seconds = instant.seconds + SECONDS_PER_DAY;
    return seconds > 0 ? seconds >> SHORTEST_PERIOD_BITS : 0;
}

int64_t index_key_of_period(int level, int64_t period)
{
    return make_key(INDEX_PERIOD + level, period);
}

int64_t flagged_twin(int64_t key)
{
    int64_t kind = key >> VALUE_BITS;
    bool has_twin = kind == INDEX_EVENT || kind == INDEX_ACCOUNT || kind == INDEX_NAME || kind == INDEX_EVENT_ACCOUNT;
    return has_twin ? key | make_key(TWIN_KINDS, 0) : key;
}

static void add_key(struct game_keys *keys, int64_t key)
{
    assert(keys->count < GAME_KEYS_MAX);
    keys->items[keys->count++] = key;
}

static void add_twins(struct game_keys *keys)
{
    size_t count = keys->count;
    for (size_t i = 0; i < count; i++)
        if (flagged_twin(keys->items[i]) != keys->items[i])
            add_key(keys, flagged_twin(keys->items[i]));
}

struct game_keys game_keys_of(const struct summary *summary)
{
    const struct label *label = &summary->label;
    struct game_keys keys = {0};
    add_key(&keys, index_key_of_status(summary->status));
    add_key(&keys, index_key_of_host(summary->host));
    add_key(&keys, index_key_of_text(INDEX_EVENT, label->event));
    add_key(&keys, index_key_of_text(INDEX_ID, label->id));
    for (int seat = 0; seat < SEAT_COUNT; seat++) {
        const struct player *player = &summary->players[seat];
        add_key(&keys, index_key_of_text(INDEX_ACCOUNT, player->account));
        add_key(&keys, index_key_of_text(INDEX_NAME, player->name));
        add_key(&keys, index_key_of_pair(INDEX_EVENT_ACCOUNT, label->event, player->account));
        struct nickname nickname;
        nickname_fold(player->name, &nickname);
        add_key(&keys, index_keys_of_nickname(&nickname).first);
    }
    for (int code = 0; code < FINDING_CODE_COUNT; code++)
        if (summary->findings >> code & 1)
            add_key(&keys, index_key_of_finding(code));
    for (int level = 0; level < PERIOD_LEVELS; level++)
        add_key(&keys, index_key_of_period(level, period_of(label->started_at) >> level * PERIOD_STEP_BITS));
    if (summary->status == STATUS_FLAGGED)
        add_twins(&keys);
    return keys;
}
