/* What callers can ask about the catalogue and about a fabric. */
#include "base/error.h"
#include "engine/fabric.h"
#include "formats/description.h"
#include "topology/switch_kinds.h"
#include "topology/topology.h"

bool flitloom_catalogue_item(flitloom_shelf shelf, size_t index, flitloom_item *item)
{
    switch (shelf) {
    case FLITLOOM_FABRICS:
        return description_shipped(index, item);
    case FLITLOOM_TOPOLOGIES:
        return topology_item(index, item);
    case FLITLOOM_POLICIES:
        return routing_item(index, item);
    case FLITLOOM_PATTERNS:
        return traffic_pattern_item(index, item);
    }
    return false;
}

flitloom_summary flitloom_fabric_summary(const flitloom_fabric *fabric)
{
    static const char *const blockings[] = {[BLOCKING] = "blocking",
                                            [REARRANGEABLE] = "rearrangeable",
                                            [STRICTLY_NON_BLOCKING] = "strictly non-blocking"};
    return (flitloom_summary){
        .endpoints = fabric->graph.endpoints,
        .senders = fabric->graph.senders,
        .receivers = fabric->graph.receivers,
        .groups = fabric->graph.switch_config.group_count,
        .stages = fabric->graph.stages,
        .blocking = blockings[fabric->graph.blocking],
        .crosspoints = graph_crosspoints(&fabric->graph),
        .switches = fabric->graph.switches,
        .links = graph_cables(&fabric->graph),
        .ports = graph_ports(&fabric->graph),
        .data_bits = fabric->router.data_bits,
        .vc_classes = fabric->routing.config.classes,
        .cycles = fabric->traffic.end,
        .routing = fabric->routing.name,
        .shortest_paths = fabric->routing.shortest,
        .deadlock_free = fabric->routing.deadlock_free,
    };
}

bool flitloom_fabric_distances(const flitloom_fabric *fabric, flitloom_distances *distances,
                               flitloom_error *error)
{
    return graph_distances(&fabric->graph, distances) || fail_memory(error);
}

bool flitloom_fabric_setting(const flitloom_fabric *fabric, size_t index, const char **key,
                             const char **value)
{
    if (index >= fabric->setting_count)
        return false;
    *key = fabric->settings[index].key;
    *value = fabric->settings[index].json;
    return true;
}

flitloom_port flitloom_fabric_port(const flitloom_fabric *fabric, uint32_t port)
{
    const struct graph *graph = &fabric->graph;
    bool on_switch = port < graph->switch_ports;
    return (flitloom_port){
        .node = on_switch ? graph->owner[port] : graph->switches + port - graph->switch_ports,
        .index = on_switch ? graph_port_index(graph, port) : 0,
        .downstream = graph->downstream[port],
        .upstream = graph->upstream[port],
        .latency = graph->latency[port],
    };
}

uint32_t flitloom_fabric_node_ports(const flitloom_fabric *fabric, uint32_t node)
{
    return node < fabric->graph.switches ? graph_radix(&fabric->graph, node) : 1;
}

uint32_t flitloom_fabric_address(const flitloom_fabric *fabric, uint32_t endpoint)
{
    return fabric->routing.address[endpoint];
}

const char *flitloom_fabric_node_kind(const flitloom_fabric *fabric, uint32_t node)
{
    static const char *const kinds[] = {
        [KIND_ROUTER] = "router",         [KIND_BUS] = "bus",     [KIND_CROSSBAR] = "crossbar",
        [KIND_VOQ_CROSSBAR] = "crossbar", [KIND_DELTA] = "delta", [KIND_CIRCUIT] = "circuit"};
    return node < fabric->graph.switches ? kinds[graph_kind(&fabric->graph, node)] : "endpoint";
}

uint32_t flitloom_fabric_group(const flitloom_fabric *fabric, uint32_t group,
                               const uint32_t **members)
{
    *members = fabric->graph.switch_config.groups[group].members;
    return fabric->graph.switch_config.groups[group].count;
}
