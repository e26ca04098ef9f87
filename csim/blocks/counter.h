/* Bit-sliced counters: plane n holds bit n of the counters of eight VCs in each lane. The cost
 * grows with the logarithm of the buffer depth, and not with the number of VCs. They stand for
 * the count in flitloom_fifo.sv and for flitloom_credits.sv. */
#pragma once

#include "blocks/tile.h"

/* Counts the VCs in `up` up and those in `down` down; returns those that are now above zero. */
INLINE lanes counter_step(lane_t *counter, uint32_t bits, lanes up, lanes down)
{
    lanes toggle = up ^ down;
    lanes nonzero = {0};
#pragma GCC unroll 4
    for (uint32_t bit = 0; bit < bits; bit++) {
        lanes old = plane_load(counter, bit);
        plane_store(counter, bit, old ^ toggle);
        nonzero |= old ^ toggle;
        toggle &= old ^ down;
    }
    return nonzero;
}

/* The VCs whose counters stand at `limit`, which none exceeds. */
INLINE lanes counter_full(lane_t *counter, uint32_t limit)
{
    lanes full = ~(lanes){0};
    FOR_EACH_BIT (bit, limit)
        full &= plane_load(counter, (uint32_t)bit);
    return full;
}

/* The VCs of one lane whose counters are `least` or more. */
INLINE uint32_t counter_at_least(lane_t *counter, uint32_t bits, uint32_t least)
{
    uint32_t enough = low_mask(BANK_VCS);
    for (uint32_t bit = 0; bit < bits; bit++) {
        uint32_t set = *plane_of(counter, bit) & low_mask(BANK_VCS);
        enough = least >> bit & 1 ? enough & set : enough | set;
    }
    return enough;
}
