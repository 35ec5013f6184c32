/* A policy that ranks a move by the product of two vectors: its piece's and its destination's. */

/* Make `count` vectors. Each is `start` plus the `table`'s next `each` `rows`, clipped to 0..1 if
 * `clipped` says so. */
KERNEL void ON_PATH(gather)(const int16_t *table, const int16_t *start, const uint16_t *rows,
                            int each, int count, int clipped, int16_t *vectors) {
    enum { VECTORS = ENTRANT_PAIR_WIDTH / WORDS };
    for (; count--; vectors += ENTRANT_PAIR_WIDTH) {
        Words sums[VECTORS];
        UNROLLED for (int j = 0; j < VECTORS; j++) sums[j] = words_load(start + WORDS * j);
        for (int i = 0; i < each; i++) {
            const int16_t *row = table + (size_t)*rows++ * ENTRANT_PAIR_WIDTH;
            UNROLLED for (int j = 0; j < VECTORS; j++)
                sums[j] = words_add(sums[j], words_load(row + WORDS * j));
        }
        UNROLLED for (int j = 0; j < VECTORS; j++)
            words_store(vectors + WORDS * j, clipped ? words_clip(sums[j], ENTRANT_FULL) : sums[j]);
    }
}

/* Replace each of `count` pairs by the product of two vectors. A pair's upper half picks one of
 * `pieces`, and its lower half one of `cells`, which are clipped. */
KERNEL void ON_PATH(multiply)(const int16_t *pieces, const int16_t *cells, int count,
                              int32_t *pairs) {
    for (int i = 0; i < count; i++) {
        const int16_t *piece = pieces + (pairs[i] >> 16) * ENTRANT_PAIR_WIDTH;
        const int16_t *cell = cells + (pairs[i] & 0xFFFF) * ENTRANT_PAIR_WIDTH;
        Ints sums = ints_zero();
        UNROLLED for (int j = 0; j < ENTRANT_PAIR_WIDTH; j += WORDS)
            sums = ints_dot_words(sums, words_load(piece + j), words_load(cell + j));
        pairs[i] = ints_total(sums);
    }
}
