/* The formulas of docs/router.md, exactly. */
#include "support/support.h"

/* Sends `count` packets as fast as the source takes them, and returns the cycle in which the
 * last tail arrives. */
static uint64_t last_arrival(const char *line, uint32_t from, uint32_t to, uint32_t flits,
                             uint32_t count)
{
    flitloom_fabric *fabric = open_fabric(line);
    flitloom_sim *sim = open_sim(fabric, FLITLOOM_HOSTED);
    flitloom_error error;
    for (uint32_t sent = 0, tails = 0; tails < count;) {
        if (sent < count * flits && flitloom_host_can_offer(sim, from)) {
            sent++;
            assert_true(flitloom_host_offer(
                sim, from, &(flitloom_flit){to, flits, sent % flits == 0, &sent}, &error));
        }
        advance(sim, 1);
        const flitloom_wire *flit = flitloom_host_received(sim, to);
        tails += flit && flit->tail;
        assert_in_range(flitloom_sim_cycle(sim), 1, 1000000);
    }
    uint64_t cycle = flitloom_sim_cycle(sim) - 1;
    if (count == 1)
        assert_int_equal(flitloom_sim_results(sim).latency.max, cycle);
    flitloom_sim_close(sim);
    flitloom_fabric_close(fabric);
    return cycle;
}

struct stages {
    uint32_t routing, vc_alloc, switch_alloc, traversal, credit, buffer;
};

static struct stages random_stages(struct dice *dice)
{
    struct stages stages;
    stages.routing = roll(dice, 0, 3);
    stages.vc_alloc = roll(dice, 1, 3);
    stages.switch_alloc = roll(dice, 1, 2);
    stages.traversal = roll(dice, 0, 3);
    stages.credit = roll(dice, 0, 4);
    stages.buffer = roll(dice, 1, 12);
    return stages;
}

static const char *with_stages(const char *fabric, struct stages s)
{
    return text("%s router.routing_delay=%u router.vc_alloc_delay=%u router.switch_alloc_delay=%u "
                "router.traversal_delay=%u router.credit_delay=%u router.buffer=%u",
                fabric, s.routing, s.vc_alloc, s.switch_alloc, s.traversal, s.credit, s.buffer);
}

static uint32_t pipeline(struct stages s)
{
    return s.routing + s.vc_alloc + s.switch_alloc + s.traversal;
}

static uint32_t zero_load(struct stages s, uint32_t routers, uint32_t link, uint32_t flits)
{
    uint32_t round_trip = 1 + s.switch_alloc + s.traversal + 2 * link + s.credit;
    uint32_t stall = round_trip > s.buffer ? round_trip - s.buffer : 0;
    return routers * pipeline(s) + (routers - 1) * link + 2 + flits +
           (flits - 1) / s.buffer * stall;
}

TEST(an_isolated_packet_takes_the_zero_load_time)
{
    /* With the routers on the path. */
    static const struct {
        const char *fabric;
        uint32_t from, to, routers;
    } paths[] = {
        {"mesh", 0, 63, 15}, {"mesh", 10, 9, 2},    {"torus", 0, 63, 3},
        {"torus", 1, 37, 9}, {"fattree", 0, 63, 5}, {"fattree", 17, 22, 3},
        {"fly", 9, 9, 3},    {"flatfly", 0, 63, 3}, {"mvs100-16", 0, 15, 2},
    };
    struct dice dice = {.seed = 1};
    for (uint32_t trial = 0; trial < 300; trial++) {
        struct stages stages = random_stages(&dice);
        uint32_t link = roll(&dice, 1, 4);
        uint32_t flits = trial % 50 ? roll(&dice, 1, 30) : roll(&dice, 250, 700);
        size_t path = trial % COUNT_OF(paths);
        const char *line =
            with_stages(text("%s topology.latency=%u", paths[path].fabric, link), stages);
        assert_int_equal(last_arrival(line, paths[path].from, paths[path].to, flits, 1),
                         zero_load(stages, paths[path].routers, link, flits));
    }
}

TEST(a_packet_to_its_own_node_visits_one_router)
{
    struct stages usual = {1, 1, 1, 1, 0, 8};
    assert_int_equal(last_arrival("mesh", 5, 5, 1, 1), 7);
    assert_int_equal(last_arrival("mesh", 5, 5, 65535, 1), zero_load(usual, 1, 1, 65535));
}

TEST(each_link_adds_its_own_latency)
{
    assert_int_equal(
        last_arrival("mesh topology.dims=4 topology.link_latencies=[[1,2,40]]", 3, 0, 1, 1),
        4 * 4 + (1 + 40 + 1) + 2 + 1);
    assert_int_equal(last_arrival("mesh topology.dims=2 topology.endpoint_latency=6", 0, 1, 1, 1),
                     2 * 4 + 1 + 2 * 6 + 1);
    /* In a ring of three groups: local, global, local. */
    assert_int_equal(
        last_arrival("dragonfly topology.k=1 topology.latency=10 topology.global_latency=100", 1, 3,
                     1, 1),
        4 * 4 + 120 + 2 + 1);
}

TEST(whole_packet_modes_take_their_own_times)
{
    struct dice dice = {.seed = 2};
    for (uint32_t trial = 0; trial < 60; trial++) {
        struct stages stages = random_stages(&dice);
        uint32_t flits = roll(&dice, 1, stages.buffer);
        const char *line = with_stages("mesh traffic.packet=1", stages);
        uint32_t storing = flits - 1 > stages.routing ? flits - 1 - stages.routing : 0;
        assert_int_equal(
            last_arrival(text("%s router.flow_control=cut-through", line), 0, 18, flits, 1),
            zero_load(stages, 5, 1, flits));
        assert_int_equal(
            last_arrival(text("%s router.flow_control=store-and-forward", line), 0, 18, flits, 1),
            zero_load(stages, 5, 1, flits) + 5 * storing);
    }
}

TEST(packets_on_one_vc_follow_each_other_after_routing_and_allocation)
{
    struct dice dice = {.seed = 3};
    for (uint32_t trial = 0; trial < 40; trial++) {
        struct stages stages = random_stages(&dice);
        uint32_t flits = roll(&dice, 1, 9);
        stages.buffer = 64;
        assert_int_equal(last_arrival(with_stages("mesh router.vcs=1", stages), 0, 2, flits, 21),
                         zero_load(stages, 3, 1, flits) +
                             20 * (flits + stages.routing + stages.vc_alloc));
    }
}

/* The VC is granted, is won a cycle later, and is free when the tail's credit is back: after
 * the round trip and the next router's routing and allocation. */
TEST(waiting_for_the_tail_credit_spaces_packets_by_a_round_trip)
{
    const char *line = "mesh router.vcs=1 router.wait_for_tail_credit=true";
    assert_int_equal(last_arrival(line, 0, 1, 3, 12) - last_arrival(line, 0, 1, 3, 11),
                     1 + (3 - 1) + 5 + 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_isolated_packet_takes_the_zero_load_time),
        cmocka_unit_test(a_packet_to_its_own_node_visits_one_router),
        cmocka_unit_test(each_link_adds_its_own_latency),
        cmocka_unit_test(whole_packet_modes_take_their_own_times),
        cmocka_unit_test(packets_on_one_vc_follow_each_other_after_routing_and_allocation),
        cmocka_unit_test(waiting_for_the_tail_credit_spaces_packets_by_a_round_trip),
    };
    return cmocka_run_group_tests_name("timing", tests, NULL, NULL);
}
