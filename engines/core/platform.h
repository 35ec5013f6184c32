/* The clock, relaxed atomics, and memory and bit intrinsics: what Cython cannot say by itself. */
#ifndef ENTRANT_PLATFORM_H
#define ENTRANT_PLATFORM_H

#include <stdint.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#define NOMINMAX
#include <windows.h>
#undef near /* ordinary names in the engines */
#undef far
static inline int64_t entrant_now_ns(void) {
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return count.QuadPart / rate.QuadPart * 1000000000
         + count.QuadPart % rate.QuadPart * 1000000000 / rate.QuadPart;
}
#else
#include <time.h>
static inline int64_t entrant_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}
#endif

#ifdef __linux__
#include <sys/mman.h>
#define entrant_prefer_huge_pages(start, size) ((void)madvise(start, size, MADV_HUGEPAGE))
#else
#define entrant_prefer_huge_pages(start, size) ((void)0)
#endif

#if defined(__GNUC__) || defined(__clang__)
#define entrant_load(p) __atomic_load_n(p, __ATOMIC_RELAXED)
#define entrant_store(p, v) __atomic_store_n(p, v, __ATOMIC_RELAXED)
#define entrant_prefetch(p) __builtin_prefetch(p)
#define entrant_lowest_bit(x) __builtin_ctz(x)
#define entrant_lowest_bit64(x) __builtin_ctzll(x)
#else
#include <intrin.h>
#define entrant_load(p) (*(volatile const uint64_t *)(p))
#define entrant_store(p, v) (*(volatile uint64_t *)(p) = (v))
#define entrant_prefetch(p) ((void)(p))
static inline int entrant_lowest_bit(uint32_t x) {
    unsigned long index;
    _BitScanForward(&index, x);
    return (int)index;
}
static inline int entrant_lowest_bit64(uint64_t x) {
    unsigned long index;
    _BitScanForward64(&index, x);
    return (int)index;
}
#endif

#endif
