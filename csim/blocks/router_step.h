/* One clock cycle of a tile of routers. Twin of flitloom_router.sv. */
#pragma once

#include "blocks/link_send.h"
#include "blocks/switch_allocator.h"
#include "blocks/vc_allocator.h"

/* A wide switch's vectors depend on each other, so its tile works or rests as a whole. */
INLINE uint64_t whole_switches(const struct tile *tile, uint64_t vectors, size_t tile_lanes)
{
    return tile->wide && vectors ? UINT64_MAX >> (64 - tile_lanes / LANES) : vectors;
}

/* The vectors in which some lane has a flit ready, a waiting head, or a parked one. */
struct work {
    uint64_t ready, waiting, parked;
};

/* Steps the input and output units that have anything to do. */
INLINE struct work step_ports(const struct tile *tile, size_t tile_lanes, uint32_t counter_bits)
{
    uint8_t *flits = delay_line_flits(&tile->network->links) + tile->first_lane;
    uint8_t *credits = delay_line_credits(&tile->network->links) + tile->first_lane;
    uint64_t awake = 0;
    for (size_t lane = tile_lanes; lane;) {
        lane -= LANES;
        awake = 2 * awake + lanes_any(lanes_load_bytes(flits + lane) |
                                      lanes_load_bytes(credits + lane) |
                                      plane_load(tile->planes + lane, PORT_HOLDING));
    }

    struct work work = {0};
    FOR_EACH_VECTOR (lane, whole_switches(tile, awake, tile_lanes)) {
        struct input_state input =
            input_unit_step(tile, lane, lanes_load_bytes(flits + lane), counter_bits);
        output_unit_step(tile, lane, lanes_load_bytes(credits + lane), counter_bits);
        *(lane_bytes *)(flits + lane) = *(lane_bytes *)(credits + lane) = (lane_bytes){0};
        work.ready |= vector_if(lane, lanes_any(input.ready));
        work.waiting |= vector_if(lane, lanes_any(input.waiting));
        work.parked |= vector_if(lane, lanes_any(input.parked));
    }
    work.ready = whole_switches(tile, work.ready, tile_lanes);
    return work;
}

/* Puts the flits that the outputs won, and the inputs' credits for them, on their links. */
INLINE void traverse_switch(const struct tile *tile, uint64_t vectors)
{
    uint8_t *slots = delay_line_flits(&tile->network->links);
    const struct link_targets *targets = tile->network->targets + tile->first_lane;
    uint64_t flit_hops = 0;
    FOR_EACH_WORD (lane, vectors) {
        const lane_t *credits = plane_of(tile->planes + lane, PORT_MOVED + INPUT);
        const lane_t *flits = plane_of(tile->planes + lane, PORT_MOVED + OUTPUT);
        uint64_t sending = lanes_nonzero_word(flits);
        flit_hops += count_bits(sending);
        link_send(slots, targets + lane, flits, sending, credits, lanes_nonzero_word(credits));
    }
    tile->routers->flit_hops += flit_hops;
}

typedef void head_step_fn(struct routers *routers, const struct router_tile *state,
                          uint64_t vectors);

/* The last three arguments are those of tile_open. */
INLINE void router_step(struct routers *routers, const struct router_tile *state,
                        head_step_fn *step_heads, uint32_t vcs, uint32_t banks, bool wide)
{
    const struct tile tile = tile_open(routers, state, vcs, banks, wide);
    /* Buffers of 8 to 15 flits are common enough for a copy with the counters unrolled. */
    struct work work = tile.bank.counter_bits == 4
                           ? step_ports(&tile, state->lanes, 4)
                           : step_ports(&tile, state->lanes, tile.bank.counter_bits);
    FOR_EACH_VECTOR (lane, work.parked)
        input_unit_wake(&tile, lane);
    if (UNLIKELY(routers->uncounted_packets))
        FOR_EACH_VECTOR (lane, work.ready)
            input_unit_recount(&tile, (uint32_t)lane);

    switch_allocator_iterate(&tile, work.ready, true);
    for (uint32_t left = tile.network->config.switch_allocator.iterations - 1; left; left--)
        switch_allocator_iterate(&tile, work.ready, false);
    if (work.waiting)
        step_heads(routers, state, work.waiting);
    traverse_switch(&tile, work.ready);
}

/* The heads' scalar loops get a function, and so the registers, to themselves. */
#define ROUTER_STEP(name, vcs, banks, wide)                                                        \
    NOINLINE void name##_heads(struct routers *routers, const struct router_tile *state,           \
                               uint64_t vectors)                                                   \
    {                                                                                              \
        const struct tile tile = tile_open(routers, state, vcs, banks, wide);                      \
        vc_allocator_step(&tile, vectors);                                                         \
    }                                                                                              \
    static void name(struct routers *routers, const struct router_tile *state)                     \
    {                                                                                              \
        router_step(routers, state, name##_heads, vcs, banks, wide);                               \
    }
