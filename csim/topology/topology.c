#include "topology/topology.h"

#include "topology/switch_kinds.h"

#include <stdio.h>

static const struct {
    const char *name, *summary;
    topology_builder *build;
} kinds[] = {
    {"mesh", "grid of any dimensions (dims, concentration)", build_mesh},
    {"torus", "grid whose dimensions wrap round (dims, concentration)", build_torus},
    {"fattree", "k-ary n-tree (k, n)", build_fattree},
    {"fly", "k-ary n-fly of one-way links (k, n)", build_fly},
    {"flatfly", "flattened butterfly (k, n, concentration)", build_flatfly},
    {"dragonfly", "complete groups, one link between each two (k, or p, a, h)", build_dragonfly},
    {"mvs", "MVS-100 and MVS-1000 (nodes: 16, 32, 64 or 128)", build_mvs},
    {"bus", "shared bus (ports, arbiter, width, arbitration)", build_bus},
    {"crossbar", "one crossbar (ports, or inputs and outputs; queues, arbiter, groups)",
     build_crossbar},
    {"delta", "a x b elements in stages (a, b, stages, wiring, conflict or buffered)", build_delta},
    {"clos", "three-stage Clos network (n, m, r, switching)", build_clos},
    {"benes", "Benes network (ports, switching)", build_benes},
};

bool topology_item(size_t index, flitloom_item *item)
{
    if (index >= COUNT_OF(kinds))
        return false;
    snprintf(item->name, sizeof item->name, "%s", kinds[index].name);
    snprintf(item->summary, sizeof item->summary, "%s", kinds[index].summary);
    return true;
}

/* Sets every link from one switch to the other, and returns how many there are. */
static uint32_t set_latency(struct graph *graph, uint32_t from, uint32_t to, uint32_t latency)
{
    uint32_t links = 0;
    for (uint32_t port = graph->first_port[from]; port < graph->first_port[from + 1]; port++)
        if (graph_neighbour(graph, port) == to) {
            graph->latency[port] = (uint16_t)latency;
            links++;
        }
    return links;
}

static bool set_link_latencies(struct graph *graph, struct settings *settings)
{
    const char *key = "topology.link_latencies";
    struct numbers rows = settings_numbers(settings, key, (struct numbers){0}, 3, 0, UINT32_MAX);
    for (uint32_t at = 0; at < rows.count; at += 3) {
        uint32_t from = rows.values[at];
        uint32_t to = rows.values[at + 1];
        uint32_t latency = rows.values[at + 2];
        if (latency < 1 || latency > MAX_LATENCY)
            return settings_reject(settings, key, "a latency is 1 to %d cycles, not %u",
                                   MAX_LATENCY, latency);
        if (max_u32(from, to) >= graph->switches)
            return settings_reject(settings, key, "the switches are 0 to %u; there is no %u",
                                   graph->switches - 1, max_u32(from, to));
        if (set_latency(graph, from, to, latency) + set_latency(graph, to, from, latency) == 0)
            return settings_reject(settings, key, "no link joins switches %u and %u", from, to);
    }
    return settings_ok(settings);
}

bool topology_build(struct graph *graph, struct settings *settings)
{
    uint32_t kind = settings_choice(settings, "topology.kind", 0, CHOICES(kinds));

    *graph = (struct graph){.arithmetic = ROUTE_TABLE};
    settings_retire(settings, "topology.kind", "topology.");
    if (!kinds[kind].build(graph, settings))
        return false;
    if (!graph->layout.count)
        digits_append(&graph->layout, graph->endpoints);
    if (digits_width(&graph->address) > POSITION_LEVEL)
        return settings_reject(settings, "topology.kind",
                               "these sizes need addresses of %u bits, and the limit is %d",
                               digits_width(&graph->address), POSITION_LEVEL);
    bool is_one_switch = graph->switch_config.kind != KIND_ROUTER;
    return is_one_switch
               ? settings_ok(settings)
               : set_link_latencies(graph, settings) && choose_switch_kinds(graph, settings);
}
