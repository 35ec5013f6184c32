/* A float32 convolution with channels last. Both twins add the same products in the same order,
 * with no fused multiply-add, so that a search is repeatable from one processor to another. */
#ifndef ENTRANT_CONVOLVE_H
#define ENTRANT_CONVOLVE_H

#include <stddef.h>
#include <string.h>

#include "cpu.h"

#define ENTRANT_LANES 8

/* A cell's inputs are `runs` runs of `run_length` numbers, `run_stride` apart, from its start. */
typedef struct {
    const float *inputs;
    const int *starts;    /* [cells] */
    const float *weights; /* [runs * run_length][width] */
    const float *biases;  /* [width] */
    float *outputs;       /* [cells][width] */
    int cells, runs, run_length, run_stride;
    int width; /* a multiple of ENTRANT_LANES */
} EntrantConvolution;

static inline void entrant_convolve_portable(const EntrantConvolution *job) {
    const size_t width = job->width;
    for (int cell = 0; cell < job->cells; cell++) {
        const float *__restrict weights = job->weights;
        float *__restrict sums = job->outputs + cell * width;
        memcpy(sums, job->biases, width * sizeof(float));
        for (int run = 0; run < job->runs; run++) {
            const float *inputs = job->inputs + job->starts[cell] + run * job->run_stride;
            for (int i = 0; i < job->run_length; i++, weights += width) {
                const float input = inputs[i];
                if (input == 0) continue;
                for (size_t j = 0; j < width; j++) sums[j] += input * weights[j];
            }
        }
    }
}

#if ENTRANT_X86
#include <immintrin.h>

#define ENTRANT_UNROLLED _Pragma("GCC unroll 8")

/* `vectors` vectors of channels from `first`, for `tile` cells at a time: all held in registers.
 * The last tile repeats the last cell. */
ENTRANT_AVX2 __attribute__((always_inline)) static inline void entrant_convolve_strip(
    const EntrantConvolution *job, int first, const int tile, const int vectors) {
    const size_t width = job->width;
    for (int corner = 0; corner < job->cells; corner += tile) {
        const float *weights = job->weights + first;
        const float *inputs[8];
        int cells[8];
        __m256 sums[8][3];
        ENTRANT_UNROLLED for (int c = 0; c < tile; c++) {
            cells[c] = corner + c < job->cells ? corner + c : job->cells - 1;
            inputs[c] = job->inputs + job->starts[cells[c]];
            ENTRANT_UNROLLED for (int v = 0; v < vectors; v++)
                sums[c][v] = _mm256_loadu_ps(job->biases + first + v * ENTRANT_LANES);
        }
        for (int run = 0; run < job->runs; run++) {
            const size_t start = (size_t)run * job->run_stride, end = start + job->run_length;
            for (size_t i = start; i < end; i++, weights += width) {
                ENTRANT_UNROLLED for (int c = 0; c < tile; c++) {
                    const __m256 input = _mm256_broadcast_ss(inputs[c] + i);
                    ENTRANT_UNROLLED for (int v = 0; v < vectors; v++) {
                        const __m256 weight = _mm256_loadu_ps(weights + v * ENTRANT_LANES);
                        sums[c][v] = _mm256_add_ps(sums[c][v], _mm256_mul_ps(input, weight));
                    }
                }
            }
        }
        ENTRANT_UNROLLED for (int c = 0; c < tile; c++) {
            float *outputs = job->outputs + cells[c] * width + first;
            ENTRANT_UNROLLED for (int v = 0; v < vectors; v++)
                _mm256_storeu_ps(outputs + v * ENTRANT_LANES, sums[c][v]);
        }
    }
}

ENTRANT_AVX2 static inline void entrant_convolve_avx2(const EntrantConvolution *job) {
    for (int first = 0; first < job->width;) {
        const int left = (job->width - first) / ENTRANT_LANES;
        const int vectors = left == 4 ? 2 : left < 3 ? left : 3;
        if (vectors == 3) entrant_convolve_strip(job, first, 3, 3);
        else if (vectors == 2) entrant_convolve_strip(job, first, 5, 2);
        else entrant_convolve_strip(job, first, 8, 1);
        first += vectors * ENTRANT_LANES;
    }
}
#else
#define entrant_convolve_avx2 entrant_convolve_portable
#endif

#endif
