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
    struct vc_allocator allocator = {
        .queues = tile->network->queues + first_vc,
        .pointers = {tile->routers->vc_pointers[INPUT] + first_vc, tile->routers->vc_pointers[OUTPUT] + first_vc},
        .packets = tile->network->packets,
    };
    /* Keeps the compiler from adding first_vc anew at each use. */
    __asm__("" : "+r"(allocator.queues), "+r"(allocator.pointers[INPUT]), "+r"(allocator.pointers[OUTPUT]));
    return allocator;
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
INLINE void make_bids(const struct tile *tile, const struct vc_allocator *allocator, size_t in_lane, size_t in_vc,
                      size_t out_lane, uint32_t wanted, octet *bids, bool input_first)
{
    if (input_first)
        wanted &= 1U << input_picks(allocator->pointers[INPUT][in_lane * tile->vcs + in_vc], out_lane, wanted);
    FOR_EACH_BANK (bank, tile) {
        octet pointers;
        memcpy(&pointers, allocator->pointers[OUTPUT] + out_lane * tile->vcs + (size_t)bank * BANK_VCS, sizeof pointers);
        bids[bank] = ((uint16_t)(vc_number(in_lane, in_vc) * BID_STEP) - pointers) |
            *(const octet *)tile->scratch->clear_bits[tile->banks == 1 ? wanted : wanted >> bank * BANK_VCS & 0xff];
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

/* The VCs of a lane whose heads ask in this cycle. */
INLINE uint32_t asking_vcs(const struct tile *tile, lane_t *at)
{
    uint32_t asking = 0;
    FOR_EACH_BANK (bank, tile)
        asking |= (uint32_t)(*plane_of(at, mask_plane(bank, MASK_WAITING)) ^ *plane_of(at, mask_plane(bank, MASK_PARKED))) << bank * BANK_VCS;
    return asking;
}

/* Which of WORD_LANES lanes have any. */
INLINE uint64_t asking_lanes(const struct tile *tile, lane_t *at)
{
    uint64_t quiet = 0;
#pragma GCC unroll 8
    for (size_t lane = 0; lane < WORD_LANES; lane += LANES) {
        lanes none = ~(lanes){0};
        FOR_EACH_BANK (bank, tile)
            none &= lanes_equal(plane_load(at + lane, mask_plane(bank, MASK_WAITING)), plane_load(at + lane, mask_plane(bank, MASK_PARKED)));
        quiet |= (uint64_t)lanes_mask(none) << lane;
    }
    return ~quiet;
}

/* Routes a head and makes its bids. `plain` promises wormhole flow control and iSLIP. */
INLINE void make_request(const struct tile *tile, const struct vc_allocator *allocator, size_t lane, size_t vc,
                         enum route_unit unit, bool plain, struct vc_request *request, octet *bids)
{
    const struct route_config *routes = &tile->network->route;
    const struct router_config *config = &tile->network->config;
    const struct lane_wiring *wiring = &tile->wiring[lane];
    request->in_lane = (uint16_t)lane;
    request->in_vc = (uint16_t)vc;
    request->packet = allocator->queues[lane * tile->vcs + vc].first;
    const struct packet *packet = &allocator->packets[request->packet];
    struct route_answer answer = route_by(unit, routes,
        (struct route_query){wiring->position, (uint32_t)lane - wiring->first_lane, (uint32_t)vc, packet->address, packet->choice});
    size_t out_lane = wiring->first_lane + answer.port;
    request->out_lane = (uint16_t)out_lane;
    request->allowed = routes->class_vcs[answer.vc_class] & output_unit_free(tile, tile->planes + out_lane);
    if (!plain && config->flow_control != FLOW_WORMHOLE)
        request->allowed &= whole_packet_vcs(tile, *request, packet->flits);
    make_bids(tile, allocator, lane, vc, out_lane, request->allowed, bids, !plain && config->vc_allocator.kind == ALLOCATOR_INPUT_FIRST);
}

/* Returns how many heads ask. One that waits is routed anew each time. */
INLINE size_t gather_requests(const struct tile *tile, uint64_t vectors, enum route_unit unit, bool plain)
{
    const struct vc_allocator allocator = vc_allocator_open(tile);
    struct vc_request *next = tile->scratch->requests;
    octet *bids = (octet *)tile->scratch->bids;
    FOR_EACH_WORD (first, vectors)
        FOR_EACH_BIT (offset, asking_lanes(tile, tile->planes + first)) {
            uint32_t asking = asking_vcs(tile, tile->planes + first + offset);
            do {
                make_request(tile, &allocator, first + offset, lowest_bit(asking), unit, plain, next++, bids);
                bids += tile->banks;
            } while (UNLIKELY(asking &= asking - 1));
        }
    return (size_t)(next - tile->scratch->requests);
}

INLINE void find_nearest_bids(const struct tile *tile, size_t count)
{
    const octet *bids = (const octet *)tile->scratch->bids;
    for (size_t at = 0; at < count; at++)
        FOR_EACH_BANK (bank, tile) {
            octet *nearest = nearest_bids(tile, tile->scratch->requests[at].out_lane, bank);
            *nearest = octet_min(*nearest, *bids++);
        }
}

/* Each output VC goes to its nearest bid, and each head accepts one. Serves up to 64 requests,
 * and returns those that won. */
INLINE uint64_t accept_grants(const struct tile *tile, const struct vc_allocator *allocator, size_t first, size_t count)
{
    uint64_t winners = 0;
    for (size_t at = first + count; at-- > first;) {
        struct vc_request *request = &tile->scratch->requests[at];
        const octet *bids = (const octet *)tile->scratch->bids + at * tile->banks;
        uint32_t granted = 0;
        FOR_EACH_BANK (bank, tile)
            granted |= octet_mask((octet)(*nearest_bids(tile, request->out_lane, bank) == bids[bank])) << bank * BANK_VCS;
        uint32_t pointer = allocator->pointers[INPUT][(size_t)request->in_lane * tile->vcs + request->in_vc];
        request->out_vc = (uint16_t)input_picks(pointer, request->out_lane, granted);
        winners = 2 * winners + (granted != 0);
    }
    return winners;
}

/* The packet's record moves on at once, since the grants of an output VC already fix the order of
 * the packets in the next buffer. */
INLINE void forward_packet(const struct tile *tile, const struct vc_allocator *allocator, const struct vc_request *grant)
{
    struct packet *packet = &allocator->packets[grant->packet];
    allocator->queues[(size_t)grant->in_lane * tile->vcs + grant->in_vc].first = packet->next;
    packet->hops++;
    queue_push(&tile->network->queues[(size_t)tile->wiring[grant->out_lane].downstream + grant->out_vc], allocator->packets, grant->packet);
}

INLINE void pair_vcs(const struct tile *tile, const struct vc_allocator *allocator, const struct vc_request *grant, bool first_iteration)
{
    size_t in_lane = grant->in_lane;
    size_t in_vc = grant->in_vc;
    size_t out_lane = grant->out_lane;
    size_t out_vc = grant->out_vc;
    size_t origin = tile->wiring[out_lane].origin;
    uint32_t flits = allocator->packets[grant->packet].flits;
    lane_t *in = tile->planes + in_lane;
    lane_t *out = tile->planes + out_lane;
    lane_t *granted = plane_of(in, bank_plane(&tile->bank, bank_of(tile, in_vc), tile->granted_plane));
    *granted |= bank_bit(tile, in_vc);
    *plane_of(out, mask_plane(bank_of(tile, out_vc), MASK_TAKEN)) |= bank_bit(tile, out_vc);
    lane_t *in_planes = plane_of(in, vc_plane(tile->banks, in_vc, 0));
    lane_t *out_planes = plane_of(out, vc_plane(tile->banks, out_vc, 0));
    *plane_of(in_planes, VC_PEER_PORT + INPUT) = (lane_t)(out_lane - origin);
    *plane_of(in_planes, VC_PEER_CODE + INPUT) = (lane_t)(out_vc + 1);
    *plane_of(in_planes, VC_LEFT) = (lane_t)flits;
    *plane_of(out_planes, VC_PEER_PORT + OUTPUT) = (lane_t)(in_lane - origin);
    *plane_of(out_planes, VC_PEER_CODE + OUTPUT) = (lane_t)(in_vc + 1);
    if (first_iteration) {
        allocator->pointers[INPUT][in_lane * tile->vcs + in_vc] = (uint16_t)(vc_number(out_lane, out_vc) + 1);
        allocator->pointers[OUTPUT][out_lane * tile->vcs + out_vc] = (uint16_t)((vc_number(in_lane, in_vc) + 1) * BID_STEP);
    }
    /* Every port with a bid has a winner, so this clears them all. */
    FOR_EACH_BANK (bank, tile)
        *nearest_bids(tile, out_lane, bank) = (octet){0} + NO_BIDS_YET;
}

/* In wormhole mode only a VC that is freed can help a head that found none. */
INLINE void park_if_blocked(const struct tile *tile, const struct vc_request *request)
{
    lane_t *in = tile->planes + request->in_lane;
    *plane_of(in, vc_plane(tile->banks, request->in_vc, VC_PEER_PORT + INPUT)) = (lane_t)(request->out_lane - tile->wiring[request->in_lane].origin);
    *plane_of(in, mask_plane(bank_of(tile, request->in_vc), MASK_PARKED)) |= (lane_t)(bank_bit(tile, request->in_vc) * (request->allowed == 0));
}

INLINE void track_worm(const struct tile *tile, const struct vc_request *grant)
{
    *input_unit_worm(tile, grant->in_lane, grant->in_vc) = (struct worm){grant->packet, 0};
    input_unit_set_left(tile, tile->planes + grant->in_lane, grant->in_vc, tile->network->packets[grant->packet].flits, 0);
}

INLINE void settle_requests(const struct tile *tile, size_t count, bool first_iteration)
{
    const struct vc_allocator allocator = vc_allocator_open(tile);
    uint64_t *winners = tile->scratch->winners;
    find_nearest_bids(tile, count);
    for (size_t first = 0; first < count; first += 64)
        winners[first / 64] = accept_grants(tile, &allocator, first, min_u64(64, count - first));
    for (size_t first = 0; first < count; first += 64) {
        const struct vc_request *requests = tile->scratch->requests + first;
        FOR_EACH_BIT (at, winners[first / 64])
            forward_packet(tile, &allocator, &requests[at]);
        FOR_EACH_BIT (at, winners[first / 64])
            pair_vcs(tile, &allocator, &requests[at], first_iteration);
        if (first_iteration && tile->network->config.flow_control == FLOW_WORMHOLE)
            FOR_EACH_BIT (at, ~winners[first / 64] & UINT64_MAX >> (64 - min_u64(64, count - first)))
                park_if_blocked(tile, &requests[at]);
        if (UNLIKELY(tile->routers->worms))
            FOR_EACH_BIT (at, winners[first / 64])
                track_worm(tile, &requests[at]);
    }
}

/* The losers bid again for what is still free; returns how many can. */
INLINE size_t renew_requests(const struct tile *tile, size_t old_count)
{
    const struct vc_allocator allocator = vc_allocator_open(tile);
    struct router_scratch *scratch = tile->scratch;
    size_t count = 0;
    for (size_t at = 0; at < old_count; at++) {
        if (scratch->winners[at / 64] >> at % 64 & 1)
            continue;
        struct vc_request request = scratch->requests[at];
        request.allowed &= output_unit_free(tile, tile->planes + request.out_lane);
        make_bids(tile, &allocator, request.in_lane, request.in_vc, request.out_lane, request.allowed, (octet *)scratch->bids + count * tile->banks,
                   tile->network->config.vc_allocator.kind == ALLOCATOR_INPUT_FIRST);
        scratch->requests[count] = request;
        count += request.allowed != 0;
    }
    return count;
}

/* Each loop gets a function, and so the registers, to itself. */
#define GATHER_FOR(unit)                                                                           \
    NOINLINE size_t gather_for_##unit(struct routers *routers, const struct router_tile *state, uint64_t vectors) \
    {                                                                                              \
        const struct tile tile = tile_open(routers, state, 0, 1, false);                           \
        return gather_requests(&tile, vectors, unit, true);                                    \
    }
#define GATHER_ROW(unit) [unit] = gather_for_##unit,
ROUTE_UNITS(GATHER_FOR)

NOINLINE size_t gather_in_one_bank(struct routers *routers, const struct router_tile *state, uint64_t vectors)
{
    const struct tile tile = tile_open(routers, state, 0, 1, false);
    return gather_requests(&tile, vectors, tile.network->route.unit, false);
}

NOINLINE void settle_in_one_bank(struct routers *routers, const struct router_tile *state, size_t count)
{
    const struct tile tile = tile_open(routers, state, 0, 1, false);
    settle_requests(&tile, count, true);
}

/* Serves the heads that wait in `vectors`. */
INLINE void vc_allocator_step(const struct tile *tile, const struct router_tile *state, uint64_t vectors)
{
    static size_t (*const gather_plain[])(struct routers *, const struct router_tile *, uint64_t) = {ROUTE_UNITS(GATHER_ROW)};
    const struct router_config *config = &tile->network->config;
    enum route_unit unit = tile->network->route.unit;
    size_t count;
    if (tile->banks == 1) {
        bool plain = config->flow_control == FLOW_WORMHOLE && config->vc_allocator.kind == ALLOCATOR_ISLIP;
        count = (plain ? gather_plain[unit] : gather_in_one_bank)(tile->routers, state, vectors);
        settle_in_one_bank(tile->routers, state, count);
    } else {
        count = gather_requests(tile, vectors, unit, false);
        settle_requests(tile, count, true);
    }
    for (uint32_t left = config->vc_allocator.iterations - 1; left && count; left--) {
        count = renew_requests(tile, count);
        settle_requests(tile, count, false);
    }
}
