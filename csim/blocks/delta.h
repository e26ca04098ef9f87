/* An unbuffered delta network: flits cross all stages in one cycle. Twin of flitloom_delta.sv. */
#pragma once

#include "blocks/element.h"
#include "blocks/switch_ports.h"

/* Puts each flit that its output could take on the wires, and notes the heads that stand to lose.
 */
INLINE void delta_enter(const struct switch_view *view, struct delta *delta)
{
    int32_t *wires = delta->wires[0];
    const uint16_t *tags = delta->tags;
    uint32_t body_mark = view->config->rejects ? WIRE_FIRST : 0;
    memset(wires, 0, delta->idle_place * sizeof *wires);
    for (uint32_t word = 0; word < view->words; word++) {
        uint64_t losers = 0;
        FOR_EACH_BIT (bit, view->instance->holding[word] & ~delta->discarding[word]) {
            uint32_t input = 64 * word + (uint32_t)bit;
            const struct switch_port *port = &view->ports[input];
            const struct switch_port *output = &view->ports[port->wanted];
            bool head = !port->popped;
            if (UNLIKELY(!output->credits || (head && output->locked))) {
                losers |= (uint64_t)(head && output->locked) << bit;
                continue;
            }
            wires[input] = (int32_t)(WIRE_VALID | (head ? 0 : body_mark) |
                                     input << WIRE_INPUT_SHIFT | tags[port->wanted]);
            losers |= (uint64_t)head << bit;
        }
        delta->losers[word] = losers;
    }
}

/* Returns how many flits get through. */
INLINE uint32_t delta_cross_stage(struct delta *delta, uint32_t index, uint32_t a, uint32_t b)
{
    const struct delta_stage stage = delta->stages[index];
    const int32_t *before = delta->wires[index % 2];
    int32_t *after = delta->wires[(index + 1) % 2];
    int32_t *ports = delta->ports;
    uint32_t shift = stage.shift;
    for (size_t at = 0; at < (size_t)a * stage.stride; at += VECTOR_ELEMENTS)
        *(element_wires *)(ports + at) =
            element_gather(before, stage.sources + at, stage.interleaved);
    element_wires passed = {0};
    for (size_t first = 0; first < stage.stride; first += VECTOR_ELEMENTS)
#pragma GCC unroll 2
        for (size_t port = 0; port < b; port++) {
            size_t place = port * stage.stride + first;
            element_wires flit = element_output(
                ports + first, a, stage.stride, (int32_t)(low_mask(bits_for(b)) << shift),
                (int32_t)(port << shift), *(const element_wires *)(stage.pointers + place));
            *(element_wires *)(after + place) = flit;
            passed -= flit > 0;
        }
    int32_t count = 0;
    for (size_t at = 0; at < VECTOR_ELEMENTS; at++)
        count += passed[at];
    return (uint32_t)count;
}

/* Pointers move only for a flit that gets all the way, or elements in step could starve one. */
INLINE void delta_move_pointers(struct delta *delta, const struct delta_shape *shape,
                                int32_t *flits, size_t count)
{
    uint32_t digit_bits = bits_for(shape->b);
    int32_t *entries = delta->wires[0];
    for (uint32_t index = 0; index < shape->stages; index++) {
        const struct delta_stage stage = delta->stages[index];
        /* The place of each flit's wire takes over the field of its input. */
#pragma GCC unroll 4
        for (size_t at = 0; at < count; at++)
            entries[at] = (int32_t)stage.entries[flits[at] >> WIRE_INPUT_SHIFT];
        for (size_t at = 0; at < count; at += VECTOR_ELEMENTS) {
            element_wires *flit = (element_wires *)(flits + at);
            element_wires digit = *flit >> stage.shift & (int32_t)low_mask(digit_bits);
            element_wires place =
                digit * (int32_t)stage.stride + (*(element_wires *)(entries + at) & UINT16_MAX);
            *flit = (element_wires)((element_bits)place << WIRE_INPUT_SHIFT) | (*flit & WIRE_TAG);
        }
#pragma GCC unroll 4
        for (size_t at = 0; at < count; at++)
            stage.pointers[flits[at] >> WIRE_INPUT_SHIFT] = (entries[at] >> 16) + 1;
    }
}

INLINE void delta_leave(const struct switch_view *view, struct delta *delta)
{
    const struct delta_shape *shape = &view->config->delta;
    const int32_t *wires = delta->wires[shape->stages % 2];
    int32_t *winners = delta->ports;
    size_t count = 0;
    for (uint32_t output = 0; output < view->instance->ports; output++) {
        int32_t flit = wires[delta->exits[output]];
        winners[count] = flit & (WIRE_VALID - 1);
        count += flit != 0;
    }
    for (size_t at = 0; at < count; at++) {
        uint32_t input = (uint32_t)winners[at] >> WIRE_INPUT_SHIFT;
        bitset_put(delta->losers, input, false);
        switch_send(view, view->ports[input].wanted, switch_pop(view, input));
    }
    delta_move_pointers(delta, shape, winners, count);
}

INLINE void delta_step(const struct switch_view *view)
{
    struct delta *delta = view->instance->delta;
    const struct delta_shape *shape = &view->config->delta;
    delta_enter(view, delta);
    /* Turns at the elements alone could shut an input out, so one at a time beats all others. */
    uint32_t favoured = delta->favoured;
    uint32_t fill = view->ports[favoured].fill;
    if (!view->config->rejects && delta->wires[0][favoured])
        delta->wires[0][favoured] |= WIRE_FIRST;
    for (uint32_t stage = 0; stage < shape->stages; stage++)
        view->all->crossings += shape->a == 2 && shape->b == 2
                                    ? delta_cross_stage(delta, stage, 2, 2)
                                    : delta_cross_stage(delta, stage, shape->a, shape->b);
    delta_leave(view, delta);
    if (!fill || view->ports[favoured].fill != fill)
        delta->favoured = favoured + 1 == view->instance->ports ? 0 : favoured + 1;
    for (uint32_t word = 0; word < view->words && view->config->rejects; word++) {
        uint64_t discarding = delta->discarding[word] | delta->losers[word];
        FOR_EACH_BIT (bit, discarding & view->instance->holding[word])
            discarding ^= (uint64_t)switch_discard(view, 64 * word + (uint32_t)bit) << bit;
        delta->discarding[word] = discarding;
    }
}
