# What a game gives to be played in batches. Each game's ``environment`` module fills it in.

from libc.stdint cimport int8_t, int64_t, uint32_t, uint64_t

from entrant.engines.core.rng cimport next_random


cdef enum:
    MAX_SEATS = 4
    EVERYONE = -1

# Where one seat's observation goes. All but ``board`` is zero beforehand.
cdef struct View:
    float* board
    float* units
    float* totals
    int8_t* mask  # NULL if the seat does not act now
    const float* rival_board  # the only other seat's, if that has just been drawn; else NULL


cdef class Environment:
    cdef readonly int seats
    cdef readonly dict shapes
    """The shapes of those that it has of the arrays ``board``, ``units`` and ``globals``."""
    cdef readonly int rows
    """The number of units that an action has orders for."""
    cdef readonly tuple choices
    """The number of choices for each part of one unit's order."""
    cdef readonly int mover
    """The seat to move, or -1 where all act at once."""
    cdef readonly bint over
    cdef readonly int learner
    """The seat that is given actions, or -1 for all."""
    cdef readonly uint32_t seed
    """The seed of this game's start."""
    cdef object rival  # plays for the other seats, unless the compiled ``oppose`` does
    cdef bint calls_back
    cdef int opening  # the random moves with which a turn-based game starts
    cdef int forfeiter  # the seat that made a move outside its mask, or -1
    cdef uint64_t random
    cdef double leads[<int>MAX_SEATS]  # in worth, after the last step
    cdef Py_ssize_t sizes[4]  # the items of each array of a View
    cdef int parts[4]  # ``choices``, and then zeros

    cdef int describe(self, int seats, dict shapes, int rows, tuple choices) except -1
    cdef void show(self, int seat, View* view) noexcept nogil
    cdef int play_on(self, bint ordered) except -1 nogil
    cdef int begin(self, int learner) except -1 nogil
    cdef double lead(self, int seat) noexcept nogil
    cdef double result(self, int seat) noexcept nogil

    # Starts the game of ``seed``.
    cdef int deal(self) except -1 nogil
    cdef void observe(self, int seat, const View* view) noexcept nogil
    # Notes a seat's action, and returns how many of its orders the mask forbids.
    cdef int order(self, int seat, const int64_t* action) noexcept nogil
    # Notes the action of a compiled opponent. In a turn-based game that is a random move.
    cdef int oppose(self, int seat) except -1 nogil
    # Plays the noted actions, and sets ``mover`` and ``over``.
    cdef int advance(self) except -1 nogil
    # How well a seat is doing, for shaped rewards.
    cdef double worth(self, int seat) noexcept nogil
    # Above 0 if the first seat has finished ahead of the second, and 0 for a tie.
    cdef double compare(self, int seat, int other) noexcept nogil


cdef inline int below(uint64_t* random, int bound) noexcept nogil:
    return (next_random(random) >> 32) * bound >> 32


cdef inline int signed_gap(int start, int end, int side) noexcept nogil:
    """The shorter way along a line that wraps; forward if both are equal."""
    cdef int gap = end - start + (side if end < start else 0)
    return gap - side if 2 * gap > side else gap
