/* The NNUE layer that works on each cell of a board. */

/* Work out the units of the states from `first` up to `end`, which are fewer than 63. `after` is
 * `before` with them, and without their previous states and the state `gone`. */
KERNEL void ON_PATH(refresh)(const EntrantCells *layer, int first, int end, int gone,
                             const int32_t *before, int32_t *after) {
    enum { RUN = ENTRANT_BLOCK / 2, VECTORS = RUN / WORDS };
    const size_t width = layer->width, half = width / 2;
    const EntrantCell *cells = layer->cells;
    for (size_t start = 0; start < width; start += RUN) {
        const int side = start >= half;
        const int16_t *rows = layer->feature_weights + (start - side * half);
        int16_t *active = layer->active + start;
        Words base[VECTORS], gained[VECTORS], lost[VECTORS];
        UNROLLED for (int j = 0; j < VECTORS; j++) {
            base[j] = words_load(layer->bases[side] + (start - side * half) + WORDS * j);
            gained[j] = words_all(0);
            lost[j] = words_load(active + gone * width + WORDS * j);
        }
        for (int state = first; state < end; state++) {
            const int16_t *old = active + cells[state].previous * width;
            Words units[VECTORS];
            UNROLLED for (int j = 0; j < VECTORS; j++) units[j] = base[j];
            UNROLLED for (int i = 0; i < ENTRANT_CELL_FEATURES; i++) {
                const int16_t *row = rows + cells[state].features[side][i] * half;
                UNROLLED for (int j = 0; j < VECTORS; j++)
                    units[j] = words_add(units[j], words_load(row + WORDS * j));
            }
            UNROLLED for (int j = 0; j < VECTORS; j++) {
                units[j] = words_clip(units[j], ENTRANT_FULL);
                gained[j] = words_add(gained[j], units[j]);
                lost[j] = words_add(lost[j], words_load(old + WORDS * j));
                words_store(active + state * width + WORDS * j, units[j]);
            }
        }
        UNROLLED for (int j = 0; j < 2 * VECTORS; j++) {
            const size_t at = start + INTS * j;
            const Ints sums = ints_add(ints_load(before + at), ints_widen(gained[j / 2], j % 2));
            ints_store(after + at, ints_subtract(sums, ints_widen(lost[j / 2], j % 2)));
        }
    }
}

/* `side` is `row` with the pooled `sums` added to its first half. Returns the product of those
 * with `skip_weights`. The compiler makes vector code of this by itself. */
KERNEL int64_t ON_PATH(pool)(const int32_t *__restrict sums, const int16_t *__restrict row,
                             const int16_t *__restrict skip_weights, int width,
                             int16_t *__restrict side) {
    enum { RUN = ENTRANT_BLOCK / 2 };
    const size_t half = width / 2;
    int64_t total = 0;
    for (size_t start = 0; start < half; start += RUN)
        for (size_t i = start; i < start + RUN; i++) {
            const int32_t mean = sums[i] >> ENTRANT_POOL_BITS;
            const int32_t pooled = mean < ENTRANT_MAX_POOLED ? mean : ENTRANT_MAX_POOLED;
            side[i] = (int16_t)(row[i] + pooled);
            side[half + i] = row[half + i];
            total += pooled * skip_weights[i];
        }
    return total;
}

/* `biases` plus a blend of the ENTRANT_HIDDEN rows of `weights`; a share's 1.0 is 32,768. */
KERNEL void ON_PATH(blend)(const int32_t *shares, const int16_t *weights, const int16_t *biases,
                           int width, int16_t *blend) {
    enum { VECTORS = ENTRANT_BLOCK / WORDS };
    for (int start = 0; start < width; start += ENTRANT_BLOCK) {
        Words block[VECTORS];
        UNROLLED for (int j = 0; j < VECTORS; j++)
            block[j] = words_load(biases + start + WORDS * j);
        for (int unit = 0; unit < ENTRANT_HIDDEN; unit++) {
            const Words share = words_all((int16_t)shares[unit]);
            const int16_t *row = weights + unit * width + start;
            UNROLLED for (int j = 0; j < VECTORS; j++)
                block[j] = words_add(block[j], words_scale(share, words_load(row + WORDS * j)));
        }
        UNROLLED for (int j = 0; j < VECTORS; j++) words_store(blend + start + WORDS * j, block[j]);
    }
}

OPERATION Ints ON_PATH(weighed)(const EntrantCells *layer, const int16_t *weights, size_t state) {
    const size_t width = layer->width;
    const int16_t *units = layer->active + state * width;
    Ints sums = ints_zero();
    for (size_t start = 0; start < width; start += ENTRANT_BLOCK)
        UNROLLED for (int j = 0; j < ENTRANT_BLOCK; j += WORDS)
            sums = ints_dot_words(sums, words_load(units + start + j),
                                  words_load(weights + start + j));
    return sums;
}

/* Replace each of `count` states by the product of its units with `weights`. */
KERNEL void ON_PATH(weigh)(const EntrantCells *layer, const int16_t *weights, int count,
                           int32_t *states) {
    for (int i = 0; i < count; i++)
        states[i] = ints_total(ON_PATH(weighed)(layer, weights, states[i]));
}

/* Do as `weigh` does, and add the product of the cell's clipped `sums` of links with
 * `link_weights`. The upper half of each state is the cell's offset in `sums`. */
KERNEL void ON_PATH(weigh_linked)(const EntrantCells *layer, const int16_t *weights,
                                  const int8_t *sums, const int16_t *link_weights, int count,
                                  int32_t *states) {
    for (int i = 0; i < count; i++) {
        const int8_t *received = sums + (states[i] >> 16);
        Ints products = ON_PATH(weighed)(layer, weights, states[i] & 0xFFFF);
        UNROLLED for (int j = 0; j < ENTRANT_LINK_WIDTH; j += WORDS) {
            const Words units = words_clip(words_load_bytes(received + j), 32 * ENTRANT_LINK_TOP);
            products = ints_dot_words(products, units, words_load(link_weights + j));
        }
        states[i] = ints_total(products);
    }
}
