"""The default evaluation: a sum of table entries, found without generating moves.

Each piece selects one entry, and each side four more. Every table has a half for the side to
move and a half for its opponent, whose entries are subtracted; a tempo is worth much in
Hive. docs/reference/hive-models.md names the values along each axis.
"""

cimport cython
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t

from entrant.engines.core.buffers cimport INT16_ITEMS, items_of, view_of
from entrant.engines.core.platform cimport lowest_bit
from entrant.engines.hive.board cimport Board
from entrant.engines.hive.evaluator cimport MAX_EVALUATION, Evaluator
from entrant.engines.hive.grid cimport FULL_RING, GRID, NOWHERE, distance, neighbour
from entrant.engines.hive.movegen cimport copied_bugs, placement_cells
from entrant.engines.hive.pins cimport pinned_pieces
from entrant.engines.hive.position cimport (
    ANT,
    BEETLE,
    GRASSHOPPER,
    LADYBUG,
    MOSQUITO,
    MOSQUITO_SLOT,
    NO_PIECE,
    PILLBUG,
    PILLBUG_SLOT,
    QUEEN,
    SLOTS,
    Move,
    Position,
    bit,
    bug_of,
    colour_of,
    colour_ring,
    mover,
    pieces_of,
    queen_of,
    ring_at,
)

from entrant.base.errors import InputError

cdef enum:
    JUMPERS = 1 << BEETLE | 1 << GRASSHOPPER | 1 << LADYBUG  # need no gap to leave their cell

TABLE_SHAPES = {
    "piece": (ROLES, STANDINGS, 6, 4),
    "hand": (SLOTS, 3),
    "queen": (STANDINGS, 7, 3, GUARDS),
    "siege": (7, 6, 3, 2),
    "gaps": (6, 3, 3, 3),
    "mobility": (9, 4, 3),
}
ENTRIES_PER_POSITION = 2 * SIDE_ENTRIES

# A tally packs four counts of pieces, a byte each, so that one addition serves them all.
cdef enum Tally:
    FREE_PIECE = 1  # can move and pins nothing
    LOOSE_PIECE = 1 << 8  # beside its own queen, and can move away
    ATTACKER = 1 << 16  # can move, and is not beside the enemy queen already
    ATTACKING_ANT = 1 << 24  # an attacker that moves as an ant

cdef struct Army:
    int free, loose, attackers, ants  # the tally
    int reserves  # pieces in hand that have somewhere to go
    int spots  # cells to place on, up to 2
    int queen_standing

# Lookups take the place of branches, which would be mispredicted half the time.
cdef uint32_t TALLIES[HAND_TABLE]  # by piece entry
cdef uint8_t GROUND_STANDINGS[2][2][64]  # of an unpinned piece: jumper, friendless, ring


cdef inline int piece_entry(int role, int standing, int far, int near) noexcept nogil:
    return ((role * STANDINGS + standing) * 6 + far) * 4 + near


cdef void fill_lookups() noexcept:
    cdef int role, standing, far, near, jumper, friendless, ring
    cdef bint attacks
    for role in range(ROLES):
        for far in range(6):
            for near in range(4):
                TALLIES[piece_entry(role, CLIMBED, far, near)] = FREE_PIECE + ATTACKER
                attacks = far != 1 and role != QUEEN
                for standing in range(STUCK):
                    TALLIES[piece_entry(role, standing, far, near)] = (
                        FREE_PIECE * (standing == FREE)
                        + LOOSE_PIECE * (near == 1)
                        + ATTACKER * attacks
                        + ATTACKING_ANT * (attacks and (role == ANT or role == MOSQUITO_AS_ANT))
                    )
    for jumper in range(2):
        for friendless in range(2):
            for ring in range(64):
                standing = PINNING if friendless and GRID.count[ring] == 1 else FREE
                GROUND_STANDINGS[jumper][friendless][ring] = (
                    standing if jumper or GRID.slides[ring] else STUCK
                )


fill_lookups()


cdef inline int standing_of(
    const Position* p, int piece, int colour, bint jumper, uint32_t pinned
) noexcept nogil:
    cdef int cell = p.cell[piece]
    cdef int standing
    if p.height[cell] == 1:
        standing = GROUND_STANDINGS[jumper][colour_ring(p, cell, colour) == 0][ring_at(p, cell)]
        return max(standing, <int>(pinned >> piece & 1) * STUCK)
    if p.top[cell] == piece:
        return CLIMBED
    return UNDER_FRIEND + (colour_of(p.top[cell]) != colour)


cdef inline int mosquito_entry(
    const Position* p, int piece, int colour, uint32_t pinned
) noexcept nogil:
    """Without the distances."""
    cdef int bugs = copied_bugs(p, p.cell[piece]) if p.below[piece] == NO_PIECE else 0
    cdef int role = <int>MOSQUITO_AS_JUMPER if bugs & JUMPERS else <int>MOSQUITO
    if bugs & (1 << ANT) and GRID.slides[ring_at(p, p.cell[piece])]:
        role = MOSQUITO_AS_ANT
    if not bugs:
        pinned = bit(piece)
    return piece_entry(role, standing_of(p, piece, colour, bugs & JUMPERS != 0, pinned), 0, 0)


cdef inline void survey(
    const Position* p, int colour, uint32_t pinned, Army* army, uint16_t* out
) noexcept nogil:
    """Write the entries of one side's pieces, and fill in its Army."""
    cdef uint32_t rest = p.pieces & ~p.in_hand & pieces_of(colour)
    cdef int queen = queen_of(colour)
    cdef int own_queen = p.cell[queen]
    cdef int enemy_queen = p.cell[queen_of(colour ^ 1)]
    cdef uint32_t tally = 0
    cdef int piece, cell, bug, standing, entry
    cdef Move cells[2]
    while rest:
        piece = lowest_bit(rest)
        rest &= rest - 1
        bug = bug_of(piece)
        if bug == MOSQUITO:
            entry = mosquito_entry(p, piece, colour, pinned)
        else:
            standing = standing_of(p, piece, colour, JUMPERS >> bug & 1, pinned)
            entry = piece_entry(bug, standing, 0, 0)
        cell = p.cell[piece]
        entry += piece_entry(0, 0, distance(cell, enemy_queen), min(distance(cell, own_queen), 3))
        tally += TALLIES[entry]
        out[piece & 15] = PIECE_TABLE + entry
    army[0] = Army(tally & 255, tally >> 8 & 255, tally >> 16 & 255, tally >> 24, 0, 0, STUCK)
    if own_queen != NOWHERE:
        army.queen_standing = standing_of(p, queen, colour, False, pinned)
    rest = p.in_hand & pieces_of(colour)
    if rest:
        army.spots = 2 if p.ply < 2 else placement_cells(p, colour, cells, 2)
    while rest:
        piece = lowest_bit(rest) & 15
        out[piece] = HAND_TABLE + piece * 3 + army.spots
        rest &= rest - 1
        army.reserves += army.spots > 0


cdef inline int throw_guard(const Position* p, int thrower, int queen_cell) noexcept nogil:
    """How well one piece with a pillbug's power could rescue the queen beside it."""
    cdef int cell = p.cell[thrower]
    cdef int exits
    if distance(cell, queen_cell) != 1 or p.height[cell] != 1:
        return UNGUARDED
    if bug_of(thrower) == MOSQUITO and not copied_bugs(p, cell) & (1 << PILLBUG):
        return UNGUARDED
    exits = ~ring_at(p, cell) & FULL_RING
    while exits:
        if GRID.count[ring_at(p, neighbour(cell, lowest_bit(exits)))] <= 3:
            return THROWER_WITH_EXIT
        exits &= exits - 1
    return THROWER_WITHOUT_EXIT


cdef inline void judge_queen(
    const Position* p, int colour, const Army* own, const Army* enemy, uint16_t* out
) noexcept nogil:
    """Write the entries for the safety of one side's queen, which is in play."""
    cdef int queen = queen_of(colour)
    cdef int cell = p.cell[queen]
    cdef int rest = ~ring_at(p, cell) & FULL_RING
    cdef int empty = GRID.count[rest]
    cdef int tight = 0  # empty cells that nothing can slide into
    cdef int exposed = 0  # those on which the enemy may place
    cdef int sheltered = 0  # those on which this side may
    cdef int guard = UNGUARDED
    cdef int reserves = (enemy.reserves > 0) + (enemy.reserves > 3)
    cdef int gap
    while rest:
        gap = neighbour(cell, lowest_bit(rest))
        rest &= rest - 1
        tight += GRID.slides[ring_at(p, gap)] == 0
        exposed += colour_ring(p, gap, colour) == 0
        sheltered += colour_ring(p, gap, colour ^ 1) == 0
    if p.pieces & bit(PILLBUG_SLOT):
        guard = max(
            throw_guard(p, queen + PILLBUG_SLOT, cell),
            throw_guard(p, queen + MOSQUITO_SLOT, cell),
            <int>(sheltered > 0 and p.in_hand & bit(queen + PILLBUG_SLOT) != 0),
        )
    out[0] = QUEEN_TABLE + (
        ((own.queen_standing * 7 + empty) * 3 + min(own.loose, 2)) * GUARDS + guard
    )
    out[1] = SIEGE_TABLE + (
        (((empty + own.loose) * 6 + min(enemy.attackers, 5)) * 3 + reserves) * 2
        + (guard == THROWER_WITH_EXIT and own.queen_standing < CLIMBED)
    )
    out[2] = GAP_TABLE + (
        ((min(empty - tight, 5) * 3 + min(tight, 2)) * 3 + min(exposed, enemy.reserves, 2)) * 3
        + min(enemy.ants, 2)
    )


cdef uint32_t select_entries(const Position* p, uint16_t* white, uint16_t* black) noexcept nogil:
    cdef uint32_t pinned = pinned_pieces(p)
    cdef uint16_t* out
    cdef Army armies[2]
    cdef Army* army
    cdef int colour, i
    for i in range(SIDE_ENTRIES):
        white[i] = black[i] = NO_ENTRY
    for colour in range(2):
        survey(p, colour, pinned, &armies[colour], black if colour else white)
    for colour in range(2):
        army, out = &armies[colour], (black if colour else white) + SLOTS
        out[0] = MOBILITY_TABLE + (min(army.free, 8) * 4 + min(army.ants, 3)) * 3 + army.spots
        if p.cell[queen_of(colour)] != NOWHERE:
            judge_queen(p, colour, army, &armies[colour ^ 1], out + 1)
    return pinned


def entries(Board board not None):
    """The indices into a TableEvaluator's weights that a position selects."""
    cdef uint16_t selected[2][<int>SIDE_ENTRIES]
    cdef int side, entry
    select_entries(&board.position, selected[0], selected[1])
    return [
        side * HALF + entry
        for side in range(2)
        for entry in selected[mover(&board.position) ^ side][:SIDE_ENTRIES]
        if entry != NO_ENTRY
    ]


@cython.final
cdef class TableEvaluator(Evaluator):
    """``weights`` is the mover's tables in the order of TABLE_SHAPES, then the opponent's."""

    cdef int weights[2][<int>HALF + 1]  # and a zero, for NO_ENTRY

    def __init__(self, weights):
        weights = view_of(weights, INT16_ITEMS, 1)
        cdef const int16_t* given = <const int16_t*>items_of(weights)
        cdef int i
        if len(weights) != 2 * HALF:
            raise InputError(f"expected {2 * HALF} weights, found {len(weights)}")
        for i in range(HALF):
            self.weights[0][i], self.weights[1][i] = given[i], -given[HALF + i]

    cdef int score(self, Position* p) noexcept nogil:
        cdef uint16_t selected[2][<int>SIDE_ENTRIES]
        cdef int total = 0
        cdef int i
        select_entries(p, selected[mover(p)], selected[mover(p) ^ 1])
        for i in range(SIDE_ENTRIES):
            total += self.weights[0][selected[0][i]] + self.weights[1][selected[1][i]]
        return max(-MAX_EVALUATION, min(total, MAX_EVALUATION))
