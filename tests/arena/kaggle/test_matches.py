"""Matches of any environment give the games and the verdicts that Kaggle would."""

import json
import logging
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest
from bundles import archive
from in_process import entrant
from kaggle_agents import GAMES, official, played, write
from processes import KILLED

from entrant.arena.kaggle import environment
from entrant.arena.kaggle.referee import KaggleReferee
from entrant.arena.players import parse_spec
from entrant.arena.referee import Seat
from entrant.base.errors import InputError
from entrant.protocol.kaggle.package import package

FIRST_FREE = "def agent(obs, config):\n    return obs.board.index(0)\n"


@pytest.fixture
def rival(tmp_path):
    return write(tmp_path, "rival.py", FIRST_FREE)


@pytest.fixture
def echo(monkeypatch):
    """An environment in which a seat's reward is its action, and which has a hidden seed."""

    def interpreter(state, env):
        for each in state if not env.done else ():
            if each.action == [13]:
                raise ValueError("unlucky")
            each.reward = each.action[0] if each.action else None
            each.status = "DONE" if each.status == "ACTIVE" else each.status
        return state

    fields = {"secret": {"hidden": True, "default": 1}, "open": {"shared": True, "default": 2}}
    specification = {
        "name": "echo",
        "agents": [2, 3, 4],
        "configuration": {"seed": {"type": ["integer", "null"]}},
        "observation": {**fields, "seat": {"defaults": [0, 1, 2, 3]}},
        "action": {"type": "array", "default": []},
        "reward": {"type": "number", "default": 0},
    }
    parts = dict.fromkeys(("interpreter", "renderer", "html_renderer"), interpreter)
    entry = {**parts, "specification": specification, "agents": {}}
    monkeypatch.setitem(package().environments, "echo", entry)
    return SimpleNamespace(
        says=lambda folder, name, text: write(
            folder, f"{name}.py", f"agent = lambda obs, config: {text}"
        )
    )


@pytest.mark.parametrize("name", GAMES)
def test_episodes_equal_those_of_env_run_step_for_step(tmp_path, name):
    text, seats, settings = GAMES[name]
    agent, before = write(tmp_path, "main.py", text), random.getstate()
    players = {"a": agent, "b": agent}
    options = {"seats": seats, "config": settings, "seed": 3}
    _, entries, episodes = played(tmp_path, name, players, 2, **options)
    assert random.getstate() == before
    theirs = official(name, [agent] * seats, settings, int(entries[0]["setup"]))
    assert len(theirs["steps"]) > 6 and None not in theirs["rewards"]
    for ours in episodes:  # both games of the pair
        for key in theirs.keys() - {"id", "info"}:
            assert ours[key] == theirs[key], key


@pytest.mark.parametrize(
    ("body", "status", "ending", "shown"),
    [
        ("1 / 0", "ERROR", "raised ZeroDivisionError: division by zero", 'bad.py", line 4'),
        ("os._exit(0)", "ERROR", "exited with status 0", ""),
        ("os.kill(os.getpid(), 9)", "ERROR", KILLED, ""),
        ("return 9", "INVALID", "was marked INVALID for '9': Invalid column: 9", ""),
        ("return 'a'", "INVALID", "was marked INVALID for '\"a\"': 'a' is not of type", ""),
        ("return {1}", "INVALID", "gave an action that Kaggle cannot send", ""),
        ("__file__", "ERROR", "raised NameError", "Kaggle sets no __file__"),
    ],
)
def test_a_failure_is_reported_with_its_step(tmp_path, rival, caplog, body, status, ending, shown):
    text = f"import os\ndef agent(obs):\n    if obs.step == 2:\n        {body}\n    return 3\n"
    results, (entry,), (episode,) = played(
        tmp_path, "connectx", [write(tmp_path, "bad.py", text), rival]
    )
    assert entry["ending"].startswith(f"forfeit at step 2: bad {ending}")
    assert (episode["statuses"], episode["rewards"]) == ([status, "DONE"], [None, 0])
    assert [(each["wins"], each["forfeits"]) for each in results["players"]] == [(0, 1), (1, 0)]
    assert shown in caplog.text and caplog.records[-1].levelno == logging.WARNING


def test_slow_steps_draw_on_the_bank_until_it_is_empty(tmp_path, rival, caplog):
    text = "import time\ndef agent(obs):\n    time.sleep(obs.step * 99 + 0.1)\n    return 3\n"
    players = [write(tmp_path, "slow.py", text), rival]
    _, (entry,), (episode,) = played(tmp_path, "connectx", players, time=0, overage=2)
    assert 0 < episode["steps"][1][0]["observation"]["remainingOverageTime"] <= 1.9
    assert episode["statuses"] == ["TIMEOUT", "DONE"] and entry["forfeited"] == [True, False]
    assert "forfeit at step 2: slow gave no reply" in caplog.text and "time.sleep(" in caplog.text


def test_an_agent_may_print_and_copy_and_starts_each_game_anew(tmp_path, rival):
    text = """
import copy, os, sys
print("loading")
def agent(obs, config):
    os.write(1, b"noise\\n")
    assert getattr(sys, "last_step", -1) < obs.step and sys.stdin.read() == ""
    sys.last_step = obs.step
    return copy.deepcopy(obs).board.index(0)
"""
    _, entries, _ = played(tmp_path, "connectx", [write(tmp_path, "loud.py", text), rival], 3)
    assert [each["ending"] for each in entries] == ["decided: rewards 1, -1"] * 3
    assert (tmp_path / "run-0/game-0001-seat-1.log").read_text().startswith("loading\nnoise\n")


@pytest.mark.posix  # on Windows, every other test plays that way
def test_where_there_is_no_fork_each_game_starts_a_host(tmp_path):
    agent = parse_spec("kaggle:connectx", write(tmp_path, "a.py", FIRST_FREE))
    host = f"import os, sys, {agent.command[3]} as host; sys.platform = 'darwin'; del os.fork"
    agent.command[2:4] = "-c", f"{host}; host.main(*sys.argv[1:])"
    referee = KaggleReferee("connectx", {}, range(2))
    with closing(Seat(agent, referee)) as first, closing(Seat(agent, referee)) as second:
        endings = [referee.play(1, "1", [first, second]).reason for _ in range(2)]
    assert endings == ["decided: rewards 1, -1"] * 2


def test_every_form_of_a_submission_plays(tmp_path):
    files = {
        "main.py": "from parts.column import COLUMN\ndef agent(obs):\n    return COLUMN\n",
        "parts/column.py": "COLUMN = int(open('/kaggle_simulations/agent/column.txt').read())",
        "column.txt": "5",
    }
    for name, text in files.items():
        write(tmp_path, f"it's here/{name}", text)
    cells = [f"%%writefile {name}\n{text}" for name, text in files.items()]
    code = [{"cell_type": "code", "source": c.splitlines(True)} for c in [*cells, "!tar -c ."]]
    calls = (f"get_ipython().run_cell_magic('writefile', {n!r}, {t!r})" for n, t in files.items())
    players = [
        str(tmp_path / "it's here"),
        str(archive(tmp_path / "packed.tar.gz", files)),
        write(tmp_path, "book.ipynb", "\ufeff" + json.dumps({"cells": code})),
        write(tmp_path, "converted.py", "\n\n".join(calls)),
        write(tmp_path, "cells.py", "".join(f"# %% [code]\r\n{cell}\r\n" for cell in cells)),
    ]
    for pair in players[:2], players[2:4], players[3:]:
        _, _, (episode,) = played(tmp_path, "connectx", pair)
        assert [episode["steps"][1][0]["action"], episode["steps"][2][1]["action"]] == [5, 5]


def test_an_agent_sees_shared_fields_and_no_hidden_one_or_seed(tmp_path, echo):
    spy = echo.says(tmp_path, "spy", "[0, obs, config]")
    _, _, (episode,) = played(tmp_path, "echo", [spy, spy])
    for seat, each in enumerate(episode["steps"][1]):
        _, seen, configuration = each["action"]
        assert seen == {"open": 2, "seat": seat, "step": 0, "remainingOverageTime": 12}
        assert "seed" not in configuration and configuration["__raw_path__"] == spy
    assert episode["configuration"]["seed"] == 1


def test_equal_rewards_tie_and_none_is_lowest(tmp_path, echo):
    agent = echo.says(tmp_path, "a", "[[-5], [], [-5], [-9]][obs.seat]")
    _, (entry,), _ = played(tmp_path, "echo", [agent, agent], seats=4)
    assert entry["points"] == pytest.approx([5 / 6, 0, 5 / 6, 1 / 3])
    assert entry["ending"] == "decided: rewards -5, null, -5, -9" and not any(entry["forfeited"])


def test_a_player_fields_a_whole_team(tmp_path, echo):
    players = [echo.says(tmp_path, "low", "[1]"), echo.says(tmp_path, "high", "[2]")]
    results, _, episodes = played(tmp_path, "echo", players, 2, teams=(1, 1, 2, 2))
    assert [each["rewards"] for each in episodes] == [[1, 1, 2, 2], [2, 2, 1, 1]]
    assert [(each["wins"], each["losses"]) for each in results["players"]] == [(0, 2), (2, 0)]


def test_an_action_that_only_env_run_would_take_forfeits(tmp_path, echo):
    players = [echo.says(tmp_path, "odd", "[5, {1}]"), echo.says(tmp_path, "plain", "[1]")]
    _, (entry,), _ = played(tmp_path, "echo", players)
    assert entry["points"] == [0, 1] and "of type set is not JSON" in entry["ending"]


def test_a_failure_of_the_environment_is_blamed_on_nobody(tmp_path, echo):
    agent = echo.says(tmp_path, "a", "[13]")
    with pytest.raises(InputError, match="the environment failed at step 0: ValueError: unlucky"):
        played(tmp_path, "echo", [agent, agent], 2)


def test_an_agent_that_is_never_called_is_pointed_out(tmp_path, echo):
    idle = write(tmp_path, "idle.py", "def agent(obs): return [1]\ndef helper(x): pass\n")
    _, (entry,), _ = played(tmp_path, "echo", [idle, echo.says(tmp_path, "b", "[1]")])
    assert "idle never acted (Kaggle calls helper" in entry["ending"]


def test_a_game_with_chance_on_both_sides_can_be_repeated(tmp_path):
    agent = write(tmp_path, "dice.py", "import random\nagent = lambda obs: random.randrange(100)")
    _, _, episodes = played(tmp_path, "mab", [agent, agent], 3, steps=8, setup=4)
    first, swapped, again = (each["steps"] for each in episodes)
    assert first == again != swapped and first[0] == swapped[0]


def test_games_on_two_threads_do_not_share_their_chance(tmp_path):
    agent = parse_spec("kaggle:hungry_geese", write(tmp_path, "a.py", GAMES["hungry_geese"][0]))
    referee = KaggleReferee("hungry_geese", {"episodeSteps": 30}, range(2))

    def game(seed):
        seats = [Seat(agent, referee) for _ in range(2)]
        with closing(seats[0]), closing(seats[1]):
            return json.loads(referee.play(1, seed, seats).records[".json"])["steps"]

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(game, ["7", "7"])) == [game("7")] * 2


@pytest.mark.slow
def test_a_clusters_own_random_numbers_do_not_reach_a_game(tmp_path):
    distributed = pytest.importorskip("distributed")
    agent = write(tmp_path, "bot/main.py", GAMES["hungry_geese"][0])
    quiet = {"dashboard_address": None, "worker_dashboard_address": None, "host": "127.0.0.1"}
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, processes=False, protocol="tcp", **quiet
    ) as cluster:
        drawing = pytest.importorskip("tornado.ioloop").PeriodicCallback(random.random, 1)
        cluster.loop.add_callback(drawing.start)
        options = {"steps": 20, "cluster": cluster.scheduler_address}
        _, entries, episodes = played(tmp_path, "hungry_geese", [agent, agent], 2, **options)
        cluster.loop.add_callback(drawing.stop)
    theirs = official("hungry_geese", [agent] * 2, {"episodeSteps": 20}, int(entries[0]["setup"]))
    assert [each["steps"] for each in episodes] == [theirs["steps"]] * 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("kaggle random random", "kaggle is a family of games; name one, as in kaggle:NAME"),
        ("kaggle: random random", "write kaggle:NAME"),
        ("hive:base random random", "hive is no family of games"),
        ("kaggle:conectx random random", "connectx"),
        ("kaggle:connectx random default", "or an agent of connectx (random, negamax)"),
        ("kaggle:connectx random absent.py", "absent.py: "),
        ("kaggle:connectx random .", "the folder has no main.py"),
        ("kaggle:connectx random empty.ipynb", "no cell writes an agent"),
        ("kaggle:connectx random escape.py", "outside its own folder"),
        ("kaggle:connectx random random --seats 4", "--seats"),
        ("kaggle:connectx random random --depth 4", "--depth has no meaning"),
        ("kaggle:connectx random random --config colums=4", "'colums' is not a setting"),
        ("kaggle:connectx random random --config rows=x", "--config rows: 'x' is not of type"),
        ("kaggle:connectx random random --config actTimeout=NaN", "--config actTimeout: "),
        ("kaggle:halite random random --teams 1,2,2", "one team for each seat"),
        ("kaggle:halite random random --setup 1 --config randomSeed=2", "both give the seed"),
    ],
)
def test_a_mistake_gets_one_line(tmp_path, words, cause):
    write(tmp_path, "empty.ipynb", '{"cells": []}')
    write(tmp_path, "escape.py", "%%writefile ../main.py\n")
    done = entrant("match", *words.split(), cwd=tmp_path)
    assert done.returncode == 2 and cause in done.stderr and done.stderr.count("\n") == 1


def test_an_environment_that_lacks_a_package_blames_no_agent(monkeypatch, echo):
    def interpreter(state, env):
        print("No module named 'jax'")
        return state

    lacking = {**package().environments["echo"], "interpreter": interpreter}
    monkeypatch.setitem(package().environments, "lacking", lacking)
    with pytest.raises(InputError, match=r"lacking does not run here: .*No module named 'jax'"):
        environment.specification("lacking")


def test_the_specification_gives_seats_and_clocks():
    geese = environment.specification("hungry_geese")
    assert (geese.seats, geese.agents) == ((2, 3, 4, 5, 6, 7, 8, 1), ("random", "greedy"))
    assert (geese.defaults["actTimeout"], geese.overage, geese.seed_key) == (1, 60, None)
    assert not environment.specification("halite").hides_seed


@pytest.mark.slow
def test_a_run_with_a_built_in_agent_is_resumed(tmp_path, rival):
    flags = "--games", 2, "--strict", "--out", tmp_path / "run"
    assert entrant("match", "kaggle:connectx", rival, "random", *flags).returncode == 0
    done = entrant("resume", tmp_path / "run", "--games", 4, "--json")
    assert json.loads(done.stdout)["endings"] == {"decided": 4}
    page = tmp_path / "ratings.html"
    assert entrant("ratings", tmp_path / "run", "--html", page).returncode == 0
    assert sum("window.kaggle" in each.read_text() for each in tmp_path.rglob("*.html")) == 4


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")
def test_a_sandbox_hides_the_rivals_file(tmp_path, rival):
    spy = write(
        tmp_path, "spy/main.py", f"import os\nassert not os.path.exists({rival!r})\n{FIRST_FREE}"
    )
    results, _, _ = played(tmp_path, "connectx", [spy, rival], 2, sandbox=True)
    assert results["endings"] == {"decided": 2}
