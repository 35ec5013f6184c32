"""Numbers the net's rows, and lists a position's cells from nothing, for training and ONNX."""

from libc.stdint cimport int64_t, uint8_t, uint16_t
from libc.stdlib cimport free
from libc.string cimport memset

from entrant.engines.gomoku.board cimport Board
from entrant.engines.gomoku.position cimport (
    CARO_WITH_OVERLINES,
    CELLS,
    MAX_MOVES,
    MAX_SIZE,
    MIN_SIZE,
    NO_MOVE,
    cell_at,
    clear_position,
    make_move,
    new_position,
    unmake_move,
)
from entrant.engines.gomoku.recent cimport DISTANCES, Recent, recent_moves, reply_entry
from entrant.engines.gomoku.shapes cimport BLACK_STONE, EMPTY, FOUL, SHAPES, WALL, WINNING_RUN
from entrant.engines.gomoku.threats cimport UNFORCED, allowed_only, forced_replies, open_cells

from entrant.base.errors import InputError

cdef enum:
    RECORD = 16
    FIVE_KIND = 0
    FOUL_KIND = 1

RECORD_LENGTH = RECORD
ROW_COUNT = CELL_ROWS
SEAT_COUNT = SEATS
REPLY_SHAPE = (2, DISTANCES, DISTANCES)
PATTERN_SHAPE = (2, ROLES, PATTERN_KINDS)


def line_arms():
    """For each row of a line, its arms from the cell outward: 0 empty, 1 own, 2 the enemy's."""
    powers = 1, 3, 9, 27, 81
    arms = [
        [code // power % 3 for power in powers[:length]]
        for length in range(ARM_CELLS + 1)
        for code in range(powers[length])
    ]
    return [(arms[high], arms[low]) for high in range(ARMS) for low in range(high + 1)]


def pattern_kinds():
    return [INDICES.kinds[pattern] for pattern in range(<int>PATTERNS)]


def move_code(point):
    """A move as ``replay_inputs`` takes it; none is 0."""
    return cell_at(point[0], point[1])


def inputs_of(Board board not None):
    """The mover's seat and the waiter's; and by point, the record of each cell that matters."""
    cdef Position* p = board.position
    cdef uint16_t records[<int>MAX_MOVES][RECORD]
    cdef Move cells[<int>MAX_MOVES]
    cdef int count = list_cells(p, NO_MOVE, <Record*>records, cells)
    seats = [seat_of(p, p.mover), seat_of(p, p.mover ^ 1)]
    points = {cell_at(x, y): (x, y) for x in range(p.width) for y in range(p.height)}
    return seats, {points[cells[i]]: records[i] for i in range(count)}


def replay_inputs(
    const uint16_t[::1] moves not None,
    const uint16_t[:, ::1] facts not None,
    const int64_t[::1] picks not None,
    uint16_t[:, ::1] records not None,
    uint16_t[:, ::1] headers not None,
):
    """List the cells of the positions before the moves ``picks``. Other threads run meanwhile.

    A move's ``facts`` are its ply, the rule, the board's side and the chosen move. A header is
    the two seats and how many records the position has. ``records`` has room for whole boards.
    """
    cdef Position* p
    cdef Move cells[<int>MAX_MOVES]
    cdef const uint16_t* fact
    cdef Py_ssize_t i, pick, used = 0, room = len(records), count = len(picks)
    cdef bint sound = True
    if (len(facts), facts.shape[1], len(headers), headers.shape[1], records.shape[1]) != (
        len(moves), 4, count, 3, RECORD
    ):
        raise ValueError("the arrays do not fit")
    p = new_position()
    p.width = 0
    with nogil:
        for i in range(count):
            pick = picks[i]
            sound = 0 <= pick < moves.shape[0] and facts[pick, 0] <= pick
            if sound:
                fact = &facts[pick, 0]
                sound = used + <Py_ssize_t>fact[2] * fact[2] <= room and replay(
                    p, &moves[pick - fact[0]], fact[0], fact[1], fact[2]
                )
            if not sound:
                break
            headers[i, 0], headers[i, 1] = seat_of(p, p.mover), seat_of(p, p.mover ^ 1)
            headers[i, 2] = list_cells(p, fact[3], <Record*>&records[used, 0], cells)
            used += headers[i, 2]
    free(p)
    if not sound:
        raise InputError("a game has a rule, a size or a move that cannot be")
    return used


cdef bint replay(Position* p, const Move* moves, int plies, int rule, int side) noexcept nogil:
    cdef int i
    if not MIN_SIZE <= side <= MAX_SIZE or rule > CARO_WITH_OVERLINES:
        return False
    if p.width != side or p.rule != rule:
        clear_position(p, side, side, rule)
    while p.stones:
        unmake_move(p)
    for i in range(plies):
        if moves[i] >= CELLS or p.contents[moves[i]] != EMPTY:
            return False
        make_move(p, moves[i])
    return True


cdef int list_cells(Position* p, Move chosen, Record* record, Move* cells) noexcept nogil:
    cdef Recent recent = recent_moves(p)
    cdef uint8_t reached[<int>CELLS]
    cdef uint8_t worth[<int>CELLS]
    cdef int i, listed = 0, count = forced_replies(p, cells)
    cdef Move cell
    memset(reached, 0, sizeof(reached))
    memset(worth, 0, sizeof(worth))
    if count == UNFORCED:
        count = open_cells(p, False, cells)
    for i in range(allowed_only(p, cells, count)):
        worth[cells[i]] = CHOSEN if cells[i] == chosen else CANDIDATE
    for i in range(p.steps[p.stones].changes):
        reached[p.log[i].cell] = True
    for i in range(open_cells(p, True, cells)):
        cell = cells[i]
        if reached[cell] or worth[cell]:
            select_rows(p, cell, record.rows[p.mover], record.rows[p.mover ^ 1])
            record.replies[0] = reply_entry(&recent, 0, cell)
            record.replies[1] = reply_entry(&recent, 1, cell)
            record.reached, record.standing = reached[cell], worth[cell]
            cells[listed] = cell
            listed += 1
            record += 1
    return listed


cdef void select_bare_lines(
    const Position* p, int x, int y, uint16_t* black, uint16_t* white
) noexcept nogil:
    cdef int right = p.width - 1 - x, below = p.height - 1 - y
    black[0] = white[0] = row_of_arms(bare_arm(x), bare_arm(right))
    black[1] = white[1] = row_of_arms(bare_arm(y), bare_arm(below))
    black[2] = white[2] = row_of_arms(bare_arm(min(x, y)), bare_arm(min(right, below)))
    black[3] = white[3] = row_of_arms(bare_arm(min(right, y)), bare_arm(min(x, below)))


cdef inline int bare_arm(int room) noexcept nogil:
    return INDICES.after[WALL << 2 * min(room, ARM_CELLS) & 255][0]


cdef int read_arm(int contents, bint backward, int own) noexcept nogil:
    """The shorter arms come first, and those of one length count in threes."""
    cdef int arm = 0, unit = 1
    cdef int i, content
    for i in range(ARM_CELLS):
        content = contents >> 2 * (ARM_CELLS - 1 - i if backward else i) & 3
        if content == WALL:
            break
        arm += unit * (1 if content == EMPTY else 2 if content == own else 3)
        unit *= 3
    return arm


cdef void fill_indices() noexcept nogil:
    cdef int pattern = 0, kind = FOUL_KIND
    cdef int contents, colour, a, b, c, d
    for contents in range(256):
        for colour in range(2):
            INDICES.before[contents][colour] = read_arm(contents, True, BLACK_STONE + colour)
            INDICES.after[contents][colour] = read_arm(contents, False, BLACK_STONE + colour)
    for a in range(<int>SHAPES):
        for b in range(a + 1):
            for c in range(b + 1):
                for d in range(c + 1):
                    if a == WINNING_RUN:
                        INDICES.kinds[pattern] = FIVE_KIND
                    elif FOUL in (a, b, c, d):
                        INDICES.kinds[pattern] = FOUL_KIND
                    else:
                        kind += 1
                        INDICES.kinds[pattern] = kind
                    pattern += 1


fill_indices()
