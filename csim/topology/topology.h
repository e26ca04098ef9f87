/* The families of fabrics. A new one is a builder in a file of its own, and a row in topology.c. */
#pragma once

#include "topology/graph.h"

/* Reads the topology keys and builds the graph in the settings' arena. */
bool topology_build(struct graph *graph, struct settings *settings, uint32_t port_bytes);
bool topology_item(size_t index, flitloom_item *item);

/* `latency` is that of a link between switches, unless the family says otherwise. */
typedef bool topology_builder(struct graph *graph, struct settings *settings, uint32_t latency);
topology_builder build_mesh, build_torus, build_fattree, build_fly, build_flatfly, build_dragonfly,
    build_mvs;
