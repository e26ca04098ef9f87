/* MVS-100 and MVS-1000: modules of 16 nodes with four links each. A module is a 4x4 mesh whose
 * opposite corners are joined. The links between modules are a reconstruction. */
#include "topology/topology.h"

enum { SIDE = 4, MODULE = SIDE * SIDE, NODE_PORTS = 5 };

/* In machines of `least` to `most` nodes, position `from` of every module m joins position `to`
 * of module m XOR `across`. */
static const struct {
    uint32_t least, most, from, to, across;
} joins[] = {
    {16, 128, 0, 15, 0},   {16, 128, 3, 12, 0},   {32, 128, 1, 1, 1},    {32, 128, 7, 7, 1},
    {32, 128, 8, 8, 1},    {32, 128, 14, 14, 1},  {64, 128, 2, 2, 2},    {64, 64, 13, 13, 2},
    {64, 64, 4, 4, 3},     {64, 64, 11, 11, 3},   {128, 128, 13, 13, 3}, {128, 128, 0, 11, 4},
    {128, 128, 12, 12, 5}, {128, 128, 15, 15, 6}, {128, 128, 3, 4, 7},
};

static uint32_t free_port(const struct graph *graph, uint32_t node)
{
    uint32_t port = graph_port(graph, node, 0);
    while (graph->downstream[port] != NO_PORT)
        port++;
    return port;
}

static void join(struct graph *graph, uint32_t node, uint32_t other, uint32_t latency)
{
    graph_cable(graph, free_port(graph, node), free_port(graph, other), latency);
}

bool build_mvs(struct graph *graph, struct settings *settings)
{
    uint32_t latency = read_latency(settings);
    uint32_t nodes = settings_u32(settings, "topology.nodes", 128, 0, UINT32_MAX);
    if (nodes != 16 && nodes != 32 && nodes != 64 && nodes != 128)
        return settings_reject(settings, "topology.nodes", "expected 16, 32, 64 or 128, not %u",
                               nodes);
    if (!graph_reserve(graph, settings, "topology.nodes", nodes, nodes, NODE_PORTS))
        return false;
    for (uint32_t node = 0; node < nodes; node++)
        graph_add_switch(graph, node, NODE_PORTS, 0);
    graph_attach_evenly(graph, 1);
    for (uint32_t node = 0; node < nodes; node++) {
        if (node % SIDE < SIDE - 1)
            join(graph, node, node + 1, latency);
        if (node % MODULE < MODULE - SIDE)
            join(graph, node, node + SIDE, latency);
    }
    for (size_t at = 0; at < COUNT_OF(joins); at++)
        for (uint32_t module = 0; module < nodes / MODULE; module++) {
            uint32_t node = module * MODULE + joins[at].from;
            uint32_t other = (module ^ joins[at].across) * MODULE + joins[at].to;
            bool listed_twice = joins[at].from == joins[at].to && other < node;
            if (nodes >= joins[at].least && nodes <= joins[at].most && !listed_twice)
                join(graph, node, other, latency);
        }
    return true;
}
