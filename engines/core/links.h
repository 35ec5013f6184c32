/* The NNUE layer in which the cells of a board send rows of weights along their lines.
 * Each cell sums what it gets in ENTRANT_LINK_WIDTH bytes, which wrap. Compilers make vector code
 * of these loops by themselves. */

OPERATION void ON_PATH(trade)(int8_t *__restrict sums, const int8_t *__restrict rows,
                              const EntrantTrade *trade) {
    const int8_t *a = rows + trade->gained[0], *b = rows + trade->gained[1];
    const int8_t *c = rows + trade->lost[0], *d = rows + trade->lost[1];
    for (int i = 0; i < ENTRANT_LINK_WIDTH; i++)
        sums[i] = (int8_t)(sums[i] + a[i] + b[i] - c[i] - d[i]);
}

OPERATION void ON_PATH(add_row)(int8_t *__restrict sums, const int8_t *__restrict row, int sign) {
    for (int i = 0; i < ENTRANT_LINK_WIDTH; i++) sums[i] = (int8_t)(sums[i] + sign * row[i]);
}

OPERATION void ON_PATH(send)(int8_t *sums, const int8_t *rows, EntrantLine line, int sign) {
    UNROLLED for (int i = 0; i < 8; i++)
        ON_PATH(add_row)(sums + line.sums + (i - 4 + (i >= 4)) * (ptrdiff_t)line.stride,
                         rows + line.rows + (line.steps >> 4 * i & 15) * ENTRANT_LINK_WIDTH, sign);
}

/* Make the `trades`, take back the links of the first `lost` `lines`, and send the others'. */
KERNEL void ON_PATH(relink)(int8_t *sums, const int8_t *rows, const EntrantTrade *trades,
                            int traded, const EntrantLine *lines, int lost, int count) {
    for (int i = 0; i < traded; i++) ON_PATH(trade)(sums + trades[i].sums, rows, trades + i);
    for (int i = 0; i < lost; i++) ON_PATH(send)(sums, rows, lines[i], -1);
    for (int i = lost; i < count; i++) ON_PATH(send)(sums, rows, lines[i], 1);
}

/* Clip the `sums` of a board's cells, and add them up into `totals`. `cells` divides by 16. */
KERNEL void ON_PATH(pool_links)(const int8_t *__restrict sums, int cells,
                                int32_t *__restrict totals) {
    enum { PAIR = 2 * ENTRANT_LINK_WIDTH };
    uint16_t wide[PAIR] = {0};
    for (int cell = 0; cell < cells; cell += 16, sums += 8 * PAIR)
        for (int i = 0; i < PAIR; i++) {
            uint8_t eight = 0;
            UNROLLED for (int j = 0; j < 8; j++) {
                const int8_t sum = sums[j * PAIR + i], above = sum > 0 ? sum : 0;
                eight += (uint8_t)(above < ENTRANT_LINK_TOP ? above : ENTRANT_LINK_TOP);
            }
            wide[i] += eight;
        }
    for (int i = 0; i < ENTRANT_LINK_WIDTH; i++) totals[i] = wide[i] + wide[ENTRANT_LINK_WIDTH + i];
}
