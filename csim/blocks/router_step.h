/* One clock cycle of a tile of routers. Twin of flitloom_router.sv. */
#pragma once

#include "blocks/switch_allocator.h"
#include "blocks/vc_allocator.h"

enum { TILE_VECTORS = TILE_LANES / LANES };

INLINE void vector_list_add(struct vector_list *list, size_t lane, bool wanted)
{
    *list->end = (uint16_t)lane;
    list->end += wanted;
}

/* A wide switch's vectors depend on each other, so its tile works or rests as a whole. */
INLINE void vector_list_widen(struct vector_list *list, size_t tile_lanes)
{
    if (list->end == list->lanes)
        return;
    list->end = list->lanes;
    for (size_t lane = 0; lane < tile_lanes; lane += LANES)
        vector_list_add(list, lane, true);
}

/* Steps the input and output units that have anything to do. Lists the vectors with a flit
 * ready, and the lanes with a waiting head; returns the end of that list. */
INLINE uint16_t *step_ports(const struct tile *tile, size_t tile_lanes, struct vector_list *ready, uint32_t counter_bits)
{
    uint8_t *flits = delay_line_flits(&tile->network->links) + tile->first_lane;
    uint8_t *credits = delay_line_credits(&tile->network->links) + tile->first_lane;
    uint16_t awake_lanes[TILE_VECTORS + 1];
    struct vector_list awake = {awake_lanes, awake_lanes};
    for (size_t lane = 0; lane < tile_lanes; lane += LANES)
        vector_list_add(&awake, lane, lanes_any(lanes_load_bytes(flits + lane) | lanes_load_bytes(credits + lane) | plane_load(tile->planes + lane, PORT_HOLDING)));
    if (tile->wide)
        vector_list_widen(&awake, tile_lanes);

    uint16_t *waiters = tile->scratch->waiters;
    FOR_EACH_VECTOR (entry, awake) {
        size_t lane = *entry;
        struct input_state input = input_unit_step(tile, lane, lanes_load_bytes(flits + lane), counter_bits);
        output_unit_step(tile, lane, lanes_load_bytes(credits + lane), counter_bits);
        *(lane_bytes *)(flits + lane) = *(lane_bytes *)(credits + lane) = (lane_bytes){0};
        vector_list_add(ready, lane, lanes_any(input.ready));
        waiters = lanes_list(waiters, tile->scratch->set_bits, lanes_nonzero_mask(input.waiting), (uint32_t)lane);
    }
    if (tile->wide)
        vector_list_widen(ready, tile_lanes);
    return waiters;
}

/* Puts each sender's flit and credit on their links; false if there was none. */
INLINE bool traverse_switch(const struct tile *tile, const uint16_t *senders_end)
{
    struct router_scratch *scratch = tile->scratch;
    uint8_t *slots = delay_line_flits(&tile->network->links);
    const struct link_targets *targets = tile->network->targets + tile->first_lane;
    for (const uint16_t *sender = scratch->senders; sender < senders_end; sender++) {
        size_t lane = *sender;
        size_t out_lane = peer_origin(tile, lane) + wires(scratch->choice[INPUT])[lane];
        slots[targets[lane].credit] = (uint8_t)wires(scratch->code[INPUT])[lane];
        slots[targets[out_lane].flit] = (uint8_t)wires(scratch->code[OUTPUT])[lane];
    }
    tile->routers->flit_hops += (size_t)(senders_end - scratch->senders);
    return senders_end != scratch->senders;
}

/* The last three arguments are those of tile_open. */
INLINE void router_step(struct routers *routers, const struct router_tile *state, uint32_t vcs, uint32_t banks, bool wide)
{
    const struct tile tile = tile_open(routers, state, vcs, banks, wide);
    uint16_t ready_lanes[TILE_VECTORS + 1];
    struct vector_list ready = {ready_lanes, ready_lanes};
    /* Buffers of 8 to 15 flits are common enough for a copy with the counters unrolled. */
    uint16_t *waiters_end = tile.bank.counter_bits == 4 ? step_ports(&tile, state->lanes, &ready, 4)
                                                        : step_ports(&tile, state->lanes, &ready, tile.bank.counter_bits);
    if (UNLIKELY(routers->uncounted_packets))
        FOR_EACH_VECTOR (lane, ready)
            input_unit_recount(&tile, *lane);

    bool matched = ready.end != ready.lanes && traverse_switch(&tile, switch_allocator_iterate(&tile, ready, true));
    for (uint32_t left = tile.network->config.switch_allocator.iterations - 1; left && matched; left--)
        matched = traverse_switch(&tile, switch_allocator_iterate(&tile, ready, false));
    if (waiters_end != tile.scratch->waiters)
        vc_allocator_step(&tile, state, waiters_end);
}

#define ROUTER_STEP(name, vcs, banks, wide)                                                        \
    static void name(struct routers *routers, const struct router_tile *tile)                      \
    {                                                                                              \
        router_step(routers, tile, vcs, banks, wide);                                              \
    }
