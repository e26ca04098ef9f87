/* What is recorded of each delivery, in constant memory. */
#pragma once

#include "base/hash.h"
#include "blocks/packet.h"

/* Latencies below 2^(FINE_BITS + 1) have a bin each; longer ones share, within 0.1%. */
enum { FINE_BITS = 10, LATENCY_BINS = (65 - FINE_BITS) << FINE_BITS };

struct statistics {
    uint64_t created, delivered;
    uint64_t flits_delivered;
    uint64_t digest;
    uint64_t measured, hops, most_latency;
    unsigned __int128 total_latency;
    uint64_t *latencies; /* [LATENCY_BINS] */
};

INLINE uint64_t digest_term(uint64_t cycle, uint32_t endpoint, uint32_t source, uint32_t sequence)
{
    return hash_pair(hash_pair(packet_identity(source, sequence), cycle), endpoint);
}

INLINE uint32_t latency_bin(uint64_t latency)
{
    uint32_t shift = 63 - FINE_BITS - (uint32_t)__builtin_clzll(latency | 1 << FINE_BITS);
    return (shift << FINE_BITS) + (uint32_t)(latency >> shift);
}

INLINE void statistics_deliver(struct statistics *statistics, const struct packet *packet,
                               uint64_t cycle, uint32_t endpoint)
{
    statistics->delivered++;
    statistics->digest += digest_term(cycle, endpoint, packet->source, packet->sequence);
    if (!packet->measured)
        return;
    uint64_t latency = cycle - packet->created;
    statistics->measured++;
    statistics->hops += packet->hops;
    statistics->total_latency += latency;
    statistics->most_latency = max_u64(statistics->most_latency, latency);
    statistics->latencies[latency_bin(latency)]++;
}
