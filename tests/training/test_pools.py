import json
import sys
from collections import Counter

import pytest
from in_process import entrant
from tuning_runs import steadiness

from entrant.training.planner_tuning import margin_trial
from entrant.training.rivals import rivals_for, seat_for

RIVAL = """\
from entrant.bots.kore.model_file import shipped_model
from entrant.bots.kore.planner_bot import PlannerBot

class Rival(PlannerBot):
    def __init__(self):
        super().__init__(shipped_model("planner"), {"think_ms": 0})
"""


def tune(folder, game, params, *flags):
    (folder / "p.json").write_text(json.dumps(params))
    return entrant("train", game, "tune", "--params", "p.json", "--out", "run", *flags, cwd=folder)


def test_every_rival_is_met_from_every_seat_equally_often():
    met = Counter((rivals_for(n, 4, "abc")[0], seat_for(n, 4, "abc")) for n in range(24))
    assert (len(met), set(met.values())) == (12, {2})


def test_both_perturbations_meet_the_same_rivals_and_are_judged_by_the_best():
    games = []

    def play(seats):
        games.append(seats)
        first = len(games) == 1
        return [{"plus": 5, "minus": 4, "a": 9 if first else 1}.get(seat, 0) for seat in seats]

    assert margin_trial(play, 2, 4, ("plus", "minus"), 1, ["a", "b"]).lead < -0.9
    assert [seat.replace("minus", "plus") for seat in games[1]] == games[0]


@pytest.mark.parametrize("seats", [2, 4])
def test_halite_mends_a_bad_setting_against_unlike_styles(tmp_path, seats):
    pool = "--pool", "peaceful", "ramming", "blocking"
    flags = "--size", 16, "--seats", seats, "--rate", 0.01, "--iterations", 9
    miserly = {"spawn_at": {"value": 3.0, "step": 2.5}}
    assert tune(tmp_path, "halite", miserly, *flags, *pool).stdout
    assert steadiness(tmp_path / "run", "spawn_at") < -0.5
    assert "other settings: pool" in tune(tmp_path, "halite", miserly, *flags).stderr


@pytest.mark.parametrize("rival", ["default", "rival.py:Rival"])
def test_kore_learns_against_built_in_bots_and_players_with_a_process(tmp_path, rival):
    (tmp_path / "rival.py").write_text(RIVAL)
    bad = {"value": 2, "step": 15}
    flags = "--size", 11, "--steps", 40, "--iterations", 6, "--pool", rival
    done = tune(tmp_path, "kore", {"spawn_until": bad, "spawn_until_behind": bad}, *flags)
    assert json.loads((tmp_path / done.stdout.strip()).read_text())["settings"]["spawn_until"] > 2


def test_scores_decide_when_both_perturbations_beat_a_player_with_a_process(tmp_path):
    (tmp_path / "idle.py").write_text("class Idle:\n    def choose(self, state, turn): return ''")
    flags = "--size", 16, "--iterations", 2, "--pool", "idle.py:Idle"
    tune(tmp_path, "halite", {"full": {"value": 0.8, "step": 0.1}}, *flags)
    assert json.loads((tmp_path / "run" / "params.json").read_text())["full"] != 0.8


def test_iterations_lost_to_a_rival_that_crashes_are_reported(tmp_path):
    (tmp_path / "bad.py").write_text("raise SystemExit(3)")
    flags = "--steps", 10, "--iterations", 2, "--pool", f'"{sys.executable}" bad.py', "miner"
    done = tune(tmp_path, "kore", {"spawn_until": 20}, *flags)
    assert "1 of the iterations did not count" in done.stderr


@pytest.mark.parametrize("seats", [2, 4])
def test_kores_time_for_looking_ahead_stays_where_the_model_had_it(tmp_path, seats):
    header = {"format": "entrant-model", "version": 1, "game": "kore", "kind": "planner"}
    cases = {f"{seats}p": {"think_ms": 0}}
    (tmp_path / "m.json").write_text(json.dumps(header | {"cases": cases}))
    flags = "--model", "m.json", "--seats", seats, "--steps", 10, "--iterations", 1
    assert "cannot be tuned" in tune(tmp_path, "kore", {"think_ms": 5}, *flags).stderr
    model = json.loads(
        (tmp_path / tune(tmp_path, "kore", {"raid": 1.0}, *flags).stdout.strip()).read_text()
    )
    assert (model["cases"][f"{seats}p"]["think_ms"], "think_ms" in model["settings"]) == (0, False)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--pool", "absent.json"), "absent.json"),
        (("--pool", "p.json"), "p.json"),
        (("--pool", "greedy", "--seats", 1), "at least 2 seats"),
    ],
)
def test_a_bad_pool_is_refused_before_anything_is_written(tmp_path, flags, cause):
    done = tune(tmp_path, "halite", {"full": 0.9}, *flags)
    assert (done.returncode, cause in done.stderr, (tmp_path / "run").exists()) == (2, True, False)
