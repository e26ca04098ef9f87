/* The course of a run: warm up, measure, and empty the fabric. */
#include "engine/sim.h"

#include "base/error.h"
#include "engine/kernel.h"

#include <stdlib.h>

enum { DEADLOCK_PERIOD = 1024 };

static void start_traffic(flitloom_sim *sim)
{
    struct endpoints *endpoints = &sim->endpoints;
    sim->window = (struct window){
        .start = sim->fabric->warmup, .end = sim->traffic.end, .middle = sim->traffic.end / 2};
    for (uint32_t endpoint = 0; endpoint < sim->traffic.senders; endpoint++) {
        struct traffic_stream stream = traffic_start(&sim->traffic, endpoint);
        endpoints->streams[endpoint] = stream;
        endpoints->alarms[endpoint] = (uint8_t)stream.due;
        endpoints->live += stream.due != NEVER;
    }
}

flitloom_sim *flitloom_sim_open(const flitloom_fabric *fabric, unsigned flags,
                                flitloom_error *error)
{
    bool hosted = flags & FLITLOOM_HOSTED;
    bool probed = flags & FLITLOOM_PROBED;
    if (flags & ~(unsigned)(FLITLOOM_HOSTED | FLITLOOM_PROBED)) {
        fail(error, FLITLOOM_INVALID, "unknown flags %#x", flags);
        return NULL;
    }
    flitloom_sim *sim = calloc(1, sizeof *sim);
    if (!sim) {
        fail_memory(error);
        return NULL;
    }
    sim->fabric = fabric;
    sim->network.config = fabric->router;
    sim->network.route = fabric->routing.config;
    sim->traffic = fabric->traffic;
    if (hosted) {
        sim->traffic.load = 0;
        sim->traffic.pause = sim->traffic.stall = 0;
    }
    sim->routers.uncounted_packets = hosted || fabric->traffic.most_flits > MAX_COUNTED;
    if (place_fabric(sim, probed, hosted || fabric->traffic.stall, error)) {
        start_traffic(sim);
        ARENA_NEW(&sim->arena, sim->statistics.latencies, LATENCY_BINS);
        if (hosted)
            host_open(sim);
        if (probed || hosted)
            probe_open(sim, probed);
        if (!sim->arena.failed && pool_grow(sim))
            return sim;
        fail_memory(error);
    }
    flitloom_sim_close(sim);
    return NULL;
}

void flitloom_sim_close(flitloom_sim *sim)
{
    if (!sim)
        return;
    host_close(sim);
    free(sim->network.packets);
    free(sim->network.pool.copies);
    arena_free(&sim->arena);
    free(sim);
}

static void pause_and_stall(flitloom_sim *sim)
{
    for (uint32_t endpoint = 0; endpoint < sim->endpoints.count; endpoint++) {
        struct endpoint_group *group = group_of(sim, endpoint);
        uint64_t bit = group_bit(endpoint);
        group->paused =
            (group->paused & ~bit) |
            (bit & group->sending) * traffic_pauses(&sim->traffic, endpoint, sim->cycle);
        group->stalled =
            (group->stalled & ~bit) | bit * traffic_stalls(&sim->traffic, endpoint, sim->cycle);
    }
}

static bool step(flitloom_sim *sim)
{
    struct routers *routers = &sim->routers;
    if (UNLIKELY(sim->traffic.pause | sim->traffic.stall))
        pause_and_stall(sim);
    for (struct router_tile *tile = routers->tiles; tile < routers->tiles + routers->tile_count;
         tile++)
        tile->step(routers, tile);
    if (sim->switches.count) {
        sim->switches.measuring = sim->cycle >= sim->window.start && sim->cycle < sim->window.end;
        sim->fabric->kernel->switches_step(&sim->switches, sim->cycle);
    }
    if (!sim->fabric->kernel->endpoints_step(sim))
        return false;
    if (sim->probe)
        probe_sample(sim);
    routers_tick(routers);
    delay_line_tick(&sim->network.links);
    sim->cycle++;
    return true;
}

/* A saturated fabric would take as long again over its backlog, so that is never drawn. */
static void close_window(flitloom_sim *sim)
{
    sim->window.flits_at_end = sim->statistics.flits_delivered;
    sim->saturated = is_saturated(sim);
    if (!sim->saturated)
        return;
    for (uint32_t endpoint = 0; endpoint < sim->endpoints.count; endpoint++)
        sim->endpoints.streams[endpoint].due = NEVER;
    sim->endpoints.live = 0;
}

/* Routes that are proved safe are looked into only if nothing at all has moved. Fabrics with other
 * switches than routers take no other routes. */
static bool watch_for_deadlock(flitloom_sim *sim)
{
    uint64_t moves = sim->routers.flit_hops + sim->statistics.flits_delivered;
    bool moving = moves != sim->moves_at_last_look;
    sim->moves_at_last_look = moves;
    return (moving && sim->fabric->routing.deadlock_free) || sim->switches.count ||
           look_for_deadlock(sim);
}

/* Once the last credit is home, nothing changes until a packet is due. */
static void skip_idle_time(flitloom_sim *sim, uint64_t limit)
{
    uint64_t next =
        min_u64(limit, sim->cycle < sim->window.start ? sim->window.start : sim->window.end);
    if (sim->cycle < sim->window.middle)
        next = min_u64(next, sim->window.middle);
    for (uint32_t endpoint = 0; endpoint < sim->endpoints.count; endpoint++)
        next = min_u64(next, sim->endpoints.streams[endpoint].due);
    /* The cycle before is stepped, so that whatever is to happen at `next` does. */
    if (next > sim->cycle)
        sim->cycle = next - 1;
}

bool flitloom_sim_advance(flitloom_sim *sim, uint64_t cycles, flitloom_error *error)
{
    const struct statistics *statistics = &sim->statistics;
    uint64_t limit = sim->cycle + min_u64(cycles, NEVER - 1 - sim->cycle);
    while (sim->cycle < limit && sim->status == FLITLOOM_RUNNING) {
        if (UNLIKELY(sim->cycle - sim->last_busy > sim->longest_delay + 1) &&
            limit - sim->cycle > 1)
            skip_idle_time(sim, limit);
        if (!step(sim))
            return fail_memory(error);
        if (UNLIKELY(sim->cycle == sim->window.start))
            sim->window.flits_at_start = statistics->flits_delivered;
        if (UNLIKELY(sim->cycle == sim->window.middle))
            sim->window.backlog_at_middle = measure_backlog(sim);
        if (UNLIKELY(sim->cycle == sim->window.end))
            close_window(sim);
        if (packets_in_flight(sim)) {
            sim->last_busy = sim->cycle;
            if (UNLIKELY(sim->cycle % DEADLOCK_PERIOD == 0) && !watch_for_deadlock(sim))
                return fail_memory(error);
        } else if (sim->cycle >= sim->window.end && !sim->endpoints.live) {
            sim->status = sim->saturated ? FLITLOOM_SATURATED : FLITLOOM_DONE;
        }
    }
    return true;
}

flitloom_status flitloom_sim_status(const flitloom_sim *sim)
{
    return sim->status;
}

uint64_t flitloom_sim_cycle(const flitloom_sim *sim)
{
    return sim->cycle;
}
