/* Dimension order on a flattened butterfly. Twin of flitloom_route_flatfly.sv.
 * After the endpoints, each dimension has a port to each other router in it. */
#pragma once

#include "blocks/route_config.h"

INLINE struct route_answer route_flatfly(const struct route_config *config,
                                         struct route_query query)
{
    const struct route_dimension *dimension = route_next_dimension(config, query);
    uint32_t to = query.address & dimension->mask;
    uint32_t from = query.position & dimension->mask;
    uint32_t across = dimension->first_port + (to >> dimension->shift) - (to > from);
    uint32_t local = query.address & config->local_mask;
    return (struct route_answer){select_u32(dimension->mask, across, local), 0};
}
