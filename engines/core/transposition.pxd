# A transposition table (TT) that threads share without locks. A slot holds its data, and its key
# exclusive-ored with that data (lockless hashing), so a slot torn by two writers matches no key.

cimport cython
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t

from entrant.engines.core.platform cimport atomic_load, atomic_store


cdef enum:
    BUCKET_SLOTS = 4  # one cache line
    AGE_MASK = 63

cdef enum Bound:
    UPPER_BOUND = 1
    LOWER_BOUND = 2
    EXACT = 3

cdef struct Slot:
    uint64_t check
    uint64_t data

cdef struct TTEntry:
    uint16_t move
    int16_t score
    uint8_t depth
    uint8_t bound

cdef struct Table:
    Slot* slots
    uint64_t buckets
    uint8_t age  # counts searches, so that entries of earlier ones give way first


@cython.final
cdef class TranspositionTable:
    cdef Table table
    cdef void* block
    cdef readonly int megabytes
    cdef int allocate(self) except -1


cdef inline Slot* bucket_of(const Table* table, uint64_t key) noexcept nogil:
    return table.slots + ((key >> 32) * table.buckets >> 32) * BUCKET_SLOTS


cdef inline bint probe(const Table* table, uint64_t key, TTEntry* entry) noexcept nogil:
    cdef Slot* bucket = bucket_of(table, key)
    cdef uint64_t data
    cdef int i
    for i in range(BUCKET_SLOTS):
        data = atomic_load(&bucket[i].data)
        if atomic_load(&bucket[i].check) ^ data == key and data:
            entry.move = <uint16_t>data
            entry.score = <int16_t>(data >> 16)
            entry.depth = <uint8_t>(data >> 32)
            entry.bound = <uint8_t>(data >> 40)
            return True
    return False


cdef inline void store(const Table* table, uint64_t key, TTEntry entry) noexcept nogil:
    """Overwrite the key's own slot, or else the shallowest and oldest of its bucket."""
    cdef Slot* bucket = bucket_of(table, key)
    cdef Slot* victim = bucket
    cdef uint64_t data
    cdef int i, worth
    cdef int least = 1 << 30
    for i in range(BUCKET_SLOTS):
        data = atomic_load(&bucket[i].data)
        if data == 0 or atomic_load(&bucket[i].check) ^ data == key:
            victim = bucket + i
            break
        worth = <uint8_t>(data >> 32) - 4 * ((table.age - <int>(data >> 48)) & AGE_MASK)
        if worth < least:
            least = worth
            victim = bucket + i
    data = (
        entry.move
        | <uint64_t><uint16_t>entry.score << 16
        | <uint64_t>entry.depth << 32
        | <uint64_t>entry.bound << 40
        | <uint64_t>table.age << 48
    )
    atomic_store(&victim.data, data)
    atomic_store(&victim.check, key ^ data)
