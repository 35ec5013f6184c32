from libc.stdint cimport uint64_t

from entrant.engines.gomoku.position cimport Move, Position


cdef class PolicyValue:
    cdef readonly bint everywhere  # whether moves far from the stones interest it
    cdef int clock_stride  # how many of its answers take a fraction of a millisecond
    cdef object failure
    cdef bint failed

    cdef float predict(
        self, Position* p, const Move* moves, int count, float* logits, uint64_t* random
    ) noexcept nogil
