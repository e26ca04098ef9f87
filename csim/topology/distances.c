/* Diameter and mean distance, between different endpoints. */
#include "topology/graph.h"

#include <string.h>

struct census {
    uint32_t *senders, *receivers; /* endpoints on each switch */
    double total;
    uint32_t diameter;
};

static void count_pairs(struct census *census, double pairs, uint32_t distance)
{
    census->total += pairs * distance;
    if (pairs > 0)
        census->diameter = max_u32(census->diameter, distance);
}

static void count_from_first(const struct graph *graph, struct census *census, struct arena *arena)
{
    uint32_t *distance = arena_alloc(arena, graph->switches, sizeof *distance);
    uint32_t *order = arena_alloc(arena, graph->switches, sizeof *order);
    if (arena->failed)
        return;
    uint32_t reached =
        graph_search(graph, graph->owner[graph_entry_port(graph, 0)], distance, order);
    uint32_t own_exit = graph->owner[graph_exit_port(graph, 0)];
    for (uint32_t at = 0; at < reached; at++) {
        uint32_t others = census->receivers[order[at]] - (order[at] == own_exit);
        count_pairs(census, (double)others * graph->endpoints, distance[order[at]]);
    }
}

/* Searches from `count` switches at once, one bit each. All have as many senders. */
static void count_from_batch(const struct graph *graph, struct census *census, uint32_t first,
                             uint32_t count, uint64_t *seen, uint64_t *next)
{
    memset(seen, 0, graph->switches * sizeof *seen);
    for (uint32_t bit = 0; bit < count; bit++)
        seen[first + bit] = UINT64_C(1) << bit;
    uint64_t all = UINT64_MAX >> (64 - count);
    bool growing = true;
    for (uint32_t distance = 1; growing; distance++) {
        growing = false;
        for (uint32_t here = 0; here < graph->switches; here++) {
            uint64_t reached = seen[here];
            for (uint32_t port = graph->first_port[here];
                 port < graph->first_port[here + 1] && reached != all; port++)
                if (graph->upstream[port] < graph->switch_ports)
                    reached |= seen[graph->owner[graph->upstream[port]]];
            next[here] = reached;
            uint32_t fresh = count_bits(reached & ~seen[here]);
            count_pairs(census, (double)fresh * census->senders[first] * census->receivers[here],
                        distance);
            growing |= fresh > 0;
        }
        memcpy(seen, next, graph->switches * sizeof *seen);
    }
}

/* Each endpoint must send and receive at one switch. */
static void count_from_all(const struct graph *graph, struct census *census, struct arena *arena)
{
    uint64_t *seen = arena_alloc(arena, graph->switches, sizeof *seen);
    uint64_t *next = arena_alloc(arena, graph->switches, sizeof *next);
    for (uint32_t first = 0, count = 0; first < graph->switches && !arena->failed; first += count) {
        count = 1;
        while (count < 64 && first + count < graph->switches &&
               census->senders[first + count] == census->senders[first])
            count++;
        if (census->senders[first])
            count_from_batch(graph, census, first, count, seen, next);
    }
}

flitloom_distances graph_stage_distances(const struct graph *graph)
{
    uint32_t links = graph->switches > 1 ? graph->stages - 1 : 0;
    return (flitloom_distances){links, links};
}

bool graph_distances(const struct graph *graph, flitloom_distances *distances)
{
    *distances = (flitloom_distances){0};
    if (graph->endpoints < 2)
        return true;
    if (graph->distances) {
        *distances = graph->distances(graph);
        return true;
    }
    struct arena arena = {0};
    struct census census = {0};
    ARENA_NEW(&arena, census.senders, graph->switches);
    ARENA_NEW(&arena, census.receivers, graph->switches);
    if (!arena.failed) {
        for (uint32_t endpoint = 0; endpoint < graph->endpoints; endpoint++) {
            census.senders[graph->owner[graph_entry_port(graph, endpoint)]]++;
            census.receivers[graph->owner[graph_exit_port(graph, endpoint)]]++;
        }
        (graph->symmetric ? count_from_first : count_from_all)(graph, &census, &arena);
    }
    arena_free(&arena);
    distances->diameter = census.diameter;
    distances->mean = census.total / graph->endpoints / (graph->endpoints - 1);
    return !arena.failed;
}
