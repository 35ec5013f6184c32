from libc.stdint cimport int64_t, uint32_t, uint64_t


cdef extern from "entrant/engines/core/platform.h" nogil:
    int64_t now_ns "entrant_now_ns" () noexcept
    uint64_t atomic_load "entrant_load" (const uint64_t* place) noexcept
    void atomic_store "entrant_store" (uint64_t* place, uint64_t value) noexcept
    void prefetch "entrant_prefetch" (const void* place) noexcept
    int lowest_bit "entrant_lowest_bit" (uint32_t nonzero) noexcept
    int lowest_bit64 "entrant_lowest_bit64" (uint64_t nonzero) noexcept
    void prefer_huge_pages "entrant_prefer_huge_pages" (void* start, size_t size) noexcept
