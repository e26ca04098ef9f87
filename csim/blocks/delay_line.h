/* Every link of the fabric at once: a run of slots, one for each cycle to come.
 * Twin of flitloom_delay_line.sv.
 *
 * A slot has one byte for the flit that reaches each lane, and then one for each lane's credit.
 * The receiver clears what it reads. */
#pragma once

#include "base/bits.h"

#include <string.h>

/* A flit or credit in flight is a code: zero for none, else its VC plus one, and a tail mark. */
enum { CODE_VC = 0x3f, CODE_TAIL = 0x40 };

/* Where a lane's flits and credits land, counted from the slot of the cycle that sends them. */
struct link_targets {
    uint32_t flit, credit;
};

struct delay_line {
    uint8_t *slots;
    uint32_t lanes;
    size_t reach; /* the bytes of the slots that can hold anything */
    size_t now;
};

/* In reaches. The more there are, the rarer the move in delay_line_tick. */
enum { DELAY_LINE_LENGTH = 3 };

INLINE uint32_t code_vc(uint32_t code)
{
    return (code & CODE_VC) - 1;
}

INLINE uint8_t *delay_line_flits(const struct delay_line *line)
{
    return line->slots + line->now;
}

INLINE uint8_t *delay_line_credits(const struct delay_line *line)
{
    return delay_line_flits(line) + line->lanes;
}

/* A ring would make every sender wrap its offset; moving back to the start now and then is
 * cheaper. */
INLINE void delay_line_tick(struct delay_line *line)
{
    line->now += 2 * (size_t)line->lanes;
    if (line->now < (DELAY_LINE_LENGTH - 1) * line->reach)
        return;
    memcpy(line->slots, delay_line_flits(line), line->reach);
    memset(delay_line_flits(line), 0, line->reach);
    line->now = 0;
}
