/* Packet sizes and injection processes. */
#include "workload/traffic.h"

#include <math.h>

bool lottery_read(struct lottery *lottery, struct settings *settings, struct numbers values,
                  const char *weights_key)
{
    struct numbers weights = {.count = values.count};
    ARENA_NEW(settings->arena, weights.values, values.count);
    ARENA_NEW(settings->arena, lottery->values, values.count);
    ARENA_NEW(settings->arena, lottery->limits, values.count);
    if (!settings_ok(settings))
        return false;
    for (uint32_t at = 0; at < values.count; at++)
        weights.values[at] = 1;
    weights = settings_numbers(settings, weights_key, weights, 1, 0, UINT16_MAX);
    if (weights.count != values.count)
        return settings_reject(settings, weights_key, "expected %u weights, not %u", values.count,
                               weights.count);
    double total = 0;
    for (uint32_t at = 0; at < values.count; at++)
        total += weights.values[at];
    if (total == 0)
        return settings_reject(settings, weights_key, "every weight is zero");
    double sum = 0;
    for (uint32_t at = 0; at < values.count; at++)
        if (weights.values[at]) {
            sum += weights.values[at];
            lottery->values[lottery->count] = values.values[at];
            lottery->limits[lottery->count++] = (uint32_t)(sum / total * UINT32_MAX);
        }
    return settings_ok(settings);
}

static bool read_sizes(struct traffic *traffic, struct settings *settings)
{
    uint32_t usual = 5;
    struct lottery *sizes = &traffic->sizes;
    struct numbers flits =
        settings_numbers(settings, "traffic.packet", (struct numbers){&usual, 1}, 1, 1, MAX_PACKET);
    if (!lottery_read(sizes, settings, flits, "traffic.packet_weights"))
        return false;
    for (uint32_t at = 0; at < sizes->count; at++) {
        double share = (sizes->limits[at] - (at ? sizes->limits[at - 1] : 0)) / (double)UINT32_MAX;
        traffic->mean_flits += share * sizes->values[at];
        traffic->most_flits = max_u32(traffic->most_flits, sizes->values[at]);
    }
    return true;
}

static double geometric_scale(double chance)
{
    if (chance >= 1)
        return 0;
    return chance < 1e-9 ? -1 / chance : 1 / portable_log(1 - chance);
}

static bool read_injection(struct traffic *traffic, struct settings *settings)
{
    static const char *const processes[] = {"bernoulli", "bursty"};
    /* The slack lets a load of exactly one packet a cycle through the rounding of the mean. */
    const double slack = 1 + 1e-6;
    traffic->load = settings_real(settings, "traffic.load", 0.1, 0, MAX_PACKET);
    traffic->bursty = settings_choice(settings, "traffic.injection", 0, CHOICES(processes));
    traffic->duty = 1;
    traffic->burst_flits = traffic->mean_flits;
    if (traffic->bursty) {
        double burst = settings_real(settings, "traffic.burst", 50, 1, 1e9);
        traffic->duty = settings_real(settings, "traffic.duty", 0.5, 1e-6, 1);
        double rest = burst * (1 - traffic->duty) / traffic->duty;
        if (rest * slack < 1)
            settings_reject(settings, "traffic.duty",
                            "leaves less than a cycle between bursts; the most is %.6g",
                            burst / (burst + 1));
        traffic->burst_flits += burst * traffic->load / traffic->duty * (1 - traffic->duty);
        traffic->burst_scale = geometric_scale(1 / burst);
        traffic->rest_scale = geometric_scale(1 / rest);
    }
    settings_retire(settings, "traffic.injection", "traffic.burst");
    settings_retire(settings, "traffic.injection", "traffic.duty");
    double most = traffic->mean_flits * traffic->duty;
    if (traffic->load > most * slack)
        settings_reject(settings, "traffic.load",
                        "asks for more than one packet a cycle%s; the most is %.6g",
                        traffic->bursty ? " during a burst" : "", most);
    traffic->gap_scale = geometric_scale(traffic->load / most);
    return settings_ok(settings);
}

bool traffic_read(struct traffic *traffic, const struct graph *graph, struct settings *settings)
{
    traffic->senders = graph->senders;
    traffic->receivers = graph->receivers;
    traffic->groups = graph->switch_config.group_count;
    if (traffic->groups)
        traffic->multicast_share =
            (uint64_t)(settings_real(settings, "traffic.multicast", 0.1, 0, 1) * 0x1p32);
    if (!traffic_read_pattern(traffic, graph, settings) || !read_sizes(traffic, settings) ||
        !read_injection(traffic, settings))
        return false;
    traffic->aimed = traffic->partner || traffic->hotspot_share || traffic->multicast_share;
    traffic->pause = (uint64_t)(settings_real(settings, "traffic.pause", 0, 0, 0.999) * 0x1p32);
    traffic->stall = (uint64_t)(settings_real(settings, "traffic.stall", 0, 0, 0.999) * 0x1p32);
    return settings_ok(settings);
}

struct traffic_packet traffic_aim(const struct traffic *traffic,
                                  const struct traffic_stream *stream, uint32_t endpoint,
                                  uint32_t uniform)
{
    uint64_t multicast = traffic_draw(stream, DRAW_MULTICAST);
    uint64_t hotspot = traffic_draw(stream, DRAW_HOTSPOT);
    if (multicast >> 32 < traffic->multicast_share)
        return (struct traffic_packet){.group =
                                           1 + hash_below((uint32_t)multicast, traffic->groups)};
    if (hotspot >> 32 < traffic->hotspot_share)
        return (struct traffic_packet){.destination =
                                           lottery_draw(&traffic->hotspots, (uint32_t)hotspot)};
    return (struct traffic_packet){.destination =
                                       traffic->partner ? traffic->partner[endpoint] : uniform};
}

/* Rests and bursts take turns; a rest that starts at `cycle` draws from that number. */
static uint64_t add_burst(const struct traffic *traffic, struct traffic_stream *stream)
{
    uint64_t random = hash_pair(~stream->key, stream->burst_end);
    uint64_t rest = geometric((uint32_t)random, traffic->rest_scale);
    stream->burst_end += rest + geometric((uint32_t)(random >> 32), traffic->burst_scale);
    return rest;
}

void traffic_span_bursts(const struct traffic *traffic, struct traffic_stream *stream)
{
    while (stream->due >= stream->burst_end && stream->due < traffic->end)
        stream->due += add_burst(traffic, stream);
    if (stream->due >= traffic->end)
        stream->due = NEVER;
    /* The one test in traffic_wait then also finds the end of the run. */
    stream->burst_end = min_u64(stream->burst_end, traffic->end);
}

struct traffic_stream traffic_start(const struct traffic *traffic, uint32_t endpoint)
{
    struct traffic_stream stream = {.key = hash_pair(hash_mix(traffic->seed), endpoint),
                                    .due = NEVER,
                                    .burst_end = traffic->end};
    if (traffic->load == 0)
        return stream;
    uint64_t random = hash_mix(stream.key);
    if (traffic->bursty) {
        bool in_burst = (double)(random >> 32) < traffic->duty * 0x1p32;
        stream.burst_end =
            in_burst ? geometric((uint32_t)hash_mix(random), traffic->burst_scale) : 0;
    }
    stream.due = geometric((uint32_t)random, traffic->gap_scale) - 1;
    traffic_span_bursts(traffic, &stream);
    return stream;
}
