/* A crossbar with FIFO inputs and an arbiter at each output. Twin of flitloom_crossbar.sv. */
#pragma once

#include "blocks/switch_ports.h"

INLINE uint64_t *crossbar_requests(const struct switch_view *view, uint32_t output)
{
    return view->instance->crossbar->requests + (size_t)output * view->words;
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
    bitset_put(crossbar->granted, output, false);
    bitset_put(crossbar->requested, output, bitset_any(requests, view->words));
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

/* A winner stays by itself; only the FIFO arbiter must also watch who asks meanwhile. */
INLINE void crossbar_arbitrate(const struct switch_view *view, uint32_t word)
{
    struct crossbar *crossbar = view->instance->crossbar;
    const struct arbiter_config *config = &view->config->arbiter;
    uint64_t granted = crossbar->granted[word];
    FOR_EACH_BIT (bit, crossbar->requested[word] &
                           (config->policy == ARBITER_FIFO ? UINT64_MAX : ~granted)) {
        uint32_t output = 64 * word + (uint32_t)bit;
        uint32_t input = arbiter_grant(&crossbar->arbiters[output], config,
                                       crossbar_requests(view, output), view->cycle);
        granted |= (uint64_t)(input != NO_WINNER) << bit;
    }
    crossbar->granted[word] = granted;
}

/* Heads and tails are served in loops of their own, since a branch on them cannot be predicted. */
INLINE void crossbar_move(const struct switch_view *view, uint32_t word)
{
    struct crossbar *crossbar = view->instance->crossbar;
    const struct arbiter *arbiters = crossbar->arbiters + (size_t)64 * word;
    uint64_t heads = 0;
    uint64_t tails = 0;
    FOR_EACH_BIT (bit, crossbar->granted[word]) {
        uint32_t output = 64 * word + (uint32_t)bit;
        uint32_t input = arbiters[bit].held;
        if (UNLIKELY(!view->ports[input].fill || !view->ports[output].credits))
            continue;
        const struct multicast_group *group = crossbar_group(view, input);
        if (UNLIKELY(group)) {
            if (++crossbar->agreed[input] == group->count)
                crossbar_send_copies(view, input, group);
            continue;
        }
        struct flit flit = switch_pop(view, input);
        switch_emit(view, output, flit.tail);
        heads |= (uint64_t)flit.head << bit;
        tails |= (uint64_t)flit.tail << bit;
    }
    FOR_EACH_BIT (bit, heads)
        switch_forward(view, 64 * word + (uint32_t)bit, view->ports[arbiters[bit].held].packet);
    FOR_EACH_BIT (bit, tails)
        crossbar_finish(view, arbiters[bit].held, 64 * word + (uint32_t)bit);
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
    for (uint32_t word = 0; word < view->words; word++) {
        crossbar_arbitrate(view, word);
        crossbar_move(view, word);
    }
}
