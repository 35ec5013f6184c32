import json

import pytest

from entrant.bots.hive.catalogue import load_model, make_builtin
from entrant.bots.hive.guided import guided_evaluator
from entrant.bots.interface import BotConfig, Turn
from entrant.cli.main import main
from entrant.engines.hive.board import GAME_TYPES, Board
from entrant.engines.hive.selfplay import UNSEARCHED
from entrant.training.run import load_arrays

SMALL = ["--games=40", "--nodes=100", "--epochs=15", "--gate-games=4", "--gate-nodes=50"]


@pytest.mark.train
@pytest.mark.parametrize(
    "kind", [["--kind=nnue", "--width=64"], ["--width=64", "--epochs=80"]], ids=["plain", "guided"]
)
def test_a_run_learns_exports_and_goes_on(tmp_path, kind):
    pytest.importorskip("torch", reason="needs the extra train")

    def train(folder, *flags):
        out = f"--out={tmp_path / folder}"
        assert main(["train", "hive", "nnue", out, *SMALL, *kind, *flags]) == 0
        return json.loads((tmp_path / folder / "checkpoint.json").read_text())["history"]

    history = train("whole", "--generations=1")
    losses = [point["loss"] for point in history if "loss" in point]
    assert losses[-1] < 0.9 * losses[0] and "gate score" in history[-1]
    moves = [point["move loss"] for point in history if "move loss" in point]
    assert "--kind=nnue" in kind or moves[-1] < 0.95 * moves[0]
    exported = tmp_path / "whole" / "generation-1"
    quantised = load_model(f"{exported}.json")
    assert load_model(f"{exported}.onnx")["tensors"] == quantised["tensors"]
    bot = make_builtin(BotConfig(model=f"{exported}.json"))
    assert bot.choose(Board(), Turn(depth=2)) in Board().legal_moves()

    for _ in range(3):  # each batch has time for one step
        assert not any("gate score" in p for p in train("cut", "--generations=1", "--minutes=0"))
    train("cut", "--generations=1", f"--teacher={tmp_path / 'moved.json'}")
    assert load_model(str(tmp_path / "cut" / "generation-1.json")) == quantised


@pytest.mark.train
def test_a_run_goes_on_from_the_shipped_net_and_from_the_given_starts(tmp_path):
    pytest.importorskip("torch", reason="needs the extra train")
    (record := tmp_path / "game.txt").write_text("Base+L;InProgress;Black[1];wL")
    flags = ["--games=20", "--nodes=100", "--epochs=0.01", "--gate-games=2", "--gate-nodes=50"]
    flags += [f"--starts={record}", "--start-share=0.5", "--overturned=1", "--generations=2"]
    assert main(["train", "hive", "nnue", f"--out={tmp_path / 'run'}", *flags]) == 0
    first, second = map(load_arrays, sorted((tmp_path / "run").glob("games-*.npz")))
    assert 5 < (first["types"] == GAME_TYPES.index("Base+L")).sum() < 16
    openings = [(games["scores"] == UNSEARCHED).sum() for games in (first, second)]
    assert openings[1] > 2 * openings[0]
    board = Board("Base+MLP;;;wP;bL wP-;wQ -wP;bQ bL-")
    old, new = (
        guided_evaluator(load_model(str(tmp_path / "run" / f"generation-{n}.json"))) for n in (0, 1)
    )
    assert new.evaluate(board) == pytest.approx(old.evaluate(board), abs=15)
    assert new.ranks(board) == pytest.approx(old.ranks(board), abs=15)


@pytest.mark.train
def test_the_fast_gradient_is_the_plain_one():
    torch = pytest.importorskip("torch", reason="needs the extra train")
    import numpy as np

    from entrant.training.nnue.bags import Bags

    shares = np.array([1, 2, 3, 4, 5], np.float32)
    bags = Bags(np.array([2, 0, 2, 2, 1]), np.array([2, 0, 3]), 4, torch.device("cpu"), shares)
    plain = torch.tensor([[2.0, 0, 1, 0], [0, 0, 0, 0], [0, 5, 7, 0]])
    table, upstream = torch.rand(4, 3, requires_grad=True), torch.rand(3, 3)
    (sums := bags.sums(table)).backward(upstream)
    assert torch.allclose(sums, plain @ table) and torch.allclose(table.grad, plain.T @ upstream)
