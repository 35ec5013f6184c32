# The NNUE's active features for each side: its entries in the tables, and the cells near its queen.
#
# The cells are named as they lie once the ring of the queen's neighbours is turned and mirrored
# into its least form, so that one weight serves a pattern in all twelve orientations.

from libc.stdint cimport int8_t, uint8_t, uint16_t, uint32_t

from entrant.engines.core.nnue cimport MAX_ACTIVE_FEATURES
from entrant.engines.hive.grid cimport NOWHERE, shifted
from entrant.engines.hive.position cimport (
    BUGS,
    NO_PIECE,
    Position,
    bug_of,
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
    uint16_t at[<int>MAX_ACTIVE_FEATURES]  # SIDE_INPUTS of them


cdef inline void name_pieces(const SideInputs* inputs, uint8_t* contents) noexcept nogil:
    """List what each piece in play makes of its cell: 32 as White sees them, then as Black."""
    cdef int colour, slot
    cdef uint8_t freedom  # free, stuck, or on top of the hive
    for colour in range(2):
        for slot in range(16):
            freedom = max(standing_in(inputs[colour].at[slot]) - 1, 0)
            contents[48 * colour + slot] = freedom * BUGS + bug_of(slot)
            contents[32 - 16 * colour + slot] = (3 + freedom) * BUGS + bug_of(slot)
    contents[<int>NO_PIECE] = contents[32 + <int>NO_PIECE] = EMPTY_CONTENTS


cdef inline int content_of(
    const Position* p, int cell, int colour, const uint8_t* contents
) noexcept nogil:
    """There is no branch, since whether a cell is empty cannot be predicted."""
    cdef int touches = (
        (colour_ring(p, cell, colour) != 0) + 2 * (colour_ring(p, cell, colour ^ 1) != 0)
    )
    return contents[32 * colour + p.top[cell]] + (touches & -<int>(p.top[cell] == NO_PIECE))


cdef inline uint32_t select_inputs(const Position* p, SideInputs* inputs) noexcept nogil:
    """List the active features by colour. Each index tells of one thing, so a move changes few.

    Returns the pinned pieces.
    """
    cdef int colour, queen, ring, first, i
    cdef uint16_t* out
    cdef uint8_t contents[64]
    cdef uint32_t pinned = select_entries(p, inputs[0].at, inputs[1].at)
    name_pieces(inputs, contents)
    for colour in range(2):
        queen, out = p.cell[queen_of(colour)], inputs[colour].at + SIDE_ENTRIES
        ring = ring_at(p, queen)
        first = NEAR_TABLE + VIEWS.form[ring] * NEAR_CELLS * CONTENTS
        for i in range(NEAR_CELLS):
            out[i] = NO_INPUT if queen == NOWHERE else first + i * CONTENTS + content_of(
                p, shifted(queen, VIEWS.offsets[ring][i]), colour, contents
            )
    return pinned
