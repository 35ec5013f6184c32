import json

import numpy as np
import pytest
from engine_process import entrant
from gomoku_games import MIDGAME
from gomoku_nnue import random_net
from nnue_nets import model_of

from entrant.base.errors import InputError
from entrant.bots.gomoku.catalogue import (
    DEFAULT_MODEL,
    NET_MODEL,
    TABLES_MODEL,
    load_model,
    make_builtin,
)
from entrant.bots.gomoku.nnue_onnx import LINKED_FORM
from entrant.bots.gomoku.tensors import net_evaluators
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.model import save_model
from entrant.bots.nnue_convert import differences
from entrant.bots.onnx_net import OnnxNet
from entrant.cli.main import main
from entrant.engines.gomoku.board import Board
from entrant.training.gomoku.nnue import NNUE
from entrant.training.gomoku.nnue_examples import replayed
from entrant.training.run import load_arrays, save_arrays

SMALL = ["--games=30", "--nodes=200", "--epochs=120", "--gate-games=4", "--gate-nodes=100"]
LINKED = NNUE._replace(student=NNUE.other_students["linked-nnue"])


@pytest.fixture(scope="module")
def tables():
    return json.dumps(load_model(TABLES_MODEL))


@pytest.fixture(scope="module")
def games(tables):
    return NNUE.play(tables, 200, list("abcdef"))


def test_a_game_depends_only_on_its_seed(tables, games):
    alone = NNUE.play(tables, 200, ["f"])
    assert alone["moves"].tolist() == games["moves"][-len(alone["moves"]) :].tolist()


def test_the_winner_has_the_high_labels_and_its_moves_are_learnt(games):
    examples, last = NNUE.examples(games), games["games"][:, 0].astype(int).cumsum() - 1
    won = last[games["scores"][last] > 29_000]
    assert len(won) > 2 and (examples["labels"][won] > 0.99).all()
    assert (examples["labels"][won - 1] < 0.5).sum() > len(won) / 2
    kept = np.flatnonzero(examples["kept"] & (games["scores"] > -20_000))
    assert (replayed(examples, kept)[0][:, 15] == 2).sum() == len(kept) > 50


def test_a_duel_plays_each_opening_from_both_sides(tables):
    assert NNUE.duel(tables, tables, 100, list("abc")) == [0.5] * 3


def test_a_teacher_must_be_a_model_for_alpha_beta():
    with pytest.raises(InputError, match=r"mcts\.json: expected the kind nnue or linked-nnue or"):
        NNUE.load(NET_MODEL)


@pytest.mark.train
@pytest.mark.parametrize(("width", "linked"), [(64, False), (64, True), (128, True)])
def test_the_compiled_layer_has_the_gradient_of_the_plain_one(games, width, linked, monkeypatch):
    torch = pytest.importorskip("torch", reason="needs the extra train")
    from entrant.training.gomoku.nnue_cells import TorchCells

    torch.manual_seed(0)
    student = (LINKED if linked else NNUE).student(width, torch.device("cpu"))
    examples = NNUE.examples(games)
    for name, weights in student.named_parameters():
        if name.startswith("link_"):
            torch.nn.init.normal_(weights, std=0.05)

    def outcome():
        student.zero_grad()
        losses = student.losses(examples, np.flatnonzero(examples["kept"]))
        sum(losses.values()).backward()
        return [*losses.values(), *(each.grad.clone() for each in student.parameters())]

    compiled = outcome()
    monkeypatch.setattr(
        student, "cells", lambda shares: TorchCells(student.table(), shares, student.links())
    )
    for ours, plain in zip(compiled, outcome(), strict=True):
        assert 0 < plain.norm() > 500 * (ours - plain).norm()


@pytest.mark.train
def test_the_float_net_rounds_as_the_integer_one_does(games, tmp_path):
    torch = pytest.importorskip("torch", reason="needs the extra train")
    from entrant.training.nnue.examples import Positions
    from entrant.training.nnue.learner import Learner

    model, examples, path = load_model(DEFAULT_MODEL), NNUE.examples(games), tmp_path / "net.onnx"
    learner = Learner(NNUE, model, model["width"], torch.device("cpu"))
    learner.export(path, Positions(examples, np.flatnonzero(examples["kept"])), "a test")
    assert differences(model, OnnxNet(str(path), game="gomoku"), LINKED_FORM).mean() < 1.5

    onnx = pytest.importorskip("onnx", reason="needs the extra train")
    exported = onnx.load(path)
    exported.graph.output.pop()
    onnx.save(exported, path)
    with pytest.raises(InputError, match=r"net\.onnx: .* three outputs: .* the swings"):
        load_model(str(path))


@pytest.mark.train
@pytest.mark.parametrize(("change", "signs"), [(-300, [1, -1]), (300, [-1, 1]), (0, [-1, -1])])
def test_the_swings_learn_which_way_the_search_changed_the_score(change, signs):
    torch = pytest.importorskip("torch", reason="needs the extra train")
    student = LINKED.student(64, torch.device("cpu"))
    student.swing_losses(torch.ones(1, 16), torch.tensor([change]))["swing loss"].backward()
    assert (-student.swing_biases.grad).sign().tolist() == signs


@pytest.mark.train
def test_a_net_without_links_gains_them_and_at_first_plays_as_before(tmp_path):
    pytest.importorskip("torch", reason="needs the extra train")
    teacher, board = model_of("gomoku", random_net(64, 3)), Board(MIDGAME)
    save_model(tmp_path / "teacher.json", teacher)
    command = ["train", "gomoku", "nnue", f"--out={tmp_path / 'run'}", "--kind=linked-nnue"]
    command += [f"--teacher={tmp_path / 'teacher.json'}", *SMALL, "--games=4", "--generations=1"]
    assert main([*command, "--epochs=0.01"]) == 0
    learnt = load_model(str(tmp_path / "run" / "generation-1.json"))
    assert learnt["kind"] == "linked-nnue"
    assert load_model(str(tmp_path / "run" / "generation-1.onnx"))["tensors"] == learnt["tensors"]
    before, after = (net_evaluators(each)().evaluate(board) for each in (teacher, learnt))
    assert abs(after - before) < 20 < abs(before)


@pytest.mark.train
def test_a_run_learns_exports_and_goes_on(tmp_path):
    pytest.importorskip("torch", reason="needs the extra train")
    command = ["train", "gomoku", "nnue", f"--out={tmp_path}", f"--teacher={TABLES_MODEL}", *SMALL]
    assert main([*command, "--generations=1", "--minutes=0"]) == 0
    assert not (tmp_path / "generation-1.json").exists()
    assert main([*command, "--generations=1"]) == 0
    history = json.loads((tmp_path / "checkpoint.json").read_text())["history"]
    for name in "loss", "move loss":
        losses = [point[name] for point in history if name in point]
        assert losses[-1] < 0.9 * losses[0]
    exported = tmp_path / "generation-1"
    assert load_model(f"{exported}.onnx")["tensors"] == load_model(f"{exported}.json")["tensors"]
    bot, board = make_builtin(BotConfig(model=f"{exported}.onnx")), Board("h8a1i8a3j8a5k8a7")
    assert bot.choose(board, Turn(depth=2)) in ("6,7", "11,7")

    path = next(tmp_path.glob("games-*.npz"))
    games = load_arrays(path)
    save_arrays(path, {**games, "moves": games["moves"] * 0})
    done = entrant(*command, "--generations=2")
    assert done.returncode == 2 and f"{path.name}: a game has" in done.stderr
