/* Dragonflies: a*h + 1 groups of a routers, each with p endpoints and h global links. */
#include "topology/topology.h"

/* The port of a group's global link number `link`, which skips the group itself. */
static uint32_t global_port(const struct graph *graph, uint32_t group, uint32_t link, uint32_t h)
{
    uint32_t p = graph->address.size[0];
    uint32_t a = graph->address.size[1];
    return graph_port(graph, group * a + link / h, p + a - 1 + link % h);
}

bool build_dragonfly(struct graph *graph, struct settings *settings)
{
    uint32_t latency = read_latency(settings);
    uint32_t global_latency =
        settings_u32(settings, "topology.global_latency", latency, 1, MAX_LATENCY);
    uint32_t k = settings_u32(settings, "topology.k", 2, 1, MAX_PORTS);
    uint32_t p = settings_u32(settings, "topology.p", k, 1, MAX_PORTS);
    uint32_t a = settings_u32(settings, "topology.a", 2 * k, 1, MAX_PORTS);
    uint32_t h = settings_u32(settings, "topology.h", k, 1, MAX_PORTS);
    uint32_t groups = a * h + 1;
    uint32_t ports = p + a - 1 + h;
    if (!graph_reserve(graph, settings, "topology.k", (double)groups * a, (double)groups * a * p,
                       ports))
        return false;
    digits_append(&graph->address, p);
    digits_append(&graph->address, a);
    digits_append(&graph->address, groups);

    for (uint32_t here = 0; here < graph->switches; here++)
        graph_add_switch(graph, here, ports, digits_pack(&graph->address, 1, here));
    for (uint32_t here = 0; here < graph->switches; here++) {
        uint32_t router = digits_get(&graph->address, graph->position[here], 1);
        for (uint32_t other = router + 1; other < a; other++)
            graph_cable(graph, graph_port(graph, here, p + other - 1),
                        graph_port(graph, here - router + other, p + router), latency);
    }
    for (uint32_t group = 0; group < groups; group++)
        for (uint32_t other = group + 1; other < groups; other++)
            graph_cable(graph, global_port(graph, group, other - 1, h),
                        global_port(graph, other, group, h), global_latency);
    graph_attach_evenly(graph, p);
    graph->arithmetic = ROUTE_DRAGONFLY;
    return true;
}
