/* An endpoint's way into the fabric: one packet at a time, each on the next VC with room.
 * Twin of flitloom_source.sv. */
#pragma once

#include "blocks/network.h"

struct source {
    uint32_t packet;
    uint16_t left; /* flits */
    uint8_t code;  /* of the VC last used */
};

/* Moves on to the next VC that can take a head; false if none can. */
INLINE bool source_pick_vc(struct source *source, const uint16_t *credits,
                           const struct router_config *config)
{
    uint32_t needed = config->wait_for_tail_credit ? config->buffer : 1;
    uint32_t vc = source->code;
    for (uint32_t tries = config->vcs; tries; tries--, vc++) {
        vc = select_u32(vc == config->vcs, 0, vc);
        if (credits[vc] >= needed) {
            source->code = (uint8_t)(vc + 1);
            return true;
        }
    }
    return false;
}

/* The code of the flit that leaves, or zero for want of a credit. */
INLINE uint32_t source_send(struct source *source, uint16_t *credits)
{
    uint16_t *credit = &credits[source->code - 1];
    if (UNLIKELY(!*credit))
        return 0;
    --*credit;
    return source->code | (uint32_t)(--source->left == 0) * CODE_TAIL;
}
