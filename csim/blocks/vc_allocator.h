/* Grants output VCs to heads. Twin of flitloom_vc_allocator.sv.
 *
 * Heads are rare beside lanes, so they are listed and served one by one, in passes that hardly
 * branch on the traffic. */
#pragma once

#include "blocks/input_unit.h"
#include "blocks/output_unit.h"
#include "blocks/round_robin.h"
#include "blocks/route.h"

/* The per-VC arrays, from the tile's first lane. */
struct vc_allocator {
    struct packet_queue *queues;
    uint16_t *pointers[2];
    struct packet *packets;
};

INLINE struct vc_allocator vc_allocator_open(const struct tile *tile)
{
    size_t first_vc = (size_t)tile->first_lane * tile->vcs;
    return (struct vc_allocator){
        .queues = tile->network->queues + first_vc,
        .pointers = {tile->routers->vc_pointers[INPUT] + first_vc, tile->routers->vc_pointers[OUTPUT] + first_vc},
        .packets = tile->network->packets,
    };
}

/* A VC's place in the round robins. */
INLINE uint32_t vc_number(size_t lane, size_t vc)
{
    return (uint32_t)(lane * MAX_VCS + vc);
}

/* Output VCs count in fours, so that no distance can be NO_BID or NO_BIDS_YET. */
enum { BID_STEP = 4 };

/* The input's round robin over all output VCs, among `vcs` of the port that it asks for. */
INLINE uint32_t input_picks(uint32_t pointer, size_t out_lane, uint32_t vcs)
{
    return round_robin(vcs, min_u32(pointer - vc_number(out_lane, 0), MAX_VCS));
}

/* The least bid for each output VC of a bank; NO_BIDS_YET between rounds. */
INLINE octet *nearest_bids(const struct tile *tile, size_t out_lane, size_t bank)
{
    return (octet *)tile->scratch->nearest + out_lane * tile->banks + bank;
}

/* A bid is the head's distance from the output VC's pointer. iSLIP bids for every allowed VC,
 * separable input-first for one. */
INLINE void place_bids(const struct tile *tile, const struct vc_allocator *allocator,
                       struct vc_request request, octet *bids, bool input_first)
{
    uint32_t wanted = request.allowed;
    if (input_first)
        wanted &= 1U << input_picks(allocator->pointers[INPUT][(size_t)request.in_lane * tile->vcs + request.in_vc],
                                    request.out_lane, wanted | (wanted == 0));
    FOR_EACH_BANK (bank, tile) {
        octet pointers;
        memcpy(&pointers, allocator->pointers[OUTPUT] + (size_t)request.out_lane * tile->vcs + (size_t)bank * BANK_VCS, sizeof pointers);
        octet bid = (uint16_t)(vc_number(request.in_lane, request.in_vc) * BID_STEP) - pointers;
        bid |= *(const octet *)tile->scratch->clear_bits[tile->banks == 1 ? wanted : wanted >> bank * BANK_VCS & 0xff];
        octet *nearest = nearest_bids(tile, request.out_lane, bank);
        *nearest = octet_min(*nearest, bid);
        bids[bank] = bid;
    }
}

/* Cut-through takes only a VC with room for the whole packet. Store-and-forward also waits until
 * all of it is here. */
INLINE uint32_t whole_packet_vcs(const struct tile *tile, struct vc_request request, uint32_t flits)
{
    lane_t *fill = plane_of(tile->planes + request.in_lane, bank_plane(&tile->bank, bank_of(tile, request.in_vc), tile->bank.fill));
    if (tile->network->config.flow_control == FLOW_STORE_AND_FORWARD &&
        !(counter_at_least(fill, tile->bank.counter_bits, flits) & bank_bit(tile, request.in_vc)))
        return 0;
    return output_unit_room(tile, tile->planes + request.out_lane, flits);
}

/* Takes the lowest waiting VC of a lane; says whether the lane has more. */
INLINE bool next_waiting_vc(const struct tile *tile, size_t lane, uint32_t *vc)
{
    uint32_t waiting = 0;
    FOR_EACH_BANK (bank, tile)
        waiting |= (uint32_t)wires(tile->scratch->waiting_vcs[bank])[lane] << bank * BANK_VCS;
    *vc = (uint32_t)__builtin_ctz(waiting);
    waiting &= waiting - 1;
    FOR_EACH_BANK (bank, tile)
        wires(tile->scratch->waiting_vcs[bank])[lane] = (uint8_t)(waiting >> bank * BANK_VCS);
    return waiting != 0;
}

/* Routes every waiting head of the lanes in scratch->waiters, and bids for those with a free VC.
 * Returns how many did. A head that waits is routed anew each cycle. `plain` promises wormhole
 * flow control and iSLIP. */
INLINE size_t gather_requests(const struct tile *tile, uint16_t *waiters_end, enum route_unit unit, bool plain)
{
    const struct vc_allocator allocator = vc_allocator_open(tile);
    const struct route_config *routes = &tile->network->route;
    const struct router_config *config = &tile->network->config;
    struct router_scratch *scratch = tile->scratch;
    size_t count = 0;
    for (const uint16_t *waiter = scratch->waiters; waiter < waiters_end; waiter++) {
        size_t lane = *waiter;
        struct vc_request request = {.in_lane = (uint16_t)lane};
        *waiters_end = (uint16_t)lane;
        waiters_end += next_waiting_vc(tile, lane, &request.in_vc);

        const struct lane_wiring *wiring = &tile->wiring[lane];
        const struct packet *packet = &allocator.packets[allocator.queues[lane * tile->vcs + request.in_vc].first];
        struct route_answer answer = route_by(unit, routes,
            (struct route_query){wiring->position, (uint32_t)lane - wiring->first_lane, request.in_vc, packet->address, packet->choice});
        request.out_lane = (uint16_t)(wiring->first_lane + answer.port);
        request.allowed = routes->class_vcs[answer.vc_class] & output_unit_free(tile, tile->planes + request.out_lane);
        if (!plain && config->flow_control != FLOW_WORMHOLE)
            request.allowed &= whole_packet_vcs(tile, request, packet->flits);
        place_bids(tile, &allocator, request, (octet *)scratch->bids + count * tile->banks,
                   !plain && config->vc_allocator.kind == ALLOCATOR_INPUT_FIRST);
        scratch->requests[count].in_lane = request.in_lane;
        scratch->requests[count].out_lane = request.out_lane;
        scratch->requests[count].in_vc = request.in_vc;
        scratch->requests[count].allowed = request.allowed;
        count += request.allowed != 0;
    }
    return count;
}

/* Pairs the two VCs. The packet's record moves on at once, since the grants of an output VC
 * already fix the order of the packets in the next buffer. */
INLINE void grant_vc(const struct tile *tile, const struct vc_allocator *allocator, size_t in_lane, size_t in_vc,
                     size_t out_lane, size_t out_vc)
{
    const struct lane_wiring *wiring = &tile->wiring[out_lane];
    uint32_t packet = queue_pop(&allocator->queues[in_lane * tile->vcs + in_vc], allocator->packets);
    queue_push(&tile->network->queues[wiring->downstream + out_vc], allocator->packets, packet);
    allocator->packets[packet].hops++;
    uint32_t flits = allocator->packets[packet].flits;
    size_t origin = wiring->origin;

    lane_t *in = tile->planes + in_lane;
    lane_t *out = tile->planes + out_lane;
    lane_t *in_planes = plane_of(in, vc_plane(tile->banks, in_vc, 0));
    lane_t *out_planes = plane_of(out, vc_plane(tile->banks, out_vc, 0));
    *plane_of(in_planes, VC_PEER_PORT + INPUT) = (lane_t)(out_lane - origin);
    *plane_of(in_planes, VC_PEER_CODE + INPUT) = (lane_t)(out_vc + 1);
    *plane_of(in_planes, VC_LEFT) = (lane_t)flits;
    *plane_of(out_planes, VC_PEER_PORT + OUTPUT) = (lane_t)(in_lane - origin);
    *plane_of(out_planes, VC_PEER_CODE + OUTPUT) = (lane_t)(in_vc + 1);
    *plane_of(in, bank_plane(&tile->bank, bank_of(tile, in_vc), tile->granted_plane)) |= bank_bit(tile, in_vc);
    *plane_of(out, mask_plane(bank_of(tile, out_vc), MASK_TAKEN)) |= bank_bit(tile, out_vc);
    if (UNLIKELY(tile->routers->worms)) {
        *input_unit_worm(tile, in_lane, in_vc) = (struct worm){packet, 0};
        input_unit_set_left(tile, in, in_vc, flits, 0);
    }
}

/* Each output VC goes to its nearest bid, and each head accepts one. Moves the losers to the
 * front of the requests, and returns how many they are. */
INLINE size_t settle_requests(const struct tile *tile, size_t count, bool first_iteration)
{
    const struct vc_allocator allocator = vc_allocator_open(tile);
    struct vc_request *requests = tile->scratch->requests;
    const octet *bids = (const octet *)tile->scratch->bids;
    size_t losers = 0;
    for (const struct vc_request *request = requests; request < requests + count; request++, bids += tile->banks) {
        size_t in_lane = request->in_lane;
        size_t out_lane = request->out_lane;
        size_t in_vc = request->in_vc;
        uint32_t granted = 0;
        FOR_EACH_BANK (bank, tile) {
            /* A bid is unique, so only its bidder can match it, and may clear it for next time. */
            octet *nearest = nearest_bids(tile, out_lane, bank);
            octet won = (octet)(*nearest == bids[bank]);
            *nearest = octet_min(*nearest | won, (octet){0} + NO_BIDS_YET);
            granted |= octet_mask(won) << bank * BANK_VCS;
        }
        if (UNLIKELY(!granted)) {
            requests[losers++] = *request;
            continue;
        }
        uint16_t *pointer = &allocator.pointers[INPUT][in_lane * tile->vcs + in_vc];
        size_t out_vc = input_picks(*pointer, out_lane, granted);
        if (first_iteration) {
            *pointer = (uint16_t)(vc_number(out_lane, out_vc) + 1);
            allocator.pointers[OUTPUT][out_lane * tile->vcs + out_vc] = (uint16_t)((vc_number(in_lane, in_vc) + 1) * BID_STEP);
        }
        grant_vc(tile, &allocator, in_lane, in_vc, out_lane, out_vc);
    }
    return losers;
}

/* The losers bid again for what is still free; returns how many can. */
INLINE size_t renew_requests(const struct tile *tile, size_t losers)
{
    const struct vc_allocator allocator = vc_allocator_open(tile);
    size_t count = 0;
    for (size_t at = 0; at < losers; at++) {
        struct vc_request request = tile->scratch->requests[at];
        request.allowed &= output_unit_free(tile, tile->planes + request.out_lane);
        place_bids(tile, &allocator, request, (octet *)tile->scratch->bids + count * tile->banks,
                   tile->network->config.vc_allocator.kind == ALLOCATOR_INPUT_FIRST);
        tile->scratch->requests[count] = request;
        count += request.allowed != 0;
    }
    return count;
}

/* Each loop gets a function, and so the registers, to itself. */
#define GATHER_FOR(unit)                                                                           \
    NOINLINE size_t gather_for_##unit(struct routers *routers, const struct router_tile *state, uint16_t *waiters_end) \
    {                                                                                              \
        const struct tile tile = tile_open(routers, state, 0, 1, false);                           \
        return gather_requests(&tile, waiters_end, unit, true);                                    \
    }
#define GATHER_ROW(unit) [unit] = gather_for_##unit,
ROUTE_UNITS(GATHER_FOR)

NOINLINE size_t gather_in_one_bank(struct routers *routers, const struct router_tile *state, uint16_t *waiters_end)
{
    const struct tile tile = tile_open(routers, state, 0, 1, false);
    return gather_requests(&tile, waiters_end, tile.network->route.unit, false);
}

NOINLINE size_t settle_in_one_bank(struct routers *routers, const struct router_tile *state, size_t count)
{
    const struct tile tile = tile_open(routers, state, 0, 1, false);
    return settle_requests(&tile, count, true);
}

/* Serves the heads of the lanes in scratch->waiters. */
INLINE void vc_allocator_step(const struct tile *tile, const struct router_tile *state, uint16_t *waiters_end)
{
    static size_t (*const gather_plain[])(struct routers *, const struct router_tile *, uint16_t *) = {ROUTE_UNITS(GATHER_ROW)};
    const struct router_config *config = &tile->network->config;
    enum route_unit unit = tile->network->route.unit;
    size_t losers;
    if (tile->banks == 1) {
        bool plain = config->flow_control == FLOW_WORMHOLE && config->vc_allocator.kind == ALLOCATOR_ISLIP;
        size_t count = (plain ? gather_plain[unit] : gather_in_one_bank)(tile->routers, state, waiters_end);
        losers = settle_in_one_bank(tile->routers, state, count);
    } else {
        losers = settle_requests(tile, gather_requests(tile, waiters_end, unit, false), true);
    }
    for (uint32_t left = config->vc_allocator.iterations - 1; left && losers; left--)
        losers = settle_requests(tile, renew_requests(tile, losers), false);
}
