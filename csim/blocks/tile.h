/* One tile while it is stepped: how the router's stages reach their planes. */
#pragma once

#include "blocks/lanes.h"
#include "blocks/router.h"

/* A local copy of what the stages read, so that a store to a byte lane, which may alias
 * anything, does not make the compiler read it again. In the functions that kernel_body.h
 * specializes, the first four are constants. */
struct tile {
    uint32_t vcs, banks;
    bool few_vcs; /* visit every VC, not only those in use */
    bool wide;
    lane_t *planes;
    uint32_t span;
    struct bank_planes bank;
    size_t routing_plane, granted_plane, last_granted_plane; /* this cycle's, within a bank */
    uint32_t first_lane;
    const struct lane_wiring *wiring;
    struct routers *routers;
    struct network *network;
    struct router_scratch *scratch;
};

/* `vcs` or `banks` is 0 where it is known only at run time. */
INLINE struct tile tile_open(struct routers *routers, const struct router_tile *state, uint32_t vcs,
                             uint32_t banks, bool wide)
{
    struct tile tile = {
        .vcs = vcs ? vcs : routers->network->config.vcs,
        .banks = banks ? banks : routers->banks,
        .few_vcs = vcs != 0,
        .wide = wide,
        .planes = state->planes,
        .span = state->span,
        .bank = routers->bank,
        .routing_plane = routers->bank.routing + routers->routing_slot,
        .granted_plane = routers->bank.granted + routers->granted_slot,
        .last_granted_plane = routers->bank.granted + routers->last_granted_slot,
        .first_lane = state->first_lane,
        .wiring = routers->network->wiring + state->first_lane,
        .routers = routers,
        .network = routers->network,
        .scratch = routers->scratch,
    };
    if (vcs)
        tile.bank.first = (uint32_t)vc_plane(banks, vcs, 0);
    return tile;
}

#define FOR_EACH_BANK(bank, tile)                                                                  \
    _Pragma("GCC unroll 2") for (uint32_t bank = 0; bank < (tile)->banks; bank++)

/* A set of a tile's vectors is a mask; this visits the first lane of each. */
#define FOR_EACH_VECTOR(lane, set)                                                                 \
    for (uint64_t lane##_rest = (set), lane;                                                       \
         lane##_rest && ((lane) = (size_t)lowest_bit(lane##_rest) * LANES, true);                  \
         lane##_rest &= lane##_rest - 1)

INLINE uint64_t vector_if(size_t lane, bool wanted)
{
    return (uint64_t)wanted << lane / LANES;
}

/* Visits the first lane of each run of WORD_LANES that has a vector in the set. */
#define FOR_EACH_WORD(lane, set) FOR_EACH_VECTOR (lane, words_of(set))

INLINE uint64_t words_of(uint64_t vectors)
{
    for (uint32_t step = 1; step < WORD_LANES / LANES; step *= 2)
        vectors |= vectors >> step;
    return vectors & UINT64_MAX / low_mask(WORD_LANES / LANES);
}

/* A walk over at least the VCs of a mask. With few VCs it is a count, and unrolls. */
struct vc_walk {
    uint32_t vc, left;
    uint64_t rest;
};

INLINE struct vc_walk vc_walk_start(const struct tile *tile, uint32_t live)
{
    uint64_t rest = live | UINT64_C(1) << MAX_VCS;
    return tile->few_vcs ? (struct vc_walk){0, tile->vcs, 0}
                         : (struct vc_walk){lowest_bit(rest), count_bits(live), rest};
}

INLINE struct vc_walk vc_walk_next(const struct tile *tile, struct vc_walk walk)
{
    uint64_t rest = walk.rest & (walk.rest - 1);
    return (struct vc_walk){tile->few_vcs ? walk.vc + 1 : lowest_bit(rest), walk.left - 1, rest};
}

#define FOR_EACH_VC(walk, tile, live)                                                              \
    _Pragma("GCC unroll 4") for (struct vc_walk walk = vc_walk_start(tile, live); walk.left;       \
                                 walk = vc_walk_next(tile, walk))

/* `lane` points at a lane's entry in plane 0, or at that of a vector's first lane. */
INLINE lane_t *plane_of(lane_t *lane, size_t plane)
{
    return lane + plane * PLANE_LANES;
}

INLINE lanes plane_load(lane_t *lane, size_t plane)
{
    return lanes_load(plane_of(lane, plane));
}

INLINE void plane_store(lane_t *lane, size_t plane, lanes value)
{
    lanes_store(plane_of(lane, plane), value);
}

INLINE lanes plane_swap(lane_t *lane, size_t plane, lanes value)
{
    lanes old = plane_load(lane, plane);
    plane_store(lane, plane, value);
    return old;
}

/* An array of struct router_scratch as lanes. */
INLINE lane_t *wires(uint16_t *array)
{
    return (lane_t *)array;
}

INLINE size_t bank_of(const struct tile *tile, size_t vc)
{
    return tile->banks == 1 ? 0 : vc / BANK_VCS;
}

INLINE lane_t bank_bit(const struct tile *tile, size_t vc)
{
    return (lane_t)(1U << (tile->banks == 1 ? vc : vc % BANK_VCS));
}

/* Each code's VC as a mask of one bank. */
INLINE lanes code_mask(const struct tile *tile, lanes code, uint32_t bank)
{
    if (tile->banks > 1)
        code = lanes_min((code & CODE_VC) - (lane_t)(bank * BANK_VCS), lanes_splat(BANK_VCS + 1));
    return lanes_one_hot(code);
}

INLINE lanes code_is_body(lanes code)
{
    return lanes_zero(code & CODE_TAIL);
}

/* The lane that the ports of a lane's switch count their peers from. */
INLINE size_t peer_origin(const struct tile *tile, size_t lane)
{
    return tile->wide ? tile->wiring[lane].origin : lane & ~(size_t)(SEGMENT_LANES - 1);
}

/* The numbers by which their peers know the lanes of a vector. */
INLINE lanes peer_numbers(const struct tile *tile, size_t lane)
{
    return tile->wide ? lanes_iota() + (lane_t)(lane - peer_origin(tile, lane))
                      : lanes_iota() & (SEGMENT_LANES - 1);
}

/* For the vector at `lane`, what each lane's `peer` drives on the wires `from`. */
INLINE lanes from_peer(const struct tile *tile, uint16_t *from, size_t lane, lanes peer)
{
    if (tile->wide)
        return lanes_lookup(wires(from) + peer_origin(tile, lane), tile->span, peer);
    return lanes_shuffle(wires(from) + lane, peer);
}
