"""The monotonic clock that searches, protocols and referees share."""

cimport cython
from libc.stdint cimport UINT64_MAX, uint64_t

from entrant.engines.core.platform cimport atomic_load, atomic_store, now_ns


def now():
    """Seconds on the monotonic clock."""
    return now_ns() * 1e-9


@cython.final
cdef class Deadline:
    """The moment at which a search must end. Any thread or signal handler may bring it forward."""

    def __init__(self, end=None):
        self.end_ns = UINT64_MAX
        if end is not None:
            self.cut(end)

    def cut(self, double end):
        """End at ``end`` on the clock of ``now``, unless the deadline is already earlier."""
        if end * 1e9 < <double>self.end_ns:
            atomic_store(&self.end_ns, <uint64_t>(max(end, 0.0) * 1e9))

    def stop(self):
        """End at once."""
        self.cut(now_ns() * 1e-9)

    @property
    def seconds_left(self):
        """Negative once the deadline has passed; infinite if there is none."""
        cdef uint64_t end_ns = atomic_load(&self.end_ns)
        return float("inf") if end_ns == UINT64_MAX else (<double>end_ns - now_ns()) * 1e-9
