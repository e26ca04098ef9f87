/* Matches inputs with outputs, flit by flit. Twin of flitloom_switch_allocator.sv.
 *
 * A port can only be matched through a VC that VC allocation has paired, so it has no more
 * candidates than VCs. Each looks up its peers, and the cost does not grow with the radix. */
#pragma once

#include "blocks/tile.h"

/* The VCs that are ready in any lane of a vector. */
INLINE uint32_t live_vcs(const struct tile *tile, size_t lane, enum side side)
{
    uint32_t live = 0;
    if (!tile->few_vcs)
        FOR_EACH_BANK (bank, tile)
            live |= lanes_or(lanes_load(wires(tile->scratch->ready[side][bank]) + lane))
                    << bank * BANK_VCS;
    return live;
}

INLINE lanes is_chosen(const struct tile *tile, size_t lane, enum side by, lanes peer)
{
    return lanes_equal(from_peer(tile, tile->scratch->choice[by], lane, peer),
                       peer_numbers(tile, lane));
}

/* Each port of one side picks a peer that is ready for it, round robin; all ones if it has none.
 * When `answering`, only among the peers that have just picked it. An output also tells its
 * choice which of that input's VCs it can serve. */
INLINE void switch_allocator_choose(const struct tile *tile, size_t lane, enum side side,
                                    bool answering)
{
    struct router_scratch *scratch = tile->scratch;
    lane_t *at = tile->planes + lane;
    uint32_t live = live_vcs(tile, lane, side);
    lanes pointer = plane_load(at, PORT_POINTER + side);
    lanes nearest = ~(lanes){0};
    lanes none = ~(lanes){0};
    lanes distances[MAX_VCS];
    lanes peer_vcs[MAX_VCS][MAX_BANKS];
    FOR_EACH_VC (walk, tile, live) {
        uint32_t vc = walk.vc;
        lanes peer = plane_load(at, vc_plane(tile->banks, vc, VC_PEER_PORT + side));
        lanes peer_code = plane_load(at, vc_plane(tile->banks, vc, VC_PEER_CODE + side));
        lanes ready = lanes_load(wires(scratch->ready[side][bank_of(tile, vc)]) + lane);
        lanes idle = lanes_zero(ready & bank_bit(tile, vc));
        if (answering)
            idle |= ~is_chosen(tile, lane, !side, peer);
        lanes any = {0};
        FOR_EACH_BANK (bank, tile) {
            peer_vcs[vc][bank] = from_peer(tile, scratch->ready[!side][bank], lane, peer) &
                                 code_mask(tile, peer_code, bank) & ~idle;
            any |= peer_vcs[vc][bank];
        }
        distances[vc] = (peer - pointer) | lanes_zero(any);
        nearest = lanes_min(nearest, distances[vc]);
        none &= lanes_zero(any);
    }
    if (side == OUTPUT)
        FOR_EACH_BANK (bank, tile) {
            lanes offers = {0};
            FOR_EACH_VC (walk, tile, live)
                offers |= peer_vcs[walk.vc][bank] & lanes_equal(distances[walk.vc], nearest);
            lanes_store(wires(scratch->offers[bank]) + lane, offers);
        }
    lanes_store(wires(scratch->choice[side]) + lane, (nearest + pointer) | none);
}

/* Records a match; `code` is zero in the lanes that have none. */
INLINE void commit_match(const struct tile *tile, size_t lane, enum side side, lanes code,
                         lanes peer, bool first_iteration)
{
    lane_t *at = tile->planes + lane;
    if (first_iteration) {
        lanes pointer = plane_load(at, PORT_POINTER + side);
        plane_store(at, PORT_POINTER + side, lanes_select(lanes_zero(code), pointer, peer + 1));
    } else {
        code |= plane_load(at, PORT_MOVED + side);
    }
    plane_store(at, PORT_MOVED + side, code);
}

/* Where every value of a lane is a port, all ones cannot stand for no choice. */
INLINE lanes offers_nothing(const struct tile *tile, size_t lane, lanes peer)
{
    lanes offers = {0};
    if (!tile->wide || tile->span != 1U << LANE_BITS)
        return offers;
    FOR_EACH_BANK (bank, tile)
        offers |= from_peer(tile, tile->scratch->offers[bank], lane, peer);
    return lanes_zero(offers);
}

/* The output that each input accepts, round robin; any, where none has chosen it. A VC that is
 * no longer paired can only name an output that another of its VCs names too. */
INLINE lanes accepted_output(const struct tile *tile, size_t lane, uint32_t live, lanes *none)
{
    lane_t *at = tile->planes + lane;
    lanes pointer = plane_load(at, PORT_POINTER + INPUT);
    lanes furthest = {0};
    lanes any = {0};
    FOR_EACH_VC (walk, tile, live) {
        lanes peer = plane_load(at, vc_plane(tile->banks, walk.vc, VC_PEER_PORT + INPUT));
        lanes chosen = is_chosen(tile, lane, OUTPUT, peer) & ~offers_nothing(tile, lane, peer);
        furthest = lanes_max(furthest, (pointer - 1 - peer) & chosen);
        any |= chosen;
    }
    *none = ~any;
    return pointer - 1 - furthest;
}

/* Leaves one of each lane's `vcs`, round robin as flitloom_round_robin.sv. */
INLINE void pick_vc(const struct tile *tile, lane_t *at, lanes *vcs, lanes none)
{
    lanes ahead = {0};
    FOR_EACH_BANK (bank, tile)
        ahead |= vcs[bank] & plane_load(at, mask_plane(bank, MASK_POINTER));
    lanes unpicked = ~(lanes){0};
    FOR_EACH_BANK (bank, tile) {
        lanes pointer = plane_load(at, mask_plane(bank, MASK_POINTER));
        lanes candidates = vcs[bank] & (pointer | lanes_zero(ahead));
        vcs[bank] = candidates & -candidates & unpicked;
        plane_store(at, mask_plane(bank, MASK_POINTER),
                    (candidates ^ -candidates) | ~unpicked | (pointer & none));
        unpicked &= lanes_zero(candidates);
    }
}

/* Each input accepts one output's grant, picks a VC that wants that output, and sends its flit. */
INLINE void switch_allocator_accept(const struct tile *tile, size_t lane, bool first_iteration)
{
    struct router_scratch *scratch = tile->scratch;
    lane_t *at = tile->planes + lane;
    uint32_t live = live_vcs(tile, lane, INPUT);
    lanes none;
    lanes output = accepted_output(tile, lane, live, &none);
    lanes winner[MAX_BANKS];
    FOR_EACH_BANK (bank, tile)
        winner[bank] = from_peer(tile, scratch->offers[bank], lane, output) & ~none;
    pick_vc(tile, at, winner, none);

    lanes in_code = {0};
    lanes out_code = {0};
    lanes left_of_winner = none;
    FOR_EACH_VC (walk, tile, live) {
        uint32_t vc = walk.vc;
        lanes won = lanes_equal(winner[bank_of(tile, vc)], lanes_splat(bank_bit(tile, vc)));
        lanes left = plane_load(at, vc_plane(tile->banks, vc, VC_LEFT)) + won;
        plane_store(at, vc_plane(tile->banks, vc, VC_LEFT), left);
        left_of_winner |= left & won;
        in_code |= lanes_splat(vc + 1) & won;
        out_code |= plane_load(at, vc_plane(tile->banks, vc, VC_PEER_CODE + INPUT)) & won;
    }
    lanes tail = lanes_zero(left_of_winner) & CODE_TAIL;
    lanes_store(wires(scratch->choice[INPUT]) + lane, output);
    lanes_store(wires(scratch->code) + lane, out_code | tail);
    commit_match(tile, lane, INPUT, in_code | tail, output, first_iteration);
}

/* Each output learns whether its grant was accepted. */
INLINE void switch_allocator_confirm(const struct tile *tile, size_t lane, bool first_iteration)
{
    struct router_scratch *scratch = tile->scratch;
    lanes peer = lanes_load(wires(scratch->choice[OUTPUT]) + lane);
    lanes code = from_peer(tile, scratch->code, lane, peer) & is_chosen(tile, lane, INPUT, peer);
    commit_match(tile, lane, OUTPUT, code, peer, first_iteration);
}

/* Takes the matched ports out of later iterations. */
INLINE void switch_allocator_retire(const struct tile *tile, size_t lane, enum side side)
{
    lanes unmatched = lanes_zero(plane_load(tile->planes + lane, PORT_MOVED + side));
    FOR_EACH_BANK (bank, tile) {
        lane_t *ready = wires(tile->scratch->ready[side][bank]) + lane;
        lanes_store(ready, lanes_load(ready) & unmatched);
    }
}

/* One iteration, which leaves its matches in PORT_MOVED. Separable input-first is iSLIP with a
 * choice at the inputs ahead of it. */
INLINE void switch_allocator_iterate(const struct tile *tile, uint64_t vectors,
                                     bool first_iteration)
{
    if (!first_iteration)
        FOR_EACH_VECTOR (lane, vectors) {
            switch_allocator_retire(tile, lane, INPUT);
            switch_allocator_retire(tile, lane, OUTPUT);
        }
    if (tile->network->config.switch_allocator.kind == ALLOCATOR_INPUT_FIRST) {
        FOR_EACH_VECTOR (lane, vectors)
            switch_allocator_choose(tile, lane, INPUT, false);
        FOR_EACH_VECTOR (lane, vectors)
            switch_allocator_choose(tile, lane, OUTPUT, true);
    } else {
        FOR_EACH_VECTOR (lane, vectors)
            switch_allocator_choose(tile, lane, OUTPUT, false);
    }
    FOR_EACH_VECTOR (lane, vectors)
        switch_allocator_accept(tile, lane, first_iteration);
    FOR_EACH_VECTOR (lane, vectors)
        switch_allocator_confirm(tile, lane, first_iteration);
}
