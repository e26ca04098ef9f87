/* Reads the settings of buses, crossbars and composite switches: from the topology section for
 * one that is the whole fabric, and from the switch section for those inside a larger one. */
#pragma once

#include "topology/graph.h"

/* `section` is "topology" or "switch". */
void read_bus(struct switch_config *config, struct settings *settings, const char *section,
              uint32_t ports);
void read_crossbar(struct switch_config *config, struct settings *settings, const char *section,
                   uint32_t ports);
enum delta_wiring read_wiring(struct settings *settings, const char *section);
bool read_rejects(struct settings *settings, const char *section);

/* Applies the switch section to a graph that is built. */
bool choose_switch_kinds(struct graph *graph, struct settings *settings);

/* A fabric of one switch, whose `graph->switch_config` is set. Endpoint i has its input i and its
 * output i, where those exist. */
bool build_single_switch(struct graph *graph, struct settings *settings, const char *size_key,
                         double inputs, double outputs);

uint64_t graph_crosspoints(const struct graph *graph);
