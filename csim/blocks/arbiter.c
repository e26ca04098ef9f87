#include "blocks/arbiter.h"

void arbiter_reset(struct arbiter *arbiter, const struct arbiter_config *config, uint32_t inputs,
                   struct arena *arena)
{
    *arbiter = (struct arbiter){.inputs = (uint16_t)inputs, .held = NO_WINNER};
    if (config->policy != ARBITER_LEAST_RECENT && config->policy != ARBITER_FIFO)
        return;
    struct arbiter_line *line =
        arena_alloc(arena, 1, sizeof *line + (inputs + arbiter_words(arbiter)) * sizeof(uint64_t));
    if (!line)
        return;
    line->waiting = line->tickets + inputs;
    for (uint32_t input = 0; input < inputs; input++)
        line->tickets[input] = line->next_ticket++;
    arbiter->line = line;
}

void arbiter_note_arrivals(struct arbiter *arbiter, const uint64_t *requests)
{
    struct arbiter_line *line = arbiter->line;
    for (size_t word = 0; word < arbiter_words(arbiter); word++) {
        FOR_EACH_BIT (bit, requests[word] & ~line->waiting[word])
            line->tickets[word * 64 + bit] = line->next_ticket++;
        line->waiting[word] = requests[word];
    }
}

static uint32_t first_in_line(const struct arbiter *arbiter, const uint64_t *requests)
{
    uint32_t winner = NO_WINNER;
    uint64_t lowest = UINT64_MAX;
    for (size_t word = 0; word < arbiter_words(arbiter); word++)
        FOR_EACH_BIT (bit, requests[word]) {
            uint64_t ticket = arbiter->line->tickets[word * 64 + bit];
            winner = ticket < lowest ? (uint32_t)(word * 64 + bit) : winner;
            lowest = min_u64(lowest, ticket);
        }
    return winner;
}

static uint32_t pick_least_recent(struct arbiter *arbiter, const uint64_t *requests)
{
    uint32_t winner = first_in_line(arbiter, requests);
    if (winner != NO_WINNER)
        arbiter->line->tickets[winner] = arbiter->line->next_ticket++;
    return winner;
}

static uint32_t pick_slot(const struct arbiter *arbiter, const struct arbiter_config *config,
                          const uint64_t *requests, uint64_t cycle)
{
    uint32_t owner = (uint32_t)(cycle / config->slot_cycles % arbiter->inputs);
    return bitset_has(requests, owner) ? owner : NO_WINNER;
}

static uint32_t pick_weighted(struct arbiter *arbiter, const struct arbiter_config *config,
                              const uint64_t *requests)
{
    if (arbiter->left && bitset_has(requests, arbiter->pointer - 1U)) {
        arbiter->left--;
        return arbiter->pointer - 1U;
    }
    uint32_t winner = arbiter_rotate(arbiter, requests);
    if (winner != NO_WINNER)
        arbiter->left = winner < config->weight_count ? (uint16_t)(config->weights[winner] - 1) : 0;
    return winner;
}

uint32_t arbiter_pick(struct arbiter *arbiter, const struct arbiter_config *config,
                      const uint64_t *requests, uint64_t cycle)
{
    switch (config->policy) {
    case ARBITER_STATIC:
        return round_robin_words(requests, arbiter_words(arbiter), 0);
    case ARBITER_LEAST_RECENT:
        return pick_least_recent(arbiter, requests);
    case ARBITER_FIFO:
        return first_in_line(arbiter, requests);
    case ARBITER_SLOTS:
        return pick_slot(arbiter, config, requests, cycle);
    case ARBITER_WEIGHTED:
        return pick_weighted(arbiter, config, requests);
    case ARBITER_ROUND_ROBIN:
        break;
    }
    return arbiter_rotate(arbiter, requests);
}
