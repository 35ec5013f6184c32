import json
import re
import subprocess
import sys
from dataclasses import dataclass
from itertools import count
from random import Random

import pytest
from dice import Inline
from in_process import entrant
from processes import lines_in

from entrant.arena.elo import score_of
from entrant.arena.executors import Pool
from entrant.arena.journal import Journal
from entrant.arena.players import Player
from entrant.arena.referee import Outcome
from entrant.base.errors import InputError
from entrant.base.registry import GAMES
from entrant.training.parameters import Parameter, parameter, read_parameters
from entrant.training.refereed import refereed
from entrant.training.spsa import Tuning, tune

BOT = """
import json, os

class Bot:
    def choose(self, board, turn):
        care = json.load(open(os.environ["ENTRANT_PARAMS"]))["care"]
        return board.obvious_move() if care > 0 else board.legal_moves()[-1]
"""
RELEASED_JOURNAL = """\
{"format": "entrant-tuning-journal", "version": 1, "game": "'gomoku'", "method": "'tune'", \
"model": "None", "player": "None", "params": "'p.json'", "rate": "0.05", "time": "None", \
"clock": "None", "depth": "0", "nodes": "20", "seats": "2", "seed": "0", "rule": "'freestyle'", \
"size": "(9, 9)", "openings": "None", "max_moves": "None", "parameters": "{'futility': \
Parameter(value=70, least=0, most=10000, step=17.5, whole=True)}"}
{"iteration":1,"values":{"futility":70.0}}
"""


@dataclass
class Hill:
    """Players are strongest at x = 30 and y = 0.2."""

    seats: int

    def play(self, number, setup, seats):
        values = [seat.player.parameters for seat in seats]
        elos = [-((each["x"] - 30) ** 2) / 2 - 1000 * (each["y"] - 0.2) ** 2 for each in values[:2]]
        won = float(Random(f"{setup}/{number}").random() < score_of(elos[0] - elos[1]))
        return Outcome([won, 1 - won] * (self.seats // 2), "dice", {}, [[]] * self.seats, "")


@pytest.mark.parametrize("seats", [2, 4])
def test_spsa_climbs_a_hill(tmp_path, seats):
    parameters = {
        "x": parameter({"value": 60, "step": 8}),
        "y": parameter({"value": 0.8, "min": 0.0}),
    }

    def player(values):
        return Player("p", [], ours=False, parameters=values)

    tuning = Tuning(parameters, refereed(Hill(seats), player), map(str, count()), 600, 0.05, 0)
    journal = Journal(tmp_path, "tuning")
    with journal.locked():
        journal.begin({})
        values = tune(tuning, Pool(Inline(), 2), journal, lambda *report: None)
    assert values == {"x": pytest.approx(30, abs=7), "y": pytest.approx(0.2, abs=0.15)}
    assert isinstance(values["x"], int)


def test_anyones_bot_is_tuned_and_a_run_is_extended(tmp_path):
    (tmp_path / "bot.py").write_text(BOT)
    (tmp_path / "params.json").write_text('{"care": {"value": 0.0, "step": 1, "max": 3}}')
    command = ["train", "gomoku", "tune", "--player", "bot.py:Bot", "--params", "params.json"]
    command += ["--out", "run", "--depth", 1, "--size", 9]
    for limit in ("--minutes", 0), ("--iterations", 3):
        done = entrant(*command, "--iterations", 2, *limit, cwd=tmp_path)
    assert done.stderr.startswith("iteration 2: care=") and done.stderr.count("\n") == 2
    assert (tmp_path / "run" / "curves.svg").read_text().count("<circle") == 4
    assert json.loads((tmp_path / done.stdout.strip()).read_text())["care"] > 0.1
    assert len(lines_in(tmp_path / "run" / "journal.jsonl")) == 4
    assert "other settings: size" in entrant(*command, "--size", 10, cwd=tmp_path).stderr


def test_a_journal_holds_the_size_that_was_played_as_version_1_does(tmp_path):
    entrant("train", "gomoku", "tune", "--out=run", "--nodes=20", "--minutes=0", cwd=tmp_path)
    header = (tmp_path / "run" / "journal.jsonl").read_text().splitlines()[0]
    assert json.loads(header)["size"] == "(15, 15)"


@pytest.mark.parametrize(("game", "jobs"), [("hive", 2), ("gomoku", 1)])
def test_a_tuned_model_loads(tmp_path, game, jobs):
    flags = ["--out", tmp_path, "--iterations", jobs, "--nodes", 200, "--max-moves", 40, "-j", jobs]
    done = entrant("train", game, "tune", *flags)
    assert done.returncode == 0 and "forfeit" not in done.stderr, done.stderr
    facts = json.loads(entrant("model", "info", done.stdout.strip(), "--json").stdout)
    assert json.loads((tmp_path / "params.json").read_text()).items() <= facts["search"].items()


def test_a_run_of_the_first_release_is_extended(tmp_path):
    (tmp_path / "p.json").write_text('{"futility": 70}')
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / "journal.jsonl").write_text(RELEASED_JOURNAL)
    flags = "--nodes", 20, "--size", 9, "--params", "p.json", "--iterations", 2, "--out", "run"
    done = entrant("train", "gomoku", "tune", *flags, cwd=tmp_path)
    assert done.stderr.startswith("iteration 2: futility=") and done.returncode == 0
    assert json.loads((tmp_path / "run" / "model.json").read_text())["kind"] == "nnue"
    for iterations in 1, 2:  # a new run keeps to today's net
        entrant("train", "gomoku", "tune", *flags[:7], iterations, "--out", "new", cwd=tmp_path)
        assert json.loads((tmp_path / "new" / "model.json").read_text())["kind"] == "linked-nnue"


def test_a_hive_run_of_the_first_release_keeps_to_that_releases_net(tmp_path):
    (tmp_path / "p.json").write_text('{"history": 31}')
    flags = "train", "hive", "tune", "--nodes", 20, "--max-moves", 10, "--params", "p.json"
    entrant(*flags, "--iterations", 1, "--out", "run", cwd=tmp_path)
    header, *entries = (tmp_path / "run" / "journal.jsonl").read_text().splitlines(keepends=True)
    released = {k: v for k, v in json.loads(header).items() if k not in ("later_default", "pool")}
    (tmp_path / "run" / "journal.jsonl").write_text(json.dumps(released) + "\n" + "".join(entries))
    assert entrant(*flags, "--iterations", 2, "--out", "run", cwd=tmp_path).returncode == 0
    assert json.loads((tmp_path / "run" / "model.json").read_text())["kind"] == "nnue"


def test_training_loads_only_the_named_game():
    code = (
        "import sys; from entrant.cli.train import TRAINING as T; T.of('kore'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-P", "-c", code], text=True)
    assert set(GAMES.built_in).intersection(re.split(r"[ .]", loaded)) == {"kore"}


def test_a_bot_that_always_forfeits_ends_the_tuning(tmp_path):
    (tmp_path / "params.json").write_text('{"x": 5}')
    flags = [
        "--player",
        "ls absent",
        "--params",
        tmp_path / "params.json",
        "--out",
        tmp_path / "run",
    ]
    done = entrant("train", "gomoku", "tune", *flags)
    assert done.returncode == 2 and "every game is forfeited" in done.stderr
    assert 'ls with {"x": ' in done.stderr and "absent" in done.stderr
    assert len(lines_in(tmp_path / "run" / "journal.jsonl")) == 1


def test_parameter_files(tmp_path):
    path = tmp_path / "params.json"
    path.write_bytes(b'\xef\xbb\xbf{"a": 40,\r\n"b": {"Value": 0.0, "MIN": -4, "max": 4}}')
    assert read_parameters(path) == {
        "a": Parameter(40, -float("inf"), float("inf"), 10, True),
        "b": Parameter(0, -4, 4, 1, False),
    }
    for text, cause in [
        ("[1]", "JSON object"),
        ('{"a": "x"}', "'a' has the value"),
        ('{"a": NaN}', "no number"),
        ('{"a": 0.0}', "needs a step above 0, since a value of 0 gives no default"),
        ('{"a": {"value": 0, "step": 0}}', "needs a step above 0$"),
        ('{"a": {"value": 1, "min": 2}}', "outside"),
        ('{"a": {"valeu": 1}}', "has 'valeu'"),
    ]:
        path.write_text(text)
        with pytest.raises(InputError, match=cause):
            read_parameters(path)
