#include "cli/cli.h"

#include <inttypes.h>
#include <stdio.h>

/* The two ends of the link that fills a waiting buffer. */
struct channel {
    char from[32], to[32];
};

static struct channel channel_into(const flitloom_fabric *fabric, uint32_t port)
{
    struct channel channel;
    flitloom_wire_name(fabric, flitloom_fabric_port(fabric, port).upstream, channel.from,
                       sizeof channel.from);
    flitloom_wire_name(fabric, port, channel.to, sizeof channel.to);
    return channel;
}

static json_t *deadlock_json(const flitloom_fabric *fabric, const flitloom_sim *sim)
{
    const flitloom_wait *waits = NULL;
    json_t *cycle = json_array();
    for (size_t at = 0, count = flitloom_sim_deadlock(sim, &waits); at < count; at++) {
        struct channel channel = channel_into(fabric, waits[at].port);
        json_t *where = json_pack("{s:s, s:s, s:i}", "from", channel.from, "to", channel.to, "vc",
                                  waits[at].vc);
        json_t *who =
            json_pack("{s:i, s:o, s:i}", "source", waits[at].source, "sequence",
                      json_count(waits[at].sequence), "destination", waits[at].destination);
        json_array_append_new(cycle, json_pack("{s:o, s:o}", "channel", where, "packet", who));
    }
    return cycle;
}

/* With no packet measured there is no latency, and zero would pass for one. */
static json_t *if_measured(const flitloom_results *results, json_t *value)
{
    if (results->measured)
        return value;
    json_decref(value);
    return json_null();
}

/* What only some kinds of switch have to say. */
static void add_switch_results(json_t *object, const flitloom_fabric *fabric,
                               const flitloom_sim *sim, const flitloom_results *results)
{
    json_t *masters = json_array();
    flitloom_master master;
    for (uint32_t port = 0, ports = flitloom_fabric_summary(fabric).ports; port < ports; port++)
        if (flitloom_sim_master(sim, port, &master)) {
            char name[32];
            flitloom_wire_name(fabric, port, name, sizeof name);
            json_array_append_new(masters,
                                  json_pack("{s:s, s:f, s:f, s:o, s:o}", "port", name, "share",
                                            master.share, "accepted", master.accepted, "wait",
                                            master.packets ? json_real(master.wait) : json_null(),
                                            "retries", json_count(master.retries)));
        }
    if (json_array_size(masters))
        json_object_set(object, "masters", masters);
    json_decref(masters);
    json_object_set_new(object, "element_crossings", json_count(results->element_crossings));
    json_object_set_new(object, "rearranged", json_count(results->rearranged));
}

void add_results(json_t *object, const flitloom_fabric *fabric, const flitloom_sim *sim,
                 uint64_t digest)
{
    flitloom_results r = flitloom_sim_results(sim);
    json_object_update_new(
        object,
        json_pack("{s:o, s:i, s:f, s:f, s:{s:o, s:o, s:o, s:o}, s:o, s:o, s:{s:o, s:o, s:o, s:o, "
                  "s:o}, s:o, s:s}",
                  "cycles", json_count(flitloom_sim_cycle(sim)), "endpoints",
                  flitloom_fabric_summary(fabric).endpoints, "offered", r.offered, "accepted",
                  r.accepted, "latency", "mean", if_measured(&r, json_real(r.latency.mean)), "p50",
                  if_measured(&r, json_count(r.latency.p50)), "p99",
                  if_measured(&r, json_count(r.latency.p99)), "max",
                  if_measured(&r, json_count(r.latency.max)), "hops",
                  if_measured(&r, json_real(r.hops)), "flit_hops", json_count(r.flit_hops),
                  "packets", "created", json_count(r.created), "delivered", json_count(r.delivered),
                  "dropped", json_count(r.dropped), "in_flight", json_count(r.in_flight),
                  "measured", json_count(r.measured), "digest", json_digest(digest), "isa", r.isa));
    add_switch_results(object, fabric, sim, &r);
    if (flitloom_sim_status(sim) == FLITLOOM_DEADLOCK)
        json_object_set_new(object, "deadlock", deadlock_json(fabric, sim));
}

static void print_deadlock(const flitloom_fabric *fabric, const flitloom_sim *sim)
{
    const flitloom_wait *waits = NULL;
    size_t count = flitloom_sim_deadlock(sim, &waits);
    if (count)
        puts("\nThe packet in each buffer waits for the next, and the last for the first:");
    for (size_t at = 0; at < count; at++) {
        struct channel channel = channel_into(fabric, waits[at].port);
        printf("  %s -> %s, VC %u: packet %u of endpoint %u, for endpoint %u\n", channel.from,
               channel.to, waits[at].vc, waits[at].sequence, waits[at].source,
               waits[at].destination);
    }
}

static void print_masters(const flitloom_fabric *fabric, const flitloom_sim *sim)
{
    enum { MOST_ROWS = 64 };
    flitloom_master master;
    uint32_t rows = 0;
    for (uint32_t port = 0, ports = flitloom_fabric_summary(fabric).ports; port < ports; port++) {
        char name[32];
        char wait[32] = "-";
        if (!flitloom_sim_master(sim, port, &master) || rows++ >= MOST_ROWS)
            continue;
        if (rows == 1)
            printf("\n%-18s %12s %12s %12s %9s\n", "bus master", "holds bus", "flits/cycle",
                   "mean wait", "retries");
        flitloom_wire_name(fabric, port, name, sizeof name);
        if (master.packets)
            snprintf(wait, sizeof wait, "%.1f", master.wait);
        printf("%-18s %11.1f%% %12.4f %12s %9" PRIu64 "\n", name, 100 * master.share,
               master.accepted, wait, master.retries);
    }
    if (rows > MOST_ROWS)
        printf("and %u more, which --json lists\n", rows - MOST_ROWS);
}

void print_results(const flitloom_fabric *fabric, const flitloom_sim *sim, uint64_t digest)
{
    flitloom_results r = flitloom_sim_results(sim);
    report_row("cycles", "%" PRIu64, flitloom_sim_cycle(sim));
    report_row("endpoints", "%u", flitloom_fabric_summary(fabric).endpoints);
    report_row("throughput", "%.4g accepted of %.4g offered, in flits a cycle for each endpoint",
               r.accepted, r.offered);
    if (r.measured) {
        report_row("latency", "mean %.2f, p50 %" PRIu64 ", p99 %" PRIu64 ", max %" PRIu64 " cycles",
                   r.latency.mean, r.latency.p50, r.latency.p99, r.latency.max);
        report_row("hops", "%.3f switches a packet, %" PRIu64 " flit-hops in all", r.hops,
                   r.flit_hops);
    } else {
        report_row("latency", "no packet was measured");
    }
    report_row("packets",
               "%" PRIu64 " created, %" PRIu64 " delivered, %" PRIu64 " dropped, %" PRIu64
               " in flight",
               r.created, r.delivered, r.dropped, r.in_flight);
    if (r.rearranged)
        report_row("circuits", "%" PRIu64 " moved to make way for others", r.rearranged);
    report_row("digest", "%016" PRIx64, digest);
    print_masters(fabric, sim);
    print_deadlock(fabric, sim);
}
