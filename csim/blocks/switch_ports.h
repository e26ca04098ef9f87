/* The ports of a switch that is not a router: a buffer at each input and credits at each output.
 * Twin of flitloom_switch.sv. */
#pragma once

#include "blocks/route.h"
#include "blocks/switch.h"

/* One switch in one cycle. */
struct switch_view {
    struct switches *all;
    const struct switch_config *config;
    struct switch_instance *instance;
    struct switch_port *ports;
    struct packet *packets;
    uint8_t *slots;
    const struct link_targets *targets;
    const struct lane_wiring *wiring;
    struct packet_queue *queues; /* of the whole fabric */
    uint64_t cycle;
    uint32_t words;            /* the instance's, or a constant */
    const uint16_t *new_heads; /* the inputs at whose front a packet has just appeared */
    uint32_t new_head_count;
};

struct flit {
    uint32_t packet;
    bool head, tail;
};

/* Routes the packets that have reached the front of a buffer. */
INLINE void switch_see_heads(struct switch_view *view)
{
    struct switch_instance *instance = view->instance;
    uint16_t *heads = view->all->new_heads;
    uint32_t count = 0;
    for (uint32_t word = 0; word < view->words; word++) {
        FOR_EACH_BIT (bit, instance->holding[word] & ~instance->seen[word]) {
            uint32_t input = 64 * word + (uint32_t)bit;
            uint32_t packet = queue_pop(&view->queues[instance->first_lane + input], view->packets);
            struct route_query query = {view->wiring->position, input, 0,
                                        view->packets[packet].address,
                                        view->packets[packet].choice};
            view->ports[input].packet = packet;
            view->ports[input].length = view->packets[packet].flits;
            view->ports[input].wanted = (uint16_t)route(&view->all->network->route, query).port;
            heads[count++] = (uint16_t)input;
        }
        instance->seen[word] |= instance->holding[word];
    }
    view->new_heads = heads;
    view->new_head_count = count;
}

/* The flit that follows `popped` others of a packet, and the count after it. */
INLINE struct flit next_flit(uint32_t packet, uint32_t length, uint16_t *popped)
{
    struct flit flit = {packet, *popped == 0, *popped + 1U == length};
    *popped = (uint16_t)select_u32(flit.tail, 0, *popped + 1U);
    return flit;
}

/* Takes the front flit of an input, and returns its credit. */
INLINE struct flit switch_pop(const struct switch_view *view, uint32_t input)
{
    struct switch_port *port = &view->ports[input];
    uint32_t length = UNLIKELY(!port->length) ? view->packets[port->packet].flits : port->length;
    struct flit flit = next_flit(port->packet, length, &port->popped);
    view->instance->holding[input / 64] ^= (uint64_t)(--port->fill == 0) << input % 64;
    view->instance->seen[input / 64] ^= (uint64_t)flit.tail << input % 64;
    view->instance->work--;
    view->slots[view->targets[input].credit] = 1;
    return flit;
}

/* Sends a flit, and leaves switch_forward to the caller if it is a head. */
INLINE void switch_emit(const struct switch_view *view, uint32_t output, bool tail)
{
    view->ports[output].credits--;
    view->ports[output].locked = !tail;
    view->all->flit_hops++;
    view->slots[view->targets[output].flit] = (uint8_t)(1 | tail * CODE_TAIL);
}

INLINE void switch_forward(const struct switch_view *view, uint32_t output, uint32_t packet)
{
    view->ports[output].leaving = packet;
    view->packets[packet].hops++;
    queue_push(&view->queues[view->wiring[output].downstream], view->packets, packet);
}

INLINE void switch_send(const struct switch_view *view, uint32_t output, struct flit flit)
{
    switch_emit(view, output, flit.tail);
    if (flit.head)
        switch_forward(view, output, flit.packet);
}

/* Pops a flit into nowhere. The credit for a tail carries the mark, which says that a packet has
 * been dropped. Returns whether that was the tail. */
INLINE bool switch_discard(const struct switch_view *view, uint32_t input)
{
    struct flit flit = switch_pop(view, input);
    if (flit.tail) {
        view->slots[view->targets[input].credit] = 1 | CODE_TAIL;
        view->all->dropped++;
        pool_release(&view->all->network->pool, view->packets, flit.packet);
    }
    return flit.tail;
}
