/* Small integer helpers. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))
#define NOINLINE static __attribute__((noinline, unused))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* What the settings have already guaranteed, for the compiler and the analyser. UBSan checks it. */
#define ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Visits the index of each set bit, lowest first. */
#define FOR_EACH_BIT(index, mask)                                                                  \
    for (uint64_t index##_rest = (mask), index;                                                    \
         index##_rest && ((index) = lowest_bit(index##_rest), true);                               \
         index##_rest &= index##_rest - 1)

INLINE uint32_t lowest_bit(uint64_t mask)
{
    return (uint32_t)__builtin_ctzll(mask);
}

INLINE uint32_t count_bits(uint64_t mask)
{
    return (uint32_t)__builtin_popcountll(mask);
}

/* The bits that tell `values` values apart: 0 for one value. */
INLINE uint32_t bits_for(uint64_t values)
{
    return values < 2 ? 0 : 64 - (uint32_t)__builtin_clzll(values - 1);
}

INLINE uint32_t low_mask(uint32_t bits)
{
    return (uint32_t)((UINT64_C(1) << bits) - 1);
}

INLINE uint32_t min_u32(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

INLINE uint32_t max_u32(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

INLINE uint64_t min_u64(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

INLINE uint64_t max_u64(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

INLINE uint32_t round_up(uint32_t value, uint32_t step)
{
    return (value + step - 1) / step * step;
}

/* For choices that a branch predictor cannot learn, and that a compiler might yet branch on. */
INLINE uint32_t select_u32(uint32_t condition, uint32_t yes, uint32_t no)
{
#ifdef __x86_64__
    __asm__("test %1, %1\n\tcmovnz %2, %0" : "+r"(no) : "r"(condition), "r"(yes) : "cc");
    return no;
#else
    return condition ? yes : no;
#endif
}

/* Sets of more than 64 members. */

INLINE uint32_t bitset_words(uint32_t members)
{
    return (members + 63) / 64;
}

INLINE bool bitset_has(const uint64_t *set, uint32_t member)
{
    return set[member / 64] >> member % 64 & 1;
}

INLINE void bitset_put(uint64_t *set, uint32_t member, bool present)
{
    set[member / 64] = (set[member / 64] & ~(UINT64_C(1) << member % 64)) | (uint64_t)present
                                                                                << member % 64;
}

INLINE bool bitset_any(const uint64_t *set, uint32_t words)
{
    uint64_t any = 0;
    while (words--)
        any |= set[words];
    return any != 0;
}
