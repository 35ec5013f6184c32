import math
import os

import numpy as np
import pytest
from halite_games import play, position, short_game
from onnx_nets import cell_net, linear_net

from entrant.base.errors import InputError
from entrant.bots.halite.catalogue import CATALOGUE, make_builtin
from entrant.bots.halite.features import global_features, planes
from entrant.bots.halite.model_file import POLICY_MODEL
from entrant.bots.halite.policy import PolicyBot
from entrant.bots.interface import BotConfig, Turn
from entrant.engines.halite.start import new_game

RANDOM = np.random.default_rng(1).normal(size=(7, 6))


def test_the_tensors_are_the_documented_ones():
    ships, cells = [(0, 5, 6, 250), (1, 7, 8, 1000)], [(3, 4, 400), (9, 1, 1000)]
    state = position(ships, cells, (0, 4000), [(1, 11, 12)], turn=259)
    state.me = 1
    board = planes(state)
    marked = [sorted(map(tuple, np.argwhere(board[..., k] >= 0.5))) for k in range(7)]
    assert marked[:4] == [[(12, 11), (13, 13)], [(8, 7)], [(2, 2)], [(6, 5)]]
    assert (board[4, 3, 4], board[6, 5, 5], board[8, 7, 5], marked[6]) == (2, 0.5, 2, [(1, 9)])
    bits = [1, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 1]
    assert global_features(state).tolist() == pytest.approx([*bits, math.log(4010) / 8, 0, 1, 1])


@pytest.mark.parametrize(
    ("action", "line"), list(enumerate(["", "g c 0", *(f"m 0 {d}" for d in "nswe")]))
)
def test_each_output_is_its_action(tmp_path, action, line):
    path = cell_net(tmp_path / "n.onnx", np.zeros((7, 6)), np.eye(6)[action])
    bot = make_builtin(BotConfig(model=path))
    assert bot.choose(position([(0, 5, 6, 0)]), Turn()) == line


@pytest.mark.parametrize("side", [8, 40, 64, 72])
@pytest.mark.parametrize("options", [{}, {"padding": "wrap", "anchor": "centre"}])
def test_every_cell_of_every_map_gets_its_own_output(tmp_path, side, options):
    bot = PolicyBot(cell_net(tmp_path / "n.onnx", RANDOM, batch=(), swapped=True), options)
    state = short_game(4, side)
    logits = planes(state) @ RANDOM
    expected = logits - np.log(np.exp(logits).sum(-1, keepdims=True))
    assert np.allclose(bot.logits(state), expected, atol=1e-4)


def test_a_reckless_net_never_overspends_or_sinks_its_own_ships(tmp_path):
    weights = RANDOM + 4 * np.outer(np.eye(7)[0], np.eye(6)[1])
    state = short_game(2, 8, 100, NEW_ENTITY_ENERGY_COST=200, DROPOFF_COST=1500)
    replay = play(state, "policy", None, model=cell_net(tmp_path / "n.onnx", weights))
    statistics = replay["game_statistics"]["player_statistics"][0]
    assert (statistics["self_collisions"], statistics["ships_spawned"] > 3) == (0, True)


def test_a_net_that_does_not_fit_is_refused_with_both_shapes(tmp_path):
    for path, cause in [
        (cell_net(tmp_path / "a.onnx", np.zeros((8, 6))), r"64, 64, 7\].*64, 64, 8\]"),
        (cell_net(tmp_path / "b.onnx", np.zeros((7, 5))), r"64, 64, 6\].*64, 64, 5\]"),
        (linear_net(tmp_path / "c.onnx", [1, 2]), "expected Halite's inputs"),
    ]:
        with pytest.raises(InputError, match=cause):
            make_builtin(BotConfig("policy", path))
    path = cell_net(tmp_path / "d.onnx", RANDOM, metadata={"padding": "wrap"})
    assert CATALOGUE.describe_model(path)["padding"] == "wrap"


@pytest.mark.parametrize(
    ("metadata", "cause"),
    [
        ({"format": "entrant-model", "version": "2"}, "model version '2'"),
        ({"game": "kore"}, "expected a model for halite, found one for 'kore'"),
        ({"encoding": "mine"}, "encoding is standard, not 'mine'"),
        ({"padding": "none"}, "padding=none needs free sides"),
    ],
)
def test_metadata_that_cannot_be_honoured_is_refused(tmp_path, metadata, cause):
    with pytest.raises(InputError, match=cause):
        CATALOGUE.describe_model(cell_net(tmp_path / "n.onnx", RANDOM, metadata=metadata))


def test_sampled_moves_follow_the_seed_and_a_spawn_needs_a_majority(tmp_path):
    path = cell_net(tmp_path / "n.onnx", np.zeros((7, 6)), [0, 0.1, 0, 0, 0, 0])
    state = position([(0, x, 6, 0) for x in range(0, 16, 2)], banks=(4000, 0), DROPOFF_COST=9000)
    first, again, other = (
        PolicyBot(path, {"choice": "sampled"}, seed).choose(state, Turn()) for seed in (1, 1, 2)
    )
    assert first == again != other and "g" not in first + other
    assert "g" in PolicyBot(path, {}).choose(state, Turn())


@pytest.mark.parametrize(
    ("ending", "turn", "movers"), [("safe", 400, 1), ("pile", 300, 1), ("pile", 400, 2)]
)
def test_ships_pile_up_at_home_only_at_the_end_and_when_asked(tmp_path, ending, turn, movers):
    weights = np.zeros((7, 6))
    weights[1], weights[5] = [1, -9, 0, 5, 0, 0], [0, 0, 9, 0, 0, 0]  # south; if laden, north
    bot = PolicyBot(cell_net(tmp_path / "n.onnx", weights), {"ending": ending})
    state = position([(0, 2, 1, 0), (0, 2, 3, 500)], turn=turn)
    assert bot.choose(state, Turn()).count("m") == movers


def test_the_shipped_net_is_small_and_mines_well():
    assert os.path.getsize(POLICY_MODEL) < 3_000_000
    assert CATALOGUE.describe_model(POLICY_MODEL)["bots"] == ["policy"]
    state = new_game(101, 2, (32, 32))
    play(state, "policy", None)
    assert state.players()[0].score > 55_000
