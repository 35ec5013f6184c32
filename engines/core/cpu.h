/* Which vector instructions may run here. A kernel is written inside `#if ENTRANT_X86`, marked
 * ENTRANT_AVX2, and called only if entrant_has_avx2(); its portable twin gives the same bits. */
#ifndef ENTRANT_CPU_H
#define ENTRANT_CPU_H

#if defined(__x86_64__) && (defined(__GNUC__) || defined(__clang__))
#define ENTRANT_X86 1
#define ENTRANT_AVX2 __attribute__((target("avx2")))

typedef struct { unsigned a, b, c, d; } EntrantRegisters;

/* Not from <cpuid.h>, whose macros clash with those of <windows.h>. */
static inline EntrantRegisters entrant_cpuid(unsigned leaf) {
    EntrantRegisters r;
    __asm__("cpuid" : "=a"(r.a), "=b"(r.b), "=c"(r.c), "=d"(r.d) : "a"(leaf), "c"(0));
    return r;
}

/* A virtual machine takes microseconds to answer, so keep the result. */
static inline int entrant_has_avx2(void) {
    const unsigned osxsave_and_avx = 3u << 27, xmm_and_ymm = 3u << 1, avx2 = 1u << 5;
    unsigned saved, upper; /* the registers that the operating system saves */
    if (entrant_cpuid(0).a < 7 || (~entrant_cpuid(1).c & osxsave_and_avx)) return 0;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(upper) : "c"(0));
    return !(~saved & xmm_and_ymm) && (entrant_cpuid(7).b & avx2);
}

/* All that a module's second build may use: AVX2, POPCNT, BMI1 and BMI2. */
static inline int entrant_has_v3(void) {
    const unsigned popcnt = 1u << 23, bmi = 1u << 3 | 1u << 8;
    return entrant_has_avx2() && (entrant_cpuid(1).c & popcnt) && !(~entrant_cpuid(7).b & bmi);
}
#else
#define ENTRANT_X86 0
static inline int entrant_has_v3(void) { return 0; }
static inline int entrant_has_avx2(void) { return 0; }
#endif

#endif
