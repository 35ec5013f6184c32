import ctypes
from array import array

import numpy as np
import pytest

from entrant.engines.hive.board import Board
from entrant.engines.hive.inputs import INPUTS_PER_SIDE, inputs_of, replay_inputs

MOVES = np.zeros(1, np.uint16)


def room(dtype=np.uint16):
    return np.zeros((1, 2, INPUTS_PER_SIDE), dtype)


@pytest.mark.parametrize("moves", [MOVES, MOVES.data, array("H", [0]), (ctypes.c_uint16 * 1)()])
def test_any_buffer_of_the_right_items_is_read(moves):
    replay_inputs("Base", moves, out := room())
    assert out.tolist() == [inputs_of(Board("Base"))]


def test_an_empty_array_is_read():
    out = room()
    replay_inputs("Base", array("H"), out[:0])
    assert not out.any()


@pytest.mark.parametrize(
    "out",
    [
        *map(room, (np.int16, np.uint32, np.float16, ">u2", "u1,u1")),
        room()[0],
        room()[:, ::-1],
        np.asfortranarray(room()),
    ],
)
def test_other_items_axes_and_strides_are_refused(out):
    with pytest.raises(ValueError, match="expected a contiguous 3-D array of uint16"):
        replay_inputs("Base", MOVES, out)


def test_only_a_writable_buffer_is_written():
    with pytest.raises(ValueError, match="read-only"):
        replay_inputs("Base", MOVES, room().data.toreadonly())
    with pytest.raises(TypeError):
        replay_inputs("Base", MOVES, None)
