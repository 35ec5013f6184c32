cimport cython
from libc.stdint cimport uint64_t

from entrant.engines.core.platform cimport atomic_load, now_ns


@cython.final
cdef class Deadline:
    cdef uint64_t end_ns  # read by searching threads while another thread may lower it


# One thread's search limits: they count its nodes, and say when it must stop.
cdef struct SearchLimits:
    uint64_t nodes
    uint64_t max_nodes
    uint64_t next_check  # the node count at which the limits are next checked
    uint64_t stride  # nodes between two checks of the clock
    const uint64_t* end_ns
    bint stopped


cdef inline void start_limits(
    SearchLimits* limits, Deadline deadline, uint64_t max_nodes, uint64_t stride
) noexcept nogil:
    """Reset the limits. The caller keeps ``deadline`` alive for as long as they are used."""
    limits.nodes = 0
    limits.max_nodes = max_nodes
    limits.next_check = min(stride, max_nodes)  # even with no time, one stride is searched
    limits.stride = stride
    limits.end_ns = &deadline.end_ns
    limits.stopped = False


cdef inline void limit_nodes(SearchLimits* limits, uint64_t max_nodes) noexcept nogil:
    """Change the limit on the nodes of a search that has begun."""
    limits.max_nodes = max_nodes
    limits.next_check = min(limits.next_check, max_nodes)


cdef inline bint count_node(SearchLimits* limits) noexcept nogil:
    """Count one node, or return False if a limit forbids it."""
    if limits.nodes >= limits.next_check:
        if limits.nodes >= limits.max_nodes or <uint64_t>now_ns() >= atomic_load(limits.end_ns):
            limits.stopped = True
            return False
        limits.next_check = min(limits.nodes + limits.stride, limits.max_nodes)
    limits.nodes += 1
    return True
