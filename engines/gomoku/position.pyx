"""Makes, clears and copies positions."""

from libc.stdint cimport uint32_t
from libc.stdlib cimport malloc
from libc.string cimport memcpy, memset

from entrant.engines.core.rng cimport scramble
from entrant.engines.gomoku.shapes cimport (
    BANNED,
    CARO_FIVE,
    CARO_FIVE_OR_MORE,
    EMPTY,
    EXACTLY_FIVE,
    FIVE,
    FIVE_OR_MORE,
    FOUR,
    FOUR_PLUS,
    FOUR_THREE,
    REACH,
    RENJU_BLACK,
    TABLES,
    THREE,
    THREE_PLUS,
    THREE_THREE,
    WALL,
    WINNING_FOUR,
)


cdef Position* new_position() except NULL:
    """Most of a position is its log, whose pages are not touched until they are needed."""
    cdef Position* p = <Position*>malloc(sizeof(Position))
    if p == NULL:
        raise MemoryError
    return p


cdef inline size_t fixed_bytes(const Position* p) noexcept nogil:
    return <const char*>&p.steps[1] - <const char*>p


cdef void copy_position(Position* target, const Position* source) noexcept nogil:
    memcpy(target, source, fixed_bytes(source) + source.stones * sizeof(Step))
    memcpy(target.log, source.log, source.steps[source.stones].changes * sizeof(Change))


cdef int line_kind(int rule, int colour) noexcept nogil:
    if rule == RENJU and colour == BLACK:
        return RENJU_BLACK
    if rule >= CARO:
        return CARO_FIVE if rule == CARO else CARO_FIVE_OR_MORE
    return EXACTLY_FIVE if rule == STANDARD else FIVE_OR_MORE


cdef void clear_position(Position* p, int width, int height, int rule) noexcept nogil:
    cdef int x, y, colour, direction, index
    cdef uint32_t shapes
    cdef Move cell
    memset(p, 0, fixed_bytes(p))
    memset(p.lines, 0xFF, sizeof(p.lines))
    memset(p.contents, WALL, sizeof(p.contents))
    p.width = width
    p.height = height
    p.rule = rule
    p.reached = 0x055554 if rule == FREESTYLE else 0x155555
    p.steps[0].hash = scramble((width * 64 + height) * 8 + rule << 16)
    for colour in range(2):
        p.kinds[colour] = line_kind(rule, colour)
        p.threat_tables[colour] = TABLES.threats[p.kinds[colour] == RENJU_BLACK]
    for y in range(height):
        for x in range(width):
            cell = cell_at(x, y)
            p.contents[cell] = EMPTY
            p.vacant[y + MARGIN] |= 1U << x
            for direction in range(4):
                flip_content(p, cell, direction, WALL)
    for y in range(height):
        for x in range(width):
            cell = cell_at(x, y)
            shapes = 0
            for colour in range(2):
                for direction in range(4):
                    index = line_index(window(p, cell, direction, REACH), colour)
                    shapes |= (
                        <uint32_t>TABLES.shapes[p.kinds[colour]][index // SIDES][index % SIDES]
                        << 16 * colour + 4 * direction
                    )
            set_shapes(p, cell, shapes, p.log)
            set_threats(p, p.log, p.log + 1, p.steps, p.steps)


cdef void fill_geometry() noexcept:
    cdef int direction, stride, cell, row, dx, dy
    for cell in range(CELLS):
        GEOMETRY.codes[cell] = scramble(cell) >> 48 | 1
    GEOMETRY.strides[:] = [1, STRIDE, STRIDE + 1, STRIDE - 1]
    for direction in range(4):
        stride = GEOMETRY.strides[direction]
        for cell in range(CELLS):
            GEOMETRY.slots[cell][direction] = (
                2 * REACH + cell % stride * (CELLS // stride + 1) + cell // stride
            )
    for row in range(NEAR_ROWS):
        dy = abs(row - NEAR_ROWS // 2)
        for cell in range(NEAR_ROWS):
            dx = abs(cell - NEAR_ROWS // 2)
            if max(dx, dy) <= 2 or dx == dy or dx * dy == 0:
                GEOMETRY.neighbourhood[row] |= 1 << cell
    GEOMETRY.tally_units[<int>THREE] = GEOMETRY.tally_units[<int>THREE_PLUS] = 1ULL << THREES
    GEOMETRY.tally_units[<int>THREE_THREE] = 1ULL << THREE_THREES
    GEOMETRY.tally_units[<int>FOUR] = GEOMETRY.tally_units[<int>FOUR_PLUS] = 1ULL << FOURS
    GEOMETRY.tally_units[<int>BANNED] = 1ULL << FOURS
    GEOMETRY.tally_units[<int>FOUR_THREE] = 1ULL << FOUR_THREES
    GEOMETRY.tally_units[<int>WINNING_FOUR] = 1ULL << WINNING_FOURS
    GEOMETRY.tally_units[<int>FIVE] = 1ULL << FIVES


fill_geometry()
