/* A crossbar with a queue at each input for each output. Twin of flitloom_voq_crossbar.sv. */
#pragma once

#include "blocks/islip.h"
#include "blocks/switch_ports.h"

INLINE struct output_queue *voq_queue(const struct switch_view *view, uint32_t input,
                                      uint32_t output)
{
    return &view->instance->voq->queues[input * view->instance->ports + output];
}

INLINE void voq_set_request(struct islip *islip, uint32_t input, uint32_t output, bool requested)
{
    bitset_put(islip->requests + (size_t)output * islip->words, input, requested);
}

/* Pairs free inputs with free outputs, for a packet each. */
INLINE void voq_start_packets(const struct switch_view *view, struct voq_crossbar *voq)
{
    struct islip *islip = &voq->islip;
    for (uint32_t word = 0; word < islip->words; word++) {
        uint64_t free = 0;
        for (uint32_t output = min_u32(islip->ports, 64 * word + 64); output-- > 64 * word;)
            free = 2 * free +
                   (!view->ports[output].locked & (view->ports[output].credits != 0) &
                    bitset_any(islip->requests + (size_t)output * islip->words, islip->words));
        islip->outputs[word] = free;
        islip->inputs[word] = ~voq->sending[word];
    }
    for (uint32_t at = islip_match(islip, view->config->iterations); at--;) {
        uint32_t input = islip->granted[at];
        voq->packets[input] =
            queue_pop(&voq_queue(view, input, islip->match[input])->packets, view->packets);
        bitset_put(voq->sending, input, true);
    }
}

INLINE void voq_send(const struct switch_view *view, struct voq_crossbar *voq, uint32_t input)
{
    uint32_t output = voq->islip.match[input];
    struct output_queue *queue = voq_queue(view, input, output);
    if (!queue->fill || !view->ports[output].credits)
        return;
    uint32_t packet = voq->packets[input];
    struct flit flit = next_flit(packet, view->packets[packet].flits, &queue->popped);
    switch_send(view, output, flit);
    voq_set_request(&voq->islip, input, output, --queue->fill != 0);
    bitset_put(voq->sending, input, !flit.tail);
    view->instance->work--;
}

INLINE void voq_enqueue(const struct switch_view *view, struct voq_crossbar *voq, uint32_t input)
{
    uint32_t output = view->ports[input].wanted;
    struct output_queue *queue = voq_queue(view, input, output);
    struct flit flit = switch_pop(view, input);
    if (flit.head)
        queue_push(&queue->packets, view->packets, flit.packet);
    queue->fill++;
    voq_set_request(&voq->islip, input, output, true);
    view->instance->work++;
}

INLINE void voq_crossbar_step(const struct switch_view *view)
{
    struct voq_crossbar *voq = view->instance->voq;
    uint32_t words = view->words;
    for (uint32_t word = 0; word < words; word++) {
        voq->moving[word] = 0;
        FOR_EACH_BIT (bit, view->instance->holding[word]) {
            uint32_t input = 64 * word + (uint32_t)bit;
            bool room =
                voq_queue(view, input, view->ports[input].wanted)->fill < view->config->queue_depth;
            voq->moving[word] |= (uint64_t)room << bit;
        }
    }
    voq_start_packets(view, voq);
    for (uint32_t word = 0; word < words; word++) {
        FOR_EACH_BIT (bit, voq->sending[word])
            voq_send(view, voq, 64 * word + (uint32_t)bit);
        FOR_EACH_BIT (bit, voq->moving[word])
            voq_enqueue(view, voq, 64 * word + (uint32_t)bit);
    }
}
