/* The vector operations in AVX-512, with its dot products (VNNI). */
typedef __m512i Words;
typedef __m512i Ints;
typedef __m512 Floats;

OPERATION Words words_load(const void *from) { return _mm512_loadu_si512(from); }
OPERATION void words_store(void *to, Words a) { _mm512_storeu_si512(to, a); }
OPERATION Words words_all(int16_t value) { return _mm512_set1_epi16(value); }
OPERATION Words words_add(Words a, Words b) { return _mm512_add_epi16(a, b); }
OPERATION Words words_subtract(Words a, Words b) { return _mm512_sub_epi16(a, b); }
OPERATION Words words_clip(Words a, int16_t top) {
    return _mm512_min_epi16(_mm512_max_epi16(a, words_all(0)), words_all(top));
}
OPERATION Words words_scale(Words a, Words b) { return _mm512_mulhrs_epi16(a, b); }
OPERATION uint32_t words_unequal(Words a, Words b) { return _mm512_cmpneq_epi16_mask(a, b); }
OPERATION Words words_load_bytes(const int8_t *from) {
    return _mm512_slli_epi16(_mm512_cvtepi8_epi16(_mm256_loadu_si256((const __m256i *)from)), 5);
}
OPERATION void words_store_bytes(uint8_t *to, Words a) {
    _mm256_storeu_si256((__m256i *)to, _mm512_cvtepi16_epi8(a));
}

OPERATION Ints ints_load(const int32_t *from) { return words_load(from); }
OPERATION void ints_store(int32_t *to, Ints a) { words_store(to, a); }
OPERATION Ints ints_zero(void) { return _mm512_setzero_si512(); }
OPERATION Ints ints_add(Ints a, Ints b) { return _mm512_add_epi32(a, b); }
OPERATION Ints ints_subtract(Ints a, Ints b) { return _mm512_sub_epi32(a, b); }
OPERATION Ints ints_widen(Words a, int half) {
    return _mm512_cvtepu16_epi32(half ? _mm512_extracti64x4_epi64(a, 1)
                                      : _mm512_castsi512_si256(a));
}
OPERATION int32_t ints_total(Ints a) { /* GCC's own reduction may not overflow */
    return entrant_ints_total_avx2(
        _mm256_add_epi32(_mm512_castsi512_si256(a), _mm512_extracti64x4_epi64(a, 1)));
}
OPERATION Ints ints_dot_words(Ints sums, Words a, Words b) {
    return ints_add(sums, _mm512_madd_epi16(a, b));
}
OPERATION Ints ints_dot_bytes(Ints sums, const uint8_t *four, const int8_t *weights) {
    int32_t packed;
    memcpy(&packed, four, 4);
    return _mm512_dpbusd_epi32(sums, _mm512_set1_epi32(packed), words_load(weights));
}

OPERATION Floats floats_load(const float *from) { return _mm512_loadu_ps(from); }
OPERATION void floats_store(float *to, Floats a) { _mm512_storeu_ps(to, a); }
OPERATION Floats floats_all(float value) { return _mm512_set1_ps(value); }
OPERATION Floats floats_add_product(Floats sums, Floats a, Floats b) {
    return _mm512_add_ps(sums, _mm512_mul_ps(a, b));
}
