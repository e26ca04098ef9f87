/* The wiring of Clos and Benes networks, as stages of multiplexers. Each multiplexer has one
 * setting: 0 for off, else its select plus one. Those of the last stage are the outputs. */
#pragma once

#include "base/bits.h"

struct circuit_shape {
    uint32_t n, m, r; /* Clos: r outer switches a side, of n ports each, and m middle switches */
    uint32_t levels;  /* 0 for Clos; otherwise Benes with 2^levels ports, and n, m, r unused */
};

INLINE uint32_t circuit_ports(const struct circuit_shape *shape)
{
    return shape->levels ? UINT32_C(1) << shape->levels : shape->n * shape->r;
}

INLINE uint32_t circuit_stages(const struct circuit_shape *shape)
{
    return shape->levels ? 2 * shape->levels - 1 : 3;
}

/* The multiplexers of a stage. */
INLINE uint32_t circuit_width(const struct circuit_shape *shape, uint32_t stage)
{
    return shape->levels || stage == 2 ? circuit_ports(shape) : shape->m * shape->r;
}

/* The index of a stage's first setting. One stage past the last gives the number of settings. */
INLINE uint32_t circuit_first(const struct circuit_shape *shape, uint32_t stage)
{
    if (shape->levels)
        return stage << shape->levels;
    return min_u32(stage, 2) * shape->m * shape->r + (stage > 2 ? circuit_ports(shape) : 0);
}

/* The one bit of a signal's position that a stage of a Benes network can change. */
INLINE uint32_t circuit_benes_bit(const struct circuit_shape *shape, uint32_t stage)
{
    return min_u32(stage, 2 * shape->levels - 2 - stage);
}

/* What `select` picks: a multiplexer of the stage before, or for stage 0 an input. */
INLINE uint32_t circuit_source(const struct circuit_shape *shape, uint32_t stage, uint32_t mux,
                               uint32_t select)
{
    if (shape->levels) {
        uint32_t bit = circuit_benes_bit(shape, stage);
        return (mux & ~(UINT32_C(1) << bit)) | select << bit;
    }
    if (stage == 0)
        return mux / shape->m * shape->n + select;
    if (stage == 1)
        return select * shape->m + mux / shape->r;
    return select * shape->r + mux / shape->n;
}
