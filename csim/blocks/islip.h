/* iSLIP on a full matrix of requests. Twin of flitloom_switch_allocator.sv where no VCs have been
 * paired beforehand; the router's form is switch_allocator.h. */
#pragma once

#include "base/limits.h"
#include "blocks/switch.h"

enum { ISLIP_INPUTS, ISLIP_OUTPUTS };

/* Each free output grants an input, and each input keeps the grant nearest its pointer. Appends
 * those inputs to `granted`, and returns the new count. */
INLINE uint32_t islip_grant(struct islip *islip, uint32_t count)
{
    uint64_t offered[MAX_PORTS / 64] = {0};
    uint64_t candidates[MAX_PORTS / 64] = {0};
    for (uint32_t word = 0; word < islip->words; word++)
        FOR_EACH_BIT (bit, islip->outputs[word]) {
            uint32_t output = 64 * word + (uint32_t)bit;
            for (uint32_t at = 0; at < islip->words; at++)
                candidates[at] = islip->requests[output * islip->words + at] & islip->inputs[at];
            uint32_t input =
                round_robin_words(candidates, islip->words, islip->pointers[ISLIP_OUTPUTS][output]);
            if (input == NO_WINNER)
                continue;
            uint32_t pointer = islip->pointers[ISLIP_INPUTS][input];
            if (!bitset_has(offered, input))
                islip->granted[count++] = (uint16_t)input;
            else if (output - pointer > islip->match[input] - pointer)
                continue;
            bitset_put(offered, input, true);
            islip->match[input] = (uint16_t)output;
        }
    return count;
}

/* Lists the matched inputs in `granted`, and returns how many they are. */
INLINE uint32_t islip_match(struct islip *islip, uint32_t iterations)
{
    uint32_t count = 0;
    for (uint32_t iteration = 0; iteration < iterations; iteration++) {
        uint32_t earlier = count;
        count = islip_grant(islip, count);
        for (uint32_t at = earlier; at < count; at++) {
            uint32_t input = islip->granted[at];
            uint32_t output = islip->match[input];
            bitset_put(islip->inputs, input, false);
            bitset_put(islip->outputs, output, false);
            if (iteration == 0) {
                islip->pointers[ISLIP_INPUTS][input] = (uint16_t)(output + 1);
                islip->pointers[ISLIP_OUTPUTS][output] = (uint16_t)(input + 1);
            }
        }
    }
    return count;
}
