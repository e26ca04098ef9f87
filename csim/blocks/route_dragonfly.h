/* Minimal routes on a dragonfly. Twin of flitloom_route_dragonfly.sv.
 * The digits are endpoint, router and group; the ports are endpoints, local and global links. */
#pragma once

#include "blocks/route_config.h"

INLINE struct route_answer route_dragonfly(const struct route_config *config,
                                           struct route_query query)
{
    const struct digits *digits = &config->address;
    uint32_t endpoints = digits->size[0];
    uint32_t group = query.position >> digits->shift[2];
    uint32_t to_group = query.address >> digits->shift[2];
    uint32_t router = digits_get(digits, query.position, 1);
    uint32_t global_link = to_group - (to_group > group);
    bool in_group = to_group == group;
    uint32_t to_router =
        select_u32(in_group, digits_get(digits, query.address, 1), global_link / config->globals);
    uint32_t global_port = endpoints + digits->size[1] - 1 + global_link % config->globals;
    uint32_t exit_port = select_u32(in_group, query.address & config->local_mask, global_port);
    uint32_t local_port = endpoints + to_router - (to_router > router);
    /* Class 1 from the global link on. */
    bool crossing = (to_router == router) & !in_group;
    bool crossed = (query.in_port >= endpoints) & config->class_of_vc[query.in_vc];
    return (struct route_answer){select_u32(to_router == router, exit_port, local_port),
                                 crossing | crossed};
}
