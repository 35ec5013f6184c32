"""The net's inputs, for a position or for whole games. docs/hive-models.md lists them."""

from libc.stdint cimport uint16_t
from libc.string cimport memcpy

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
    memcpy(out, &inputs[mover(p)], sizeof(SideInputs))
    memcpy(out + SIDE_INPUTS, &inputs[mover(p) ^ 1], sizeof(SideInputs))


def inputs_of(Board board not None):
    cdef uint16_t inputs[2][<int>SIDE_INPUTS]
    for_the_mover(&board.position, inputs[0])
    return inputs


def replay_inputs(str game_type not None, const uint16_t[::1] moves, uint16_t[:, :, ::1] out):
    cdef Position position = Board(game_type).position
    cdef Py_ssize_t ply
    cdef Move move
    if out.shape[0] != moves.shape[0] or out.shape[1] != 2 or out.shape[2] != SIDE_INPUTS:
        raise ValueError(f"the shape must be ({moves.shape[0]}, 2, {INPUTS_PER_SIDE})")
    for ply in range(moves.shape[0]):
        if ply:
            move = moves[ply - 1] & 0x7FFF
            if outcome(&position) != UNDECIDED or not is_legal(&position, move):
                raise InputError(f"move {ply} of a game is not legal")
            make_move(&position, move)
        for_the_mover(&position, &out[ply, 0, 0])
