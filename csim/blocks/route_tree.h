/* A fat-tree: up by the packet's choices to a common ancestor, then down by the destination's
 * digits. Twin of flitloom_route_tree.sv. The k ports downwards come before those upwards. */
#pragma once

#include "blocks/route_config.h"

INLINE struct route_answer route_tree(const struct route_config *config, struct route_query query)
{
    uint32_t digit_bits = config->address.shift[1];
    uint32_t shift = (query.position >> POSITION_LEVEL) * digit_bits;
    uint32_t down = query.address >> shift & config->local_mask;
    uint32_t up = config->address.size[0] + (query.choice >> shift & config->local_mask);
    uint32_t differing = (query.address ^ query.position) & low_mask(POSITION_LEVEL);
    return (struct route_answer){select_u32(differing >> shift >> digit_bits, up, down), 0};
}
