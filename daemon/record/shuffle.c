#include "record/shuffle.h"

#include <arpa/inet.h>
#include <string.h>

#include "record/chain.h"

struct seed seed_from_secrets(const uint8_t host[SECRET_SIZE], const uint8_t seat0[SECRET_SIZE],
                              const uint8_t seat1[SECRET_SIZE])
{
    static const char label[] = RECORD_FORMAT " seed";
    struct seed seed;
    struct hasher hasher;
    hasher_begin(&hasher);
    hasher_add(&hasher, label, strlen(label));
    hasher_add(&hasher, host, SECRET_SIZE);
    hasher_add(&hasher, seat0, SECRET_SIZE);
    hasher_add(&hasher, seat1, SECRET_SIZE);
    hasher_finish(&hasher, seed.bytes);
    return seed;
}

const uint8_t *record_secret(const struct record *record, enum party party)
{
    size_t index = party == PARTY_HOST ? record->entry_count - 1 : (size_t)party;
    if (record->header.form != FORM_FULL || index >= record->entry_count)
        return NULL;
    const struct entry *entry = &record->entries[index];
    return entry->move.act == (party == PARTY_HOST ? ACT_END : ACT_JOIN) ? entry->secret : NULL;
}

bool seed_from_record(const struct record *record, struct seed *seed)
{
    const uint8_t *secrets[PARTY_COUNT];
    for (int party = 0; party < PARTY_COUNT; party++) {
        secrets[party] = record_secret(record, party);
        if (!secrets[party] || !secret_matches(secrets[party], record->header.parties[party].commit))
            return false;
    }
    *seed = seed_from_secrets(secrets[PARTY_HOST], secrets[PARTY_SEAT0], secrets[PARTY_SEAT1]);
    return true;
}

struct stream {
    struct {
        struct seed seed;
        uint32_t hand, counter; /* big-endian */
    } input;
    uint32_t blocks;
    uint8_t block[HASH_SIZE];
    size_t left;
};

static struct stream stream_of(const struct seed *seed, int hand)
{
    return (struct stream){.input = {*seed, htonl((uint32_t)hand)}};
}

static unsigned next_byte(struct stream *stream)
{
    if (!stream->left) {
        stream->input.counter = htonl(stream->blocks++);
        sha256(&stream->input, sizeof stream->input, stream->block);
        stream->left = HASH_SIZE;
    }
    return stream->block[HASH_SIZE - stream->left--];
}

/* A byte from the last, incomplete round of `bound` values would favour the low ones. */
static unsigned below(struct stream *stream, unsigned bound)
{
    for (;;) {
        unsigned byte = next_byte(stream);
        unsigned value = byte % bound;
        if (byte - value + bound <= 256)
            return value;
    }
}

int seed_first_dealer(const struct seed *seed)
{
    struct stream stream = stream_of(seed, 0);
    return (int)below(&stream, SEAT_COUNT);
}

static void cut(const tile_t tiles[TILE_COUNT], struct wall *wall)
{
    enum { STACKS_A_SIDE = 17, SIDES = 4 };
    int sum = wall->dice[0] + wall->dice[1];
    int smaller = wall->dice[0] < wall->dice[1] ? wall->dice[0] : wall->dice[1];
    int front = 2 * (STACKS_A_SIDE * ((sum - 1) % SIDES) + smaller);
    int indicator = TILE_COUNT - 2 * sum;
    tile_t rotated[TILE_COUNT];
    memcpy(rotated, tiles + front, (size_t)(TILE_COUNT - front));
    memcpy(rotated + TILE_COUNT - front, tiles, (size_t)front);
    wall->indicator = rotated[indicator];
    memcpy(wall->tiles, rotated, (size_t)indicator);
    memcpy(wall->tiles + indicator, rotated + indicator + 1, (size_t)(WALL_SIZE - indicator));
}

void seed_wall(const struct seed *seed, int hand, struct wall *wall)
{
    struct stream stream = stream_of(seed, hand);
    tile_t tiles[TILE_COUNT];
    for (int i = 0; i < TILE_COUNT; i++)
        tiles[i] = (tile_t)(i / COPIES);
    for (unsigned i = TILE_COUNT - 1; i > 0; i--) {
        unsigned other = below(&stream, i + 1);
        tile_t tile = tiles[i];
        tiles[i] = tiles[other];
        tiles[other] = tile;
    }
    for (int i = 0; i < 2; i++)
        wall->dice[i] = (uint8_t)(1 + below(&stream, 6));
    cut(tiles, wall);
}
