from entrant.engines.kore.mind cimport Mind


cdef void hold(Mind* m, int post, int turn, int ships) noexcept nogil
cdef int ready(const Mind* m, int post, int turn) noexcept nogil
cdef int able(const Mind* m, int post, int target, int wait, int ships) noexcept nogil
cdef void defend(Mind* m) noexcept nogil
