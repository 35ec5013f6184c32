"""The NNUE trainer on a toy game, whose student writes a JSON model of its own kind."""

import json
import shutil
from random import Random

import numpy as np
import pytest
from in_process import inline_workers  # noqa: F401

from entrant.base.errors import InputError
from entrant.bots.model import new_model, save_model
from entrant.training.nnue import stream, window
from entrant.training.nnue.method import Method
from entrant.training.run import Options, load_arrays, save_arrays

pytestmark = [pytest.mark.train, pytest.mark.usefixtures("inline_workers")]


def load(path):
    with open(path) as file:
        return json.load(file)


def play(model, nodes, seeds):
    return {"x": np.array([Random(s).random() for s in seeds]), "nodes": np.full(len(seeds), nodes)}


def relabel(model, nodes, games):
    return {**games, "nodes": 0 * games["nodes"] + nodes}


def examples(games):
    return {"x": games["x"], "labels": 3 * games["x"], "kept": games["nodes"] > 0}


def duel(first, second, nodes, seeds):
    errors = [abs(json.loads(model)["slope"] - 3) for model in (first, second)]
    return [float(errors[0] < errors[1])] * len(seeds)


def student(width, device):
    import torch

    from entrant.training.nnue.student import Student

    class Line(Student):
        batch, rate = 4, 0.5

        def __init__(self):
            super().__init__()
            self.slope, self.frozen = (torch.nn.Parameter(torch.zeros(())) for _ in "ab")

        def optimiser(self):
            groups = [{"params": [self.slope]}, {"params": [self.frozen], "pace": 0}]
            return torch.optim.SGD(groups, momentum=0.5)

        def losses(self, examples, picks):
            x, labels = (torch.tensor(examples[name][picks]).float() for name in ("x", "labels"))
            return {"loss": (self.slope * x + self.frozen - labels).square().mean()}

        def model(self, origin):
            weights = {name: each.item() for name, each in self.named_parameters()}
            return new_model("toy", "line", origin, **weights)

    return Line()


METHOD = Method("toy", None, load, play, examples, duel, relabel, {"line": student})


@pytest.fixture
def train(tmp_path, monkeypatch):
    pytest.importorskip("torch", reason="needs the extra train")
    from entrant.training.nnue import generations

    monkeypatch.setattr(window, "GAMES_PER_FILE", 8)
    monkeypatch.setattr(stream, "BUFFER_BYTES", 2000)
    save_model(teacher := tmp_path / "teacher.json", new_model("toy", "line", "", slope=0))

    def run(folder, last, *, seed=0, minutes=None, method=METHOD, kind=None, **changes):
        plan = generations.Plan(32, 1, 3, 1000, 2, 1)._replace(**changes)
        options = Options(tmp_path / folder, seed, minutes)
        model = generations.train(method, options, str(teacher), 64, plan, last, "cpu", kind)
        return load(model), load(options.out / "checkpoint.json")["history"]

    return run


def nodes_in(folder):
    return [int(load_arrays(path)["nodes"][0]) for path in window.games_in(folder)]


def test_a_student_chooses_its_kind_its_optimiser_and_its_export(train, tmp_path):
    model, _ = train("run", 2, epochs=10)
    assert (model["kind"], model["frozen"]) == ("line", 0)
    assert model["slope"] == pytest.approx(3, abs=0.01)
    assert not [*(tmp_path / "run").glob("*.onnx"), *(tmp_path / "run").glob("*.tmp")]
    with pytest.raises(InputError, match="--kind must be nnue or line, not 'curve'"):
        train("run", 3, kind="curve")
    with pytest.raises(InputError, match="other settings: kind was"):
        train("run", 3, kind="nnue")


def test_a_run_that_stops_after_every_step_ends_as_an_unbroken_one(train, tmp_path):
    plan = {"relabel": 0.3, "relabel_nodes": 9, "epochs": 1.5}
    whole = train("whole", 2, **plan)
    starts = 1
    while (cut := train("cut", 2, minutes=0, **plan))[1][-1:] != whole[1][-1:] and starts < 99:
        starts += 1
    assert cut == whole and starts > 40
    assert nodes_in(tmp_path / "cut") == nodes_in(tmp_path / "whole") == [9] * 3 + [1] * 5


def test_the_oldest_labels_in_the_window_are_relabelled_first(train, tmp_path):
    for last, expected in [
        (1, [1, 1]),
        (2, [20, 20, 2, 2]),
        (3, [30, 30, 30, 2, 3, 3]),
        (4, [30, 30, 40, 40, 40, 3, 4, 4]),
    ]:
        train("run", last, games=16, window=48, nodes=last, relabel=0.5, relabel_nodes=10 * last)
        assert nodes_in(tmp_path / "run") == expected
    with pytest.raises(InputError, match="cannot relabel"):
        train("run", 5, relabel=0.5, method=METHOD._replace(relabel=None))


def test_other_runs_games_are_copied_once_and_their_own_files_stay(train, tmp_path):
    first, second, moved = (tmp_path / name for name in ("first", "second", "moved"))
    train("first", 1, nodes=5)
    model, _ = train("second", 1, games=0, games_from=[first], relabel=0.5, relabel_nodes=7)
    assert model["origin"].endswith("on 24 positions")  # one file is held out
    assert (nodes_in(first), nodes_in(second)) == ([5] * 4, [7, 7, 5, 5])
    shutil.move(first, moved)
    train("other", 1, seed=1, games=8, nodes=6)
    train("second", 2, games=8, games_from=[first, moved, tmp_path / "other"])
    assert nodes_in(second) == [7, 7, 5, 5, 6, 1]


def test_a_folder_of_other_games_is_refused_before_any_is_copied(train, tmp_path):
    (other := tmp_path / "other").mkdir()
    for folder, text in (other, "has no files games-"), (tmp_path / "run", "another run's folder"):
        with pytest.raises(InputError, match=text):
            train("run", 1, games_from=[folder])
    save_arrays(other / "games-1.npz", {"played": np.zeros(3)})
    with pytest.raises(InputError, match=r"games-1\.npz: not games of entrant train toy nnue"):
        train("run", 1, games_from=[other])
    with pytest.raises(InputError, match="no positions to learn from"):
        train("run", 1, games=0)
