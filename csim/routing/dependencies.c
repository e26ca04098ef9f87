/* The channel-dependency check. A channel is a class of VCs on a link between switches. One
 * depends on another if a packet that holds the first can ask for the second. */
#include "blocks/route.h"
#include "routing/routing.h"

struct dependencies {
    const struct graph *graph;
    const struct routing *routing;
    uint32_t classes;
    uint32_t row_words;
    uint64_t *rows;    /* [channel]: a bit for each channel out of the switch that it leads to */
    uint32_t *visited; /* [channel]: the last destination, plus one, that reached it */
    uint32_t *awaited; /* [channel]: how many depend on it */
    uint32_t *stack;
    uint32_t depth;
    uint32_t choices[MAX_PORTS]; /* between them, every value of every random digit */
    uint32_t choice_count;
};

static void list_choices(struct dependencies *d)
{
    const struct digits *choice = &d->routing->config.choice;
    d->choice_count = choice->count ? choice->size[0] : 1;
    for (uint32_t value = 0; value < d->choice_count; value++)
        for (uint32_t digit = 0; digit < choice->count; digit++)
            d->choices[value] |= value << choice->shift[digit];
}

/* Routes a packet that arrives at `in_port`; `row` is NULL if it comes from an endpoint. */
static void take_hop(struct dependencies *d, uint32_t destination, uint32_t in_port,
                     uint32_t vc_class, uint64_t *row)
{
    const struct graph *graph = d->graph;
    const struct route_config *config = &d->routing->config;
    uint32_t here = graph->owner[in_port];
    struct route_query query = {
        .position = d->routing->position[here],
        .in_port = in_port - graph->first_port[here],
        .in_vc = lowest_bit(config->class_vcs[vc_class]),
        .address = d->routing->address[destination],
    };
    for (uint32_t at = 0; at < d->choice_count; at++) {
        query.choice = d->choices[at];
        struct route_answer answer = route(config, query);
        uint32_t port = graph_port(graph, here, answer.port);
        if (graph->downstream[port] >= graph->switch_ports)
            return;
        uint32_t channel = port * d->classes + answer.vc_class;
        uint32_t bit = answer.port * d->classes + answer.vc_class;
        if (row && !(row[bit / 64] >> bit % 64 & 1)) {
            row[bit / 64] |= UINT64_C(1) << bit % 64;
            d->awaited[channel]++;
        }
        if (d->visited[channel] != destination + 1) {
            d->visited[channel] = destination + 1;
            d->stack[d->depth++] = channel;
        }
    }
}

static uint64_t *row_of(const struct dependencies *d, uint32_t channel)
{
    return d->rows + (size_t)channel * d->row_words;
}

/* Endpoints that follow each other on one switch have the same routes between switches. */
static bool like_previous(const struct graph *graph, const uint32_t *ports, uint32_t endpoint)
{
    const uint32_t *port = &ports[graph->switch_ports + endpoint];
    return endpoint && graph->owner[port[0]] == graph->owner[port[-1]];
}

static void follow_routes(struct dependencies *d)
{
    const struct graph *graph = d->graph;
    for (uint32_t destination = 0; destination < graph->receivers; destination++) {
        if (like_previous(graph, graph->upstream, destination))
            continue;
        for (uint32_t source = 0; source < graph->senders; source++)
            if (!like_previous(graph, graph->downstream, source))
                take_hop(d, destination, graph_entry_port(graph, source), 0, NULL);
        while (d->depth) {
            uint32_t channel = d->stack[--d->depth];
            take_hop(d, destination, graph->downstream[channel / d->classes], channel % d->classes,
                     row_of(d, channel));
        }
    }
}

/* Removes channels that nothing depends on; only a cycle keeps any from going. */
static bool is_acyclic(struct dependencies *d, uint32_t channels)
{
    uint32_t removed = 0;
    for (uint32_t channel = 0; channel < channels; channel++)
        if (!d->awaited[channel])
            d->stack[d->depth++] = channel;
    for (; d->depth; removed++) {
        uint32_t channel = d->stack[--d->depth];
        uint32_t next = graph_neighbour(d->graph, channel / d->classes);
        for (uint32_t word = 0; word < d->row_words; word++)
            FOR_EACH_BIT (bit, row_of(d, channel)[word]) {
                uint32_t wanted =
                    d->graph->first_port[next] * d->classes + word * 64 + (uint32_t)bit;
                if (!--d->awaited[wanted])
                    d->stack[d->depth++] = wanted;
            }
    }
    return removed == channels;
}

bool routing_prove(struct routing *routing, const struct graph *graph)
{
    struct arena arena = {0};
    struct dependencies d = {
        .graph = graph, .routing = routing, .classes = routing->config.classes};
    uint32_t channels = graph->switch_ports * d.classes;
    d.row_words = round_up(graph_most_ports(graph) * d.classes, 64) / 64;
    ARENA_NEW(&arena, d.rows, (size_t)channels * d.row_words);
    ARENA_NEW(&arena, d.visited, channels);
    ARENA_NEW(&arena, d.awaited, channels);
    ARENA_NEW(&arena, d.stack, channels);
    if (!arena.failed) {
        list_choices(&d);
        follow_routes(&d);
        routing->deadlock_free = is_acyclic(&d, channels);
    }
    arena_free(&arena);
    return !arena.failed;
}
