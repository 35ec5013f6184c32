# An exhaustive search for short wins. search.pyx and endings.pyx compile it in.
#
# The main search prunes and reduces, so it may overlook a quiet win or prefer a longer one. This
# one tries everything, and stays cheap because the last ply rarely needs its moves generated.

from libc.stdint cimport uint64_t

from entrant.engines.core.clock cimport SearchLimits, count_node
from entrant.engines.core.rng cimport scramble
from entrant.engines.hive.board cimport Board
from entrant.engines.hive.grid cimport FULL_RING, GRID, distance
from entrant.engines.hive.movegen cimport generate
from entrant.engines.hive.ordering cimport MAX_PLY
from entrant.engines.hive.position cimport (
    MAX_MOVES,
    NO_MOVE,
    PASS,
    UNDECIDED,
    Move,
    Position,
    Undo,
    beside_thrower,
    destination_of,
    make_move,
    mover,
    outcome,
    piece_of,
    queen_of,
    queen_ring,
    ring_at,
    unmake_move,
    win_for,
)


cdef enum:
    WIN = 30000  # less the plies that it takes
    PROVEN = WIN - 2 * MAX_PLY
    MAX_PROOF_MOVES = 3
    MAX_REPEATED = 64

# Layouts that have stood twice in the game, so that one more visit is a draw.
cdef struct Repeated:
    uint64_t layouts[MAX_REPEATED]
    int count

cdef struct Proof:
    const Repeated* repeated
    SearchLimits* limits
    Move refutations[MAX_PROOF_MOVES]  # killers: the last defence that held, by the moves left


cdef inline uint64_t salt_for(int noise, int contemptuous_colour) noexcept nogil:
    """Keep the scores of searches with other noise or draw values apart, in the TT."""
    return scramble(2 * noise + contemptuous_colour)


cdef inline int find_repeated(Board board, Repeated* repeated) except -1:
    seen = {board.position.layout}
    repeated.count = 0
    for layout in reversed(board.layouts):
        if layout in seen and repeated.count < MAX_REPEATED:
            repeated.layouts[repeated.count] = layout
            repeated.count += 1
        seen.add(layout)
    return 0


cdef inline bint is_repeated(const Repeated* repeated, uint64_t layout) noexcept nogil:
    cdef int i
    for i in range(repeated.count):
        if repeated.layouts[i] == layout:
            return True
    return False


cdef inline Move winning_move(Position* p) noexcept nogil:
    """Find a move that wins at once, or return NO_MOVE."""
    cdef Move moves[MAX_MOVES]
    cdef int colour = mover(p)
    cdef int queen = queen_of(colour ^ 1)
    cdef int i, cell
    cdef bint wins
    cdef Undo undo
    # A win fills the queen's last free cell, or throws the queen into a hole.
    if GRID.count[queen_ring(p, colour ^ 1)] != 5 and not (
        p.holes and beside_thrower(p, p.cell[queen])
    ):
        return NO_MOVE
    for i in range(generate(p, moves)):
        cell = destination_of(moves[i])
        if piece_of(moves[i]) == queen:
            wins = ring_at(p, cell) == FULL_RING
        else:
            wins = moves[i] != PASS and p.height[cell] == 0 and distance(cell, p.cell[queen]) == 1
        if wins:
            undo = make_move(p, moves[i])
            wins = outcome(p) == win_for(colour)
            unmake_move(p, moves[i], undo)
            if wins:
                return moves[i]
    return NO_MOVE


cdef inline Move attack(Position* p, int own_moves, Proof* proof) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef Move move = winning_move(p)
    if move != NO_MOVE or own_moves == 1:
        return move
    return attack_by(p, moves, generate(p, moves), own_moves, proof)


cdef inline Move attack_by(
    Position* p, const Move* moves, int count, int own_moves, Proof* proof
) noexcept nogil:
    """Find one of these moves after which no defence holds. None of them wins at once."""
    cdef bint wins
    cdef Undo undo
    cdef int i
    for i in range(count):
        if not count_node(proof.limits):
            break
        undo = make_move(p, moves[i])
        wins = (
            outcome(p) == UNDECIDED
            and not is_repeated(proof.repeated, p.layout)
            and not can_hold(p, own_moves - 1, proof)
        )
        unmake_move(p, moves[i], undo)
        if wins:
            return moves[i]
    return NO_MOVE


cdef inline bint can_hold(Position* p, int attacker_moves, Proof* proof) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef int attacker = mover(p) ^ 1
    cdef int count = generate(p, moves)
    cdef bint holds
    cdef Undo undo
    cdef int i
    for i in range(count):
        if moves[i] == proof.refutations[attacker_moves]:
            moves[0], moves[i] = moves[i], moves[0]
            break
    for i in range(count):
        if not count_node(proof.limits):
            return True
        undo = make_move(p, moves[i])
        if outcome(p) != UNDECIDED:
            holds = outcome(p) != win_for(attacker)
        else:
            holds = (
                is_repeated(proof.repeated, p.layout) or attack(p, attacker_moves, proof) == NO_MOVE
            )
        unmake_move(p, moves[i], undo)
        if holds:
            proof.refutations[attacker_moves] = moves[i]
            return True
    return False


cdef inline Move forced_win(
    Position* p, int own_moves, const Repeated* repeated, SearchLimits* limits
) noexcept nogil:
    """Find a move that wins within ``own_moves`` (at most MAX_PROOF_MOVES) against every defence.

    Returns NO_MOVE if there is none, or if a limit stopped the search.
    """
    cdef Proof proof = new_proof(repeated, limits)
    return attack(p, own_moves, &proof)


cdef inline Proof new_proof(const Repeated* repeated, SearchLimits* limits) noexcept nogil:
    cdef Proof proof
    cdef int i
    proof.repeated = repeated
    proof.limits = limits
    for i in range(MAX_PROOF_MOVES):
        proof.refutations[i] = NO_MOVE
    return proof
