/* A port and a class for each destination switch. Twin of flitloom_route_table.sv. */
#pragma once

#include "blocks/route_config.h"

INLINE struct route_answer route_table(const struct route_config *config, struct route_query query)
{
    uint32_t here = query.position >> config->address.shift[1];
    uint32_t there = query.address >> config->address.shift[1];
    uint32_t entry = config->table[here * config->address.size[1] + there];
    uint32_t home = ANY_CLASS << TABLE_CLASS | (query.address & config->local_mask);
    entry = select_u32(here == there, home, entry);
    return (struct route_answer){entry & low_mask(TABLE_CLASS), entry >> TABLE_CLASS};
}
