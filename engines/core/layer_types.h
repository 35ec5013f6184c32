/* What the users of layers.h must know of it. They call its kernels through pointers, and so need
 * not compile <immintrin.h>, which is slow. */
#ifndef ENTRANT_LAYER_TYPES_H
#define ENTRANT_LAYER_TYPES_H

#include <stdint.h>

#define ENTRANT_BLOCK 64    /* a width is a multiple of this */
#define ENTRANT_HIDDEN 16   /* units in the int8 layer */
#define ENTRANT_FULL 1024   /* an accumulator's 1.0; once squared, that is 128 */

/* For each of `count` active features that changed, trade the old weights for the new ones. */
typedef void (*EntrantUpdate)(int16_t *sums, const int16_t *feature_weights, int width,
                              const uint16_t *added, const uint16_t *removed, int count);

/* Each side sees the first half of its own sums and the second half of the other's. Those, plus
 * `biases`, are clipped and squared (SCReLU), and pass through the int8 layer into `hidden`, which
 * comes with that layer's biases. `weights` is [width / 4][ENTRANT_HIDDEN][4]. */
typedef void (*EntrantPropagate)(const int16_t *mover, const int16_t *opponent,
                                 const int16_t *biases, const int8_t *weights, int width,
                                 int32_t *hidden);

#endif
