#include "routing/routing.h"

#include <stdio.h>

/* Regular fabrics with more pairs of switch and endpoint are deadlock-free by construction. */
enum { MOST_PAIRS_TO_PROVE = 1 << 13 };

#define UNIT(unit) (1U << (unit))

static const struct routing_policy {
    const char *name, *summary;
    uint32_t units; /* the arithmetic that it stands for; none for a table */
    bool unsafe;
} policies[] = {
    {"dimension-order", "mesh, flatfly; torus with 2 VCs or more",
     UNIT(ROUTE_MESH) | UNIT(ROUTE_TORUS) | UNIT(ROUTE_FLATFLY), false},
    {"common-ancestor", "fattree: up at random, then down", UNIT(ROUTE_FATTREE), false},
    {"destination-tag",
     "networks in stages: a digit a stage; Clos and Benes spread at random first",
     UNIT(ROUTE_STAGES), false},
    {"minimal", "dragonfly with 2 VCs or more: local, global, local", UNIT(ROUTE_DRAGONFLY), false},
    {"up-down", "any two-way graph and VC count; shortest paths where the VCs allow", 0, false},
    {"shortest", "any two-way graph; shortest paths on any VC, which can deadlock", 0, true},
};

bool routing_item(size_t index, flitloom_item *item)
{
    if (index >= COUNT_OF(policies))
        return false;
    snprintf(item->name, sizeof item->name, "%s", policies[index].name);
    snprintf(item->summary, sizeof item->summary, "%s", policies[index].summary);
    return true;
}

static uint32_t arithmetic_classes(const struct graph *graph)
{
    return graph->arithmetic == ROUTE_TORUS || graph->arithmetic == ROUTE_DRAGONFLY ? 2 : 1;
}

static uint32_t default_policy(const struct graph *graph, uint32_t vcs)
{
    bool arithmetic = vcs >= arithmetic_classes(graph) || graph->switches > MAX_TABLE_SWITCHES;
    uint32_t row = 0;
    while (policies[row].units && !(arithmetic && policies[row].units & UNIT(graph->arithmetic)))
        row++;
    return row;
}

static bool check_table_fits(const struct graph *graph, struct settings *settings)
{
    if (graph->switches > MAX_TABLE_SWITCHES)
        return settings_reject(settings, "routing.policy",
                               "tables serve at most %d switches, not %u", MAX_TABLE_SWITCHES,
                               graph->switches);
    for (uint32_t port = 0; port < graph->switch_ports; port++)
        if (!graph_two_way(graph, port))
            return settings_reject(settings, "routing.policy", "needs two-way links");
    return true;
}

bool routing_choose(struct routing *routing, const struct graph *graph, uint32_t vcs,
                    struct settings *settings)
{
    uint32_t usual = default_policy(graph, vcs);
    const struct routing_policy *policy =
        &policies[settings_choice(settings, "routing.policy", usual, CHOICES(policies))];
    *routing = (struct routing){.policy = policy, .name = policy->name, .vcs = vcs};
    routing->class_vcs = settings_u32(settings, "routing.class_vcs", 0, 0, vcs);
    if (policy->unsafe && graph->switch_config.kind != KIND_ROUTER)
        return settings_reject(
            settings, "routing.policy",
            "can deadlock, which flitloom can report only in a fabric of routers");
    if (!policy->units)
        return check_table_fits(graph, settings) && settings_ok(settings);
    if (!(policy->units & UNIT(graph->arithmetic)))
        return settings_reject(settings, "routing.policy", "%s does not fit this topology; use %s",
                               policy->name, policies[usual].name);
    uint32_t needed = arithmetic_classes(graph) * max_u32(1, routing->class_vcs);
    if (vcs < needed)
        return settings_reject(settings, "router.vcs",
                               "%s routing needs %u VCs here to be free of deadlock", policy->name,
                               needed);
    return settings_ok(settings);
}

/* On a grid a dimension has two ports, on a flattened butterfly one to each other router. */
static void map_dimensions(struct route_config *config)
{
    const struct digits *address = &config->address;
    uint32_t port = address->size[0];
    for (uint32_t digit = 1; digit < address->count; digit++) {
        uint32_t shift = address->shift[digit];
        for (uint32_t bit = shift; bit < address->shift[digit + 1]; bit++)
            config->dimension_at[bit] = (struct route_dimension){
                .mask = low_mask(address->shift[digit + 1]) & ~low_mask(shift),
                .size = address->size[digit] << shift,
                .first_port = (uint16_t)port,
                .shift = (uint8_t)shift,
                .index = (uint8_t)(digit - 1),
            };
        port += config->unit == ROUTE_FLATFLY ? address->size[digit] - 1 : 2;
    }
}

static void map_stages(struct route_config *config)
{
    for (uint32_t level = 0; level < config->address.count + config->choice.count; level++) {
        bool chosen = level >= config->address.count;
        const struct digits *digits = chosen ? &config->choice : &config->address;
        uint32_t digit = chosen ? level - config->address.count : level;
        config->dimension_at[level].mask = low_mask(bits_for(digits->size[digit]));
        config->dimension_at[level].shift = (uint8_t)(digits->shift[digit] + (chosen ? 32 : 0));
    }
}

static void use_arithmetic(struct routing *routing, const struct graph *graph)
{
    struct route_config *config = &routing->config;
    config->unit = graph->arithmetic;
    config->address = graph->address;
    config->classes = arithmetic_classes(graph);
    config->choice = graph->choice;
    if (config->unit == ROUTE_STAGES)
        map_stages(config);
    else
        map_dimensions(config);
    if (config->unit == ROUTE_DRAGONFLY)
        config->globals = (graph->address.size[2] - 1) / graph->address.size[1];
    routing->position = graph->position;
    routing->shortest = config->unit != ROUTE_DRAGONFLY;
    routing->deadlock_free = true;
}

static bool use_table(struct routing *routing, const struct graph *graph, struct arena *arena)
{
    struct route_config *config = &routing->config;
    uint32_t exit_ports = 1;
    for (uint32_t endpoint = 0; endpoint < graph->endpoints; endpoint++)
        exit_ports =
            max_u32(exit_ports, graph_port_index(graph, graph_exit_port(graph, endpoint)) + 1);
    config->unit = ROUTE_TABLE;
    digits_append(&config->address, exit_ports);
    digits_append(&config->address, graph->switches);
    if (!ARENA_NEW(arena, routing->position, graph->switches))
        return false;
    for (uint32_t index = 0; index < graph->switches; index++)
        routing->position[index] = index << config->address.shift[1];
    uint32_t most_classes = routing->vcs / max_u32(1, routing->class_vcs);
    return routing_fill_table(routing, graph, routing->policy->unsafe ? 0 : most_classes, arena);
}

/* Any VC that is left over goes to the lowest classes, which carry the most on a table. */
static void share_vcs(struct routing *routing)
{
    struct route_config *config = &routing->config;
    uint32_t vc = 0;
    for (uint32_t vc_class = 0; vc_class < config->classes; vc_class++) {
        uint32_t share =
            routing->class_vcs ?: (routing->vcs + config->classes - 1 - vc_class) / config->classes;
        for (; share; share--, vc++) {
            config->class_vcs[vc_class] |= 1U << vc;
            config->class_of_vc[vc] = (uint8_t)vc_class;
        }
    }
    config->class_vcs[ANY_CLASS] = low_mask(routing->vcs);
}

bool routing_build(struct routing *routing, const struct graph *graph, struct settings *settings)
{
    struct arena *arena = settings->arena;
    if (routing->policy->units)
        use_arithmetic(routing, graph);
    else if (!use_table(routing, graph, arena))
        arena->failed = true;
    ARENA_NEW(arena, routing->address, graph->endpoints);
    if (!settings_ok(settings))
        return false;
    routing->config.local_mask = low_mask(routing->config.address.shift[1]);
    share_vcs(routing);
    for (uint32_t endpoint = 0; endpoint < graph->receivers; endpoint++) {
        uint32_t port = graph_exit_port(graph, endpoint);
        routing->address[endpoint] =
            routing->position[graph->owner[port]] | graph_port_index(graph, port);
    }
    bool small = (uint64_t)graph->switches * graph->endpoints <= MOST_PAIRS_TO_PROVE;
    if ((small || !routing->policy->units) && !routing_prove(routing, graph))
        arena->failed = true;
    return settings_ok(settings);
}
