/* An endpoint's way into the fabric: one packet at a time, each on the next VC with room.
 * Twin of flitloom_source.sv. */
#pragma once

#include "blocks/network.h"

struct source {
    uint32_t packet;
    uint16_t left; /* flits */
    uint16_t code; /* of the VC last used */
};

/* Moves on to the next VC that can take a head; false if none can. */
INLINE bool source_pick_vc(struct source *source, const uint16_t *credits,
                           const struct router_config *config)
{
    uint32_t needed = config->wait_for_tail_credit ? config->buffer : 1;
    if (config->vcs == 1) {
        source->code = 1;
        return *credits >= needed;
    }
    uint32_t vc = source->code;
    for (uint32_t tries = config->vcs; tries; tries--, vc++) {
        vc = select_u32(vc == config->vcs, 0, vc);
        if (credits[vc] >= needed) {
            source->code = (uint16_t)(vc + 1);
            return true;
        }
    }
    return false;
}

/* Spends a credit on the next flit; false for want of one. */
INLINE bool source_send(struct source *source, uint16_t *credits)
{
    uint16_t *credit = &credits[(size_t)source->code - 1];
    if (UNLIKELY(!*credit))
        return false;
    --*credit;
    source->left--;
    return true;
}
