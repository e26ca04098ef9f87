/* The state of all routers, laid out so that one instruction serves many ports.
 *
 * A tile is a run of lanes that is stepped together and stays in the cache meanwhile. A plane is
 * one register of each of its lanes. A narrow switch lies within one segment of 16 lanes, beside
 * others; a wide one has whole blocks of 32 to itself. router_step.h is the logic. */
#pragma once

#include "blocks/network.h"

enum {
    TILE_LANES = 512,
    PLANE_LANES = TILE_LANES + 64, /* not a power of two, which would crowd a few cache sets */
    BLOCK_LANES = 32,
    NARROW_PORTS = 16,
    BYTE_LANE_PORTS = 256,
    BANK_VCS = 8, /* a mask has one bit for each VC of its bank */
    MAX_BANKS = MAX_VCS / BANK_VCS,
    MAX_COUNTED = 255, /* the most that VC_LEFT holds */
};

enum side { INPUT, OUTPUT };

enum port_plane {
    PORT_POINTER,                  /* [side] of the switch allocator */
    PORT_MOVED = PORT_POINTER + 2, /* [side] code of last cycle's flit, not yet accounted for */
    PORT_HOLDING = PORT_MOVED + 2, /* not zero if the input buffers a flit */
    PORT_PLANES,
};

enum mask_plane {
    MASK_BUSY,      /* input VCs whose front packet has been seen */
    MASK_WAITING,   /* routed, and asking for an output VC */
    MASK_PARKED,    /* waiting, and need not ask until the port VC_PEER_PORT frees a VC */
    MASK_ACTIVE,    /* free to ask for the switch */
    MASK_UNCOUNTED, /* the packet's tail is further off than VC_LEFT can say */
    MASK_POINTER,   /* those after the one that last sent a flit */
    MASK_TAKEN,     /* output VCs that cannot be granted */
    MASK_DRAINING,  /* taken only until the last credit is back */
    MASK_PLANES,
};

/* VC allocation pairs an input VC with an output VC; each knows the other as its peer. */
enum vc_plane {
    VC_PEER_PORT,                    /* [side] counted from the lane's origin */
    VC_PEER_CODE = VC_PEER_PORT + 2, /* [side] */
    VC_LEFT = VC_PEER_CODE + 2,      /* flits of the packet that have yet to leave the input */
    VC_PLANES,
};

/* After those, each bank has bit-sliced counters and two rings of masks that serve as timers. */
struct bank_planes {
    uint32_t first, count;
    uint32_t counter_bits;
    uint32_t fill, credits, routing, granted; /* from the bank's first plane */
};

/* The packet that an input VC is forwarding, where something needs to know. */
struct worm {
    uint32_t packet;
    uint32_t sent; /* while MASK_UNCOUNTED */
};

struct routers;
struct router_tile;
typedef void router_step_fn(struct routers *routers, const struct router_tile *tile);

struct router_tile {
    router_step_fn *step;
    void *planes;
    uint32_t first_lane, lanes;
    uint32_t span;       /* the lanes of each wide switch; 0 for narrow ones */
    uint32_t lane_bytes; /* 2 past BYTE_LANE_PORTS */
};

/* A head that asks for an output VC. Lanes count from the start of the tile. */
struct vc_request {
    uint16_t in_lane, out_lane;
    uint16_t in_index; /* of its input VC, among the tile's */
    uint8_t in_vc, out_vc;
    uint32_t allowed;
    uint32_t packet;
    uint32_t next_queue; /* beyond the output VC */
};

enum { NO_BID = UINT16_MAX, NO_BIDS_YET = NO_BID - 1, MAX_REQUESTS = TILE_LANES * MAX_VCS };

/* Wires within one cycle of one tile, and tables. */
struct router_scratch {
    /* Arrays of lanes, with room for either width. */
    _Alignas(64) uint16_t ready[2][MAX_BANKS][PLANE_LANES];
    uint16_t offers[MAX_BANKS][PLANE_LANES];
    uint16_t choice[2][PLANE_LANES];
    uint16_t code[PLANE_LANES];     /* of the flit that each input sends */
    uint16_t released[PLANE_LANES]; /* not zero at an output that has just freed a VC */
    uint16_t clear_bits[256][8];    /* NO_BID for each clear bit of a byte */
    uint16_t nearest[TILE_LANES * MAX_BANKS][BANK_VCS];
    uint16_t bids[MAX_REQUESTS * MAX_BANKS][BANK_VCS];
    uint64_t winners[MAX_REQUESTS / 64];
    struct vc_request requests[MAX_REQUESTS];
};

struct routers {
    struct network *network;
    struct router_tile *tiles;
    uint32_t tile_count;
    uint32_t banks, plane_count;
    struct bank_planes bank;
    uint32_t routing_slot, granted_slot, last_granted_slot; /* of the timer rings */
    uint16_t *vc_pointers[2]; /* [side][lane][vc], of the VC allocator */
    struct worm *worms;       /* [lane][vc], or NULL */
    bool uncounted_packets;
    struct router_scratch *scratch;
    uint64_t flit_hops;
};

INLINE size_t mask_plane(size_t bank, enum mask_plane plane)
{
    return PORT_PLANES + bank * MASK_PLANES + plane;
}

INLINE size_t vc_plane(size_t banks, size_t vc, size_t plane)
{
    return mask_plane(banks, 0) + vc * VC_PLANES + plane;
}

INLINE size_t bank_plane(const struct bank_planes *planes, size_t bank, size_t plane)
{
    return planes->first + bank * planes->count + plane;
}

INLINE void routers_tick(struct routers *routers)
{
    const struct router_config *config = &routers->network->config;
    routers->last_granted_slot = routers->granted_slot;
    if (++routers->granted_slot == config->vc_alloc_delay)
        routers->granted_slot = 0;
    if (++routers->routing_slot >= config->routing_delay)
        routers->routing_slot = 0;
}

struct arena;

/* Sets the plane numbers; before any of the others. */
void routers_plan(struct routers *routers, struct network *network);
/* Allocates and resets the state of `tiles`, which cover `lanes` lanes. */
void routers_reset(struct routers *routers, uint32_t lanes, bool track_worms, struct arena *arena);

/* One VC of one lane between cycles, for whatever looks in from outside. */
struct input_view {
    uint32_t fill;
    bool waiting, active;
    uint32_t out_lane, out_vc; /* of the packet last granted */
};

struct output_view {
    bool owned;
    uint32_t in_lane, in_vc; /* of the packet last granted */
};

struct input_view routers_view_input(const struct routers *routers, uint32_t lane, uint32_t vc);
struct output_view routers_view_output(const struct routers *routers, uint32_t lane, uint32_t vc);
