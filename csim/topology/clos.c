/* Clos and Benes networks: one switch of circuits, or a buffered switch for each crossbar, where
 * each packet takes a middle switch at random. */
#include "topology/switch_kinds.h"
#include "topology/topology.h"

static bool switches_circuits(struct settings *settings)
{
    static const char *const switchings[] = {"packet", "circuit"};
    return settings_choice(settings, "topology.switching", 0, CHOICES(switchings));
}

static bool build_circuits(struct graph *graph, struct settings *settings, const char *size_key,
                           struct circuit_shape shape, double ports)
{
    graph->switch_config = (struct switch_config){.kind = KIND_CIRCUIT, .circuit = shape};
    return build_single_switch(graph, settings, size_key, ports, ports);
}

static void route_by_stages(struct graph *graph)
{
    graph->arithmetic = ROUTE_STAGES;
    graph->distances = graph_stage_distances;
    graph->prefers_crossbars = true;
}

bool build_clos(struct graph *graph, struct settings *settings)
{
    uint32_t n = settings_u32(settings, "topology.n", 4, 1, MAX_PORTS);
    uint32_t m = settings_u32(settings, "topology.m", n, 1, MAX_PORTS);
    uint32_t r = settings_u32(settings, "topology.r", 3, 1, MAX_PORTS);
    graph->stages = 3;
    /* With one first-stage switch, the circuits that block an input and an output are the same. */
    graph->blocking = m >= (r == 1 ? n : 2 * n - 1) ? STRICTLY_NON_BLOCKING
                      : m >= n                      ? REARRANGEABLE
                                                    : BLOCKING;
    if (switches_circuits(settings))
        return build_circuits(graph, settings, "topology.r",
                              (struct circuit_shape){.n = n, .m = m, .r = r}, n * r);

    uint32_t latency = read_latency(settings);
    if (!graph_reserve(graph, settings, "topology.r", 2 * r + m, n * r, max_u32(max_u32(n, m), r)))
        return false;
    digits_append(&graph->address, n);
    digits_append(&graph->address, r);
    digits_append(&graph->choice, m);
    for (uint32_t here = 0; here < graph->switches; here++) {
        uint32_t level = here < r ? 2 : here < r + m;
        graph_add_switch(graph, here, level == 1 ? r : max_u32(n, m),
                         level ? level << POSITION_LEVEL
                               : digits_pack(&graph->address, 1, here - r - m));
    }
    for (uint32_t outer = 0; outer < r; outer++) {
        for (uint32_t middle = 0; middle < m; middle++) {
            graph_link(graph, graph_port(graph, outer, middle),
                       graph_port(graph, r + middle, outer), latency);
            graph_link(graph, graph_port(graph, r + middle, outer),
                       graph_port(graph, r + m + outer, middle), latency);
        }
        for (uint32_t port = 0; port < n; port++)
            graph_attach(graph, outer * n + port, graph_port(graph, outer, port),
                         graph_port(graph, r + m + outer, port));
    }
    route_by_stages(graph);
    return true;
}

/* A stage's switches pair the wires that differ in one bit, as in blocks/circuit_wiring.h. */
static uint32_t benes_port(const struct graph *graph, uint32_t stage, uint32_t wire)
{
    uint32_t bit = min_u32(stage, graph->stages - 1 - stage);
    uint32_t pair = (wire >> (bit + 1) << bit) | (wire & low_mask(bit));
    return graph_port(graph, stage * (graph->endpoints / 2) + pair, wire >> bit & 1);
}

bool build_benes(struct graph *graph, struct settings *settings)
{
    uint32_t ports = settings_u32(settings, "topology.ports", 8, 2, 1 << 16);
    uint32_t levels = bits_for(ports);
    if (count_bits(ports) != 1)
        return settings_reject(
            settings, "topology.ports",
            "a Benes network halves at each level, so it needs a power of two, not %u", ports);
    graph->stages = 2 * levels - 1;
    graph->blocking = levels > 1 ? REARRANGEABLE : STRICTLY_NON_BLOCKING;
    if (switches_circuits(settings))
        return build_circuits(graph, settings, "topology.ports",
                              (struct circuit_shape){.levels = levels}, ports);

    uint32_t latency = levels > 1 ? read_latency(settings) : 1;
    uint32_t pairs = ports / 2;
    if (!graph_reserve(graph, settings, "topology.ports", graph->stages * pairs, ports, 2))
        return false;
    for (uint32_t level = 0; level < graph->stages; level++)
        digits_append(level < levels ? &graph->address : &graph->choice, 2);
    for (uint32_t stage = 0; stage < graph->stages; stage++)
        for (uint32_t pair = 0; pair < pairs; pair++)
            graph_add_switch(graph, stage * pairs + pair, 2,
                             (graph->stages - 1 - stage) << POSITION_LEVEL | 2 * pair);
    for (uint32_t wire = 0; wire < ports; wire++) {
        graph_attach(graph, wire, benes_port(graph, 0, wire),
                     benes_port(graph, graph->stages - 1, wire));
        for (uint32_t stage = 1; stage < graph->stages; stage++)
            graph_link(graph, benes_port(graph, stage - 1, wire), benes_port(graph, stage, wire),
                       latency);
    }
    route_by_stages(graph);
    return true;
}
