"""Users' NERO agents beside the built-in kinds, in team files and in training."""

import json

import pytest
from engine_process import entrant
from servers import listener

from entrant.base.errors import InputError, reading
from entrant.bots.interface import BotConfig
from entrant.bots.nero.catalogue import make_team
from entrant.bots.nero.team_file import load_team, save_team
from entrant.training.nero.trials import Trial, play_trial

AGENT = """\
from entrant.bots.nero.api import Agent
class {}(Agent):
    def act(self, sensors, reward):
        return [{}, 0.5, 0.0, 0.0]
"""
BUGGY = """\
from entrant.bots.nero.api import Agent
class Fine(Agent):
    def act(self, sensors, reward):
        return [0.5, 0.5]
class Unmade(Fine):
    def __init__(self, context):
        super().__init__(context)
        self.speed = len(3)
class Clumsy(Agent):
    def act(self, sensors, reward):
        return {}["speed"]
"""
TINY = "--population", 4, "--battles", 3, "--squad", 4, "--max-ticks", 600, "--generations", 2


def team_file(path, *names):
    path.write_text(json.dumps({"agents": [{"agent_ai": name} for name in names]}))
    return path


def test_a_served_class_replaces_no_other_kind_of_its_name(tmp_path):
    offers = ["--model", f"nero:file={team_file(tmp_path / 'team.json', 'turret')}"]
    for name, speed in ("slow", 0.25), ("fast", 1.0):
        (tmp_path / f"{name}.py").write_text(AGENT.format("Turret", speed))
        offers += "--bot", f"nero:{name}={tmp_path / name}.py:Turret"
    with listener("serve", *offers) as server:
        call = server.client().call
        speeds = {
            bot: call("think", call("open", "nero", {"bot": bot}), {})["action"][0][0]
            for bot in ("slow", "fast", "turret", "file")
        }
    assert speeds == {"slow": 0.25, "fast": 1.0, "turret": 0.5, "file": 0.5}


def test_team_files_keep_naming_a_users_class(tmp_path):
    for name in "one", "two":
        (tmp_path / f"{name}.py").write_text(AGENT.format("Turret", 1))
    one, two = (BotConfig(f"{tmp_path / name}.py:Turret") for name in ("one", "two"))
    first, team = type(make_team(one).agents[0]), make_team(two)
    unmarked = str(team_file(tmp_path / "old.json", "turret"))
    assert type(make_team(one._replace(model=unmarked)).agents[0]) is first
    team.agents[1:] = make_team(BotConfig("turret")).agents[:1]
    save_team(mixed := str(tmp_path / "mixed.json"), team)
    for loaded in load_team(mixed), make_team(two._replace(model=mixed)):
        assert list(map(type, loaded.agents)) == list(map(type, team.agents))
    done = entrant("model", "info", mixed)
    assert done.returncode == 2 and "'turret' is a class of your own" in done.stderr


def assert_users_traceback(done, line, cause):
    frames = [text for text in done.stderr.splitlines() if text.startswith("  File ")]
    assert done.returncode == 2 and "wrong form" not in done.stderr
    assert len(frames) == 1 and f'mine.py", line {line}' in frames[0]
    assert f"mine.py: line {line}: {cause}" in done.stderr.splitlines()[-1]


def test_a_bug_in_an_agent_that_a_team_file_names_is_not_the_files_fault(tmp_path):
    (tmp_path / "mine.py").write_text(BUGGY)
    team = team_file(tmp_path / "team.json", "unmade")
    flags = "--stdio", "--bot", "mine.py:Fine", "--model", team
    assert_users_traceback(entrant("engine", "nero", *flags, cwd=tmp_path), 8, "TypeError")


@pytest.mark.slow
def test_a_match_stops_with_the_traceback_of_an_agent_that_cannot_be_made(tmp_path):
    (tmp_path / "mine.py").write_text(BUGGY)
    done = entrant("match", "nero", "mine.py:Unmade", "random", "--games", 2, cwd=tmp_path)
    assert_users_traceback(done, 8, "TypeError")


def test_training_ends_with_the_users_traceback(tmp_path):
    (tmp_path / "mine.py").write_text(BUGGY)
    pool = "--pool", team_file(tmp_path / "team.json", "clumsy"), "mine.py:Fine"
    done = entrant("train", "nero", *pool, *TINY, "--out", "run", cwd=tmp_path)
    assert_users_traceback(done, 11, "KeyError: 'speed'")


def test_reading_tells_a_users_code_from_a_bad_field():
    def users_function():
        return {}["speed"]

    with pytest.raises(InputError, match=r"^file: .*: KeyError") as raised, reading("file"):
        users_function()
    assert "in users_function" in raised.value.__notes__[0]
    with pytest.raises(InputError, match="wrong form"), reading("file"):
        json.loads("{")


@pytest.mark.parametrize("bot", ["qlearning", "random", "{}:Restless"])
def test_a_trial_repeats(tmp_path, bot):
    source = "import random\n" + AGENT.format("Restless", "random.random()")
    (tmp_path / "mine.py").write_text(source)
    opponent = BotConfig(bot.format(tmp_path / "mine.py"))
    genome = make_team(BotConfig("neat")).agents[0].organism.genome
    trial = Trial(2015, genome, [(opponent, 1), (opponent, 2)], 6, 300)
    assert play_trial(trial) == play_trial(trial) == play_trial(trial)


@pytest.mark.slow
def test_a_run_against_learners_is_the_same_with_any_number_of_jobs(tmp_path):
    histories = []
    for jobs in 1, 2:
        out = tmp_path / str(jobs)
        entrant("train", "nero", "--pool", "qlearning", *TINY, "-j", jobs, "--out", out)
        checkpoint = json.loads((out / "checkpoint.json").read_text())
        histories.append([row["mean fitness"] for row in checkpoint["history"]])
    assert histories[0] == histories[1]
