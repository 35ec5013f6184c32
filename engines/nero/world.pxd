from cpython.ref cimport PyObject
from libc.stdint cimport uint64_t

from entrant.engines.nero.field cimport OUTPUTS, TEAM_ROOM, Body, Field


cdef enum:
    ALL = 2 * TEAM_ROOM


cdef enum Tape:
    NO_TAPE
    RECORDING
    PLAYING


cdef class World:
    cdef Field field
    cdef readonly int rules
    """The year of its rule set: 2011 or 2015."""
    cdef readonly long long ticks
    """The number of ticks played so far."""
    cdef list brains  # by id, to keep alive what ``brain_pointers`` points to
    cdef PyObject* brain_pointers[<int>ALL]
    cdef Body* order[<int>ALL]
    cdef int body_count
    cdef int ended[<int>ALL]
    cdef int ended_count
    cdef Body last_lives[<int>ALL]
    cdef float tape[<int>ALL * <int>OUTPUTS]
    cdef int tape_count
    cdef int shots[<int>ALL][2]  # that hit on the last tick: the ids of the shooter and the target
    cdef int shot_count

    cdef void restart(self, uint64_t seed) noexcept nogil
    cdef Body* enlist(self, int side, bint fixed, const double* point) noexcept nogil
    cdef void read_sensors(self, const Body* body, double* sensors) noexcept nogil
    cdef long long damage(self, int side) noexcept nogil
    cdef Body* _body(self, id) except NULL
    cdef void _spawn(self, Body* b, double height) noexcept nogil
    cdef void _count_living(self) noexcept nogil
    cdef void _find_centres(self) noexcept nogil
    cdef int _end_life(self, Body* b) except -1 nogil
    cdef int _step(self, Body* b, Tape tape) except -1 nogil
    cdef int _tick(self, Tape tape) except -1 nogil
    cdef bint _is_over(self) noexcept nogil
