/* Gives each port of the graph a lane, and allocates the state of a simulation. */
#include "base/error.h"
#include "engine/kernel.h"
#include "engine/sim.h"

/* The least memory that simulating one port takes. */
static uint32_t port_bytes(const struct router_config *config)
{
    struct network network = {.config = *config};
    struct routers routers = {0};
    routers_plan(&routers, &network);
    size_t per_vc = sizeof(struct packet_queue) + 2 * sizeof(uint16_t);
    return routers.plane_count + (uint32_t)(config->vcs * per_vc + sizeof(struct link_targets) +
                                            sizeof(struct lane_wiring));
}

static uint32_t switch_span(uint32_t ports)
{
    return ports <= NARROW_PORTS ? 0 : round_up(ports, BLOCK_LANES);
}

/* Where in a tile the next switch would start. */
static uint32_t next_lane(const struct router_tile *tile, uint32_t ports)
{
    if (tile->span)
        return round_up(tile->lanes, tile->span);
    return tile->lanes % NARROW_PORTS + ports > NARROW_PORTS ? round_up(tile->lanes, NARROW_PORTS)
                                                             : tile->lanes;
}

/* Places the switches of one span, in order. Only counts the tiles while there is no array for
 * them. Returns the next free lane. */
static uint32_t place_span(flitloom_sim *sim, uint32_t span, uint32_t first_lane)
{
    const struct graph *graph = &sim->fabric->graph;
    struct routers *routers = &sim->routers;
    struct router_tile tile = {.first_lane = first_lane, .span = span, .lane_bytes = 1};
    tile.step = sim->fabric->kernel->router_step(sim->network.config.vcs, span != 0);
    if (span > BYTE_LANE_PORTS) {
        tile.step = step_widest_routers;
        tile.lane_bytes = 2;
    }
    for (uint32_t index = 0; index <= graph->switches; index++) {
        bool past_last = index == graph->switches;
        uint32_t ports = past_last ? 0 : graph_radix(graph, index);
        if (!past_last && (graph_kind(graph, index) != KIND_ROUTER || switch_span(ports) != span))
            continue;
        if (past_last || next_lane(&tile, ports) + max_u32(ports, span) > TILE_LANES) {
            tile.lanes = round_up(tile.lanes, BLOCK_LANES);
            if (routers->tiles)
                routers->tiles[routers->tile_count] = tile;
            routers->tile_count++;
            tile.first_lane += tile.lanes;
            tile.lanes = 0;
        }
        if (!past_last) {
            sim->switch_lanes[index] = tile.first_lane + next_lane(&tile, ports);
            tile.lanes = next_lane(&tile, ports) + ports;
        }
    }
    return tile.first_lane;
}

static uint32_t place_routers(flitloom_sim *sim)
{
    const struct graph *graph = &sim->fabric->graph;
    uint32_t spans = 0;
    uint32_t lanes = 0;
    for (uint32_t index = 0; index < graph->switches; index++)
        if (graph_kind(graph, index) == KIND_ROUTER)
            spans |= 1U << switch_span(graph_radix(graph, index)) / BLOCK_LANES;
    sim->routers.tile_count = 0;
    FOR_EACH_BIT (blocks, spans)
        lanes = place_span(sim, (uint32_t)blocks * BLOCK_LANES, lanes);
    return lanes;
}

/* The other switches follow the routers. Returns the next free lane. */
static uint32_t place_switches(flitloom_sim *sim, uint32_t first_lane)
{
    const struct graph *graph = &sim->fabric->graph;
    struct switches *switches = &sim->switches;
    *switches = (struct switches){
        .network = &sim->network, .config = graph->switch_config, .first_lane = first_lane};
    if (switches->config.kind == KIND_ROUTER ||
        !ARENA_NEW(&sim->arena, switches->each, graph->switches))
        return first_lane;
    for (uint32_t index = 0; index < graph->switches; index++)
        if (graph_kind(graph, index) != KIND_ROUTER) {
            sim->switch_lanes[index] = first_lane + switches->lanes;
            switches->each[switches->count++] = (struct switch_instance){
                .first_lane = sim->switch_lanes[index], .ports = graph_radix(graph, index)};
            switches->lanes += graph_radix(graph, index);
        }
    switches->lanes = round_up(switches->lanes, GROUP_ENDPOINTS);
    return first_lane + switches->lanes;
}

/* Cycles from the one in which a port sends a flit to the one in which it can be used. */
static uint32_t flit_delay(const flitloom_sim *sim, uint32_t port)
{
    const struct graph *graph = &sim->fabric->graph;
    return graph->latency[port] +
           (port < graph->switch_ports ? sim->network.config.switch_delay : 1);
}

/* The same for a credit that comes back to the port. */
static uint32_t credit_delay(const flitloom_sim *sim, uint32_t port)
{
    const struct graph *graph = &sim->fabric->graph;
    return graph->latency[port] + 1 +
           (port < graph->switch_ports ? sim->network.config.credit_delay : 0);
}

static bool size_links(flitloom_sim *sim, uint32_t lanes, flitloom_error *error)
{
    const struct graph *graph = &sim->fabric->graph;
    for (uint32_t port = 0; port < graph_ports(graph); port++)
        sim->longest_delay =
            max_u32(sim->longest_delay, max_u32(flit_delay(sim, port), credit_delay(sim, port)));
    uint64_t reach = 2 * (uint64_t)lanes * sim->longest_delay;
    if (reach + 2 * (uint64_t)lanes > UINT32_MAX)
        return fail(
            error, FLITLOOM_INVALID,
            "%u ports with links of up to %u cycles pass the limit of 2^31 port-cycles in flight",
            lanes, sim->longest_delay);
    double bytes =
        (double)lanes * port_bytes(&sim->network.config) + (double)reach * DELAY_LINE_LENGTH;
    if (bytes > (double)memory_size())
        return fail(error, FLITLOOM_NO_MEMORY,
                    "the fabric needs %.1f GiB of memory, and this machine has %.1f",
                    bytes * 0x1p-30, (double)memory_size() * 0x1p-30);
    sim->network.links = (struct delay_line){.lanes = lanes, .reach = reach};
    return true;
}

static void wire_links(flitloom_sim *sim)
{
    const struct graph *graph = &sim->fabric->graph;
    struct network *network = &sim->network;
    uint32_t lanes = network->links.lanes;
    /* A lane without a link may still send a zero, to the last lane, which is a spare. */
    for (uint32_t lane = 0; lane < lanes; lane++)
        network->targets[lane] = (struct link_targets){lanes - 1, lanes - 1};
    for (uint32_t port = 0; port < graph_ports(graph); port++) {
        if (graph->downstream[port] == NO_PORT)
            continue;
        uint32_t lane = lane_of_port(sim, port);
        uint32_t far = lane_of_port(sim, graph->downstream[port]);
        network->wiring[lane].downstream = far * network->config.vcs;
        network->targets[lane].flit = flit_delay(sim, port) * 2 * lanes + far;
        network->targets[far].credit = credit_delay(sim, port) * 2 * lanes + lanes + lane;
    }
}

static void wire_switches(flitloom_sim *sim)
{
    const struct graph *graph = &sim->fabric->graph;
    struct lane_wiring *wiring = sim->network.wiring;
    /* Spare lanes are stepped with the rest, and need an origin too. */
    for (const struct router_tile *tile = sim->routers.tiles;
         tile < sim->routers.tiles + sim->routers.tile_count; tile++)
        for (uint32_t lane = 0; lane < tile->lanes; lane++) {
            wiring[tile->first_lane + lane].first_lane = (uint16_t)lane;
            wiring[tile->first_lane + lane].origin =
                (uint16_t)(lane - lane % (tile->span ?: NARROW_PORTS));
        }
    for (uint32_t index = 0; index < graph->switches; index++) {
        struct lane_wiring *first = &wiring[sim->switch_lanes[index]];
        for (uint32_t port = 0; port < graph_radix(graph, index); port++) {
            first[port].position = sim->fabric->routing.position[index];
            first[port].first_lane = first->first_lane;
        }
    }
}

static void allocate_endpoints(flitloom_sim *sim, uint32_t padded, bool sinks_stall)
{
    struct endpoints *endpoints = &sim->endpoints;
    const struct router_config *config = &sim->network.config;
    size_t vcs = (size_t)padded * config->vcs;
    ARENA_NEW(&sim->arena, endpoints->streams, padded);
    ARENA_NEW(&sim->arena, endpoints->sources, padded);
    ARENA_NEW(&sim->arena, endpoints->delivered, padded);
    ARENA_NEW(&sim->arena, endpoints->groups, padded / GROUP_ENDPOINTS);
    ARENA_NEW(&sim->arena, endpoints->alarms, padded);
    ARENA_NEW(&sim->arena, endpoints->credits, vcs);
    if (sinks_stall) {
        ARENA_NEW(&sim->arena, endpoints->sinks, endpoints->count);
        ARENA_NEW(&sim->arena, endpoints->sink_vcs, vcs);
    }
    if (sim->arena.failed)
        return;
    for (size_t vc = 0; vc < vcs; vc++)
        endpoints->credits[vc] = (uint16_t)config->buffer;
    for (uint32_t endpoint = 0; endpoint < padded; endpoint++)
        endpoints->streams[endpoint].due = NEVER;
}

bool place_fabric(flitloom_sim *sim, bool probed, bool sinks_stall, flitloom_error *error)
{
    struct arena *arena = &sim->arena;
    struct network *network = &sim->network;
    if (!ARENA_NEW(arena, sim->switch_lanes, sim->fabric->graph.switches))
        return fail_memory(error);
    place_routers(sim);
    ARENA_NEW(arena, sim->routers.tiles, sim->routers.tile_count);
    sim->endpoints.first_lane = place_switches(sim, place_routers(sim));
    sim->endpoints.count = sim->fabric->graph.endpoints;
    uint32_t padded = round_up(sim->endpoints.count, GROUP_ENDPOINTS);
    uint32_t lanes = sim->endpoints.first_lane + padded + BLOCK_LANES;
    if (!size_links(sim, lanes, error))
        return false;

    ARENA_NEW(arena, network->links.slots, network->links.reach * DELAY_LINE_LENGTH);
    ARENA_NEW(arena, network->targets, lanes);
    ARENA_NEW(arena, network->wiring, lanes);
    ARENA_NEW(arena, network->queues, (size_t)lanes * network->config.vcs);
    allocate_endpoints(sim, padded, sinks_stall);
    routers_plan(&sim->routers, network);
    if (!arena->failed)
        routers_reset(&sim->routers, sim->switches.first_lane, probed, arena);
    if (!arena->failed && sim->switches.count)
        switches_reset(&sim->switches, arena);
    if (arena->failed)
        return fail_memory(error);
    wire_links(sim);
    wire_switches(sim);
    return true;
}
