/* What callers can ask a simulation about its switches that are not routers. */
#include "engine/sim.h"

static const struct switch_instance *instance_of(const flitloom_sim *sim, uint32_t node)
{
    const struct graph *graph = &sim->fabric->graph;
    if (node >= graph->switches || graph_kind(graph, node) == KIND_ROUTER)
        return NULL;
    return &sim->switches
                .each[sim->switches.owners[sim->switch_lanes[node] - sim->switches.first_lane]];
}

uint32_t flitloom_sim_settings(const flitloom_sim *sim, uint32_t node, const uint16_t **entries)
{
    const struct switch_instance *instance = instance_of(sim, node);
    const struct switch_config *config = &sim->switches.config;
    if (instance && config->kind == KIND_CIRCUIT && instance->circuit->load_cycle == sim->cycle - 1)
        *entries = instance->circuit->offered;
    else if (instance && config->group_count)
        *entries = instance->crossbar->group_bits;
    else
        return 0;
    return switch_setting_count(config, instance->ports);
}

bool flitloom_sim_master(const flitloom_sim *sim, uint32_t port, flitloom_master *master)
{
    const struct graph *graph = &sim->fabric->graph;
    const struct switch_instance *instance =
        port < graph->switch_ports ? instance_of(sim, graph->owner[port]) : NULL;
    if (!instance || sim->switches.config.kind != KIND_BUS)
        return false;
    const struct bus_master *record = &instance->bus->masters[graph_port_index(graph, port)];
    double cycles = (double)max_u64(1, measured_cycles(sim));
    *master = (flitloom_master){
        .share = (double)record->held / cycles,
        .accepted = (double)record->flits / cycles,
        .packets = record->packets,
        .wait = (double)record->waited / (double)max_u64(1, record->packets),
        .retries = record->retries,
    };
    return true;
}
