#include "engine/kernel.h"
#include "engine/sim.h"

/* The least latency that `percent` of the packets do not exceed. */
static uint64_t percentile(const struct statistics *statistics, uint32_t percent)
{
    uint64_t rank = (statistics->measured * percent + 99) / 100;
    uint32_t bin = 0;
    for (uint64_t seen = statistics->latencies[0]; seen < rank; seen += statistics->latencies[bin])
        bin++;
    uint32_t shift = max_u32(1, bin >> FINE_BITS) - 1;
    return (uint64_t)(bin - (shift << FINE_BITS)) << shift;
}

flitloom_results flitloom_sim_results(const flitloom_sim *sim)
{
    const struct statistics *statistics = &sim->statistics;
    flitloom_results results = {
        .offered = sim->host ? 0 : sim->traffic.load,
        .measured = statistics->measured,
        .flit_hops = sim->routers.flit_hops + sim->switches.flit_hops,
        .element_crossings = sim->switches.crossings,
        .rearranged = sim->switches.rearranged,
        .dropped = sim->switches.dropped,
        .created = statistics->created,
        .delivered = statistics->delivered,
        .in_flight = packets_in_flight(sim),
        .digest = statistics->digest,
        .isa = sim->fabric->kernel->isa,
    };
    if (sim->cycle > sim->window.start) {

        uint64_t flits =
            sim->cycle < sim->window.end ? statistics->flits_delivered : sim->window.flits_at_end;
        results.accepted = (double)(flits - sim->window.flits_at_start) /
                           (double)measured_cycles(sim) / sim->traffic.senders;
    }
    if (statistics->measured) {
        results.latency.mean = (double)statistics->total_latency / (double)statistics->measured;
        results.latency.p50 = percentile(statistics, 50);
        results.latency.p99 = percentile(statistics, 99);
        results.latency.max = statistics->most_latency;
        results.hops = (double)statistics->hops / (double)statistics->measured;
    }
    return results;
}

uint64_t flitloom_digest_term(uint64_t cycle, uint32_t endpoint, uint32_t source, uint32_t sequence)
{
    return digest_term(cycle, endpoint, source, sequence);
}
