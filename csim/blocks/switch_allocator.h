/* Matches inputs with outputs, flit by flit. Twin of flitloom_switch_allocator.sv.
 *
 * A port can only be matched through a VC that VC allocation has paired, so it has no more
 * candidates than VCs. Each looks up its peers, and the cost does not grow with the radix. */
#pragma once

#include "blocks/tile.h"

struct port_choice {
    lanes peer; /* zero where `none` */
    lanes none;
    uint32_t live;           /* the VCs that were looked at */
    lanes excluded[MAX_VCS]; /* for each of those, the lanes where it is no candidate */
};

/* Each port of one side picks a peer, round robin. When `answering`, only among the peers that
 * have just picked it. */
INLINE void choose_peer(const struct tile *tile, uint32_t lane, enum side side, bool answering,
                        struct port_choice *choice)
{
    struct router_scratch *scratch = tile->scratch;
    lane_t *at = tile_lane(tile, lane);
    lanes pointer = plane_load(at, PORT_POINTER + side);
    lanes nearest = ~(lanes){0};
    choice->none = ~(lanes){0};
    choice->live = 0;
    if (!tile->few_vcs)
        FOR_EACH_BANK (bank, tile)
            choice->live |= lanes_or(lanes_load(wires(scratch->ready[side][bank]) + lane))
                            << bank * BANK_VCS;
    FOR_EACH_VC (walk, tile, choice->live) {
        uint32_t vc = walk.vc;
        lanes peer = plane_load(at, vc_plane(tile->banks, vc, VC_PEER_PORT + side));
        lanes peer_code = plane_load(at, vc_plane(tile->banks, vc, VC_PEER_CODE + side));
        lanes peer_ready = {0};
        FOR_EACH_BANK (bank, tile) {
            uint16_t *asks = answering ? scratch->offers[!side][bank] : scratch->ready[!side][bank];
            peer_ready |= from_peer(tile, asks, lane, peer) & code_mask(tile, peer_code, bank);
        }
        if (answering)
            peer_ready &= lanes_equal(from_peer(tile, scratch->choice[!side], lane, peer),
                                      peer_numbers(tile, lane));
        lanes ready = lanes_load(wires(scratch->ready[side][bank_of(tile, vc)]) + lane);
        lanes excluded = lanes_zero(lanes_min(peer_ready, ready & bank_bit(tile, vc)));
        nearest = lanes_min(nearest, (peer - pointer) | excluded);
        choice->none &= excluded;
        choice->excluded[vc] = excluded;
    }
    choice->peer = (nearest + pointer) & ~choice->none;
    lanes_store(wires(scratch->choice[side]) + lane, choice->peer);
}

/* Chooses, and tells the other side. */
INLINE void switch_allocator_offer(const struct tile *tile, uint32_t lane, enum side side,
                                   bool answering)
{
    struct port_choice choice;
    choose_peer(tile, lane, side, answering, &choice);
    FOR_EACH_BANK (bank, tile)
        lanes_store(wires(tile->scratch->offers[side][bank]) + lane,
                    lanes_load(wires(tile->scratch->ready[side][bank]) + lane) & ~choice.none);
}

/* Records a match; `code` is zero in the lanes that have none. */
INLINE void commit_match(const struct tile *tile, uint32_t lane, enum side side, lanes code,
                         lanes peer, bool first_iteration)
{
    lane_t *at = tile_lane(tile, lane);
    if (first_iteration) {
        lanes pointer = plane_load(at, PORT_POINTER + side);
        plane_store(at, PORT_POINTER + side, lanes_select(lanes_zero(code), pointer, peer + 1));
    } else {
        code |= plane_load(at, PORT_MOVED + side);
    }
    plane_store(at, PORT_MOVED + side, code);
}

/* Each input accepts one output's grant, picks a VC that wants that output, and sends its flit.
 * Returns the lanes that did. */
INLINE uint32_t switch_allocator_accept(const struct tile *tile, uint32_t lane,
                                        bool first_iteration)
{
    struct port_choice choice;
    choose_peer(tile, lane, INPUT, true, &choice);

    lane_t *at = tile_lane(tile, lane);
    lanes pointer = plane_load(at, PORT_VC_POINTER);
    lanes nearest = ~(lanes){0};
    FOR_EACH_VC (walk, tile, choice.live) {
        uint32_t vc = walk.vc;
        lanes peer = plane_load(at, vc_plane(tile->banks, vc, VC_PEER_PORT + INPUT));
        lanes excluded = choice.excluded[vc] | ~lanes_equal(peer, choice.peer);
        nearest = lanes_min(nearest, (lanes_splat(vc) - pointer) | excluded);
    }
    lanes in_code = (nearest + pointer + 1) & ~choice.none;
    plane_store(at, PORT_VC_POINTER, in_code | (pointer & choice.none));

    lanes out_code = {0};
    lanes left_of_winner = choice.none;
    FOR_EACH_VC (walk, tile, choice.live) {
        uint32_t vc = walk.vc;
        lanes won = lanes_equal(in_code, lanes_splat(vc + 1));
        lanes left = plane_load(at, vc_plane(tile->banks, vc, VC_LEFT)) + won;
        plane_store(at, vc_plane(tile->banks, vc, VC_LEFT), left);
        left_of_winner |= left & won;
        out_code |= plane_load(at, vc_plane(tile->banks, vc, VC_PEER_CODE + INPUT)) & won;
    }
    lanes tail = lanes_zero(left_of_winner) & CODE_TAIL;
    lanes_store(wires(tile->scratch->code[INPUT]) + lane, in_code);
    lanes_store(wires(tile->scratch->code[OUTPUT]) + lane, out_code | tail);
    commit_match(tile, lane, INPUT, in_code | tail, choice.peer, first_iteration);
    return lanes_mask(choice.none) ^ low_mask(LANES);
}

/* Each output learns whether its grant was accepted. */
INLINE void switch_allocator_confirm(const struct tile *tile, uint32_t lane, bool first_iteration)
{
    struct router_scratch *scratch = tile->scratch;
    lanes peer = lanes_load(wires(scratch->choice[OUTPUT]) + lane);
    lanes accepted =
        lanes_equal(from_peer(tile, scratch->choice[INPUT], lane, peer), peer_numbers(tile, lane));
    lanes code = from_peer(tile, scratch->code[OUTPUT], lane, peer) & accepted;
    commit_match(tile, lane, OUTPUT, code, peer, first_iteration);
}

/* Takes the matched ports out of later iterations. */
INLINE void switch_allocator_retire(const struct tile *tile, uint32_t lane, enum side side)
{
    lanes unmatched = lanes_zero(plane_load(tile_lane(tile, lane), PORT_MOVED + side));
    FOR_EACH_BANK (bank, tile) {
        lane_t *ready = wires(tile->scratch->ready[side][bank]) + lane;
        lanes_store(ready, lanes_load(ready) & unmatched);
    }
}

/* One iteration over `count` vectors. Lists the inputs that send in scratch->senders, and returns
 * how many. Separable input-first is iSLIP with a choice at the inputs ahead of it. */
INLINE uint32_t switch_allocator_iterate(const struct tile *tile, const uint16_t *vectors,
                                         uint32_t count, bool first_iteration)
{
    struct router_scratch *scratch = tile->scratch;
    uint16_t *senders = scratch->senders;
    if (!first_iteration)
        for (uint32_t i = 0; i < count; i++) {
            switch_allocator_retire(tile, vectors[i], INPUT);
            switch_allocator_retire(tile, vectors[i], OUTPUT);
        }
    if (tile->network->config.switch_allocator.kind == ALLOCATOR_INPUT_FIRST) {
        for (uint32_t i = 0; i < count; i++)
            switch_allocator_offer(tile, vectors[i], INPUT, false);
        for (uint32_t i = 0; i < count; i++)
            switch_allocator_offer(tile, vectors[i], OUTPUT, true);
    } else {
        for (uint32_t i = 0; i < count; i++)
            switch_allocator_offer(tile, vectors[i], OUTPUT, false);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t sending = switch_allocator_accept(tile, vectors[i], first_iteration);
        senders = lanes_list(senders, scratch->set_bits, sending, vectors[i]);
    }
    for (uint32_t i = 0; i < count; i++)
        switch_allocator_confirm(tile, vectors[i], first_iteration);
    return (uint32_t)(senders - scratch->senders);
}
