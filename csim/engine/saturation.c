/* Tells overload from a load that the fabric carries. docs/commands.md states the rule. */
#include "engine/sim.h"

#include <math.h>

struct lag {
    double total, most; /* cycles */
};

static struct lag source_lag(const flitloom_sim *sim)
{
    struct lag lag = {0};
    for (uint32_t endpoint = 0; endpoint < sim->traffic.senders; endpoint++) {
        uint64_t due = sim->endpoints.streams[endpoint].due;
        double behind = due < sim->cycle ? (double)(sim->cycle - due) : 0;
        lag.total += behind;
        lag.most = fmax(lag.most, behind);
    }
    return lag;
}

struct backlog measure_backlog(const flitloom_sim *sim)
{
    return (struct backlog){
        .flits = (double)packets_in_flight(sim) * sim->traffic.mean_flits +
                 source_lag(sim).total * sim->traffic.load,
        .flit_hops = sim->routers.flit_hops + sim->switches.flit_hops,
    };
}

/* A source that the fabric keeps up with is behind by a few bursts at most, however long the run.
 */
static bool sources_fall_behind(const flitloom_sim *sim)
{
    struct lag lag = source_lag(sim);
    double cycles = (double)sim->cycle;
    double burst = sim->traffic.burst_flits;
    return lag.total / sim->traffic.senders > 0.01 * cycles + 8 * burst ||
           lag.most > 0.05 * cycles + 64 * burst;
}

/* Deep buffers and long packets hide overload from the sources, but not from the backlog. */
static bool backlog_grows(const flitloom_sim *sim)
{
    const struct router_config *config = &sim->network.config;
    struct backlog now = measure_backlog(sim);
    double cycles = (double)(sim->cycle - sim->window.middle);
    double growth = now.flits - sim->window.backlog_at_middle.flits;
    /* A large fabric that is still filling grows too, but its flits are on the move. */
    double moving = (double)(now.flit_hops - sim->window.backlog_at_middle.flit_hops) / cycles *
                    (config->routing_delay + config->vc_alloc_delay + sim->longest_delay);
    return growth > 0.02 * sim->traffic.load * sim->traffic.senders * cycles &&
           growth > 0.25 * now.flits && growth > 4 * sqrt(now.flits * sim->traffic.burst_flits) &&
           now.flits > 4 * moving;
}

bool is_saturated(const flitloom_sim *sim)
{
    return sources_fall_behind(sim) || backlog_grows(sim);
}
