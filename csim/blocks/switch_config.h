/* The settings of the switches that are not routers. They have one VC. */
#pragma once

#include "blocks/arbiter.h"
#include "blocks/circuit_wiring.h"
#include "blocks/delta_wiring.h"

/* The numbers are the KIND parameter of flitloom_switch.sv. */
enum switch_kind {
    KIND_ROUTER,
    KIND_BUS,
    KIND_CROSSBAR,
    KIND_VOQ_CROSSBAR,
    KIND_DELTA,
    KIND_CIRCUIT
};

/* Outputs that get one copy each of a multicast packet. */
struct multicast_group {
    uint32_t *members;
    uint32_t count;
};

struct switch_config {
    enum switch_kind kind;
    struct arbiter_config arbiter; /* of a bus, or of each output of a crossbar */
    uint32_t bus_width;            /* 0 for a whole flit */
    uint32_t arbitration_cycles;
    uint32_t queue_depth, iterations; /* of virtual output queues and their iSLIP */
    struct multicast_group *groups;   /* a packet's choice is its group plus one */
    uint32_t group_count;
    struct delta_shape delta;
    bool rejects;
    struct circuit_shape circuit;
};

/* The 16-bit entries on flitloom_switch.sv's settings_i. */
INLINE uint32_t switch_setting_count(const struct switch_config *config, uint32_t ports)
{
    if (config->kind == KIND_CIRCUIT)
        return circuit_first(&config->circuit, circuit_stages(&config->circuit));
    return round_up(config->group_count * ports, 16) / 16;
}
