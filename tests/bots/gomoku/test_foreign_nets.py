"""Nets as people export them: they play, they convert, and their conventions are found."""

import json

import numpy as np
import onnx
import pytest
from in_process import entrant
from onnx import TensorProto
from onnx_graphs import Graph, assert_same_answers, fours, seer
from onnxruntime import quantization
from onnxruntime.transformers.float16 import convert_float_to_float16

from entrant.base.errors import InputError
from entrant.bots.games import make_bot
from entrant.bots.gomoku.catalogue import CATALOGUE
from entrant.bots.gomoku.conventions import MIRRORS
from entrant.bots.gomoku.convert import from_onnx
from entrant.bots.gomoku.nets import onnx_net
from entrant.bots.hive.value_net import ValueNet
from entrant.bots.interface import BotConfig
from entrant.bots.kore.scorer import NetScorer
from entrant.engines.gomoku.board import Board
from entrant.engines.hive import callback
from entrant.engines.kore import planner

SIZE = (6, 6)


def heads(g, source="x", planes=3, values=1, activation="Relu", batch=-1):
    trunk = g(activation, g.conv(source, planes, 4))
    flat = g("Reshape", trunk, [batch, 144])
    return g("Gemm", flat, (144, 36), (36,)), g("Gemm", flat, (144, values), (values,))


def reversed_along(g, source, axis):
    return g("Slice", source, [-1], [-99], [axis], [-1])


@pytest.mark.parametrize("ending", ["Identity", "Softmax", "LogSoftmax"])
@pytest.mark.parametrize("outcomes", [2, 3])
def test_a_head_of_outcomes(tmp_path, ending, outcomes):
    g = Graph("n", 3, *SIZE)
    policy, head = heads(g, values=outcomes)
    assert_same_answers(g.save(tmp_path / "n.onnx", g(ending, head), policy), SIZE)


@pytest.mark.parametrize(("order", "value"), [("win,draw,loss", 0.5), ("win,loss,draw", 0.3)])
def test_the_value_of_a_head_is_its_wins_less_its_losses(tmp_path, order, value):
    g = Graph(1, 3, *SIZE)
    path = g.save(tmp_path / "n.onnx", heads(g)[0], g("Identity", [[0.6, 0.3, 0.1]]))
    assert onnx_net(path, {"outcomes": order}).guide.judge(Board(size=6))[1] == pytest.approx(value)
    assert_same_answers(path, SIZE, {"outcomes": order})


@pytest.mark.parametrize("chances", [["Softmax"], ["LogSoftmax", "Exp"]])
def test_a_value_that_the_graph_takes_from_a_softmax(tmp_path, chances):
    g = Graph(1, 3, *SIZE)
    policy, head = heads(g, values=3)
    for operator in chances:
        head = g(operator, head)
    value = g("Sub", g("Gather", head, 0, axis=1), g("Gather", head, 2, axis=1))
    assert_same_answers(g.save(tmp_path / "n.onnx", policy, value), SIZE)


def test_further_outputs_are_ignored_with_their_operators(tmp_path):
    g = Graph(1, 3, *SIZE)
    policy, value = heads(g)
    path = g.save(tmp_path / "n.onnx", policy, g("Tanh", value), other := g("Sin", policy))
    assert_same_answers(path, SIZE, {"value": "waiter", "range": "0..1"})
    with pytest.raises(InputError, match="the operator Sin"):
        from_onnx(path, {"policy_output": other})
    with pytest.raises(InputError, match=r"policy_output names an output .* not 'pi'"):
        from_onnx(path, {"policy_output": "pi"})


@pytest.mark.parametrize(("planes", "sides"), [(5, SIZE), (7, SIZE), (5, ("h", "w"))])
def test_five_or_more_planes_last(tmp_path, planes, sides):
    g = Graph("n", *sides, planes)
    trunk = g.conv(g("Transpose", "x", perm=[0, 3, 1, 2]), planes, 1)
    names = ["mover", "waiter", "empty", "last", "last_but_one", "white_to_move", "zeros"][:planes]
    assert_same_answers(g.save(tmp_path / "n.onnx", trunk), SIZE, {"planes": ",".join(names)})


@pytest.mark.parametrize("kind", [TensorProto.UINT8, TensorProto.BOOL, TensorProto.INT64])
def test_an_input_of_whole_numbers(tmp_path, kind):
    g = Graph(1, 3, *SIZE, kind=kind)
    path = g.save(tmp_path / "n.onnx", *heads(g, g("Cast", "x", to=TensorProto.FLOAT)))
    assert_same_answers(path, SIZE)
    if kind != TensorProto.INT64:
        with pytest.raises(InputError, match="cannot hold a number such as -1"):
            onnx_net(path, {"planes": "signed,empty,ones"})


def test_a_fixed_batch(tmp_path):
    g = Graph(8, 3, *SIZE)
    policy, head = heads(g, values=3, batch=8)
    assert_same_answers(g.save(tmp_path / "n.onnx", g("Softmax", policy), g("Softmax", head)), SIZE)


@pytest.mark.parametrize(
    ("activation", "attributes"),
    [
        *((name, {}) for name in ("HardSwish", "HardSigmoid", "Selu")),
        ("Elu", {"alpha": 0.5}),
        ("Gelu", {"approximate": "tanh"}),
    ],
)
def test_rarer_activations(tmp_path, activation, attributes):
    g = Graph(1, 3, *SIZE)
    assert_same_answers(
        g.save(tmp_path / "n.onnx", *heads(g, g(activation, g.conv("x", 3, 3), **attributes))), SIZE
    )


@pytest.mark.parametrize("batch", [1, 8])
@pytest.mark.parametrize(
    "taken",
    [
        lambda g, stones, empty: g("Greater", stones, 0.0),
        lambda g, stones, empty: g("GreaterOrEqual", stones, 1.0),
        lambda g, stones, empty: g("Not", g("LessOrEqual", stones, 0.0)),
        lambda g, stones, empty: g("Cast", stones, to=TensorProto.BOOL),
        lambda g, stones, empty: g("And", g("Equal", empty, 0.0), g("Less", empty, stones)),
        lambda g, stones, empty: g("Or", g("Equal", stones, 1.0), g("Less", 0.5, stones)),
    ],
)
def test_a_policy_that_masks_the_taken_cells(tmp_path, taken, batch):
    g = Graph(batch, 3, *SIZE)
    stones = g("ReduceSum", g("Slice", "x", [0], [2], [1]), [1], keepdims=0)
    mask = g("Flatten", taken(g, stones, g("Gather", "x", 2, axis=1)))
    policy = g("Where", mask, np.full((batch, 36), -np.inf), heads(g, batch=batch)[0])
    assert_same_answers(g.save(tmp_path / "n.onnx", policy), SIZE)


def test_constant_planes_and_a_value_summed_over_outcomes(tmp_path):
    g = Graph(1, 3, *SIZE)
    planes = g("Concat", np.ones((1, 2, *SIZE)) * [[[1]], [[2]]], "x", axis=1)
    policy, head = heads(g, planes, planes=5, values=3)
    value = g("ReduceSum", g("Mul", g("Softmax", head), [1.0, 0.0, -1.0]), [1])
    assert_same_answers(g.save(tmp_path / "n.onnx", policy, value), SIZE)


@pytest.mark.parametrize("mirror", MIRRORS[1:])
def test_a_mirror_image_before_uneven_convolutions(tmp_path, mirror):
    g = Graph(1, 3, *SIZE)
    trunk = g("Conv", "x", (2, 3, 2, 3), pads=[1, 0, 0, 2])
    policy = g("MatMul", g("Flatten", g("Conv", trunk, (1, 2, 3, 2))), (20, 36))
    assert_same_answers(g.save(tmp_path / "n.onnx", policy), SIZE, {"mirror": mirror})


def test_a_flip_and_its_undoing_in_the_graph_keep_the_size_free(tmp_path):
    g = Graph(1, 3, "h", "w")
    policy = reversed_along(g, g.conv(reversed_along(g, "x", 2), 3, 1), 2)
    assert assert_same_answers(g.save(tmp_path / "n.onnx", policy), (7, 9))["size"] is None


def test_weights_in_int8(tmp_path):
    g = Graph(1, 3, *SIZE, opset=13)
    steps = g.random.integers(-127, 127, (2, 3, 3, 3)).astype(np.int8)
    weights = g("DequantizeLinear", steps, [0.01, 0.02], np.zeros(2, np.int8), axis=0)
    policy = g.conv(g("Conv", "x", weights, pads=[1] * 4), 2, 1)
    assert_same_answers(g.save(tmp_path / "n.onnx", policy), SIZE)


class Calibration:
    def __init__(self):
        random = np.random.default_rng(0)
        cells = (np.eye(3, dtype=np.float32)[random.integers(0, 3, (1, *SIZE))] for _ in range(50))
        self.feeds = ({"x": each.transpose(0, 3, 1, 2)} for each in cells)

    def get_next(self):
        return next(self.feeds, None)


def halved(path, out):
    onnx.save(convert_float_to_float16(onnx.load(path), keep_io_types=True), out)


@pytest.mark.parametrize(
    "shrink",
    [
        halved,
        lambda *paths: quantization.quantize_dynamic(
            *paths, weight_type=quantization.QuantType.QUInt8
        ),
        lambda *paths: quantization.quantize_static(*paths, Calibration()),
        lambda *paths: quantization.quantize_static(
            *paths,
            Calibration(),
            quantization.QuantFormat.QOperator,
            per_channel=True,
            activation_type=quantization.QuantType.QUInt8,
        ),
    ],
    ids=["float16", "dynamic", "static", "operators"],
)
def test_what_onnxruntimes_own_tools_make_of_a_net(tmp_path, shrink):
    g = Graph(1, 3, *SIZE)
    policy, value = heads(g)
    path = g.save(
        tmp_path / "n.onnx", g("Softmax", g("Mul", policy, 0.2)), g("Tanh", g("Mul", value, 0.1))
    )
    shrink(path, out := str(tmp_path / "small.onnx"))
    (tmp_path / "small.json").write_text(json.dumps(from_onnx(out, {})))
    board = Board("c3d4b5", size=6)
    wanted, worth = onnx_net(path, {}).guide.judge(board)
    logits, value = make_bot(
        "gomoku", BotConfig("policy", str(tmp_path / "small.json"))
    )._net.judge(board)
    assert np.ptp(np.subtract(logits, wanted)) < 0.1 * np.ptp(wanted)
    assert value == pytest.approx(worth, abs=0.05)


def test_too_new_an_opset_gets_the_reason_and_the_remedy(tmp_path):
    g = Graph(1, 3, *SIZE, opset=99)
    with pytest.raises(InputError, match=r"has opset 99, .* at most \d+; export it again"):
        onnx_net(g.save(tmp_path / "n.onnx", heads(g)[0]), {})


def found_for(path):
    return CATALOGUE.describe_model(path).get("found_options")


@pytest.mark.parametrize("mirror", MIRRORS[1:])
def test_every_mirror_image_is_found(tmp_path, mirror):
    g, symmetry = Graph(1, 2, 7, 7), MIRRORS.index(mirror)
    policy = seer(g, "x", 2)
    policy = g("Transpose", policy, perm=[0, 1, 3, 2]) if symmetry & 4 else policy
    for bit, axis in (1, 3), (2, 2):
        policy = reversed_along(g, policy, axis) if symmetry & bit else policy
    found = found_for(path := g.save(tmp_path / "n.onnx", policy))
    assert found == {"planes": "mover,waiter", "mirror": mirror, "output": "logits"}
    assert CATALOGUE.describe_model(path, found)["one_move_wins"] == "64 of 64"


def test_the_layout_the_planes_and_the_outputs_are_found(tmp_path):
    g = Graph(1, 6, 6, 6)
    x = g("Transpose", "x", perm=[0, 3, 1, 2])
    policy = seer(g, x, 6, plane=3)
    facts = CATALOGUE.describe_model(g.save(tmp_path / "n.onnx", g.conv(x, 6, 1), policy))
    found = facts["found_options"]
    assert (found["layout"], found["policy_output"]) == ("planes_last", policy)
    assert (found["planes"].split(",")[3], facts["one_move_wins"]) == ("mover", "64 of 64")


@pytest.mark.parametrize(
    ("weights", "ending", "found"),
    [
        ([[9.0], [-9.0]], "Tanh", None),
        ([[-9.0], [9.0]], "Tanh", {"value": "waiter"}),
        ([[9.0], [-9.0]], "Sigmoid", {"range": "0..1"}),
        ([[9.0, 0, 0], [0, 9.0, 0]], "Softmax", {"outcomes": "win,loss,draw"}),
    ],
)
def test_the_reading_of_the_value_is_found(tmp_path, weights, ending, found):
    g = Graph(1, 2, 8, 8)
    sides = [g("ReduceMax", fours(g, "x", 2, plane), [1, 2, 3]) for plane in (0, 1)]
    value = g(ending, g("MatMul", g("Flatten", g("Concat", *sides, axis=1)), weights))
    path = g.save(tmp_path / "n.onnx", g("Sub", seer(g, "x", 2), 1.0), value)
    assert CATALOGUE.describe_model(path, {"view": "mover"}).get("found_options") == found


def test_found_options_are_printed_written_into_the_file_and_end_a_matchs_warning(tmp_path):
    g = Graph(1, 4, 7, 7)
    g.save(tmp_path / "n.onnx", reversed_along(g, g("Sub", seer(g, "x", 4), 1.0), 2))
    planes = "planes=mover,waiter,last,black_to_move"

    def run(*words):
        return entrant(*words, cwd=tmp_path)

    assert (
        f"--model-option {planes} --model-option mirror=rows"
        in run("model", "info", "n.onnx").stdout
    )
    assert (
        run("model", "convert", "n.onnx", "-o", "half.onnx", "--model-option", planes).returncode
        == 0
    )
    match = "random", "--games", 2, "--nodes", 2, "--max-moves", 12
    assert "half: its net finds only" in run("match", "gomoku", "half.onnx", *match).stderr
    assert "seems to need mirror=rows" in run("model", "convert", "half.onnx").stderr
    for out in "whole.onnx", "whole.json":
        assert run("model", "convert", "half.onnx", "--detect", "-o", out).returncode == 0
        facts = json.loads(run("model", "info", out, "--json").stdout)
        assert facts["one_move_wins"] == "64 of 64" and "warning" not in facts
    assert "warning" not in run("match", "gomoku", "whole.json", *match).stderr
    refused = run("model", "convert", "whole.onnx", "-o", "x.onnx", "--model-option=caution=1")
    assert "cannot hold 'caution'" in refused.stderr


def test_hive_takes_a_head_of_outcomes_a_fixed_batch_and_further_outputs(tmp_path):
    g = Graph(8, callback.FEATURES, kind=TensorProto.UINT8)
    x = g("Cast", "x", to=TensorProto.FLOAT)
    head = g("Gemm", x, np.zeros((callback.FEATURES, 3)), np.log([0.6, 0.3, 0.1]))
    net = ValueNet(g.save(tmp_path / "n.onnx", x, head), {})
    assert net._value(bytes(4 * callback.FEATURES)) == pytest.approx(0.5)


def test_kore_scores_any_number_of_rows_in_a_fixed_batch(tmp_path):
    g = Graph(8, planner.FEATURES)
    scorer = NetScorer(g.save(tmp_path / "n.onnx", g("ReduceMax", "x", [1])))
    assert scorer([[float(n)] * planner.FEATURES for n in range(11)]) == list(range(11))
