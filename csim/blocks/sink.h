/* An endpoint's way out of the fabric: it buffers each VC, and hands over one flit a cycle, round
 * robin. Twin of flitloom_sink.sv. */
#pragma once

#include "blocks/network.h"
#include "blocks/round_robin.h"

struct sink {
    uint32_t holding; /* VCs */
    uint32_t pointer;
};

struct sink_vc {
    uint16_t fill;
    uint16_t handed; /* flits of the front packet */
};

INLINE void sink_receive(struct sink *sink, struct sink_vc *vcs, uint32_t code)
{
    vcs[code_vc(code)].fill++;
    sink->holding |= 1U << code_vc(code);
}

/* The code of the flit that leaves a sink which holds any. */
INLINE uint32_t sink_hand_over(struct sink *sink, struct sink_vc *vcs,
                               const struct packet_queue *queues, const struct packet *packets)
{
    uint32_t vc = round_robin(sink->holding, sink->pointer);
    sink->pointer = vc + 1;
    sink->holding ^= (uint32_t)(--vcs[vc].fill == 0) << vc;
    if (++vcs[vc].handed != packets[queues[vc].first].flits)
        return vc + 1;
    vcs[vc].handed = 0;
    return (vc + 1) | CODE_TAIL;
}
