/* The C model against the Verilog, and both against a host that knows what it sent. */
#include "lockstep/lockstep.h"
#include "support/support.h"

#include <unistd.h>

static void start(struct lockstep *lockstep, const char *line, unsigned flags)
{
    struct build_options options = {.jobs = (uint32_t)sysconf(_SC_NPROCESSORS_ONLN)};
    flitloom_error error;
    if (!lockstep_open(lockstep, open_fabric(line), flags, options, &error))
        fail_msg("%s: %s", line, error.text);
}

static void step(struct lockstep *lockstep, const char *line)
{
    flitloom_error error;
    const struct mismatch *first = &lockstep->first;
    if (!lockstep_step(lockstep, &error))
        fail_msg("%s: %s", line, error.text);
    if (lockstep->mismatched)
        fail_msg("%s: cycle %u, %s: model %s, rtl %s", line, (unsigned)first->cycle, first->signal,
                 first->model, first->rtl);
}

static void finish(struct lockstep *lockstep)
{
    lockstep_close(lockstep);
    flitloom_fabric_close((flitloom_fabric *)lockstep->fabric);
}

/* The Verilog's digest must be that of a run with nobody looking. */
static flitloom_status check(const char *line)
{
    struct lockstep lockstep;
    start(&lockstep, line, 0);
    while (lockstep_running(&lockstep))
        step(&lockstep, line);
    struct scoreboard_totals totals = scoreboard_totals(lockstep.scoreboard);
    finish(&lockstep);
    struct outcome outcome = run(line);
    assert_true(outcome.results.flit_hops > 0);
    assert_int_equal(totals.digest, outcome.results.digest);
    assert_int_equal(totals.undelivered, outcome.results.in_flight);
    return outcome.status;
}

TEST(every_shipped_fabric_matches_at_light_and_at_saturating_load)
{
    flitloom_item item;
    for (size_t at = 0; flitloom_catalogue_item(FLITLOOM_FABRICS, at, &item); at++) {
        assert_int_equal(check(text("%s traffic.load=0.05 run.warmup=0 run.cycles=400", item.name)),
                         FLITLOOM_DONE);
        assert_int_equal(check(text("%s traffic.load=1.5 run.warmup=0 run.cycles=400", item.name)),
                         FLITLOOM_SATURATED);
    }
}

enum { MOST_ENDPOINTS = 64, MOST_VCS = 32, DATA_WORDS = 4 };

/* Its data says which flit of which packet it is, so the receiving side needs no memory of it. */
struct host {
    struct dice dice;
    flitloom_summary summary;
    uint32_t most_flits;
    bool states_length;
    struct {
        uint32_t sequence, sent;
    } sources[MOST_ENDPOINTS];
    uint32_t received[MOST_ENDPOINTS][MOST_VCS];
    uint32_t open_packets;
};

static uint32_t host_secret(uint32_t source, uint32_t sequence, uint32_t item)
{
    return (uint32_t)hash_pair(~packet_identity(source, sequence), item);
}

static uint32_t host_length(const struct host *host, uint32_t source, uint32_t sequence)
{
    uint32_t secret = host_secret(source, sequence, UINT32_MAX);
    return !host->states_length && secret % 97 == 0 ? 300 : 1 + secret % host->most_flits;
}

static void host_send(struct host *host, flitloom_sim *sim, uint32_t source, bool may_start)
{
    uint32_t sequence = host->sources[source].sequence;
    uint32_t *sent = &host->sources[source].sent;
    if (!flitloom_host_can_offer(sim, source) || !(*sent || may_start) ||
        roll(&host->dice, 0, 3) == 0)
        return;
    uint32_t length = host_length(host, source, sequence);
    uint32_t data[DATA_WORDS];
    for (uint32_t word = 0; word < DATA_WORDS; word++)
        data[word] = host_secret(source, sequence, *sent * DATA_WORDS + word);
    host->open_packets += *sent == 0;
    flitloom_flit flit = {host_secret(source, sequence, UINT32_MAX - 1) % host->summary.endpoints,
                          host->states_length || sequence % 2 ? length : 0, ++*sent == length,
                          data};
    flitloom_error error;
    assert_true(flitloom_host_offer(sim, source, &flit, &error));
    if (flit.tail) {
        host->sources[source].sequence++;
        *sent = 0;
    }
}

static void host_receive(struct host *host, const flitloom_wire *flit, uint32_t endpoint)
{
    uint32_t *index = &host->received[endpoint][flit->vc];
    assert_int_equal(endpoint, host_secret(flit->source, flit->sequence, UINT32_MAX - 1) %
                                   host->summary.endpoints);
    for (uint32_t word = 0; 32 * word < host->summary.data_bits; word++)
        assert_int_equal(((const uint32_t *)(flit + 1))[word],
                         host_secret(flit->source, flit->sequence, *index * DATA_WORDS + word) &
                             low_mask(min_u32(32, host->summary.data_bits - 32 * word)));
    assert_int_equal(flit->tail, ++*index == host_length(host, flit->source, flit->sequence));
    host->open_packets -= flit->tail;
    *index = flit->tail ? 0 : *index;
}

/* Supplied data, tails marked late, sources that pause in mid-packet and sinks that stall. */
static void check_with_host(const char *line, uint32_t seed, uint32_t most_flits)
{
    struct lockstep lockstep;
    flitloom_error error;
    start(&lockstep, line, FLITLOOM_HOSTED);
    struct host host = {.dice = {.seed = seed},
                        .summary = flitloom_fabric_summary(lockstep.fabric),
                        .most_flits = most_flits,
                        .states_length = strcmp(setting(lockstep.fabric, "router.flow_control"),
                                                "\"wormhole\"") != 0};
    assert_in_range(host.summary.endpoints, 1, MOST_ENDPOINTS);
    for (uint32_t cycle = 0; cycle < 500 || host.open_packets; cycle++) {
        for (uint32_t endpoint = 0; endpoint < host.summary.endpoints; endpoint++) {
            host_send(&host, lockstep.sim, endpoint, cycle < 500);
            if (roll(&host.dice, 0, 7) == 0)
                assert_true(flitloom_host_stall(lockstep.sim, endpoint, roll(&host.dice, 0, 2) == 0,
                                                &error));
        }
        step(&lockstep, line);
        for (uint32_t endpoint = 0; endpoint < host.summary.endpoints; endpoint++)
            if (flitloom_host_received(lockstep.sim, endpoint))
                host_receive(&host, flitloom_host_received(lockstep.sim, endpoint), endpoint);
        assert_in_range(cycle, 0, 200000);
    }
    assert_int_equal(scoreboard_totals(lockstep.scoreboard).digest,
                     flitloom_sim_results(lockstep.sim).digest);
    assert_int_equal(scoreboard_totals(lockstep.scoreboard).undelivered, 0);
    finish(&lockstep);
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
