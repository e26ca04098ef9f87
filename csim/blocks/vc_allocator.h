/* Grants output VCs to heads. Twin of flitloom_vc_allocator.sv.
 *
 * Heads are rare beside lanes, so they are listed and served one by one, in passes that do not
 * branch on the traffic. A VC's number in the round robins is its port * MAX_VCS + its index. */
#pragma once

#include "blocks/input_unit.h"
#include "blocks/output_unit.h"
#include "blocks/round_robin.h"
#include "blocks/route.h"

/* The per-VC arrays, from the tile's first lane. */
struct vc_allocator {
    const struct lane_wiring *wiring;
    struct packet_queue *queues;
    uint16_t *pointers[2];
    struct packet *packets;
};

INLINE uint32_t vc_number(uint32_t lane, uint32_t vc)
{
    return lane * MAX_VCS + vc;
}

/* The input's round robin over all output VCs, among `vcs` of the port that it asks for. */
INLINE uint32_t input_picks(const struct tile *tile, const struct vc_allocator *allocator,
                            const struct vc_request *request, uint32_t vcs)
{
    uint32_t pointer = allocator->pointers[INPUT][request->in_lane * tile->vcs + request->in_vc] -
                       vc_number(request->out_lane, 0);
    return round_robin(vcs, select_u32(pointer < MAX_VCS, pointer, 0));
}

/* How far the request is from the pointer of each output VC in a bank. */
INLINE octet distances(const struct tile *tile, const struct vc_allocator *allocator,
                       const struct vc_request *request, uint32_t bank)
{
    typedef uint16_t wrapping __attribute__((vector_size(sizeof(octet))));
    wrapping pointers;
    memcpy(&pointers, allocator->pointers[OUTPUT] + request->out_lane * tile->vcs + bank * BANK_VCS,
           sizeof pointers);
    return (octet)(((uint16_t)vc_number(request->in_lane, request->in_vc) - pointers) & INT16_MAX);
}

/* The least distance among the bids for each output VC of a bank; INT16_MAX between rounds. */
INLINE octet *nearest_bids(const struct tile *tile, const struct vc_request *request, uint32_t bank)
{
    return (octet *)tile->scratch->nearest + request->out_lane * tile->banks + bank;
}

/* iSLIP bids for every allowed VC, separable input-first for one. */
INLINE void place_bids(const struct tile *tile, const struct vc_allocator *allocator,
                       struct vc_request *request, bool input_first)
{
    const octet bits = {1, 2, 4, 8, 16, 32, 64, 128};
    request->bids = request->allowed;
    if (input_first)
        request->bids &=
            1U << input_picks(tile, allocator, request, request->allowed | (request->allowed == 0));
    FOR_EACH_BANK (bank, tile) {
        octet unwanted = ((int16_t)(request->bids >> bank * BANK_VCS) & bits) == 0;
        octet *nearest = nearest_bids(tile, request, bank);
        *nearest =
            octet_min(*nearest, distances(tile, allocator, request, bank) | (unwanted & INT16_MAX));
    }
}

/* Cut-through takes only a VC with room for the whole packet. Store-and-forward also waits until
 * all of it is here. */
INLINE uint32_t whole_packet_vcs(const struct tile *tile, const struct vc_request *request,
                                 uint32_t flits)
{
    lane_t *fill =
        plane_of(tile_lane(tile, request->in_lane),
                 bank_plane(&tile->bank, bank_of(tile, request->in_vc), tile->bank.fill));
    if (tile->network->config.flow_control == FLOW_STORE_AND_FORWARD &&
        !(counter_at_least(fill, tile->bank.counter_bits, flits) & bank_bit(tile, request->in_vc)))
        return 0;
    return output_unit_room(tile, tile_lane(tile, request->out_lane), flits);
}

/* Takes the lowest waiting VC of a lane; says whether the lane has more. */
INLINE bool next_waiting_vc(const struct tile *tile, uint32_t lane, uint32_t *vc)
{
    uint32_t waiting = 0;
    FOR_EACH_BANK (bank, tile)
        waiting |= (uint32_t)wires(tile->scratch->waiting_vcs[bank])[lane] << bank * BANK_VCS;
    *vc = lowest_bit(waiting);
    waiting &= waiting - 1;
    FOR_EACH_BANK (bank, tile)
        wires(tile->scratch->waiting_vcs[bank])[lane] = (uint8_t)(waiting >> bank * BANK_VCS);
    return waiting != 0;
}

/* Routes every waiting head of the listed lanes, and bids for those with a free VC. Returns how
 * many did. A head that waits is routed anew each cycle. */
INLINE uint32_t gather_requests(const struct tile *tile, const struct vc_allocator *allocator,
                                uint32_t waiter_count, bool input_first)
{
    const struct route_config *routes = &tile->network->route;
    bool whole_packets = tile->network->config.flow_control != FLOW_WORMHOLE;
    uint16_t *waiters = tile->scratch->waiters;
    struct vc_request *next = tile->scratch->requests;
    for (uint32_t i = 0; i < waiter_count; i++) {
        uint32_t lane = waiters[i];
        uint32_t vc;
        waiters[waiter_count] = (uint16_t)lane;
        waiter_count += next_waiting_vc(tile, lane, &vc);

        const struct lane_wiring *wiring = &allocator->wiring[lane];
        const struct packet *packet =
            &allocator->packets[allocator->queues[lane * tile->vcs + vc].first];
        struct route_answer answer =
            route(routes, (struct route_query){wiring->position, wiring->port, vc, packet->address,
                                               packet->choice});
        struct vc_request request = {.in_lane = (uint16_t)lane,
                                     .in_vc = (uint16_t)vc,
                                     .out_lane = (uint16_t)(lane - wiring->port + answer.port)};
        request.allowed = routes->class_vcs[answer.vc_class] &
                          output_unit_free(tile, tile_lane(tile, request.out_lane));
        if (whole_packets)
            request.allowed &= whole_packet_vcs(tile, &request, packet->flits);
        place_bids(tile, allocator, &request, input_first);
        *next = request;
        next += request.allowed != 0;
    }
    return (uint32_t)(next - tile->scratch->requests);
}

/* Each output VC goes to its nearest bid, and each head accepts one. Lists the winners and
 * returns how many; the losers keep their `allowed`. */
INLINE uint32_t accept_grants(const struct tile *tile, const struct vc_allocator *allocator,
                              uint32_t count)
{
    struct vc_request *next = tile->scratch->winners;
    for (struct vc_request *request = tile->scratch->requests; count; count--, request++) {
        uint32_t granted = 0;
        FOR_EACH_BANK (bank, tile)
            granted |= octet_mask(*nearest_bids(tile, request, bank) ==
                                  distances(tile, allocator, request, bank))
                       << bank * BANK_VCS;
        granted &= request->bids;
        *next = *request;
        next->out_vc = (uint16_t)input_picks(tile, allocator, request, granted | (granted == 0));
        next += granted != 0;
        request->allowed = select_u32(granted, 0, request->allowed);
    }
    return (uint32_t)(next - tile->scratch->winners);
}

INLINE void pair_vcs(const struct tile *tile, lane_t *at, enum side side, uint32_t vc,
                     uint32_t peer_lane, uint32_t peer_vc)
{
    *plane_of(at, vc_plane(tile->banks, vc, VC_PEER_PORT + side)) =
        (lane_t)peer_number(tile, peer_lane);
    *plane_of(at, vc_plane(tile->banks, vc, VC_PEER_CODE + side)) = (lane_t)(peer_vc + 1);
}

/* Pairs the winners' VCs. A packet's record moves on at once, since the grants of an output VC
 * already fix the order of the packets in the next buffer. */
INLINE void commit_grants(const struct tile *tile, const struct vc_allocator *allocator,
                          uint32_t count, bool first_iteration)
{
    uint32_t granted_plane = tile->bank.granted + tile->routers->granted_slot;
    struct packet_queue *all_queues = tile->network->queues;
    bool tracks_worms = tile->routers->worms != NULL;
    for (const struct vc_request *winner = tile->scratch->winners; count; count--, winner++) {
        const struct vc_request grant = *winner;
        uint32_t in_index = grant.in_lane * tile->vcs + grant.in_vc;
        /* Every port with a bid has a winner, so this clears them all. */
        FOR_EACH_BANK (bank, tile)
            *nearest_bids(tile, &grant, bank) = (octet){0} + INT16_MAX;
        if (first_iteration) {
            allocator->pointers[INPUT][in_index] =
                (uint16_t)(vc_number(grant.out_lane, grant.out_vc) + 1);
            allocator->pointers[OUTPUT][grant.out_lane * tile->vcs + grant.out_vc] =
                (uint16_t)(vc_number(grant.in_lane, grant.in_vc) + 1);
        }

        uint32_t packet = queue_pop(&allocator->queues[in_index], allocator->packets);
        size_t downstream = allocator->wiring[grant.out_lane].downstream;
        queue_push(&all_queues[downstream * tile->vcs + grant.out_vc], allocator->packets, packet);
        allocator->packets[packet].hops++;
        uint32_t flits = allocator->packets[packet].flits;

        lane_t *in = tile_lane(tile, grant.in_lane);
        lane_t *out = tile_lane(tile, grant.out_lane);
        pair_vcs(tile, in, INPUT, grant.in_vc, grant.out_lane, grant.out_vc);
        pair_vcs(tile, out, OUTPUT, grant.out_vc, grant.in_lane, grant.in_vc);
        *plane_of(in, bank_plane(&tile->bank, bank_of(tile, grant.in_vc), granted_plane)) |=
            bank_bit(tile, grant.in_vc);
        *plane_of(out, mask_plane(bank_of(tile, grant.out_vc), MASK_TAKEN)) |=
            bank_bit(tile, grant.out_vc);
        *plane_of(in, vc_plane(tile->banks, grant.in_vc, VC_LEFT)) = (lane_t)flits;
        if (UNLIKELY(tracks_worms)) {
            *input_unit_worm(tile, grant.in_lane, grant.in_vc) = (struct worm){packet, 0};
            input_unit_set_left(tile, in, grant.in_vc, flits, 0);
        }
    }
}

/* The losers bid again for what is still free; returns how many can. */
INLINE uint32_t renew_requests(const struct tile *tile, const struct vc_allocator *allocator,
                               uint32_t count, bool input_first)
{
    struct vc_request *next = tile->scratch->requests;
    for (uint32_t i = 0; i < count; i++) {
        struct vc_request request = tile->scratch->requests[i];
        request.allowed &= output_unit_free(tile, tile_lane(tile, request.out_lane));
        if (request.allowed) {
            place_bids(tile, allocator, &request, input_first);
            *next++ = request;
        }
    }
    return (uint32_t)(next - tile->scratch->requests);
}

/* Serves the heads in the first `waiter_count` lanes of scratch->waiters. */
INLINE void vc_allocator_step(const struct tile *tile, uint32_t waiter_count)
{
    const struct network *network = tile->network;
    size_t first_vc = (size_t)tile->first_lane * tile->vcs;
    const struct vc_allocator allocator = {
        .wiring = network->wiring + tile->first_lane,
        .queues = network->queues + first_vc,
        .pointers = {tile->routers->vc_pointers[INPUT] + first_vc,
                     tile->routers->vc_pointers[OUTPUT] + first_vc},
        .packets = network->packets,
    };
    struct allocator_config config = network->config.vc_allocator;
    bool input_first = config.kind == ALLOCATOR_INPUT_FIRST;
    uint32_t count = gather_requests(tile, &allocator, waiter_count, input_first);
    commit_grants(tile, &allocator, accept_grants(tile, &allocator, count), true);
    for (uint32_t iteration = 1; iteration < config.iterations && count; iteration++) {
        count = renew_requests(tile, &allocator, count, input_first);
        commit_grants(tile, &allocator, accept_grants(tile, &allocator, count), false);
    }
}
