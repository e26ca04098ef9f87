#include "topology/switch_kinds.h"

#include <math.h>

static const char *key_in(struct settings *settings, const char *section, const char *name)
{
    return arena_format(settings->arena, "%s.%s", section, name) ?: name;
}

static void read_arbiter(struct arbiter_config *arbiter, struct settings *settings,
                         const char *section, uint32_t ports)
{
    static const char *const policies[] = {
        [ARBITER_ROUND_ROBIN] = "round-robin",
        [ARBITER_STATIC] = "static",
        [ARBITER_LEAST_RECENT] = "least-recent",
        [ARBITER_FIFO] = "fifo",
        [ARBITER_SLOTS] = "slots",
        [ARBITER_WEIGHTED] = "weighted",
    };
    *arbiter = (struct arbiter_config){.slot_cycles = 1};
    arbiter->policy = settings_choice(settings, key_in(settings, section, "arbiter"),
                                      ARBITER_ROUND_ROBIN, CHOICES(policies));
    if (arbiter->policy == ARBITER_SLOTS)
        arbiter->slot_cycles =
            settings_u32(settings, key_in(settings, section, "slot"), 16, 1, UINT16_MAX);
    if (arbiter->policy != ARBITER_WEIGHTED)
        return;
    const char *key = key_in(settings, section, "weights");
    struct numbers weights = settings_numbers(settings, key, (struct numbers){0}, 1, 1, UINT8_MAX);
    if (weights.count > ports)
        settings_reject(settings, key, "has %u weights for %u inputs", weights.count, ports);
    arbiter->weights = weights.values;
    arbiter->weight_count = weights.count;
}

void read_bus(struct switch_config *config, struct settings *settings, const char *section,
              uint32_t ports)
{
    config->kind = KIND_BUS;
    read_arbiter(&config->arbiter, settings, section, ports);
    config->bus_width =
        settings_u32(settings, key_in(settings, section, "width"), 0, 0, MAX_DATA_BITS);
    config->arbitration_cycles =
        settings_u32(settings, key_in(settings, section, "arbitration"), 1, 0, MAX_STAGE_DELAY);
}

void read_crossbar(struct switch_config *config, struct settings *settings, const char *section,
                   uint32_t ports)
{
    static const char *const queues[] = {"fifo", "voq"};
    bool voq = settings_choice(settings, key_in(settings, section, "queues"), 0, CHOICES(queues));
    config->kind = voq ? KIND_VOQ_CROSSBAR : KIND_CROSSBAR;
    if (voq) {
        config->queue_depth =
            settings_u32(settings, key_in(settings, section, "queue_depth"), 32, 1, MAX_BUFFER);
        config->iterations =
            settings_u32(settings, key_in(settings, section, "iterations"), 1, 1, MAX_ITERATIONS);
    } else {
        read_arbiter(&config->arbiter, settings, section, ports);
    }
}

enum delta_wiring read_wiring(struct settings *settings, const char *section)
{
    static const char *const wirings[] = {
        [WIRING_OMEGA] = "omega", [WIRING_BUTTERFLY] = "butterfly", [WIRING_BASELINE] = "baseline"};
    return settings_choice(settings, key_in(settings, section, "wiring"), WIRING_OMEGA,
                           CHOICES(wirings));
}

bool read_rejects(struct settings *settings, const char *section)
{
    static const char *const conflicts[] = {"block", "reject"};
    return settings_choice(settings, key_in(settings, section, "conflict"), 0, CHOICES(conflicts));
}

/* The composite switches take the least size that has enough ports. */
static void fit_delta(struct switch_config *config, struct settings *settings, const char *section,
                      uint32_t ports)
{
    uint32_t radix = settings_u32(settings, "switch.radix", 2, 2, 64);
    config->kind = KIND_DELTA;
    config->delta = (struct delta_shape){radix, radix, 1, read_wiring(settings, section)};
    config->rejects = read_rejects(settings, section);
    while (whole_power(radix, config->delta.stages) < ports)
        config->delta.stages++;
}

static void fit_clos(struct switch_config *config, struct settings *settings, const char *section,
                     uint32_t ports)
{
    uint32_t n = (uint32_t)ceil(sqrt(ports));
    (void)settings, (void)section;
    config->kind = KIND_CIRCUIT;
    config->circuit = (struct circuit_shape){.n = n, .m = 2 * n - 1, .r = round_up(ports, n) / n};
}

static void fit_benes(struct switch_config *config, struct settings *settings, const char *section,
                      uint32_t ports)
{
    (void)settings, (void)section;
    config->kind = KIND_CIRCUIT;
    config->circuit = (struct circuit_shape){.levels = max_u32(1, bits_for(ports))};
}

bool choose_switch_kinds(struct graph *graph, struct settings *settings)
{
    enum { ROUTER, CROSSBAR };
    static const struct {
        const char *name;
        void (*read)(struct switch_config *config, struct settings *settings, const char *section,
                     uint32_t ports);
    } kinds[] = {{"router", NULL},     {"crossbar", read_crossbar}, {"bus", read_bus},
                 {"delta", fit_delta}, {"clos", fit_clos},          {"benes", fit_benes}};
    uint32_t row = settings_choice(settings, "switch.kind",
                                   graph->prefers_crossbars ? CROSSBAR : ROUTER, CHOICES(kinds));
    settings_retire(settings, "switch.kind", "switch.");
    if (row == ROUTER)
        return settings_ok(settings);
    if (kinds[row].read == fit_benes && graph->arithmetic != ROUTE_STAGES)
        return settings_reject(settings, "switch.kind",
                               "a Benes switch must wait for other packets to rearrange, which can "
                               "deadlock where links go both ways; use clos");
    kinds[row].read(&graph->switch_config, settings, "switch", graph_most_ports(graph));
    enum switch_kind kind = graph->switch_config.kind;
    if (graph->blocking &&
        (kind == KIND_BUS || (kind == KIND_DELTA && graph->switch_config.delta.stages > 1)))
        graph->blocking = BLOCKING;
    if (graph->blocking > REARRANGEABLE && graph->switch_config.circuit.levels > 1)
        graph->blocking = REARRANGEABLE;
    struct numbers places =
        settings_numbers(settings, "switch.at", (struct numbers){0}, 1, 0, graph->switches - 1);
    if (places.count && ARENA_NEW(settings->arena, graph->is_router, graph->switches)) {
        for (uint32_t index = 0; index < graph->switches; index++)
            graph->is_router[index] = true;
        for (uint32_t at = 0; at < places.count; at++)
            graph->is_router[places.values[at]] = false;
    }
    return settings_ok(settings);
}

bool build_single_switch(struct graph *graph, struct settings *settings, const char *size_key,
                         double inputs, double outputs)
{
    double ports = fmax(inputs, outputs);
    if (!graph_reserve(graph, settings, size_key, 1, ports, ports))
        return false;
    graph->senders = (uint32_t)inputs;
    graph->receivers = (uint32_t)outputs;
    graph_add_switch(graph, 0, graph->endpoints, 0);
    for (uint32_t port = 0; port < graph->endpoints; port++)
        graph_attach(graph, port, port < graph->senders ? port : NO_PORT,
                     port < graph->receivers ? port : NO_PORT);
    digits_append(&graph->address, graph->receivers);
    graph->arithmetic = ROUTE_STAGES;
    graph->distances = graph_stage_distances;
    return true;
}

static uint64_t crosspoints_of(const struct graph *graph, uint32_t index)
{
    const struct switch_config *config = &graph->switch_config;
    const struct circuit_shape *circuit = &config->circuit;
    uint64_t inputs = 0;
    uint64_t outputs = 0;
    uint64_t elements = 0;
    for (uint32_t port = graph->first_port[index]; port < graph->first_port[index + 1]; port++) {
        inputs += graph->upstream[port] != NO_PORT;
        outputs += graph->downstream[port] != NO_PORT;
    }
    switch (graph_kind(graph, index)) {
    case KIND_BUS:
        return inputs + outputs;
    case KIND_DELTA:
        for (uint32_t stage = 0; stage < config->delta.stages; stage++)
            elements += delta_elements(&config->delta, stage);
        return elements * config->delta.a * config->delta.b;
    case KIND_CIRCUIT:
        if (circuit->levels)
            return 2 * (uint64_t)switch_setting_count(config, 0);
        return (uint64_t)circuit->m * circuit->r * (2 * circuit->n + circuit->r);
    default:
        return inputs * outputs;
    }
}

uint64_t graph_crosspoints(const struct graph *graph)
{
    uint64_t total = 0;
    for (uint32_t index = 0; index < graph->switches; index++)
        total += crosspoints_of(graph, index);
    return total;
}
