/* Flits that the caller supplies, one at a time. */
#include "base/error.h"
#include "engine/sim.h"

#include <stdlib.h>
#include <string.h>

/* The data of one packet record; it is kept for the next packet to use that record. */
struct payload {
    uint32_t *words;
    uint32_t capacity; /* flits */
};

/* The packet that a source is being given. */
struct open_packet {
    uint32_t flits; /* so far; 0 between packets */
    uint32_t length;
};

struct host {
    struct open_packet *open; /* [endpoint] */
    struct payload *payloads; /* [packet] */
    uint32_t payload_count;
};

void host_open(flitloom_sim *sim)
{
    if (!ARENA_NEW(&sim->arena, sim->host, 1))
        return;
    ARENA_NEW(&sim->arena, sim->host->open, sim->endpoints.count);
    sim->window = (struct window){.end = NEVER};
    for (uint32_t endpoint = 0; endpoint < sim->endpoints.count; endpoint++)
        group_of(sim, endpoint)->paused |= group_bit(endpoint);
}

void host_close(flitloom_sim *sim)
{
    if (!sim->host)
        return;
    for (uint32_t packet = 0; packet < sim->host->payload_count; packet++)
        free(sim->host->payloads[packet].words);
    free(sim->host->payloads);
}

const uint32_t *host_flit_data(const flitloom_sim *sim, uint32_t packet, uint32_t flit)
{
    return sim->host->payloads[packet].words + (size_t)flit * fabric_data_words(sim->fabric);
}

/* Makes room for flit number `flit` of a packet. */
static bool reserve_payload(flitloom_sim *sim, uint32_t packet, uint32_t flit)
{
    struct host *host = sim->host;
    if (packet >= host->payload_count) {
        struct payload *payloads =
            realloc(host->payloads, sim->network.pool.capacity * sizeof *payloads);
        if (!payloads)
            return false;
        memset(payloads + host->payload_count, 0,
               (sim->network.pool.capacity - host->payload_count) * sizeof *payloads);
        host->payloads = payloads;
        host->payload_count = sim->network.pool.capacity;
    }
    struct payload *payload = &host->payloads[packet];
    if (flit < payload->capacity)
        return true;
    uint32_t capacity = 2 * flit + 1;
    uint32_t *words =
        realloc(payload->words, (size_t)capacity * fabric_data_words(sim->fabric) * sizeof *words);
    if (words)
        *payload = (struct payload){words, capacity};
    return words != NULL;
}

static bool check_endpoint(const flitloom_sim *sim, uint32_t endpoint, flitloom_error *error)
{
    if (!sim->host)
        return fail(error, FLITLOOM_INVALID, "the simulation was not opened with FLITLOOM_HOSTED");
    if (endpoint >= sim->endpoints.count)
        return fail(error, FLITLOOM_INVALID, "the endpoints are 0 to %u; there is no %u",
                    sim->endpoints.count - 1, endpoint);
    return true;
}

static bool check_flit(const flitloom_sim *sim, struct open_packet open, const flitloom_flit *flit,
                       flitloom_error *error)
{
    const struct router_config *config = &sim->network.config;
    bool whole_packets = config->flow_control != FLOW_WORMHOLE;
    uint32_t most = whole_packets ? config->buffer : MAX_PACKET;
    uint32_t length = open.flits ? open.length : flit->length;
    if (!flit->data)
        return fail(error, FLITLOOM_INVALID, "the flit has no data");
    if (!open.flits && flit->destination >= sim->traffic.receivers &&
        flit->destination - sim->endpoints.count >= sim->traffic.groups)
        return fail(error, FLITLOOM_INVALID, "endpoints 0 to %u receive; there is no %u",
                    sim->traffic.receivers - 1, flit->destination);
    if (length > most || (!flit->tail && open.flits + 1 == most))
        return fail(error, FLITLOOM_INVALID, "a packet has at most %u flits here", most);
    if (!length && whole_packets)
        return fail(error, FLITLOOM_INVALID,
                    "routers that forward whole packets need the length with the first flit");
    if (length && flit->tail != (open.flits + 1 == length))
        return fail(error, FLITLOOM_INVALID, "flit %u of %u %s be the tail", open.flits + 1, length,
                    flit->tail ? "cannot" : "must");
    return true;
}

static bool open_packet(flitloom_sim *sim, uint32_t endpoint, const flitloom_flit *flit)
{
    struct traffic_stream *stream = &sim->endpoints.streams[endpoint];
    bool multicast = flit->destination >= sim->endpoints.count;
    struct traffic_packet drawn = {
        .destination = multicast ? 0 : flit->destination,
        .group = multicast ? flit->destination - sim->endpoints.count + 1 : 0,
        .flits = flit->length,
        .choice_random = traffic_choice_random(stream),
    };
    stream->due = sim->cycle;
    sim->host->open[endpoint].length = flit->length;
    group_of(sim, endpoint)->waiting |= group_bit(endpoint);
    return create_packet(sim, endpoint, drawn);
}

bool flitloom_host_can_offer(const flitloom_sim *sim, uint32_t endpoint)
{
    return sim->host && endpoint < sim->fabric->graph.senders &&
           group_of(sim, endpoint)->paused & group_bit(endpoint);
}

bool flitloom_host_offer(flitloom_sim *sim, uint32_t endpoint, const flitloom_flit *flit,
                         flitloom_error *error)
{
    if (!check_endpoint(sim, endpoint, error))
        return false;
    if (endpoint >= sim->fabric->graph.senders)
        return fail(error, FLITLOOM_INVALID, "endpoint %u only receives", endpoint);
    if (!flitloom_host_can_offer(sim, endpoint))
        return fail(error, FLITLOOM_INVALID, "endpoint %u still holds the flit last offered",
                    endpoint);
    struct open_packet *open = &sim->host->open[endpoint];
    struct source *source = &sim->endpoints.sources[endpoint];
    if (!check_flit(sim, *open, flit, error))
        return false;
    if (!open->flits && !open_packet(sim, endpoint, flit))
        return fail_memory(error);

    size_t words = fabric_data_words(sim->fabric);
    const uint32_t *copies = sim->network.pool.copies;
    for (uint32_t packet = source->packet; packet != NO_PACKET;
         packet = copies ? copies[packet] : NO_PACKET) {
        if (!reserve_payload(sim, packet, open->flits))
            return fail_memory(error);
        memcpy(sim->host->payloads[packet].words + open->flits * words, flit->data,
               words * sizeof *flit->data);
        if (flit->tail)
            sim->network.packets[packet].flits = (uint16_t)(open->flits + 1);
    }
    open->flits = flit->tail ? 0 : open->flits + 1;
    source->left = flit->tail ? 1 : 2;
    group_of(sim, endpoint)->paused &= ~group_bit(endpoint);
    return true;
}

bool flitloom_host_stall(flitloom_sim *sim, uint32_t endpoint, bool stalled, flitloom_error *error)
{
    if (!check_endpoint(sim, endpoint, error))
        return false;
    struct endpoint_group *group = group_of(sim, endpoint);
    group->stalled = (group->stalled & ~group_bit(endpoint)) | group_bit(endpoint) * stalled;
    return true;
}

const flitloom_wire *flitloom_host_received(const flitloom_sim *sim, uint32_t endpoint)
{
    return sim->host && endpoint < sim->endpoints.count ? probe_handed_over(sim, endpoint) : NULL;
}
