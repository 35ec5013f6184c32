"""Builds the tables of links at import, and lists a position's links from scratch."""

from libc.stdint cimport uint8_t

from entrant.engines.core.platform cimport lowest_bit
from entrant.engines.gomoku.position cimport CELLS, GEOMETRY, role_of, window
from entrant.engines.gomoku.shapes cimport (
    BY_ENEMY,
    CLOSED_FOUR,
    CLOSED_THREE,
    CLOSED_TWO,
    FOUL,
    FREE_THREE,
    OPEN_FOUR,
    OPEN_THREE,
    OPEN_TWO,
    REACH,
    SHAPES,
    TABLES,
    WINNING_RUN,
    is_free,
)

# An outline is four of these sorts of shape, in any order.
cdef enum Sort:
    NO_SORT
    CLOSED_TWOS
    OPEN_TWOS
    CLOSED_THREES
    OPEN_THREES
    CLOSED_FOURS
    WINS  # an open four or a five. All patterns with one share an outline
    FOULS  # and so do all others with a foul

LINK_SHAPE = (ROLES, OUTLINES, ENEMY_GRADES, KEY_ROWS)
CELL_LINKS = MAX_CELL_LINKS
# The sort of shape that each step usually starts from, in the order of ``step_between``.
STEP_SORTS = (
    CLOSED_TWOS, OPEN_TWOS, OPEN_TWOS, OPEN_TWOS,
    CLOSED_THREES, OPEN_THREES, OPEN_THREES, CLOSED_FOURS,
)


def outline_sorts():
    """List each outline's four sorts, highest first. The last two outlines have their own."""
    return [
        *[
            (a, b, c, d)
            for a in range(<int>WINS)
            for b in range(a + 1)
            for c in range(b + 1)
            for d in range(c + 1)
        ],
        (WINS, 0, 0, 0),
        (FOULS, 0, 0, 0),
    ]


cdef int list_links(
    const Position* p, const Move* cells, int count, int first, Link* links
) noexcept nogil:
    cdef int records[<int>CELLS]
    cdef Link* link = links
    cdef uint32_t source, steps, lines
    cdef int i, side, colour, key, rows, direction, place
    cdef Move cell, target
    for i in range(count):
        records[cells[i]] = first + i
    for i in range(2 * count):
        cell, side = cells[i >> 1], i & 1
        colour = p.mover ^ side
        source = source_of(p.cells[cell].shapes) >> 16 * colour
        key, lines = source % KEYS, source >> LINES_BIT & 15
        rows = side * LINK_ROWS + (role_of(p, colour) * KEYS + key) * KEY_ROWS
        if key:
            link[0] = Link(records[cell], rows + STEPS)
            link += 1
        while lines:
            direction = lowest_bit(lines)
            lines &= lines - 1
            steps = steps_of(p, window(p, cell, direction, REACH), colour)
            while steps:
                place = lowest_bit(steps) // 4
                target = cell + (place - 4 + (place >= 4)) * GEOMETRY.strides[direction]
                link[0] = Link(records[target], rows + (steps >> 4 * place & 15) - 1)
                link += 1
                steps &= ~(15U << 4 * place)
    return link - links


cdef inline int sort_of(int shape) noexcept nogil:
    if shape == FOUL:
        return FOULS
    return (
        <int>(shape >= CLOSED_TWO) + (shape >= OPEN_TWO) + (shape >= CLOSED_THREE)
        + (shape >= OPEN_THREE) + (shape >= CLOSED_FOUR) + (shape >= OPEN_FOUR)
    )


cdef int step_between(int old, int new) noexcept nogil:
    """Return 1 more than the number of the step between two shapes, or 0 if it is no gain."""
    if old < CLOSED_TWO or new < CLOSED_THREE or old >= OPEN_FOUR:
        return 0
    if new == WINNING_RUN:
        return 8
    if sort_of(new) <= sort_of(old):
        return 0
    if new >= CLOSED_FOUR:
        return 7 if new == OPEN_FOUR else 5 + (old >= OPEN_THREE)
    if new >= OPEN_THREE:
        return 3 + (new == FREE_THREE)
    return 1 + (old >= OPEN_TWO)


cdef void fill_steps() noexcept nogil:
    cdef uint8_t between[<int>SHAPES][<int>SHAPES]
    cdef const uint8_t* gains
    cdef uint32_t steps
    cdef int kind, before, after, i
    for i in range(SHAPES * SHAPES):
        between[i // SHAPES][i % SHAPES] = step_between(i // SHAPES, i % SHAPES)
    for kind in range(<int>LINE_KINDS):
        for before in range(1, BY_ENEMY + 32):
            for after in range(1, BY_ENEMY + 32):
                gains, steps = between[TABLES.shapes[kind][before][after]], 0
                for i in range(4):
                    if is_free(before, i):
                        steps |= gains[TABLES.shapes[kind][before | 1 << i][after]] << 12 - 4 * i
                    if is_free(after, i):
                        steps |= <uint32_t>gains[TABLES.shapes[kind][before][after | 1 << i]] << (
                            16 + 4 * i
                        )
                LINKS.steps[kind][before * SIDES + after] = steps


cdef inline int outline_of(int a, int b, int c, int d) noexcept nogil:
    """Return the place of four sorts in ``outline_sorts``."""
    a, b, c, d = max(a, b), min(a, b), max(c, d), min(c, d)
    a, c, b, d = max(a, c), min(a, c), max(b, d), min(b, d)
    b, c = max(b, c), min(b, c)
    if a >= WINS:
        return OUTLINES - 1 - (WINS in (a, b, c, d))
    return (
        a * (a + 1) * (a + 2) * (a + 3) // 24 + b * (b + 1) * (b + 2) // 6 + c * (c + 1) // 2 + d
    )


cdef uint32_t source_for(const int* sorts) noexcept nogil:
    """Only strong crossings send, since each line that does costs time at every stone near it."""
    cdef int outline = outline_of(sorts[0], sorts[1], sorts[2], sorts[3])
    cdef int best = max(sorts[0], sorts[1], sorts[2], sorts[3])
    cdef int grade = <int>(best >= OPEN_THREES) + (best >= CLOSED_FOURS) + (outline == OUTLINES - 1)
    cdef int lines = 0, i, cross
    for i in range(4 if best < WINS else 0):
        cross = max(sorts[i ^ 1], sorts[i ^ 2], sorts[i ^ 3])
        if sorts[i] and cross >= (CLOSED_TWOS if sorts[i] >= OPEN_TWOS else CLOSED_THREES):
            lines |= 1 << i
    return outline * ENEMY_GRADES | lines << LINES_BIT | grade << 16


cdef void fill_sources() noexcept nogil:
    cdef uint32_t by_sorts[64 * 64]
    cdef uint8_t pairs[256]  # the sorts of two shapes, in three bits each
    cdef int sorts[4]
    cdef int code, i
    for code in range(256):
        pairs[code] = sort_of(code >> 4) << 3 | sort_of(code & 15)
    for code in range(64 * 64):
        for i in range(4):
            sorts[i] = code >> 3 * i & 7
        by_sorts[code] = source_for(sorts)
    for code in range(65536):
        LINKS.sources[code] = by_sorts[pairs[code >> 8] << 6 | pairs[code & 255]]


fill_steps()
fill_sources()
