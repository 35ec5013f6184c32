# What a stone on an empty cell would make: a shape on each of its four lines, and from those a
# threat. The rules differ only in these tables, and in renju's check of double threes.

from libc.stdint cimport uint8_t, uint16_t


cdef enum Content:
    EMPTY
    BLACK_STONE
    WHITE_STONE
    WALL  # or a dead stone

# Which runs win. Renju has a kind for each colour.
cdef enum LineKind:
    FIVE_OR_MORE
    EXACTLY_FIVE
    RENJU_BLACK
    CARO_FIVE
    CARO_FIVE_OR_MORE
    LINE_KINDS

# A shape is named for the best that one more stone can make of it, and graded by in how many ways.
cdef enum Shape:
    DEAD
    FOUL  # renju: an overline, or two fours on the line
    CLOSED_ONE
    OPEN_ONE
    CLOSED_TWO
    ROOMY_TWO
    OPEN_TWO
    WIDE_TWO
    FREE_TWO
    CLOSED_THREE
    ROOMY_THREE
    OPEN_THREE
    FREE_THREE
    CLOSED_FOUR
    OPEN_FOUR  # no single stone stops it
    WINNING_RUN
    SHAPES

# "Two" and "plus" stand for an open two or a closed three.
cdef enum Threat:
    NOTHING
    TWO
    TWO_TWO
    THREE
    THREE_PLUS
    THREE_THREE
    BANNED  # renju: an overline or a double four
    FOUR
    FOUR_PLUS
    FOUR_THREE
    WINNING_FOUR  # an open four or a double four
    FIVE
    THREATS

cdef enum:
    REACH = 5  # a shape depends on this many cells each way
    # A side of a cell, as one colour sees it: a bit for each cell up to the first obstacle, set
    # for its own stones, then a leading 1, and BY_ENEMY if the obstacle is an enemy stone.
    BY_ENEMY = 64
    SIDES = 128
    PATTERNS = 3876  # the ways to choose four shapes, in any order

cdef struct Tables:
    uint8_t before[1024][2]  # a side, by five contents that end beside the cell, and by colour
    uint8_t after[1024][2]
    uint8_t shapes[<int>LINE_KINDS][<int>SIDES][<int>SIDES]
    # The cells on which an enemy stone spoils a five, a four or an open three: bits 0 to 4 run
    # back from the cell and bits 5 to 9 forward.
    uint16_t spoilers[<int>LINE_KINDS][<int>SIDES][<int>SIDES]
    uint16_t patterns[65536]  # by four shapes, one in each nibble
    uint8_t threats[2][<int>PATTERNS]  # by whether the colour is renju's black
    uint8_t open_threes[<int>PATTERNS]
    uint8_t best_shapes[<int>PATTERNS]

cdef Tables TABLES


cdef inline bint is_free(int side, int i) noexcept nogil:
    return (side & (BY_ENEMY - 1)) >> (i + 1) != 0 and not side >> i & 1
