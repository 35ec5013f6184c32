from entrant.engines.kore.mind cimport Candidate, Job, Mind, Route
from entrant.engines.kore.world cimport World


cdef Candidate launch(
    Job job, const Route* route, int ships, float score, float gain
) noexcept nogil
cdef bint find_way(
    const Mind* m, int start, int goal, int wait, int ships, bint converts, Route* route
) noexcept nogil


cdef inline void add_leg(Route* route, int heading, int steps) noexcept nogil:
    """There must be room for another."""
    if steps == 0:
        return
    route.length += steps
    if route.legs and route.headings[route.legs - 1] == heading:
        route.steps[route.legs - 1] += steps
    else:
        route.headings[route.legs], route.steps[route.legs] = heading, steps
        route.legs += 1


cdef inline int leg_chars(int steps) noexcept nogil:
    return 1 + (steps > 1) + (steps > 10)


cdef inline int route_chars(const Route* route, bint converts) noexcept nogil:
    """A last leg that ends at a shipyard needs no number."""
    cdef int i, chars = 1
    for i in range(route.legs - (not converts)):
        chars += leg_chars(route.steps[i])
    return chars


cdef inline int offset(int start, int end, int size) noexcept nogil:
    """The shorter way round, with its sign."""
    cdef int ahead = end - start
    return ahead - size if 2 * ahead > size else ahead + size if 2 * ahead < -size else ahead


# The two legs of the shortest way between two cells: down or up, then across.
cdef struct Bearing:
    int headings[2]
    int steps[2]


cdef inline Bearing bearing(const World* w, int start, int goal) noexcept nogil:
    cdef Bearing way
    cdef int down = offset(w.rows[start], w.rows[goal], w.size)
    cdef int across = offset(w.columns[start], w.columns[goal], w.size)
    way.headings[0], way.steps[0] = 2 if down > 0 else 0, down if down > 0 else -down
    way.headings[1], way.steps[1] = 1 if across > 0 else 3, across if across > 0 else -across
    return way
