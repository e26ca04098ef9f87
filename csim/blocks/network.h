/* What all blocks of a fabric share: settings, links, packets and the queues between them.
 * A lane is one port, of a switch or of an endpoint. docs/architecture.md draws the layout. */
#pragma once

#include "blocks/delay_line.h"
#include "blocks/packet.h"
#include "blocks/route_config.h"

/* The numbers are parameters of flitloom_router.sv. */
enum flow_control { FLOW_WORMHOLE, FLOW_CUT_THROUGH, FLOW_STORE_AND_FORWARD };
enum allocator_kind { ALLOCATOR_ISLIP, ALLOCATOR_INPUT_FIRST };

struct allocator_config {
    enum allocator_kind kind;
    uint32_t iterations;
};

struct router_config {
    uint32_t vcs, buffer;
    enum flow_control flow_control;
    struct allocator_config vc_allocator, switch_allocator;
    uint32_t routing_delay, vc_alloc_delay;
    uint32_t switch_delay; /* allocation and traversal */
    uint32_t credit_delay;
    bool wait_for_tail_credit;
    uint32_t data_bits;
};

struct lane_wiring {
    uint32_t position;   /* of the lane's switch */
    uint32_t downstream; /* the first queue of the lane that its output feeds */
    uint16_t first_lane; /* of its switch, within the tile */
    uint16_t origin;     /* the lane that the ports of its switch count their peers from */
};

struct network {
    struct router_config config;
    struct delay_line links;
    struct link_targets *targets; /* [lane] */
    struct lane_wiring *wiring;   /* [lane] */
    struct packet_queue *queues;  /* [lane][vc] */
    struct packet *packets;
    struct packet_pool pool;
    struct route_config route;
};
