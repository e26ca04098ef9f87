/* The buffers of an input port and the state of their front packets.
 * Twin of flitloom_input_unit.sv. */
#pragma once

#include "blocks/counter.h"

/* Masks of VCs, ORed over the banks. */
struct input_state {
    lanes ready, waiting, parked;
};

/* Accounts for last cycle's flit and grants, and takes in this cycle's flit. */
INLINE struct input_state input_unit_step(const struct tile *tile, size_t lane, lanes arrived,
                                          uint32_t counter_bits)
{
    lane_t *at = tile->planes + lane;
    lanes moved = plane_swap(at, PORT_MOVED + INPUT, (lanes){0});
    struct input_state state = {0};
    lanes any_holding = {0};
    FOR_EACH_BANK (bank, tile) {
        lane_t *timed = plane_of(at, bank_plane(&tile->bank, bank, 0));
        lanes popped = code_mask(tile, moved, bank);
        lanes staying = ~popped | code_is_body(moved);
        lanes holding = counter_step(timed, counter_bits, code_mask(tile, arrived, bank), popped);

        lanes busy = plane_load(at, mask_plane(bank, MASK_BUSY)) & staying;
        plane_store(at, mask_plane(bank, MASK_BUSY), busy | holding);
        lanes routed = holding & ~busy;
        if (tile->bank.granted != tile->bank.routing)
            routed = plane_swap(timed, tile->routing_plane, routed);

        lanes waiting = plane_load(at, mask_plane(bank, MASK_WAITING));
        waiting &= ~plane_load(timed, tile->last_granted_plane);
        waiting |= routed;
        plane_store(at, mask_plane(bank, MASK_WAITING), waiting);

        lanes active = plane_load(at, mask_plane(bank, MASK_ACTIVE)) & staying;
        active |= plane_swap(timed, tile->granted_plane, (lanes){0});
        plane_store(at, mask_plane(bank, MASK_ACTIVE), active);
        lanes_store(wires(tile->scratch->ready[INPUT][bank]) + lane, active & holding);

        any_holding |= holding;
        state.ready |= active & holding;
        state.waiting |= waiting;
        state.parked |= plane_load(at, mask_plane(bank, MASK_PARKED));
    }
    plane_store(at, PORT_HOLDING, any_holding);
    return state;
}

/* The VCs of a lane whose heads ask for an output VC in this cycle. */
INLINE uint32_t input_unit_asking_vcs(const struct tile *tile, lane_t *at)
{
    uint32_t asking = 0;
    FOR_EACH_BANK (bank, tile)
        asking |= (uint32_t)(*plane_of(at, mask_plane(bank, MASK_WAITING)) ^
                             *plane_of(at, mask_plane(bank, MASK_PARKED)))
                  << bank * BANK_VCS;
    return asking;
}

/* Which of WORD_LANES lanes have any. */
INLINE uint64_t input_unit_asking_lanes(const struct tile *tile, lane_t *at)
{
    uint64_t quiet = 0;
#pragma GCC unroll 8
    for (size_t lane = 0; lane < WORD_LANES; lane += LANES) {
        lanes none = ~(lanes){0};
        FOR_EACH_BANK (bank, tile)
            none &= lanes_equal(plane_load(at + lane, mask_plane(bank, MASK_WAITING)),
                                plane_load(at + lane, mask_plane(bank, MASK_PARKED)));
        quiet |= (uint64_t)lanes_mask(none) << lane;
    }
    return ~quiet;
}

/* Whether one VC's buffer has `flits` flits or more. */
INLINE bool input_unit_holds(const struct tile *tile, lane_t *at, size_t vc, uint32_t flits)
{
    lane_t *fill = plane_of(at, bank_plane(&tile->bank, bank_of(tile, vc), tile->bank.fill));
    return counter_at_least(fill, tile->bank.counter_bits, flits) & bank_bit(tile, vc);
}

/* If `blocked`, the head stops asking until `out_lane` frees a VC. */
INLINE void input_unit_park(const struct tile *tile, size_t lane, size_t vc, size_t out_lane,
                            bool blocked)
{
    lane_t *at = tile->planes + lane;
    *plane_of(at, vc_plane(tile->banks, vc, VC_PEER_PORT + INPUT)) =
        (lane_t)(out_lane - peer_origin(tile, lane));
    *plane_of(at, mask_plane(bank_of(tile, vc), MASK_PARKED)) |=
        (lane_t)(bank_bit(tile, vc) * blocked);
}

/* Lets the parked heads of a vector ask again whose output has freed a VC. */
INLINE void input_unit_wake(const struct tile *tile, size_t lane)
{
    lane_t *at = tile->planes + lane;
    uint32_t live = 0;
    if (!tile->few_vcs)
        FOR_EACH_BANK (bank, tile)
            live |= lanes_or(plane_load(at, mask_plane(bank, MASK_PARKED))) << bank * BANK_VCS;
    lanes staying[MAX_BANKS];
    FOR_EACH_BANK (bank, tile)
        staying[bank] = (lanes){0};
    FOR_EACH_VC (walk, tile, live) {
        lanes output = plane_load(at, vc_plane(tile->banks, walk.vc, VC_PEER_PORT + INPUT));
        staying[bank_of(tile, walk.vc)] |=
            lanes_zero(from_peer(tile, tile->scratch->released, lane, output)) &
            bank_bit(tile, walk.vc);
    }
    FOR_EACH_BANK (bank, tile)
        plane_store(at, mask_plane(bank, MASK_PARKED),
                    plane_load(at, mask_plane(bank, MASK_PARKED)) & staying[bank]);
}

INLINE struct worm *input_unit_worm(const struct tile *tile, size_t lane, size_t vc)
{
    return &tile->routers->worms[(size_t)(tile->first_lane + lane) * tile->vcs + vc];
}

/* Says how far off the tail is. The Verilog buffers a tail mark with each flit; here a packet
 * that is too long for VC_LEFT, or whose length is open, is looked at before each flit. */
INLINE void input_unit_set_left(const struct tile *tile, lane_t *at, size_t vc, uint32_t flits,
                                uint32_t sent)
{
    lane_t *uncounted = plane_of(at, mask_plane(bank_of(tile, vc), MASK_UNCOUNTED));
    bool counted = flits && flits - sent <= MAX_COUNTED;
    *plane_of(at, vc_plane(tile->banks, vc, VC_LEFT)) =
        (lane_t)(counted ? flits - sent : MAX_COUNTED);
    *uncounted =
        (lane_t)(counted ? *uncounted & ~bank_bit(tile, vc) : *uncounted | bank_bit(tile, vc));
}

/* Notes the packet that a VC has just been granted for. */
INLINE void input_unit_track(const struct tile *tile, size_t lane, size_t vc, uint32_t packet)
{
    *input_unit_worm(tile, lane, vc) = (struct worm){packet, 0};
    input_unit_set_left(tile, tile->planes + lane, vc, tile->network->packets[packet].flits, 0);
}

INLINE void input_unit_recount(const struct tile *tile, uint32_t first_lane)
{
    FOR_EACH_BANK (bank, tile) {
        lanes due = plane_load(tile->planes + first_lane, mask_plane(bank, MASK_UNCOUNTED)) &
                    lanes_load(wires(tile->scratch->ready[INPUT][bank]) + first_lane);
        FOR_EACH_BIT (offset, lanes_nonzero_mask(due))
            FOR_EACH_BIT (bit, due[offset]) {
                uint32_t lane = first_lane + (uint32_t)offset;
                uint32_t vc = bank * BANK_VCS + (uint32_t)bit;
                lane_t *at = tile->planes + lane;
                struct worm *worm = input_unit_worm(tile, lane, vc);
                worm->sent +=
                    (uint32_t)MAX_COUNTED - *plane_of(at, vc_plane(tile->banks, vc, VC_LEFT));
                input_unit_set_left(tile, at, vc, tile->network->packets[worm->packet].flits,
                                    worm->sent);
            }
    }
}
