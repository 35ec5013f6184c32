"""The owner of a transposition table's memory."""

cimport cython
from libc.stdint cimport uintptr_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from entrant.engines.core.platform cimport prefer_huge_pages

from entrant.base import limits
from entrant.base.errors import InputError

cdef enum:
    HUGE_PAGE = 2 << 20
    MAX_WIPED_MB = 256  # a larger table is cleared by trading it for untouched memory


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
