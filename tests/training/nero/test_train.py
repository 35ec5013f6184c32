import json
from statistics import fmean
from xml.etree import ElementTree

import pytest
from in_process import entrant
from processes import start, wait_until

from entrant.bots.interface import BotConfig
from entrant.bots.nero.team_file import load_team
from entrant.training.nero.trials import Trial, play_trial

SMALL = "--rules", 2011, "--population", 12, "--battles", 2, "--squad", 4, "--max-ticks", 900


def history(folder):
    return json.loads((folder / "checkpoint.json").read_text())["history"]


def train_by(plan, folder):
    (folder / "plan.json").write_text(json.dumps(plan))
    return entrant("train", "nero", "--plan", folder / "plan.json", "--out", folder / "run")


def test_a_plan_is_followed_and_more_stages_extend_it(tmp_path):
    stage = {"ticks": 2500, "weights": {"Stand_Ground": 1}}
    plan = {"neat": {"min_lifetime": 100, "replace_every": 5}, "stages": [stage]}
    assert load_team(train_by(plan, tmp_path).stdout.strip()).ai == "rtneat"
    first = history(tmp_path / "run")
    assert first[-1]["mean fitness"] > first[0]["mean fitness"]
    plan["stages"].append({**stage, "ticks": 600, "opponent": "random", "turrets": [[9, 9]]})
    assert "tick 3100: mean fitness" in train_by(plan, tmp_path).stderr
    assert [row["at"] for row in history(tmp_path / "run")[len(first) :]] == [3000, 3100]
    assert len(ElementTree.parse(tmp_path / "run" / "curves.svg").findall(".//{*}polyline")) == 3
    assert "other settings: team" in train_by({**plan, "team": "qlearning"}, tmp_path).stderr
    assert "other settings: neat" in train_by({**plan, "neat": {}}, tmp_path).stderr
    assert "changed stage 2" in train_by({**plan, "stages": [stage, stage]}, tmp_path).stderr
    checkpoint = tmp_path / "run" / "checkpoint.json"
    checkpoint.write_text(json.dumps({**json.loads(checkpoint.read_text()), "history": [{}]}))
    assert "the field 'at' is missing" in train_by(plan, tmp_path).stderr


@pytest.mark.parametrize(
    ("stage", "cause"),
    [
        ({"ticks": 9}, "nothing would be rewarded"),
        ({"ticks": 9, "weights": {"win": 1}}, "'win' is not a reward"),
        ({"ticks": 9, "weights": {"hit_target": 1}, "flag": [1]}, "stage 1: '[1]' is not X,Y"),
        ({"ticks": 9, "weights": {"hit_target": 1}, "opponent": "absent.txt"}, "absent.txt"),
        ({"tick": 9}, "'tick'"),
    ],
)
def test_a_bad_plan_is_refused_before_anything_is_written(tmp_path, stage, cause):
    done = train_by({"stages": [stage]}, tmp_path)
    assert (done.returncode, cause in done.stderr, (tmp_path / "run").exists()) == (2, True, False)


def test_training_by_battles_survives_a_kill(tmp_path):
    flags = "train", "nero", "--pool", "random", "neat", *SMALL, "--out", tmp_path
    with start(*flags, "--generations", 1000) as first:
        wait_until(lambda: (tmp_path / "checkpoint.json").exists() and len(history(tmp_path)) > 2)
        first.kill()
    total = len(history(tmp_path)) + 3
    done = entrant(*flags, "--generations", total, "-j", 2)
    rows = history(tmp_path)
    assert [row["at"] for row in rows] == list(range(1, total + 1))
    assert load_team(done.stdout.strip()).context.rules == 2011


def test_battles_improve_the_champion_on_seeds_it_has_not_met(tmp_path):
    def score_after(generations):
        flags = "train", "nero", "--pool", "neat", *SMALL, "--squad", 16, "--out", tmp_path
        team = load_team(entrant(*flags, "--generations", generations).stdout.strip())
        battles = [(BotConfig("neat"), seed) for seed in range(20)]
        return fmean(play_trial(Trial(2011, team.agents[0].organism.genome, battles, 16, 900)))

    assert score_after(1) + 0.1 < score_after(9)


FAULTY_AGENT = """\
from entrant.bots.nero.agents import Agent
class Faulty(Agent):
    def act(self, sensors, reward):
        return 1 / 0
"""


def test_an_exception_in_a_users_agent_is_one_line(tmp_path):
    (tmp_path / "mine.py").write_text(FAULTY_AGENT)
    plan = {"team": "mine.py:Faulty", "stages": [{"ticks": 9, "weights": {"hit_target": 1}}]}
    battles = "--pool", tmp_path / "mine.py:Faulty", *SMALL, "--out", tmp_path / "other"
    line = f"entrant: {tmp_path / 'mine.py'}: line 4: ZeroDivisionError: division by zero\n"
    for done in train_by(plan, tmp_path), entrant("train", "nero", *battles):
        assert (done.returncode, done.stderr) == (2, line)
