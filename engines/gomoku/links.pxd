# Links: what a stone on one empty cell would prepare on another cell of the same line.
#
# Where two promising lines of a colour cross, the cell is a *source*. It sends a row of weights to
# each cell on those lines where a stone of that colour would improve the source's shape. The row
# depends on that *step* from shape to shape, and on the source's *key*, which sums up its shapes
# and the enemy's threat there. So the net sees that one move prepares a four-three, or that one
# stone spoils two plans at once.

from libc.stdint cimport uint16_t, uint32_t, uint64_t

from entrant.engines.gomoku.position cimport ROLES, Move, Position, line_index
from entrant.engines.gomoku.shapes cimport LINE_KINDS, SIDES


cdef enum:
    OUTLINES = 128  # the patterns, when similar shapes count as one
    ENEMY_GRADES = 4
    KEYS = OUTLINES * ENEMY_GRADES
    LINES_BIT = 12
    STEPS = 8
    KEY_ROWS = STEPS + 1  # one for each step, and the last for the cell itself
    LINK_ROWS = ROLES * KEYS * KEY_ROWS
    MAX_CELL_LINKS = 2 * (1 + 4 * 8)

# A row that a cell gets, as training and the ONNX form take it. The rows of the mover's opponent
# are numbered from LINK_ROWS on.
cdef struct Link:
    int record
    int row

cdef struct LinkTables:
    # By a cell's line: a nibble for each of the 4 cells before it and the 4 after it, in the line's
    # order. It is 0, or 1 more than the step that a stone there would make.
    uint32_t steps[<int>LINE_KINDS][<int>SIDES * <int>SIDES]
    # By a colour's four shapes: its half of a source, with its grade in the other half.
    uint32_t sources[65536]

cdef LinkTables LINKS


# List the links to these cells, whose records are numbered from ``first``. Return their number.
cdef int list_links(
    const Position* p, const Move* cells, int count, int first, Link* links
) noexcept nogil


cdef inline uint32_t source_of(uint32_t shapes) noexcept nogil:
    """Return what a cell sends, with white's part in the upper half.

    A half holds the key, which is 0 if neither colour has anything there. From LINES_BIT on it has
    a bit for each line that sends.
    """
    cdef uint32_t white = LINKS.sources[shapes >> 16]
    return LINKS.sources[<uint16_t>shapes] + (white << 16 | white >> 16)


cdef inline uint32_t steps_of(const Position* p, uint64_t contents, int colour) noexcept nogil:
    """Return the steps for the middle one of 11 cells."""
    return LINKS.steps[p.kinds[colour]][line_index(contents, colour)]
