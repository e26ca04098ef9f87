/* Synthetic traffic. Each endpoint's packets are a function of the seed, its number and their
 * sequence numbers, and of nothing that happens in the fabric. */
#pragma once

#include "base/hash.h"
#include "topology/graph.h"

#include <string.h>

#define NEVER UINT64_MAX

/* Picks values[i] for the random numbers up to limits[i]. */
struct lottery {
    uint32_t count;
    uint32_t *values, *limits;
};

struct traffic {
    uint64_t seed;
    uint64_t end; /* no packet is due from this cycle on */
    uint32_t senders, receivers;
    double load;

    bool aimed;        /* by any of the following */
    uint32_t *partner; /* [endpoint], for a permutation */
    struct lottery hotspots;
    uint64_t hotspot_share; /* of 2^32 */

    uint32_t groups;
    uint64_t multicast_share; /* of 2^32 */

    struct lottery sizes;
    double mean_flits;
    double burst_flits; /* that come together on average: a packet, or a burst of them */
    uint32_t most_flits;

    /* Scales of geometric distributions. Bernoulli injection is one endless burst. */
    double gap_scale, burst_scale, rest_scale;
    double duty;
    bool bursty;

    uint64_t pause, stall; /* chances in each cycle, of 2^32 */
};

/* What an endpoint has drawn so far. */
struct traffic_stream {
    uint64_t key;
    uint64_t due;       /* of the next packet */
    uint64_t burst_end; /* the first cycle after the burst in which it falls */
    uint64_t sequence;
};

struct traffic_packet {
    uint32_t destination, flits;
    uint32_t group; /* plus one, or 0 for a single destination */
    uint32_t choice_random, gap_random;
};

/* Reads the traffic keys; `seed` and `end` are already set. */
bool traffic_read(struct traffic *traffic, const struct graph *graph, struct settings *settings);
bool traffic_read_pattern(struct traffic *traffic, const struct graph *graph,
                          struct settings *settings);
bool traffic_pattern_item(size_t index, flitloom_item *item);
/* Values with the relative weights in `weights_key`. */
bool lottery_read(struct lottery *lottery, struct settings *settings, struct numbers values,
                  const char *weights_key);

struct traffic_stream traffic_start(const struct traffic *traffic, uint32_t endpoint);
/* Carries a due cycle that lies past its burst over into later ones. */
void traffic_span_bursts(const struct traffic *traffic, struct traffic_stream *stream);

/* Uses only operations that IEEE 754 rounds exactly, so that every CPU gives the same bits;
 * the C library's log does not promise that. The relative error is below 1e-10. */
INLINE double portable_log(double x)
{
    const uint64_t half_root_two = UINT64_C(0x3fe6a09e667f3bcd);
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    int64_t exponent = (int64_t)(bits - half_root_two) >> 52;
    bits -= (uint64_t)exponent << 52;
    memcpy(&x, &bits, sizeof bits);
    double s = (x - 1) / (x + 1);
    double s2 = s * s;
    double s4 = s2 * s2;
    double series =
        (2 + s2 * (2.0 / 3)) + s4 * ((2.0 / 5 + s2 * (2.0 / 7)) + s4 * (2.0 / 9 + s2 * (2.0 / 11)));
    return (double)exponent * 0.6931471805599453 + s * series;
}

/* The cycles up to and including the first success; `scale` is 1 / log(1 - chance). */
INLINE uint64_t geometric(uint32_t random, double scale)
{
    double failures = portable_log((random + 0.5) * 0x1p-32) * scale;
    return 1 + (uint64_t)(int64_t)(failures < 0x1p62 ? failures : 0x1p62);
}

INLINE uint32_t lottery_draw(const struct lottery *lottery, uint32_t random)
{
    uint32_t first = 0;
    for (uint32_t count = lottery->count; count > 1; count -= count / 2)
        first += select_u32(lottery->limits[first + count / 2 - 1] < random, count / 2, 0);
    return lottery->values[first];
}

/* Each packet has this many random numbers of its stream. */
enum { DRAW_DESTINATION_AND_GAP, DRAW_SIZE_AND_CHOICE, DRAW_HOTSPOT, DRAW_MULTICAST, DRAWS };

INLINE uint64_t traffic_draw(const struct traffic_stream *stream, uint32_t draw)
{
    return random_at(stream->key, DRAWS * stream->sequence + draw);
}

/* The bits behind the next packet's route choices, whoever supplies the packet. */
INLINE uint32_t traffic_choice_random(const struct traffic_stream *stream)
{
    return (uint32_t)(traffic_draw(stream, DRAW_SIZE_AND_CHOICE) >> 32);
}

/* The destination and group of a packet where the traffic is not plain uniform. */
struct traffic_packet traffic_aim(const struct traffic *traffic,
                                  const struct traffic_stream *stream, uint32_t endpoint,
                                  uint32_t uniform);

INLINE struct traffic_packet traffic_peek(const struct traffic *traffic,
                                          const struct traffic_stream *stream, uint32_t endpoint)
{
    uint64_t first = traffic_draw(stream, DRAW_DESTINATION_AND_GAP);
    struct traffic_packet packet = {.destination = hash_below((uint32_t)first, traffic->receivers)};
    if (UNLIKELY(traffic->aimed))
        packet = traffic_aim(traffic, stream, endpoint, packet.destination);
    packet.flits =
        UNLIKELY(traffic->sizes.count > 1)
            ? lottery_draw(&traffic->sizes, (uint32_t)traffic_draw(stream, DRAW_SIZE_AND_CHOICE))
            : traffic->most_flits;
    packet.choice_random = traffic_choice_random(stream);
    packet.gap_random = (uint32_t)(first >> 32);
    return packet;
}

INLINE void traffic_wait(const struct traffic *traffic, struct traffic_stream *stream,
                         uint32_t random)
{
    stream->due += traffic->gap_scale == 0 ? 1 : geometric(random, traffic->gap_scale);
    if (UNLIKELY(stream->due >= stream->burst_end))
        traffic_span_bursts(traffic, stream);
}

/* Whether an endpoint pauses or stalls in a cycle. */
static inline bool traffic_pauses(const struct traffic *traffic, uint32_t endpoint, uint64_t cycle)
{
    return (uint32_t)hash_pair(hash_pair(~traffic->seed, endpoint), cycle) < traffic->pause;
}

static inline bool traffic_stalls(const struct traffic *traffic, uint32_t endpoint, uint64_t cycle)
{
    return hash_pair(hash_pair(~traffic->seed, endpoint), cycle) >> 32 < traffic->stall;
}

/* One word of a generated flit's data. */
static inline uint32_t traffic_data(uint32_t source, uint32_t sequence, uint32_t flit,
                                    uint32_t word)
{
    return (uint32_t)hash_pair(hash_mix(packet_identity(source, sequence)), flit << 8 | word);
}
