# SplitMix64 (Steele, Lea and Flood, 2014). The state is one integer that the caller keeps.

from libc.stdint cimport uint64_t


cdef inline uint64_t scramble(uint64_t value) noexcept nogil:
    """A bijection whose every output bit depends on every input bit."""
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9ULL
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBULL
    return value ^ (value >> 31)


cdef inline uint64_t next_random(uint64_t* state) noexcept nogil:
    state[0] += 0x9E3779B97F4A7C15ULL
    return scramble(state[0])
