/* Gives one resource to one input at a time, for a whole transfer. Twin of flitloom_arbiter.sv.
 * docs/arbiters.md has the rules. */
#pragma once

#include "base/arena.h"

/* The numbers are the Verilog's POLICY. */
enum arbiter_policy {
    ARBITER_ROUND_ROBIN,
    ARBITER_STATIC,
    ARBITER_LEAST_RECENT,
    ARBITER_FIFO,
    ARBITER_SLOTS,
    ARBITER_WEIGHTED
};

struct arbiter_config {
    enum arbiter_policy policy;
    uint32_t slot_cycles;    /* 1 or more, for ARBITER_SLOTS */
    const uint32_t *weights; /* 1 to 255; inputs past weight_count weigh 1 */
    uint32_t weight_count;
};

enum { NO_WINNER = UINT16_MAX };

/* A line of the inputs, in which the lowest ticket is first. Twin of flitloom_age_matrix.sv. */
struct arbiter_line {
    uint64_t next_ticket;
    uint64_t *waiting; /* FIFO: the inputs whose requests have a place in the line */
    uint64_t tickets[];
};

struct arbiter {
    uint16_t inputs;
    uint16_t held;             /* the winner whose transfer is not finished, or NO_WINNER */
    uint16_t pointer;          /* the last winner plus one */
    uint16_t left;             /* weighted: further transfers that the last winner may start */
    struct arbiter_line *line; /* least recent and FIFO only */
};

/* For 1 to 4096 inputs. Least recent and FIFO allocate at each call; the arena remembers a
 * failure. */
void arbiter_reset(struct arbiter *arbiter, const struct arbiter_config *config, uint32_t inputs,
                   struct arena *arena);

/* The slow paths of arbiter_grant. */
void arbiter_note_arrivals(struct arbiter *arbiter, const uint64_t *requests);
uint32_t arbiter_pick(struct arbiter *arbiter, const struct arbiter_config *config,
                      const uint64_t *requests, uint64_t cycle);

/* The first request at or after `pointer`, which is at most the number of inputs, else the first
 * of all, else NO_WINNER. */
INLINE uint32_t round_robin_words(const uint64_t *requests, uint32_t words, uint32_t pointer)
{
    uint64_t mask = UINT64_MAX << pointer % 64;
    if (words == 1) {
        /* Whether any request is ahead is a coin toss, so this does not branch on it. */
        uint64_t ahead = pointer < 64 ? *requests & mask : 0;
        return *requests ? lowest_bit(ahead | (*requests & -(uint64_t)!ahead)) : NO_WINNER;
    }
    for (uint32_t word = pointer / 64; word < words; word++, mask = UINT64_MAX)
        if (requests[word] & mask)
            return word * 64 + lowest_bit(requests[word] & mask);
    for (uint32_t word = 0; word < words; word++)
        if (requests[word])
            return word * 64 + lowest_bit(requests[word]);
    return NO_WINNER;
}

INLINE uint32_t arbiter_words(const struct arbiter *arbiter)
{
    return bitset_words(arbiter->inputs);
}

INLINE uint32_t arbiter_rotate(struct arbiter *arbiter, const uint64_t *requests)
{
    uint32_t winner = round_robin_words(requests, arbiter_words(arbiter), arbiter->pointer);
    if (winner != NO_WINNER)
        arbiter->pointer = (uint16_t)(winner + 1);
    return winner;
}

/* This cycle's winner, or NO_WINNER. `requests` has a bit for each input and none set past them;
 * `cycle` counts from the reset. Call it once a cycle. Cycles without a request may be skipped,
 * unless a request was withdrawn before its finish. */
INLINE uint32_t arbiter_grant(struct arbiter *arbiter, const struct arbiter_config *config,
                              const uint64_t *requests, uint64_t cycle)
{
    if (UNLIKELY(config->policy == ARBITER_FIFO))
        arbiter_note_arrivals(arbiter, requests);
    if (arbiter->held != NO_WINNER && bitset_has(requests, arbiter->held))
        return arbiter->held;
    uint32_t winner = UNLIKELY(config->policy != ARBITER_ROUND_ROBIN)
                          ? arbiter_pick(arbiter, config, requests, cycle)
                          : arbiter_rotate(arbiter, requests);
    arbiter->held = (uint16_t)winner;
    return winner;
}

/* After arbiter_grant: the winner's transfer ends in this cycle. Ignored without a winner. */
INLINE void arbiter_finish(struct arbiter *arbiter, const struct arbiter_config *config)
{
    if (UNLIKELY(config->policy == ARBITER_FIFO) && arbiter->held != NO_WINNER)
        arbiter->line->waiting[arbiter->held / 64] &= ~(UINT64_C(1) << arbiter->held % 64);
    arbiter->held = NO_WINNER;
}
