"""The steps of a proven win: the winner's fastest move, and how long each defence lasts.

Unlike the search's prover, this one tries every four, keeps to a length, and leaves the TT alone.
Its few nodes take no time worth a clock.
"""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from entrant.engines.core.transposition cimport LOWER_BOUND, TranspositionTable, TTEntry, probe
from entrant.engines.gomoku.board cimport Board, spell_cell
from entrant.engines.gomoku.evaluator cimport PROVEN, WIN
from entrant.engines.gomoku.position cimport (
    CELLS,
    MAX_MOVES,
    NO_MOVE,
    WINNING_FOURS,
    Move,
    Position,
    make_move,
    position_hash,
    tally,
    unmake_move,
)
from entrant.engines.gomoku.prover cimport MAX_PROOF_PLIES, take_greatest
from entrant.engines.gomoku.renju cimport is_forbidden
from entrant.engines.gomoku.shapes cimport EMPTY, FOUR, THREE
from entrant.engines.gomoku.threats cimport (
    MAX_FORCED_PLIES,
    UNFORCED,
    allowed_only,
    cells_with,
    faces_five,
    forced_replies,
    quick_win_check,
    winning_move,
)

cdef enum:
    FAILURE_SLOTS = 2048
    NODES_FOR_FOURS = 1000
    SHORTENING_FACTOR = 5  # a win by fours is rare, so making it shorter may cost more

cdef struct Solver:
    Position* position
    int least_threat  # FOUR or THREE
    int nodes_left
    Move move  # the first of the last proof
    uint64_t failures[FAILURE_SLOTS]  # positions that another order of the same moves may reach


cdef int attack(Solver* solver, int within) noexcept nogil:
    """Return the plies of a win by threats, if there is one ``within`` so many; or else 0."""
    cdef Position* p = solver.position
    cdef uint64_t* failure = &solver.failures[position_hash(p) % FAILURE_SLOTS]
    cdef Move moves[<int>MAX_MOVES]
    cdef int plies = quick_win_check(p)
    cdef int count
    cdef Move move
    if 0 < plies <= within:
        solver.move = winning_move(p)
        return plies
    if plies < 0 or within < 3 or failure[0] == position_hash(p):
        return 0
    if faces_five(p):
        count = forced_replies(p, moves)
    else:
        count = cells_with(p, p.mover, solver.least_threat, moves)
    while count and solver.nodes_left > 0:
        move = take_greatest(p, moves, count)
        count -= 1
        if is_forbidden(p, move, p.mover):
            continue
        solver.nodes_left -= 1
        make_move(p, move)
        plies = defend(solver, within - 1)
        unmake_move(p)
        if plies:
            solver.move = move
            return plies + 1
    failure[0] = position_hash(p)
    return 0


cdef int defend(Solver* solver, int within) noexcept nogil:
    cdef Position* p = solver.position
    cdef Move moves[<int>MAX_MOVES]
    cdef int plies = quick_win_check(p)
    cdef int longest = 2  # after a move that is no forced reply
    cdef int i, count
    if plies:
        return max(-plies, 0)
    if not faces_five(p):
        longest = 4 if tally(p, p.mover ^ 1) >> WINNING_FOURS else <int>MAX_FORCED_PLIES
        if solver.least_threat == FOUR or longest > within:
            return 0
    count = forced_replies(p, moves)
    if count == UNFORCED:
        return 0
    for i in range(allowed_only(p, moves, count)):
        solver.nodes_left -= 1
        make_move(p, moves[i])
        plies = attack(solver, within - 1)
        unmake_move(p)
        if not plies:
            return 0
        longest = max(longest, plies + 1)
    return longest


cdef int solve(Solver* solver, int within) noexcept nogil:
    memset(solver.failures, 0, sizeof(solver.failures))
    return attack(solver, min(within, <int>MAX_PROOF_PLIES))


cdef int shortest_by_fours(Position* p, int within, int nodes, Move* move) noexcept nogil:
    """Return the plies of the shortest win by fours that the nodes find, and set its move; or 0."""
    cdef Solver solver
    cdef int shortest = 0
    cdef int plies
    solver.position, solver.least_threat, solver.nodes_left = p, FOUR, nodes
    plies = solve(&solver, within)
    solver.nodes_left = SHORTENING_FACTOR * nodes
    while plies:
        shortest, move[0] = plies, solver.move
        plies = solve(&solver, plies - 2)
    return shortest


cdef int shortest_by_threats(Position* p, int within, int nodes, Move* move) noexcept nogil:
    """Do the same with threes too. Long proofs are far dearer, so the short ones come first."""
    cdef Solver solver
    cdef int length = 5
    cdef int plies = 0
    solver.position, solver.least_threat, solver.nodes_left = p, THREE, nodes
    while not plies and length <= within and solver.nodes_left > 0:
        plies = solve(&solver, length)
        length += 2
    if plies:
        move[0] = solver.move
    return plies


cdef int known_win(Position* p, TranspositionTable hashes, Move* move) noexcept:
    """Return the plies of a win that needs no search, or 0."""
    cdef TTEntry entry
    cdef int plies = quick_win_check(p)
    if plies > 0:
        move[0] = winning_move(p)
        return plies
    if (
        probe(&hashes.table, position_hash(p), &entry)
        and entry.bound & LOWER_BOUND
        and entry.score >= PROVEN
        and entry.move < <int>CELLS
        and p.contents[entry.move] == EMPTY
        and not is_forbidden(p, entry.move, p.mover)
    ):
        move[0] = entry.move
        return WIN - entry.score
    return 0


def win_by_all_fours(Board board not None, int nodes):
    """Return ``(plies, move)`` for a win by fours (VCF) that so many nodes find, or None."""
    cdef Move move = NO_MOVE
    cdef int plies = shortest_by_fours(board.position, MAX_PROOF_PLIES, nodes, &move)
    return (plies, spell_cell(move)) if plies else None


def fastest_win(Board board not None, TranspositionTable hashes not None, int within, int nodes):
    """Return ``(plies, move)`` for a mover who is proven to win ``within`` so many plies, or None.

    The move comes from the TT, unless a search by fours, or one of ``nodes`` by threats, is faster.
    """
    cdef Position* p = board.position
    cdef Move blocks[<int>MAX_MOVES]
    cdef Move move = NO_MOVE
    cdef int plies = known_win(p, hashes, &move)
    if not plies and faces_five(p) and forced_replies(p, blocks) == 1:
        if not is_forbidden(p, blocks[0], p.mover) and not quick_win_check(p):
            plies, move = within, blocks[0]
    plies = shortest_by_fours(
        p, plies - 2 if plies else <int>MAX_PROOF_PLIES, NODES_FOR_FOURS, &move
    ) or plies
    plies = shortest_by_threats(p, plies - 2 if plies else within, nodes, &move) or plies
    return (plies, spell_cell(move)) if plies else None


def defences(Board board not None, TranspositionTable hashes not None):
    """List a lost side's moves as ``(plies, move)``: the most that each lasts, or 0 if unknown.

    They are the moves that the search tries, with those against the greatest threats first.
    """
    cdef Position* p = board.position
    cdef Move moves[<int>MAX_MOVES]
    cdef Move move, reply
    cdef int count = board.choices(False, moves)
    cdef int plies
    ranked = [(p.threats[p.mover ^ 1][m], p.threats[p.mover][m], m) for m in moves[:count]]
    found = []
    for _, _, move in sorted(ranked, reverse=True):
        make_move(p, move)
        plies = known_win(p, hashes, &reply)
        unmake_move(p)
        found.append((plies + (plies > 0), spell_cell(move)))
    return found
