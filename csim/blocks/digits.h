/* Mixed-radix numbers with each digit in a bit field of its own, so that hardware never divides. */
#pragma once

#include "base/bits.h"
#include "base/limits.h"

enum { MAX_DIGITS = MAX_DIMENSIONS + 1 };

struct digits {
    uint32_t count;
    uint32_t size[MAX_DIGITS];
    uint32_t shift[MAX_DIGITS + 1]; /* shift[count] is the width of the whole */
};

static inline void digits_append(struct digits *digits, uint32_t size)
{
    digits->size[digits->count] = size;
    digits->shift[digits->count + 1] = digits->shift[digits->count] + bits_for(size);
    digits->count++;
}

INLINE uint32_t digits_width(const struct digits *digits)
{
    return digits->shift[digits->count];
}

INLINE uint32_t digits_get(const struct digits *digits, uint32_t packed, uint32_t digit)
{
    return (packed & low_mask(digits->shift[digit + 1])) >> digits->shift[digit];
}

/* Spreads `number` over the digits from `first` up. */
static inline uint32_t digits_pack(const struct digits *digits, uint32_t first, uint32_t number)
{
    uint32_t packed = 0;
    for (uint32_t digit = first; digit < digits->count; digit++) {
        packed |= number % digits->size[digit] << digits->shift[digit];
        number /= digits->size[digit];
    }
    return packed;
}
