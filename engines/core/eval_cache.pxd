# An evaluation cache: the scores of recent positions, by their hashes. Threads share it without
# locks, since a slot is one word. The hash's low bits pick the slot, and its high half is kept.
# So about one lookup in four billion gets another position's score, which can prove nothing.

from libc.stdint cimport int32_t, uint32_t, uint64_t

from entrant.engines.core.platform cimport atomic_load, atomic_store, prefetch


cdef enum:
    CACHED_SCORES = 1 << 16

cdef struct EvalCache:
    uint64_t slots[<int>CACHED_SCORES]


cdef inline void prefetch_score(const EvalCache* cache, uint64_t key) noexcept nogil:
    if cache:
        prefetch(&cache.slots[key % CACHED_SCORES])


cdef inline bint recall_score(const EvalCache* cache, uint64_t key, int* score) noexcept nogil:
    cdef uint64_t slot = atomic_load(&cache.slots[key % CACHED_SCORES])
    score[0] = <int32_t>slot
    return not (slot ^ key) >> 32


cdef inline int keep_score(EvalCache* cache, uint64_t key, int score) noexcept nogil:
    """Store a score, or any other 32 bits, and return it."""
    atomic_store(&cache.slots[key % CACHED_SCORES], key >> 32 << 32 | <uint32_t>score)
    return score
