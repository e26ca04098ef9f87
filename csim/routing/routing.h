/* Chooses a routing policy for a graph, and sets up the route units for it. */
#pragma once

#include "topology/graph.h"

struct routing {
    const struct routing_policy *policy;
    const char *name;
    struct route_config config;
    uint32_t *position; /* [switch] */
    uint32_t *address;  /* [endpoint] */
    uint32_t vcs, class_vcs;
    bool shortest, deadlock_free;
};

/* Reads the routing keys. routing_build then does the work, which can take seconds. */
bool routing_choose(struct routing *routing, const struct graph *graph, uint32_t vcs,
                    struct settings *settings);
bool routing_build(struct routing *routing, const struct graph *graph, struct settings *settings);
bool routing_item(size_t index, flitloom_item *item);

/* Fills config.table, config.classes and `shortest`, with no more than `most_classes` classes.
 * With 0 it takes shortest paths on one class, whether or not they can deadlock. */
bool routing_fill_table(struct routing *routing, const struct graph *graph, uint32_t most_classes,
                        struct arena *arena);

/* Follows every route, and sets `deadlock_free` if the channel dependencies have no cycle. */
bool routing_prove(struct routing *routing, const struct graph *graph);
