/* Every link of the fabric at once: a ring of future cycles. Twin of flitloom_delay_line.sv.
 *
 * A cycle's slot has one byte for the flit and one for the credit that reach each lane, in blocks
 * of 32 flits and then 32 credits. The receiver clears what it reads. */
#pragma once

#include "base/bits.h"

enum { BLOCK_LANES = 32 };

/* A flit or credit in flight is a code: zero for none, else its VC plus one, and a tail mark. */
enum { CODE_VC = 0x3f, CODE_TAIL = 0x40 };

/* Where a lane's flits and credits land, counted from the slot of the cycle that sends them. */
struct link_targets {
    uint32_t flit, credit;
};

struct delay_line {
    uint8_t *ring;
    uint32_t mask;
    uint32_t slot_bytes;
    uint32_t now;
};

INLINE uint32_t code_vc(uint32_t code)
{
    return (code & CODE_VC) - 1;
}

INLINE uint32_t flit_offset(uint32_t lane)
{
    return lane + (lane & ~(BLOCK_LANES - 1U));
}

INLINE uint32_t credit_offset(uint32_t lane)
{
    return flit_offset(lane) + BLOCK_LANES;
}

INLINE uint8_t *delay_line_at(const struct delay_line *line, uint32_t offset)
{
    return line->ring + ((line->now + offset) & line->mask);
}

INLINE void delay_line_tick(struct delay_line *line)
{
    line->now = (line->now + line->slot_bytes) & line->mask;
}
