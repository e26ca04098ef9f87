/* Buses, crossbars and networks in stages: the C model against the Verilog. */
#include "support/twins.h"

static void check_each(const char *const *fabrics)
{
    for (uint32_t seed = 0; fabrics[seed]; seed++) {
        const char *line = fabrics[seed];
        const char *traffic =
            text("run.warmup=0 run.cycles=300 run.seed=%u traffic.packet=[1,2,6]", seed);
        check(text("%s %s traffic.load=1", line, traffic));
        check(text("%s %s traffic.load=0.2 traffic.pause=0.3 traffic.stall=0.4 run.isa=portable",
                   line, traffic));
        /* A large bus would take very long over a backlog from every endpoint. */
        if (!strstr(line, "bus topology.ports=6"))
            check_with_host(line, seed, 7);
    }
}

TEST(buses_match)
{
    check_each((const char *const[]){
        "bus topology.ports=1 topology.arbitration=0 topology.arbiter=static",
        "bus topology.ports=5 topology.arbiter=fifo topology.width=12 topology.arbitration=3",
        "bus topology.ports=3 topology.arbiter=slots topology.slot=4",
        "bus topology.ports=7 topology.arbiter=weighted topology.weights=[3,1,2] router.buffer=2",
        "bus topology.ports=65 topology.arbiter=least-recent", NULL});
}

TEST(crossbars_match)
{
    check_each((const char *const[]){
        "crossbar topology.ports=1 topology.groups=[[0]]",
        "crossbar topology.inputs=5 topology.outputs=3 topology.arbiter=fifo "
        "topology.groups=[[0,1],[2,1],[0,1,2]] traffic.multicast=0.5",
        "crossbar topology.inputs=3 topology.outputs=7 topology.arbiter=slots router.buffer=2 "
        "topology.groups=[[6,0,3]]",
        "crossbar topology.ports=66 topology.groups=[[0,65,31],[64,65,2,3]]", NULL});
}

TEST(crossbars_with_output_queues_match)
{
    check_each((const char *const[]){
        "crossbar topology.queues=voq topology.ports=1 topology.queue_depth=1",
        "crossbar topology.queues=voq topology.inputs=7 topology.outputs=5 topology.queue_depth=3 "
        "topology.iterations=3",
        "crossbar topology.queues=voq topology.ports=65 topology.queue_depth=4", NULL});
}

TEST(delta_networks_match)
{
    check_each((const char *const[]){
        "delta topology.a=1 topology.stages=2",
        "delta topology.a=3 topology.b=2 topology.stages=3 topology.wiring=baseline "
        "topology.conflict=reject",
        "delta topology.a=2 topology.b=3 topology.stages=2 topology.wiring=butterfly "
        "router.buffer=2",
        "delta topology.stages=6 topology.conflict=reject",
        "delta topology.a=3 topology.b=2 topology.stages=4 topology.buffered=true", NULL});
}

TEST(clos_and_benes_networks_match)
{
    check_each((const char *const[]){
        "clos topology.switching=circuit topology.n=1 topology.r=1",
        "clos topology.switching=circuit topology.n=3 topology.m=2 topology.r=5 router.buffer=2",
        "clos topology.switching=circuit topology.n=8 topology.r=8", "benes topology.ports=2",
        "benes topology.ports=64", "clos topology.n=1 topology.r=1",
        "clos topology.n=9 topology.m=5 topology.r=9",
        "benes topology.ports=64 topology.switching=packet", NULL});
}

TEST(each_kind_matches_inside_a_larger_fabric)
{
    check_each((const char *const[]){
        "mesh topology.dims=[3,2] switch.kind=bus switch.at=[1,4] router.wait_for_tail_credit=true",
        "torus topology.dims=5 switch.kind=crossbar switch.queues=voq topology.latency=3",
        "mesh topology.dims=[2,2] switch.kind=delta switch.conflict=reject router.credit_delay=2",
        "mesh topology.dims=[3,3] switch.kind=clos router.traversal_delay=0",
        "fly topology.k=3 topology.n=2 switch.kind=benes", NULL});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buses_match),
        cmocka_unit_test(crossbars_match),
        cmocka_unit_test(crossbars_with_output_queues_match),
        cmocka_unit_test(delta_networks_match),
        cmocka_unit_test(clos_and_benes_networks_match),
        cmocka_unit_test(each_kind_matches_inside_a_larger_fabric),
    };
    return cmocka_run_group_tests_name("lockstep_switches", tests, NULL, NULL);
}
