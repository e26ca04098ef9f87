#define LANE_BITS 16

#include "blocks/router_step.h"
#include "engine/kernel.h"

ROUTER_STEP(step_any, 0, 0, true)

router_step_fn *const step_widest_routers = step_any;
