/* Finds buffers that can never move again, whatever the rest of the fabric does.
 *
 * Every input VC starts out as stuck. One is cleared if it can move, or waits for one that has
 * been cleared. Only flits that have arrived count as filling a buffer, so none is held stuck on
 * account of a flit or credit that is still on its way. */
#include "engine/sim.h"

struct search {
    const flitloom_sim *sim;
    const struct graph *graph;
    uint32_t vcs;
    bool *stuck;         /* [port][vc] */
    uint32_t *waits_for; /* [port][vc], of those that are stuck */
};

enum { NOTHING = -1 };

static struct input_view view_input(const struct search *search, uint32_t buffer)
{
    return routers_view_input(&search->sim->routers,
                              lane_of_port(search->sim, buffer / search->vcs),
                              buffer % search->vcs);
}

static const struct packet *front_packet(const struct search *search, uint32_t buffer)
{
    const flitloom_sim *sim = search->sim;
    size_t lane = lane_of_port(sim, buffer / search->vcs);
    return &sim->network
                .packets[sim->network.queues[lane * search->vcs + buffer % search->vcs].first];
}

/* The port of another lane of the same switch. */
static uint32_t sibling(const struct search *search, uint32_t port, uint32_t lane)
{
    return port + lane - lane_of_port(search->sim, port);
}

/* The buffer beyond an output VC, if it is stuck with room for fewer than `flits`. */
static int64_t lacks_room(const struct search *search, uint32_t out_port, uint32_t vc,
                          uint32_t flits)
{
    uint32_t far = search->graph->downstream[out_port];
    uint32_t buffer = far * search->vcs + vc;
    if (far >= search->graph->switch_ports || !search->stuck[buffer])
        return NOTHING;
    return view_input(search, buffer).fill + flits > search->sim->network.config.buffer
               ? (int64_t)buffer
               : NOTHING;
}

static int64_t head_blocker(const struct search *search, uint32_t buffer)
{
    const flitloom_sim *sim = search->sim;
    const struct router_config *config = &sim->network.config;
    const struct packet *packet = front_packet(search, buffer);
    uint32_t port = buffer / search->vcs;
    uint32_t position = sim->fabric->routing.position[search->graph->owner[port]];
    uint32_t index = graph_port_index(search->graph, port);
    struct route_answer answer =
        route(&sim->network.route, (struct route_query){position, index, buffer % search->vcs,
                                                        packet->address, packet->choice});
    uint32_t out_port = port - index + answer.port;
    uint32_t room = config->flow_control == FLOW_WORMHOLE ? 0 : packet->flits;
    int64_t blocker = NOTHING;
    FOR_EACH_BIT (vc, sim->network.route.class_vcs[answer.vc_class]) {
        struct output_view output =
            routers_view_output(&sim->routers, lane_of_port(sim, out_port), (uint32_t)vc);
        uint32_t owner = sibling(search, port, output.in_lane) * search->vcs + output.in_vc;
        if (output.owned)
            blocker = search->stuck[owner] ? (int64_t)owner : NOTHING;
        else
            blocker = lacks_room(search, out_port, (uint32_t)vc,
                                 config->wait_for_tail_credit ? config->buffer : room);
        if (blocker == NOTHING)
            break;
    }
    return blocker;
}

static int64_t blocker_of(const struct search *search, uint32_t buffer)
{
    struct input_view input = view_input(search, buffer);
    if (input.active)
        return lacks_room(search, sibling(search, buffer / search->vcs, input.out_lane),
                          input.out_vc, 1);
    return input.waiting ? head_blocker(search, buffer) : NOTHING;
}

/* Returns a buffer that stays stuck. */
static int64_t clear_the_movable(struct search *search, uint32_t buffers)
{
    int64_t remaining = NOTHING;
    for (uint32_t buffer = 0; buffer < buffers; buffer++)
        search->stuck[buffer] = true;
    for (bool cleared = true; cleared;) {
        cleared = false;
        remaining = NOTHING;
        for (uint32_t buffer = 0; buffer < buffers; buffer++) {
            if (!search->stuck[buffer])
                continue;
            int64_t blocker = blocker_of(search, buffer);
            search->stuck[buffer] = blocker != NOTHING;
            search->waits_for[buffer] = (uint32_t)blocker;
            cleared |= blocker == NOTHING;
            remaining = blocker == NOTHING ? remaining : buffer;
        }
    }
    return remaining;
}

/* A granted packet's record has moved on: it is the last that each output VC on its way queued,
 * and so the last in the first queue there that is not empty. */
static const struct packet *packet_in(const struct search *search, uint32_t buffer)
{
    const flitloom_sim *sim = search->sim;
    if (!view_input(search, buffer).active)
        return front_packet(search, buffer);
    for (;;) {
        buffer = search->waits_for[buffer];
        size_t lane = lane_of_port(sim, buffer / search->vcs);
        struct packet_queue queue = sim->network.queues[lane * search->vcs + buffer % search->vcs];
        if (queue.first != NO_PACKET)
            return &sim->network.packets[queue.last];
    }
}

static flitloom_wait describe_wait(const struct search *search, uint32_t buffer)
{
    const struct packet *packet = packet_in(search, buffer);
    uint32_t destination = 0;
    while (search->sim->fabric->routing.address[destination] != packet->address)
        destination++;
    return (flitloom_wait){buffer / search->vcs, buffer % search->vcs, packet->source,
                           packet->sequence, destination};
}

static void report_cycle(flitloom_sim *sim, struct search *search, uint32_t start)
{
    for (; search->stuck[start]; start = search->waits_for[start])
        search->stuck[start] = false;
    uint32_t length = 1;
    for (uint32_t buffer = search->waits_for[start]; buffer != start;
         buffer = search->waits_for[buffer])
        length++;
    if (!ARENA_NEW(&sim->arena, sim->deadlock, length))
        return;
    for (uint32_t at = 0; at < length; at++, start = search->waits_for[start])
        sim->deadlock[at] = describe_wait(search, start);
    sim->deadlock_length = length;
    sim->status = FLITLOOM_DEADLOCK;
}

bool look_for_deadlock(flitloom_sim *sim)
{
    struct arena arena = {0};
    struct search search = {
        .sim = sim, .graph = &sim->fabric->graph, .vcs = sim->network.config.vcs};
    uint32_t buffers = search.graph->switch_ports * search.vcs;
    ARENA_NEW(&arena, search.stuck, buffers);
    ARENA_NEW(&arena, search.waits_for, buffers);
    int64_t stuck = arena.failed ? NOTHING : clear_the_movable(&search, buffers);
    if (stuck != NOTHING)
        report_cycle(sim, &search, (uint32_t)stuck);
    arena_free(&arena);
    return !arena.failed && !sim->arena.failed;
}

size_t flitloom_sim_deadlock(const flitloom_sim *sim, const flitloom_wait **cycle)
{
    *cycle = sim->deadlock;
    return sim->deadlock_length;
}
