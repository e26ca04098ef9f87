#include "engine/kernel_body.h"

const struct kernel portable_kernel = {"portable", pick_router_step, switches_step, endpoints_step};
