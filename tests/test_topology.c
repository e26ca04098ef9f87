/* Graphs against figures worked out elsewhere, and routes against a search of our own. */
#include "support/support.h"

struct shape {
    const char *fabric;
    uint32_t endpoints, switches, links, diameter;
    double mean_distance;
};

static void check_shapes(const struct shape *shapes, size_t count)
{
    for (const struct shape *shape = shapes; shape < shapes + count; shape++) {
        flitloom_fabric *fabric = open_fabric(shape->fabric);
        flitloom_summary summary = flitloom_fabric_summary(fabric);
        flitloom_distances distances;
        flitloom_error error;
        assert_true(flitloom_fabric_distances(fabric, &distances, &error));
        assert_int_equal(summary.endpoints, shape->endpoints);
        assert_int_equal(summary.switches, shape->switches);
        assert_int_equal(summary.links, shape->links);
        assert_int_equal(distances.diameter, shape->diameter);
        assert_near(distances.mean, shape->mean_distance, 1e-6);
        assert_true(summary.deadlock_free);
        flitloom_fabric_close(fabric);
    }
}

/* These come from a graph library. */
TEST(grids_and_mvs_have_their_known_shapes)
{
    static const struct shape shapes[] = {
        {"mesh topology.dims=[4,4]", 16, 16, 24, 6, 2.666667},
        {"mesh", 64, 64, 112, 14, 5.333333},
        {"mesh topology.dims=[2,2,2,2]", 16, 16, 32, 4, 2.133333},
        {"torus topology.dims=[4,4]", 16, 16, 32, 4, 2.133333},
        {"torus", 64, 64, 128, 8, 4.063492},
        {"torus topology.dims=16", 16, 16, 16, 8, 4.266667},
        {"mvs100-16", 16, 16, 26, 3, 2.216667},
        {"mvs1000-32", 32, 32, 56, 5, 2.911290},
        {"mvs1000-64", 64, 64, 120, 6, 3.523810},
        {"mvs1000-128", 128, 128, 256, 6, 4.061024},
    };
    check_shapes(shapes, COUNT_OF(shapes));
}

/* These are counts of the other endpoints at each distance. */
TEST(trees_and_butterflies_have_their_counted_shapes)
{
    static const struct shape shapes[] = {
        {"fattree", 64, 48, 128, 4, (12 * 2 + 48 * 4) / 63.0},
        {"fattree topology.k=3 topology.n=2", 9, 6, 9, 2, 6 * 2 / 8.0},
        {"fly", 64, 48, 128, 2, 2},
        {"fly topology.k=5 topology.n=1", 5, 1, 0, 0, 0},
        {"flatfly", 64, 16, 48, 2, (24 * 1 + 36 * 2) / 63.0},
        {"dragonfly topology.k=1", 6, 6, 6, 3, (2 * 1 + 2 * 2 + 3) / 5.0},
        {"mesh topology.dims=1", 1, 1, 0, 0, 0},
    };
    check_shapes(shapes, COUNT_OF(shapes));
}

enum { MOST_NODES = 256 };

/* Floyd and Warshall, in links, over switches and endpoints. Paths pass only through switches. */
static void all_distances(const flitloom_fabric *fabric, uint8_t distance[MOST_NODES][MOST_NODES])
{
    flitloom_summary summary = flitloom_fabric_summary(fabric);
    uint32_t nodes = summary.switches + summary.endpoints;
    assert_in_range(nodes, 1, MOST_NODES);
    memset(distance, 100, (size_t)MOST_NODES * MOST_NODES);
    for (uint32_t at = 0; at < summary.ports; at++) {
        flitloom_port port = flitloom_fabric_port(fabric, at);
        if (port.downstream != FLITLOOM_NONE)
            distance[port.node][flitloom_fabric_port(fabric, port.downstream).node] = 1;
    }
    for (uint32_t via = 0; via < summary.switches; via++)
        for (uint32_t from = 0; from < nodes; from++)
            for (uint32_t to = 0; to < nodes; to++)
                distance[from][to] = (uint8_t)min_u32(
                    distance[from][to], (uint32_t)distance[from][via] + distance[via][to]);
}

/* Sends a flit between every two endpoints. Returns how many more switches they visit than
 * shortest paths would. */
static int64_t detours(const char *line)
{
    static uint8_t distance[MOST_NODES][MOST_NODES];
    flitloom_fabric *fabric = open_fabric(line);
    flitloom_summary summary = flitloom_fabric_summary(fabric);
    flitloom_sim *sim = open_sim(fabric, FLITLOOM_HOSTED);
    flitloom_error error;
    uint32_t sent[MOST_NODES] = {0};
    int64_t shortest = 0;
    all_distances(fabric, distance);
    for (uint32_t arrived = 0; arrived < summary.endpoints * summary.endpoints;) {
        for (uint32_t from = 0; from < summary.endpoints; from++) {
            uint32_t to = (from + sent[from]) % summary.endpoints;
            if (sent[from] == summary.endpoints || !flitloom_host_can_offer(sim, from))
                continue;
            assert_true(flitloom_host_offer(sim, from, &(flitloom_flit){to, 1, true, &to}, &error));
            shortest += distance[summary.switches + from][summary.switches + to] - 1;
            sent[from]++;
        }
        advance(sim, 1);
        assert_in_range(flitloom_sim_cycle(sim), 1, 100000);
        for (uint32_t to = 0; to < summary.endpoints; to++) {
            const flitloom_wire *flit = flitloom_host_received(sim, to);
            if (flit)
                assert_int_equal(*(const uint32_t *)(flit + 1), to);
            arrived += flit != NULL;
        }
    }
    int64_t extra = (int64_t)flitloom_sim_results(sim).flit_hops - shortest;
    assert_true(summary.deadlock_free);
    assert_true(extra == 0 || !summary.shortest_paths);
    flitloom_sim_close(sim);
    flitloom_fabric_close(fabric);
    return extra;
}

TEST(shipped_and_odd_fabrics_deliver_on_shortest_paths)
{
    static const char *const fabrics[] = {
        "mvs100-16",
        "mvs1000-32",
        "mvs1000-64",
        "mvs1000-128",
        "mesh",
        "torus",
        "fattree",
        "fly",
        "flatfly",
        "mesh topology.dims=[5,1,3] topology.concentration=3",
        "torus topology.dims=[2,5,6] router.vcs=3",
        "fattree topology.k=3 topology.n=4",
        "fly topology.k=5 topology.n=2",
        "flatfly topology.k=3 topology.n=3 topology.concentration=2",
        "flatfly topology.tile=2 topology.pitch=2",
        "fattree routing.policy=up-down",
    };
    for (size_t at = 0; at < COUNT_OF(fabrics); at++)
        assert_int_equal(detours(fabrics[at]), 0);
    assert_true(detours("dragonfly topology.p=3 topology.a=3 topology.h=2") >= 0);
}

TEST(one_vc_still_reaches_everyone_without_deadlock)
{
    static const char *const fabrics[] = {"mvs1000-32", "mvs1000-64", "mvs1000-128", "torus",
                                          "dragonfly"};
    for (size_t at = 0; at < COUNT_OF(fabrics); at++) {
        assert_true(detours(text("%s router.vcs=1", fabrics[at])) >= 0);
        struct outcome outcome = run(
            text("%s router.vcs=1 router.buffer=2 traffic.load=1 run.cycles=3000", fabrics[at]));
        assert_int_equal(outcome.status, FLITLOOM_SATURATED);
        assert_int_equal(outcome.results.in_flight, 0);
    }
    /* No shortest routes round a ring of five or more are safe on one VC. */
    assert_true(detours("torus topology.dims=7 router.vcs=1") > 0);
}

/* Through one of the eight top switches, the most would be an eighth. */
TEST(tables_spread_the_load)
{
    assert_int_equal(
        run("fattree topology.k=8 topology.n=2 routing.policy=up-down traffic.load=0.35").status,
        FLITLOOM_DONE);
}

TEST(the_proof_tells_safe_routes_from_unsafe)
{
    static const struct {
        const char *fabric;
        bool safe;
    } cases[] = {{"torus topology.dims=5", false},
                 {"torus topology.dims=3", true},
                 {"mesh topology.dims=9", true},
                 {"mvs1000-128", false}};
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        flitloom_fabric *fabric = open_fabric(text("%s routing.policy=shortest", cases[at].fabric));
        assert_int_equal(flitloom_fabric_summary(fabric).deadlock_free, cases[at].safe);
        flitloom_fabric_close(fabric);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grids_and_mvs_have_their_known_shapes),
        cmocka_unit_test(trees_and_butterflies_have_their_counted_shapes),
        cmocka_unit_test(shipped_and_odd_fabrics_deliver_on_shortest_paths),
        cmocka_unit_test(one_vc_still_reaches_everyone_without_deadlock),
        cmocka_unit_test(tables_spread_the_load),
        cmocka_unit_test(the_proof_tells_safe_routes_from_unsafe),
    };
    return cmocka_run_group_tests_name("topology", tests, NULL, NULL);
}
