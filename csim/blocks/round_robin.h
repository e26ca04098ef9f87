/* Twin of flitloom_round_robin.sv. A pointer is the last winner plus one.
 *
 * Where requests are numbers and not a mask, the winner is the least of request - pointer in
 * wrapping arithmetic, which is how the allocators do it in lanes. */
#pragma once

#include "base/bits.h"

/* The first request at or after `pointer`, which is at most 32, else the first of all. Without a
 * request, any number below 32. */
INLINE uint32_t round_robin(uint32_t requests, uint32_t pointer)
{
    uint64_t twice = requests * UINT64_C(0x100000001);
    return (lowest_bit(twice >> pointer | UINT64_C(1) << 63) + pointer) & 31;
}
