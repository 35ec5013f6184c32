# Chances from a policy's ranks, which are 64 times the moves' logits. All is in whole numbers, so
# that every machine searches alike.

from libc.stdint cimport int32_t


cdef enum:
    HALVING_RANK = 44  # a move that ranks this much lower is half as likely


cdef inline int32_t likeness(int32_t gap) noexcept nogil:
    """Return the chance of a move that ranks ``gap`` below the best, in 256ths of the best one's.

    That share is taken to be (1 - gap / 256) to the fourth power.
    """
    cdef int32_t near = max(256 - gap, 0)
    near = near * near >> 8
    return near * near >> 8


cdef inline int log_total(int32_t total) noexcept nogil:
    """Return minus the logarithm of the best move's chance, as a rank, given all likenesses."""
    cdef int halvings = 0
    while total >= 512:
        total, halvings = total // 2, halvings + 1
    return HALVING_RANK * halvings + HALVING_RANK * (total - 256) // 230
