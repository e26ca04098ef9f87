/* Routes a cycle's heads in one loop, of which each route unit has its own copy. */
#pragma once

#include "blocks/route.h"
#include "blocks/router.h"

/* Fills in the packet, the output and the VCs of its class. */
INLINE void route_heads_by(enum route_unit unit, const struct network *network, uint32_t first_lane,
                           struct vc_request *request, const struct vc_request *end)
{
    const struct lane_wiring *wirings = network->wiring + first_lane;
    const struct packet_queue *queues = network->queues + (size_t)first_lane * network->config.vcs;
    const struct packet *packets = network->packets;
    __asm__("" : "+r"(wirings), "+r"(queues));
    for (; request < end; request++) {
        const struct lane_wiring *wiring = &wirings[request->in_lane];
        uint32_t packet = queues[request->in_index].first;
        struct route_answer answer = route_by(
            unit, &network->route,
            (struct route_query){wiring->position, (uint32_t)request->in_lane - wiring->first_lane,
                                 request->in_vc, packets[packet].address, packets[packet].choice});
        request->packet = packet;
        request->out_lane = (uint16_t)(wiring->first_lane + answer.port);
        request->allowed = network->route.class_vcs[answer.vc_class];
    }
}

#define ROUTE_HEADS_CASE(unit)                                                                     \
    case unit:                                                                                     \
        route_heads_by(unit, network, first_lane, requests, end);                                  \
        break;

NOINLINE void route_heads(const struct network *network, uint32_t first_lane,
                          struct vc_request *requests, const struct vc_request *end)
{
    switch (network->route.unit) {
        ROUTE_UNITS(ROUTE_HEADS_CASE)
    }
}
