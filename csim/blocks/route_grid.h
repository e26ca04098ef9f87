/* Dimension order on a mesh or torus. Twin of flitloom_route_grid.sv.
 * After the endpoints, each dimension has a port upwards and one downwards. */
#pragma once

#include "blocks/route_config.h"

INLINE struct route_answer route_grid(const struct route_config *config, struct route_query query,
                                      bool wraps)
{
    const struct route_dimension *dimension = route_next_dimension(config, query);
    uint32_t to = query.address & dimension->mask;
    uint32_t from = query.position & dimension->mask;
    bool downwards = to < from;
    uint32_t vc_class = 0;
    if (wraps) {
        uint32_t twice_ahead = 2 * (to - from + select_u32(to < from, dimension->size, 0));
        downwards = twice_ahead + (query.choice >> dimension->index & 1) > dimension->size;
        /* In each direction, paths that wrap and paths that do not keep to different classes. */
        bool continuing = query.in_port - dimension->first_port < 2;
        vc_class = select_u32(continuing, config->class_of_vc[query.in_vc], to < from);
        vc_class = select_u32(dimension->mask, vc_class, ANY_CLASS);
    }
    uint32_t local = query.address & config->local_mask;
    return (struct route_answer){
        select_u32(dimension->mask, (uint32_t)dimension->first_port + downwards, local), vc_class};
}
