/* One clock cycle of all switches that are not routers. */
#pragma once

#include "blocks/bus.h"
#include "blocks/circuit.h"
#include "blocks/crossbar.h"
#include "blocks/delta.h"
#include "blocks/voq_crossbar.h"

/* Clears WORD_LANES codes, and says which were there. */
INLINE uint64_t take_arrivals(uint8_t *codes)
{
    uint64_t arrived = lanes_nonzero_word(codes);
    memset(codes, 0, WORD_LANES);
    return arrived;
}

INLINE void switches_receive(struct switches *switches)
{
    uint8_t *flits = delay_line_flits(&switches->network->links) + switches->first_lane;
    uint8_t *credits = delay_line_credits(&switches->network->links) + switches->first_lane;
    for (size_t first = 0; first < switches->lanes; first += WORD_LANES) {
        struct switch_port *ports = switches->ports + first;
        FOR_EACH_BIT (bit, take_arrivals(credits + first))
            ports[bit].credits++;
        uint64_t arrived = take_arrivals(flits + first);
        FOR_EACH_BIT (bit, arrived)
            ports[bit].fill++;
        /* Each turn takes all of these lanes that lie in one word of one switch. */
        while (arrived) {
            uint32_t bit = lowest_bit(arrived);
            struct switch_instance *instance = &switches->each[switches->owners[first + bit]];
            uint32_t port = (uint32_t)(switches->first_lane + first + bit) - instance->first_lane;
            uint64_t own = arrived >> bit &
                           UINT64_MAX >> (64 - min_u32(instance->ports - port, 64 - port % 64));
            instance->holding[port / 64] |= own << port % 64;
            instance->work += count_bits(own);
            arrived ^= own << bit;
        }
    }
}

INLINE void step_each_with(struct switches *switches, uint64_t cycle, bool one_word,
                           void (*step_core)(const struct switch_view *))
{
    struct network *network = switches->network;
    for (struct switch_instance *instance = switches->each;
         instance < switches->each + switches->count; instance++) {
        if (!instance->work)
            continue;
        struct switch_view view = {
            .all = switches,
            .config = &switches->config,
            .instance = instance,
            .ports = switches->ports + (instance->first_lane - switches->first_lane),
            .packets = network->packets,
            .slots = delay_line_flits(&network->links),
            .targets = network->targets + instance->first_lane,
            .wiring = network->wiring + instance->first_lane,
            .queues = network->queues,
            .cycle = cycle,
            .words = one_word ? 1 : instance->words,
        };
        switch_see_heads(&view);
        step_core(&view);
    }
}

#define CORE_STEP(core)                                                                            \
    NOINLINE void step_each_##core(struct switches *switches, uint64_t cycle)                      \
    {                                                                                              \
        if (switches->most_ports <= 64)                                                            \
            step_each_with(switches, cycle, true, core##_step);                                    \
        else                                                                                       \
            step_each_with(switches, cycle, false, core##_step);                                   \
    }
CORE_STEP(bus)
CORE_STEP(crossbar)
CORE_STEP(voq_crossbar)
CORE_STEP(delta)
CORE_STEP(circuit)

static void switches_step(struct switches *switches, uint64_t cycle)
{
    static void (*const step_each[])(struct switches *, uint64_t) = {
        [KIND_BUS] = step_each_bus,
        [KIND_CROSSBAR] = step_each_crossbar,
        [KIND_VOQ_CROSSBAR] = step_each_voq_crossbar,
        [KIND_DELTA] = step_each_delta,
        [KIND_CIRCUIT] = step_each_circuit,
    };
    switches_receive(switches);
    step_each[switches->config.kind](switches, cycle);
}
