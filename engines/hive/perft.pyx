"""Counts the move tree, to check and time the generator."""

from libc.stdint cimport UINT64_MAX, uint64_t

from entrant.engines.core.clock cimport Deadline, SearchLimits, count_node, start_limits
from entrant.engines.hive.board cimport Board
from entrant.engines.hive.movegen cimport generate
from entrant.engines.hive.position cimport (
    MAX_MOVES,
    UNDECIDED,
    Move,
    Position,
    Undo,
    make_move,
    outcome,
    unmake_move,
)

from entrant.base.errors import InputError

MAX_PERFT_DEPTH = 32


cdef uint64_t count_leaves(Position* p, int depth, SearchLimits* limits) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef uint64_t leaves = 0
    cdef Undo undo
    cdef int count, i
    if outcome(p) != UNDECIDED:
        return 0
    count = generate(p, moves)
    if depth == 1:
        return count
    for i in range(count):
        if not count_node(limits):
            break
        undo = make_move(p, moves[i])
        leaves += count_leaves(p, depth - 1, limits)
        unmake_move(p, moves[i], undo)
    return leaves


def perft(Board board not None, int depth, Deadline deadline=None):
    """The number of move sequences of exactly ``depth`` plies, or None if time ran out.

    The last ply is generated but not played. A game that ends earlier counts nothing.
    """
    cdef Position position = board.position
    cdef SearchLimits limits
    cdef uint64_t leaves
    if not 0 <= depth <= MAX_PERFT_DEPTH:
        raise InputError(f"the perft depth must be 0 to {MAX_PERFT_DEPTH}, not {depth}")
    if depth == 0:
        return 1
    deadline = deadline or Deadline()
    start_limits(&limits, deadline, UINT64_MAX, 4096)
    with nogil:
        leaves = count_leaves(&position, depth, &limits)
    return None if limits.stopped else leaves
