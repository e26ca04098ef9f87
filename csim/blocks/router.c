#include "blocks/router.h"

#include "base/arena.h"

#include <string.h>

void routers_plan(struct routers *routers, struct network *network)
{
    const struct router_config *config = &network->config;
    struct bank_planes *bank = &routers->bank;
    routers->network = network;
    routers->banks = round_up(config->vcs, BANK_VCS) / BANK_VCS;
    bank->first = (uint32_t)vc_plane(routers->banks, config->vcs, 0);
    bank->counter_bits = bits_for(config->buffer + 1);
    bank->credits = bank->fill + bank->counter_bits;
    bank->routing = bank->credits + bank->counter_bits;
    bank->granted = bank->routing + config->routing_delay;
    bank->count = bank->granted + config->vc_alloc_delay;
    routers->plane_count = (uint32_t)bank_plane(bank, routers->banks, 0);
}

static void fill_credits(const struct routers *routers, struct router_tile *tile)
{
    size_t plane_bytes = (size_t)PLANE_LANES * tile->lane_bytes;
    for (uint32_t bank = 0; bank < routers->banks; bank++)
        FOR_EACH_BIT (bit, routers->network->config.buffer) {
            size_t plane = bank_plane(&routers->bank, bank, routers->bank.credits + bit);
            memset((char *)tile->planes + plane * plane_bytes, 0xff, plane_bytes);
        }
}

static void reset_scratch(struct router_scratch *scratch, uint32_t banks)
{
    for (uint32_t byte = 0; byte < 256; byte++)
        FOR_EACH_BIT (bit, byte ^ 0xff)
            scratch->clear_bits[byte][bit] = NO_BID;
    for (uint32_t at = 0; at < TILE_LANES * banks * BANK_VCS; at++)
        scratch->nearest[at / BANK_VCS][at % BANK_VCS] = NO_BIDS_YET;
}

void routers_reset(struct routers *routers, uint32_t lanes, bool track_worms, struct arena *arena)
{
    size_t vcs = (size_t)lanes * routers->network->config.vcs;
    size_t bytes = 0;
    for (uint32_t t = 0; t < routers->tile_count; t++)
        bytes += (size_t)PLANE_LANES * routers->tiles[t].lane_bytes;
    char *planes = arena_alloc(arena, bytes, routers->plane_count);
    /* Pointers are read a bank at a time, so the last lane needs a margin. */
    ARENA_NEW(arena, routers->vc_pointers[INPUT], vcs);
    ARENA_NEW(arena, routers->vc_pointers[OUTPUT], vcs + BANK_VCS);
    ARENA_NEW(arena, routers->scratch, 1);
    if (track_worms || routers->uncounted_packets)
        ARENA_NEW(arena, routers->worms, vcs);
    if (arena->failed)
        return;
    reset_scratch(routers->scratch, routers->banks);
    for (struct router_tile *tile = routers->tiles; tile < routers->tiles + routers->tile_count;
         tile++) {
        tile->planes = planes;
        planes += (size_t)PLANE_LANES * tile->lane_bytes * routers->plane_count;
        fill_credits(routers, tile);
    }
}

/* One lane, whatever the width of its tile. */
struct lane_view {
    const struct routers *routers;
    const struct router_tile *tile;
    uint32_t lane;
};

static struct lane_view view_lane(const struct routers *routers, uint32_t lane)
{
    const struct router_tile *tile = routers->tiles;
    for (uint32_t count = routers->tile_count; count > 1; count -= count / 2)
        if (tile[count / 2].first_lane <= lane)
            tile += count / 2;
    return (struct lane_view){routers, tile, lane};
}

static uint32_t read_plane(struct lane_view view, size_t plane)
{
    size_t at = plane * PLANE_LANES + view.lane - view.tile->first_lane;
    return view.tile->lane_bytes == 1 ? ((const uint8_t *)view.tile->planes)[at]
                                      : ((const uint16_t *)view.tile->planes)[at];
}

static bool read_mask(struct lane_view view, enum mask_plane plane, uint32_t vc)
{
    return read_plane(view, mask_plane(vc / BANK_VCS, plane)) >> vc % BANK_VCS & 1;
}

static bool read_bank_bit(struct lane_view view, uint32_t plane, uint32_t vc)
{
    return read_plane(view, bank_plane(&view.routers->bank, vc / BANK_VCS, plane)) >>
               vc % BANK_VCS &
           1;
}

static uint32_t peer_lane(struct lane_view view, enum side side, uint32_t vc)
{
    uint32_t origin = view.tile->first_lane + view.routers->network->wiring[view.lane].origin;
    return origin + read_plane(view, vc_plane(view.routers->banks, vc, VC_PEER_PORT + side));
}

static uint32_t peer_vc(struct lane_view view, enum side side, uint32_t vc)
{
    return code_vc(read_plane(view, vc_plane(view.routers->banks, vc, VC_PEER_CODE + side)));
}

static bool tail_moved(struct lane_view view, enum side side, uint32_t vc)
{
    return read_plane(view, PORT_MOVED + side) == (CODE_TAIL | (vc + 1));
}

struct input_view routers_view_input(const struct routers *routers, uint32_t lane, uint32_t vc)
{
    struct lane_view view = view_lane(routers, lane);
    uint32_t fill = 0;
    for (uint32_t bit = 0; bit < routers->bank.counter_bits; bit++)
        fill |= (uint32_t)read_bank_bit(view, routers->bank.fill + bit, vc) << bit;
    bool just_granted = read_bank_bit(view, routers->bank.granted + routers->last_granted_slot, vc);
    return (struct input_view){
        .fill = fill - (code_vc(read_plane(view, PORT_MOVED + INPUT)) == vc),
        .waiting = read_mask(view, MASK_WAITING, vc) && !just_granted,
        .active = read_mask(view, MASK_ACTIVE, vc) && !tail_moved(view, INPUT, vc),
        .out_lane = peer_lane(view, INPUT, vc),
        .out_vc = peer_vc(view, INPUT, vc),
    };
}

struct output_view routers_view_output(const struct routers *routers, uint32_t lane, uint32_t vc)
{
    struct lane_view view = view_lane(routers, lane);
    return (struct output_view){
        .owned = read_mask(view, MASK_TAKEN, vc) && !read_mask(view, MASK_DRAINING, vc) &&
                 !tail_moved(view, OUTPUT, vc),
        .in_lane = peer_lane(view, OUTPUT, vc),
        .in_vc = peer_vc(view, OUTPUT, vc),
    };
}
