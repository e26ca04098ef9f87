/* Delta networks: `stages` stages of a x b elements, with one path from each of a^stages inputs
 * to each of b^stages outputs. Each stage routes by one digit of the output, the highest first. */
#pragma once

#include "base/bits.h"

/* The numbers are the WIRING parameter of flitloom_delta.sv. */
enum delta_wiring { WIRING_OMEGA, WIRING_BUTTERFLY, WIRING_BASELINE };

struct delta_shape {
    uint32_t a, b, stages;
    enum delta_wiring wiring;
};

INLINE uint32_t whole_power(uint32_t base, uint32_t exponent)
{
    uint32_t power = 1;
    while (exponent--)
        power *= base;
    return power;
}

INLINE uint32_t delta_elements(const struct delta_shape *shape, uint32_t stage)
{
    return whole_power(shape->b, stage) * whole_power(shape->a, shape->stages - 1 - stage);
}

/* What feeds a port: an input of the network, or else element * b + port of the stage before. */
INLINE uint32_t delta_source(const struct delta_shape *shape, uint32_t stage, uint32_t element,
                             uint32_t port)
{
    if (shape->wiring == WIRING_OMEGA)
        return port * delta_elements(shape, stage) + element;
    if (stage == 0)
        return element * shape->a + port;
    /* The digits so far have chosen one of b^stage blocks. */
    uint32_t block_size = whole_power(shape->a, shape->stages - 1 - stage);
    ASSUME(block_size > 0 && shape->b > 0);
    uint32_t block = element / block_size;
    uint32_t within = element % block_size;
    uint32_t before =
        shape->wiring == WIRING_BASELINE ? within * shape->a + port : port * block_size + within;
    return (block / shape->b * block_size * shape->a + before) * shape->b + block % shape->b;
}
