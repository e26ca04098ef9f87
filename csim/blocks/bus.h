/* A shared bus. Twin of flitloom_bus.sv, which describes a transfer. */
#pragma once

#include "blocks/switch_ports.h"

/* Whether another master has claimed the target that this one wants. */
INLINE bool bus_target_taken(const struct switch_view *view, const struct bus *bus, uint32_t master)
{
    return bitset_has(bus->claimed, view->ports[master].wanted) &&
           !bitset_has(bus->claiming, master);
}

INLINE bool bus_target_busy(const struct switch_view *view, const struct bus *bus, uint32_t master)
{
    return !view->ports[view->ports[master].wanted].credits || bus_target_taken(view, bus, master);
}

INLINE void bus_claim(const struct switch_view *view, struct bus *bus, uint32_t master, bool claims)
{
    bitset_put(bus->claimed, view->ports[master].wanted, claims);
    bitset_put(bus->claiming, master, claims);
}

/* To the next master in turn that this target has refused, if any. */
INLINE void bus_pass_claim(const struct switch_view *view, struct bus *bus, uint32_t master)
{
    uint64_t waiting[MAX_PORTS / 64] = {0};
    bus_claim(view, bus, master, false);
    for (uint32_t word = 0; word < view->words; word++)
        FOR_EACH_BIT (bit, bus->backing_off[word])
            waiting[word] |= (uint64_t)(view->ports[(size_t)64 * word + bit].wanted ==
                                        view->ports[master].wanted)
                             << bit;
    bitset_put(waiting, master, false);
    uint32_t heir = round_robin_words(waiting, view->words, master + 1);
    if (heir != NO_WINNER)
        bus_claim(view, bus, heir, true);
}

INLINE void bus_gather_requests(const struct switch_view *view, struct bus *bus)
{
    for (uint32_t word = 0; word < view->words; word++) {
        bus->requests[word] = view->instance->holding[word];
        FOR_EACH_BIT (bit, bus->requests[word] & bus->backing_off[word])
            bus->requests[word] ^= (uint64_t)bus_target_busy(view, bus, 64 * word + (uint32_t)bit)
                                   << bit;
    }
    if (bus->owner != NO_WINNER)
        bitset_put(bus->requests, bus->owner, true);
}

/* Returns whether that was the packet's tail. */
INLINE bool bus_move_beat(const struct switch_view *view, struct bus *bus, uint32_t master)
{
    uint32_t data_bits = view->all->network->config.data_bits;
    if (++bus->beat * (view->config->bus_width ?: data_bits) < data_bits)
        return false;
    bus->beat = 0;
    uint32_t target = view->ports[master].wanted;
    struct flit flit = switch_pop(view, master);
    switch_send(view, target, flit);
    if (flit.tail)
        bus_pass_claim(view, bus, master);
    struct bus_master *record = &bus->masters[master];
    if (view->all->measuring) {
        record->flits++;
        record->packets += flit.head;
        record->waited += flit.head ? record->won_at - record->front_since : 0;
    }
    return flit.tail;
}

INLINE void bus_step(const struct switch_view *view)
{
    struct bus *bus = view->instance->bus;
    uint32_t address_phase = view->config->arbitration_cycles;
    for (uint32_t at = 0; at < view->new_head_count; at++)
        bus->masters[view->new_heads[at]].front_since = view->cycle;
    bus_gather_requests(view, bus);
    uint32_t master =
        arbiter_grant(&bus->arbiter, &view->config->arbiter, bus->requests, view->cycle);
    if (master == NO_WINNER)
        return;
    if (bus->owner == NO_WINNER) {
        bus->owner = master;
        bus->masters[master].won_at = view->cycle;
        view->instance->work++;
    }

    bool data_phase = bus->elapsed == address_phase + 2;
    bool refused =
        (bus->elapsed == address_phase || data_phase) && bus_target_busy(view, bus, master);
    if (bus->elapsed == address_phase && !bus_target_taken(view, bus, master))
        bus_claim(view, bus, master, true);
    bool finished =
        refused || (data_phase && (!view->ports[master].fill || bus_move_beat(view, bus, master)));
    bus->elapsed += !data_phase;
    bus->masters[master].held += view->all->measuring;
    if (!finished)
        return;
    bus->masters[master].retries += refused && view->all->measuring;
    bitset_put(bus->backing_off, master, refused);
    arbiter_finish(&bus->arbiter, &view->config->arbiter);
    bus->owner = NO_WINNER;
    bus->elapsed = 0;
    view->instance->work--;
}
