"""Selects the features that a guided NNUE adds: what each piece touches, and what it can reach."""

from libc.stdint cimport uint16_t, uint32_t
from libc.string cimport memcpy

from entrant.engines.core.platform cimport lowest_bit
from entrant.engines.hive.grid cimport FAR, FULL_RING, NOWHERE, distance, neighbour, offset, shifted
from entrant.engines.hive.inputs cimport NO_INPUT, VIEWS, select_inputs
from entrant.engines.hive.movegen cimport copied_bugs, placement_cells
from entrant.engines.hive.position cimport (
    MOSQUITO,
    MOSQUITO_SLOT,
    NO_PIECE,
    PILLBUG,
    PILLBUG_SLOT,
    Move,
    bit,
    bug_of,
    colour_of,
    pieces_of,
    queen_of,
)
from entrant.engines.hive.tables cimport CLIMBED, STUCK, role_in, standing_in

cdef enum:
    FIRST_BEETLE = 3  # the slot; the grasshoppers follow the beetles
    FIRST_GRASSHOPPER = 5
    MANY_PLACES = 6

cdef Classes CLASSES

CONTACT_SHAPES = {
    "ring": (ROLES, 2, RING_CLASSES),
    "leaf": (ROLES, 2, ROLES, 3, 2),
    "stack": (2, 2, 8, 2, 4),
    "line": (2, STANDINGS, OFFSET_CLASSES, 3),
    "climb": (2, STANDINGS, 6, 6),
    "throw": (2, 4, 3, 3, 3, 3),
    "escape": (3, 7, 2),
    "gate": (5, RING_CLASSES),
    "placing": (7, 8, 6),
}
GUIDED_INPUT_COUNT, GUIDED_INPUTS_PER_SIDE = GUIDED_INPUTS, GUIDED_SIDE_INPUTS


cdef void fill_ring_classes() noexcept:
    cdef int ring, own, least, image, turn, hand, i, source
    cdef int count = 0
    for own in range(64):
        for ring in range(64):
            if own & ~ring:
                continue
            least = 64 * own + ring
            for turn in range(12):
                hand, image = 1 + 4 * (turn // 6), 0
                for i in range(6):
                    source = (hand * i + turn) % 6
                    image |= (64 * (own >> source & 1) + (ring >> source & 1)) << i
                least = min(least, image)
            if least == 64 * own + ring:
                CLASSES.of_ring[least], count = count, count + 1
            CLASSES.of_ring[64 * own + ring] = CLASSES.of_ring[least]


cdef void fill_offsets() noexcept:
    cdef int q, r, far, aside, away, gap, direction, steps
    for q in range(-FAR, FAR + 1):
        for r in range(-FAR, FAR + 1):
            far, aside = max(abs(q), abs(r), abs(q + r)), min(abs(q), abs(r), abs(q + r))
            if 0 < far <= FAR:
                CLASSES.of_offset[shifted(q, 32 * r)] = (far + 1) * (far + 1) // 4 + aside
    for gap in range(6):
        for direction in range(6):
            if GRID.distance[shifted(offset(gap), offset(direction))] > 1:
                continue  # the last piece that is jumped would not be the queen, or beside it
            for steps in range(2, 9):
                away = shifted(offset(gap), steps * offset(direction))
                CLASSES.far_sides[away] |= 1 << gap


cdef void fill_places() noexcept:
    cdef int ring, i, away, far = RING_FORMS * NEAR_CELLS
    for away in range(CELLS):
        CLASSES.numbers[away] = NEAR_CELLS + CLASSES.of_offset[away]
    for i in range(NEAR_CELLS):
        CLASSES.numbers[shifted(0, VIEWS.offsets[0][i])] = i
    for ring in range(64):  # the empty ring is that of a queen in hand
        for i in range(NEAR_CELLS):
            away = CLASSES.numbers[shifted(0, VIEWS.offsets[ring][i])]
            CLASSES.places[ring][away] = VIEWS.form[ring] * NEAR_CELLS + i if ring else far
        for i in range(OFFSET_CLASSES):
            CLASSES.places[ring][NEAR_CELLS + i] = far + i if ring else far


fill_ring_classes()
fill_offsets()
fill_places()


cdef inline int leaf_contact(
    const Position* p, int piece, int direction, const uint16_t* entries
) noexcept nogil:
    """Describe a piece with one neighbour by that neighbour, and by how it holds it."""
    cdef int cell = neighbour(p.cell[piece], direction)
    cdef int held = p.top[cell]
    cdef int hold = 2 if p.height[cell] > 1 else splits(p, cell, direction)
    cdef int pair = (role_in(entries[piece]) * 2 + colour_of(held ^ piece)) * ROLES
    return LEAF_TABLE + ((pair + role_in(entries[held])) * 3 + hold) * 2 + (
        distance(cell, p.cell[queen_of(colour_of(held))]) == 1
    )


cdef inline int stack_contact(const Position* p, int piece) noexcept nogil:
    cdef int under = p.below[piece]
    cdef int pair = ((bug_of(piece) == MOSQUITO) * 2 + colour_of(under ^ piece)) * 8 + bug_of(under)
    return STACK_TABLE + (pair * 2 + (p.below[under] != NO_PIECE)) * 4 + min(
        distance(p.cell[piece], p.cell[queen_of(colour_of(piece) ^ 1)]), 3
    )


cdef void select_contacts(
    const Position* p, int colour, const uint16_t* entries, uint16_t* out
) noexcept nogil:
    cdef uint32_t rest = p.on_top & pieces_of(colour)
    cdef int piece, ring
    for piece in range(SLOTS):
        out[piece] = NO_INPUT
    while rest:
        piece = lowest_bit(rest)
        rest &= rest - 1
        ring = ring_at(p, p.cell[piece])
        if p.below[piece] != NO_PIECE:
            out[piece & 15] = stack_contact(p, piece)
        elif GRID.count[ring] == 1:
            out[piece & 15] = leaf_contact(p, piece, lowest_bit(ring), entries)
        else:
            out[piece & 15] = RING_TABLE + ring_class(p, p.cell[piece], colour) + RING_CLASSES * (
                2 * role_in(entries[piece]) + (standing_in(entries[piece]) == STUCK)
            )


cdef inline int line_reach(const Position* p, int piece, int standing) noexcept nogil:
    """Describe where a jumper stands from the enemy queen, and how many of its gaps it faces."""
    cdef int queen = p.cell[queen_of(colour_of(piece) ^ 1)]
    cdef int away = shifted(p.cell[piece], -queen) if queen != NOWHERE else 0
    return LINE_TABLE + min(GRID.count[CLASSES.far_sides[away] & ~ring_at(p, queen)], 2) + 3 * (
        CLASSES.of_offset[away]
        + OFFSET_CLASSES * (standing + STANDINGS * (bug_of(piece) == MOSQUITO))
    )


cdef inline int climb_reach(const Position* p, int piece, int standing) noexcept nogil:
    cdef int enemy = queen_of(colour_of(piece) ^ 1)
    cdef int cell = p.cell[piece]
    return CLIMB_TABLE + distance(cell, p.cell[enemy + PILLBUG_SLOT]) + 6 * (
        distance(cell, p.cell[enemy]) + 6 * (standing + STANDINGS * (bug_of(piece) == MOSQUITO))
    )


cdef inline int throw_reach(const Position* p, int thrower, uint32_t pinned) noexcept nogil:
    """Describe what a pillbug, or a mosquito that copies one, might throw."""
    cdef int centre = p.cell[thrower]
    cdef int ring = ring_at(p, centre)
    cdef int gaps = min(6 - GRID.count[ring], 3)
    cdef int queens[2]  # by owner: 1 if it is beside the thrower, 2 if it can be lifted too
    cdef int others[2]
    cdef int piece, owner
    cdef bint liftable
    queens[0] = queens[1] = others[0] = others[1] = 0
    while ring:
        piece = p.top[neighbour(centre, lowest_bit(ring))]
        ring &= ring - 1
        owner = colour_of(piece ^ thrower)
        liftable = (pinned >> piece & 1 == 0) & (p.below[piece] == NO_PIECE)
        queens[owner] += (piece & 15 == 0) * (1 + liftable)
        others[owner] += (piece & 15 != 0) * liftable
    return THROW_TABLE + min(others[1], 2) + 3 * (min(others[0], 2) + 3 * (
        queens[1] + 3 * (queens[0] + 3 * (gaps + 4 * (bug_of(thrower) == MOSQUITO)))
    ))


cdef inline int escape_of(const Position* p, int queen, int standing) noexcept nogil:
    """Describe the queen's slides by how many neighbours it would have after the best."""
    cdef int cell = p.cell[queen]
    cdef int exits = GRID.slides[ring_at(p, cell)] if standing < CLIMBED else 0
    cdef int count = min(GRID.count[exits], 2), least = 6
    while exits:
        least = min(least, GRID.count[ring_at(p, neighbour(cell, lowest_bit(exits)))] - 1)
        exits &= exits - 1
    return ESCAPE_TABLE + (count * 7 + least) * 2 + (standing >= STUCK)


cdef inline void select_reaches(
    const Position* p, int colour, const uint16_t* entries, uint32_t pinned, uint16_t* out
) noexcept nogil:
    cdef int queen = queen_of(colour)
    cdef int i, piece, standing
    for i in range(5):
        piece = queen + FIRST_BEETLE + i
        standing = standing_in(entries[piece])
        if p.in_hand & bit(piece):
            out[i] = NO_INPUT
        elif FIRST_BEETLE + i < FIRST_GRASSHOPPER:
            out[i] = climb_reach(p, piece, standing)
        else:
            out[i] = line_reach(p, piece, standing)
    out[5] = out[6] = NO_INPUT
    piece = queen + MOSQUITO_SLOT
    if p.on_top & bit(piece):
        standing = standing_in(entries[piece])
        if standing == CLIMBED:
            out[5] = climb_reach(p, piece, standing)
        elif copied_bugs(p, p.cell[piece]) & 1 << PILLBUG:
            out[5] = throw_reach(p, piece, pinned)
        else:
            out[5] = line_reach(p, piece, standing)
    if p.on_top & bit(queen + PILLBUG_SLOT):
        out[6] = throw_reach(p, queen + PILLBUG_SLOT, pinned)


cdef inline void select_gates(const Position* p, int colour, uint16_t* out) noexcept nogil:
    """Describe what surrounds each empty neighbour of the queen."""
    cdef int queen = p.cell[queen_of(colour)]
    cdef int gaps = ~ring_at(p, queen) & FULL_RING if ring_at(p, queen) else 0
    cdef int first = GATE_TABLE + (GRID.count[gaps] - 1) * RING_CLASSES
    cdef int i, feature
    for i in range(5):
        feature = first + ring_class(p, neighbour(queen, lowest_bit(gaps | 32)), colour)
        out[i] = feature if gaps else NO_INPUT
        gaps &= gaps - 1


cdef inline int placing_of(const Position* p, int colour) noexcept nogil:
    """Describe the hand, and the cells to place on. If they are few, tell of the best one too."""
    cdef uint32_t hand = p.in_hand >> queen_of(colour) & 0x3FFF
    cdef int held = GRID.count[hand & 63] + GRID.count[hand >> 6 & 63] + GRID.count[hand >> 12]
    cdef int enemy = p.cell[queen_of(colour ^ 1)]
    cdef int nearest = FAR, count, i
    cdef Move cells[MANY_PLACES + 1]
    if not hand:
        return NO_INPUT
    count = placement_cells(p, colour, cells, MANY_PLACES)
    for i in range(count if count < MANY_PLACES else 0):
        nearest = min(nearest, distance(cells[i], enemy))
    return PLACING_TABLE + (count * 8 + min(held - 1, 7)) * 6 + nearest


cdef void select_guided_inputs(const Position* p, SideInputs* inputs) noexcept nogil:
    cdef uint32_t pinned = select_inputs(p, inputs)
    cdef uint16_t entries[32]
    cdef uint16_t* out
    cdef int colour, queen
    for colour in range(2):
        memcpy(entries + 16 * colour, inputs[colour].at, 16 * sizeof(uint16_t))
    for colour in range(2):
        out, queen = inputs[colour].at, queen_of(colour)
        select_contacts(p, colour, entries, out + CONTACTS)
        if p.on_top & bit(queen):  # the near cells tell of its contacts already
            out[<int>CONTACTS] = escape_of(p, queen, standing_in(entries[queen]))
        select_reaches(p, colour, entries, pinned, out + REACHES)
        select_gates(p, colour, out + GATES)
        out[<int>PLACING] = placing_of(p, colour)
