/* Stages that each route by one digit: of the address at the lowest levels, and of the packet's
 * random choice above those. Twin of flitloom_route_stages.sv. */
#pragma once

#include "blocks/route_config.h"

INLINE struct route_answer route_stages(const struct route_config *config, struct route_query query)
{
    const struct route_dimension *digit = &config->dimension_at[query.position >> POSITION_LEVEL];
    uint64_t header = (uint64_t)query.choice << 32 | query.address;
    return (struct route_answer){(uint32_t)(header >> digit->shift) & digit->mask, 0};
}
