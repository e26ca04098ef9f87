#include "twins.h"

#include "lockstep/lockstep.h"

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

static void reset_in_mid_packet(struct lockstep *lockstep, const char *line)
{
    flitloom_error error;
    while (flitloom_sim_cycle(lockstep->sim) < 40 ||
           !flitloom_sim_results(lockstep->sim).in_flight) {
        assert_true(lockstep_running(lockstep));
        step(lockstep, line);
    }
    assert_true(lockstep_reset(lockstep, &error));
}

flitloom_status check(const char *line)
{
    struct lockstep lockstep;
    start(&lockstep, line, 0);
    reset_in_mid_packet(&lockstep, line);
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

enum { MOST_ENDPOINTS = 128, MOST_VCS = 32, DATA_WORDS = 4 };

/* Its data says which flit of which packet it is, so the receiving side needs no memory of it. */
struct host {
    struct dice dice;
    const flitloom_fabric *fabric;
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

static uint32_t host_destination(const struct host *host, uint32_t source, uint32_t sequence)
{
    uint32_t pick = host_secret(source, sequence, UINT32_MAX - 1) %
                    (host->summary.receivers + host->summary.groups);
    return pick < host->summary.receivers
               ? pick
               : pick - host->summary.receivers + host->summary.endpoints;
}

static uint32_t host_copies(const struct host *host, uint32_t destination, const uint32_t **members)
{
    return destination < host->summary.endpoints
               ? 1
               : flitloom_fabric_group(host->fabric, destination - host->summary.endpoints,
                                       members);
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
    const uint32_t *members = NULL;
    host->open_packets +=
        *sent ? 0 : host_copies(host, host_destination(host, source, sequence), &members);
    flitloom_flit flit = {host_destination(host, source, sequence),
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
    const uint32_t *members = NULL;
    uint32_t destination = host_destination(host, flit->source, flit->sequence);
    bool wanted = destination == endpoint;
    for (uint32_t at = host_copies(host, destination, &members); members && at--;)
        wanted |= members[at] == endpoint;
    assert_true(wanted);
    for (uint32_t word = 0; 32 * word < host->summary.data_bits; word++)
        assert_int_equal(((const uint32_t *)(flit + 1))[word],
                         host_secret(flit->source, flit->sequence, *index * DATA_WORDS + word) &
                             low_mask(min_u32(32, host->summary.data_bits - 32 * word)));
    assert_int_equal(flit->tail, ++*index == host_length(host, flit->source, flit->sequence));
    host->open_packets -= flit->tail;
    *index = flit->tail ? 0 : *index;
}

void check_with_host(const char *line, uint32_t seed, uint32_t most_flits)
{
    struct lockstep lockstep;
    flitloom_error error;
    start(&lockstep, line, FLITLOOM_HOSTED);
    struct host host = {.dice = {.seed = seed},
                        .fabric = lockstep.fabric,
                        .summary = flitloom_fabric_summary(lockstep.fabric),
                        .most_flits = most_flits,
                        .states_length =
                            strchr(setting(lockstep.fabric, "router.flow_control"), '-') != NULL};
    assert_in_range(host.summary.endpoints, 1, MOST_ENDPOINTS);
    for (uint32_t cycle = 0;
         cycle < 500 || host.open_packets > flitloom_sim_results(lockstep.sim).dropped; cycle++) {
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
