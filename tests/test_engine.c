/* Whole runs: accounting, statistics, overload, deadlock, and the host's side. */
#include "support/support.h"

static struct outcome run_by_steps(const char *line, unsigned flags)
{
    flitloom_fabric *fabric = open_fabric(line);
    flitloom_sim *sim = open_sim(fabric, flags);
    while (flitloom_sim_status(sim) == FLITLOOM_RUNNING)
        advance(sim, 1);
    struct outcome outcome = {flitloom_sim_status(sim), flitloom_sim_cycle(sim),
                              flitloom_sim_results(sim)};
    flitloom_sim_close(sim);
    flitloom_fabric_close(fabric);
    return outcome;
}

static void assert_same(struct outcome a, struct outcome b)
{
    assert_int_equal(a.results.digest, b.results.digest);
    assert_int_equal(a.cycles, b.cycles);
    assert_int_equal(a.results.flit_hops, b.results.flit_hops);
    assert_true(a.results.accepted == b.results.accepted);
}

TEST(random_fabrics_deliver_everything_alike_on_each_instruction_set)
{
    for (uint32_t seed = 0; seed < 140; seed++) {
        struct dice dice = {.seed = seed};
        uint32_t flits = 0;
        const char *topology = random_topology(&dice, seed);
        const char *router = random_router(&dice, 1, seed % 3 ? 4 : 32, &flits);
        const char *line = text("%s %s traffic.load=%s traffic.pause=0.%u traffic.stall=0.%u "
                                "run.warmup=50 run.cycles=250",
                                topology, router, seed % 2 ? "1" : "0.1", seed % 4, seed % 5);
        struct outcome outcome = run(line);
        assert_int_not_equal(outcome.status, FLITLOOM_DEADLOCK);
        assert_true(outcome.results.created > 0);
        assert_int_equal(outcome.results.created, outcome.results.delivered);
        assert_same(outcome, run_by_steps(text("%s run.isa=portable", line), FLITLOOM_PROBED));
    }
}

TEST(wide_switches_and_many_tiles_run_alike_on_each_instruction_set)
{
    static const char *const fabrics[] = {
        "fly topology.k=17 topology.n=2",
        "fattree topology.k=9 topology.n=2 router.vcs=9",
        "fly topology.k=256 topology.n=1 router.vcs=2",
        "fly topology.k=512 topology.n=1 router.vcs=32 router.buffer=1024",
        "mesh topology.dims=[23,21]",
        "flatfly topology.k=9 topology.concentration=19 router.iterations=2",
    };
    for (size_t at = 0; at < COUNT_OF(fabrics); at++) {
        const char *line = text("%s traffic.load=0.6 run.warmup=0 run.cycles=120", fabrics[at]);
        struct outcome outcome = run(line);
        assert_int_equal(outcome.results.created, outcome.results.delivered);
        assert_same(outcome, run(text("%s run.isa=portable", line)));
    }
}

/* An input-queued crossbar with saturated FIFO inputs passes 2 - sqrt(2) of a large size's
 * capacity. One VC here sends a flit every other cycle at most, in step with all the others. */
TEST(a_saturated_switch_of_any_width_has_karols_throughput)
{
    static const uint32_t widths[] = {100, 256, 300};
    for (size_t at = 0; at < COUNT_OF(widths); at++) {
        struct outcome outcome =
            run(text("fly topology.n=1 topology.k=%u router.vcs=1 router.routing_delay=0 "
                     "traffic.packet=1 traffic.load=1 run.warmup=300 run.cycles=2000",
                     widths[at]));
        assert_near(2 * outcome.results.accepted, 0.5858, 0.01);
    }
}

TEST(skipping_idle_time_changes_nothing)
{
    const char *line =
        "torus topology.dims=[3,3] topology.latency=9 router.routing_delay=3 "
        "router.vc_alloc_delay=2 traffic.load=0.001 run.warmup=7777 run.cycles=60000";
    assert_same(run(line), run_by_steps(line, 0));
    line = text("%s traffic.injection=bursty traffic.duty=0.01", line);
    assert_same(run(line), run_by_steps(line, 0));
}

TEST(cycle_counts_pass_32_bits)
{
    struct outcome outcome =
        run("mesh topology.dims=1 traffic.packet=1 traffic.load=1e-9 run.cycles=1e12");
    assert_true(outcome.cycles >= UINT64_C(1000000000000));
    assert_near((double)outcome.results.delivered, 1000, 130);
    assert_int_equal(outcome.results.latency.max, 7);
}

TEST(packets_of_any_length_arrive_whole)
{
    static const uint32_t lengths[] = {255, 256, 257, 510, 511, 65535};
    for (size_t at = 0; at < COUNT_OF(lengths); at++) {
        struct outcome outcome = run(text("fly topology.k=2 topology.n=2 traffic.packet=%u "
                                          "traffic.load=0.5 run.warmup=0 run.cycles=%u",
                                          lengths[at], 4 * lengths[at]));
        assert_true(outcome.results.delivered > 0);
        assert_int_equal(outcome.results.flit_hops, outcome.results.created * lengths[at] * 2);
    }
}

TEST(statistics_describe_the_deliveries)
{
    struct outcome outcome =
        run("mesh topology.dims=4 topology.link_latencies=[[2,3,3000]] traffic.packet=1 "
            "traffic.pattern=neighbour traffic.load=1e-5 run.cycles=1e8");
    /* Neighbours take 12, 12 and 3011 cycles, and the way back 3021; each a quarter of the time. */
    assert_near(outcome.results.latency.mean, (12 + 12 + 3011 + 3021) / 4.0, 100);
    assert_near((double)outcome.results.latency.p99, 3021, 3);
    assert_in_range(outcome.results.latency.max, 3021, 3023);
    assert_near(outcome.results.hops, 2.5, 0.06);
    outcome = run("mesh topology.dims=4 traffic.packet=1 traffic.pattern=neighbour "
                  "traffic.load=1e-4 run.cycles=1e7");
    assert_int_equal(outcome.results.latency.p50, 12);
    assert_int_equal(outcome.results.latency.p99, 22);
}

TEST(overload_is_saturated_and_holds_no_backlog)
{
    assert_int_equal(run("mesh traffic.load=0.36").status, FLITLOOM_DONE);
    assert_int_equal(run("mesh traffic.load=0.42").status, FLITLOOM_SATURATED);
    assert_int_equal(run("mesh traffic.pattern=transpose traffic.load=0.16").status,
                     FLITLOOM_SATURATED);
    /* The mesh's bisection carries 0.5 at most, whatever hides the backlog. */
    assert_int_equal(run("mesh traffic.load=0.55 router.buffer=1024").status, FLITLOOM_SATURATED);
    assert_int_equal(run("mesh traffic.load=0.55 traffic.packet=1000").status, FLITLOOM_SATURATED);
    assert_int_equal(run("mesh traffic.load=0.15 traffic.packet=1000").status, FLITLOOM_DONE);
    assert_int_equal(
        run("mesh traffic.load=0.25 traffic.injection=bursty traffic.burst=500 traffic.duty=0.2")
            .status,
        FLITLOOM_DONE);
    assert_int_equal(
        run("mesh topology.dims=[64,64] traffic.load=0.02 run.warmup=0 run.cycles=100").status,
        FLITLOOM_DONE);
    flitloom_fabric *fabric = open_fabric("mesh traffic.packet=1 traffic.load=1");
    flitloom_sim *sim = open_sim(fabric, 0);
    advance(sim, 10000);
    /* No more than the buffers of 64 routers and sinks can take. */
    assert_in_range(flitloom_sim_results(sim).in_flight, 1, 64 * (5 + 1) * 4 * 8);
    flitloom_sim_close(sim);
    flitloom_fabric_close(fabric);
}

TEST(a_deadlock_is_reported_with_its_waiting_cycle)
{
    static const char *const modes[] = {
        "router.buffer=2", "router.buffer=3 router.wait_for_tail_credit=1",
        "router.flow_control=cut-through", "router.flow_control=store-and-forward router.vcs=2"};
    for (size_t mode = 0; mode < COUNT_OF(modes); mode++) {
        flitloom_fabric *fabric =
            open_fabric(text("torus topology.dims=8 router.vcs=1 routing.policy=shortest "
                             "traffic.pattern=tornado traffic.load=1 run.cycles=1e6 %s",
                             modes[mode]));
        flitloom_sim *sim = open_sim(fabric, 0);
        advance(sim, UINT64_MAX);
        assert_int_equal(flitloom_sim_status(sim), FLITLOOM_DEADLOCK);
        const flitloom_wait *waits = NULL;
        size_t count = flitloom_sim_deadlock(sim, &waits);
        uint32_t switches = 0;
        for (size_t at = 0; at < count; at++) {
            uint32_t here = flitloom_fabric_port(fabric, waits[at].port).node;
            uint32_t next = flitloom_fabric_port(fabric, waits[(at + 1) % count].port).node;
            assert_in_range((next - here) % 8, 0, 1);
            assert_int_equal(waits[at].destination, (waits[at].source + 3) % 8);
            assert_in_range((here - waits[at].source) % 8, 0, 2);
            switches |= 1U << here;
        }
        assert_int_equal(switches, 0xff);
        assert_true(flitloom_sim_results(sim).in_flight > 0);
        flitloom_sim_close(sim);
        flitloom_fabric_close(fabric);
    }
}

TEST(a_stalled_host_is_no_deadlock)
{
    flitloom_fabric *fabric =
        open_fabric("torus topology.dims=5 routing.policy=shortest router.vcs=1 router.buffer=2");
    flitloom_sim *sim = open_sim(fabric, FLITLOOM_HOSTED);
    flitloom_error error;
    uint32_t offered = 0;
    assert_true(flitloom_host_stall(sim, 2, true, &error));
    for (uint32_t cycle = 0; cycle < 5000; cycle++, advance(sim, 1))
        if (flitloom_host_can_offer(sim, 0))
            offered += flitloom_host_offer(sim, 0, &(flitloom_flit){2, 1, true, &cycle}, &error);
    assert_int_equal(flitloom_sim_status(sim), FLITLOOM_RUNNING);
    /* Three routers' buffers, the sink's, and the flit that the source holds. */
    assert_int_equal(offered, 4 * 2 + 1);
    assert_int_equal(flitloom_sim_results(sim).delivered, 0);
    assert_true(flitloom_host_stall(sim, 2, false, &error));
    advance(sim, 100);
    assert_int_equal(flitloom_sim_results(sim).delivered, offered);
    flitloom_sim_close(sim);
    flitloom_fabric_close(fabric);
}

TEST(a_hosts_mistakes_are_refused_and_change_nothing)
{
    const uint32_t data = 0;
    const struct {
        uint32_t endpoint;
        flitloom_flit flit;
        const char *message;
    } cases[] = {
        {64, {0, 1, true, &data}, "there is no 64"},
        {0, {64, 1, true, &data}, "there is no 64"},
        {0, {1, 1, true, NULL}, "no data"},
        {0, {1, 9, false, &data}, "at most 8 flits"},
        {0, {1, 0, false, &data}, "need the length"},
        {0, {1, 2, true, &data}, "cannot be the tail"},
        {0, {1, 1, false, &data}, "must be the tail"},
    };
    flitloom_fabric *fabric = open_fabric("mesh router.flow_control=cut-through");
    flitloom_sim *sim = open_sim(fabric, FLITLOOM_HOSTED);
    flitloom_error error;
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        assert_false(flitloom_host_offer(sim, cases[at].endpoint, &cases[at].flit, &error));
        assert_contains(error.text, cases[at].message);
    }
    assert_int_equal(flitloom_sim_results(sim).created, 0);
    assert_true(flitloom_host_offer(sim, 0, &(flitloom_flit){1, 1, true, &data}, &error));
    assert_false(flitloom_host_offer(sim, 0, &(flitloom_flit){1, 1, true, &data}, &error));
    assert_contains(error.text, "still holds");
    flitloom_sim_close(sim);
    sim = open_sim(fabric, 0);
    assert_false(flitloom_host_stall(sim, 0, true, &error));
    flitloom_sim_close(sim);
    flitloom_fabric_close(fabric);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_fabrics_deliver_everything_alike_on_each_instruction_set),
        cmocka_unit_test(wide_switches_and_many_tiles_run_alike_on_each_instruction_set),
        cmocka_unit_test(a_saturated_switch_of_any_width_has_karols_throughput),
        cmocka_unit_test(skipping_idle_time_changes_nothing),
        cmocka_unit_test(cycle_counts_pass_32_bits),
        cmocka_unit_test(packets_of_any_length_arrive_whole),
        cmocka_unit_test(statistics_describe_the_deliveries),
        cmocka_unit_test(overload_is_saturated_and_holds_no_backlog),
        cmocka_unit_test(a_deadlock_is_reported_with_its_waiting_cycle),
        cmocka_unit_test(a_stalled_host_is_no_deadlock),
        cmocka_unit_test(a_hosts_mistakes_are_refused_and_change_nothing),
    };
    return cmocka_run_group_tests_name("engine", tests, NULL, NULL);
}
