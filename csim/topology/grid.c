/* Meshes and tori. Switch numbers count along the first dimension first. */
#include "topology/topology.h"

static flitloom_distances mesh_distances(const struct graph *graph)
{
    flitloom_distances distances = {0};
    for (uint32_t digit = 1; digit < graph->address.count; digit++) {
        double size = graph->address.size[digit];
        distances.diameter += graph->address.size[digit] - 1;
        distances.mean += (size * size - 1) / (3 * size);
    }
    distances.mean *= graph->endpoints / (graph->endpoints - 1.0);
    return distances;
}

static void wire_dimension(struct graph *graph, uint32_t digit, uint32_t stride, bool wraps,
                           uint32_t latency)
{
    uint32_t size = graph->address.size[digit];
    uint32_t upwards = graph->address.size[0] + 2 * (digit - 1);
    for (uint32_t here = 0; here < graph->switches && size > 1; here++) {
        bool last = digits_get(&graph->address, graph->position[here], digit) == size - 1;
        uint32_t next = last ? here - (size - 1) * stride : here + stride;
        if (!last || wraps)
            graph_cable(graph, graph_port(graph, here, upwards),
                        graph_port(graph, next, upwards + 1), latency);
    }
}

static bool build_grid(struct graph *graph, struct settings *settings, bool wraps)
{
    uint32_t latency = read_latency(settings);
    uint32_t usual[] = {8, 8};
    struct numbers dims = settings_numbers(settings, "topology.dims", (struct numbers){usual, 2}, 1,
                                           1, MAX_ENDPOINTS);
    uint32_t local = settings_u32(settings, "topology.concentration", 1, 1, MAX_PORTS);
    if (dims.count > MAX_DIMENSIONS)
        return settings_reject(settings, "topology.dims", "has %u dimensions, and the limit is %d",
                               dims.count, MAX_DIMENSIONS);
    double switches = 1;
    digits_append(&graph->address, local);
    for (uint32_t at = 0; at < dims.count; at++) {
        switches *= dims.values[at];
        digits_append(&graph->address, dims.values[at]);
    }
    uint32_t ports = local + 2 * dims.count;
    if (!graph_reserve(graph, settings, "topology.dims", switches, switches * local, ports))
        return false;

    for (uint32_t here = 0; here < graph->switches; here++)
        graph_add_switch(graph, here, ports, digits_pack(&graph->address, 1, here));
    for (uint32_t at = 0, stride = 1; at < dims.count; stride *= dims.values[at++]) {
        wire_dimension(graph, at + 1, stride, wraps, latency);
        /* The way to go at a half-way tie. */
        if (wraps)
            digits_append(&graph->choice, 2);
        digits_append(&graph->layout, dims.values[at] * (at ? 1 : local));
    }
    graph_attach_evenly(graph, local);
    graph->arithmetic = wraps ? ROUTE_TORUS : ROUTE_MESH;
    graph->symmetric = wraps;
    graph->distances = wraps ? NULL : mesh_distances;
    return true;
}

bool build_mesh(struct graph *graph, struct settings *settings)
{
    return build_grid(graph, settings, false);
}

bool build_torus(struct graph *graph, struct settings *settings)
{
    return build_grid(graph, settings, true);
}
