"""Numbers the NNUE's features, and lists a position's cells from scratch, for training and ONNX."""

from libc.stdint cimport int64_t, uint8_t, uint16_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from entrant.engines.core.buffers cimport (
    INT32_ITEMS,
    INT64_ITEMS,
    UINT16_ITEMS,
    items_of,
    view_of,
    writable_items_of,
)
from entrant.engines.gomoku.board cimport Board
from entrant.engines.gomoku.links cimport MAX_CELL_LINKS, Link, list_links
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
ROW_COUNT = CELL_FEATURES
SEAT_COUNT = SEATS
REPLY_SHAPE = (2, DISTANCES, DISTANCES)
PATTERN_SHAPE = (2, ROLES, PATTERN_KINDS)


def line_arms():
    """List each line feature's arms, from the cell outward: 0 empty, 1 own, 2 the enemy's."""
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
    """The mover's seat and the opponent's; and by point, the record of each cell that matters."""
    cdef Position* p = board.position
    cdef uint16_t records[<int>MAX_MOVES][RECORD]
    cdef Move cells[<int>MAX_MOVES]
    cdef int count = list_cells(p, NO_MOVE, <Record*>records, cells)
    seats = [seat_of(p, p.mover), seat_of(p, p.mover ^ 1)]
    points = {cell_at(x, y): (x, y) for x in range(p.width) for y in range(p.height)}
    return seats, {points[cells[i]]: records[i] for i in range(count)}


def links_of(Board board not None):
    """List the links, each as the place of a record in ``inputs_of`` and the row that it gets."""
    cdef uint16_t records[<int>MAX_MOVES][RECORD]
    cdef Move cells[<int>MAX_MOVES]
    cdef int count = list_cells(board.position, NO_MOVE, <Record*>records, cells)
    cdef Link* links = <Link*>malloc(count * MAX_CELL_LINKS * sizeof(Link) + 1)
    if not links:
        raise MemoryError
    try:
        count = list_links(board.position, cells, count, 0, links)
        return [(links[i].record, links[i].row) for i in range(count)]
    finally:
        free(links)


def replay_inputs(moves, facts, picks, records, headers):
    """List the cells of the positions before the moves ``picks``. Other threads run meanwhile.

    A move's ``facts`` are its ply, the rule, the board's side and the chosen move. A header is
    the two seats and how many records the position has. ``records`` has room for whole boards.
    """
    return replay_linked_inputs(moves, facts, picks, records, headers, None)[0]


def replay_linked_inputs(moves, facts, picks, records, headers, links):
    """Do as ``replay_inputs`` does, and list the links too. Count the records and the links.

    ``links`` has room for CELL_LINKS for each row of ``records``, or is None.
    """
    moves, facts = view_of(moves, UINT16_ITEMS, 1), view_of(facts, UINT16_ITEMS, 2)
    picks = view_of(picks, INT64_ITEMS, 1)
    records, headers = view_of(records, UINT16_ITEMS, 2), view_of(headers, UINT16_ITEMS, 2)
    cdef const Move* codes = <const Move*>items_of(moves)
    cdef const uint16_t* all_facts = <const uint16_t*>items_of(facts)
    cdef const int64_t* picked = <const int64_t*>items_of(picks)
    cdef Record* written = <Record*>writable_items_of(records)
    cdef uint16_t* header = <uint16_t*>writable_items_of(headers)
    cdef Position* p
    cdef Move cells[<int>MAX_MOVES]
    cdef const uint16_t* fact
    cdef Py_ssize_t i, pick, used = 0, room = len(records), count = len(picks), plies = len(moves)
    cdef bint sound = True
    cdef Link* listed = NULL
    cdef Py_ssize_t linked = 0
    if links is not None:
        links = view_of(links, INT32_ITEMS, 2)
        if links.shape != (room * MAX_CELL_LINKS, 2):
            raise ValueError("the arrays do not fit")
        listed = <Link*>writable_items_of(links)
    if facts.shape != (plies, 4) or headers.shape != (count, 3) or records.shape[1] != RECORD:
        raise ValueError("the arrays do not fit")
    p = new_position()
    p.width = 0
    with nogil:
        for i in range(count):
            pick = picked[i]
            sound = 0 <= pick < plies and all_facts[4 * pick] <= pick
            if sound:
                fact = all_facts + 4 * pick
                sound = used + <Py_ssize_t>fact[2] * fact[2] <= room and replay(
                    p, codes + pick - fact[0], fact[0], fact[1], fact[2]
                )
            if not sound:
                break
            header[0], header[1] = seat_of(p, p.mover), seat_of(p, p.mover ^ 1)
            header[2] = list_cells(p, fact[3], written + used, cells)
            if listed:
                linked += list_links(p, cells, header[2], used, listed + linked)
            used += header[2]
            header += 3
    free(p)
    if not sound:
        raise InputError("a game has a rule, a size or a move that cannot be")
    return used, linked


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
            select_features(p, cell, record.features[p.mover], record.features[p.mover ^ 1])
            record.replies[0] = reply_entry(&recent, 0, cell)
            record.replies[1] = reply_entry(&recent, 1, cell)
            record.reached, record.candidacy = reached[cell], worth[cell]
            cells[listed] = cell
            listed += 1
            record += 1
    return listed


cdef void select_bare_lines(
    const Position* p, int x, int y, uint16_t* black, uint16_t* white
) noexcept nogil:
    cdef int right = p.width - 1 - x, below = p.height - 1 - y
    black[0] = white[0] = arms_feature(bare_arm(x), bare_arm(right))
    black[1] = white[1] = arms_feature(bare_arm(y), bare_arm(below))
    black[2] = white[2] = arms_feature(bare_arm(min(x, y)), bare_arm(min(right, below)))
    black[3] = white[3] = arms_feature(bare_arm(min(right, y)), bare_arm(min(x, below)))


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
