"""Conversion of ONNX nets, against what onnxruntime makes of them."""

import json
import subprocess
import sys

import numpy as np
import pytest
from in_process import entrant
from onnx_graphs import Graph, assert_same_answers, seer
from onnx_nets import linear_net, plane_net

from entrant.base.errors import InputError
from entrant.bots.games import make_bot
from entrant.bots.gomoku.catalogue import CATALOGUE, NET_MODEL, load_model
from entrant.bots.gomoku.convert import from_onnx
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.model import save_model
from entrant.engines.gomoku.board import RULES, Board
from entrant.engines.gomoku.planes import PLANES, Planes


@pytest.mark.parametrize("channels", [5, 16, 24, 32, 44])
def test_a_residual_net_with_batch_norm_and_dense_heads(tmp_path, channels):
    g = Graph("batch", 3, 7, 6)
    stem = g("Relu", g.conv("x", 3, channels))
    normal = g("BatchNormalization", stem, *[(channels,)] * 3, np.full(channels, 2.0))
    trunk = g("Relu", g("Add", stem, g.conv(normal, channels, channels)))
    policy = g("Gemm", g("Flatten", g.conv(trunk, channels, 2, 1)), (43, 84), (43,), transB=1)
    value = g("MatMul", g("Reshape", g.conv(trunk, channels, 1, 1), [-1, 42]), (42, 1))
    ends = g("Tanh", g("Div", value, 50.0)), g("LogSoftmax", policy)
    assert assert_same_answers(g.save(tmp_path / "n.onnx", *ends), (6, 7))["size"] == [6, 7]


@pytest.mark.parametrize(
    "activation", ["LeakyRelu", "Elu", "Gelu", "Mish", "Sigmoid", "Softplus", "Erf", "Neg"]
)
def test_a_net_of_free_size_with_pooling_and_gates(tmp_path, activation):
    g = Graph(1, 2, "height", "width")
    trunk = g(activation, g.conv("x", 2, 6, 5))
    gate = g("Sigmoid", g.conv(g("GlobalAveragePool", trunk), 6, 6, 1))
    trunk = g("Concat", g("Mul", gate, trunk), g("Clip", "x", 0.2, 0.7), axis=1)
    spaced = g("Conv", trunk, (4, 2, 3, 3), group=4, dilations=[2, 2], pads=[2] * 4)
    policy = g("Conv", g("Sub", 1.0, spaced), (1, 4, 2, 4), auto_pad="SAME_UPPER")
    value = g("MatMul", g("ReduceMax", trunk, [2, 3], keepdims=0), (8, 1))
    path = g.save(tmp_path / "n.onnx", g("Flatten", policy), value)
    assert assert_same_answers(path, (20, 11), {"output": "logits"})["size"] is None


def test_planes_last_and_convolutions_without_padding(tmp_path):
    g = Graph(1, 8, 8, 3)
    trunk = g("Relu", g("Conv", g("Transpose", "x", perm=[0, 3, 1, 2]), (4, 3, 3, 3)))
    trunk = g("Transpose", g("Conv", trunk, (2, 4, 2, 3)), perm=[0, 2, 3, 1])
    policy = g("Softmax", g("MatMul", g("Flatten", trunk), (40, 64)))
    assert_same_answers(g.save(tmp_path / "n.onnx", policy), (8, 8))


def test_a_large_dense_net_that_masks_its_policy(tmp_path):
    g = Graph(1, 243)
    logits = g("MatMul", g("Relu", g("MatMul", "x", (243, 900))), (900, 81))
    taken = g("Sub", 1.0, g("Slice", "x", [162], [243], [1]))
    path = g.save(tmp_path / "n.onnx", g("Softmax", g("Sub", logits, g("Mul", taken, 100.0))))
    model = assert_same_answers(path, (9, 9), {"view": "mover"})
    assert model["tensors"]["weights_2"]["dtype"] == "int16"


@pytest.mark.parametrize(
    ("layer", "cause"),
    [
        (lambda g: g("Cos", g("Sin", g("Sin", "x"))), "the operators Sin, Cos$"),
        (lambda g: g("MaxPool", "x", kernel_shape=[3, 3], pads=[1] * 4), "MaxPool other than"),
        (lambda g: g("Gather", "x", [1, 0, 2, 3, 4], axis=2), "operator Gather before a Conv"),
        (lambda g: g("Relu", g("Add", "x", (1, 3, 5, 5))), "operator Add before a Conv"),
        (lambda g: g("Relu", g("Softmax", "x")), "Relu after a softmax"),
        (lambda g: g("Div", "x", g("Sigmoid", "x")), "Div with weights that depend"),
    ],
)
def test_an_operator_that_cannot_be_converted_is_named(tmp_path, layer, cause):
    g = Graph(1, 3, 5, 5)
    with pytest.raises(InputError, match=f"n.onnx: cannot convert .*{cause}"):
        from_onnx(g.save(tmp_path / "n.onnx", g.conv(layer(g), 3, 1)), {})


def test_the_command_keeps_options_and_the_result_plays_without_numpy(tmp_path):
    net = plane_net(tmp_path / "net.onnx", [9, 0, 0], value=0.5)
    options = ["--model-option=view=mover", "--model-option=exploration=7"]
    assert entrant("model", "convert", net, *options).returncode == 0
    script = f"""import sys
from entrant.bots.games import make_bot
from entrant.bots.gomoku.api import Board, Turn
from entrant.bots.interface import BotConfig
make_bot("gomoku", BotConfig())
assert "entrant.engines.gomoku.network" not in sys.modules
bot = make_bot("gomoku", BotConfig(model={str(tmp_path / "net.json")!r}))
print(bot.choose(Board("c3f2a9"), Turn(nodes=1)), {{"numpy", "onnxruntime"}} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-P", "-c", script], text=True) == "6,1 set()\n"
    assert CATALOGUE.describe_model(str(tmp_path / "net.json"))["search"]["exploration"] == 7


def test_the_probe_warns_of_a_wrong_plane_order(tmp_path):
    net = plane_net(tmp_path / "net.onnx", [9, 0])
    g = Graph(1, 3, 15, 15)
    seeing = g.save(tmp_path / "seer.onnx", seer(g, "x", 3))
    save_model(converted := tmp_path / "seer.json", from_onnx(seeing, {}))
    for path in (seeing, str(converted)):
        assert "plane" in CATALOGUE.describe_model(path)["warning"]
        assert (
            CATALOGUE.describe_model(path, {"planes": "waiter,mover,empty"})["one_move_wins"]
            == "0 of 64"
        )
        facts = CATALOGUE.describe_model(path, {"view": "mover"})
        assert facts["one_move_wins"] == "64 of 64" and "warning" not in facts
    assert "warning" in CATALOGUE.describe_model(net)
    assert "warning" not in CATALOGUE.describe_model(NET_MODEL)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"size": [5, 99]}, '"size" is null'),
        ({"size": None}, "layer 1: a net that flattens the board must state its size"),
        ({"planes": ["mover", "foe", "empty"]}, "the plane 'foe'"),
        ({"planes": ["mover"]}, r"layer 2: tensor weights_2: expected float32 \[25, 25\]"),
        ({"policy_layer": 1}, "a number for each cell, found 75"),
        ({"policy_layer": 2**70}, "wrong form"),
        ({"value_layer": 2}, "a value of one number"),
        ({"layers": [{"operation": "relu", "of": [1]}] * 2}, "layer 1: there is no earlier layer"),
        ({"layers": [{"operation": "add", "of": [0]}] * 2}, "add takes 2"),
        ({"layers": [{"operation": "lstm", "of": [0]}] * 2}, "'lstm' is not one of"),
        ({"layers": [{"operation": "conv", "of": [0]}] * 2}, "'kernel' is missing"),
        ({"version": 2}, "this release reads version 1"),
    ],
)
def test_a_damaged_json_net_is_refused(tmp_path, change, cause):
    model = from_onnx(linear_net(tmp_path / "net.onnx", np.ones((75, 25))), {})
    (path := tmp_path / "net.json").write_text(json.dumps(model | change))
    with pytest.raises(InputError, match=f"net.json: .*{cause}"):
        load_model(str(path))


def test_the_planes_of_lines_count_the_shapes_that_a_stone_would_make():
    board = Board("h8a1i8a3j8a5g7")  # white to move
    planes = np.frombuffer(Planes(PLANES).encode(board), np.int8).reshape(15, 15, -1)
    by_name = dict(zip(PLANES, planes.transpose(2, 0, 1), strict=True))
    assert np.argwhere(by_name["waiter_open_fours"]).tolist() == [[7, 6], [7, 10]]
    assert np.argwhere(by_name["mover_closed_fours"]).tolist() == [[1, 0], [3, 0]]
    assert np.argwhere(by_name["last"]).tolist() == [[6, 6]]
    assert (by_name["signed"].sum(), by_name["black_to_move"].any()) == (-1, False)


@pytest.mark.parametrize(("rule", "size"), list(zip(RULES, [20, (5, 32), 15, 9, 32], strict=True)))
def test_the_shipped_net_wins_without_search_under_any_rule_and_size(rule, size):
    for colour in (0, 1):
        board = Board(size=size, rule=rule)
        bots = [make_bot("gomoku", BotConfig(name)) for name in ("policy", "random")]
        while not board.over:
            board.play(bots[board.to_move ^ colour].choose(board, Turn()))
        assert board.winner == colour
