# The NNUE's active features for each side: its entries in the tables, and the cells near its queen.
#
# The cells are named as they lie once the ring of the queen's neighbours is turned and mirrored
# into its least form, so that one weight serves a pattern in all twelve orientations.

from libc.stdint cimport int8_t, uint8_t, uint16_t

from entrant.engines.hive.grid cimport NOWHERE, shifted
from entrant.engines.hive.position cimport (
    BUGS,
    NO_PIECE,
    Position,
    bug_of,
    colour_of,
    colour_ring,
    queen_of,
    ring_at,
)
from entrant.engines.hive.tables cimport NO_ENTRY, SIDE_ENTRIES, select_entries, standing_in


cdef enum:
    RING_FORMS = 13
    NEAR_CELLS = 19  # the queen's own, and those one and two steps away
    # A cell holds a piece, by owner, freedom and bug; or is empty, by which sides touch it.
    EMPTY_CONTENTS = 2 * 3 * BUGS
    CONTENTS = EMPTY_CONTENTS + 4
    NO_INPUT = NO_ENTRY
    NEAR_TABLE = NO_ENTRY + 1
    INPUTS = NEAR_TABLE + RING_FORMS * NEAR_CELLS * CONTENTS
    SIDE_INPUTS = SIDE_ENTRIES + NEAR_CELLS

cdef struct Views:
    uint8_t form[64]  # by ring
    int8_t offsets[64][<int>NEAR_CELLS]  # by ring: where each of the form's cells really is

cdef Views VIEWS

cdef struct SideInputs:
    uint16_t at[<int>SIDE_INPUTS]


cdef inline int content_of(
    const Position* p, int cell, int colour, const SideInputs* inputs
) noexcept nogil:
    cdef int piece = p.top[cell]
    cdef int freedom  # free, stuck, or on top of the hive
    if piece == NO_PIECE:
        return EMPTY_CONTENTS + (
            (colour_ring(p, cell, colour) != 0) + 2 * (colour_ring(p, cell, colour ^ 1) != 0)
        )
    freedom = max(standing_in(inputs[colour_of(piece)].at[piece & 15]) - 1, 0)
    return ((colour_of(piece) ^ colour) * 3 + freedom) * BUGS + bug_of(piece)


cdef inline void select_inputs(const Position* p, SideInputs* inputs) noexcept nogil:
    """List the active features by colour. Each index tells of one thing, so a move changes few."""
    cdef int colour, queen, ring, first, i
    cdef uint16_t* out
    select_entries(p, inputs[0].at, inputs[1].at)
    for colour in range(2):
        queen, out = p.cell[queen_of(colour)], inputs[colour].at + SIDE_ENTRIES
        ring = ring_at(p, queen)
        first = NEAR_TABLE + VIEWS.form[ring] * NEAR_CELLS * CONTENTS
        for i in range(NEAR_CELLS):
            out[i] = NO_INPUT if queen == NOWHERE else first + i * CONTENTS + content_of(
                p, shifted(queen, VIEWS.offsets[ring][i]), colour, inputs
            )
