/* The state of a simulation. */
#pragma once

#include "blocks/route.h"
#include "blocks/router.h"
#include "blocks/sink.h"
#include "blocks/source.h"
#include "blocks/switch.h"
#include "engine/fabric.h"
#include "engine/statistics.h"

enum { GROUP_ENDPOINTS = 64 };

/* One bit for each endpoint of a group. */
struct endpoint_group {
    uint64_t waiting; /* the source may have a packet to start */
    uint64_t sending;
    uint64_t paused;  /* it is given no flit in this cycle */
    uint64_t holding; /* the sink buffers a flit */
    uint64_t stalled;
};

struct endpoints {
    uint32_t count, first_lane;
    uint32_t live;                  /* those whose traffic has a packet still to come */
    struct traffic_stream *streams; /* [endpoint] */
    struct source *sources;         /* [endpoint] */
    uint32_t *delivered; /* [endpoint]: the last packet, whose record lasts until the next cycle */
    struct endpoint_group *groups;
    uint8_t *alarms;   /* [endpoint]: the low byte of its next due cycle */
    uint16_t *credits; /* [endpoint][vc] */
    /* NULL where sinks never stall, since each flit then leaves in the cycle that it arrives. */
    struct sink *sinks;
    struct sink_vc *sink_vcs; /* [endpoint][vc] */
};

/* Flits that are due and not yet delivered, and the work done so far. */
struct backlog {
    double flits;
    uint64_t flit_hops;
};

/* The cycles that are measured. */
struct window {
    uint64_t start, end;
    uint64_t middle; /* of the whole run */
    uint64_t flits_at_start, flits_at_end;
    struct backlog backlog_at_middle;
};

struct flitloom_sim {
    const flitloom_fabric *fabric;
    struct arena arena;
    uint64_t cycle;
    struct network network;
    struct routers routers;
    struct switches switches;
    struct endpoints endpoints;
    struct traffic traffic;

    struct statistics statistics;
    struct window window;
    uint32_t *switch_lanes; /* [switch]: its first lane */
    uint32_t longest_delay; /* of any link, with the stages at its ends */
    uint64_t last_busy;     /* the last cycle that ended with a packet in flight */
    uint64_t moves_at_last_look;
    bool saturated;
    flitloom_status status;
    flitloom_wait *deadlock;
    uint32_t deadlock_length;
    struct probe *probe;
    struct host *host;
};

/* placement.c */
bool place_fabric(flitloom_sim *sim, bool probed, bool sinks_stall, flitloom_error *error);

INLINE uint32_t lane_of_port(const flitloom_sim *sim, uint32_t port)
{
    const struct graph *graph = &sim->fabric->graph;
    if (port >= graph->switch_ports)
        return sim->endpoints.first_lane + port - graph->switch_ports;
    return sim->switch_lanes[graph->owner[port]] + graph_port_index(graph, port);
}

INLINE struct endpoint_group *group_of(const flitloom_sim *sim, uint32_t endpoint)
{
    return &sim->endpoints.groups[endpoint / GROUP_ENDPOINTS];
}

INLINE uint64_t group_bit(uint32_t endpoint)
{
    return UINT64_C(1) << endpoint % GROUP_ENDPOINTS;
}

/* pool.c */
bool pool_grow(flitloom_sim *sim);

/* Gives a new multicast packet a record for each further member of its group. */
bool pool_add_copies(flitloom_sim *sim, uint32_t packet);

INLINE uint64_t packets_in_flight(const flitloom_sim *sim)
{
    return sim->statistics.created - sim->statistics.delivered - sim->switches.dropped;
}

INLINE uint64_t measured_cycles(const flitloom_sim *sim)
{
    return max_u64(min_u64(sim->cycle, sim->window.end), sim->window.start) - sim->window.start;
}

/* The record of an endpoint's next packet. */
INLINE void describe_packet(struct packet *packet, const flitloom_sim *sim, uint32_t endpoint,
                            struct traffic_packet drawn)
{
    const struct traffic_stream *stream = &sim->endpoints.streams[endpoint];
    packet->address = sim->fabric->routing.address[drawn.destination];
    packet->choice =
        sim->traffic.groups ? drawn.group : route_choice(&sim->network.route, drawn.choice_random);
    packet->hops = 0;
    packet->flits = (uint16_t)drawn.flits;
    packet->measured = sim->cycle >= sim->window.start;
    packet->source = endpoint;
    packet->sequence = (uint32_t)stream->sequence;
    packet->created = stream->due;
}

/* Makes it the source's packet; false if out of memory. */
INLINE bool create_packet(flitloom_sim *sim, uint32_t endpoint, struct traffic_packet drawn)
{
    if (UNLIKELY(!sim->network.pool.free) && !pool_grow(sim))
        return false;
    struct source *source = &sim->endpoints.sources[endpoint];
    struct packet *packet = &sim->network.packets[sim->network.pool.free];
    source->packet = sim->network.pool.free;
    source->left = (uint16_t)drawn.flits;
    sim->network.pool.free = packet->next;
    describe_packet(packet, sim, endpoint, drawn);
    sim->endpoints.streams[endpoint].sequence++;
    sim->statistics.created++;
    return !sim->traffic.groups || pool_add_copies(sim, source->packet);
}

/* saturation.c */
struct backlog measure_backlog(const flitloom_sim *sim);
/* At the end of the window. */
bool is_saturated(const flitloom_sim *sim);

/* deadlock.c: sets the status if some buffers can never move again; false if out of memory. */
bool look_for_deadlock(flitloom_sim *sim);

/* probe.c */
void probe_open(flitloom_sim *sim, bool all_wires);
/* After a cycle's steps, and before the links move on. */
void probe_sample(flitloom_sim *sim);
const flitloom_wire *probe_handed_over(const flitloom_sim *sim, uint32_t endpoint);

/* host.c */
void host_open(flitloom_sim *sim);
void host_close(flitloom_sim *sim);
const uint32_t *host_flit_data(const flitloom_sim *sim, uint32_t packet, uint32_t flit);
