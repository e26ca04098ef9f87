#define LANE_BITS 16

#include "blocks/router_step.h"
#include "engine/kernel.h"

void step_widest_routers(struct routers *routers, const struct router_tile *tile)
{
    router_step(routers, tile, 0, 0, true);
}
