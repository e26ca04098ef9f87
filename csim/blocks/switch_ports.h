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
    for (uint32_t word = 0; word < instance->words; word++) {
        FOR_EACH_BIT (bit, instance->holding[word] & ~instance->seen[word]) {
            uint32_t input = 64 * word + (uint32_t)bit;
            uint32_t packet = queue_pop(&view->queues[instance->first_lane + input], view->packets);
            struct route_query query = {view->wiring->position, input, 0,
                                        view->packets[packet].address,
                                        view->packets[packet].choice};
            view->ports[input].packet = packet;
            view->ports[input].wanted = (uint16_t)route(&view->all->network->route, query).port;
            heads[count++] = (uint16_t)input;
        }
        instance->seen[word] |= instance->holding[word];
    }
    view->new_heads = heads;
    view->new_head_count = count;
}

/* The flit that follows `popped` others of a packet, and the count after it. */
INLINE struct flit next_flit(const struct switch_view *view, uint32_t packet, uint16_t *popped)
{
    struct flit flit = {packet, *popped == 0, *popped + 1 == view->packets[packet].flits};
    *popped = (uint16_t)select_u32(flit.tail, 0, *popped + 1U);
    return flit;
}

/* Takes the front flit of an input, and returns its credit. */
INLINE struct flit switch_pop(const struct switch_view *view, uint32_t input)
{
    struct switch_port *port = &view->ports[input];
    struct flit flit = next_flit(view, port->packet, &port->popped);
    view->instance->holding[input / 64] ^= (uint64_t)(--port->fill == 0) << input % 64;
    view->instance->seen[input / 64] ^= (uint64_t)flit.tail << input % 64;
    view->instance->work--;
    view->slots[view->targets[input].credit] = 1;
    return flit;
}

INLINE void switch_send(const struct switch_view *view, uint32_t output, struct flit flit)
{
    struct switch_port *port = &view->ports[output];
    port->credits--;
    port->locked = !flit.tail;
    if (flit.head) {
        port->leaving = flit.packet;
        view->packets[flit.packet].hops++;
        queue_push(&view->queues[view->wiring[output].downstream], view->packets, flit.packet);
    }
    view->all->flit_hops++;
    view->slots[view->targets[output].flit] = (uint8_t)(1 | flit.tail * CODE_TAIL);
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

/* Whether the output that an input wants is in the middle of another's packet. */
INLINE bool switch_output_taken(const struct switch_view *view, uint32_t input)
{
    return view->ports[view->ports[input].wanted].locked & !view->ports[input].popped;
}

INLINE bool switch_output_busy(const struct switch_view *view, uint32_t input)
{
    return !view->ports[view->ports[input].wanted].credits | switch_output_taken(view, input);
}
