/* One clock cycle of a tile of routers. Twin of flitloom_router.sv. */
#pragma once

#include "blocks/switch_allocator.h"
#include "blocks/vc_allocator.h"

/* Vectors, each named by its first lane. */
struct vector_list {
    uint32_t count;
    uint16_t lanes[TILE_LANES / LANES + 1];
};

INLINE void vector_list_add(struct vector_list *list, uint32_t lane, bool wanted)
{
    list->lanes[list->count] = (uint16_t)lane;
    list->count += wanted;
}

/* A wide switch's vectors depend on each other, so its tile works or rests as a whole. */
INLINE void vector_list_widen(struct vector_list *list, uint32_t tile_lanes)
{
    if (!list->count)
        return;
    list->count = 0;
    for (uint32_t lane = 0; lane < tile_lanes; lane += LANES)
        vector_list_add(list, lane, true);
}

INLINE uint64_t holding_bit(const struct tile *tile, uint32_t lane)
{
    return tile->wide ? 1 : UINT64_C(1) << lane / LANES;
}

/* Steps the input and output units that have anything to do. Lists the vectors with a flit
 * ready, and the lanes with a waiting head, whose count it returns. */
INLINE uint32_t step_ports(const struct tile *tile, struct router_tile *state,
                           struct vector_list *ready, uint32_t counter_bits)
{
    const struct delay_line links = tile->network->links;
    struct vector_list awake;
    awake.count = 0;
    for (uint32_t lane = 0, end = state->lanes; lane < end; lane += LANES) {
        const uint8_t *slot = delay_line_at(&links, flit_offset(tile->first_lane + lane));
        bool arriving = lanes_any(lanes_load_bytes(slot) | lanes_load_bytes(slot + BLOCK_LANES));
        vector_list_add(&awake, lane, arriving | ((state->holding & holding_bit(tile, lane)) != 0));
    }
    if (tile->wide)
        vector_list_widen(&awake, state->lanes);

    uint16_t *waiters = tile->scratch->waiters;
    uint64_t holding = 0;
    for (uint32_t i = 0; i < awake.count; i++) {
        uint32_t lane = awake.lanes[i];
        uint8_t *slot = delay_line_at(&links, flit_offset(tile->first_lane + lane));
        struct input_state input =
            input_unit_step(tile, lane, lanes_load_bytes(slot), counter_bits);
        output_unit_step(tile, lane, lanes_load_bytes(slot + BLOCK_LANES), counter_bits);
        *(lane_bytes *)slot = *(lane_bytes *)(slot + BLOCK_LANES) = (lane_bytes){0};
        holding |= holding_bit(tile, lane) * lanes_any(input.holding);
        vector_list_add(ready, lane, lanes_any(input.ready));
        waiters =
            lanes_list(waiters, tile->scratch->set_bits, lanes_nonzero_mask(input.waiting), lane);
    }
    state->holding = holding;
    if (tile->wide)
        vector_list_widen(ready, state->lanes);
    return (uint32_t)(waiters - tile->scratch->waiters);
}

/* Puts each sender's flit and credit on their links. */
INLINE void traverse_switch(const struct tile *tile, uint32_t count)
{
    struct router_scratch *scratch = tile->scratch;
    const struct delay_line links = tile->network->links;
    const struct link_targets *targets = tile->network->targets + tile->first_lane;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t lane = scratch->senders[i];
        uint32_t out_lane = lane - peer_number(tile, lane) + wires(scratch->choice[INPUT])[lane];
        *delay_line_at(&links, targets[lane].credit) = (uint8_t)wires(scratch->code[INPUT])[lane];
        *delay_line_at(&links, targets[out_lane].flit) =
            (uint8_t)wires(scratch->code[OUTPUT])[lane];
    }
    tile->routers->flit_hops += count;
}

/* `vcs` or `banks` is 0 where it is known only at run time. */
INLINE void router_step(struct routers *routers, struct router_tile *state, uint32_t vcs,
                        uint32_t banks, bool wide)
{
    const struct tile tile = {
        .vcs = vcs ? vcs : routers->network->config.vcs,
        .banks = banks ? banks : routers->banks,
        .few_vcs = vcs != 0,
        .wide = wide,
        .planes = state->planes,
        .block_planes = routers->block_planes,
        .span = state->span,
        .bank = routers->bank,
        .first_lane = state->first_lane,
        .routers = routers,
        .network = routers->network,
        .scratch = routers->scratch,
    };
    struct vector_list ready;
    ready.count = 0;
    uint32_t waiters = tile.bank.counter_bits == 4
                           ? step_ports(&tile, state, &ready, 4)
                           : step_ports(&tile, state, &ready, tile.bank.counter_bits);
    if (UNLIKELY(routers->uncounted_packets))
        for (uint32_t i = 0; i < ready.count; i++)
            input_unit_recount(&tile, ready.lanes[i]);

    if (ready.count) {
        uint32_t senders = switch_allocator_iterate(&tile, ready.lanes, ready.count, true);
        traverse_switch(&tile, senders);
        for (uint32_t left = tile.network->config.switch_allocator.iterations - 1; left && senders;
             left--) {
            senders = switch_allocator_iterate(&tile, ready.lanes, ready.count, false);
            traverse_switch(&tile, senders);
        }
    }
    if (waiters)
        vc_allocator_step(&tile, waiters);
}

#define ROUTER_STEP(name, vcs, banks, wide)                                                        \
    static void name(struct routers *routers, struct router_tile *tile)                            \
    {                                                                                              \
        router_step(routers, tile, vcs, banks, wide);                                              \
    }
