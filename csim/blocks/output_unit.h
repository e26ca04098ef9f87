/* The credits of an output port, and which of its VCs are taken.
 * Twin of flitloom_output_unit.sv. */
#pragma once

#include "blocks/counter.h"

/* Accounts for last cycle's flit, and takes in this cycle's credit. */
INLINE void output_unit_step(const struct tile *tile, size_t lane, lanes credit,
                             uint32_t counter_bits)
{
    const struct router_config *config = &tile->network->config;
    lane_t *at = tile->planes + lane;
    lanes moved = plane_swap(at, PORT_MOVED + OUTPUT, (lanes){0});
    lanes any_released = {0};
    FOR_EACH_BANK (bank, tile) {
        lane_t *credits = plane_of(at, bank_plane(&tile->bank, bank, counter_bits));
        lanes sent = code_mask(tile, moved, bank);
        lanes can_send = counter_step(credits, counter_bits, code_mask(tile, credit, bank), sent);
        lanes released = sent & ~code_is_body(moved);
        if (config->wait_for_tail_credit) {
            lanes draining = plane_load(at, mask_plane(bank, MASK_DRAINING)) | released;
            released = draining & counter_full(credits, config->buffer);
            plane_store(at, mask_plane(bank, MASK_DRAINING), draining & ~released);
            can_send &= ~draining;
        }
        lanes taken = plane_load(at, mask_plane(bank, MASK_TAKEN)) & ~released;
        plane_store(at, mask_plane(bank, MASK_TAKEN), taken);
        lanes_store(wires(tile->scratch->ready[OUTPUT][bank]) + lane, taken & can_send);
        any_released |= released;
    }
    lanes_store(wires(tile->scratch->released) + lane, any_released);
}

/* The VCs of one lane that can be granted, and a few bits past the last. */
INLINE uint32_t output_unit_free(const struct tile *tile, lane_t *at)
{
    uint32_t taken = 0;
    FOR_EACH_BANK (bank, tile)
        taken |= (uint32_t)*plane_of(at, mask_plane(bank, MASK_TAKEN)) << bank * BANK_VCS;
    return ~taken;
}

/* The VCs of one lane with credits for `flits` flits. */
INLINE uint32_t output_unit_room(const struct tile *tile, lane_t *at, uint32_t flits)
{
    uint32_t room = 0;
    FOR_EACH_BANK (bank, tile) {
        lane_t *credits = plane_of(at, bank_plane(&tile->bank, bank, tile->bank.credits));
        room |= counter_at_least(credits, tile->bank.counter_bits, flits) << bank * BANK_VCS;
    }
    return room;
}
