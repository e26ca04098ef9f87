/* Vectors with one lane for each port. The only file that knows an instruction set.
 *
 * A file that includes this one is compiled once for each instruction set. It defines LANE_BITS
 * as 16 where port numbers outgrow a byte. A comparison gives all ones or all zeros in a lane. */
#pragma once

#include "base/bits.h"

#include <string.h>

#ifndef LANE_BITS
#define LANE_BITS 8
#endif

#if LANE_BITS == 8
typedef uint8_t lane_t;
#else
typedef uint16_t lane_t;
#endif

#if defined(__AVX2__) && LANE_BITS == 8
#include <immintrin.h>
#define LANES_AVX2 1
#define LANES 32
#else
#define LANES (128 / LANE_BITS)
#endif

#if defined(__aarch64__) && LANE_BITS == 8
#include <arm_neon.h>
#define LANES_NEON 1
#endif

typedef lane_t lanes __attribute__((vector_size(LANES * sizeof(lane_t))));
typedef uint8_t lane_bytes __attribute__((vector_size(LANES)));
typedef uint16_t octet __attribute__((vector_size(16)));

/* One shuffle instruction reaches this far. */
enum { SEGMENT_LANES = 16, WORD_LANES = 64 };

INLINE lanes lanes_splat(uint32_t value)
{
    return (lanes){0} + (lane_t)value;
}

INLINE lanes lanes_load(const lane_t *from)
{
    return *(const lanes *)from;
}

INLINE void lanes_store(lane_t *to, lanes value)
{
    *(lanes *)to = value;
}

INLINE lanes lanes_load_bytes(const uint8_t *from)
{
    return __builtin_convertvector(*(const lane_bytes *)from, lanes);
}

INLINE lanes lanes_equal(lanes a, lanes b)
{
    return (lanes)(a == b);
}

INLINE lanes lanes_zero(lanes a)
{
    return lanes_equal(a, (lanes){0});
}

INLINE lanes lanes_select(lanes condition, lanes yes, lanes no)
{
#ifdef LANES_AVX2
    return (lanes)_mm256_blendv_epi8((__m256i)no, (__m256i)yes, (__m256i)condition);
#else
    return (yes & condition) | (no & ~condition);
#endif
}

INLINE lanes lanes_iota(void)
{
    static const _Alignas(lanes)
        lane_t iota[32] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                           16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    return lanes_load(iota);
}

INLINE lanes lanes_min(lanes a, lanes b)
{
#ifdef LANES_AVX2
    return (lanes)_mm256_min_epu8((__m256i)a, (__m256i)b);
#else
    return lanes_select((lanes)(a < b), a, b);
#endif
}

INLINE lanes lanes_max(lanes a, lanes b)
{
#ifdef LANES_AVX2
    return (lanes)_mm256_max_epu8((__m256i)a, (__m256i)b);
#else
    return lanes_select((lanes)(a > b), a, b);
#endif
}

/* Packs the low bits of eight bytes. */
INLINE uint32_t pack_bytes(uint64_t bytes)
{
    return (uint32_t)(((bytes & UINT64_C(0x0101010101010101)) * UINT64_C(0x0102040810204080)) >>
                      56);
}

/* One bit for each lane of a comparison. */
INLINE uint32_t lanes_mask(lanes condition)
{
#ifdef LANES_AVX2
    return (uint32_t)_mm256_movemask_epi8((__m256i)condition);
#else
    lane_bytes bytes = __builtin_convertvector(condition, lane_bytes);
    uint64_t words[2] = {0};
    memcpy(words, &bytes, sizeof bytes);
    return pack_bytes(words[0]) | pack_bytes(words[1]) << 8;
#endif
}

INLINE uint32_t lanes_nonzero_mask(lanes a)
{
    return lanes_mask(lanes_zero(a)) ^ low_mask(LANES);
}

/* The OR of all lanes, each of which holds a byte. */
INLINE uint32_t lanes_or(lanes a)
{
    typedef uint64_t words __attribute__((vector_size(sizeof(lanes))));
    uint64_t all = 0;
    for (size_t word = 0; word < sizeof(lanes) / 8; word++)
        all |= ((words)a)[word];
    all |= all >> 32;
    all |= all >> 16;
    return (uint8_t)(all | all >> 8);
}

INLINE bool lanes_any(lanes a)
{
#ifdef LANES_AVX2
    return !_mm256_testz_si256((__m256i)a, (__m256i)a);
#else
    typedef uint64_t words __attribute__((vector_size(16)));
    return (((words)a)[0] | ((words)a)[1]) != 0;
#endif
}

/* table[index], for a table of `span` lanes; any value for an index past them. */
INLINE lanes lanes_lookup(const lane_t *table, uint32_t span, lanes index)
{
    lanes found = {0};
#if defined(LANES_AVX2)
    /* A shuffle gives zero for an index with its top bit set: for one outside its segment. */
    const __m256i outside = _mm256_set1_epi8(0x70);
    for (const lane_t *end = table + span; table < end; table += LANES)
#pragma GCC unroll 2
        for (size_t half = 0; half < 2; half++, index -= SEGMENT_LANES) {
            __m256i segment = _mm256_broadcastsi128_si256(((const __m128i *)table)[half]);
            found |= (lanes)_mm256_shuffle_epi8(segment, _mm256_adds_epu8((__m256i)index, outside));
        }
#elif defined(LANES_NEON)
    for (uint32_t at = 0; at < span; at += SEGMENT_LANES, index -= SEGMENT_LANES)
        found |= vqtbl1q_u8(lanes_load(table + at), index);
#else
    index = lanes_min(index, lanes_splat(span - 1));
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++)
        found[lane] = table[index[lane]];
#endif
    return found;
}

/* Each lane reads the lane `index` of its own segment in the vector at `from`. */
INLINE lanes lanes_shuffle(const lane_t *from, lanes index)
{
#ifdef LANES_AVX2
    return (lanes)_mm256_shuffle_epi8((__m256i)lanes_load(from), (__m256i)index);
#else
    return lanes_lookup(from, LANES, index);
#endif
}

/* Bit n-1 where a lane's low four bits are an n from 1 to 8, and otherwise zero. */
INLINE lanes lanes_one_hot(lanes number)
{
#ifdef LANES_AVX2
    const lanes bits = {0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0,
                        0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0};
    return (lanes)_mm256_shuffle_epi8((__m256i)bits, (__m256i)number);
#else
    lanes shift = number - 1;
    lanes bit = ((shift & 1) + 1) & lanes_zero(shift & 8);
    bit = lanes_select(lanes_zero(shift & 2), bit, bit << 2);
    return lanes_select(lanes_zero(shift & 4), bit, bit << 4);
#endif
}

/* A vector of 32-bit numbers, taken from the two arrays in turn. */
INLINE lanes lanes_interleave_32(const int32_t *even, const int32_t *odd)
{
#ifdef LANES_AVX2
    __m128i first = _mm_loadu_si128((const __m128i *)even);
    __m128i second = _mm_loadu_si128((const __m128i *)odd);
    return (lanes)_mm256_set_m128i(_mm_unpackhi_epi32(first, second),
                                   _mm_unpacklo_epi32(first, second));
#else
    typedef int32_t numbers __attribute__((vector_size(16)));
    return (lanes)(numbers){even[0], odd[0], even[1], odd[1]};
#endif
}

INLINE octet octet_min(octet a, octet b)
{
#ifdef LANES_AVX2
    return (octet)_mm_min_epu16((__m128i)a, (__m128i)b);
#else
    return (a & (octet)(a < b)) | (b & ~(octet)(a < b));
#endif
}

INLINE uint32_t octet_mask(octet condition)
{
#ifdef LANES_AVX2
    return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16((__m128i)condition, _mm_setzero_si128()));
#else
    typedef int8_t bytes __attribute__((vector_size(8)));
    return pack_bytes((uint64_t) __builtin_convertvector(condition, bytes));
#endif
}

INLINE size_t lowest_bit_or_zero(uint64_t mask)
{
#ifdef LANES_AVX2
    return _tzcnt_u64(mask) & 63;
#else
    return mask ? lowest_bit(mask) : 0;
#endif
}

/* One bit for each of the 64 lanes at `from` that is not zero. */
INLINE uint64_t lanes_nonzero_word(const lane_t *from)
{
    uint64_t zeros = 0;
#pragma GCC unroll 8
    for (size_t at = 0; at < WORD_LANES; at += LANES)
        zeros |= (uint64_t)lanes_mask(lanes_zero(lanes_load(from + at))) << at;
    return ~zeros;
}
