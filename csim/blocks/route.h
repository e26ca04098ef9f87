/* The output port and class of VCs for a head. Twin of flitloom_route.sv. */
#pragma once

#include "blocks/route_dragonfly.h"
#include "blocks/route_flatfly.h"
#include "blocks/route_grid.h"
#include "blocks/route_stages.h"
#include "blocks/route_table.h"
#include "blocks/route_tree.h"

/* `unit` is config->unit, which a caller may know as a constant. */
INLINE struct route_answer route_by(enum route_unit unit, const struct route_config *config,
                                    struct route_query query)
{
    switch (unit) {
    case ROUTE_MESH:
        return route_grid(config, query, false);
    case ROUTE_TORUS:
        return route_grid(config, query, true);
    case ROUTE_FATTREE:
        return route_tree(config, query);
    case ROUTE_STAGES:
        return route_stages(config, query);
    case ROUTE_FLATFLY:
        return route_flatfly(config, query);
    case ROUTE_DRAGONFLY:
        return route_dragonfly(config, query);
    case ROUTE_TABLE:
        return route_table(config, query);
    }
    __builtin_unreachable();
}

INLINE struct route_answer route(const struct route_config *config, struct route_query query)
{
    return route_by(config->unit, config, query);
}

/* A packet's random choices, each digit uniform. */
INLINE uint32_t route_choice(const struct route_config *config, uint32_t random)
{
    uint32_t choice = 0;
    for (uint32_t digit = 0; digit < config->choice.count; digit++) {
        uint64_t scaled = (uint64_t)random * config->choice.size[digit];
        choice |= (uint32_t)(scaled >> 32) << config->choice.shift[digit];
        random = (uint32_t)scaled;
    }
    return choice;
}
