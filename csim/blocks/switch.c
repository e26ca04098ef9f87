#include "blocks/switch.h"

#include "base/arena.h"

static void reset_bus(struct switch_instance *instance, const struct switch_config *config,
                      struct arena *arena)
{
    struct bus *bus = ARENA_NEW(arena, instance->bus, 1);
    if (!bus)
        return;
    arbiter_reset(&bus->arbiter, &config->arbiter, instance->ports, arena);
    bus->owner = NO_WINNER;
    ARENA_NEW(arena, bus->requests, instance->words);
    ARENA_NEW(arena, bus->backing_off, instance->words);
    ARENA_NEW(arena, bus->claiming, instance->words);
    ARENA_NEW(arena, bus->claimed, instance->words);
    ARENA_NEW(arena, bus->masters, instance->ports);
}

static void reset_multicast(struct switch_instance *instance, const struct switch_config *config,
                            struct arena *arena)
{
    struct crossbar *crossbar = instance->crossbar;
    arbiter_reset(&crossbar->token, &(struct arbiter_config){.policy = ARBITER_ROUND_ROBIN},
                  instance->ports, arena);
    ARENA_NEW(arena, crossbar->multicast_heads, instance->words);
    ARENA_NEW(arena, crossbar->agreed, instance->ports);
    if (!ARENA_NEW(arena, crossbar->group_bits, switch_setting_count(config, instance->ports)))
        return;
    for (uint32_t group = 0; group < config->group_count; group++)
        for (uint32_t at = 0; at < config->groups[group].count; at++) {
            uint32_t bit = group * instance->ports + config->groups[group].members[at];
            crossbar->group_bits[bit / 16] |= (uint16_t)(1U << bit % 16);
        }
}

static void reset_crossbar(struct switch_instance *instance, const struct switch_config *config,
                           struct arena *arena)
{
    struct crossbar *crossbar = ARENA_NEW(arena, instance->crossbar, 1);
    if (!crossbar || !ARENA_NEW(arena, crossbar->arbiters, instance->ports))
        return;
    for (uint32_t output = 0; output < instance->ports; output++)
        arbiter_reset(&crossbar->arbiters[output], &config->arbiter, instance->ports, arena);
    if (!ARENA_NEW(arena, crossbar->requested, ((size_t)instance->ports + 2) * instance->words))
        return;
    crossbar->granted = crossbar->requested + instance->words;
    crossbar->requests = crossbar->granted + instance->words;
    if (config->group_count)
        reset_multicast(instance, config, arena);
}

void islip_reset(struct islip *islip, uint32_t ports, struct arena *arena)
{
    *islip = (struct islip){.ports = ports, .words = bitset_words(ports)};
    ARENA_NEW(arena, islip->requests, (size_t)ports * islip->words);
    ARENA_NEW(arena, islip->inputs, islip->words);
    ARENA_NEW(arena, islip->outputs, islip->words);
    ARENA_NEW(arena, islip->pointers[0], ports);
    ARENA_NEW(arena, islip->pointers[1], ports);
    ARENA_NEW(arena, islip->match, ports);
    ARENA_NEW(arena, islip->granted, ports);
}

static void reset_voq(struct switch_instance *instance, const struct switch_config *config,
                      struct arena *arena)
{
    struct voq_crossbar *voq = ARENA_NEW(arena, instance->voq, 1);
    (void)config;
    if (!voq)
        return;
    islip_reset(&voq->islip, instance->ports, arena);
    ARENA_NEW(arena, voq->queues, (size_t)instance->ports * instance->ports);
    ARENA_NEW(arena, voq->sending, instance->words);
    ARENA_NEW(arena, voq->moving, instance->words);
    ARENA_NEW(arena, voq->packets, instance->ports);
}

enum { WIDEST_VECTOR = 8 }; /* elements */

/* Where wire `element * b + port` of a stage lies in its planes. */
static uint32_t delta_place(const struct delta *delta, const struct delta_shape *shape,
                            uint32_t stage, uint32_t wire)
{
    return wire % shape->b * delta->stages[stage].stride + wire / shape->b;
}

static void wire_delta_stage(struct delta *delta, const struct delta_shape *shape, uint32_t index,
                             struct arena *arena)
{
    struct delta_stage *stage = &delta->stages[index];
    ARENA_NEW(arena, stage->sources, (size_t)shape->a * stage->stride);
    ARENA_NEW(arena, stage->entries, delta->idle_place);
    ARENA_NEW(arena, stage->pointers, (size_t)shape->b * stage->stride);
    for (uint32_t port = 0; port < shape->a && !arena->failed; port++)
        for (uint32_t element = 0; element < stage->stride; element++) {
            uint32_t place = delta->idle_place;
            if (element < delta_elements(shape, index)) {
                place = delta_source(shape, index, element, port);
                place = index ? delta_place(delta, shape, index - 1, place) : place;
                stage->entries[place] = port << 16 | element;
            }
            stage->sources[port * stage->stride + element] = place;
        }
    stage->interleaved = !arena->failed;
    for (uint32_t at = 0; at < shape->a * stage->stride && stage->interleaved; at++)
        stage->interleaved =
            at % WIDEST_VECTOR < 2 || stage->sources[at] == stage->sources[at - 2] + 1;
}

static void reset_delta(struct switch_instance *instance, const struct switch_config *config,
                        struct arena *arena)
{

    const struct delta_shape *shape = &config->delta;
    struct delta *delta = ARENA_NEW(arena, instance->delta, 1);
    if (!delta || !ARENA_NEW(arena, delta->stages, shape->stages))
        return;
    struct digits digits = {0};
    for (uint32_t stage = 0; stage < shape->stages; stage++) {
        digits_append(&digits, shape->b);
        delta->stages[stage].shift = (shape->stages - 1 - stage) * bits_for(shape->b);
        delta->stages[stage].stride = round_up(delta_elements(shape, stage), WIDEST_VECTOR);
        delta->idle_place =
            max_u32(delta->idle_place, delta->stages[stage].stride * max_u32(shape->a, shape->b));
    }
    for (uint32_t stage = 0; stage < shape->stages; stage++)
        wire_delta_stage(delta, shape, stage, arena);
    ARENA_NEW(arena, delta->wires[0], delta->idle_place + 1);
    ARENA_NEW(arena, delta->wires[1], delta->idle_place + 1);
    ARENA_NEW(arena, delta->ports, delta->idle_place + 1);
    ARENA_NEW(arena, delta->tags, instance->ports);
    ARENA_NEW(arena, delta->exits, instance->ports);
    ARENA_NEW(arena, delta->losers, instance->words);
    ARENA_NEW(arena, delta->discarding, instance->words);
    for (uint32_t output = 0; output < instance->ports && !arena->failed; output++) {
        bool exists = output < whole_power(shape->b, shape->stages);
        delta->exits[output] =
            (uint16_t)(exists ? delta_place(delta, shape, shape->stages - 1, output)
                              : delta->idle_place);
        delta->tags[output] = (uint16_t)digits_pack(&digits, 0, output);
    }
}

static void reset_circuit(struct switch_instance *instance, const struct switch_config *config,
                          struct arena *arena)
{
    struct circuit *circuit = ARENA_NEW(arena, instance->circuit, 1);
    uint32_t ports = circuit_ports(&config->circuit);
    if (!circuit)
        return;
    controller_open(&circuit->controller, config->circuit, arena);
    circuit->automatic = true;
    circuit->load_cycle = UINT64_MAX;
    ARENA_NEW(arena, circuit->live, switch_setting_count(config, ports));
    ARENA_NEW(arena, circuit->offered, switch_setting_count(config, ports));
    ARENA_NEW(arena, circuit->reaches, ports);
    ARENA_NEW(arena, circuit->disturbed, ports);
    ARENA_NEW(arena, circuit->served, ports);
    ARENA_NEW(arena, circuit->line, ports);
    ARENA_NEW(arena, circuit->started, ports);
    if (!arena->failed)
        circuit_trace(circuit);
}

void switches_reset(struct switches *switches, struct arena *arena)
{
    static void (*const reset_core[])(struct switch_instance *, const struct switch_config *,
                                      struct arena *) = {
        [KIND_BUS] = reset_bus,          [KIND_CROSSBAR] = reset_crossbar,
        [KIND_VOQ_CROSSBAR] = reset_voq, [KIND_DELTA] = reset_delta,
        [KIND_CIRCUIT] = reset_circuit,
    };
    ARENA_NEW(arena, switches->ports, switches->lanes);
    ARENA_NEW(arena, switches->owners, switches->lanes);
    ARENA_NEW(arena, switches->new_heads, min_u32(switches->lanes, MAX_COMPOSITE_PORTS));
    for (uint32_t index = 0; index < switches->count && !arena->failed; index++) {
        struct switch_instance *instance = &switches->each[index];
        instance->words = bitset_words(instance->ports);
        switches->most_ports = max_u32(switches->most_ports, instance->ports);
        if (ARENA_NEW(arena, instance->holding, 2 * (size_t)instance->words))
            instance->seen = instance->holding + instance->words;
        for (uint32_t port = 0, lane = instance->first_lane - switches->first_lane;
             port < instance->ports; port++) {
            switches->owners[lane + port] = index;
            switches->ports[lane + port].credits = (uint16_t)switches->network->config.buffer;
        }
        reset_core[switches->config.kind](instance, &switches->config, arena);
    }
}
