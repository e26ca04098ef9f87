/* Packet records. The pool only grows, and the buffers of the fabric bound it. */
#include "engine/sim.h"

#include <stdlib.h>

bool pool_grow(flitloom_sim *sim)
{
    uint32_t old = sim->pool.capacity;
    uint32_t capacity = old + max_u32(256, old / 4);
    struct packet *packets =
        capacity > old ? realloc(sim->network.packets, capacity * sizeof *packets) : NULL;
    if (!packets)
        return false;
    for (uint32_t packet = old; packet < capacity; packet++)
        packets[packet] = (struct packet){.next = packet + 1};
    packets[capacity - 1].next = NO_PACKET;
    sim->network.packets = packets;
    sim->pool = (struct packet_pool){.free = max_u32(old, NO_PACKET + 1), .capacity = capacity};
    return true;
}
