/* Packet records. The pool only grows, and the buffers of the fabric bound it. */
#include "engine/sim.h"

#include <stdlib.h>

bool pool_grow(flitloom_sim *sim)
{
    struct packet_pool *pool = &sim->network.pool;
    uint32_t old = pool->capacity;
    uint32_t capacity = old + max_u32(256, old / 4);
    struct packet *packets =
        capacity > old ? realloc(sim->network.packets, capacity * sizeof *packets) : NULL;
    if (!packets)
        return false;
    sim->network.packets = packets;
    if (sim->traffic.groups) {
        uint32_t *copies = realloc(pool->copies, capacity * sizeof *copies);
        if (!copies)
            return false;
        pool->copies = copies;
    }
    for (uint32_t packet = old; packet < capacity; packet++)
        packets[packet] = (struct packet){.next = packet + 1};
    packets[capacity - 1].next = pool->free;
    pool->free = max_u32(old, NO_PACKET + 1);
    pool->capacity = capacity;
    return true;
}

bool pool_add_copies(flitloom_sim *sim, uint32_t packet)
{
    struct network *network = &sim->network;
    uint32_t choice = network->packets[packet].choice;
    for (uint32_t left = choice ? sim->switches.config.groups[choice - 1].count - 1 : 0; left;
         left--) {
        if (!network->pool.free && !pool_grow(sim))
            return false;
        uint32_t copy = network->pool.free;
        network->pool.free = network->packets[copy].next;
        network->packets[copy] = network->packets[packet];
        network->pool.copies[packet] = copy;
        packet = copy;
        sim->statistics.created++;
    }
    network->pool.copies[packet] = NO_PACKET;
    return true;
}
