# The NNUE's active features at an empty cell, as one colour sees it: one for each of its four
# lines, and one each for its own pattern there and the enemy's.

from libc.stdint cimport uint8_t, uint16_t, uint64_t

from entrant.engines.gomoku.position cimport CARO, RENJU, ROLES, Move, Position, role_of, window
from entrant.engines.gomoku.shapes cimport PATTERNS, REACH


cdef enum:
    ARM_CELLS = 4  # an arm runs from the cell, and ends early at a wall
    ARMS = 121
    LINE_FEATURES = ARMS * (ARMS + 1) // 2  # two arms, in either order
    PATTERN_KINDS = 2382  # all patterns with a five are one kind, and all others with a foul
    FIRST_SEAT = LINE_FEATURES + 2 * ROLES * PATTERN_KINDS
    SEATS = 6
    CELL_FEATURES = FIRST_SEAT + SEATS

cdef enum Candidacy:
    NO_CANDIDATE
    CANDIDATE  # a move worth a search
    CHOSEN

# A cell, as training and the ONNX form take it.
cdef struct Record:
    uint16_t features[2][6]  # the mover's, then the opponent's
    uint16_t replies[2]
    uint16_t reached  # by a stone; if not, its units are zero
    uint16_t candidacy

cdef struct Indices:
    uint8_t before[256][2]  # an arm, by its cells' contents and by colour
    uint8_t after[256][2]
    uint16_t kinds[<int>PATTERNS]

cdef Indices INDICES


# The features of a cell's lines on an empty board.
cdef void select_bare_lines(
    const Position* p, int x, int y, uint16_t* black, uint16_t* white
) noexcept nogil


cdef inline int seat_of(const Position* p, int colour) noexcept nogil:
    """The rule, but renju has a seat for each colour."""
    return p.rule + (colour if p.rule == RENJU else <int>(p.rule >= CARO))


cdef inline int arms_feature(unsigned before, unsigned after) noexcept nogil:
    cdef unsigned high = max(before, after)
    return (high * (high + 1) >> 1) + min(before, after)


cdef inline int line_feature(uint64_t contents, int colour) noexcept nogil:
    """Return the feature of a line, for the middle one of its 11 cells."""
    return arms_feature(
        INDICES.before[contents >> 2 & 255][colour], INDICES.after[contents >> 12 & 255][colour]
    )


cdef inline void select_patterns(
    const Position* p, const uint16_t* patterns, uint16_t* black, uint16_t* white
) noexcept nogil:
    """Write the last two of each colour's active features."""
    cdef int of_black = LINE_FEATURES + role_of(p, 0) * PATTERN_KINDS + INDICES.kinds[patterns[0]]
    cdef int of_white = LINE_FEATURES + role_of(p, 1) * PATTERN_KINDS + INDICES.kinds[patterns[1]]
    black[4], black[5] = of_black, of_white + ROLES * PATTERN_KINDS
    white[4], white[5] = of_white, of_black + ROLES * PATTERN_KINDS


cdef inline void select_features(
    const Position* p, Move cell, uint16_t* black, uint16_t* white
) noexcept nogil:
    cdef uint64_t contents
    cdef int direction
    for direction in range(4):
        contents = window(p, cell, direction, REACH)
        black[direction], white[direction] = line_feature(contents, 0), line_feature(contents, 1)
    select_patterns(p, p.cells[cell].patterns, black, white)
