/* Synthetic traffic, as seen at the endpoints, against the definitions. */
#include "support/support.h"
#include "workload/traffic.h"

#include <math.h>

enum { ENDPOINTS = 16, BIN_CYCLES = 1000, MOST_BINS = 400 };

struct census {
    uint32_t pairs[ENDPOINTS][ENDPOINTS]; /* packets */
    uint32_t packets, flits;
    uint32_t single_flits;
    uint32_t heads[ENDPOINTS][MOST_BINS];
};

static const struct census *take_census(const char *settings)
{
    static struct census census;
    flitloom_fabric *fabric = open_fabric(text(
        "mesh topology.dims=[4,4] run.warmup=0 traffic.packet=1 traffic.load=0.1 %s", settings));
    flitloom_sim *sim = open_sim(fabric, FLITLOOM_PROBED);
    size_t bytes = flitloom_wire_bytes(fabric);
    const char *injects =
        (const char *)flitloom_sim_wires(sim) + flitloom_fabric_summary(fabric).ports * bytes;
    memset(&census, 0, sizeof census);
    for (uint64_t cycle = 0; flitloom_sim_status(sim) == FLITLOOM_RUNNING; cycle++) {
        advance(sim, 1);
        for (uint32_t endpoint = 0; endpoint < ENDPOINTS; endpoint++) {
            const flitloom_wire *in = (const flitloom_wire *)(injects + endpoint * bytes);
            const flitloom_wire *out =
                (const flitloom_wire *)(injects + (ENDPOINTS + endpoint) * bytes);
            census.heads[endpoint][cycle / BIN_CYCLES % MOST_BINS] += in->head && in->credit;
            census.pairs[out->source][endpoint] += out->tail;
            census.packets += out->tail;
            census.flits += out->valid;
            census.single_flits += out->head && out->tail;
        }
    }
    flitloom_sim_close(sim);
    flitloom_fabric_close(fabric);
    return &census;
}

/* Fails unless the source sent to exactly one endpoint. */
static uint32_t partner(const struct census *census, uint32_t source)
{
    uint32_t found = ENDPOINTS;
    for (uint32_t to = 0; to < ENDPOINTS; to++)
        if (census->pairs[source][to]) {
            assert_int_equal(found, ENDPOINTS);
            found = to;
        }
    assert_in_range(found, 0, ENDPOINTS - 1);
    return found;
}

TEST(permutations_send_where_their_definitions_say)
{
    static const struct {
        const char *settings;
        uint32_t partners[ENDPOINTS];
    } cases[] = {
        {"transpose", {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15}},
        {"bit-complement", {15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0}},
        {"bit-reverse", {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15}},
        {"shuffle", {0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15}},
        {"neighbour", {5, 6, 7, 4, 9, 10, 11, 8, 13, 14, 15, 12, 1, 2, 3, 0}},
        {"tornado topology.dims=[8,2]", {3, 4, 5, 6, 7, 0, 1, 2, 11, 12, 13, 14, 15, 8, 9, 10}},
    };
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        const struct census *census =
            take_census(text("run.cycles=300 traffic.pattern=%s", cases[at].settings));
        for (uint32_t source = 0; source < ENDPOINTS; source++)
            assert_int_equal(partner(census, source), cases[at].partners[source]);
    }
}

static uint64_t random_permutation(const char *settings)
{
    const struct census *census =
        take_census(text("run.cycles=300 traffic.pattern=permutation %s", settings));
    uint64_t nibbles = 0;
    uint32_t reached = 0;
    for (uint32_t source = 0; source < ENDPOINTS; source++) {
        nibbles = nibbles << 4 | partner(census, source);
        reached |= 1U << partner(census, source);
    }
    assert_int_equal(reached, 0xffff);
    return nibbles;
}

TEST(a_random_permutation_follows_its_seed)
{
    assert_int_not_equal(random_permutation("run.seed=1"), random_permutation("run.seed=2"));
    assert_int_equal(random_permutation("run.seed=1"),
                     random_permutation("run.seed=2 traffic.permutation_seed=1"));
}

/* Within four standard deviations. */
static void assert_share(uint32_t count, uint32_t trials, double chance)
{
    assert_near(count, trials * chance, 4 * sqrt(trials * chance * (1 - chance)));
}

TEST(uniform_traffic_has_its_rate_and_includes_the_sender)
{
    const struct census *census = take_census("run.cycles=40000");
    assert_share(census->packets, 40000 * ENDPOINTS, 0.1);
    for (uint32_t source = 0; source < ENDPOINTS; source++) {
        assert_share(census->pairs[source][source], 40000, 0.1 / ENDPOINTS);
        assert_share(census->pairs[source][5], 40000, 0.1 / ENDPOINTS);
    }
}

TEST(hotspots_get_their_shares)
{
    const struct census *census =
        take_census("run.cycles=20000 traffic.pattern=hotspot traffic.hotspots=[3,9] "
                    "traffic.hotspot_weights=[3,1] traffic.hotspot_share=0.2");
    uint32_t received[ENDPOINTS] = {0};
    for (uint32_t at = 0; at < ENDPOINTS * ENDPOINTS; at++)
        received[at % ENDPOINTS] += census->pairs[at / ENDPOINTS][at % ENDPOINTS];
    assert_share(received[3], census->packets, 0.15 + 0.05);
    assert_share(received[9], census->packets, 0.05 + 0.05);
    assert_share(received[0], census->packets, 0.05);
}

TEST(mixed_sizes_keep_their_weights_and_the_load)
{
    const struct census *census =
        take_census("run.cycles=40000 traffic.packet=[1,4,9] traffic.packet_weights=[3,0,1]");
    assert_share(census->single_flits, census->packets, 0.75);
    assert_int_equal(census->flits,
                     census->single_flits + 9 * (census->packets - census->single_flits));
    assert_share(census->packets, 40000 * ENDPOINTS, 0.1 / 3);
}

/* Variance over mean, of the packets that an endpoint starts in a bin. */
static double dispersion(const struct census *census, uint32_t bins)
{
    double mean = (double)census->packets / ENDPOINTS / bins;
    double squares = 0;
    for (uint32_t endpoint = 0; endpoint < ENDPOINTS; endpoint++)
        for (uint32_t bin = 0; bin < bins; bin++)
            squares += pow(census->heads[endpoint][bin] - mean, 2);
    return squares / (ENDPOINTS * bins) / mean;
}

/* For a two-state Markov source with rate r in a burst, duty d and second eigenvalue e, the
 * dispersion over long bins is 1 - r d + 2 r (1 - d) e / (1 - e). */
TEST(bursts_keep_the_rate_and_have_the_variance_of_their_chain)
{
    assert_near(dispersion(take_census("run.cycles=200000"), 200), 0.9, 0.1);
    const struct census *census = take_census(
        "run.cycles=200000 traffic.injection=bursty traffic.burst=20 traffic.duty=0.25");
    double eigenvalue = 1 - 1 / 20.0 - 1 / 60.0;
    double expected = 0.9 + 2 * 0.4 * 0.75 * eigenvalue / (1 - eigenvalue);
    assert_near(dispersion(census, 200), expected, 0.1 * expected);
    assert_near(census->packets, 320000, 4 * sqrt(320000 * expected));
}

TEST(our_logarithm_agrees_with_the_c_librarys)
{
    for (int step = 1; step < 5000; step++) {
        double x = pow(0.995, step);
        assert_near(portable_log(x) / log(x), 1, 1e-10);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(permutations_send_where_their_definitions_say),
        cmocka_unit_test(a_random_permutation_follows_its_seed),
        cmocka_unit_test(uniform_traffic_has_its_rate_and_includes_the_sender),
        cmocka_unit_test(hotspots_get_their_shares),
        cmocka_unit_test(mixed_sizes_keep_their_weights_and_the_load),
        cmocka_unit_test(bursts_keep_the_rate_and_have_the_variance_of_their_chain),
        cmocka_unit_test(our_logarithm_agrees_with_the_c_librarys),
    };
    return cmocka_run_group_tests_name("traffic", tests, NULL, NULL);
}
