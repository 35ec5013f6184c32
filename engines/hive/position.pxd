# A Hive position, and making and unmaking moves on it.
#
# A piece is 16 * colour + slot, with slots in the order Q S1 S2 B1 B2 G1 G2 G3 A1 A2 A3 M L P, so
# that a set of pieces is one 32-bit mask. A move is 1024 * piece + destination; a throw is a move
# of the thrown piece.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from entrant.engines.core.rng cimport scramble
from entrant.engines.hive.grid cimport (
    CELLS,
    FULL_RING,
    GRID,
    NOWHERE,
    distance,
    neighbour,
    opposite,
)


ctypedef uint16_t Move

cdef enum Bug:
    QUEEN, SPIDER, BEETLE, GRASSHOPPER, ANT, MOSQUITO, LADYBUG, PILLBUG, BUGS

cdef enum:
    WHITE = 0
    BLACK = 1
    SLOTS = 14
    MOSQUITO_SLOT = 11
    LADYBUG_SLOT = 12
    PILLBUG_SLOT = 13
    NO_PIECE = 15
    PASS = NO_PIECE << 10
    NO_MOVE = PASS + 1
    MAX_MOVES = 1024  # a border has at most 60 cells: 8 bugs to place and 4 ants stay below this

cdef enum Outcome:  # one bit per surrounded queen
    UNDECIDED, BLACK_WINS, WHITE_WINS, BOTH_SURROUNDED

cdef struct Position:
    # Per cell: the ring of occupied neighbours, and 8 bits higher those of them topped by Black.
    uint16_t around[CELLS + 1]
    uint8_t top[CELLS + 1]  # NO_PIECE on an empty cell
    uint8_t height[CELLS + 1]
    uint16_t cell[32]  # per piece; NOWHERE while in hand
    uint8_t below[32]  # per piece in play; NO_PIECE on the ground
    uint32_t pieces  # all that this game type has
    uint32_t in_hand
    uint32_t on_top  # in play and not covered
    uint64_t layout  # hash of the stacks and the side to move; copies of a bug hash alike
    int ply
    int last  # the piece that the previous ply moved, placed or threw; NO_PIECE after a pass
    int holes  # enclosed empty regions, kept through the hive's Euler characteristic
    bint queen_first  # whether a side may open with its queen, which tournaments forbid

cdef struct Undo:
    uint16_t origin
    uint8_t last


cdef inline uint32_t bit(int piece) noexcept nogil:
    return <uint32_t>1 << piece


cdef inline uint32_t pieces_of(int colour) noexcept nogil:
    return <uint32_t>0x3FFF << (16 * colour)


cdef inline int colour_of(int piece) noexcept nogil:
    return piece >> 4


cdef inline int bug_of(int piece) noexcept nogil:
    return 0x76544433322110ULL >> (4 * (piece & 15)) & 7  # one hex digit per slot


cdef inline int queen_of(int colour) noexcept nogil:
    return 16 * colour


cdef inline Move move_of(int piece, int destination) noexcept nogil:
    return piece << 10 | destination


cdef inline int piece_of(Move move) noexcept nogil:
    return move >> 10


cdef inline int destination_of(Move move) noexcept nogil:
    return move & (CELLS - 1)


cdef inline int mover(const Position* p) noexcept nogil:
    return p.ply & 1


cdef inline int ring_at(const Position* p, int cell) noexcept nogil:
    return <uint8_t>p.around[cell]


cdef inline int colour_ring(const Position* p, int cell, int colour) noexcept nogil:
    """The neighbours of a cell whose top piece has this colour."""
    return (p.around[cell] >> 8) ^ (0 if colour else ring_at(p, cell))


cdef inline int queen_ring(const Position* p, int colour) noexcept nogil:
    return ring_at(p, p.cell[queen_of(colour)])


cdef inline Outcome outcome(const Position* p) noexcept nogil:
    return <Outcome>(
        (queen_ring(p, WHITE) == FULL_RING) | (queen_ring(p, BLACK) == FULL_RING) << 1
    )


cdef inline Outcome win_for(int colour) noexcept nogil:
    return BLACK_WINS if colour else WHITE_WINS


cdef inline bint beside_thrower(const Position* p, int cell) noexcept nogil:
    """Whether the mover has a pillbug, or a mosquito that might copy one, beside this cell."""
    cdef int first = queen_of(mover(p))
    return p.pieces & bit(PILLBUG_SLOT) and (
        distance(cell, p.cell[first + PILLBUG_SLOT]) == 1
        or distance(cell, p.cell[first + MOSQUITO_SLOT]) == 1
    )


cdef inline uint64_t position_hash(const Position* p) noexcept nogil:
    """The layout, with the last-moved piece whenever its rest can forbid a move.

    Leaving it out otherwise lets different move orders meet in the transposition table.
    """
    if p.last != NO_PIECE and (colour_of(p.last) == mover(p) or beside_thrower(p, p.cell[p.last])):
        return p.layout ^ scramble(1 << 20 | p.cell[p.last])
    return p.layout


cdef inline void clear_position(Position* p, uint32_t pieces) noexcept nogil:
    cdef int piece
    memset(p, 0, sizeof(Position))
    memset(p.top, NO_PIECE, sizeof(p.top))
    for piece in range(32):
        p.cell[piece] = NOWHERE
        p.below[piece] = NO_PIECE
    p.pieces = p.in_hand = pieces
    p.last = NO_PIECE
    p.holes = 1  # the empty plane; the first piece takes this to 0


cdef inline void flip_around(Position* p, int cell, int bits) noexcept nogil:
    """Tell the six neighbours that a cell's occupancy (1) or blackness (256) has changed."""
    cdef int direction
    for direction in range(6):
        p.around[neighbour(cell, direction)] ^= bits << opposite(direction)


cdef inline void toggle_piece(Position* p, int piece, int cell, int under) noexcept nogil:
    """The part of lifting and dropping that is its own inverse."""
    cdef int colour = colour_of(piece)
    flip_around(p, cell, (under == NO_PIECE) | (colour ^ colour_of(under)) << 8)
    p.on_top ^= bit(piece) | (bit(under) & p.pieces)
    p.layout ^= scramble(((p.height[cell] * 2 + colour) * BUGS + bug_of(piece)) * CELLS + cell)


cdef inline void drop(Position* p, int piece, int cell) noexcept nogil:
    cdef int under = p.top[cell]
    if under == NO_PIECE:
        p.holes += GRID.runs[ring_at(p, cell)] - 1
    p.below[piece] = under
    p.top[cell] = piece
    p.height[cell] += 1
    p.cell[piece] = cell
    toggle_piece(p, piece, cell, under)


cdef inline void lift(Position* p, int piece) noexcept nogil:
    cdef int cell = p.cell[piece]
    cdef int under = p.below[piece]
    toggle_piece(p, piece, cell, under)
    if under == NO_PIECE:
        p.holes -= GRID.runs[ring_at(p, cell)] - 1
    p.top[cell] = under
    p.height[cell] -= 1
    p.cell[piece] = NOWHERE


cdef inline Undo make_move(Position* p, Move move) noexcept nogil:
    cdef int piece = piece_of(move)
    cdef Undo undo
    undo.origin = p.cell[piece]
    undo.last = p.last
    if move != PASS:
        if undo.origin == NOWHERE:
            p.in_hand ^= bit(piece)
        else:
            lift(p, piece)
        drop(p, piece, destination_of(move))
    p.last = piece
    p.ply += 1
    p.layout = ~p.layout
    return undo


cdef inline void unmake_move(Position* p, Move move, Undo undo) noexcept nogil:
    cdef int piece = piece_of(move)
    if move != PASS:
        lift(p, piece)
        if undo.origin == NOWHERE:
            p.in_hand ^= bit(piece)
        else:
            drop(p, piece, undo.origin)
    p.last = undo.last
    p.ply -= 1
    p.layout = ~p.layout
