# The environment's observations and actions. docs/reference/environment-spaces.md lists them. Any
# change needs a new version in base/formats.py.
#
# Both number the pieces from 0 to 27, those of the side that sees or acts first.

from libc.stdint cimport int8_t, uint32_t
from libc.stdlib cimport abs
from libc.string cimport memset

from entrant.engines.core.environment cimport View
from entrant.engines.core.platform cimport lowest_bit
from entrant.engines.hive.grid cimport NOWHERE, neighbour, opposite
from entrant.engines.hive.position cimport (
    BUGS, NO_PIECE, PASS, SLOTS, Move, Position, bit, bug_of, colour_of, destination_of, mover,
    piece_of, queen_of, ring_at,
)


cdef enum:
    PIECES = 2 * SLOTS
    ON_TOP = 6  # a place, after the six directions
    PLACES = 7
    ACTIONS = PIECES * PIECES * PLACES
    SIDE = 28  # any hive fits
    PLANES = 2 * BUGS + 1
    PIECE_FACTS = 11
    FEATURES = PIECE_FACTS + BUGS + 3 * 6
    GLOBALS = 4


# Axial coordinates, by piece, with the hive in the middle of the board.
cdef struct Layout:
    int8_t q[32]
    int8_t r[32]


cdef inline int number_of(int piece, int seat) noexcept nogil:
    return (colour_of(piece) != seat) * SLOTS + (piece & 15)


cdef inline int action_of(const Position* p, Move move) noexcept nogil:
    """The piece, the piece at which it lands, and the place there.

    Of the pieces beside an empty cell, the one in the first direction from it is named.
    """
    cdef int piece = piece_of(move), cell = destination_of(move), seat = mover(p)
    cdef int other = p.top[cell], place = ON_TOP, ring = ring_at(p, cell)
    if move == PASS:
        return ON_TOP
    while ring and other == NO_PIECE:
        place, other = opposite(lowest_bit(ring)), p.top[neighbour(cell, lowest_bit(ring))]
        other = p.below[piece] if other == piece else other
        ring &= ring - 1
    if other == NO_PIECE:  # the first move
        other, place = piece, 0
    return (number_of(piece, seat) * PIECES + number_of(other, seat)) * PLACES + place


cdef inline void lay_out(const Position* p, Layout* layout) noexcept nogil:
    cdef int[6] step_q = [1, 1, 0, -1, -1, 0]
    cdef int[6] step_r = [0, -1, -1, 0, 1, 1]
    cdef uint32_t found = p.on_top & -p.on_top, waiting = found
    cdef int piece, other, ring, direction, left = 0, right = 0, top = 0, bottom = 0
    memset(layout, 0, sizeof(Layout))
    while waiting:
        piece = lowest_bit(waiting)
        waiting &= waiting - 1
        left, right = min(left, layout.q[piece]), max(right, layout.q[piece])
        top, bottom = min(top, layout.r[piece]), max(bottom, layout.r[piece])
        ring = ring_at(p, p.cell[piece])
        while ring:
            direction = lowest_bit(ring)
            ring &= ring - 1
            other = p.top[neighbour(p.cell[piece], direction)]
            if not found & bit(other):
                found, waiting = found | bit(other), waiting | bit(other)
                layout.q[other] = layout.q[piece] + step_q[direction]
                layout.r[other] = layout.r[piece] + step_r[direction]
    while found:
        piece = other = lowest_bit(found)
        found &= found - 1
        layout.q[piece] += (SIDE - 1 - left - right) >> 1
        layout.r[piece] += (SIDE - 1 - top - bottom) >> 1
        while p.below[other] != NO_PIECE:
            other = p.below[other]
            layout.q[other], layout.r[other] = layout.q[piece], layout.r[piece]


cdef inline float _nearness(
    const Position* p, const Layout* layout, int piece, int queen
) noexcept nogil:
    cdef int q = layout.q[piece] - layout.q[queen], r = layout.r[piece] - layout.r[queen]
    return <float>2 / (2 + abs(q) + abs(r) + abs(q + r)) if p.cell[queen] != NOWHERE else 0


cdef inline void _describe_piece(
    const Position* p, const Layout* layout, int piece, int seat, float* row
) noexcept nogil:
    cdef int other = p.below[piece], ring = ring_at(p, p.cell[piece]), direction, cell
    cdef float* around = row + PIECE_FACTS + BUGS
    row[3], row[4] = layout.r[piece] * <float>(1.0 / SIDE), layout.q[piece] * <float>(1.0 / SIDE)
    while other != NO_PIECE:
        row[5], other = row[5] + 1, p.below[other]
    row[6], row[8] = not p.on_top & bit(piece), piece == p.last
    row[9] = _nearness(p, layout, piece, queen_of(seat))
    row[10] = _nearness(p, layout, piece, queen_of(1 - seat))
    while ring:
        direction = lowest_bit(ring)
        ring &= ring - 1
        cell = neighbour(p.cell[piece], direction)
        around[3 * direction + (colour_of(p.top[cell]) != seat)] = 1
        around[3 * direction + 2] = p.height[cell] - 1


cdef inline void observe_position(
    const Position* p, const Layout* layout, uint32_t pinned, int seat, const View* view
) noexcept nogil:
    cdef uint32_t rest = p.pieces
    cdef int piece, place
    cdef bint theirs
    cdef float* row
    memset(view.board, 0, PLANES * SIDE * SIDE * sizeof(float))
    while rest:
        piece = lowest_bit(rest)
        rest &= rest - 1
        theirs, row = colour_of(piece) != seat, view.units + number_of(piece, seat) * FEATURES
        row[0], row[1], row[2] = 1, theirs, p.cell[piece] == NOWHERE
        row[PIECE_FACTS + bug_of(piece)] = 1
        if p.cell[piece] == NOWHERE:
            continue
        _describe_piece(p, layout, piece, seat, row)
        row[7], place = pinned & bit(piece) != 0, layout.r[piece] * SIDE + layout.q[piece]
        view.board[(theirs * BUGS + bug_of(piece)) * SIDE * SIDE + place] += 1
        if p.on_top & bit(piece):
            view.board[(PLANES - 1) * SIDE * SIDE + place] = -1 if theirs else 1
