/* Routing tables for any connected graph of two-way links.
 *
 * Switches are ranked breadth first from a root, and a hop towards a lower rank goes up. Paths
 * that never turn from down to up cannot wait in a cycle. A path that does turn so moves to the
 * next lower class of VCs there, so a hop's class is the number of such turns still ahead. */
#include "routing/routing.h"

#include <string.h>

/* A switch's way to the destination in hand. */
struct way {
    uint32_t port; /* in the graph */
    uint32_t hops, vc_class;
    bool goes_up;
    uint64_t load; /* summed along the path */
};

enum preference { FEWEST_CLASSES, LEAST_LOAD };

struct planner {
    const struct graph *graph;
    uint32_t most_classes; /* 0 to let turns go unguarded */
    uint32_t *rank;
    uint32_t *distance, *order;
    uint32_t *endpoints, *flow; /* [switch] */
    uint64_t *load;             /* [port]: the pairs of endpoints routed over its link so far */
    struct way *ways;
};

/* Ranks from a switch in the middle of a long path, which keeps the tree shallow. */
static void rank_switches(struct planner *planner)
{
    const struct graph *graph = planner->graph;
    uint32_t last = graph->switches - 1;
    graph_search(graph, 0, planner->distance, planner->order);
    graph_search(graph, planner->order[last], planner->distance, planner->order);
    uint32_t root = planner->order[last];
    for (uint32_t steps = planner->distance[root] / 2; steps; steps--) {
        uint32_t port = graph->first_port[root];
        while (graph_neighbour(graph, port) == NO_PORT ||
               planner->distance[graph_neighbour(graph, port)] >= planner->distance[root])
            port++;
        root = graph_neighbour(graph, port);
    }
    graph_search(graph, root, planner->distance, planner->order);
    for (uint32_t at = 0; at <= last; at++)
        planner->rank[planner->order[at]] = at;
}

/* With FEWEST_CLASSES the destination's ancestors go straight down, which is a shortest path for
 * them. Every other switch then has a way, if only by going up to one of them. */
static bool is_better(const struct way *way, const struct way *than, enum preference preference)
{
    if (preference == FEWEST_CLASSES && way->vc_class != than->vc_class)
        return way->vc_class < than->vc_class;
    if (preference == FEWEST_CLASSES && way->goes_up != than->goes_up)
        return !way->goes_up;
    return way->load < than->load;
}

/* The way from a switch through one of its ports; false if that takes a class too many. */
static bool way_through(const struct planner *planner, uint32_t port, struct way *way)
{
    uint32_t here = planner->graph->owner[port];
    uint32_t next = graph_neighbour(planner->graph, port);
    const struct way *onward = &planner->ways[next];
    *way = (struct way){
        .port = port, .hops = onward->hops + 1, .load = onward->load + planner->load[port]};
    way->goes_up = planner->rank[next] < planner->rank[here];
    way->vc_class =
        planner->most_classes ? onward->vc_class + (!way->goes_up && onward->goes_up) : 0;
    return !way->vc_class || way->vc_class < planner->most_classes;
}

/* Takes the best way of its length, and makes that one dearer for the switches that choose later.
 */
static void settle_way(struct planner *planner, uint32_t here, uint32_t destination,
                       enum preference preference)
{
    const struct graph *graph = planner->graph;
    struct way *best = &planner->ways[here];
    struct way way;
    way_through(planner, best->port, &way);
    *best = way;
    for (uint32_t port = graph->first_port[here]; port < graph->first_port[here + 1]; port++) {
        uint32_t next = graph_neighbour(graph, port);
        if (next != NO_PORT && planner->ways[next].hops == best->hops - 1 &&
            way_through(planner, port, &way) && is_better(&way, best, preference))
            *best = way;
    }
    if (best->hops > 1)
        planner->ways[graph_neighbour(graph, best->port)].load +=
            (uint64_t)planner->endpoints[here] * planner->endpoints[destination];
}

/* Grows ways outwards from the destination, and lists the switches in that order. Returns the
 * sum of their lengths, or UINT64_MAX if a switch is left without one. */
static uint64_t find_ways(struct planner *planner, uint32_t destination, enum preference preference)
{
    const struct graph *graph = planner->graph;
    struct way *ways = planner->ways;
    for (uint32_t index = 0; index < graph->switches; index++)
        ways[index].hops = UINT32_MAX;
    ways[destination] = (struct way){0};
    planner->order[0] = destination;
    uint32_t reached = 1;
    uint64_t total = 0;
    for (uint32_t at = 0; at < reached; at++) {
        uint32_t next = planner->order[at];
        if (at)
            settle_way(planner, next, destination, preference);
        total += ways[next].hops;
        for (uint32_t back = graph->first_port[next]; back < graph->first_port[next + 1]; back++) {
            uint32_t here = graph_neighbour(graph, back);
            struct way way;
            if (here != NO_PORT && ways[here].hops == UINT32_MAX &&
                way_through(planner, graph->downstream[back], &way)) {
                ways[here] = way;
                planner->order[reached++] = here;
            }
        }
    }
    return reached == graph->switches ? total : UINT64_MAX;
}

static uint64_t shortest_total(struct planner *planner, uint32_t destination)
{
    uint64_t total = 0;
    graph_search(planner->graph, destination, planner->distance, planner->order);
    for (uint32_t index = 0; index < planner->graph->switches; index++)
        total += planner->distance[index];
    return total;
}

/* For shortest paths, if there are that many. */
static uint32_t classes_needed(struct planner *planner)
{
    uint32_t classes = 1;
    for (uint32_t destination = 0;
         destination < planner->graph->switches && classes < planner->most_classes; destination++) {
        if (!planner->endpoints[destination])
            continue;
        find_ways(planner, destination, FEWEST_CLASSES);
        for (uint32_t index = 0; index < planner->graph->switches; index++)
            classes = max_u32(classes, planner->ways[index].vc_class + 1);
    }
    return classes;
}

static void record_ways(struct planner *planner, uint32_t destination, uint16_t *table)
{
    const struct graph *graph = planner->graph;
    memcpy(planner->flow, planner->endpoints, graph->switches * sizeof *planner->flow);
    for (uint32_t at = graph->switches - 1; at > 0; at--) {
        uint32_t here = planner->order[at];
        const struct way *way = &planner->ways[here];
        table[(size_t)here * graph->switches + destination] =
            (uint16_t)(way->vc_class << TABLE_CLASS | graph_port_index(graph, way->port));
        planner->load[way->port] += (uint64_t)planner->flow[here] * planner->endpoints[destination];
        planner->flow[graph_neighbour(graph, way->port)] += planner->flow[here];
    }
}

/* Returns the load of the busiest link. */
static uint64_t fill_with(struct planner *planner, uint32_t classes, struct routing *routing,
                          uint16_t *table)
{
    const struct graph *graph = planner->graph;
    planner->most_classes = planner->most_classes ? classes : 0;
    memset(planner->load, 0, graph->switch_ports * sizeof *planner->load);
    routing->config.classes = classes;
    routing->shortest = true;
    for (uint32_t destination = 0; destination < graph->switches; destination++) {
        if (!planner->endpoints[destination])
            continue;
        uint64_t shortest = shortest_total(planner, destination);
        if (find_ways(planner, destination, LEAST_LOAD) > shortest &&
            find_ways(planner, destination, FEWEST_CLASSES) > shortest)
            routing->shortest = false;
        record_ways(planner, destination, table);
    }
    uint64_t busiest = 0;
    for (uint32_t port = 0; port < graph->switch_ports; port++)
        busiest = max_u64(busiest, planner->load[port]);
    return busiest;
}

/* A further class opens more paths and leaves fewer VCs to each, so it must cut the load of the
 * busiest link by a fifth. */
static void plan(struct planner *planner, struct routing *routing, uint16_t *table)
{
    const struct graph *graph = planner->graph;
    uint32_t most_classes = planner->most_classes;
    for (uint32_t endpoint = 0; endpoint < graph->endpoints; endpoint++)
        planner->endpoints[graph->owner[graph_exit_port(graph, endpoint)]]++;
    rank_switches(planner);
    uint32_t classes = classes_needed(planner);
    for (uint64_t busiest = fill_with(planner, classes, routing, table); classes < most_classes;
         classes++) {
        uint64_t with_more = fill_with(planner, classes + 1, routing, table);
        if (5 * with_more >= 4 * busiest) {
            fill_with(planner, classes, routing, table);
            break;
        }
        busiest = with_more;
    }
}

bool routing_fill_table(struct routing *routing, const struct graph *graph, uint32_t most_classes,
                        struct arena *arena)
{
    struct arena work = {0};
    struct planner planner = {.graph = graph, .most_classes = most_classes};
    uint32_t **per_switch[] = {&planner.rank, &planner.distance, &planner.order, &planner.endpoints,
                               &planner.flow};
    for (size_t at = 0; at < COUNT_OF(per_switch); at++)
        ARENA_NEW(&work, *per_switch[at], graph->switches);
    ARENA_NEW(&work, planner.ways, graph->switches);
    ARENA_NEW(&work, planner.load, graph->switch_ports);
    uint16_t *table = arena_alloc(arena, (size_t)graph->switches * graph->switches, sizeof *table);
    if (table && !work.failed)
        plan(&planner, routing, table);
    routing->config.table = table;
    arena_free(&work);
    return table && !work.failed;
}
