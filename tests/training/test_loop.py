import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from random import Random
from threading import Event

import numpy as np
import pytest

from entrant.arena import executors
from entrant.base.errors import InputError
from entrant.training.loop import Gate, Loop
from entrant.training.run import Chart, Options, load_arrays, open_run


@pytest.fixture(autouse=True)
def threads_as_workers(monkeypatch):
    @contextmanager
    def pool(jobs):
        with ThreadPoolExecutor(jobs) as executor:
            yield executors.Pool(executor, jobs)

    monkeypatch.setattr(executors, "_local_pool", pool)


def numbers(seeds):
    return {"numbers": np.array([Random(seed).random() for seed in seeds])}


def duel(chance, seeds):
    return [sum(r.random() < chance for _ in "ab") / 2 for r in map(Random, seeds)]


class Toy(Loop):
    """Its odd generations are far stronger than the champion, and its even ones far weaker."""

    games_per_task, pausable = 4, True
    work = staticmethod(numbers)

    def files(self):
        seeds, folder = self.seeds("game", 20), self.run.folder
        return {folder / f"{self.stage.generation}-{n}.npz": seeds[n : n + 10] for n in (0, 10)}

    def play(self):
        self.model_path(0).write_text("first")
        self.play_files(self.work, self.files())

    def learn(self, random):
        games = np.concatenate([load_arrays(path)["numbers"] for path in self.files()])
        self.model_path(self.stage.generation).write_text(f"{self.stage.generation}: {games}")
        return {"loss": games[3] + random.random()}

    def gate(self):
        return Gate(partial(duel, 0.8 if self.stage.generation % 2 else 0.2), 1000, 0.55)


def train(folder, last, kind=Toy, **options):
    with open_run(Options(folder, **options), "toy", {}, Chart("generation", [["loss"]])) as run:
        loop = kind(run)
        return loop.train(last).read_text(), run.history, loop.stage


def test_the_gate_keeps_the_stronger_model_and_ends_early(tmp_path, capsys):
    model, history, stage = train(tmp_path, 4)
    assert model.startswith("3: ") and (stage.generation, stage.champion) == (5, 3)
    assert [row["gate score"] > 0.55 for row in history] == [True, False, True, False]
    lines = capsys.readouterr().err.splitlines()
    assert "generation 4 fails against 3" in lines[-1]
    assert all(int(line.split()[-2]) < 200 for line in lines)


@pytest.mark.parametrize(("points", "champion"), [(22, 1), (21, 0)])
def test_the_pass_score_decides_when_the_games_run_out(tmp_path, points, champion):
    class Close(Toy):
        def gate(self):
            scores = dict(
                zip(self.seeds("gate", 20), [1, 0] * 9 + [1, points / 2 - 10], strict=True)
            )
            return Gate(lambda seeds: [scores[seed] for seed in seeds], 40, 0.55)

    assert train(tmp_path, 1, Close)[2].champion == champion


def test_neither_workers_nor_pauses_change_a_run(tmp_path):
    whole = train(tmp_path / "whole", 2)
    assert train(tmp_path / "many", 2, jobs=7) == whole
    starts = [train(tmp_path / "cut", 2, minutes=0, jobs=1 + n % 5) for n in range(40)]
    assert starts[0][0] == "first" and not starts[2][1] and starts[-1] == whole


def test_games_are_stored_in_order_when_a_worker_is_slow(tmp_path):
    overtaken = Event()

    class Slow(Toy):
        def work(self, seeds):
            if seeds[0].endswith("/0"):
                overtaken.wait()
            if seeds[-1].endswith("/19"):
                overtaken.set()
            return numbers(seeds)

    assert train(tmp_path / "slow", 1, Slow, jobs=2) == train(tmp_path / "plain", 1)


def test_a_method_that_cannot_pause_runs_one_whole_generation(tmp_path):
    class Whole(Toy):
        pausable = False

    assert [len(train(tmp_path, None, Whole, minutes=0)[1]) for _ in "ab"] == [1, 2]


@pytest.mark.parametrize(
    ("state", "stage"),
    [
        ({}, (3, 2, 0, 0, False, ())),  # fit
        ({"taught": [True, False], "best_round": 1}, (3, 1, 0, 0, False, ())),  # alphazero
        ({"stage": [2, 1, 50, 9, True, [0.5]]}, (2, 1, 50, 9, True, (0.5,))),  # nnue
        ({"stage": ["second"]}, None),
    ],
)
def test_the_checkpoints_of_the_first_release_are_read(tmp_path, state, stage):
    train(tmp_path, 2)
    path = tmp_path / "checkpoint.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"state": state}))
    if stage:
        assert train(tmp_path, 1)[2] == stage
    else:
        with pytest.raises(InputError, match=r"checkpoint\.json: a field has the wrong form"):
            train(tmp_path, 1)
