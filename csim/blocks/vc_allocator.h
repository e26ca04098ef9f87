/* Grants output VCs to heads. Twin of flitloom_vc_allocator.sv.
 *
 * Heads are rare beside lanes, so they are listed and served one by one, in short passes that
 * hardly branch on the traffic. */
#pragma once

#include "blocks/input_unit.h"
#include "blocks/output_unit.h"
#include "blocks/round_robin.h"
#include "blocks/route_heads.h"

/* A cycle's requests, and the per-VC arrays from the tile's first lane. */
struct vc_allocator {
    struct vc_request *requests;
    size_t count;
    octet *bids; /* [request][bank] */
    struct packet_queue *queues;
    uint16_t *pointers[2];
    struct packet *packets;
};

/* A VC's place in the round robins. */
INLINE uint32_t vc_number(size_t lane, size_t vc)
{
    return (uint32_t)(lane * MAX_VCS + vc);
}

/* Output VCs count in fours, so that no distance can be NO_BID or NO_BIDS_YET. */
enum { BID_STEP = 4 };

/* The input's round robin over all output VCs, among `vcs` of the port that it asks for. */
INLINE uint32_t input_picks(const struct vc_allocator *allocator, const struct vc_request *request,
                            uint32_t vcs)
{
    uint32_t pointer = allocator->pointers[INPUT][request->in_index];
    return round_robin(vcs, min_u32(pointer - vc_number(request->out_lane, 0), MAX_VCS));
}

/* The least bid for each output VC of a bank; NO_BIDS_YET between rounds. */
INLINE octet *nearest_bids(const struct tile *tile, size_t out_lane, size_t bank)
{
    return (octet *)tile->scratch->nearest + out_lane * tile->banks + bank;
}

/* Lists the heads that wait and are not parked; returns the end of the list. */
INLINE struct vc_request *list_heads(const struct tile *tile, uint64_t vectors)
{
    struct vc_request *next = tile->scratch->requests;
    FOR_EACH_WORD (first, vectors)
        FOR_EACH_BIT (offset, input_unit_asking_lanes(tile, tile->planes + first)) {
            size_t lane = first + offset;
            uint32_t asking = input_unit_asking_vcs(tile, tile->planes + lane);
            do {
                next->in_lane = (uint16_t)lane;
                next->in_vc = (uint8_t)lowest_bit(asking);
                next->in_index = (uint16_t)(lane * tile->vcs + lowest_bit(asking));
                next++;
                __asm__("" : "+r"(next));
            } while (UNLIKELY(asking &= asking - 1));
        }
    return next;
}

/* Cut-through takes only a VC with room for the whole packet. Store-and-forward also waits until
 * all of it is here. */
INLINE void require_whole_packets(const struct tile *tile, const struct vc_allocator *allocator)
{
    bool stores = tile->network->config.flow_control == FLOW_STORE_AND_FORWARD;
    for (struct vc_request *request = allocator->requests;
         request < allocator->requests + allocator->count; request++) {
        uint32_t flits = allocator->packets[request->packet].flits;
        request->allowed &= output_unit_room(tile, tile->planes + request->out_lane, flits);
        if (stores &&
            !input_unit_holds(tile, tile->planes + request->in_lane, request->in_vc, flits))
            request->allowed = 0;
    }
}

/* A bid is the head's distance from the output VC's pointer. iSLIP bids for every free VC that is
 * allowed, separable input-first for one. */
INLINE void place_bids(const struct tile *tile, const struct vc_allocator *allocator,
                       bool input_first)
{
    octet *bids = allocator->bids;
    for (struct vc_request *request = allocator->requests;
         request < allocator->requests + allocator->count; request++) {
        size_t out_lane = request->out_lane;
        uint32_t wanted = request->allowed &= output_unit_free(tile, tile->planes + out_lane);
        if (input_first)
            wanted &= 1U << input_picks(allocator, request, wanted);
        uint16_t number = (uint16_t)(vc_number(request->in_lane, request->in_vc) * BID_STEP);
        FOR_EACH_BANK (bank, tile) {
            octet pointers;
            memcpy(&pointers,
                   allocator->pointers[OUTPUT] + out_lane * tile->vcs + (size_t)bank * BANK_VCS,
                   sizeof pointers);
            size_t bits = tile->banks == 1 ? wanted : wanted >> bank * BANK_VCS & 0xff;
            octet bid = (number - pointers) | *(const octet *)tile->scratch->clear_bits[bits];
            *nearest_bids(tile, out_lane, bank) =
                octet_min(*nearest_bids(tile, out_lane, bank), bid);
            *bids++ = bid;
        }
    }
}

/* Each output VC goes to its nearest bid, and each head accepts one. Serves up to 64 requests,
 * and returns those that won. */
INLINE uint64_t accept_grants(const struct tile *tile, const struct vc_allocator *allocator,
                              size_t first, size_t count)
{
    uint64_t winners = 0;
    for (size_t at = first + count; at-- > first;) {
        struct vc_request *request = &allocator->requests[at];
        uint32_t granted = 0;
        FOR_EACH_BANK (bank, tile)
            granted |= octet_mask((octet)(*nearest_bids(tile, request->out_lane, bank) ==
                                          allocator->bids[at * tile->banks + bank]))
                       << bank * BANK_VCS;
        uint32_t out_vc = input_picks(allocator, request, granted);
        request->next_queue = tile->wiring[request->out_lane].downstream + out_vc;
        request->out_vc = (uint8_t)out_vc;
        winners = 2 * winners + (granted != 0);
    }
    return winners;
}

/* The packet's record moves on at once, since the grants of an output VC already fix the order of
 * the packets in the next buffer. */
INLINE void forward_packet(struct packet_queue *all_queues, const struct vc_allocator *allocator,
                           const struct vc_request *grant)
{
    uint32_t packet = grant->packet;
    struct packet_queue *next_queue = &all_queues[grant->next_queue];
    allocator->queues[grant->in_index].first = allocator->packets[packet].next;
    allocator->packets[packet].hops++;
    queue_push(next_queue, allocator->packets, packet);
}

INLINE void pair_vcs(const struct tile *tile, const struct vc_allocator *allocator,
                     const struct vc_request *grant, bool first_iteration)
{
    size_t in_lane = grant->in_lane;
    size_t in_vc = grant->in_vc;
    size_t in_index = grant->in_index;
    size_t out_lane = grant->out_lane;
    size_t out_vc = grant->out_vc;
    size_t origin = peer_origin(tile, in_lane);
    uint32_t flits = allocator->packets[grant->packet].flits;
    lane_t *in = tile->planes + in_lane;
    lane_t *out = tile->planes + out_lane;
    *plane_of(in, bank_plane(&tile->bank, bank_of(tile, in_vc), tile->granted_plane)) |=
        bank_bit(tile, in_vc);
    *plane_of(out, mask_plane(bank_of(tile, out_vc), MASK_TAKEN)) |= bank_bit(tile, out_vc);
    lane_t *in_planes = plane_of(in, vc_plane(tile->banks, in_vc, 0));
    *plane_of(in_planes, VC_LEFT) = (lane_t)flits;
    *plane_of(in_planes, VC_PEER_PORT + INPUT) = (lane_t)(out_lane - origin);
    *plane_of(in_planes, VC_PEER_CODE + INPUT) = (lane_t)(out_vc + 1);
    lane_t *out_planes = plane_of(out, vc_plane(tile->banks, out_vc, 0));
    *plane_of(out_planes, VC_PEER_PORT + OUTPUT) = (lane_t)(in_lane - origin);
    *plane_of(out_planes, VC_PEER_CODE + OUTPUT) = (lane_t)(in_vc + 1);
    if (first_iteration) {
        allocator->pointers[INPUT][in_index] = (uint16_t)(vc_number(out_lane, out_vc) + 1);
        allocator->pointers[OUTPUT][out_lane * tile->vcs + out_vc] =
            (uint16_t)((vc_number(in_lane, in_vc) + 1) * BID_STEP);
    }
    /* Every port with a bid has a winner, so this clears them all. */
    FOR_EACH_BANK (bank, tile)
        *nearest_bids(tile, out_lane, bank) = (octet){0} + NO_BIDS_YET;
}

INLINE uint64_t losers_among(const struct tile *tile, const struct vc_allocator *allocator,
                             size_t first)
{
    return ~tile->scratch->winners[first / 64] &
           UINT64_MAX >> (64 - min_u64(64, allocator->count - first));
}

INLINE void vc_allocator_iterate(const struct tile *tile, const struct vc_allocator *allocator,
                                 bool first_iteration)
{
    uint64_t *winners = tile->scratch->winners;
    struct packet_queue *all_queues = tile->network->queues;
    if (tile->network->config.vc_allocator.kind == ALLOCATOR_INPUT_FIRST)
        place_bids(tile, allocator, true);
    else
        place_bids(tile, allocator, false);
    for (size_t first = 0; first < allocator->count; first += 64)
        winners[first / 64] =
            accept_grants(tile, allocator, first, min_u64(64, allocator->count - first));
    for (size_t first = 0; first < allocator->count; first += 64) {
        const struct vc_request *requests = allocator->requests + first;
        FOR_EACH_BIT (at, winners[first / 64])
            forward_packet(all_queues, allocator, &requests[at]);
        FOR_EACH_BIT (at, winners[first / 64])
            pair_vcs(tile, allocator, &requests[at], first_iteration);
        if (UNLIKELY(tile->routers->worms))
            FOR_EACH_BIT (at, winners[first / 64])
                input_unit_track(tile, requests[at].in_lane, requests[at].in_vc,
                                 requests[at].packet);
        /* In wormhole mode only a VC that is freed can help a head that found none. */
        if (first_iteration && tile->network->config.flow_control == FLOW_WORMHOLE)
            FOR_EACH_BIT (at, losers_among(tile, allocator, first))
                input_unit_park(tile, requests[at].in_lane, requests[at].in_vc,
                                requests[at].out_lane, !requests[at].allowed);
    }
}

/* Keeps the requests that lost to another. */
INLINE void keep_losers(const struct tile *tile, struct vc_allocator *allocator)
{
    size_t kept = 0;
    for (size_t first = 0; first < allocator->count; first += 64)
        FOR_EACH_BIT (at, losers_among(tile, allocator, first)) {
            allocator->requests[kept] = allocator->requests[first + at];
            kept += allocator->requests[kept].allowed != 0;
        }
    allocator->count = kept;
}

/* Serves the heads that wait in `vectors`. */
INLINE void vc_allocator_step(const struct tile *tile, uint64_t vectors)
{
    const struct network *network = tile->network;
    size_t first_vc = (size_t)tile->first_lane * tile->vcs;
    const struct vc_request *end = list_heads(tile, vectors);
    route_heads(network, tile->first_lane, tile->scratch->requests, end);
    struct vc_allocator allocator = {
        .requests = tile->scratch->requests,
        .count = (size_t)(end - tile->scratch->requests),
        .bids = (octet *)tile->scratch->bids,
        .queues = network->queues + first_vc,
        .pointers = {tile->routers->vc_pointers[INPUT] + first_vc,
                     tile->routers->vc_pointers[OUTPUT] + first_vc},
        .packets = network->packets,
    };
    /* Keeps the compiler from adding first_vc anew at each use. */
    __asm__(""
            : "+r"(allocator.queues), "+r"(allocator.pointers[INPUT]),
              "+r"(allocator.pointers[OUTPUT]));
    if (network->config.flow_control != FLOW_WORMHOLE)
        require_whole_packets(tile, &allocator);
    vc_allocator_iterate(tile, &allocator, true);
    for (uint32_t left = network->config.vc_allocator.iterations - 1; left && allocator.count;
         left--) {
        keep_losers(tile, &allocator);
        vc_allocator_iterate(tile, &allocator, false);
    }
}
