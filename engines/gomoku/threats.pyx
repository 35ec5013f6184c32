"""Threat-driven move generation."""

from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from entrant.engines.core.platform cimport lowest_bit, lowest_bit64
from entrant.engines.gomoku.position cimport (
    GEOMETRY,
    MARGIN,
    MAX_MOVES,
    STRIDE,
    line_index,
    shape_at,
    window,
)
from entrant.engines.gomoku.renju cimport is_forbidden, may_be_double_three
from entrant.engines.gomoku.shapes cimport (
    BANNED,
    CLOSED_FOUR,
    CLOSED_THREE,
    FIVE,
    FOUR,
    FOUR_THREE,
    OPEN_THREE,
    REACH,
    TABLES,
    THREE_THREE,
    WINNING_FOUR,
    WINNING_RUN,
)

cdef enum:
    MAX_DEFENCES = 80


cdef int cells_with(const Position* p, int colour, int least, Move* cells) noexcept nogil:
    """List the cells with at least this threat, testing eight at a time (little-endian)."""
    cdef uint64_t lift = (128 - least) * 0x0101010101010101ULL
    cdef uint64_t eight
    cdef int count = 0
    cdef int row, first
    for row in range(MARGIN, MARGIN + p.height):
        for first in range(row * STRIDE, row * STRIDE + p.width, 8):
            memcpy(&eight, &p.threats[colour][first], 8)
            eight = (eight + lift) & 0x8080808080808080ULL
            while eight:
                cells[count] = first + (lowest_bit64(eight) >> 3)
                count += 1
                eight &= eight - 1
    return count


cdef int open_cells(const Position* p, bint everywhere, Move* cells) noexcept nogil:
    """List the empty cells near a stone, or all of them."""
    cdef uint32_t columns
    cdef int count = 0
    cdef int row
    for row in range(MARGIN, MARGIN + p.height):
        columns = p.vacant[row] if everywhere else p.vacant[row] & p.near[row]
        while columns:
            cells[count] = row * STRIDE + lowest_bit(columns)
            count += 1
            columns &= columns - 1
    return count


cdef int allowed_only(Position* p, Move* moves, int count) noexcept nogil:
    """Drop the mover's forbidden points from a list."""
    cdef int kept = 0
    cdef int i
    for i in range(count):
        if not is_forbidden(p, moves[i], p.mover):
            moves[kept] = moves[i]
            kept += 1
    return kept


cdef Move winning_move(Position* p) noexcept nogil:
    """The move behind a winning ``quick_win_check``, or NO_MOVE."""
    cdef Move cells[<int>MAX_MOVES]
    cdef uint64_t own = tally(p, p.mover)
    cdef int threat, i
    if own >> FIVES:
        threat = FIVE
    elif faces_five(p):
        return NO_MOVE
    elif own >> WINNING_FOURS:
        threat = WINNING_FOUR
    elif is_bound(p, p.mover) or quick_win_check(p) <= 0:
        return NO_MOVE
    else:
        threat = FOUR_THREE if own >> FOUR_THREES else THREE_THREE
    for i in range(cells_with(p, p.mover, threat, cells)):
        if p.threats[p.mover][cells[i]] == threat and not is_forbidden(p, cells[i], p.mover):
            return cells[i]
    return NO_MOVE


cdef int spoilers_of(const Position* p, Move cell, int least, Move* cells) noexcept nogil:
    """List the enemy's ``cell``, and where to spoil each of its shapes from ``least`` up."""
    cdef int enemy = p.mover ^ 1
    cdef const uint16_t* table = <const uint16_t*>TABLES.spoilers[p.kinds[enemy]]
    cdef int count = 1
    cdef int direction, bit
    cdef uint32_t spoilers
    cells[0] = cell
    for direction in range(4):
        if shape_at(p, cell, enemy, direction) >= least:
            spoilers = table[line_index(window(p, cell, direction, REACH), enemy)]
            while spoilers:
                bit = lowest_bit(spoilers)
                spoilers &= spoilers - 1
                cells[count] = cell + GEOMETRY.strides[direction] * (
                    -1 - bit if bit < REACH else bit - REACH + 1
                )
                count += 1
    return count


cdef int four_three_defences(const Position* p, Move cell, Move* cells) noexcept nogil:
    """Spoil the four or the three, or arrange that blocking the four will make a four of ours."""
    cdef int count, direction, distance
    cdef Move block, other
    spoilers_of(p, cell, CLOSED_FOUR, cells)
    block = cells[1]
    if p.threats[p.mover][block] >= BANNED:
        return UNFORCED
    count = spoilers_of(p, cell, OPEN_THREE, cells)
    for direction in range(4):
        for distance in range(-4, 5):
            other = block + distance * GEOMETRY.strides[direction]
            if (
                shape_at(p, other, p.mover, direction) >= CLOSED_THREE
                and index_of(cells, count, other) == count
            ):
                cells[count] = other
                count += 1
    return count


cdef int defences(Position* p, Move cell, Move* cells) noexcept nogil:
    """The moves, other than fours, that may meet the enemy's threat on one cell."""
    cdef int threat = p.threats[p.mover ^ 1][cell]
    if threat == FIVE:
        cells[0] = cell
        return 1 if p.rule < CARO else spoilers_of(p, cell, WINNING_RUN, cells)
    if is_bound(p, p.mover ^ 1) and (threat != WINNING_FOUR or may_be_double_three(p, cell)):
        return UNFORCED  # a stone elsewhere might make the follow-up forbidden
    if threat == WINNING_FOUR:
        return spoilers_of(p, cell, CLOSED_FOUR, cells)
    return UNFORCED if p.rule >= CARO else four_three_defences(p, cell, cells)


cdef int forced_replies(Position* p, Move* moves) noexcept nogil:
    """List the moves that may stop a five, a winning four or a four-three; else give UNFORCED."""
    cdef Move sources[<int>MAX_MOVES]
    cdef Move cells[<int>MAX_DEFENCES]
    cdef uint64_t enemy = tally(p, p.mover ^ 1)
    cdef int count = UNFORCED
    cdef int least, i, j, found, kept
    if not enemy >> FOUR_THREES:
        return UNFORCED
    least = FIVE if enemy >> FIVES else WINNING_FOUR if enemy >> WINNING_FOURS else FOUR_THREE
    for i in range(cells_with(p, p.mover ^ 1, least, sources)):
        found = defences(p, sources[i], cells)
        if found == UNFORCED:
            continue
        if count == UNFORCED:
            count = found
            memcpy(moves, cells, found * sizeof(Move))
            continue
        kept = 0
        for j in range(count):
            moves[kept] = moves[j]
            kept += index_of(cells, found, moves[j]) < found
        count = kept
    if count != UNFORCED and least != FIVE and tally(p, p.mover) >> FOURS:
        kept = count
        for i in range(cells_with(p, p.mover, FOUR, sources)):
            if index_of(moves, kept, sources[i]) == kept:
                moves[count] = sources[i]
                count += 1
    return count
