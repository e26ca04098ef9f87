/* One clock cycle of all sources and sinks, a group at a time. */
#pragma once

#include "blocks/link_send.h"
#include "engine/sim.h"

/* A group's share of this cycle's slot, from the flits or from the credits. */
struct group_codes {
    _Alignas(lanes) uint8_t code[GROUP_ENDPOINTS];
    uint64_t valid, tails;
};

INLINE void take_codes(struct group_codes *codes, uint8_t *slots)
{
    codes->valid = codes->tails = 0;
    for (uint32_t at = 0; at < GROUP_ENDPOINTS; at += LANES) {
        uint8_t *slot = slots + at;
        lanes code = lanes_load(slot);
        lanes_store(slot, (lanes){0});
        lanes_store(codes->code + at, code);
        codes->valid |= (uint64_t)lanes_nonzero_mask(code) << at;
        codes->tails |= (uint64_t)lanes_nonzero_mask(code & CODE_TAIL) << at;
    }
}

INLINE uint64_t ringing_alarms(const uint8_t *alarms, uint64_t cycle)
{
    uint64_t ringing = 0;
    for (uint32_t at = 0; at < GROUP_ENDPOINTS; at += LANES)
        ringing |=
            (uint64_t)lanes_mask(lanes_equal(lanes_load(alarms + at), lanes_splat((uint8_t)cycle)))
            << at;
    return ringing;
}

/* Draws the endpoint's packet only now that it can start, so a blocked source takes no memory. */
INLINE bool draw_packet(flitloom_sim *sim, uint32_t endpoint)
{
    struct traffic_stream *stream = &sim->endpoints.streams[endpoint];
    struct traffic_packet drawn = traffic_peek(&sim->traffic, stream, endpoint);
    if (!create_packet(sim, endpoint, drawn))
        return false;
    traffic_wait(&sim->traffic, stream, drawn.gap_random);
    sim->endpoints.alarms[endpoint] = (uint8_t)stream->due;
    sim->endpoints.live -= stream->due == NEVER;
    return true;
}

/* Those of a group's sources whose packet is due and has found a VC. */
INLINE uint64_t pick_vcs(flitloom_sim *sim, struct endpoint_group *group, uint32_t first)
{
    const struct router_config config = sim->network.config;
    const struct traffic_stream *streams = sim->endpoints.streams + first;
    struct source *sources = sim->endpoints.sources + first;
    const uint16_t *credits = sim->endpoints.credits + (size_t)first * config.vcs;
    uint64_t cycle = sim->cycle;
    uint64_t starting = group->waiting & ~group->sending;
    FOR_EACH_BIT (bit, starting) {
        /* An alarm knows only the low byte of its cycle. */
        bool early = streams[bit].due > cycle;
        if (UNLIKELY(early ||
                     !source_pick_vc(&sources[bit], credits + bit * config.vcs, &config))) {
            starting ^= UINT64_C(1) << bit;
            group->waiting ^= (uint64_t)early << bit;
        }
    }
    return starting;
}

NOINLINE bool start_packets(flitloom_sim *sim, struct endpoint_group *group, uint32_t first)
{
    struct network *network = &sim->network;
    struct traffic_stream *streams = sim->endpoints.streams + first;
    uint64_t starting = pick_vcs(sim, group, first);
    uint64_t resting = 0;
    FOR_EACH_BIT (bit, starting) {
        if (UNLIKELY(sim->host))
            streams[bit].due = NEVER;
        else if (!draw_packet(sim, first + (uint32_t)bit))
            return false;
        resting |= (uint64_t)(streams[bit].due > sim->cycle) << bit;
    }
    group->waiting ^= resting;
    group->sending |= starting;

    const struct source *sources = sim->endpoints.sources + first;
    const struct lane_wiring *wiring = network->wiring + sim->endpoints.first_lane + first;
    struct packet_queue *queues = network->queues;
    struct packet *packets = network->packets;
    FOR_EACH_BIT (bit, starting)
        queue_push(&queues[(size_t)wiring[bit].downstream + sources[bit].code - 1], packets,
                   sources[bit].packet);
    return true;
}

NOINLINE void send_flits(flitloom_sim *sim, struct endpoint_group *group, uint32_t first)
{
    uint8_t *slots = delay_line_flits(&sim->network.links);
    size_t vcs = sim->network.config.vcs;
    uint16_t *credits = sim->endpoints.credits + first * vcs;
    struct source *sources = sim->endpoints.sources + first;
    const struct link_targets *targets = sim->network.targets + sim->endpoints.first_lane + first;
    __asm__("" : "+r"(credits), "+r"(sources), "+r"(targets));
    uint64_t sent = group->sending & ~group->paused;
    uint64_t finished = 0;
    FOR_EACH_BIT (bit, sent) {
        if (!source_send(&sources[bit], credits + bit * vcs)) {
            sent ^= UINT64_C(1) << bit;
            continue;
        }
        /* A router finds the tail by counting, so the code needs no mark. */
        slots[targets[bit].flit] = (uint8_t)sources[bit].code;
        finished |= (uint64_t)(sources[bit].left == 0) << bit;
    }
    group->sending &= ~finished;
    /* A host supplies each flit. */
    if (sim->host)
        group->paused |= sent;
}

INLINE bool step_sources(flitloom_sim *sim, struct endpoint_group *group, uint32_t first)
{
    size_t vcs = sim->network.config.vcs;
    uint32_t lane = sim->endpoints.first_lane + first;
    uint16_t *credits = sim->endpoints.credits + first * vcs;
    struct group_codes returned;
    take_codes(&returned, delay_line_credits(&sim->network.links) + lane);
    if (vcs == 1) /* each code is then the number of credits, and the loop is a few vectors */
        for (size_t at = 0; at < GROUP_ENDPOINTS; at++)
            credits[at] = (uint16_t)(credits[at] + (returned.code[at] & 1));
    else
        FOR_EACH_BIT (bit, returned.valid)
            credits[bit * vcs + code_vc(returned.code[bit])]++;

    group->waiting |= ringing_alarms(sim->endpoints.alarms + first, sim->cycle);
    if (group->waiting & ~group->sending && !start_packets(sim, group, first))
        return false;

    send_flits(sim, group, first);
    return true;
}

/* Puts the arrivals into the sinks' buffers, and replaces them with what the sinks hand over. */
INLINE void pass_through_buffers(flitloom_sim *sim, struct endpoint_group *group, uint32_t first,
                                 struct group_codes *flits)
{
    size_t vcs = sim->network.config.vcs;
    struct sink *sinks = sim->endpoints.sinks + first;
    struct sink_vc *sink_vcs = sim->endpoints.sink_vcs + first * vcs;
    const struct packet_queue *queues =
        sim->network.queues + (sim->endpoints.first_lane + first) * vcs;
    FOR_EACH_BIT (bit, flits->valid)
        sink_receive(&sinks[bit], sink_vcs + bit * vcs, flits->code[bit]);
    group->holding |= flits->valid;
    flits->valid = group->holding & ~group->stalled;
    flits->tails = 0;
    memset(flits->code, 0, sizeof flits->code);
    FOR_EACH_BIT (bit, flits->valid) {
        uint32_t code = sink_hand_over(&sinks[bit], sink_vcs + bit * vcs, queues + bit * vcs,
                                       sim->network.packets);
        flits->code[bit] = (uint8_t)code;
        flits->tails |= (uint64_t)(code / CODE_TAIL) << bit;
        group->holding ^= (uint64_t)(sinks[bit].holding == 0) << bit;
    }
}

INLINE void step_sinks(flitloom_sim *sim, struct endpoint_group *group, uint32_t first)
{
    uint8_t *slots = delay_line_flits(&sim->network.links);
    size_t vcs = sim->network.config.vcs;
    uint32_t lane = sim->endpoints.first_lane + first;
    struct group_codes flits;
    take_codes(&flits, slots + lane);
    if (sim->endpoints.sinks)
        pass_through_buffers(sim, group, first, &flits);

    const struct link_targets *targets = sim->network.targets + lane;
    link_send(slots, targets, NULL, 0, flits.code, flits.valid);
    sim->statistics.flits_delivered += count_bits(flits.valid);

    struct packet *packets = sim->network.packets;
    FOR_EACH_BIT (bit, flits.tails) {
        uint32_t packet =
            queue_pop(&sim->network.queues[(lane + bit) * vcs + code_vc(flits.code[bit])], packets);
        statistics_deliver(&sim->statistics, &packets[packet], sim->cycle, first + (uint32_t)bit);
        sim->endpoints.delivered[first + bit] = packet;
        pool_release(&sim->network.pool, packets, packet);
    }
}

/* Sinks go last, so that no record which they free is reused before the probe has read it. */
static bool endpoints_step(flitloom_sim *sim)
{
    for (uint32_t first = 0; first < sim->endpoints.count; first += GROUP_ENDPOINTS)
        if (!step_sources(sim, group_of(sim, first), first))
            return false;
    for (uint32_t first = 0; first < sim->endpoints.count; first += GROUP_ENDPOINTS)
        step_sinks(sim, group_of(sim, first), first);
    return true;
}
