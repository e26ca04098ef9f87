/* Who sends to whom. A new permutation is one function and one row. */
#include "workload/traffic.h"

#include <math.h>
#include <stdio.h>

static uint32_t square_side(const struct graph *graph)
{
    return (uint32_t)sqrt(graph->endpoints);
}

static uint32_t transpose(const struct graph *graph, uint32_t source)
{
    uint32_t side = square_side(graph);
    return source % side * side + source / side;
}

static uint32_t bit_complement(const struct graph *graph, uint32_t source)
{
    return graph->endpoints - 1 - source;
}

static uint32_t bit_reverse(const struct graph *graph, uint32_t source)
{
    uint32_t reversed = 0;
    for (uint32_t bits = bits_for(graph->endpoints); bits; bits--, source >>= 1)
        reversed = reversed << 1 | (source & 1);
    return reversed;
}

static uint32_t shuffle(const struct graph *graph, uint32_t source)
{
    return 2 * source % graph->endpoints + 2 * source / graph->endpoints;
}

static uint32_t shift_digits(const struct graph *graph, uint32_t source, bool halfway)
{
    uint32_t destination = 0;
    for (uint32_t digit = 0, stride = 1; digit < graph->layout.count; digit++) {
        uint32_t size = graph->layout.size[digit];
        destination += (source / stride + (halfway ? (size + 1) / 2 - 1 : 1)) % size * stride;
        stride *= size;
    }
    return destination;
}

static uint32_t tornado(const struct graph *graph, uint32_t source)
{
    return shift_digits(graph, source, true);
}

static uint32_t neighbour(const struct graph *graph, uint32_t source)
{
    return shift_digits(graph, source, false);
}

static uint32_t identity(const struct graph *graph, uint32_t source)
{
    (void)graph;
    return source;
}

static bool need_square(struct traffic *traffic, const struct graph *graph,
                        struct settings *settings)
{
    return square_side(graph) * square_side(graph) == traffic->receivers ||
           settings_reject(settings, "traffic.pattern",
                           "needs a square number of endpoints, not %u", traffic->receivers);
}

static bool need_power_of_two(struct traffic *traffic, const struct graph *graph,
                              struct settings *settings)
{
    return count_bits(graph->endpoints) == 1 ||
           settings_reject(settings, "traffic.pattern", "needs a power of two of endpoints, not %u",
                           traffic->receivers);
}

static bool scramble(struct traffic *traffic, const struct graph *graph, struct settings *settings)
{
    uint64_t seed =
        settings_u64(settings, "traffic.permutation_seed", traffic->seed, 0, UINT64_MAX);
    for (uint32_t last = graph->endpoints - 1; last > 0; last--) {
        uint32_t other = hash_below((uint32_t)hash_pair(hash_mix(~seed), last), last + 1);
        uint32_t partner = traffic->partner[last];
        traffic->partner[last] = traffic->partner[other];
        traffic->partner[other] = partner;
    }
    return true;
}

static bool read_hotspots(struct traffic *traffic, const struct graph *graph,
                          struct settings *settings)
{
    uint32_t first = 0;
    struct numbers spots = settings_numbers(
        settings, "traffic.hotspots", (struct numbers){&first, 1}, 1, 0, graph->receivers - 1);
    traffic->hotspot_share =
        (uint64_t)(settings_real(settings, "traffic.hotspot_share", 0.1, 0, 1) * 0x1p32);
    return lottery_read(&traffic->hotspots, settings, spots, "traffic.hotspot_weights");
}

static const struct pattern {
    const char *name, *summary;
    uint32_t (*partner)(const struct graph *graph, uint32_t source);
    bool (*finish)(struct traffic *traffic, const struct graph *graph, struct settings *settings);
} patterns[] = {
    {"uniform", "any endpoint, the sender included", NULL, NULL},
    {"transpose", "row and column swapped, on a square number of endpoints", transpose,
     need_square},
    {"bit-complement", "endpoint i to N-1-i", bit_complement, NULL},
    {"bit-reverse", "the bits of the number in reverse order", bit_reverse, need_power_of_two},
    {"shuffle", "the bits of the number rotated left", shuffle, need_power_of_two},
    {"tornado", "ceil(k/2)-1 further in each dimension", tornado, NULL},
    {"neighbour", "one further in each dimension", neighbour, NULL},
    {"permutation", "a fixed random partner (permutation_seed)", identity, scramble},
    {"hotspot", "a share to a few endpoints, the rest uniform (hotspots, hotspot_share)", NULL,
     read_hotspots},
};

bool traffic_pattern_item(size_t index, flitloom_item *item)
{
    if (index >= COUNT_OF(patterns))
        return false;
    snprintf(item->name, sizeof item->name, "%s", patterns[index].name);
    snprintf(item->summary, sizeof item->summary, "%s", patterns[index].summary);
    return true;
}

/* The names that BookSim's users know. */
static void respell(struct setting *setting)
{
    static const char *const spellings[][2] = {{"bitcomp", "bit-complement"},
                                               {"bitrev", "bit-reverse"},
                                               {"neighbor", "neighbour"},
                                               {"randperm", "permutation"}};
    for (size_t at = 0; at < COUNT_OF(spellings) && setting && setting->value.text; at++)
        if (same_name(setting->value.text, spellings[at][0]))
            setting->value.text = spellings[at][1];
}

bool traffic_read_pattern(struct traffic *traffic, const struct graph *graph,
                          struct settings *settings)
{
    respell(settings_find(settings, "traffic.pattern"));
    const struct pattern *pattern =
        &patterns[settings_choice(settings, "traffic.pattern", 0, CHOICES(patterns))];
    settings_retire(settings, "traffic.pattern", "traffic.hotspot");
    settings_retire(settings, "traffic.pattern", "traffic.permutation");
    if (pattern->partner && graph->senders != graph->receivers)
        return settings_reject(settings, "traffic.pattern",
                               "needs as many inputs as outputs, not %u and %u", graph->senders,
                               graph->receivers);
    if (pattern->partner && ARENA_NEW(settings->arena, traffic->partner, graph->endpoints))
        for (uint32_t source = 0; source < graph->endpoints; source++)
            traffic->partner[source] = pattern->partner(graph, source);
    return settings_ok(settings) && (!pattern->finish || pattern->finish(traffic, graph, settings));
}
