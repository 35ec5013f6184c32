"""The rules of placement and movement: the one generator behind play, search and perft.

Each ``add_`` function writes moves at ``out`` and returns the place after the last one.
"""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

from entrant.engines.core.platform cimport lowest_bit
from entrant.engines.hive.grid cimport (
    CELLS,
    FULL_RING,
    GRID,
    JUNCTION,
    neighbour,
    offset,
    opposite,
    shifted,
)
from entrant.engines.hive.pins cimport is_pinned, pinned_pieces
from entrant.engines.hive.position cimport (
    ANT,
    BEETLE,
    GRASSHOPPER,
    LADYBUG,
    MAX_MOVES,
    MOSQUITO,
    MOSQUITO_SLOT,
    NO_PIECE,
    PASS,
    PILLBUG,
    PILLBUG_SLOT,
    QUEEN,
    SPIDER,
    Move,
    Position,
    beside_thrower,
    bit,
    bug_of,
    colour_of,
    colour_ring,
    destination_of,
    flip_around,
    move_of,
    mover,
    piece_of,
    pieces_of,
    queen_of,
    ring_at,
)

cdef enum:
    SECOND_AND_THIRD_COPIES = 0b11011010100  # slots S2 B2 G2 G3 A2 A3
    THIRD_COPIES = 0b10010000000  # slots G3 A3
    QUEEN_DUE_PLY = 6  # White's fourth turn
    MAX_BORDER = 64

cdef struct CellSet:
    uint32_t words[CELLS >> 5]


cdef inline bint add_cell(CellSet* cells, int cell) noexcept nogil:
    """Return whether the cell was new."""
    cdef bint new = not cells.words[cell >> 5] >> (cell & 31) & 1
    cells.words[cell >> 5] |= bit(cell & 31)
    return new


cdef Move* without_repeats(Move* first, Move* end) noexcept nogil:
    """Compact one piece's moves so that each destination stays once."""
    cdef CellSet seen
    cdef Move* out = first
    memset(&seen, 0, sizeof(seen))
    while first < end:
        out[0] = first[0]
        out += add_cell(&seen, destination_of(first[0]))
        first += 1
    return out


cdef inline Move* add_steps(int piece, int origin, int directions, Move* out) noexcept nogil:
    while directions:
        out[0] = move_of(piece, neighbour(origin, lowest_bit(directions)))
        out += 1
        directions &= directions - 1
    return out


cdef inline int ungated(const Position* p, int cell, int level) noexcept nogil:
    """Directions in which a piece standing on ``level`` pieces at ``cell`` may climb or descend.

    A step is barred when both flanking stacks are taller than both of its ends.
    """
    cdef uint8_t heights[8]  # the six neighbours, with the last and first repeated at the ends
    cdef int direction
    cdef int directions = 0
    for direction in range(6):
        heights[direction + 1] = p.height[neighbour(cell, direction)]
    heights[0] = heights[6]
    heights[7] = heights[1]
    for direction in range(6):
        directions |= (
            min(heights[direction], heights[direction + 2]) <= max(level, heights[direction + 1])
        ) << direction
    return directions


cdef inline Move* add_beetle(const Position* p, int piece, Move* out) noexcept nogil:
    cdef int origin = p.cell[piece]
    cdef int ring = ring_at(p, origin)
    cdef int level = p.height[origin] - 1
    cdef int directions = ungated(p, origin, level)
    if level == 0:
        directions &= ring | GRID.slides[ring]
    return add_steps(piece, origin, directions, out)


cdef inline Move* add_grasshopper(const Position* p, int piece, Move* out) noexcept nogil:
    cdef int origin = p.cell[piece]
    cdef int ring = ring_at(p, origin)
    cdef int step, cell
    while ring:
        step = offset(lowest_bit(ring))
        ring &= ring - 1
        cell = shifted(origin, 2 * step)
        while p.height[cell]:
            cell = shifted(cell, step)
        out[0] = move_of(piece, cell)
        out += 1
    return out


cdef Move* add_ladybug(Position* p, int piece, Move* out) noexcept nogil:
    cdef int origin = p.cell[piece]
    cdef int ups = ring_at(p, origin) & ungated(p, origin, 0)
    cdef Move* first = out
    cdef CellSet crossed
    cdef int up, across, overs
    memset(&crossed, 0, sizeof(crossed))
    add_cell(&crossed, origin)
    # The origin still counts as occupied, which keeps the ladybug from landing on it. A stack of
    # one never forms a gate for a piece on top of the hive, so the gates are unaffected.
    while ups:
        up = neighbour(origin, lowest_bit(ups))
        ups &= ups - 1
        overs = ring_at(p, up) & ungated(p, up, p.height[up])
        while overs:
            across = neighbour(up, lowest_bit(overs))
            overs &= overs - 1
            if add_cell(&crossed, across):
                out = add_steps(
                    piece, across, ~ring_at(p, across) & ungated(p, across, p.height[across]), out
                )
    return without_repeats(first, out)


cdef Move* add_spider(const Position* p, int piece, Move* out) noexcept nogil:
    """The neighbours' rings must not show the spider."""
    cdef int origin = p.cell[piece]
    cdef int firsts = GRID.slides[ring_at(p, origin)]
    cdef Move* start = out
    cdef int seconds, thirds, one, two, three, direction
    while firsts:
        direction = lowest_bit(firsts)
        firsts &= firsts - 1
        one = neighbour(origin, direction)
        seconds = GRID.slides[ring_at(p, one)] & ~(1 << opposite(direction))
        while seconds:
            direction = lowest_bit(seconds)
            seconds &= seconds - 1
            two = neighbour(one, direction)
            thirds = GRID.slides[ring_at(p, two)] & ~(1 << opposite(direction))
            while thirds:
                three = neighbour(two, lowest_bit(thirds))
                thirds &= thirds - 1
                out[0] = move_of(piece, three)
                out += three != origin
    if out - start == 2:
        return out - (start[0] == start[1])
    return without_repeats(start, out)


cdef Move* add_ant_by_flood(const Position* p, int piece, Move* out) noexcept nogil:
    cdef Move* pending = out
    cdef int cell = p.cell[piece]
    cdef CellSet seen
    cdef int directions, onward
    memset(&seen, 0, sizeof(seen))
    add_cell(&seen, cell)
    while True:
        directions = GRID.slides[ring_at(p, cell)]
        while directions:
            onward = neighbour(cell, lowest_bit(directions))
            directions &= directions - 1
            out[0] = move_of(piece, onward)
            out += add_cell(&seen, onward)
        if pending == out:
            return out
        cell = destination_of(pending[0])
        pending += 1


cdef inline Move* add_ant(const Position* p, int piece, Move* out) noexcept nogil:
    """The neighbours' rings must not show the ant.

    A cell has two slides or none, unless it lies between two opposite pieces. So the ant's cells
    usually form one loop, which needs no record of where it has been. Each step waits on two
    loads, so the loop is walked from both ends at once.
    """
    cdef int left = p.cell[piece]
    cdef int right = left
    cdef Move* first = out
    cdef int left_step, right_step
    while True:
        left_step = GRID.wall_step[0][ring_at(p, left)]
        right_step = GRID.wall_step[1][ring_at(p, right)]
        if left_step == JUNCTION or right_step == JUNCTION:
            return add_ant_by_flood(p, piece, first)
        if left == right and out != first:
            return out - 1  # the two ends have listed the same cell
        left = shifted(left, left_step)
        if left == right:
            return out
        right = shifted(right, right_step)
        out[0] = move_of(piece, left)
        out[1] = move_of(piece, right)
        out += 2


cdef inline Move* add_moves_as(Position* p, int piece, int bug, Move* out) noexcept nogil:
    cdef int origin = p.cell[piece]
    if bug == ANT or bug == SPIDER:
        flip_around(p, origin, 1)
        out = add_ant(p, piece, out) if bug == ANT else add_spider(p, piece, out)
        flip_around(p, origin, 1)
        return out
    if bug == BEETLE:
        return add_beetle(p, piece, out)
    if bug == GRASSHOPPER:
        return add_grasshopper(p, piece, out)
    if bug == LADYBUG:
        return add_ladybug(p, piece, out)
    return add_steps(piece, origin, GRID.slides[ring_at(p, origin)], out)


cdef Move* add_mosquito(Position* p, int piece, Move* out) noexcept nogil:
    cdef Move* first = out
    cdef int bugs, rest
    if p.below[piece] != NO_PIECE:
        return add_beetle(p, piece, out)
    bugs = copied_bugs(p, p.cell[piece])
    if bugs & (1 << ANT):  # an ant reaches whatever these do
        bugs &= ~(1 << QUEEN | 1 << SPIDER | 1 << PILLBUG)
    rest = bugs
    while rest:
        out = add_moves_as(p, piece, lowest_bit(rest), out)
        rest &= rest - 1
    return without_repeats(first, out) if bugs & (bugs - 1) else out


cdef Move* add_throws(
    const Position* p, int thrower, uint32_t liftable, Move* moves, Move* out
) noexcept nogil:
    """``moves`` is the start of the list so far, to which a throw must add something new."""
    cdef int centre = p.cell[thrower]
    cdef int ring = ring_at(p, centre)
    cdef int clear = ungated(p, centre, 1)
    cdef int sources = ring & clear
    cdef int piece, targets, known, i
    cdef Move move
    while sources:
        piece = p.top[neighbour(centre, lowest_bit(sources))]
        sources &= sources - 1
        if not liftable & bit(piece) or p.below[piece] != NO_PIECE:
            continue
        targets = ~ring & clear
        while targets:
            move = move_of(piece, neighbour(centre, lowest_bit(targets)))
            targets &= targets - 1
            known = 0
            for i in range(out - moves):
                known |= moves[i] == move
            out[0] = move
            out += not known
    return out


cdef inline Move* add_own_moves(Position* p, int piece, Move* out) noexcept nogil:
    if bug_of(piece) == MOSQUITO:
        return add_mosquito(p, piece, out)
    return add_moves_as(p, piece, bug_of(piece), out)


cdef inline Move* add_all_throws(
    const Position* p, uint32_t liftable, Move* moves, Move* out
) noexcept nogil:
    cdef uint32_t awake = p.on_top & ~bit(p.last)
    cdef int pillbug = queen_of(mover(p)) + PILLBUG_SLOT
    cdef int mosquito = queen_of(mover(p)) + MOSQUITO_SLOT
    if awake & bit(pillbug):
        out = add_throws(p, pillbug, liftable, moves, out)
    if (
        awake & bit(mosquito)
        and p.below[mosquito] == NO_PIECE
        and copied_bugs(p, p.cell[mosquito]) & (1 << PILLBUG)
    ):
        out = add_throws(p, mosquito, liftable, moves, out)
    return out


cdef inline Move* add_movements(Position* p, Move* out) noexcept nogil:
    cdef uint32_t liftable = p.on_top & ~bit(p.last) & ~pinned_pieces(p)
    cdef uint32_t rest = liftable & pieces_of(mover(p))
    cdef Move* first = out
    while rest:
        out = add_own_moves(p, lowest_bit(rest), out)
        rest &= rest - 1
    return add_all_throws(p, liftable, first, out)


cdef inline uint32_t placeable_pieces(const Position* p) noexcept nogil:
    cdef int first = queen_of(mover(p))
    cdef uint32_t hand = p.in_hand >> first & 0xFFFF
    # Copies enter in number order, so only the lowest one in hand is offered.
    hand &= ~(hand << 1 & SECOND_AND_THIRD_COPIES | hand << 2 & THIRD_COPIES)
    if p.ply < 2 and not p.queen_first:
        hand &= ~bit(QUEEN)
    elif p.ply >= QUEEN_DUE_PLY and hand & bit(QUEEN):
        hand = bit(QUEEN)
    return hand << first


cdef inline Move* add_placements(const Position* p, Move* out) noexcept nogil:
    cdef uint32_t hand = placeable_pieces(p)
    cdef Move cells[MAX_BORDER]
    cdef int count, i
    cdef Move piece_bits
    if p.ply == 0:
        cells[0] = 0
        count = 1
    elif p.ply == 1:
        count = add_steps(0, 0, FULL_RING, cells) - cells
    else:
        count = placement_cells(p, mover(p), cells, MAX_BORDER) if hand else 0
    while hand:
        piece_bits = move_of(lowest_bit(hand), 0)
        hand &= hand - 1
        for i in range(count):
            out[i] = piece_bits | cells[i]
        out += count
    return out


cdef int generate(Position* p, Move* moves) noexcept nogil:
    cdef Move* out = moves
    if not p.in_hand & bit(queen_of(mover(p))):
        out = add_movements(p, out)
    out = add_placements(p, out)
    if out == moves:
        moves[0] = PASS
        return 1
    return out - moves


cdef bint is_legal(Position* p, Move move) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef Move* out = moves
    cdef int piece = piece_of(move)
    cdef int cell = destination_of(move)
    cdef int colour = mover(p)
    cdef int i, found = 0
    if p.ply < 2 or move == PASS:
        out += generate(p, moves)
    elif p.in_hand & bit(piece):
        return (
            placeable_pieces(p) & bit(piece) != 0
            and p.height[cell] == 0
            and ring_at(p, cell) != 0
            and colour_ring(p, cell, colour ^ 1) == 0
        )
    elif (
        p.on_top & ~bit(p.last) & bit(piece)
        and not p.in_hand & bit(queen_of(colour))
        and not is_pinned(p, piece)
    ):
        if colour_of(piece) == colour:
            out = add_own_moves(p, piece, out)
        if beside_thrower(p, cell):
            out = add_all_throws(p, bit(piece), out, out)
    for i in range(out - moves):
        found |= moves[i] == move
    return found
