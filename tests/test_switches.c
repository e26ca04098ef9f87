/* Buses, crossbars and networks in stages, against known answers. */
#include "blocks/islip.h"
#include "support/command.h"

#include <math.h>

#define FULL_LOAD " traffic.packet=1 traffic.load=1 run.cycles=100000"

/* From the exact Markov chain of the queues' heads. */
TEST(a_saturated_fifo_crossbar_has_karols_throughput)
{
    static const double karol[][2] = {
        {2, .75}, {3, .682540}, {4, .655242}, {8, .618390}, {16, .601616}};
    for (size_t at = 0; at < COUNT_OF(karol); at++)
        assert_near(
            run(text("crossbar topology.ports=%g" FULL_LOAD, karol[at][0])).results.accepted /
                karol[at][1],
            1, 0.01);
}

/* Each stage turns a load p into 1 - (1 - p/b)^a. */
TEST(rejecting_networks_have_patels_throughput)
{
    static const char *const wirings[] = {"omega", "butterfly", "baseline"};
    static const uint32_t shapes[][3] = {{2, 2, 1}, {4, 4, 1}, {16, 16, 1}, {2, 2, 2}, {2, 2, 4},
                                         {2, 2, 6}, {4, 4, 3}, {3, 2, 3},   {2, 3, 2}};
    for (size_t at = 0; at < COUNT_OF(shapes); at++) {
        double a = shapes[at][0];
        double b = shapes[at][1];
        double load = 1;
        for (uint32_t stage = 0; stage < shapes[at][2]; stage++)
            load = 1 - pow(1 - load / b, a);
        struct outcome outcome =
            run(text("delta topology.conflict=reject topology.a=%g topology.b=%g "
                     "topology.stages=%u topology.wiring=%s" FULL_LOAD " run.cycles=30000",
                     a, b, shapes[at][2], wirings[at % 3]));
        assert_near(outcome.results.accepted / (load * pow(b / a, shapes[at][2])), 1, 0.01);
        assert_int_equal(outcome.results.created,
                         outcome.results.delivered + outcome.results.dropped);
    }
}

/* Permutation number `index`, by the factorial number system. */
static void nth_permutation(uint32_t *partners, uint32_t ports, uint32_t index)
{
    for (uint32_t at = 0; at < ports; index /= ++at) {
        partners[at] = partners[index % (at + 1)];
        partners[index % (at + 1)] = at;
    }
}

static void connect_all(flitloom_circuits *circuits, flitloom_sim *sim, const uint32_t *partners,
                        uint32_t ports)
{
    flitloom_error error;
    for (uint32_t input = 0; input < ports; input++)
        if (flitloom_circuits_output(circuits, input) != FLITLOOM_NONE)
            assert_true(flitloom_circuits_release(circuits, input, &error));
    for (uint32_t input = 0; input < ports; input++)
        assert_true(flitloom_circuits_connect(circuits, input, partners[input], &error));
    assert_true(flitloom_sim_configure(sim, circuits, &error));
}

/* The permutations whose flits all cross in the same cycle. */
static uint32_t permutations_passed(const char *line, uint32_t count)
{
    flitloom_error error;
    flitloom_fabric *fabric = open_fabric(line);
    flitloom_sim *sim = open_sim(fabric, FLITLOOM_HOSTED);
    flitloom_circuits *circuits = flitloom_circuits_open(fabric, &error);
    uint32_t ports = flitloom_fabric_summary(fabric).endpoints;
    uint32_t passed = 0;
    for (uint32_t index = 0; index < count; index++) {
        uint32_t partners[8] = {0};
        uint32_t arrived = 0;
        nth_permutation(partners, ports, index);
        if (circuits)
            connect_all(circuits, sim, partners, ports);
        for (uint32_t input = 0; input < ports; input++)
            assert_true(flitloom_host_offer(
                sim, input, &(flitloom_flit){partners[input], 1, true, &input}, &error));
        advance(sim, 6);
        for (uint32_t input = 0; input < ports; input++) {
            const flitloom_wire *flit = flitloom_host_received(sim, partners[input]);
            arrived += flit && flit->source == input;
        }
        passed += arrived == ports;
    }
    flitloom_circuits_close(circuits);
    flitloom_sim_close(sim);
    flitloom_fabric_close(fabric);
    return passed;
}

TEST(delta_networks_pass_their_share_of_permutations_and_benes_all)
{
    assert_int_equal(permutations_passed("delta topology.conflict=reject topology.stages=2", 24),
                     16);
    assert_int_equal(permutations_passed("delta topology.conflict=reject topology.stages=3", 40320),
                     4096);
    assert_int_equal(
        permutations_passed(
            "delta topology.conflict=reject topology.stages=3 topology.wiring=baseline", 40320),
        4096);
    assert_int_equal(permutations_passed("benes topology.ports=4", 24), 24);
    assert_int_equal(permutations_passed("benes", 40320), 40320);
    assert_int_equal(
        permutations_passed("clos topology.switching=circuit topology.n=2 topology.r=4", 40320),
        40320);
}

/* Without conflicts each flit takes 5 cycles. Omega passes the shifts and blocks bit reversal;
 * the baseline network does the opposite. */
TEST(wirings_differ_in_the_permutations_that_they_pass)
{
    assert_int_equal(run("delta traffic.pattern=tornado traffic.load=1").results.latency.max, 5);
    assert_int_equal(run("delta traffic.pattern=bit-reverse traffic.load=1").status,
                     FLITLOOM_SATURATED);
    assert_int_equal(
        run("delta topology.wiring=baseline traffic.pattern=bit-reverse traffic.load=1")
            .results.latency.max,
        5);
    assert_int_equal(
        run("delta topology.wiring=baseline traffic.pattern=tornado traffic.load=1").status,
        FLITLOOM_SATURATED);
}

TEST(saturated_islip_matches_one_more_pair_in_each_slot)
{
    struct arena arena = {0};
    struct islip islip;
    islip_reset(&islip, 16, &arena);
    for (uint32_t output = 0; output < 16; output++)
        islip.requests[output] = 0xffff;
    for (uint32_t slot = 1; slot <= 40; slot++) {
        *islip.inputs = *islip.outputs = 0xffff;
        assert_int_equal(islip_match(&islip, 1), min_u32(slot, 16));
    }
    arena_free(&arena);
}

TEST(output_queues_carry_what_fifo_inputs_cannot)
{
    const char *line =
        "crossbar topology.ports=16 traffic.packet=1 traffic.load=0.85 run.cycles=30000";
    assert_int_equal(run(line).status, FLITLOOM_SATURATED);
    struct outcome outcome = run(text("%s topology.queues=voq", line));
    assert_int_equal(outcome.status, FLITLOOM_DONE);
    assert_near(outcome.results.accepted, 0.85, 0.005);
}

TEST(one_flit_packets_pass_back_to_back_with_the_stated_latency)
{
    static const struct {
        const char *fabric;
        uint32_t latency;
    } cases[] = {{"crossbar", 5},
                 {"crossbar topology.queues=voq", 6},
                 {"element", 5},
                 {"delta topology.buffered=true", 4 * 3 + 2}};
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        struct outcome outcome = run(
            text("%s traffic.pattern=neighbour traffic.packet=1 traffic.load=1", cases[at].fabric));
        assert_true(outcome.results.accepted == 1);
        assert_int_equal(outcome.results.latency.max, cases[at].latency);
    }
    assert_true(
        run("benes traffic.pattern=shuffle traffic.packet=1 traffic.load=1").results.accepted == 1);
}

TEST(a_multicast_packet_is_delivered_once_to_each_member)
{
    struct outcome outcome =
        run("crossbar topology.groups=[[0,1,2],[2,3,4],[4,5,0]] traffic.multicast=1 "
            "traffic.packet=20 router.buffer=2 traffic.load=1");
    assert_int_equal(outcome.status, FLITLOOM_SATURATED);
    assert_int_equal(outcome.results.created % 3, 0);
    assert_int_equal(outcome.results.delivered, outcome.results.created);
    assert_int_equal(outcome.results.flit_hops, 20 * outcome.results.delivered);
}

static double master_field(const struct reply *reply, size_t master, const char *name)
{
    return json_number_value(
        json_object_get(json_array_get(field(reply, "masters"), master), name));
}

/* A transfer takes arbitration + address + command + flits * beats = 2 + 2 + 4 * 3 cycles. */
TEST(a_saturated_bus_is_shared_as_its_arbiter_says)
{
    const char *bus = "run bus topology.ports=4 topology.arbitration=2 topology.width=11 "
                      "traffic.packet=4 traffic.load=1 run.cycles=64000 --json";
    const struct reply *reply = flitloom(bus);
    assert_near(json_real_value(field(reply, "accepted")), 4.0 / 16 / 4, 1e-4);
    for (size_t master = 0; master < 4; master++) {
        assert_near(master_field(reply, master, "share"), 0.25, 1e-3);
        assert_near(master_field(reply, master, "wait"), 3 * 16, 1e-9);
    }
    reply = flitloom(text("%s topology.arbiter=weighted topology.weights=[5,1,3]", bus));
    assert_near(master_field(reply, 0, "share"), 0.5, 2e-3);
    assert_near(master_field(reply, 2, "share"), 0.3, 2e-3);
    reply = flitloom(text("%s topology.arbiter=static", bus));
    assert_near(master_field(reply, 0, "share"), 1, 1e-9);
    assert_near(master_field(reply, 3, "accepted"), 0, 0);
    assert_true(master_field(flitloom(text("%s traffic.stall=0.98", bus)), 0, "retries") > 0);
}

/* Each input sends packets back to back to one output, or to none if that is negative. Returns the
 * fewest packets that one got through, over the most. */
static double fairness(const char *line, uint32_t flits, const int *outputs)
{
    flitloom_fabric *fabric = open_fabric(line);
    flitloom_sim *sim = open_sim(fabric, FLITLOOM_HOSTED);
    flitloom_error error;
    uint32_t ports = flitloom_fabric_summary(fabric).endpoints;
    uint32_t sent[8] = {0};
    struct dice dice = {.seed = 1};
    for (uint32_t cycle = 0; cycle < 20000; cycle++, advance(sim, 1))
        for (uint32_t port = 0; port < ports; port++) {
            assert_true(flitloom_host_stall(sim, port, strstr(line, "bus") && roll(&dice, 0, 9) < 7,
                                            &error));
            if (outputs[port] >= 0 && flitloom_host_can_offer(sim, port))
                assert_true(flitloom_host_offer(sim, port,
                                                &(flitloom_flit){(uint32_t)outputs[port], flits,
                                                                 ++sent[port] % flits == 0, &cycle},
                                                &error));
        }
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    for (uint32_t port = 0; port < ports; port++) {
        least = outputs[port] >= 0 ? min_u32(least, sent[port]) : least;
        most = max_u32(most, sent[port]);
    }
    flitloom_sim_close(sim);
    flitloom_fabric_close(fabric);
    return (double)least / most;
}

TEST(waiting_inputs_are_not_starved)
{
    static const char *const arbiters[] = {"round-robin", "least-recent", "fifo"};
    for (uint32_t at = 0; at < 6; at++)
        assert_near(fairness(text("bus topology.ports=4 topology.arbiter=%s router.buffer=%u",
                                  arbiters[at % 3], at < 3 ? 1 : 8),
                             5, (const int[8]){0}),
                    1, 0.02);
    assert_true(fairness("delta topology.stages=2", 5, (const int[8]){-1, 0, 0, 1}) > 0.2);
    assert_true(fairness("delta topology.stages=3", 5, (const int[8]){0, 3, 5, 2, 2, 2, 3, 5}) >
                0.05);
    assert_true(fairness("clos topology.switching=circuit topology.n=2 topology.m=1 topology.r=4",
                         2, (const int[8]){1, -1, 2, 5, -1, 1, 2, 2}) > 0.2);
    const struct reply *reply = flitloom("run bus topology.arbiter=slots traffic.load=1 --json");
    assert_near(master_field(reply, 0, "share"), 1.0 / 8, 0.01);
}

TEST(only_a_clos_network_with_few_middle_switches_rearranges)
{
    const char *clos = "clos topology.switching=circuit traffic.load=0.4";
    assert_true(run(clos).results.rearranged > 0);
    assert_int_equal(run(text("%s topology.m=7", clos)).results.rearranged, 0);
}

/* The new settings would take output 2 from input 0, which is in mid-packet. */
TEST(settings_change_only_between_packets)
{
    flitloom_error error;
    const uint32_t data = 0;
    flitloom_fabric *fabric = open_fabric("benes topology.ports=4");
    flitloom_sim *sim = open_sim(fabric, FLITLOOM_HOSTED);
    flitloom_circuits *circuits = flitloom_circuits_open(fabric, &error);
    connect_all(circuits, sim, (const uint32_t[]){2, 0, 1, 3}, 4);
    assert_true(flitloom_host_offer(sim, 0, &(flitloom_flit){2, 0, false, &data}, &error));
    advance(sim, 10);
    connect_all(circuits, sim, (const uint32_t[]){0, 2, 1, 3}, 4);
    assert_true(flitloom_host_offer(sim, 1, &(flitloom_flit){2, 1, true, &data}, &error));
    advance(sim, 100);
    assert_int_equal(flitloom_sim_results(sim).delivered, 0);
    assert_true(flitloom_host_offer(sim, 0, &(flitloom_flit){2, 0, true, &data}, &error));
    advance(sim, 20);
    assert_int_equal(flitloom_sim_results(sim).delivered, 2);
    flitloom_circuits_close(circuits);
    flitloom_sim_close(sim);
    flitloom_fabric_close(fabric);
}

TEST(the_circuits_command_reports_moves_and_writes_the_settings)
{
    const char *clos = "circuits clos topology.switching=circuit topology.n=2 topology.r=2";
    /* 0:0 takes middle switch 0, and 3:3 is left on 1, so 1:2 finds no path. */
    const struct reply *reply = flitloom(text("%s 0:0 2:2 3:3 2: 1:2 --json", clos));
    assert_int_equal(
        json_array_size(json_object_get(json_array_get(field(reply, "steps"), 4), "moved")), 1);
    assert_int_equal(flitloom(text("%s 1:2 -o one.hex", clos))->status, 0);
    char *file = read_text(scratch_path("one.hex"));
    assert_string_equal(file, "// stage 0\n0002\n0000\n0000\n0000\n// stage "
                              "1\n0000\n0001\n0000\n0000\n// stage 2\n0000\n0000\n0001\n0000\n");
    free(file);
    assert_int_equal(flitloom(text("%s topology.m=1 0:0 1:2", clos))->status, 1);
    assert_contains(flitloom(text("%s 0:0 1:0", clos))->err, "output 0 is connected to input 0");
    assert_contains(flitloom(text("%s 0-1", clos))->err, "INPUT:OUTPUT");
    assert_contains(flitloom("circuits mesh")->err, "topology.switching=circuit");
}

TEST(info_gives_stages_cost_and_blocking)
{
    static const struct {
        const char *fabric, *blocking;
        int stages, crosspoints;
    } cases[] = {
        {"bus", "blocking", 1, 16},
        {"crossbar topology.inputs=3 topology.outputs=5", "strictly non-blocking", 1, 15},
        {"delta", "blocking", 4, 4 * 8 * 4},
        {"delta topology.buffered=1 topology.a=3 topology.b=2 topology.stages=2", "blocking", 2,
         (3 + 2) * 6},
        {"clos", "rearrangeable", 3, 2 * 3 * 16 + 4 * 9},
        {"clos topology.switching=circuit topology.m=7", "strictly non-blocking", 3,
         2 * 3 * 28 + 7 * 9},
        {"clos topology.m=7 switch.kind=bus", "blocking", 3, 2 * 3 * 11 + 7 * 6},
        {"clos topology.m=3", "blocking", 3, 2 * 3 * 12 + 3 * 9},
        {"benes", "rearrangeable", 5, 5 * 4 * 4},
        {"benes topology.switching=packet", "rearrangeable", 5, 5 * 4 * 4},
    };
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        const struct reply *reply = flitloom(text("info %s --json", cases[at].fabric));
        assert_string_equal(json_string_value(field(reply, "blocking")), cases[at].blocking);
        assert_int_equal(json_integer_value(field(reply, "stages")), cases[at].stages);
        assert_int_equal(json_integer_value(field(reply, "crosspoints")), cases[at].crosspoints);
    }
}

TEST(impossible_switches_are_refused_with_the_reason)
{
    static const char *const cases[][2] = {
        {"topology.kind=benes topology.ports=12", "power of two"},
        {"topology.kind=delta topology.stages=13", "8192 ports, and the limit is 4096"},
        {"topology.kind=delta topology.buffered=1 topology.conflict=reject",
         "topology.conflict: unknown key, or one with no effect"},
        {"topology.kind=delta topology.b=3 traffic.pattern=tornado", "as many inputs as outputs"},
        {"topology.kind=crossbar router.vcs=2", "only routers have virtual channels"},
        {"topology.kind=crossbar router.routing_delay=2", "no effect"},
        {"topology.kind=crossbar topology.inputs=2 topology.outputs=3 topology.ports=4",
         "no effect"},
        {"topology.kind=crossbar topology.groups=[[1,1]]", "names output 1 twice"},
        {"topology.kind=crossbar topology.groups=[1,2]", "a list of lists"},
        {"topology.kind=bus topology.width=33", "cannot fill a bus"},
        {"topology.kind=bus topology.ports=2 topology.arbiter=weighted topology.weights=[1,2,3]",
         "3 weights for 2 inputs"},
        {"switch.kind=benes", "can deadlock"},
    };
    for (size_t at = 0; at < COUNT_OF(cases); at++)
        assert_contains(refusal("f.yaml", "{}", cases[at][0]), cases[at][1]);
}

/* With full load and long packets on small buffers, any wait in a cycle would show. */
TEST(no_kind_of_switch_deadlocks_inside_a_fabric)
{
    static const char *const kinds[] = {
        "bus",      "bus switch.arbiter=static",
        "crossbar", "crossbar switch.queues=voq switch.queue_depth=2",
        "delta",    "delta switch.radix=3",
        "clos"};
    static const char *const fabrics[] = {"mesh topology.dims=[4,4]", "torus topology.dims=[5,3]",
                                          "fattree topology.n=2", "mvs100-16"};
    for (size_t at = 0; at < COUNT_OF(kinds) * COUNT_OF(fabrics); at++) {
        flitloom_fabric *fabric = open_fabric(text(
            "%s switch.kind=%s router.buffer=2 traffic.packet=[1,9] traffic.load=1 run.cycles=2000",
            fabrics[at % 4], kinds[at / 4]));
        flitloom_sim *sim = open_sim(fabric, 0);
        advance(sim, 50000);
        assert_int_equal(flitloom_sim_status(sim), FLITLOOM_SATURATED);
        flitloom_sim_close(sim);
        flitloom_fabric_close(fabric);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_saturated_fifo_crossbar_has_karols_throughput),
        cmocka_unit_test(rejecting_networks_have_patels_throughput),
        cmocka_unit_test(delta_networks_pass_their_share_of_permutations_and_benes_all),
        cmocka_unit_test(wirings_differ_in_the_permutations_that_they_pass),
        cmocka_unit_test(saturated_islip_matches_one_more_pair_in_each_slot),
        cmocka_unit_test(output_queues_carry_what_fifo_inputs_cannot),
        cmocka_unit_test(one_flit_packets_pass_back_to_back_with_the_stated_latency),
        cmocka_unit_test(a_multicast_packet_is_delivered_once_to_each_member),
        cmocka_unit_test(a_saturated_bus_is_shared_as_its_arbiter_says),
        cmocka_unit_test(waiting_inputs_are_not_starved),
        cmocka_unit_test(only_a_clos_network_with_few_middle_switches_rearranges),
        cmocka_unit_test(settings_change_only_between_packets),
        cmocka_unit_test(the_circuits_command_reports_moves_and_writes_the_settings),
        cmocka_unit_test(info_gives_stages_cost_and_blocking),
        cmocka_unit_test(impossible_switches_are_refused_with_the_reason),
        cmocka_unit_test(no_kind_of_switch_deadlocks_inside_a_fabric),
    };
    return cmocka_run_group_tests_name("switches", tests, NULL, NULL);
}
