/* Delta networks: one switch that flits cross in a cycle, or a buffered switch for each element. */
#include "topology/switch_kinds.h"
#include "topology/topology.h"

#include <math.h>

static bool build_buffered(struct graph *graph, struct settings *settings,
                           const struct delta_shape *shape)
{
    uint32_t latency = shape->stages > 1 ? read_latency(settings) : 1;
    uint32_t ports = max_u32(shape->a, shape->b);
    double switches = 0;
    for (uint32_t stage = 0; stage < shape->stages; stage++)
        switches += pow(shape->b, stage) * pow(shape->a, shape->stages - 1 - stage);
    if (!graph_reserve(graph, settings, "topology.stages", switches, pow(ports, shape->stages),
                       ports))
        return false;
    graph->senders = whole_power(shape->a, shape->stages);
    graph->receivers = whole_power(shape->b, shape->stages);
    for (uint32_t stage = 0; stage < shape->stages; stage++)
        digits_append(&graph->address, shape->b);

    uint32_t first[MAX_DIMENSIONS + 1] = {0};
    for (uint32_t stage = 0; stage < shape->stages; stage++) {
        first[stage + 1] = first[stage] + delta_elements(shape, stage);
        for (uint32_t here = first[stage]; here < first[stage + 1]; here++)
            graph_add_switch(graph, here, ports,
                             (shape->stages - 1 - stage) << POSITION_LEVEL |
                                 digits_pack(&graph->address, 1, here - first[stage]));
    }
    for (uint32_t stage = 0; stage < shape->stages; stage++)
        for (uint32_t here = first[stage]; here < first[stage + 1]; here++) {
            for (uint32_t port = 0; port < shape->a; port++) {
                uint32_t wire = delta_source(shape, stage, here - first[stage], port);
                ASSUME(shape->b > 0);
                if (stage == 0)
                    graph_attach(graph, wire, graph_port(graph, here, port), NO_PORT);
                else
                    graph_link(
                        graph,
                        graph_port(graph, first[stage - 1] + wire / shape->b, wire % shape->b),
                        graph_port(graph, here, port), latency);
            }
            for (uint32_t port = 0; port < shape->b && stage == shape->stages - 1; port++)
                graph_attach(graph, (here - first[stage]) * shape->b + port, NO_PORT,
                             graph_port(graph, here, port));
        }
    graph->arithmetic = ROUTE_STAGES;
    graph->distances = graph_stage_distances;
    graph->prefers_crossbars = true;
    return true;
}

bool build_delta(struct graph *graph, struct settings *settings)
{
    struct delta_shape shape = {0};
    shape.a = settings_u32(settings, "topology.a", 2, 1, MAX_PORTS);
    shape.b = settings_u32(settings, "topology.b", shape.a, 1, MAX_PORTS);
    shape.stages = settings_u32(settings, "topology.stages", 4, 1, MAX_DIMENSIONS);
    shape.wiring = read_wiring(settings, "topology");
    graph->stages = shape.stages;
    /* With one input or one output there is one circuit at most. */
    graph->blocking =
        shape.stages > 1 && min_u32(shape.a, shape.b) > 1 ? BLOCKING : STRICTLY_NON_BLOCKING;
    if (settings_flag(settings, "topology.buffered", false))
        return build_buffered(graph, settings, &shape);
    graph->switch_config = (struct switch_config){
        .kind = KIND_DELTA, .delta = shape, .rejects = read_rejects(settings, "topology")};
    return build_single_switch(graph, settings, "topology.stages", pow(shape.a, shape.stages),
                               pow(shape.b, shape.stages));
}
