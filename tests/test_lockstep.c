/* Routers: the C model against the Verilog. */
#include "support/twins.h"

TEST(every_shipped_fabric_matches_at_light_and_at_saturating_load)
{
    flitloom_item item;
    for (size_t at = 0; flitloom_catalogue_item(FLITLOOM_FABRICS, at, &item); at++) {
        assert_int_equal(check(text("%s traffic.load=0.05 run.warmup=0 run.cycles=400", item.name)),
                         FLITLOOM_DONE);
        assert_int_equal(
            check(text("%s traffic.packet=5 traffic.load=1.5 run.warmup=0 run.cycles=400",
                       item.name)),
            FLITLOOM_SATURATED);
    }
}

/* Each mix is a Verilog build. MIXES=100 in the environment tries more. */
TEST(random_mixes_of_all_router_settings_match)
{
    static const uint32_t vcs[][2] = {{2, 2}, {3, 3}, {4, 4}, {1, 1}, {5, 8}, {2, 4}};
    uint32_t mixes = (uint32_t)strtoul(getenv("MIXES") ?: "14", NULL, 10);
    for (uint32_t seed = 0; seed < mixes; seed++) {
        struct dice dice = {.seed = 1000 + seed};
        uint32_t most_flits = 0;
        const char *topology = random_topology(&dice, seed);
        const char *router = random_router(&dice, vcs[seed % 6][0], vcs[seed % 6][1], &most_flits);
        const char *line = text("%s %s run.warmup=0 run.cycles=400", topology, router);
        check(text("%s traffic.load=1", line));
        check(text("%s traffic.load=0.3 traffic.injection=bursty traffic.pause=0.3 "
                   "traffic.stall=0.4 run.isa=portable",
                   line));
        check_with_host(line, seed, most_flits);
    }
}

/* One for each form of the step function that the mixes do not reach. */
TEST(many_vcs_and_wide_switches_match)
{
    static const char *const fabrics[] = {
        "torus topology.dims=5 router.vcs=13 router.buffer=2 router.iterations=2",
        "fly topology.k=2 topology.n=2 router.vcs=32 router.buffer=3 router.allocator=separable "
        "traffic.stall=0.5",
        "mesh topology.dims=2 router.vcs=1 router.buffer=1024 traffic.packet=[3,600] "
        "traffic.stall=0.8 run.cycles=9000",
        "fly topology.k=17 topology.n=2 router.vcs=4 router.buffer=2",
        "fly topology.k=37 topology.n=1 router.vcs=2 router.allocator=separable "
        "router.iterations=2",
        "fly topology.k=17 topology.n=1 router.vcs=9 router.buffer=2",
    };
    for (size_t at = 0; at < COUNT_OF(fabrics); at++) {
        const char *const *list = words(fabrics[at]);
        check(text("%s traffic.load=1 run.warmup=0 run.cycles=300%s", list[0],
                   fabrics[at] + strlen(list[0])));
    }
}

TEST(the_verilog_deadlocks_with_the_model)
{
    assert_int_equal(check("torus topology.dims=8 router.vcs=1 router.buffer=2 "
                           "routing.policy=shortest traffic.pattern=tornado traffic.load=1"),
                     FLITLOOM_DEADLOCK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shipped_fabric_matches_at_light_and_at_saturating_load),
        cmocka_unit_test(random_mixes_of_all_router_settings_match),
        cmocka_unit_test(many_vcs_and_wide_switches_match),
        cmocka_unit_test(the_verilog_deadlocks_with_the_model),
    };
    return cmocka_run_group_tests_name("lockstep", tests, NULL, NULL);
}
