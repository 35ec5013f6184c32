"""Evaluation by sums of table entries. docs/reference/gomoku-models.md describes the tables."""

cimport cython
from libc.stdint cimport int16_t, int32_t, uint16_t, uint64_t
from libc.string cimport memcpy

from entrant.engines.core.buffers cimport INT16_ITEMS, items_of, view_of
from entrant.engines.gomoku.board cimport Board
from entrant.engines.gomoku.evaluator cimport MAX_EVALUATION, Evaluator
from entrant.engines.gomoku.position cimport (
    MAX_MOVES,
    ROLES,
    Change,
    Move,
    Position,
    count_of,
    role_of,
    tally,
)
from entrant.engines.gomoku.recent cimport DISTANCES, REPLIES, Recent, recent_moves, reply_entry
from entrant.engines.gomoku.shapes cimport OPEN_ONE, PATTERNS, TABLES, THREATS
from entrant.engines.gomoku.threats cimport faces_five, index_of, open_cells, quick_win_check

from entrant.engines.gomoku.notation import parse_point

cdef enum:
    COUNTED = 5  # the kinds of threat in a tally, short of a five
    COUNTS = 8
    STATE_ENTRIES = 2 * COUNTED + 1
    MOVE_ENTRIES = 5

    # Where each table starts in the flat list of values, or of ranks. Both start with ``cell``.
    COUNT_TABLE = ROLES * PATTERNS * 2
    STATE_TABLE = COUNT_TABLE + ROLES * 2 * COUNTED * COUNTS
    VALUES = STATE_TABLE + ROLES * 32 * 32
    CROSSING_TABLE = ROLES * PATTERNS * 2
    REPLY_TABLE = CROSSING_TABLE + ROLES * <int>THREATS * <int>THREATS
    RANKS = REPLY_TABLE + REPLIES

VALUE_SHAPES = {
    "cell_value": (ROLES, PATTERNS, 2),
    "count_value": (ROLES, 2, COUNTED, COUNTS),
    "state_value": (ROLES, 32, 32),
}
RANK_SHAPES = {
    "cell_rank": (ROLES, PATTERNS, 2),
    "crossing_rank": (ROLES, <int>THREATS, <int>THREATS),
    "reply_rank": (2, DISTANCES, DISTANCES),
}

# The cell values of one position, by colour and by whether that colour is the mover's opponent.
cdef struct Sums:
    uint64_t hash
    int32_t values[2][2]


cdef inline int cell_entry(int role, int pattern) noexcept nogil:
    return (role * PATTERNS + pattern) * 2


cdef inline bint is_idle(int pattern) noexcept nogil:
    """Patterns that no stone takes part in have no value, so an empty board sums to zero."""
    return TABLES.best_shapes[pattern] <= OPEN_ONE


cdef inline void state_entries(const Position* p, uint16_t* entries) noexcept nogil:
    cdef int role = role_of(p, p.mover)
    cdef int state = role
    cdef int side, kind, count
    for side in range(2):
        for kind in range(COUNTED):
            count = min(count_of(tally(p, p.mover ^ side), 10 * kind), COUNTS - 1)
            state = 2 * state + (count > 0)
            entries[side * COUNTED + kind] = (
                COUNT_TABLE + ((role * 2 + side) * COUNTED + kind) * COUNTS + count
            )
    entries[2 * COUNTED] = STATE_TABLE + state


cdef inline void move_entries(
    const Position* p, const Recent* recent, Move cell, uint16_t* entries
) noexcept nogil:
    cdef int own = p.mover, enemy = p.mover ^ 1
    cdef int back
    entries[0] = cell_entry(role_of(p, own), p.cells[cell].patterns[own])
    entries[1] = cell_entry(role_of(p, enemy), p.cells[cell].patterns[enemy]) + 1
    entries[2] = (
        CROSSING_TABLE
        + (role_of(p, own) * <int>THREATS + p.threats[own][cell]) * <int>THREATS
        + p.threats[enemy][cell]
    )
    for back in range(2):
        entries[3 + back] = REPLY_TABLE + reply_entry(recent, back, cell)


@cython.final
cdef class PatternEvaluator(Evaluator):
    """``values`` and ``ranks`` are the tables of VALUE_SHAPES and RANK_SHAPES, end to end."""

    cdef int16_t values[VALUES]
    cdef int16_t ranks[RANKS]
    cdef Sums sums[<int>MAX_MOVES + 1]  # by the number of stones; brought up to date on demand

    def __init__(self, values, ranks):
        cdef int entry
        values, ranks = view_of(values, INT16_ITEMS, 1), view_of(ranks, INT16_ITEMS, 1)
        if (len(values), len(ranks)) != (VALUES, RANKS):
            raise ValueError(f"expected {VALUES} values and {RANKS} ranks")
        memcpy(self.values, items_of(values), sizeof(self.values))
        memcpy(self.ranks, items_of(ranks), sizeof(self.ranks))
        for entry in range(COUNT_TABLE):
            if is_idle(entry // 2 % PATTERNS):
                self.values[entry] = 0

    cdef inline void update_sums(self, const Position* p, int stones) noexcept nogil:
        """Derive the sums after this many stones from those after one fewer."""
        cdef Sums sums = self.sums[stones - 1]
        cdef const Change* change = p.log + p.steps[stones - 1].changes
        cdef const Change* end = p.log + p.steps[stones].changes
        cdef const int16_t* old
        cdef const int16_t* new
        cdef int colour
        while change < end:
            for colour in range(2):
                old = self.values + cell_entry(role_of(p, colour), change.old.patterns[colour])
                new = self.values + cell_entry(role_of(p, colour), change.new.patterns[colour])
                sums.values[colour][0] += new[0] - old[0]
                sums.values[colour][1] += new[1] - old[1]
            change += 1
        sums.hash = p.steps[stones].hash
        self.sums[stones] = sums

    cdef int score(self, const Position* p) noexcept nogil:
        cdef uint16_t entries[STATE_ENTRIES]
        cdef int known = p.stones
        cdef int total, i
        while known and self.sums[known].hash != p.steps[known].hash:
            known -= 1
        for i in range(known + 1, p.stones + 1):
            self.update_sums(p, i)
        total = self.sums[p.stones].values[p.mover][0] + self.sums[p.stones].values[p.mover ^ 1][1]
        state_entries(p, entries)
        for i in range(STATE_ENTRIES):
            total += self.values[entries[i]]
        return max(-MAX_EVALUATION, min(total, MAX_EVALUATION))

    cdef void rank(
        self, const Position* p, const Move* moves, int count, int32_t* ranks
    ) noexcept nogil:
        cdef Recent recent = recent_moves(p)
        cdef uint16_t entries[MOVE_ENTRIES]
        cdef int i, j, total
        for i in range(count):
            move_entries(p, &recent, moves[i], entries)
            total = 0
            for j in range(MOVE_ENTRIES):
                total += self.ranks[entries[j]]
            ranks[i] = total


def is_quiet(Board board not None):
    """Whether a search would ask the evaluation about this position."""
    return not (board.over or quick_win_check(board.position) or faces_five(board.position))


def value_entries(Board board not None):
    """The indices of the values that add up to the score, as native uint16."""
    cdef Position* p = board.position
    cdef uint16_t entries[STATE_ENTRIES + 2 * <int>MAX_MOVES]
    cdef Move cells[<int>MAX_MOVES]
    cdef int count = STATE_ENTRIES
    cdef int i, side, pattern
    state_entries(p, entries)
    for i in range(open_cells(p, True, cells)):
        for side in range(2):
            pattern = p.cells[cells[i]].patterns[p.mover ^ side]
            if not is_idle(pattern):
                entries[count] = cell_entry(role_of(p, p.mover ^ side), pattern) + side
                count += 1
    return (<char*>entries)[:2 * count]


def rank_entries(Board board not None, str move not None):
    """For each move worth a search, the indices of the five ranks that it adds up, as uint16.

    ``move`` comes first. The result is empty if it is not among them.
    """
    cdef Recent recent = recent_moves(board.position)
    cdef uint16_t entries[<int>MAX_MOVES][MOVE_ENTRIES]
    cdef Move moves[<int>MAX_MOVES]
    cdef int count = board.choices(False, moves)
    cdef int i = index_of(moves, count, board.cell_of(parse_point(move)))
    if i == count:
        return b""
    moves[0], moves[i] = moves[i], moves[0]
    for i in range(count):
        move_entries(board.position, &recent, moves[i], entries[i])
    return (<char*>entries)[:count * sizeof(entries[0])]
