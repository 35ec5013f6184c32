"""ONNX nets whose weights are not finite, in the simultaneous games."""

import numpy as np
import pytest
from engine_process import entrant
from in_process import run
from onnx_nets import cell_net, linear_net

from entrant.bots.halite.features import ACTIONS, PLANES

NETS = {
    "halite": (cell_net, (PLANES, ACTIONS), {}),
    "kore": (linear_net, (20, 1), {"then": "Tanh"}),
    "nero": (linear_net, (18, 4), {"then": "Sigmoid"}),
}


def net_with(path, game, weight):
    make, shape, options = NETS[game]
    weights = np.ones(shape)
    weights[3] = weight
    return make(path / "net.onnx", weights, **options)


@pytest.mark.parametrize("game", NETS)
def test_an_engine_refuses_a_net_of_nans(tmp_path, game):
    pipes = ["--stdio"] * (game == "nero")
    done = entrant("engine", game, *pipes, "--model", net_with(tmp_path, game, np.nan))
    error = done.stderr.removeprefix("Failed to create DXGI factory.\n")  # onnxruntime, under wine
    assert (done.returncode, error.count("\n")) == (2, 1) and "not finite" in error


@pytest.mark.parametrize("game", NETS)
@pytest.mark.parametrize("weight", [np.inf, -np.inf])
def test_an_infinite_weight_is_refused_though_the_last_layer_is_bounded(tmp_path, game, weight):
    status, _, err = run("model", "info", net_with(tmp_path, game, weight))
    assert status == 2 and "not finite" in err


@pytest.mark.slow
@pytest.mark.parametrize("game", NETS)
def test_a_match_stops_before_any_game(tmp_path, game):
    done = entrant("match", game, net_with(tmp_path, game, np.nan), "random", "--games", 2)
    assert (done.returncode, done.stdout) == (2, "") and "not finite" in done.stderr
