/* What the callers of the nets' kernels must know. They call through the pointers of an
 * EntrantKernels, so only one module compiles the kernels, which is slow. */
#ifndef ENTRANT_KERNEL_TYPES_H
#define ENTRANT_KERNEL_TYPES_H

#include <stdint.h>

#define ENTRANT_BLOCK 64        /* an NNUE's width is a multiple of this */
#define ENTRANT_MAX_WIDTH 512
#define ENTRANT_MAX_ACTIVE 64   /* features of a side */
#define ENTRANT_HIDDEN 16       /* units in the int8 layer */
#define ENTRANT_FULL 1024       /* an accumulator's 1.0; once squared, that is 128 */
#define ENTRANT_CELL_FEATURES 6 /* for each side */
#define ENTRANT_POOL_BITS 4
#define ENTRANT_MAX_POOLED (16 * ENTRANT_FULL)
#define ENTRANT_LINK_WIDTH 32 /* a cell's sums of links: half for one side, half for the other */
#define ENTRANT_LINK_BITS 5   /* of the fraction in such a sum */
#define ENTRANT_LINK_TOP 31   /* to which it is clipped */
#define ENTRANT_PAIR_WIDTH 32 /* of the two vectors whose product ranks a move */
#define ENTRANT_LANES 8 /* a convolution's width is a multiple of this */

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

/* One cell's sums of links, which lose a row of each side's and gain another. */
typedef struct {
    uint32_t sums, lost[2], gained[2]; /* each is an offset in bytes */
} EntrantTrade;

/* The links that a source sends along one line, to the four cells on either side of it. */
typedef struct {
    uint32_t sums;  /* the offset of the source's own */
    uint32_t rows;  /* the offset of the rows that it sends, of which the first is zeros */
    uint32_t steps; /* a nibble for each of those cells: its row */
    int stride;     /* from one cell's sums to the next */
} EntrantLine;

/* A cell's inputs are `runs` runs of `run_length` numbers, `run_stride` apart, from its start. */
typedef struct {
    const float *inputs;
    const int *starts;    /* [cells] */
    const float *weights; /* [runs * run_length][width] */
    const float *biases;  /* [width] */
    float *outputs;       /* [cells][width] */
    int cells, runs, run_length, run_stride, width;
} EntrantConvolution;

/* The kernels as compiled for one instruction set. Each is described where it is written. */
typedef struct {
    const char *name;
    /* layers.h */
    void (*update)(int16_t *sums, uint16_t *summed, const uint16_t *features, int active,
                   const int16_t *feature_weights, int width);
    void (*propagate)(const int16_t *mover, const int16_t *opponent, const int16_t *biases,
                      const int8_t *weights, int width, int32_t *hidden);
    /* cells.h */
    void (*refresh)(const EntrantCells *layer, int first, int end, int gone, const int32_t *before,
                    int32_t *after);
    int64_t (*pool)(const int32_t *sums, const int16_t *row, const int16_t *skip_weights, int width,
                    int16_t *side);
    void (*blend)(const int32_t *shares, const int16_t *weights, const int16_t *biases, int width,
                  int16_t *blend);
    void (*weigh)(const EntrantCells *layer, const int16_t *weights, int count, int32_t *states);
    void (*weigh_linked)(const EntrantCells *layer, const int16_t *weights, const int8_t *sums,
                         const int16_t *link_weights, int count, int32_t *states);
    /* links.h */
    void (*relink)(int8_t *sums, const int8_t *rows, const EntrantTrade *trades, int traded,
                   const EntrantLine *lines, int lost, int count);
    void (*pool_links)(const int8_t *sums, int cells, int32_t *totals);
    /* pairs.h */
    void (*gather)(const int16_t *table, const int16_t *start, const uint16_t *rows, int each,
                   int count, int clipped, int16_t *vectors);
    void (*multiply)(const int16_t *pieces, const int16_t *cells, int count, int32_t *pairs);
    /* convolve.h */
    void (*convolve)(const EntrantConvolution *job);
    void (*convolve_sparse)(const EntrantConvolution *job);
} EntrantKernels;

#endif
