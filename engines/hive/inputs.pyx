"""The NNUE's active features, for a position or for whole games.

docs/reference/hive-nets.md lists them.
"""

from libc.stdint cimport uint16_t
from libc.string cimport memcpy

from entrant.engines.core.buffers cimport UINT16_ITEMS, items_of, view_of, writable_items_of
from entrant.engines.hive.board cimport Board
from entrant.engines.hive.grid cimport offset
from entrant.engines.hive.movegen cimport is_legal
from entrant.engines.hive.position cimport UNDECIDED, Move, make_move, mover, outcome

from entrant.base.errors import InputError

cdef Views VIEWS

INPUT_COUNT, INPUTS_PER_SIDE, BLANK_INPUT = INPUTS, SIDE_INPUTS, NO_INPUT
NEAR_SHAPE = (RING_FORMS, NEAR_CELLS, CONTENTS)


cdef void fill_views() except *:
    cdef int ring, i
    images = [[(hand * d + turn) % 6 for d in range(6)] for hand in (1, 5) for turn in range(6)]
    least = [
        min([(sum([(ring >> image[i] & 1) << i for i in range(6)]), image) for image in images])
        for ring in range(64)
    ]
    forms = sorted({form for form, _ in least})
    for ring in range(64):
        form, image = least[ring]
        VIEWS.form[ring] = forms.index(form)
        for i in range(6):
            VIEWS.offsets[ring][1 + i] = offset(image[i])
            VIEWS.offsets[ring][7 + i] = 2 * offset(image[i])
            VIEWS.offsets[ring][13 + i] = offset(image[i]) + offset(image[(i + 1) % 6])


fill_views()


cdef void for_the_mover(const Position* p, uint16_t* out) noexcept nogil:
    cdef SideInputs inputs[2]
    select_inputs(p, inputs)
    memcpy(out, inputs[mover(p)].at, SIDE_INPUTS * sizeof(uint16_t))
    memcpy(out + SIDE_INPUTS, inputs[mover(p) ^ 1].at, SIDE_INPUTS * sizeof(uint16_t))


def inputs_of(Board board not None):
    cdef uint16_t inputs[2][<int>SIDE_INPUTS]
    for_the_mover(&board.position, inputs[0])
    return inputs


def replay_inputs(str game_type not None, moves, out):
    moves, out = view_of(moves, UINT16_ITEMS, 1), view_of(out, UINT16_ITEMS, 3)
    cdef const Move* codes = <const Move*>items_of(moves)
    cdef uint16_t* features = <uint16_t*>writable_items_of(out)
    cdef Position position = Board(game_type).position
    cdef Py_ssize_t ply, plies = len(moves)
    cdef Move move
    if out.shape != (plies, 2, INPUTS_PER_SIDE):
        raise ValueError(f"the shape must be ({plies}, 2, {INPUTS_PER_SIDE})")
    for ply in range(plies):
        if ply:
            move = codes[ply - 1] & 0x7FFF
            if outcome(&position) != UNDECIDED or not is_legal(&position, move):
                raise InputError(f"move {ply} of a game is not legal")
            make_move(&position, move)
        for_the_mover(&position, features + ply * 2 * SIDE_INPUTS)
