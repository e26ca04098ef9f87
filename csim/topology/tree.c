/* k-ary n-trees and n-flies: n levels of k^(n-1) switches, numbered from level 0, which delivers
 * to the endpoints. Port j of a switch at level l leads down to the switch whose digit l-1 is j. */
#include "topology/topology.h"

#include <math.h>

static bool build_levels(struct graph *graph, struct settings *settings, bool folded)
{
    uint32_t latency = read_latency(settings);
    uint32_t k = settings_u32(settings, "topology.k", 4, 2, MAX_PORTS);
    uint32_t n = settings_u32(settings, "topology.n", 3, 1, MAX_DIMENSIONS);
    double endpoints = pow(k, n);
    if (!graph_reserve(graph, settings, "topology.k", endpoints / k * n, endpoints,
                       folded && n > 1 ? 2 * k : k))
        return false;
    for (uint32_t level = 0; level < n; level++)
        digits_append(&graph->address, k);

    uint32_t width = graph->endpoints / k;
    for (uint32_t here = 0; here < graph->switches; here++) {
        uint32_t level = here / width;
        graph_add_switch(graph, here, folded && level < n - 1 ? 2 * k : k,
                         level << POSITION_LEVEL | digits_pack(&graph->address, 1, here % width));
    }
    for (uint32_t level = 1, stride = 1; level < n; level++, stride *= k)
        for (uint32_t here = level * width; here < (level + 1) * width; here++) {
            uint32_t digit = here / stride % k;
            for (uint32_t port = 0; port < k; port++) {
                uint32_t from = graph_port(graph, here, port);
                uint32_t below = here - width + (port - digit) * stride;
                if (folded)
                    graph_cable(graph, from, graph_port(graph, below, k + digit), latency);
                else
                    graph_link(graph, from, graph_port(graph, below, digit), latency);
            }
        }
    uint32_t entry_level = folded ? 0 : n - 1;
    for (uint32_t endpoint = 0; endpoint < graph->endpoints; endpoint++)
        graph_attach(graph, endpoint,
                     graph_port(graph, entry_level * width + endpoint / k, endpoint % k),
                     graph_port(graph, endpoint / k, endpoint % k));
    for (uint32_t level = 1; level < n && folded; level++)
        digits_append(&graph->choice, k);
    if (!folded) {
        graph->stages = n;
        graph->blocking = n > 1 ? BLOCKING : STRICTLY_NON_BLOCKING;
    }
    graph->arithmetic = folded ? ROUTE_FATTREE : ROUTE_STAGES;
    graph->layout = graph->address;
    graph->symmetric = true;
    return true;
}

bool build_fattree(struct graph *graph, struct settings *settings)
{
    return build_levels(graph, settings, true);
}

bool build_fly(struct graph *graph, struct settings *settings)
{
    return build_levels(graph, settings, false);
}
