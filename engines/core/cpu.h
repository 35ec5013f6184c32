/* Which vector instructions may run here. A virtual machine takes microseconds to answer, so keep
 * the results. */
#ifndef ENTRANT_CPU_H
#define ENTRANT_CPU_H

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define ENTRANT_X86 1

typedef struct { unsigned a, b, c, d; } EntrantRegisters;

#ifdef _MSC_VER
#include <immintrin.h>
#include <intrin.h>

static inline EntrantRegisters entrant_cpuid(unsigned leaf) {
    int found[4];
    __cpuidex(found, (int)leaf, 0);
    const EntrantRegisters r = {found[0], found[1], found[2], found[3]};
    return r;
}

static inline unsigned entrant_saved_registers(void) { return (unsigned)_xgetbv(0); }
#else
/* Not from <cpuid.h>, whose macros clash with those of <windows.h>. */
static inline EntrantRegisters entrant_cpuid(unsigned leaf) {
    EntrantRegisters r;
    __asm__("cpuid" : "=a"(r.a), "=b"(r.b), "=c"(r.c), "=d"(r.d) : "a"(leaf), "c"(0));
    return r;
}

/* A bit for each kind of register that the operating system saves. */
static inline unsigned entrant_saved_registers(void) {
    unsigned saved, upper;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(upper) : "c"(0));
    return saved;
}
#endif

static inline int entrant_has_avx2(void) {
    const unsigned osxsave_and_avx = 3u << 27, xmm_and_ymm = 3u << 1, avx2 = 1u << 5;
    if (entrant_cpuid(0).a < 7 || (~entrant_cpuid(1).c & osxsave_and_avx)) return 0;
    return !(~entrant_saved_registers() & xmm_and_ymm) && (entrant_cpuid(7).b & avx2);
}

/* Given AVX2. VBMI2 is not used, but it leaves out the first processors with VNNI, which lower
 * their clock while they run wide vectors. */
static inline int entrant_has_avx512(void) {
    const unsigned masks_and_zmm = 7u << 5, f_bw_and_vl = 1u << 16 | 3u << 30;
    const unsigned vbmi2_and_vnni = 1u << 6 | 1u << 11;
    const EntrantRegisters r = entrant_cpuid(7);
    return !(~entrant_saved_registers() & masks_and_zmm) && !(~r.b & f_bw_and_vl)
        && !(~r.c & vbmi2_and_vnni);
}

/* All that a module's second build may use: AVX2, POPCNT, BMI1 and BMI2. */
static inline int entrant_has_v3(void) {
    const unsigned popcnt = 1u << 23, bmi = 1u << 3 | 1u << 8;
    return entrant_has_avx2() && (entrant_cpuid(1).c & popcnt) && !(~entrant_cpuid(7).b & bmi);
}
#else
#define ENTRANT_X86 0
static inline int entrant_has_v3(void) { return 0; }
#endif

/* Every 64-bit Arm has NEON. Its dot products are in all of Apple's, and Linux tells of them. */
#if defined(__AARCH64EL__) || defined(_M_ARM64)
#define ENTRANT_ARM 1
#else
#define ENTRANT_ARM 0
#endif

#if ENTRANT_ARM && defined(__ARM_FEATURE_DOTPROD)
#define ENTRANT_ARM_DOT 1
static inline int entrant_has_dot(void) { return 1; }
#elif ENTRANT_ARM && defined(__linux__) && (__GNUC__ >= 9 || __clang_major__ >= 16)
#define ENTRANT_ARM_DOT 1
#include <sys/auxv.h>
static inline int entrant_has_dot(void) { return getauxval(AT_HWCAP) >> 20 & 1; }
#else
#define ENTRANT_ARM_DOT 0
#endif

#endif
