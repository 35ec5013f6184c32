/* The vector operations in plain C. Compilers turn most of these loops into vector code. */
typedef struct { int16_t at[32]; } Words;
typedef struct { uint32_t at[16]; } Ints;
typedef struct { float at[8]; } Floats;

#define EACH(count) for (int i = 0; i < count; i++)

OPERATION Words words_load(const void *from) { Words a; memcpy(&a, from, sizeof a); return a; }
OPERATION void words_store(void *to, Words a) { memcpy(to, &a, sizeof a); }
OPERATION Words words_all(int16_t value) { Words a; EACH(WORDS) a.at[i] = value; return a; }
OPERATION Words words_add(Words a, Words b) { EACH(WORDS) a.at[i] += b.at[i]; return a; }
OPERATION Words words_subtract(Words a, Words b) { EACH(WORDS) a.at[i] -= b.at[i]; return a; }
OPERATION Words words_clip(Words a, int16_t top) {
    EACH(WORDS) a.at[i] = a.at[i] < 0 ? 0 : a.at[i] > top ? top : a.at[i];
    return a;
}
OPERATION Words words_scale(Words a, Words b) {
    EACH(WORDS) a.at[i] = (int16_t)((a.at[i] * b.at[i] + 16384) >> 15);
    return a;
}
OPERATION uint32_t words_unequal(Words a, Words b) {
    uint32_t bits = 0;
    EACH(WORDS) bits |= (uint32_t)(a.at[i] != b.at[i]) << i;
    return bits;
}
OPERATION Words words_load_bytes(const int8_t *from) {
    Words a;
    EACH(WORDS) a.at[i] = (int16_t)(32 * from[i]);
    return a;
}
OPERATION void words_store_bytes(uint8_t *to, Words a) { EACH(WORDS) to[i] = (uint8_t)a.at[i]; }

OPERATION Ints ints_load(const int32_t *from) { Ints a; memcpy(&a, from, sizeof a); return a; }
OPERATION void ints_store(int32_t *to, Ints a) { memcpy(to, &a, sizeof a); }
OPERATION Ints ints_zero(void) { Ints a = {{0}}; return a; }
OPERATION Ints ints_add(Ints a, Ints b) { EACH(INTS) a.at[i] += b.at[i]; return a; }
OPERATION Ints ints_subtract(Ints a, Ints b) { EACH(INTS) a.at[i] -= b.at[i]; return a; }
OPERATION Ints ints_widen(Words a, int half) {
    Ints wide;
    EACH(INTS) wide.at[i] = (uint16_t)a.at[half * INTS + i];
    return wide;
}
OPERATION int32_t ints_total(Ints a) {
    uint32_t total = 0;
    EACH(INTS) total += a.at[i];
    return (int32_t)total;
}
OPERATION Ints ints_dot_words(Ints sums, Words a, Words b) {
    EACH(WORDS) sums.at[0] += (uint32_t)(a.at[i] * b.at[i]);
    return sums;
}
OPERATION Ints ints_dot_bytes(Ints sums, const uint8_t *four, const int8_t *weights) {
    const int16_t a = four[0], b = four[1], c = four[2], d = four[3];
    EACH(INTS) {
        const int8_t *w = weights + 4 * i;
        sums.at[i] += (uint32_t)((int16_t)(a * w[0] + b * w[1]) + (int16_t)(c * w[2] + d * w[3]));
    }
    return sums;
}

OPERATION Floats floats_load(const float *from) { Floats a; memcpy(&a, from, sizeof a); return a; }
OPERATION void floats_store(float *to, Floats a) { memcpy(to, &a, sizeof a); }
OPERATION Floats floats_all(float value) { Floats a; EACH(FLOATS) a.at[i] = value; return a; }
OPERATION Floats floats_add_product(Floats sums, Floats a, Floats b) {
    EACH(FLOATS) sums.at[i] += a.at[i] * b.at[i];
    return sums;
}

#undef EACH
