/* The vector operations in AVX2. */
typedef __m256i Words;
typedef __m256i Ints;
typedef __m256 Floats;

OPERATION Words words_load(const void *from) { return _mm256_loadu_si256((const __m256i *)from); }
OPERATION void words_store(void *to, Words a) { _mm256_storeu_si256((__m256i *)to, a); }
OPERATION Words words_all(int16_t value) { return _mm256_set1_epi16(value); }
OPERATION Words words_add(Words a, Words b) { return _mm256_add_epi16(a, b); }
OPERATION Words words_subtract(Words a, Words b) { return _mm256_sub_epi16(a, b); }
OPERATION Words words_clip(Words a, int16_t top) {
    return _mm256_min_epi16(_mm256_max_epi16(a, words_all(0)), words_all(top));
}
OPERATION Words words_scale(Words a, Words b) { return _mm256_mulhrs_epi16(a, b); }
OPERATION uint32_t words_unequal(Words a, Words b) {
    const Words same = _mm256_cmpeq_epi16(a, b);
    return 0xFFFF ^ _mm_movemask_epi8(
        _mm_packs_epi16(_mm256_castsi256_si128(same), _mm256_extracti128_si256(same, 1)));
}
OPERATION Words words_load_bytes(const int8_t *from) {
    return _mm256_slli_epi16(_mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)from)), 5);
}
OPERATION void words_store_bytes(uint8_t *to, Words a) {
    _mm_storeu_si128((__m128i *)to,
                     _mm_packus_epi16(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1)));
}

OPERATION Ints ints_load(const int32_t *from) { return words_load(from); }
OPERATION void ints_store(int32_t *to, Ints a) { words_store(to, a); }
OPERATION Ints ints_zero(void) { return _mm256_setzero_si256(); }
OPERATION Ints ints_add(Ints a, Ints b) { return _mm256_add_epi32(a, b); }
OPERATION Ints ints_subtract(Ints a, Ints b) { return _mm256_sub_epi32(a, b); }
OPERATION Ints ints_widen(Words a, int half) {
    return _mm256_cvtepu16_epi32(half ? _mm256_extracti128_si256(a, 1) : _mm256_castsi256_si128(a));
}
OPERATION int32_t ints_total(Ints a) {
    __m128i four = _mm_add_epi32(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
    four = _mm_add_epi32(four, _mm_shuffle_epi32(four, 0x4E));
    return _mm_cvtsi128_si32(_mm_add_epi32(four, _mm_shuffle_epi32(four, 0xB1)));
}
OPERATION Ints ints_dot_words(Ints sums, Words a, Words b) {
    return ints_add(sums, _mm256_madd_epi16(a, b));
}
OPERATION Ints ints_dot_bytes(Ints sums, const uint8_t *four, const int8_t *weights) {
    int32_t packed;
    memcpy(&packed, four, 4);
    const Words pairs = _mm256_maddubs_epi16(_mm256_set1_epi32(packed), words_load(weights));
    return ints_dot_words(sums, pairs, words_all(1));
}

OPERATION Floats floats_load(const float *from) { return _mm256_loadu_ps(from); }
OPERATION void floats_store(float *to, Floats a) { _mm256_storeu_ps(to, a); }
OPERATION Floats floats_all(float value) { return _mm256_set1_ps(value); }
OPERATION Floats floats_add_product(Floats sums, Floats a, Floats b) {
    return _mm256_add_ps(sums, _mm256_mul_ps(a, b));
}
