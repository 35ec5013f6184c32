"""The steps of a proven win: the winner's fastest move, and how long each defence lasts."""

from libc.stdint cimport UINT64_MAX, uint64_t

from entrant.engines.core.clock cimport Deadline, SearchLimits, start_limits
from entrant.engines.core.transposition cimport LOWER_BOUND, TranspositionTable, TTEntry, probe
from entrant.engines.hive.board cimport Board
from entrant.engines.hive.movegen cimport generate, is_legal
from entrant.engines.hive.notation cimport spell
from entrant.engines.hive.position cimport (
    MAX_MOVES,
    NO_MOVE,
    UNDECIDED,
    Move,
    Position,
    make_move,
    outcome,
    position_hash,
)
from entrant.engines.hive.prover cimport (
    MAX_PROOF_MOVES,
    PROVEN,
    WIN,
    Repeated,
    find_repeated,
    forced_win,
    salt_for,
    winning_move,
)

cdef enum:
    CLOCK_STRIDE = 512


cdef int known_win(Position* p, TranspositionTable hashes, Move* move) noexcept:
    """Return the plies of a win that needs no search, or 0."""
    cdef TTEntry entry
    cdef int plies = 0
    cdef int colour
    move[0] = winning_move(p)
    if move[0] != NO_MOVE:
        return 1
    for colour in range(2):
        if (
            probe(&hashes.table, position_hash(p) ^ salt_for(0, colour), &entry)
            and entry.bound & LOWER_BOUND
            and entry.score >= PROVEN
            and (not plies or WIN - entry.score < plies)
            and is_legal(p, entry.move)
        ):
            plies, move[0] = WIN - entry.score, entry.move
    return plies


def fastest_win(
    Board board not None,
    TranspositionTable hashes not None,
    int within,
    Deadline deadline not None,
    uint64_t nodes,
):
    """Return ``(plies, move)`` for a mover who is proven to win ``within`` so many plies, or None.

    The move comes from the TT, or from the exhaustive search. That gets ``nodes`` to find a faster
    win, and as many as it needs to find the proven one.
    """
    cdef Position position = board.position
    cdef Move move, faster
    cdef Repeated repeated
    cdef SearchLimits limits
    cdef int plies = known_win(&position, hashes, &move)
    cdef int own_moves
    find_repeated(board, &repeated)
    for own_moves in range(2, MAX_PROOF_MOVES + 1):
        if 0 < plies <= 2 * own_moves - 1:
            break
        start_limits(
            &limits, deadline, nodes if 2 * own_moves - 1 < within else UINT64_MAX, CLOCK_STRIDE
        )
        with nogil:
            faster = forced_win(&position, own_moves, &repeated, &limits)
        if faster != NO_MOVE:
            plies, move = 2 * own_moves - 1, faster
    return (plies, spell(&position, move)) if plies else None


def defences(Board board not None, TranspositionTable hashes not None):
    """List a lost side's moves as ``(plies, move)``: the most that each lasts, or 0 if unknown."""
    cdef Position position
    cdef Move moves[MAX_MOVES]
    cdef Move move, reply
    cdef int plies
    cdef int count = 0 if board.over else generate(&board.position, moves)
    found = []
    for move in moves[:count]:
        position = board.position
        make_move(&position, move)
        if outcome(&position) != UNDECIDED:
            plies = 1
        else:
            plies = known_win(&position, hashes, &reply)
            plies += plies > 0
        found.append((plies, spell(&board.position, move)))
    return found
