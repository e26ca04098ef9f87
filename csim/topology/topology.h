/* The families of fabrics. A new one is a builder in a file of its own, and a row in topology.c. */
#pragma once

#include "topology/graph.h"

/* Reads the topology keys and builds the graph in the settings' arena. */
bool topology_build(struct graph *graph, struct settings *settings);
bool topology_item(size_t index, flitloom_item *item);

typedef bool topology_builder(struct graph *graph, struct settings *settings);
topology_builder build_mesh, build_torus, build_fattree, build_fly, build_flatfly, build_dragonfly,
    build_mvs, build_bus, build_crossbar, build_delta, build_clos, build_benes;

/* That of a link between switches. */
static inline uint32_t read_latency(struct settings *settings)
{
    return settings_u32(settings, "topology.latency", 1, 1, MAX_LATENCY);
}
