/* The fabric graph: switches, endpoints and one-way links. Every builder makes one, and nothing
 * downstream knows which did.
 *
 * Ports are numbered switch by switch, and then one for each endpoint. A link is known by the
 * port whose output drives it. */
#pragma once

#include "blocks/route_config.h"
#include "blocks/switch_config.h"
#include "formats/settings.h"

#define NO_PORT FLITLOOM_NONE

enum blocking { BLOCKING_UNKNOWN, BLOCKING, REARRANGEABLE, STRICTLY_NON_BLOCKING };

struct graph {
    uint32_t switches, endpoints, switch_ports;
    uint32_t senders, receivers; /* the first so many endpoints */
    uint32_t *first_port;        /* [switch], and one more */
    uint32_t *owner;             /* [switch port] */
    uint32_t *downstream;        /* [port] */
    uint32_t *upstream;          /* [port] */
    uint16_t *latency;           /* [port] */
    uint32_t endpoint_latency;

    /* The switches are all routers or all of one other kind, unless `is_router` mixes the two. */
    struct switch_config switch_config;
    bool *is_router; /* [switch] */
    bool prefers_crossbars;

    /* For a network in stages. */
    uint32_t stages;
    enum blocking blocking;

    /* Coordinates, where the family routes by arithmetic: see blocks/route_config.h. */
    enum route_unit arithmetic; /* ROUTE_TABLE for none */
    struct digits address, choice;
    uint32_t *position; /* [switch] */

    /* Endpoint numbers as coordinates, for traffic that moves along dimensions. */
    struct digits layout;

    /* Shortcuts for graph_distances. */
    bool symmetric; /* every endpoint sees the same fabric */
    flitloom_distances (*distances)(const struct graph *graph);
};

/* Makes room for a graph, or refuses one that is too large in the name of `key`. The builder then
 * calls graph_add_switch for each switch in turn. */
bool graph_reserve(struct graph *graph, struct settings *settings, const char *key, double switches,
                   double endpoints, double most_ports);
void graph_add_switch(struct graph *graph, uint32_t index, uint32_t ports, uint32_t position);

void graph_link(struct graph *graph, uint32_t from_port, uint32_t to_port, uint32_t latency);
void graph_cable(struct graph *graph, uint32_t port, uint32_t other_port, uint32_t latency);
/* The switch ports that an endpoint sends to and receives from; either may be NO_PORT. */
void graph_attach(struct graph *graph, uint32_t endpoint, uint32_t entry_port, uint32_t exit_port);
/* Gives the first `count` ports of each switch in turn to the endpoints. */
void graph_attach_evenly(struct graph *graph, uint32_t count);

INLINE enum switch_kind graph_kind(const struct graph *graph, uint32_t index)
{
    return graph->is_router && graph->is_router[index] ? KIND_ROUTER : graph->switch_config.kind;
}

INLINE uint32_t graph_ports(const struct graph *graph)
{
    return graph->switch_ports + graph->endpoints;
}

INLINE uint32_t graph_port(const struct graph *graph, uint32_t index, uint32_t port)
{
    return graph->first_port[index] + port;
}

INLINE uint32_t graph_radix(const struct graph *graph, uint32_t index)
{
    return graph->first_port[index + 1] - graph->first_port[index];
}

/* The number of a switch port on its switch. */
INLINE uint32_t graph_port_index(const struct graph *graph, uint32_t port)
{
    return port - graph->first_port[graph->owner[port]];
}

/* The switch at the far end of a port's output, or NO_PORT. */
INLINE uint32_t graph_neighbour(const struct graph *graph, uint32_t port)
{
    uint32_t far = graph->downstream[port];
    return far < graph->switch_ports ? graph->owner[far] : NO_PORT;
}

INLINE uint32_t graph_entry_port(const struct graph *graph, uint32_t endpoint)
{
    return graph->downstream[graph->switch_ports + endpoint];
}

INLINE uint32_t graph_exit_port(const struct graph *graph, uint32_t endpoint)
{
    return graph->upstream[graph->switch_ports + endpoint];
}

INLINE bool graph_two_way(const struct graph *graph, uint32_t port)
{
    return graph->downstream[port] == graph->upstream[port];
}

uint32_t graph_cables(const struct graph *graph);
uint32_t graph_most_ports(const struct graph *graph);

/* Breadth first from `start`: fills `distance`, and `order` with the switches reached, whose
 * count it returns. */
uint32_t graph_search(const struct graph *graph, uint32_t start, uint32_t *distance,
                      uint32_t *order);
/* For `distances`, where every path crosses the same stages. */
flitloom_distances graph_stage_distances(const struct graph *graph);
bool graph_distances(const struct graph *graph, flitloom_distances *distances);
