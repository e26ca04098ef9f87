/* A bus or a crossbar as the whole fabric. */
#include "topology/switch_kinds.h"
#include "topology/topology.h"

#include <string.h>

bool build_bus(struct graph *graph, struct settings *settings)
{
    uint32_t ports = settings_u32(settings, "topology.ports", 8, 1, MAX_PORTS);
    read_bus(&graph->switch_config, settings, "topology", ports);
    graph->stages = 1;
    graph->blocking = ports > 1 ? BLOCKING : STRICTLY_NON_BLOCKING;
    return build_single_switch(graph, settings, "topology.ports", ports, ports);
}

static bool read_groups(struct switch_config *config, struct settings *settings, uint32_t outputs)
{
    const char *key = "topology.groups";
    struct numbers *lists = NULL;
    config->group_count = settings_lists(settings, key, &lists, 0, outputs - 1);
    if (config->group_count >= MAX_PORTS)
        return settings_reject(settings, key, "has %u groups, and the limit is %d",
                               config->group_count, MAX_PORTS - 1);
    if (!ARENA_NEW(settings->arena, config->groups, config->group_count))
        return settings_ok(settings);
    for (uint32_t group = 0; group < config->group_count; group++) {
        uint64_t members[MAX_PORTS / 64] = {0};
        for (uint32_t at = 0; at < lists[group].count; at++) {
            if (bitset_has(members, lists[group].values[at]))
                return settings_reject(settings, key, "group %u names output %u twice", group,
                                       lists[group].values[at]);
            bitset_put(members, lists[group].values[at], true);
        }
        config->groups[group] = (struct multicast_group){lists[group].values, lists[group].count};
    }
    return settings_ok(settings);
}

bool build_crossbar(struct graph *graph, struct settings *settings)
{
    struct switch_config *config = &graph->switch_config;
    bool both_given =
        settings_find(settings, "topology.inputs") && settings_find(settings, "topology.outputs");
    uint32_t ports = both_given ? 0 : settings_u32(settings, "topology.ports", 8, 1, MAX_PORTS);
    uint32_t inputs = settings_u32(settings, "topology.inputs", ports, 1, MAX_PORTS);
    uint32_t outputs = settings_u32(settings, "topology.outputs", ports, 1, MAX_PORTS);
    read_crossbar(config, settings, "topology", inputs);
    if (config->kind == KIND_CROSSBAR && !read_groups(config, settings, outputs))
        return false;
    if (config->group_count)
        digits_append(&graph->choice, config->group_count + 1);
    graph->stages = 1;
    graph->blocking = STRICTLY_NON_BLOCKING;
    return build_single_switch(graph, settings, "topology.ports", inputs, outputs);
}
