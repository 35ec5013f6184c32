"""The owner of a transposition table's memory."""

cimport cython
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t, uintptr_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from entrant.engines.core.platform cimport prefer_huge_pages

from entrant.base import limits
from entrant.base.errors import InputError

cdef enum:
    HUGE_PAGE = 2 << 20
    MAX_WIPED_MB = 256  # a larger table is cleared by trading it for untouched memory
    SAMPLED_SLOTS = 1 << 20

ENTRY_BYTES = sizeof(Slot)


cdef uint64_t used_slots(const Slot* slots, uint64_t count) noexcept nogil:
    cdef uint64_t i, used = 0
    for i in range(count):
        used += slots[i].data != 0
    return used


cdef inline void unpack_entry(uint64_t data, TTEntry* entry) noexcept nogil:
    entry.move = <uint16_t>data
    entry.score = <int16_t>(data >> 16)
    entry.depth = <uint8_t>(data >> 32)
    entry.bound = <uint8_t>(data >> 40)


@cython.final
cdef class TranspositionTable:
    """A transposition table of ``megabytes``. Making one is instant, as no page is touched yet."""

    def __cinit__(self, int megabytes):
        if not 1 <= megabytes <= limits.MAX_HASH_MB:
            raise InputError(f"the hash size must be 1 to {limits.MAX_HASH_MB} MB")
        self.megabytes = megabytes
        self.allocate()

    def __dealloc__(self):
        free(self.block)

    cdef int allocate(self) except -1:
        cdef size_t size = <size_t>self.megabytes << 20
        cdef void* block = calloc(size + HUGE_PAGE, 1)
        if block == NULL:
            raise InputError(f"there is no memory for a hash table of {self.megabytes} MB")
        free(self.block)
        self.block = block
        self.table.slots = <Slot*>((<uintptr_t>block // HUGE_PAGE + 1) * HUGE_PAGE)
        self.table.buckets = size // (BUCKET_SLOTS * sizeof(Slot))
        return 0

    def start_search(self):
        """Mark all present entries as older than the ones to come."""
        self.table.age = (self.table.age + 1) & AGE_MASK

    def usage(self):
        """Return the share of the slots that are in use, judged by the first million."""
        cdef uint64_t count = min(self.table.buckets * BUCKET_SLOTS, <uint64_t>SAMPLED_SLOTS)
        return used_slots(self.table.slots, count) / <double>count

    def entries(self):
        """Return the slots that are in use, as ``ENTRY_BYTES`` bytes each."""
        cdef uint64_t i, taken = 0, count = self.table.buckets * BUCKET_SLOTS
        cdef uint64_t room = used_slots(self.table.slots, count)
        packed = bytearray(room * sizeof(Slot))
        cdef char* out = packed
        with nogil:
            for i in range(count):
                if self.table.slots[i].data and taken < room:  # a search may still be adding
                    memcpy(out + taken * sizeof(Slot), self.table.slots + i, sizeof(Slot))
                    taken += 1
        return packed

    def add_entries(self, bytes entries not None, int moves):
        """Store what ``entries`` of any table gave, but none whose move is ``moves`` or more."""
        cdef const char* packed = entries
        cdef size_t i
        cdef Slot slot
        cdef TTEntry entry
        for i in range(<size_t>len(entries) // sizeof(Slot)):
            memcpy(&slot, packed + i * sizeof(Slot), sizeof(Slot))
            unpack_entry(slot.data, &entry)
            if slot.data and entry.move < moves:
                store(&self.table, slot.check ^ slot.data, entry)

    def clear(self):
        """Forget everything. No search may be using the table."""
        cdef size_t size = <size_t>self.megabytes << 20
        self.table.age = 0
        if self.megabytes > MAX_WIPED_MB:
            self.allocate()
            return
        # Huge pages make probes faster but can be slow to get, so they are claimed here, between
        # games, and never on a move's clock.
        with nogil:
            prefer_huge_pages(self.table.slots, size)
            memset(self.table.slots, 0, size)
