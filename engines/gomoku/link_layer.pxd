# Keeps each cell's sums of links up to date as stones come and go. nnue.pyx compiles it in.
#
# Every stone gets its own copy of the board's sums, so taking a stone back costs next to nothing.
# The copies form a ring, and a search that goes back past the oldest starts from the empty board.

from libc.stdint cimport int8_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from entrant.engines.core.kernels cimport LINK_WIDTH, Kernels, SentLine, Trade
from entrant.engines.core.platform cimport lowest_bit64
from entrant.engines.gomoku.links cimport KEY_ROWS, KEYS, LINES_BIT, source_of, steps_of
from entrant.engines.gomoku.position cimport (
    CELLS,
    GEOMETRY,
    LINE_WORDS,
    MAX_MOVES,
    MAX_SIZE,
    Change,
    Move,
    Position,
    cell_at,
    contents_from,
    flip_slot,
)
from entrant.engines.gomoku.shapes cimport REACH


cdef enum:
    RING_BYTES = 1 << 20
    # A line adds zeros where it has no step, and may do so up to four rows off the board.
    RING_MARGIN = 5 * MAX_SIZE * LINK_WIDTH
    KEY_BYTES = (1 + KEY_ROWS) * LINK_WIDTH  # a row of zeros, then the steps', then the cell's own
    OWN_ROW = KEY_BYTES - LINK_WIDTH
    CHANGED = 48  # cells, by one stone: at most 41, in words of eight
    BOTH = 0x10001  # the lowest bit of each half of a source

cdef struct LinkBoards:
    const int8_t* rows  # KEY_BYTES for each key of black's, and then for each of white's
    int8_t* ring
    int8_t* sums  # the present board's
    int cells  # of a board, rounded up for ``pool_links``
    int boards  # in the ring
    int oldest  # the fewest stones whose board is still there
    int strides[4]
    uint16_t offsets[<int>CELLS]  # of the cells' sums in a board
    uint8_t directions[2 * <int>CELLS]  # by the difference of two cells: a bit for their line
    uint64_t lines[4][<int>LINE_WORDS]  # as in a position, but with only the stones added here
    Move stones[<int>MAX_MOVES]
    uint8_t contents[<int>MAX_MOVES]


cdef inline int8_t* board_at(const LinkBoards* links, int stones) noexcept nogil:
    return links.ring + stones % links.boards * links.cells * LINK_WIDTH


cdef inline void flip_stone(LinkBoards* links, Move cell, int content) noexcept nogil:
    cdef int direction
    for direction in range(4):
        flip_slot(links.lines[direction], GEOMETRY.slots[cell][direction], content)


cdef inline void take_back_links(LinkBoards* links, int stones, int kept) noexcept nogil:
    """Go back from ``stones`` to ``kept``, which is 0 or at least ``oldest``."""
    cdef int i
    for i in range(kept, stones):
        flip_stone(links, links.stones[i], links.contents[i])
    links.sums = board_at(links, kept)
    if kept == 0:
        links.oldest = 0
        memset(links.sums, 0, links.cells * LINK_WIDTH)


cdef inline void start_links(LinkBoards* links, const Position* p) noexcept nogil:
    """Reset for another size of board."""
    cdef int x, y, i, distance
    for y in range(p.height):
        for x in range(p.width):
            links.offsets[cell_at(x, y)] = (y * p.width + x) * LINK_WIDTH
    links.strides[:] = [1, p.width, p.width + 1, p.width - 1]
    for i in range(4):
        links.strides[i] *= LINK_WIDTH
        for distance in range(-REACH, REACH + 1):
            links.directions[CELLS + distance * GEOMETRY.strides[i]] = 1 << i
    memcpy(links.lines, p.lines, sizeof(links.lines))
    for i in range(1, p.stones + 1):
        flip_stone(links, p.steps[i].cell, p.contents[p.steps[i].cell])
    links.cells = (p.width * p.height + 15) // 16 * 16
    links.boards = RING_BYTES // (links.cells * LINK_WIDTH)
    take_back_links(links, 0, 0)


cdef inline uint8_t lines_among(uint32_t source, uint32_t lines) noexcept nogil:
    """Return which of a cell's ``lines`` send, and close the gap between the colours' bits."""
    lines &= source >> LINES_BIT
    return <uint8_t>(lines | lines >> 12)


cdef inline void find_own_rows(uint32_t source, uint32_t* offsets) noexcept nogil:
    offsets[0] = source % KEYS * KEY_BYTES + OWN_ROW
    offsets[1] = (KEYS + (source >> 16) % KEYS) * KEY_BYTES + OWN_ROW


cdef inline SentLine* list_lines(
    const LinkBoards* links,
    const Position* p,
    const Change* changes,
    int count,
    const uint8_t* differing,
    const Trade* trades,
    bint gained,
    SentLine* line,
) noexcept nogil:
    """List the ``differing`` lines, with the steps that they have now. Return the list's end.

    The ``trades`` give each cell's keys: those that it has ``gained``, or else those that it lost.
    """
    cdef uint64_t bits, contents
    cdef int word, bit, index, colour, direction
    cdef Move cell
    for word in range((count + 7) // 8):
        memcpy(&bits, differing + 8 * word, 8)
        while bits:
            bit = lowest_bit64(bits)
            bits &= bits - 1
            index, colour, direction = 8 * word + (bit >> 3), bit >> 2 & 1, bit & 3
            cell = changes[index].cell
            contents = contents_from(
                links.lines[direction], GEOMETRY.slots[cell][direction] - REACH
            )
            line.sums = links.offsets[cell]
            line.rows = trades[index].gained[colour] if gained else trades[index].lost[colour]
            line.rows -= OWN_ROW
            line.steps, line.stride = steps_of(p, contents, colour), links.strides[direction]
            line += 1
    return line


cdef inline void add_links(
    LinkBoards* links, const Kernels* kernels, const Position* p, int stones
) noexcept nogil:
    """Go from the sums of the position's first ``stones`` to those of one more."""
    cdef const Change* changes = p.log + p.steps[stones].changes
    cdef int count = p.steps[stones + 1].changes - p.steps[stones].changes
    cdef Move stone = p.steps[stones + 1].cell
    cdef const uint8_t* directions = links.directions + (CELLS - stone)
    cdef int8_t* sums = board_at(links, stones + 1)
    cdef Trade trades[<int>CHANGED]
    cdef SentLine lines[16 * <int>CHANGED]
    cdef uint8_t lost[<int>CHANGED]  # a bit for each line of a cell; white's are the upper four
    cdef uint8_t gained[<int>CHANGED]
    cdef uint32_t old, new, rekeyed, differing
    cdef SentLine* middle
    cdef SentLine* end
    cdef int i
    memset(lost, 0, CHANGED)
    memset(gained, 0, CHANGED)
    for i in range(count):
        old, new = source_of(changes[i].old.shapes), source_of(changes[i].new.shapes)
        rekeyed = (((old ^ new) & BOTH * (KEYS - 1)) + BOTH * (KEYS - 1)) // KEYS & BOTH
        differing = 15 * rekeyed | <uint32_t>BOTH * directions[changes[i].cell]
        lost[i] = lines_among(old, differing)
        gained[i] = lines_among(new, differing)
        trades[i].sums = links.offsets[changes[i].cell]
        find_own_rows(old, trades[i].lost)
        find_own_rows(new, trades[i].gained)
    memcpy(sums, links.sums, links.cells * LINK_WIDTH)
    links.sums, links.oldest = sums, max(links.oldest, stones + 2 - links.boards)
    middle = list_lines(links, p, changes, count, lost, trades, False, lines)
    links.stones[stones], links.contents[stones] = stone, p.contents[stone]
    flip_stone(links, stone, p.contents[stone])
    end = list_lines(links, p, changes, count, gained, trades, True, middle)
    kernels.relink(sums, links.rows, trades, count, lines, middle - lines, end - lines)
