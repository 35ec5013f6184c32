/* The vector operations in 64-bit Arm's NEON; with its dot products if WITH_DOT is 1. */
typedef int16x8_t Words;
typedef int32x4_t Ints;
typedef float32x4_t Floats;

OPERATION Words words_load(const void *from) { return vld1q_s16((const int16_t *)from); }
OPERATION void words_store(void *to, Words a) { vst1q_s16((int16_t *)to, a); }
OPERATION Words words_all(int16_t value) { return vdupq_n_s16(value); }
OPERATION Words words_add(Words a, Words b) { return vaddq_s16(a, b); }
OPERATION Words words_subtract(Words a, Words b) { return vsubq_s16(a, b); }
OPERATION Words words_clip(Words a, int16_t top) {
    return vminq_s16(vmaxq_s16(a, words_all(0)), words_all(top));
}
OPERATION Words words_scale(Words a, Words b) { return vqrdmulhq_s16(a, b); }
OPERATION uint32_t words_unequal(Words a, Words b) {
    static const uint16_t bits[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    return vaddvq_u16(vbicq_u16(vld1q_u16(bits), vceqq_s16(a, b)));
}
OPERATION Words words_load_bytes(const int8_t *from) {
    return vshll_n_s8(vld1_s8(from), 5);
}
OPERATION void words_store_bytes(uint8_t *to, Words a) { vst1_u8(to, vqmovun_s16(a)); }

OPERATION Ints ints_load(const int32_t *from) { return vld1q_s32(from); }
OPERATION void ints_store(int32_t *to, Ints a) { vst1q_s32(to, a); }
OPERATION Ints ints_zero(void) { return vdupq_n_s32(0); }
OPERATION Ints ints_add(Ints a, Ints b) { return vaddq_s32(a, b); }
OPERATION Ints ints_subtract(Ints a, Ints b) { return vsubq_s32(a, b); }
OPERATION Ints ints_widen(Words a, int half) {
    const uint16x8_t plain = vreinterpretq_u16_s16(a);
    return vreinterpretq_s32_u32(half ? vmovl_high_u16(plain) : vmovl_u16(vget_low_u16(plain)));
}
OPERATION int32_t ints_total(Ints a) { return vaddvq_s32(a); }
OPERATION Ints ints_dot_words(Ints sums, Words a, Words b) {
    return vmlal_high_s16(vmlal_s16(sums, vget_low_s16(a), vget_low_s16(b)), a, b);
}
/* Both factors must be signed. 128 is no int8, but -128 is, so the products are subtracted. */
OPERATION Ints ints_dot_bytes(Ints sums, const uint8_t *four, const int8_t *weights) {
    uint32_t packed;
    memcpy(&packed, four, 4);
    const uint8x16_t bytes = vreinterpretq_u8_u32(vdupq_n_u32(packed));
    const int8x16_t a = vreinterpretq_s8_u8(vsubq_u8(vdupq_n_u8(0), bytes)), b = vld1q_s8(weights);
#if WITH_DOT
    return ints_subtract(sums, vdotq_s32(ints_zero(), a, b));
#else
    const Ints low = vpaddlq_s16(vmull_s8(vget_low_s8(a), vget_low_s8(b)));
    return ints_subtract(sums, vpaddq_s32(low, vpaddlq_s16(vmull_high_s8(a, b))));
#endif
}

OPERATION Floats floats_load(const float *from) { return vld1q_f32(from); }
OPERATION void floats_store(float *to, Floats a) { vst1q_f32(to, a); }
OPERATION Floats floats_all(float value) { return vdupq_n_f32(value); }
OPERATION Floats floats_add_product(Floats sums, Floats a, Floats b) {
    return vaddq_f32(sums, vmulq_f32(a, b));
}
