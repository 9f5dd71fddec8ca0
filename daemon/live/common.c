#include "live/common.h"

#include <string.h>

#include "json/value.h"
#include "record/chain.h"

bool headers_match(const struct header *a, const struct header *b)
{
    uint8_t links[2][HASH_SIZE];
    chain_begin(a, links[0]);
    chain_begin(b, links[1]);
    return memcmp(links[0], links[1], HASH_SIZE) == 0;
}

bool entries_match(const struct entry *a, const struct entry *b)
{
    uint8_t links[2][HASH_SIZE] = {0};
    chain_extend(links[0], a);
    chain_extend(links[1], b);
    return memcmp(links[0], links[1], HASH_SIZE) == 0;
}

int64_t instant_milliseconds(struct instant instant)
{
    return instant.seconds * 1000 + instant.nanoseconds / 1000000;
}

int64_t entry_time(const struct header *header, int64_t now)
{
    int64_t started = instant_milliseconds(header->started_at);
    return now > started && now - started <= JSON_INTEGER_MAX ? now - started : 0;
}
