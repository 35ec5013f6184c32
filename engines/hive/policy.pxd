# The policy of a guided NNUE, which ranks moves. This file selects its features.
#
# A move's logit is the product of its piece's vector with its destination's, plus one number for
# the pair. Each vector is a sum of rows, so a position costs far less than a sum for every move.
# docs/reference/hive-nets.md describes each input.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset

from entrant.engines.core.platform cimport lowest_bit
from entrant.engines.hive.contacts cimport (
    LINE_TABLE,
    PLACES,
    RING_CLASSES,
    RING_TABLE,
    place_of,
    ring_class,
    select_contacts,
    splits,
)
from entrant.engines.hive.grid cimport CELLS, GRID, NOWHERE, distance, neighbour, shifted
from entrant.engines.hive.position cimport (
    BUGS,
    MAX_MOVES,
    NO_PIECE,
    SLOTS,
    Move,
    Position,
    bit,
    bug_of,
    colour_of,
    destination_of,
    mover,
    piece_of,
    queen_of,
    ring_at,
)
from entrant.engines.hive.tables cimport (
    HALF,
    NO_ENTRY,
    QUEEN_TABLE,
    ROLES,
    SIDE_ENTRIES,
    role_in,
    select_entries,
    standing_in,
)


cdef enum:
    MAX_DESTINATIONS = 96  # a border has at most 60 cells, and a hive 28
    PIECE_FEATURES = 6
    CELL_FEATURES = 11
    SUMMARY_FEATURES = 8
    SUMMARIES = HALF - QUEEN_TABLE  # the entries that tell of a whole side
    CONTACT_COUNT = LINE_TABLE - RING_TABLE
    NEIGHBOURS = 2 * ROLES * 4 * 2 * 2
    # Where each table starts. The row 0 is blank.
    MOVER_ROWS = 1
    THROWN_ROWS = MOVER_ROWS + QUEEN_TABLE
    CONTACT_ROWS = THROWN_ROWS + BUGS * 4 * 4
    ORIGIN_ROWS = CONTACT_ROWS + CONTACT_COUNT
    STIR_ROWS = ORIGIN_ROWS + 2 * 2 * PLACES
    TIE_ROWS = STIR_ROWS + 2 * BUGS * 4
    RING_ROWS = TIE_ROWS + BUGS * 3 * 3 * 3
    TOP_ROWS = RING_ROWS + 2 * RING_CLASSES
    NEIGHBOUR_ROWS = TOP_ROWS + NEIGHBOURS
    PLACE_ROWS = NEIGHBOUR_ROWS + 4 * NEIGHBOURS
    REPLY_ROWS = PLACE_ROWS + 2 * PLACES
    SUMMARY_ROWS = REPLY_ROWS + BUGS * 4 * 4  # for the pieces, and then as many for the cells
    POLICY_ROWS = SUMMARY_ROWS + 2 * 2 * SUMMARIES
    PAIRS = 2 * ROLES * 4 * 7

# A position as the side to move sees it.
cdef struct Scene:
    uint16_t entries[32]  # in the tables, by piece
    uint16_t wholes[2][4]  # the entries that tell of a whole side, the mover's first
    uint16_t contacts[16]  # of the mover's pieces
    uint16_t sorts[32]  # of each piece on top, as a neighbour
    int colour
    int queens[2]  # their cells, the mover's first
    int last  # the cell of the piece that last moved

# The features of a position's moves. Moves of one piece share its rows, and likewise for a cell.
cdef struct MoveFeatures:
    uint16_t summaries[2][<int>SUMMARY_FEATURES]  # what every piece adds, and what every cell adds
    uint16_t pieces[32][<int>PIECE_FEATURES]
    uint16_t cells[<int>MAX_DESTINATIONS][<int>CELL_FEATURES]
    int piece_count, cell_count
    uint16_t pairs[<int>MAX_MOVES]


cdef inline void set_scene(const Position* p, Scene* scene) noexcept nogil:
    cdef uint16_t entries[2][<int>SIDE_ENTRIES]
    cdef unsigned rest = p.on_top
    cdef int side, i, piece, entry
    select_entries(p, entries[0], entries[1])
    scene.colour, scene.last = mover(p), p.cell[p.last]
    for side in range(2):
        memcpy(scene.entries + 16 * side, entries[side], 16 * sizeof(uint16_t))
        scene.queens[side] = p.cell[queen_of(scene.colour ^ side)]
        memcpy(scene.wholes[side], entries[scene.colour ^ side] + SLOTS, sizeof(scene.wholes[0]))
    select_contacts(p, scene.colour, scene.entries, scene.contacts)
    scene.sorts[<int>NO_PIECE] = 0
    while rest:
        piece = lowest_bit(rest)
        rest &= rest - 1
        entry = scene.entries[piece]
        i = ((colour_of(piece) ^ scene.colour) * ROLES + role_in(entry)) * 4 + standing_in(entry)
        scene.sorts[piece] = (i * 2 + (entry % 4 == 1)) * 2 + (entry // 4 % 6 == 1)


cdef inline int ties_of(const Position* p, const Scene* scene, int piece) noexcept nogil:
    """Count what a piece would let go and shut in by leaving, and the enemy's pillbugs nearby."""
    cdef int origin = p.cell[piece]
    cdef int ring = ring_at(p, origin)
    cdef int freed[2]
    cdef int direction, cell, other, held = 0
    freed[0] = freed[1] = 0
    while ring:
        direction = lowest_bit(ring)
        ring &= ring - 1
        cell = neighbour(origin, direction)
        other = p.top[cell]
        freed[colour_of(other) ^ scene.colour] += (
            (standing_in(scene.entries[other]) == 2) & (not splits(p, cell, direction))
        )
        held += (standing_in(scene.entries[other]) < 2) & splits(p, cell, direction)
    return (min(freed[0], 2) * 3 + min(freed[1], 2)) * 3 + min(held, 2)


cdef inline void select_piece(
    const Position* p, const Scene* scene, int piece, uint16_t* rows
) noexcept nogil:
    """List the rows of a piece that has a move."""
    cdef int cell = p.cell[piece], bug = bug_of(piece)
    cdef int thrown = colour_of(piece) ^ scene.colour
    cdef int side
    memset(rows, 0, PIECE_FEATURES * sizeof(uint16_t))
    rows[0] = MOVER_ROWS + scene.entries[piece]
    if cell == NOWHERE:
        return
    rows[1] = STIR_ROWS + (thrown * BUGS + bug) * 4 + min(distance(cell, scene.last), 4) - 1
    rows[2] = TIE_ROWS + bug * 27 + ties_of(p, scene, piece)
    for side in range(2):
        rows[3 + side] = ORIGIN_ROWS + (2 * thrown + side) * PLACES + place_of(
            p, cell, scene.queens[side]
        )
    if thrown:
        rows[0] = THROWN_ROWS + (bug * 4 + min(distance(cell, scene.queens[0]), 3)) * 4 + min(
            distance(cell, scene.queens[1]), 3
        )
    else:
        rows[5] = CONTACT_ROWS + scene.contacts[piece & 15] - RING_TABLE


cdef inline void select_cell(
    const Position* p, const Scene* scene, int cell, uint16_t* rows
) noexcept nogil:
    """List the rows of a destination. There is no branch, since none could be predicted."""
    cdef bint occupied = p.top[cell] != NO_PIECE
    cdef int usual = 3 if occupied else 2 * (GRID.count[ring_at(p, cell)] == 1)
    cdef int direction, beside, touch
    rows[0] = RING_ROWS + occupied * RING_CLASSES + ring_class(p, cell, scene.colour)
    rows[1] = PLACE_ROWS + place_of(p, cell, scene.queens[0])
    rows[2] = PLACE_ROWS + PLACES + place_of(p, cell, scene.queens[1])
    rows[3] = REPLY_ROWS + (bug_of(p.last) * 4 + min(distance(cell, scene.last), 3)) * 4 + min(
        distance(cell, scene.queens[1]), 3
    )
    rows[4] = (TOP_ROWS + scene.sorts[p.top[cell]]) & -<int>occupied
    for direction in range(6):
        beside = neighbour(cell, direction)
        touch = max(usual, <int>splits(p, beside, direction))
        rows[5 + direction] = (
            (NEIGHBOUR_ROWS + touch * NEIGHBOURS + scene.sorts[p.top[beside]])
            & -<int>(p.top[beside] != NO_PIECE)
        )


cdef inline void select_summaries(const Scene* scene, MoveFeatures* features) noexcept nogil:
    cdef int i, entry, row
    for i in range(SUMMARY_FEATURES):
        entry = scene.wholes[i // 4][i % 4]
        row = SUMMARY_ROWS + i // 4 * SUMMARIES + entry - QUEEN_TABLE
        features.summaries[0][i] = 0 if entry == NO_ENTRY else row
        features.summaries[1][i] = 0 if entry == NO_ENTRY else row + 2 * SUMMARIES


cdef inline void select_moves(
    const Position* p, const Move* moves, int count, MoveFeatures* features, int32_t* places
) noexcept nogil:
    """List the features of legal moves, none of which is a pass.

    A move's place is 65536 times its piece's index in the lists, plus its destination's. Its pair
    tells what neither vector can: how far the piece goes, which is 0 from the hand.
    """
    cdef uint8_t met[<int>CELLS]
    cdef uint16_t destinations[<int>MAX_DESTINATIONS]
    cdef uint8_t piece_places[32]
    cdef uint16_t pairs[32]
    cdef uint32_t movers = 0
    cdef Scene scene
    cdef int i, piece, cell, cells = 0, pieces = 0
    set_scene(p, &scene)
    select_summaries(&scene, features)
    for i in range(count):
        met[destination_of(moves[i])] = 0
        movers |= bit(piece_of(moves[i]))
    for i in range(count):
        cell = destinations[cells] = destination_of(moves[i])
        cells += not met[cell]
        met[cell] = 1
    for i in range(cells):
        met[destinations[i]] = i
        select_cell(p, &scene, destinations[i], features.cells[i])
    while movers:
        piece = lowest_bit(movers)
        movers &= movers - 1
        select_piece(p, &scene, piece, features.pieces[pieces])
        piece_places[piece], pieces = pieces, pieces + 1
        pairs[piece] = 4 * 7 * ((colour_of(piece) ^ scene.colour) * ROLES + (
            bug_of(piece) if p.in_hand & bit(piece) else role_in(scene.entries[piece])
        ))
    features.piece_count, features.cell_count = pieces, cells
    for i in range(count):
        piece, cell = piece_of(moves[i]), destination_of(moves[i])
        places[i] = piece_places[piece] << 16 | met[cell]
        features.pairs[i] = pairs[piece] + GRID.count[ring_at(p, cell)] + 7 * (
            min(GRID.distance[shifted(p.cell[piece], -cell)], 3) & (p.cell[piece] >> 10) - 1
        )
