# The stones, and for every empty cell what either colour would make there. A stone refreshes only
# the cells on its four lines, and logs what it changed: for undo, and for the evaluation.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from entrant.engines.core.platform cimport lowest_bit
from entrant.engines.core.rng cimport scramble
from entrant.engines.gomoku.shapes cimport BLACK_STONE, EMPTY, REACH, SIDES, TABLES, THREATS, WALL

ctypedef uint16_t Move  # a cell

cdef enum Rule:
    FREESTYLE
    STANDARD
    RENJU
    CARO
    CARO_WITH_OVERLINES

cdef enum:
    BLACK = 0
    MIN_SIZE = 5
    MAX_SIZE = 32
    MAX_MOVES = 1024
    # Cells run row by row. Walls fill the spare columns, and MARGIN rows above and below.
    STRIDE = 40
    MARGIN = 6
    ROWS = 44
    CELLS = 1760
    NO_MOVE = 0
    LINE_WORDS = 62
    NEAR_ROWS = 9
    MAX_CHANGES = 41 * 1024
    ROLES = 3  # a player under an even rule; renju's black; renju's white

    # A tally holds six counts of cells, ten bits each, the greatest threat highest.
    THREES = 0
    THREE_THREES = 10
    FOURS = 20  # with the banned cells, which an enemy stone may turn into fours
    FOUR_THREES = 30
    WINNING_FOURS = 40
    FIVES = 50

cdef struct Geometry:
    int strides[4]
    uint16_t slots[<int>CELLS][4]  # a cell's place in each direction's chain of lines
    uint32_t neighbourhood[<int>NEAR_ROWS]  # two cells all round, and four along the lines
    uint64_t tally_units[<int>THREATS]
    uint16_t codes[<int>CELLS]  # random, for the threat keys

cdef Geometry GEOMETRY

cdef struct Cell:
    uint32_t shapes  # a nibble for each direction; white's in the upper half
    uint16_t patterns[2]

cdef struct Change:
    Move cell
    uint8_t old_threats[2]
    Cell old
    Cell new

# The state after a number of stones, and how the last one came.
cdef struct Step:
    uint64_t hash
    uint64_t tallies[2]
    uint64_t threat_keys[2]  # by colour: a hash of the cells that its tally counts
    uint64_t windows[4]  # the 21 cells round the stone, on each line
    int changes  # how many are logged up to here
    Move cell
    uint32_t old_near[<int>NEAR_ROWS]

cdef struct Position:
    int width
    int height
    int rule
    int mover
    int stones
    int kinds[2]  # of line, by colour
    const uint8_t* threat_tables[2]
    uint32_t reached  # which of the 11 cells round a stone it can affect, two bits apart
    uint64_t lines[4][<int>LINE_WORDS]  # contents, two bits each
    uint32_t vacant[<int>ROWS]
    uint32_t near[<int>ROWS]
    uint8_t contents[<int>CELLS]
    uint8_t threats[2][<int>CELLS]  # these and the cells are zero where there is no room
    Cell cells[<int>CELLS]
    Step steps[<int>MAX_MOVES + 1]
    Change log[<int>MAX_CHANGES]


cdef Position* new_position() except NULL
cdef void clear_position(Position* p, int width, int height, int rule) noexcept nogil
cdef void copy_position(Position* target, const Position* source) noexcept nogil


cdef inline Move cell_at(int x, int y) noexcept nogil:
    return (y + MARGIN) * STRIDE + x


cdef inline int column_of(Move cell) noexcept nogil:
    return cell % STRIDE


cdef inline int row_of(Move cell) noexcept nogil:
    return cell // STRIDE - MARGIN


cdef inline bint is_full(const Position* p) noexcept nogil:
    return p.stones == p.width * p.height


cdef inline int role_of(const Position* p, int colour) noexcept nogil:
    return 1 + colour if p.rule == RENJU else 0


cdef inline Move last_move(const Position* p, int back) noexcept nogil:
    """The stone placed ``back`` stones before the last, or NO_MOVE."""
    return p.steps[p.stones - back].cell if p.stones > back else <Move>NO_MOVE


cdef inline uint64_t stone_hash(Move cell, int content) noexcept nogil:
    return scramble(4 * cell + content)


cdef inline uint64_t position_hash(const Position* p) noexcept nogil:
    return p.steps[p.stones].hash ^ -<uint64_t>p.mover


cdef inline uint64_t hash_after(const Position* p, Move cell) noexcept nogil:
    return ~position_hash(p) ^ stone_hash(cell, BLACK_STONE + p.mover)


cdef inline uint64_t tally(const Position* p, int colour) noexcept nogil:
    return p.steps[p.stones].tallies[colour]


cdef inline int count_of(uint64_t tally, int kind) noexcept nogil:
    return tally >> kind & 1023


cdef inline int shape_at(const Position* p, Move cell, int colour, int direction) noexcept nogil:
    return p.cells[cell].shapes >> (16 * colour + 4 * direction) & 15


cdef inline uint64_t contents_from(const uint64_t* chain, int slot) noexcept nogil:
    """The contents of 29 slots of a direction's chain of lines, from this on (little-endian)."""
    cdef uint64_t contents
    memcpy(&contents, <const uint8_t*>chain + (slot >> 2), 8)
    return contents >> 2 * (slot & 3)


cdef inline uint64_t window(const Position* p, Move cell, int direction, int back) noexcept nogil:
    """The contents along a line, from ``back`` cells before this one."""
    return contents_from(p.lines[direction], GEOMETRY.slots[cell][direction] - back)


cdef inline uint32_t reached_empties(const Position* p, uint64_t line) noexcept nogil:
    """The cells that the middle one of 21 affects, each as the shift that puts it amid 11."""
    return ~(line | line >> 1) >> 2 * REACH & p.reached


cdef inline int line_index(uint64_t contents, int colour) noexcept nogil:
    """Where the tables describe the middle one of 11 cells."""
    return (
        TABLES.before[contents & 1023][colour] * SIDES + TABLES.after[contents >> 12 & 1023][colour]
    )


cdef inline void flip_slot(uint64_t* chain, int slot, int content) noexcept nogil:
    chain[slot >> 5] ^= <uint64_t>content << (2 * slot & 63)


cdef inline void flip_content(Position* p, Move cell, int direction, int content) noexcept nogil:
    flip_slot(p.lines[direction], GEOMETRY.slots[cell][direction], content)


cdef inline void set_shapes(Position* p, Move cell, uint32_t shapes, Change* change) noexcept nogil:
    change.cell = cell
    change.old = p.cells[cell]
    p.cells[cell].shapes = change.new.shapes = shapes


cdef inline uint64_t set_threat(
    Position* p, Change* change, Move cell, int colour, uint16_t shapes
) noexcept nogil:
    """Return what that adds to the colour's tally."""
    cdef uint16_t pattern = TABLES.patterns[shapes]
    cdef size_t threat = p.threat_tables[colour][pattern], old = p.threats[colour][cell]
    change.old_threats[colour] = <uint8_t>old
    p.cells[cell].patterns[colour] = change.new.patterns[colour] = pattern
    p.threats[colour][cell] = <uint8_t>threat
    return GEOMETRY.tally_units[threat] - GEOMETRY.tally_units[old]


cdef inline void set_threats(
    Position* p, Change* change, const Change* end, const Step* before, Step* after
) noexcept nogil:
    """Bring patterns, threats and tallies up to date with the logged cells' new shapes."""
    cdef uint64_t black = before.tallies[0], white = before.tallies[1]
    cdef uint64_t black_key = before.threat_keys[0], white_key = before.threat_keys[1]
    cdef uint64_t gain, code
    cdef Move cell
    while change < end:
        cell, code = change.cell, GEOMETRY.codes[change.cell]
        gain = set_threat(p, change, cell, 0, <uint16_t>change.new.shapes)
        black, black_key = black + gain, black_key + gain * code
        gain = set_threat(p, change, cell, 1, change.new.shapes >> 16)
        white, white_key = white + gain, white_key + gain * code
        change += 1
    after.tallies[0], after.tallies[1] = black, white
    after.threat_keys[0], after.threat_keys[1] = black_key, white_key


cdef inline void place(Position* p, Move cell, int content) noexcept nogil:
    """Put a stone, dead or alive, on an empty cell. The side to move stays."""
    cdef const Step* before = &p.steps[p.stones]
    cdef Step* step = &p.steps[p.stones + 1]
    cdef Change* change = p.log + before.changes
    cdef const uint8_t* black_shapes = <const uint8_t*>TABLES.shapes[p.kinds[0]]
    cdef const uint8_t* white_shapes = <const uint8_t*>TABLES.shapes[p.kinds[1]]
    cdef uint32_t* near = p.near + cell // STRIDE - NEAR_ROWS // 2
    cdef int x = column_of(cell)
    cdef uint64_t line
    cdef uint32_t empties, shapes
    cdef int i, direction, bit, stride
    cdef Move other
    p.contents[cell] = content
    p.vacant[cell // STRIDE] ^= 1U << x
    for i in range(NEAR_ROWS):
        step.old_near[i] = near[i]
        if content != WALL:
            near[i] |= <uint32_t>(<uint64_t>GEOMETRY.neighbourhood[i] << x >> NEAR_ROWS // 2)
    set_shapes(p, cell, 0, change)
    change += 1
    for direction in range(4):
        # The window is read first, since reading across a fresh write would have to wait for it.
        line = window(p, cell, direction, 2 * REACH) ^ <uint64_t>content << 4 * REACH
        step.windows[direction] = line
        flip_content(p, cell, direction, content)
        stride = GEOMETRY.strides[direction]
        empties = reached_empties(p, line)
        while empties:
            bit = lowest_bit(empties)
            empties &= empties - 1
            other = cell + ((bit >> 1) - REACH) * stride
            shapes = (
                black_shapes[line_index(line >> bit, 0)]
                | <uint32_t>white_shapes[line_index(line >> bit, 1)] << 16
            )
            shapes = p.cells[other].shapes & ~(0xF000FU << 4 * direction) | shapes << 4 * direction
            set_shapes(p, other, shapes, change)
            change += 1
    step.cell = cell
    step.hash = before.hash ^ stone_hash(cell, content)
    set_threats(p, p.log + before.changes, change, before, step)
    step.changes = change - p.log
    p.stones += 1


cdef inline void lift(Position* p) noexcept nogil:
    """Take back the last ``place``."""
    cdef const Step* step = &p.steps[p.stones]
    cdef const Change* change = p.log + p.steps[p.stones - 1].changes
    cdef const Change* end = p.log + step.changes
    cdef Move cell = step.cell
    cdef uint32_t* near = p.near + cell // STRIDE - NEAR_ROWS // 2
    cdef int i
    while change < end:
        p.cells[change.cell] = change.old
        p.threats[0][change.cell] = change.old_threats[0]
        p.threats[1][change.cell] = change.old_threats[1]
        change += 1
    for i in range(4):
        flip_content(p, cell, i, p.contents[cell])
    for i in range(NEAR_ROWS):
        near[i] = step.old_near[i]
    p.contents[cell] = EMPTY
    p.vacant[cell // STRIDE] ^= 1U << column_of(cell)
    p.stones -= 1


cdef inline void make_move(Position* p, Move cell) noexcept nogil:
    place(p, cell, BLACK_STONE + p.mover)
    p.mover ^= 1


cdef inline void unmake_move(Position* p) noexcept nogil:
    lift(p)
    p.mover ^= 1
