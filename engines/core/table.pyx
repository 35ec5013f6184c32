"""The owner of a transposition table's memory."""

cimport cython
from libc.stdint cimport uintptr_t
from libc.stdlib cimport calloc, free

from entrant.base.errors import InputError
from entrant.base.limits import MAX_HASH_MB


@cython.final
cdef class HashTable:
    """A table of ``megabytes``. Its pages cost neither time nor memory until they are used."""

    def __cinit__(self, int megabytes):
        if not 1 <= megabytes <= MAX_HASH_MB:
            raise InputError(f"the hash size must be 1 to {MAX_HASH_MB} MB, not {megabytes}")
        self.megabytes = megabytes
        self.allocate()

    def __dealloc__(self):
        free(self.block)

    cdef int allocate(self) except -1:
        cdef size_t line = BUCKET_SLOTS * sizeof(Slot)
        cdef size_t size = <size_t>self.megabytes << 20
        cdef void* block = calloc(size + line, 1)
        if block == NULL:
            raise InputError(f"there is no memory for a hash table of {self.megabytes} MB")
        free(self.block)
        self.block = block
        self.table.slots = <Slot*>((<uintptr_t>block + line - 1) // line * line)
        self.table.buckets = size // line
        self.table.age = 0
        self.used = False
        return 0

    def start_search(self):
        """Mark all present entries as older than the ones to come."""
        self.used = True
        self.table.age = (self.table.age + 1) & AGE_MASK

    def clear(self):
        """Forget everything. No search may be using the table."""
        if self.used:
            self.allocate()
