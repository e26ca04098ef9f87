/* Puts codes on the links, for a run of WORD_LANES lanes. */
#pragma once

#include "blocks/delay_line.h"
#include "blocks/lanes.h"

/* `flits` and `credits` hold a code for each lane, and the masks say which are not zero.
 *
 * A loop that ended with the mask would be mispredicted each time. These go in batches that lane 0
 * fills up, since sending a lane's code again, or its zero, changes nothing. */
INLINE void link_send(uint8_t *slots, const struct link_targets *targets, const lane_t *flits,
                      uint64_t flit_mask, const lane_t *credits, uint64_t credit_mask)
{
    enum { BATCH = 4 };
    do {
        size_t lanes_of[BATCH], to[BATCH];
        if (flits) {
#pragma GCC unroll 8
            for (size_t at = 0; at < BATCH; at++, flit_mask &= flit_mask - 1) {
                lanes_of[at] = lowest_bit_or_zero(flit_mask);
                to[at] = targets[lanes_of[at]].flit;
            }
#pragma GCC unroll 8
            for (size_t at = 0; at < BATCH; at++)
                slots[to[at]] = (uint8_t)flits[lanes_of[at]];
        }
#pragma GCC unroll 8
        for (size_t at = 0; at < BATCH; at++, credit_mask &= credit_mask - 1) {
            lanes_of[at] = lowest_bit_or_zero(credit_mask);
            to[at] = targets[lanes_of[at]].credit;
        }
#pragma GCC unroll 8
        for (size_t at = 0; at < BATCH; at++)
            slots[to[at]] = (uint8_t)credits[lanes_of[at]];
    } while (flit_mask | credit_mask);
}
