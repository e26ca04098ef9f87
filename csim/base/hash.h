/* All randomness is a hash of a seed and a count, so no result depends on the order of draws. */
#pragma once

#include "base/bits.h"

/* The SplitMix64 finalizer. */
INLINE uint64_t hash_mix(uint64_t x)
{
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

INLINE uint64_t hash_pair(uint64_t seed, uint64_t count)
{
    return hash_mix(seed + (count + 1) * UINT64_C(0x9e3779b97f4a7c15));
}

/* Number `count` of the wyrand sequence from `key`, which must itself be random. One multiplication
 * deep, for the draws that every packet makes. */
INLINE uint64_t random_at(uint64_t key, uint64_t count)
{
    uint64_t state = key + count * UINT64_C(0xa0761d6478bd642f);
    unsigned __int128 product = (unsigned __int128)state * (state ^ UINT64_C(0xe7037ed1a0b428db));
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

INLINE uint32_t hash_below(uint32_t random, uint32_t bound)
{
    return (uint32_t)(((uint64_t)random * bound) >> 32);
}

INLINE uint64_t packet_identity(uint32_t source, uint32_t sequence)
{
    return (uint64_t)source << 32 | sequence;
}
