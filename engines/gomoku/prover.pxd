# Threat-space search: proofs of wins by fours alone (VCF), and by fours and threes (VCT). Each
# search returns the plies up to the five, or 0 for no proof; a proof answers every defence.
# search.pyx and endings.pyx compile it in.

from libc.stdint cimport uint64_t

from entrant.engines.core.clock cimport SearchLimits, count_node
from entrant.engines.core.transposition cimport (
    LOWER_BOUND,
    UPPER_BOUND,
    Table,
    TTEntry,
    probe,
    store,
)
from entrant.engines.gomoku.evaluator cimport PROVEN, WIN
from entrant.engines.gomoku.position cimport (
    FOURS,
    GEOMETRY,
    MAX_MOVES,
    NO_MOVE,
    Move,
    Position,
    make_move,
    position_hash,
    tally,
    unmake_move,
)
from entrant.engines.gomoku.renju cimport is_forbidden
from entrant.engines.gomoku.shapes cimport FOUR, FOUR_PLUS, THREE, TWO_TWO
from entrant.engines.gomoku.threats cimport (
    MAX_FORCED_PLIES,
    UNFORCED,
    cells_with,
    faces_five,
    forced_replies,
    quick_win_check,
)


cdef enum:
    FOURS_PER_THREAT = 40  # what the search by threats allows each search by fours
    FAILURE_SALT = 0x5EED5EED  # a failed proof is no score, so it gets a key of its own
    MAX_PROOF_PLIES = 100  # bounds the stack, as the defender's fours cost no depth

cdef struct Prover:
    Position* position
    SearchLimits* limits
    const Table* table
    int fours_left  # in the current search by fours
    Move move  # the first of the last proof, unless the quick win check gave it
    bint cut_short  # whether a limit on depth hid a threat


cdef inline Move take_greatest(const Position* p, Move* moves, int count) noexcept nogil:
    """Remove and return the mover's greatest threat."""
    cdef int best = 0
    cdef int i
    cdef Move move
    for i in range(1, count):
        if p.threats[p.mover][moves[i]] > p.threats[p.mover][moves[best]]:
            best = i
    move = moves[best]
    moves[best] = moves[count - 1]
    return move


cdef inline int fours_in_line(const Position* p, Move stone, Move* moves) noexcept nogil:
    cdef int count = 0
    cdef int direction, distance
    for direction in range(4):
        for distance in range(-4, 5):
            moves[count] = stone + distance * GEOMETRY.strides[direction]
            count += p.threats[p.mover][moves[count]] >= FOUR_PLUS
    return count


cdef inline int attack_by_fours(Prover* prover, Move last) noexcept nogil:
    """Tries only fours that build something; after the first, only those in line with the last."""
    cdef Position* p = prover.position
    cdef Move moves[<int>MAX_MOVES]
    cdef int plies = quick_win_check(p)
    cdef int count
    cdef Move move
    if plies or not tally(p, p.mover) >> FOURS:
        return max(plies, 0)
    if faces_five(p):
        count = forced_replies(p, moves)
    elif last == NO_MOVE:
        count = cells_with(p, p.mover, FOUR_PLUS, moves)
    else:
        count = fours_in_line(p, last, moves)
    while count and prover.fours_left:
        move = take_greatest(p, moves, count)
        count -= 1
        if p.threats[p.mover][move] < FOUR or is_forbidden(p, move, p.mover):
            continue
        if not count_node(prover.limits):
            return 0
        prover.fours_left -= 1
        make_move(p, move)
        plies = block_the_four(prover, move)
        unmake_move(p)
        if plies:
            prover.move = move
            return plies + 1
    return 0


cdef inline int block_the_four(Prover* prover, Move four) noexcept nogil:
    cdef Position* p = prover.position
    cdef Move blocks[16]
    cdef int longest = 2
    cdef int i, plies = quick_win_check(p)
    if plies:
        return max(-plies, 0)
    for i in range(forced_replies(p, blocks)):
        if is_forbidden(p, blocks[i], p.mover):
            continue
        if not count_node(prover.limits):
            return 0
        make_move(p, blocks[i])
        plies = attack_by_fours(prover, four)
        unmake_move(p)
        if not plies:
            return 0
        longest = max(longest, plies + 1)
    return longest


cdef inline int win_by_fours(Prover* prover, int max_fours) noexcept nogil:
    prover.fours_left = min(max_fours, MAX_PROOF_PLIES)
    return attack_by_fours(prover, NO_MOVE)


cdef inline int attack(Prover* prover, int depth, int ply) noexcept nogil:
    """Try the threats. Wins go into the TT as scores, so each search profits from the other."""
    cdef Position* p = prover.position
    cdef uint64_t key = position_hash(p)
    cdef Move moves[<int>MAX_MOVES]
    cdef bint blocking = faces_five(p)
    cdef int plies = quick_win_check(p)
    cdef int count
    cdef Move move
    cdef TTEntry entry
    if plies or ply > MAX_PROOF_PLIES:
        return max(plies, 0)
    if probe(prover.table, key, &entry) and entry.score >= PROVEN and entry.bound & LOWER_BOUND:
        prover.move = entry.move
        return WIN - entry.score
    if probe(prover.table, key ^ FAILURE_SALT, &entry) and entry.depth >= depth:
        prover.cut_short = True
        return 0
    plies = win_by_fours(prover, FOURS_PER_THREAT)
    if not plies and depth == 0 and not blocking:
        prover.cut_short = True
        return 0
    count = 0 if plies else forced_replies(p, moves)
    if count == UNFORCED:
        count = cells_with(p, p.mover, TWO_TWO if depth > 1 else THREE, moves)
    while count and not plies:
        move = take_greatest(p, moves, count)
        count -= 1
        if is_forbidden(p, move, p.mover):
            continue
        if not count_node(prover.limits):
            return 0
        make_move(p, move)
        plies = defend(prover, depth - (not blocking), ply + 1)
        unmake_move(p)
        if plies:
            plies += 1
            prover.move = move
    if plies:
        store(prover.table, key, TTEntry(prover.move, WIN - plies, 4 * depth, LOWER_BOUND))
    elif not prover.limits.stopped:
        store(prover.table, key ^ FAILURE_SALT, TTEntry(NO_MOVE, 0, depth, UPPER_BOUND))
    return plies


cdef inline int defend(Prover* prover, int depth, int ply) noexcept nogil:
    cdef Position* p = prover.position
    cdef Move moves[<int>MAX_MOVES]
    cdef int longest = 2 if faces_five(p) else <int>MAX_FORCED_PLIES
    cdef int i, count, plies = quick_win_check(p)
    if plies:
        return max(-plies, 0)
    count = forced_replies(p, moves)
    if count == UNFORCED:
        return 0
    for i in range(count):
        if is_forbidden(p, moves[i], p.mover):
            continue
        if not count_node(prover.limits):
            return 0
        make_move(p, moves[i])
        plies = attack(prover, depth, ply + 1)
        unmake_move(p)
        if not plies:
            return 0
        longest = max(longest, plies + 1)
    return longest


cdef inline int win_by_threats(Prover* prover, int depth) noexcept nogil:
    """``depth`` is the most threats that the proof makes before its last run of fours."""
    prover.cut_short = False
    return attack(prover, depth, 0)
