#include "topology/graph.h"

#include <string.h>

bool graph_reserve(struct graph *graph, struct settings *settings, const char *key, double switches,
                   double endpoints, double most_ports)
{
    double ports = switches * most_ports + endpoints;
    if (endpoints > MAX_ENDPOINTS)
        settings_reject(settings, key, "makes %.9g endpoints, and the limit is %d", endpoints,
                        MAX_ENDPOINTS);
    bool composite = graph->switch_config.kind >= KIND_DELTA;
    int port_limit = composite ? MAX_COMPOSITE_PORTS : MAX_PORTS;
    if (most_ports > port_limit)
        settings_reject(settings, key, "makes switches of %.9g ports, and the limit is %d",
                        most_ports, port_limit);
    if (ports > MAX_FABRIC_PORTS)
        settings_reject(settings, key, "makes %.9g ports in all, and the limit is %d", ports,
                        MAX_FABRIC_PORTS);
    graph->endpoint_latency =
        settings_u32(settings, "topology.endpoint_latency", 1, 1, MAX_LATENCY);
    if (!settings_ok(settings))
        return false;
    graph->switches = (uint32_t)switches;
    graph->endpoints = graph->senders = graph->receivers = (uint32_t)endpoints;
    ARENA_NEW(settings->arena, graph->first_port, graph->switches + 1);
    ARENA_NEW(settings->arena, graph->position, graph->switches);
    ARENA_NEW(settings->arena, graph->owner, (size_t)ports);
    ARENA_NEW(settings->arena, graph->downstream, (size_t)ports);
    ARENA_NEW(settings->arena, graph->upstream, (size_t)ports);
    ARENA_NEW(settings->arena, graph->latency, (size_t)ports);
    if (!settings_ok(settings))
        return false;
    memset(graph->downstream, 0xff, (size_t)ports * sizeof *graph->downstream);
    memset(graph->upstream, 0xff, (size_t)ports * sizeof *graph->upstream);
    return true;
}

void graph_add_switch(struct graph *graph, uint32_t index, uint32_t ports, uint32_t position)
{
    while (ports--)
        graph->owner[graph->switch_ports++] = index;
    graph->first_port[index + 1] = graph->switch_ports;
    graph->position[index] = position;
}

void graph_link(struct graph *graph, uint32_t from_port, uint32_t to_port, uint32_t latency)
{
    graph->downstream[from_port] = to_port;
    graph->upstream[to_port] = from_port;
    graph->latency[from_port] = (uint16_t)latency;
}

void graph_cable(struct graph *graph, uint32_t port, uint32_t other_port, uint32_t latency)
{
    graph_link(graph, port, other_port, latency);
    graph_link(graph, other_port, port, latency);
}

void graph_attach(struct graph *graph, uint32_t endpoint, uint32_t entry_port, uint32_t exit_port)
{
    if (entry_port != NO_PORT)
        graph_link(graph, graph->switch_ports + endpoint, entry_port, graph->endpoint_latency);
    if (exit_port != NO_PORT)
        graph_link(graph, exit_port, graph->switch_ports + endpoint, graph->endpoint_latency);
}

void graph_attach_evenly(struct graph *graph, uint32_t count)
{
    for (uint32_t index = 0; index < graph->switches; index++)
        for (uint32_t port = 0; port < count; port++)
            graph_attach(graph, index * count + port, graph_port(graph, index, port),
                         graph_port(graph, index, port));
}

uint32_t graph_cables(const struct graph *graph)
{
    uint32_t cables = 0;
    for (uint32_t port = 0; port < graph->switch_ports; port++)
        if (graph->downstream[port] < graph->switch_ports)
            cables += !graph_two_way(graph, port) || port < graph->downstream[port];
    return cables;
}

uint32_t graph_most_ports(const struct graph *graph)
{
    uint32_t most = 0;
    for (uint32_t index = 0; index < graph->switches; index++)
        most = max_u32(most, graph_radix(graph, index));
    return most;
}

uint32_t graph_search(const struct graph *graph, uint32_t start, uint32_t *distance,
                      uint32_t *order)
{
    memset(distance, 0xff, graph->switches * sizeof *distance);
    distance[start] = 0;
    order[0] = start;
    uint32_t reached = 1;
    for (uint32_t at = 0; at < reached; at++) {
        uint32_t here = order[at];
        for (uint32_t port = graph->first_port[here]; port < graph->first_port[here + 1]; port++) {
            uint32_t next = graph_neighbour(graph, port);
            if (next != NO_PORT && distance[next] == UINT32_MAX) {
                distance[next] = distance[here] + 1;
                order[reached++] = next;
            }
        }
    }
    return reached;
}
