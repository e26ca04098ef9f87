/* Packets, and the queues that order them.
 *
 * Flits are counted, never stored. A packet's record waits in one queue: that of the furthest VC
 * that its head has been granted. */
#pragma once

#include "base/bits.h"

enum { NO_PACKET = 0 };

struct packet {
    uint32_t next;
    uint32_t address; /* of the destination */
    uint32_t choice;  /* the random choices of its route */
    uint32_t hops;
    uint16_t flits; /* 0 until the source of an open-ended packet marks the tail */
    bool measured;
    uint32_t source, sequence;
    uint64_t created;
};

struct packet_queue {
    uint32_t first;
    uint32_t last; /* stale while the queue is empty */
};

INLINE void queue_push(struct packet_queue *queue, struct packet *packets, uint32_t packet)
{
    uint32_t first = queue->first;
    /* Record 0, which is no packet, takes the write where the queue is empty. */
    size_t before = select_u32(first, queue->last, first);
    packets[packet].next = NO_PACKET;
    queue->first = select_u32(first, first, packet);
    queue->last = packet;
    packets[before].next = packet;
}

INLINE uint32_t queue_pop(struct packet_queue *queue, const struct packet *packets)
{
    uint32_t packet = queue->first;
    queue->first = packets[packet].next;
    return packet;
}

struct packet_pool {
    uint32_t free; /* a list through packet.next */
    uint32_t capacity;
    uint32_t *copies; /* [packet]: the next copy of a multicast packet; NULL without groups */
};

INLINE void pool_release(struct packet_pool *pool, struct packet *packets, uint32_t packet)
{
    packets[packet].next = pool->free;
    pool->free = packet;
}
