from entrant.engines.kore.mind cimport Mind
from entrant.engines.kore.world cimport spawn_limit


cdef enum:
    LAYERS = 30


# Tables by turn and cell, from turn 1.
cdef struct Field:
    float* gravity
    float* danger  # the fewest ships that are safe there
    unsigned char* highways  # by cell and heading: steps to the first shipyard that way, or 0
    float mean  # kore in a cell
    int turns


cdef bint open_field(Field* f, int cells) noexcept nogil
cdef void close_field(Field* f) noexcept nogil
cdef void lay_highways(Field* f, const Mind* m) noexcept nogil
cdef void fill_field(Field* f, const Mind* m) noexcept nogil


cdef inline float yard_reward(const Mind* m, int site, int turn) noexcept nogil:
    cdef int age = m.w.yards[site].age if site < m.w.yard_count else 0
    return m.s.yard_reward * spawn_limit(age + turn)
