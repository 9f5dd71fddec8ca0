/* Seeded chance for bots and simulated games (SplitMix64). Nothing that must stay secret comes from here. */
#ifndef JINHUA_SIMULATE_CHANCE_H
#define JINHUA_SIMULATE_CHANCE_H

#include <stdbool.h>
#include <stdint.h>

struct chance {
    uint64_t state;
};

/* Takes the first eight bytes. */
static inline struct chance chance_from_bytes(const uint8_t *bytes)
{
    struct chance chance = {0};
    for (unsigned i = 0; i < sizeof chance.state; i++)
        chance.state = chance.state << 8 | bytes[i];
    return chance;
}

static inline int chance_below(struct chance *chance, int bound)
{
    uint64_t bits = chance->state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return (int)((bits >> 32) * (uint64_t)bound >> 32);
}

static inline bool chance_one_in(struct chance *chance, int count)
{
    return chance_below(chance, count) == 0;
}

#endif
