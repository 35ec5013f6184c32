cimport cython
from libc.stdint cimport uint64_t

from entrant.engines.core.platform cimport atomic_load, now_ns


@cython.final
cdef class Deadline:
    cdef uint64_t end_ns  # read by searching threads while another thread may lower it


# Counts one thread's nodes and says when it must stop.
cdef struct Meter:
    uint64_t nodes
    uint64_t max_nodes
    uint64_t next_look  # the node count at which the limits are next examined
    uint64_t stride  # nodes between two looks at the clock
    const uint64_t* end_ns
    bint spent


cdef inline void start_meter(
    Meter* meter, Deadline deadline, uint64_t max_nodes, uint64_t stride
) noexcept nogil:
    """The caller keeps ``deadline`` alive for as long as the meter is used."""
    meter.nodes = 0
    meter.max_nodes = max_nodes
    meter.next_look = min(stride, max_nodes)  # even with no time, one stride is searched
    meter.stride = stride
    meter.end_ns = &deadline.end_ns
    meter.spent = False


cdef inline bint spend_node(Meter* meter) noexcept nogil:
    """Count one node, or return False if a limit forbids it."""
    if meter.nodes >= meter.next_look:
        if meter.nodes >= meter.max_nodes or <uint64_t>now_ns() >= atomic_load(meter.end_ns):
            meter.spent = True
            return False
        meter.next_look = min(meter.nodes + meter.stride, meter.max_nodes)
    meter.nodes += 1
    return True
