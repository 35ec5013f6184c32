/* The integer layers of an NNUE. Each has a portable twin that gives the same bits: sums wrap
 * at 16 bits in both, and no other step can overflow. */
#ifndef ENTRANT_LAYERS_H
#define ENTRANT_LAYERS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "cpu.h"
#include "layer_types.h"

#if ENTRANT_X86
#include <immintrin.h>
#endif

static void entrant_update_portable(int16_t *sums, const int16_t *feature_weights, int width,
                                    const uint16_t *added, const uint16_t *removed, int count) {
    for (int start = 0; start < width; start += ENTRANT_BLOCK) {
        int16_t block[ENTRANT_BLOCK];
        memcpy(block, sums + start, sizeof block);
        for (int i = 0; i < count; i++) {
            const int16_t *plus = feature_weights + (size_t)added[i] * width + start;
            const int16_t *minus = feature_weights + (size_t)removed[i] * width + start;
            for (int j = 0; j < ENTRANT_BLOCK; j++)
                block[j] = (int16_t)(block[j] + plus[j] - minus[j]);
        }
        memcpy(sums + start, block, sizeof block);
    }
}

static void entrant_propagate_portable(const int16_t *mover, const int16_t *opponent,
                                       const int16_t *biases, const int8_t *weights, int width,
                                       int32_t *hidden) {
    const int half = width / 2;
    for (int side = 0; side < 2; side++) {
        const int16_t *own = side ? opponent : mover, *other = (side ? mover : opponent) + half;
        for (int i = 0; i < half; i += 4, weights += 4 * ENTRANT_HIDDEN) {
            int16_t active[4];
            for (int j = 0; j < 4; j++) {
                int x = (int16_t)(own[i + j] + other[i + j] + biases[i + j]);
                x = x < 0 ? 0 : x > ENTRANT_FULL ? ENTRANT_FULL : x;
                active[j] = (int16_t)((x * x + 4096) >> 13);
            }
            for (int unit = 0; unit < ENTRANT_HIDDEN; unit++) {
                const int8_t *w = weights + 4 * unit;
                hidden[unit] += active[0] * w[0] + active[1] * w[1] + active[2] * w[2]
                              + active[3] * w[3];
            }
        }
    }
}

#if ENTRANT_X86
#define ENTRANT_LOAD(place) _mm256_loadu_si256((const __m256i *)(place))
#define ENTRANT_STORE(place, value) _mm256_storeu_si256((__m256i *)(place), value)

ENTRANT_AVX2 static void entrant_update_avx2(int16_t *sums, const int16_t *feature_weights,
                                             int width, const uint16_t *added,
                                             const uint16_t *removed, int count) {
    enum { REGISTERS = ENTRANT_BLOCK / 16 };
    for (int start = 0; start < width; start += ENTRANT_BLOCK) {
        __m256i block[REGISTERS];
        for (int j = 0; j < REGISTERS; j++) block[j] = ENTRANT_LOAD(sums + start + 16 * j);
        for (int i = 0; i < count; i++) {
            const int16_t *plus = feature_weights + (size_t)added[i] * width + start;
            const int16_t *minus = feature_weights + (size_t)removed[i] * width + start;
            for (int j = 0; j < REGISTERS; j++)
                block[j] = _mm256_add_epi16(
                    block[j],
                    _mm256_sub_epi16(ENTRANT_LOAD(plus + 16 * j), ENTRANT_LOAD(minus + 16 * j)));
        }
        for (int j = 0; j < REGISTERS; j++) ENTRANT_STORE(sums + start + 16 * j, block[j]);
    }
}

ENTRANT_AVX2 static inline __m256i entrant_screlu_avx2(const int16_t *own, const int16_t *other,
                                                       const int16_t *biases) {
    __m256i x = _mm256_add_epi16(_mm256_add_epi16(ENTRANT_LOAD(own), ENTRANT_LOAD(other)),
                                 ENTRANT_LOAD(biases));
    x = _mm256_min_epi16(_mm256_max_epi16(x, _mm256_setzero_si256()),
                         _mm256_set1_epi16(ENTRANT_FULL));
    return _mm256_mulhrs_epi16(_mm256_slli_epi16(x, 2), x);
}

ENTRANT_AVX2 static void entrant_propagate_avx2(const int16_t *mover, const int16_t *opponent,
                                                const int16_t *biases, const int8_t *weights,
                                                int width, int32_t *hidden) {
    const int half = width / 2;
    const __m256i ones = _mm256_set1_epi16(1);
    __m256i low = ENTRANT_LOAD(hidden), high = ENTRANT_LOAD(hidden + 8);
    for (int side = 0; side < 2; side++) {
        const int16_t *own = side ? opponent : mover, *other = (side ? mover : opponent) + half;
        for (int i = 0; i < half; i += 32) {
            const __m256i packed = _mm256_packus_epi16(
                entrant_screlu_avx2(own + i, other + i, biases + i),
                entrant_screlu_avx2(own + i + 16, other + i + 16, biases + i + 16));
            int32_t quads[8];
            ENTRANT_STORE(quads, _mm256_permute4x64_epi64(packed, 0xD8)); /* packing interleaves */
            for (int j = 0; j < 8; j++, weights += 4 * ENTRANT_HIDDEN) {
                const __m256i quad = _mm256_set1_epi32(quads[j]);
                low = _mm256_add_epi32(
                    low, _mm256_madd_epi16(_mm256_maddubs_epi16(quad, ENTRANT_LOAD(weights)), ones));
                high = _mm256_add_epi32(
                    high,
                    _mm256_madd_epi16(_mm256_maddubs_epi16(quad, ENTRANT_LOAD(weights + 32)), ones));
            }
        }
    }
    ENTRANT_STORE(hidden, low);
    ENTRANT_STORE(hidden + 8, high);
}
#else
#define entrant_update_avx2 entrant_update_portable
#define entrant_propagate_avx2 entrant_propagate_portable
#endif

#endif
