# The features that a guided NNUE adds to those of inputs.pxd: what each piece touches, and what it
# can reach. docs/reference/hive-nets.md names the values along each axis.

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from entrant.engines.hive.grid cimport CELLS, GRID, opposite, shifted
from entrant.engines.hive.inputs cimport INPUTS, NEAR_CELLS, RING_FORMS, SIDE_INPUTS, SideInputs
from entrant.engines.hive.position cimport SLOTS, Position, colour_ring, ring_at
from entrant.engines.hive.tables cimport ROLES, STANDINGS


cdef enum:
    RING_CLASSES = 92  # rings of empty, friendly and enemy cells, up to turns and mirrors
    OFFSET_CLASSES = 12  # cells up to five steps away likewise, and one class for all the others
    PLACES = RING_FORMS * NEAR_CELLS + OFFSET_CLASSES  # cells as a queen sees them
    # Where each table starts.
    RING_TABLE = INPUTS
    LEAF_TABLE = RING_TABLE + ROLES * 2 * RING_CLASSES
    STACK_TABLE = LEAF_TABLE + ROLES * 2 * ROLES * 3 * 2
    LINE_TABLE = STACK_TABLE + 2 * 2 * 8 * 2 * 4
    CLIMB_TABLE = LINE_TABLE + 2 * STANDINGS * OFFSET_CLASSES * 3
    THROW_TABLE = CLIMB_TABLE + 2 * STANDINGS * 6 * 6
    ESCAPE_TABLE = THROW_TABLE + 2 * 4 * 3 * 3 * 3 * 3
    GATE_TABLE = ESCAPE_TABLE + 3 * 7 * 2
    PLACING_TABLE = GATE_TABLE + 5 * RING_CLASSES
    GUIDED_INPUTS = PLACING_TABLE + 7 * 8 * 6
    # Where each sort of feature stands in a side's list.
    CONTACTS = SIDE_INPUTS  # by slot
    REACHES = CONTACTS + SLOTS  # of the beetles, the grasshoppers, the mosquito and the pillbug
    GATES = REACHES + 7  # of the queen's empty neighbours
    PLACING = GATES + 5
    GUIDED_SIDE_INPUTS = PLACING + 1

cdef struct Classes:
    uint8_t of_ring[64 * 64]  # by 64 times the friendly neighbours, plus all the neighbours
    uint8_t of_offset[CELLS]  # by the difference of two cells
    uint8_t far_sides[CELLS]  # likewise: the second's neighbours on the first's lines, beyond it
    uint16_t places[64][32]  # by a queen's ring and a cell's number in ``numbers``
    uint8_t numbers[CELLS]  # by the difference of two cells

cdef Classes CLASSES


# Lists each colour's features of inputs.pxd, and then its contacts.
cdef void select_guided_inputs(const Position* p, SideInputs* inputs) noexcept nogil

# Writes the contacts of one colour's pieces by slot. ``entries`` are both colours' entries in the
# tables, by piece.
cdef void select_contacts(
    const Position* p, int colour, const uint16_t* entries, uint16_t* out
) noexcept nogil


cdef inline int ring_class(const Position* p, int cell, int colour) noexcept nogil:
    return CLASSES.of_ring[64 * colour_ring(p, cell, colour) + ring_at(p, cell)]


cdef inline bint splits(const Position* p, int cell, int direction) noexcept nogil:
    """Whether ``cell`` has several runs of neighbours once the one whose ``direction`` leads to it
    comes or goes."""
    return GRID.runs[ring_at(p, cell) ^ 1 << opposite(direction)] > 1


cdef inline int place_of(const Position* p, int cell, int queen) noexcept nogil:
    """Name a cell as the queen's ring lies in its least form, or else by its offset's class."""
    return CLASSES.places[ring_at(p, queen)][CLASSES.numbers[shifted(cell, -queen)]]
