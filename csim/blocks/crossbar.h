/* A crossbar with FIFO inputs and an arbiter at each output. Twin of flitloom_crossbar.sv. */
#pragma once

#include "blocks/switch_ports.h"

INLINE uint64_t *crossbar_requests(const struct switch_view *view, uint32_t output)
{
    return view->instance->crossbar->requests + (size_t)output * view->instance->words;
}

INLINE void crossbar_request(const struct switch_view *view, uint32_t input, uint32_t output)
{
    bitset_put(crossbar_requests(view, output), input, true);
    bitset_put(view->instance->crossbar->requested, output, true);
}

INLINE void crossbar_finish(const struct switch_view *view, uint32_t input, uint32_t output)
{
    struct crossbar *crossbar = view->instance->crossbar;
    uint64_t *requests = crossbar_requests(view, output);
    arbiter_finish(&crossbar->arbiters[output], &view->config->arbiter);
    bitset_put(requests, input, false);
    bitset_put(crossbar->requested, output, bitset_any(requests, view->instance->words));
}

/* The group of the packet at an input, or NULL for one with a single destination. */
INLINE const struct multicast_group *crossbar_group(const struct switch_view *view, uint32_t input)
{
    uint32_t choice =
        view->config->group_count ? view->packets[view->ports[input].packet].choice : 0;
    return choice ? &view->config->groups[choice - 1] : NULL;
}

/* One multicast head at a time gathers its outputs. Two could each hold part of what both need. */
INLINE void crossbar_pass_token(const struct switch_view *view)
{
    const struct arbiter_config round_robin = {.policy = ARBITER_ROUND_ROBIN};
    struct crossbar *crossbar = view->instance->crossbar;
    uint32_t input =
        arbiter_grant(&crossbar->token, &round_robin, crossbar->multicast_heads, view->cycle);
    const struct multicast_group *group = input == NO_WINNER ? NULL : crossbar_group(view, input);
    for (uint32_t at = 0; group && at < group->count; at++)
        crossbar_request(view, input, group->members[at]);
    memset(crossbar->agreed, 0, view->instance->ports * sizeof *crossbar->agreed);
}

INLINE void crossbar_send_copies(const struct switch_view *view, uint32_t input,
                                 const struct multicast_group *group)
{
    struct crossbar *crossbar = view->instance->crossbar;
    struct flit flit = switch_pop(view, input);
    if (flit.head) {
        arbiter_finish(&crossbar->token, &(struct arbiter_config){.policy = ARBITER_ROUND_ROBIN});
        bitset_put(crossbar->multicast_heads, input, false);
    }
    for (uint32_t at = 0; at < group->count; at++) {
        switch_send(view, group->members[at], flit);
        if (flit.tail)
            crossbar_finish(view, input, group->members[at]);
        flit.packet = view->all->network->pool.copies[flit.packet];
    }
}

INLINE void crossbar_serve(const struct switch_view *view, uint32_t output)
{
    struct crossbar *crossbar = view->instance->crossbar;
    uint32_t input = arbiter_grant(&crossbar->arbiters[output], &view->config->arbiter,
                                   crossbar_requests(view, output), view->cycle);
    if (input == NO_WINNER || !view->ports[input].fill || !view->ports[output].credits)
        return;
    const struct multicast_group *group = crossbar_group(view, input);
    if (group) {
        if (++crossbar->agreed[input] == group->count)
            crossbar_send_copies(view, input, group);
        return;
    }
    struct flit flit = switch_pop(view, input);
    switch_send(view, output, flit);
    if (flit.tail)
        crossbar_finish(view, input, output);
}

INLINE void crossbar_step(const struct switch_view *view)
{
    struct crossbar *crossbar = view->instance->crossbar;
    for (uint32_t at = 0; at < view->new_head_count; at++) {
        uint32_t input = view->new_heads[at];
        if (crossbar_group(view, input))
            bitset_put(crossbar->multicast_heads, input, true);
        else
            crossbar_request(view, input, view->ports[input].wanted);
    }
    if (view->config->group_count)
        crossbar_pass_token(view);
    for (uint32_t word = 0; word < view->instance->words; word++)
        FOR_EACH_BIT (bit, crossbar->requested[word])
            crossbar_serve(view, 64 * word + (uint32_t)bit);
}
