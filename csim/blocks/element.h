/* A vector of a x b switching elements without buffers. Twin of flitloom_element.sv. */
#pragma once

#include "blocks/lanes.h"

typedef int32_t element_wires __attribute__((vector_size(sizeof(lanes))));
typedef uint32_t element_bits __attribute__((vector_size(sizeof(lanes))));

enum {
    VECTOR_ELEMENTS = sizeof(element_wires) / sizeof(int32_t),
    /* A wire is zero, or a flit: these marks, its input, and the digits still to route by. */
    WIRE_VALID = 1 << 29,
    WIRE_FIRST = 1 << 30,
    WIRE_INPUT_SHIFT = 16,
    WIRE_TAG = (1 << WIRE_INPUT_SHIFT) - 1,
};

/* The wires at `sources`. Where they are two runs taken in turn, which is what a shuffle of 2x2
 * elements gives, `interleaved` saves looking each one up. */
INLINE element_wires element_gather(const int32_t *wires, const uint32_t *sources, bool interleaved)
{
    element_wires gathered;
    if (interleaved)
        return (element_wires)lanes_interleave_32(wires + sources[0], wires + sources[1]);
#pragma GCC unroll 8
    for (size_t at = 0; at < VECTOR_ELEMENTS; at++)
        gathered[at] = wires[sources[at]];
    return gathered;
}

/* The flit that wins one output of each element: one marked first before any other, and among
 * equals the first from `pointer` on. The `a` inputs lie `stride` wires apart, and route by the
 * bits `digit_mask`, which are `digit` for this output. */
INLINE element_wires element_output(const int32_t *inputs, uint32_t a, size_t stride,
                                    int32_t digit_mask, int32_t digit, element_wires pointer)
{
    element_wires winner = {0};
    element_wires best = {0};
#pragma GCC unroll 2
    for (uint32_t port = 0; port < a; port++) {
        element_wires flit = *(const element_wires *)(inputs + port * stride);
        element_wires nearness = (pointer - 1 - (int32_t)port) & WIRE_TAG;
        element_wires rank = ((flit & (WIRE_VALID | WIRE_FIRST)) | nearness) &
                             ((flit & (digit_mask | WIRE_VALID)) == (digit | WIRE_VALID));
        element_wires better = rank > best;
        best = (rank & better) | (best & ~better);
        winner = (flit & better) | (winner & ~better);
    }
    return winner;
}
