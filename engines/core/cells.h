/* The NNUE layer that works on each cell of a board. Each kernel has a portable twin that gives
 * the same bits, since sums wrap alike in both. */
#ifndef ENTRANT_CELLS_H
#define ENTRANT_CELLS_H

#include "layers.h"

#define ENTRANT_CELL_FEATURES 6 /* for each side */

/* One state of a cell. Its units, at the same index in `active`, are one side's and the other's. */
typedef struct {
    uint16_t features[2][ENTRANT_CELL_FEATURES];
    uint16_t cell, previous, unused[2];
} EntrantCell;

typedef struct {
    int width;
    const int16_t *feature_weights; /* a row of width / 2 numbers for each feature */
    const int16_t *bases[2];        /* a row that every cell adds, by side */
    EntrantCell *cells;
    int16_t *active;
} EntrantCells;

/* Work out the units of the states from `first` up to `end`, which are fewer than 63. `after` is
 * `before` with them, and without their previous states and the state `gone`. */
typedef void (*EntrantRefresh)(const EntrantCells *layer, int first, int end, int gone,
                               const int32_t *before, int32_t *after);

/* `biases` plus a blend of the ENTRANT_HIDDEN rows of `weights`; a share's 1.0 is 32,768. */
typedef void (*EntrantBlend)(const int32_t *shares, const int16_t *weights, const int16_t *biases,
                             int width, int16_t *blend);

/* Replace each of `count` states by the product of its units with `weights`. */
typedef void (*EntrantWeigh)(const EntrantCells *layer, const int16_t *weights, int count,
                             int32_t *states);

static void entrant_refresh_portable(const EntrantCells *layer, int first, int end, int gone,
                                     const int32_t *before, int32_t *after) {
    enum { RUN = ENTRANT_BLOCK / 2 };
    const size_t width = layer->width, half = width / 2;
    for (size_t start = 0; start < width; start += RUN) {
        const int side = start >= half;
        const size_t column = start - side * half;
        int16_t *active = layer->active + start;
        uint16_t gained[RUN] = {0}, lost[RUN];
        memcpy(lost, active + gone * width, sizeof lost);
        for (int state = first; state < end; state++) {
            const EntrantCell *cell = layer->cells + state;
            const int16_t *old = active + cell->previous * width;
            int16_t units[RUN];
            const int16_t *base = layer->bases[side] + column, *row[ENTRANT_CELL_FEATURES];
            for (int i = 0; i < ENTRANT_CELL_FEATURES; i++)
                row[i] = layer->feature_weights + cell->features[side][i] * half + column;
            for (int j = 0; j < RUN; j++) /* written out, or GCC would not vectorise it */
                units[j] = (int16_t)(base[j] + row[0][j] + row[1][j] + row[2][j] + row[3][j]
                                     + row[4][j] + row[5][j]);
            for (int j = 0; j < RUN; j++) {
                units[j] = units[j] < 0 ? 0 : units[j] > ENTRANT_FULL ? ENTRANT_FULL : units[j];
                gained[j] = (uint16_t)(gained[j] + units[j]);
                lost[j] = (uint16_t)(lost[j] + old[j]);
            }
            memcpy(active + state * width, units, sizeof units);
        }
        for (int j = 0; j < RUN; j++) after[start + j] = before[start + j] + gained[j] - lost[j];
    }
}

static void entrant_blend_portable(const int32_t *shares, const int16_t *weights,
                                   const int16_t *biases, int width, int16_t *blend) {
    memcpy(blend, biases, width * sizeof *blend);
    for (int unit = 0; unit < ENTRANT_HIDDEN; unit++, weights += width)
        for (int j = 0; j < width; j++)
            blend[j] = (int16_t)(blend[j] + (((int16_t)shares[unit] * weights[j] + 16384) >> 15));
}

static void entrant_weigh_portable(const EntrantCells *layer, const int16_t *weights, int count,
                                   int32_t *states) {
    for (int i = 0; i < count; i++) {
        const int16_t *units = layer->active + (size_t)states[i] * layer->width;
        uint32_t sum = 0;
        for (int j = 0; j < layer->width; j++) sum += (uint32_t)(units[j] * weights[j]);
        states[i] = (int32_t)sum;
    }
}

#if ENTRANT_X86
ENTRANT_AVX2 static inline void entrant_adjust_avx2(const int32_t *before, __m128i gained,
                                                    __m128i lost, int32_t *after) {
    const __m256i change =
        _mm256_sub_epi32(_mm256_cvtepu16_epi32(gained), _mm256_cvtepu16_epi32(lost));
    ENTRANT_STORE(after, _mm256_add_epi32(ENTRANT_LOAD(before), change));
}

ENTRANT_AVX2 static void entrant_refresh_avx2(const EntrantCells *layer, int first, int end,
                                              int gone, const int32_t *before, int32_t *after) {
    const size_t width = layer->width, half = width / 2;
    const __m256i zero = _mm256_setzero_si256(), full = _mm256_set1_epi16(ENTRANT_FULL);
    const EntrantCell *cells = layer->cells;
    for (size_t start = 0; start < width; start += 32) {
        const int side = start >= half;
        const int16_t *rows = layer->feature_weights + (start - side * half);
        int16_t *active = layer->active + start;
        __m256i base[2], gained[2], lost[2];
        for (int j = 0; j < 2; j++) {
            base[j] = ENTRANT_LOAD(layer->bases[side] + (start - side * half) + 16 * j);
            gained[j] = zero;
            lost[j] = ENTRANT_LOAD(active + gone * width + 16 * j);
        }
        for (int state = first; state < end; state++) {
            const int16_t *old = active + cells[state].previous * width;
            __m256i units[2] = {base[0], base[1]};
            for (int i = 0; i < ENTRANT_CELL_FEATURES; i++) {
                const int16_t *row = rows + cells[state].features[side][i] * half;
                for (int j = 0; j < 2; j++)
                    units[j] = _mm256_add_epi16(units[j], ENTRANT_LOAD(row + 16 * j));
            }
            for (int j = 0; j < 2; j++) {
                units[j] = _mm256_min_epi16(_mm256_max_epi16(units[j], zero), full);
                gained[j] = _mm256_add_epi16(gained[j], units[j]);
                lost[j] = _mm256_add_epi16(lost[j], ENTRANT_LOAD(old + 16 * j));
                ENTRANT_STORE(active + state * width + 16 * j, units[j]);
            }
        }
        for (int j = 0; j < 2; j++) {
            const size_t low = start + 16 * j, high = low + 8;
            entrant_adjust_avx2(before + low, _mm256_castsi256_si128(gained[j]),
                                _mm256_castsi256_si128(lost[j]), after + low);
            entrant_adjust_avx2(before + high, _mm256_extracti128_si256(gained[j], 1),
                                _mm256_extracti128_si256(lost[j], 1), after + high);
        }
    }
}

ENTRANT_AVX2 static void entrant_blend_avx2(const int32_t *shares, const int16_t *weights,
                                            const int16_t *biases, int width, int16_t *blend) {
    enum { REGISTERS = ENTRANT_BLOCK / 16 };
    for (int start = 0; start < width; start += ENTRANT_BLOCK) {
        __m256i block[REGISTERS];
        for (int j = 0; j < REGISTERS; j++) block[j] = ENTRANT_LOAD(biases + start + 16 * j);
        for (int unit = 0; unit < ENTRANT_HIDDEN; unit++) {
            const __m256i share = _mm256_set1_epi16((int16_t)shares[unit]);
            const int16_t *row = weights + unit * width + start;
            for (int j = 0; j < REGISTERS; j++)
                block[j] = _mm256_add_epi16(block[j],
                                            _mm256_mulhrs_epi16(share, ENTRANT_LOAD(row + 16 * j)));
        }
        for (int j = 0; j < REGISTERS; j++) ENTRANT_STORE(blend + start + 16 * j, block[j]);
    }
}

ENTRANT_AVX2 static void entrant_weigh_avx2(const EntrantCells *layer, const int16_t *weights,
                                            int count, int32_t *states) {
    const size_t width = layer->width;
    for (int i = 0; i < count; i++) {
        const int16_t *units = layer->active + states[i] * width;
        __m256i sums = _mm256_setzero_si256();
        __m128i four;
        for (size_t start = 0; start < width; start += ENTRANT_BLOCK)
            for (int j = 0; j < ENTRANT_BLOCK; j += 16)
                sums = _mm256_add_epi32(sums, _mm256_madd_epi16(ENTRANT_LOAD(units + start + j),
                                                                ENTRANT_LOAD(weights + start + j)));
        four = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
        four = _mm_add_epi32(four, _mm_shuffle_epi32(four, 0x4E));
        states[i] = _mm_cvtsi128_si32(_mm_add_epi32(four, _mm_shuffle_epi32(four, 0xB1)));
    }
}
#else
#define entrant_refresh_avx2 entrant_refresh_portable
#define entrant_blend_avx2 entrant_blend_portable
#define entrant_weigh_avx2 entrant_weigh_portable
#endif

#endif
