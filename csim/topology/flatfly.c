/* Flattened butterflies: k^n routers, each joined to all others in each of its dimensions. */
#include "topology/topology.h"

#include <math.h>
#include <stdlib.h>

/* The routers lie on a floor in rows, each amid a square tile of its endpoints. */
struct floor_plan {
    uint32_t row;
    uint32_t tile;  /* 0 to number the endpoints router by router */
    uint32_t pitch; /* cycles from a router to the next; 0 for one latency everywhere */
};

static uint32_t floor_distance(struct floor_plan floor, uint32_t a, uint32_t b)
{
    return (uint32_t)(abs((int)(a % floor.row) - (int)(b % floor.row)) +
                      abs((int)(a / floor.row) - (int)(b / floor.row)));
}

static uint32_t endpoint_number(struct floor_plan floor, uint32_t router, uint32_t port,
                                uint32_t local)
{
    if (!floor.tile)
        return router * local + port;
    uint32_t x = router % floor.row * floor.tile + port % floor.tile;
    uint32_t y = router / floor.row * floor.tile + port / floor.tile;
    return y * floor.row * floor.tile + x;
}

static bool check_floor(struct floor_plan floor, const struct graph *graph,
                        struct settings *settings, uint32_t local, uint32_t latency)
{
    if (floor.tile && floor.tile * floor.tile != local)
        return settings_reject(settings, "topology.tile",
                               "squared must give the %u endpoints of a router", local);
    if (floor.tile > 1 && graph->switches % floor.row)
        return settings_reject(settings, "topology.row", "must divide the %u routers",
                               graph->switches);
    if (floor.pitch && latency != 1)
        return settings_reject(settings, "topology.latency", "has no effect beside topology.pitch");
    return true;
}

bool build_flatfly(struct graph *graph, struct settings *settings)
{
    uint32_t latency = read_latency(settings);
    uint32_t k = settings_u32(settings, "topology.k", 4, 2, MAX_PORTS);
    uint32_t n = settings_u32(settings, "topology.n", 2, 1, MAX_DIMENSIONS);
    uint32_t local = settings_u32(settings, "topology.concentration", k, 1, MAX_PORTS);
    struct floor_plan floor = {.row = k};
    floor.tile = settings_u32(settings, "topology.tile", 0, 0, MAX_PORTS);
    floor.pitch = settings_u32(settings, "topology.pitch", 0, 0, MAX_LATENCY);
    if (floor.tile || floor.pitch)
        floor.row = settings_u32(settings, "topology.row", k, 1, MAX_ENDPOINTS);
    uint32_t ports = local + n * (k - 1);
    if (!graph_reserve(graph, settings, "topology.k", pow(k, n), pow(k, n) * local, ports) ||
        !check_floor(floor, graph, settings, local, latency))
        return false;
    digits_append(&graph->address, local);
    for (uint32_t dimension = 0; dimension < n; dimension++) {
        digits_append(&graph->address, k);
        digits_append(&graph->layout, k * (floor.tile && n == 2 ? floor.tile
                                           : dimension          ? 1
                                                                : local));
    }

    for (uint32_t here = 0; here < graph->switches; here++)
        graph_add_switch(graph, here, ports, digits_pack(&graph->address, 1, here));
    for (uint32_t here = 0; here < graph->switches; here++) {
        for (uint32_t port = 0; port < local; port++)
            graph_attach(graph, endpoint_number(floor, here, port, local),
                         graph_port(graph, here, port), graph_port(graph, here, port));
        for (uint32_t dimension = 0, stride = 1; dimension < n; dimension++, stride *= k)
            for (uint32_t digit = digits_get(&graph->address, graph->position[here], dimension + 1),
                          other = digit + 1;
                 other < k; other++) {
                uint32_t first = local + dimension * (k - 1);
                uint32_t there = here + (other - digit) * stride;
                uint64_t cycles = floor.pitch
                                      ? (uint64_t)floor.pitch * floor_distance(floor, here, there)
                                      : latency;
                if (cycles > MAX_LATENCY)
                    return settings_reject(settings, "topology.pitch",
                                           "makes a link longer than the limit of %d cycles",
                                           MAX_LATENCY);
                graph_cable(graph, graph_port(graph, here, first + other - 1),
                            graph_port(graph, there, first + digit), (uint32_t)cycles);
            }
    }
    graph->arithmetic = ROUTE_FLATFLY;
    graph->symmetric = true;
    return true;
}
