/* The integer layers of an NNUE. Sums wrap at 16 bits, and no other step can overflow. */

/* Make `sums`, which are those of the features `summed`, those of the first `active` `features`:
 * trade the weights of each one that differs. Both lists have room for ENTRANT_MAX_ACTIVE. */
KERNEL void ON_PATH(update)(int16_t *sums, uint16_t *summed, const uint16_t *features, int active,
                            const int16_t *feature_weights, int width) {
    enum { VECTORS = ENTRANT_BLOCK / WORDS };
    uint64_t changed = 0;
    for (int i = 0; i < active; i += WORDS)
        changed |= (uint64_t)words_unequal(words_load(summed + i), words_load(features + i)) << i;
    if (active < ENTRANT_MAX_ACTIVE) changed &= ((uint64_t)1 << active) - 1;
    for (int start = 0; start < width; start += ENTRANT_BLOCK) {
        Words block[VECTORS];
        UNROLLED for (int j = 0; j < VECTORS; j++) block[j] = words_load(sums + start + WORDS * j);
        for (uint64_t rest = changed; rest; rest &= rest - 1) {
            const int i = entrant_lowest_bit64(rest);
            const int16_t *plus = feature_weights + (size_t)features[i] * width + start;
            const int16_t *minus = feature_weights + (size_t)summed[i] * width + start;
            UNROLLED for (int j = 0; j < VECTORS; j++)
                block[j] = words_add(block[j], words_subtract(words_load(plus + WORDS * j),
                                                              words_load(minus + WORDS * j)));
        }
        UNROLLED for (int j = 0; j < VECTORS; j++) words_store(sums + start + WORDS * j, block[j]);
    }
    for (int i = 0; i < active; i += WORDS) words_store(summed + i, words_load(features + i));
}

/* Each side sees the first half of its own sums and the second half of the other's. Those, plus
 * `biases`, are clipped and squared (SCReLU), and pass through the int8 layer into `hidden`, which
 * comes with that layer's biases. `weights` is [width / 4][ENTRANT_HIDDEN][4]. */
KERNEL void ON_PATH(propagate)(const int16_t *mover, const int16_t *opponent, const int16_t *biases,
                               const int8_t *weights, int width, int32_t *hidden) {
    enum { VECTORS = ENTRANT_HIDDEN / INTS, CHAINS = 4 }; /* so that no sum waits for the last */
    const int half = width / 2;
    uint8_t active[ENTRANT_MAX_WIDTH];
    Ints sums[CHAINS][VECTORS];
    for (int side = 0; side < 2; side++) {
        const int16_t *own = side ? opponent : mover, *other = (side ? mover : opponent) + half;
        for (int i = 0; i < half; i += WORDS) {
            const Words both = words_add(words_load(own + i), words_load(other + i));
            const Words x = words_clip(words_add(both, words_load(biases + i)), ENTRANT_FULL);
            const Words twice = words_add(x, x);
            words_store_bytes(active + side * half + i, words_scale(twice, twice));
        }
    }
    UNROLLED for (int chain = 0; chain < CHAINS; chain++)
        UNROLLED for (int j = 0; j < VECTORS; j++)
            sums[chain][j] = chain ? ints_zero() : ints_load(hidden + INTS * j);
    for (const uint8_t *four = active; four < active + width;)
        UNROLLED for (int chain = 0; chain < CHAINS; chain++, four += 4)
            UNROLLED for (int j = 0; j < VECTORS; j++, weights += 4 * INTS)
                sums[chain][j] = ints_dot_bytes(sums[chain][j], four, weights);
    UNROLLED for (int j = 0; j < VECTORS; j++) {
        UNROLLED for (int chain = 1; chain < CHAINS; chain++)
            sums[0][j] = ints_add(sums[0][j], sums[chain][j]);
        ints_store(hidden + INTS * j, sums[0][j]);
    }
}
