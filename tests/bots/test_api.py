"""What users' bots are given: orders, copies, steps and arrays."""

import subprocess
import sys
from itertools import pairwise
from random import Random

import numpy as np
import pytest

from entrant.base.errors import IllegalMoveError
from entrant.base.registry import GAMES
from entrant.bots.gomoku import api as gomoku
from entrant.bots.gomoku import arrays as gomoku_arrays
from entrant.bots.halite import api as halite
from entrant.bots.halite import arrays as halite_arrays
from entrant.bots.hive import api as hive
from entrant.bots.hive import arrays as hive_arrays
from entrant.bots.kore import api as kore
from entrant.bots.kore import arrays as kore_arrays
from entrant.bots.nero import api as nero
from entrant.bots.nero import arrays as nero_arrays


def test_only_the_arrays_need_numpy():
    imports = "; ".join(f"import entrant.bots.{game}.api" for game in GAMES.built_in)
    code = f"{imports}; import sys; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-P", "-c", code]).returncode == 0


@pytest.mark.parametrize("kind", [hive.Board, gomoku.Board])
def test_a_board_takes_a_move_that_numpy_chose(kind):
    board = kind()
    board.play(move := np.array(board.legal_moves())[0])
    assert board.history == [move] == [kind().canonical(move)]


def test_hive_planes_show_stacks_to_the_mover():
    board = hive.Board(r"Base;;;wB1;bA1 wB1-;wQ -wB1;bQ bA1-;wB2 \wB1;bG1 bQ-;wB2 wB1")
    planes = hive_arrays.planes(board)
    assert planes[8 + hive_arrays.BUGS.index("B")].max() == 2  # Black is to move
    assert (planes[:8].sum(), planes[8:16].sum(), planes[16].sum()) == (3, 3, 1)
    assert hive_arrays.encode(board)[-1] == 0
    assert not hive_arrays.planes(hive.Board()).any()
    assert sum(cell in board.stacks() for cell in hive.neighbours((0, 0))) == 2


def test_the_longest_hive_fits_the_planes():
    pieces = ["S1", "Q", "S2", "B1", "B2", "G1", "G2", "G3", "A1", "A2", "A3", "M", "L", "P"]
    board = hive.Board("Base+MLP;;;wS1;bS1 wS1-")
    for last, piece in pairwise(pieces):
        board.play(f"w{piece} -w{last}")
        board.play(f"b{piece} b{last}-")
    assert (hive_arrays.planes(board)[16].sum(axis=0) == [1] * 14 + [-1] * 14).all()


def test_gomoku_planes_are_by_row_and_for_the_mover():
    planes = gomoku_arrays.encode(gomoku.Board("6,1 2,3 0,0", size=(7, 5)))
    assert planes.shape == (3, 5, 7) and (planes.sum(axis=0) == 1).all()
    assert np.argwhere(planes[:2]).tolist() == [[0, 3, 2], [1, 0, 0], [1, 1, 6]]


def test_halite_lists_what_can_be_paid_for():
    state = halite.State([[500] * 8] * 8, [(1, 1), (5, 5)])
    assert halite.legal_orders(state) == ["g"]
    state.step(["g", ""])
    assert halite.legal_orders(state, state.ships(0)[0]) == [f"m 0 {way}" for way in "onswe"]
    state.step(["m 0 n", ""])
    assert halite.legal_orders(state, state.ships(0)[0]) == ["m 0 o", "c 0"]
    planes, _ = halite_arrays.encode(state)
    assert planes[0, 1, 1] == 1 == planes[..., 1].sum()
    state.step(["c 0", ""])
    assert halite.legal_orders(state) == []


def test_each_listed_kore_launch_comes_home():
    game = kore.Game(kore.new_game(1))
    assert kore.legal_orders(game.state, game.state.shipyards(0)[0]) == ["SPAWN_1"]
    observation = game.state.observation()
    observation["players"] = [[25, {"0-1": [0, 21, 100]}, {}]]
    state = kore.State(observation)
    orders = kore.legal_orders(state, state.shipyards(0)[0])
    assert orders[:2] == ["SPAWN_1", "SPAWN_2"] and len(orders) == 2 + 40 + 400
    for order in orders[2:]:
        trial = state.copy()
        trial.step([{"0-1": order}])
        assert trial.fleets() and trial.project(40)[-1].shipyards()[0].ships == 21
    assert kore.legal_orders(state, state.shipyards(0)[0], 2)[2:4] == ["LAUNCH_2_NS", "LAUNCH_2_EW"]
    state.step([{"0-1": "LAUNCH_5_S"}])
    planes, vector = kore_arrays.encode(state)
    named = dict(zip(kore_arrays.PLANES, planes, strict=True))
    assert (named["own_garrison"][0, 0], named["own_ships"][1, 0]) == (16, 5)
    assert vector.tolist() == [1, 398, 25, 0]


def test_a_copied_battle_goes_its_own_way():
    def run(battle, seed, ticks):
        random = Random(seed)
        for _ in range(ticks):
            battle.step([[[1, random.random(), 1, 0] for _ in range(50)] for _ in range(2)])
        return battle.sensors(0), battle.sensors(1)

    battle = nero.Battle(seed=4, max_ticks=40)
    run(battle, 0, 20)
    twin, other = battle.copy(), battle.copy()
    expected = run(battle, 1, 20)
    del battle
    assert run(other, 2, 20) != expected == run(twin, 1, 20)
    with pytest.raises(IllegalMoveError, match="over"):
        run(twin, 1, 1)
    rows, alive = nero_arrays.encode([expected[0][0], []])
    assert rows.shape == (2, 18) and alive.tolist() == [True, False]
