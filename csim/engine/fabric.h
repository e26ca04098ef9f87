/* A description, resolved: all that a simulation or the Verilog is built from. */
#pragma once

#include "blocks/network.h"
#include "routing/routing.h"
#include "workload/traffic.h"

struct flitloom_fabric {
    struct arena arena;
    const struct resolved_setting *settings;
    uint32_t setting_count;
    struct graph graph;
    struct routing routing;
    struct router_config router;
    struct traffic traffic;
    uint64_t warmup;
    const struct kernel *kernel;
};

/* The width of the header's length, which only routers that forward whole packets need. */
INLINE uint32_t fabric_length_bits(const struct flitloom_fabric *fabric)
{
    return fabric->router.flow_control == FLOW_WORMHOLE ? 0 : bits_for(fabric->router.buffer + 1);
}

INLINE uint32_t fabric_data_words(const struct flitloom_fabric *fabric)
{
    return round_up(fabric->router.data_bits, 32) / 32;
}
