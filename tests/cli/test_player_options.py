"""``--option``, ``--env``, ``--folder`` and ``ENTRANT_PARAMS``, for every kind of player."""

import json
import os
import re
import shlex
import subprocess
import sys

import pytest
from bundles import IDLE_HALITE, bundle
from engine_process import ENTRANT
from in_process import entrant
from onnx_nets import plane_net
from processes import lines_in, script
from servers import listener

from entrant import api
from entrant.arena.checks import checks_of
from entrant.bots.interface import BotConfig
from entrant.bots.keywords import arguments_for
from entrant.build.making.bundle import Order
from entrant.build.making.options import with_options
from entrant.build.targets import target_for

SHORT = "--size=9", "--nodes=60", "--games=1", "--max-moves=16"
BRIEF = {
    "gomoku": SHORT,
    "hive": ("--depth=1", "--games=1", "--max-moves=6"),
    "halite": ("--size=8", "--turn-limit=2", "--games=1"),
    "kore": ("--steps=3", "--games=1"),
    "nero": ("--max-ticks=2", "--games=1"),
}
# It notes how it was made, in the folder in which it runs.
NOTER = """
import json, os

class Noter:
    def __init__(self, temperature: float = 0, style="plain"):
        with open("made.jsonl", "a") as file:
            print(json.dumps([temperature, style, os.environ.get("COLOUR")]), file=file)

    def choose(self, state, turn):
        return {}
"""
IDLE = {"halite": "''", "kore": "{}", "nero": "[[0.5] * 4 for _ in state]"}
READER = "import json, os, sys\nvalues = json.load(open(os.environ['ENTRANT_PARAMS']))\n"
TELLER = READER + "print(values['greed'], values['care'], file=sys.stderr)\n"


def noter(folder, game="gomoku"):
    folder.mkdir(exist_ok=True)
    (folder / "noter.py").write_text(NOTER.format(IDLE.get(game, "state.legal_moves()[0]")))


def made(folder):
    return [json.loads(line) for line in lines_in(folder / "made.jsonl")]


def match(folder, game, *words, **variables):
    done = entrant("match", game, *BRIEF[game], *words, cwd=folder, env=os.environ | variables)
    assert done.returncode == 0, done.stderr
    return done.stderr


def moves(folder, *words):
    out = folder / f"run{len(list(folder.glob('run*')))}"
    log = match(folder, "gomoku", *words, "--out", out)
    return api.read_record(out / "game-0001.psq").moves, log


def test_a_built_in_bots_setting_takes_effect_and_an_unknown_one_is_warned_of(tmp_path):
    cold, _ = moves(tmp_path, "a=mcts", "mcts")
    options = "--option=a:temperature=100", "--option=a:nonsense=1"
    hot, log = moves(tmp_path, "a=mcts", "mcts", *options)
    assert hot != cold and log.count("warning") == 1
    assert log.startswith("entrant: warning: a has no option 'nonsense', so it is ignored")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "option", "nodes"),
    [("default", "Level=beginner", 3000), ("mcts", "temperature=100", 30)],
)
def test_our_engine_as_a_command_takes_an_option_as_the_bot_does(tmp_path, bot, option, nodes):
    command = shlex.join([*ENTRANT, "engine", "gomoku", "--seed=0", f"--bot={bot}"])
    rest = "random", f"--nodes={nodes}"
    usual, _ = moves(tmp_path, f"a={bot}", *rest)
    changed, _ = moves(tmp_path, f"a={bot}", *rest, f"--option=a:{option}")
    assert usual != changed == moves(tmp_path, f"a={command}", *rest, f"--option=a:{option}")[0]


@pytest.mark.slow
def test_an_onnx_net_takes_its_conventions_and_advice_names_the_flag_of_a_match(tmp_path):
    plane_net(tmp_path / "net.onnx", [0, 0, 1, 0, 0, 0, 0])
    done = entrant("match", "gomoku", "a=net.onnx", "random", *SHORT, cwd=tmp_path)
    assert done.returncode == 2 and "--model-option" not in done.stderr
    assert "--option a:planes=" in done.stderr
    planes = "--option=a:planes=mover,waiter,empty,last,last,last,last"
    told = match(tmp_path, "gomoku", "a=net.onnx", "random", planes)
    assert told.count("warning") == 1 and "finds only 0 of 64" in told  # it sees no stones


@pytest.mark.parametrize(
    "game", ["gomoku", *(pytest.param(game, marks=pytest.mark.slow) for game in list(BRIEF)[1:])]
)
def test_a_class_gets_keywords_a_folder_and_variables(tmp_path, game):
    noter(tmp_path / "my bot", game)
    flags = "--option=a:temperature=100", "--option=a:stlye=1", "--env=a:COLOUR=red=é"
    log = match(tmp_path, game, "a=noter.py:Noter", "random", "--folder=a=my bot", *flags)
    assert made(tmp_path / "my bot") == [[100, "plain", "red=é"]]
    assert "'stlye', so it is ignored; did you mean 'style'?" in log.splitlines()[0]


@pytest.mark.slow
def test_a_kind_of_nero_agent_gets_keywords(tmp_path):
    (tmp_path / "kind.py").write_text(
        "from entrant.bots.nero.api import Agent\n"
        "class Still(Agent):\n"
        "    def __init__(self, context, pace=0):\n"
        "        super().__init__(context); open('pace', 'w').write(repr(pace))\n"
        "    def act(self, sensors, reward): return [0.5] * 4\n"
    )
    match(tmp_path, "nero", "a=kind.py:Still", "random", "--option=a:pace=0.25")
    assert (tmp_path / "pace").read_text() == "0.25"


@pytest.mark.slow
def test_a_class_gets_the_parameters_that_it_names_and_an_option_overrules_them(tmp_path):
    noter(tmp_path / "bot")
    (tmp_path / "p.json").write_text('{"temperature": 5, "style": "bold", "other": 1}')
    words = "a=noter.py:Noter", "default", "--folder=a=bot", "--option=a:style=[1,2]"
    assert "warning" not in match(tmp_path, "gomoku", *words, ENTRANT_PARAMS="p.json")
    assert made(tmp_path / "bot") == [[5, [1, 2], None]]


@pytest.mark.slow
def test_a_program_without_options_in_its_protocol_gets_them_as_parameters(tmp_path):
    (tmp_path / "bot.py").write_text(TELLER + IDLE_HALITE.format(""))
    (tmp_path / "p.json").write_text('{"greed": 1, "care": 2}')
    flags = "--env=a:ENTRANT_PARAMS=p.json", "--option=a:greed=0.5", "--option=a:gred=1"
    player = "a=" + shlex.join([sys.executable, "bot.py"])
    log = match(tmp_path, "halite", player, "random", *flags, "--out=run")
    assert log.startswith("entrant: warning: a gets 'gred' only in the file that ENTRANT_PARAMS")
    assert [lines_in(path) for path in tmp_path.glob("run/*.log")] == [["0.5 2"]]


@pytest.mark.slow
def test_a_servers_bot_takes_the_options_of_open(tmp_path):
    rest = "default", "--nodes=3000", "--option=a:level=Beginner"
    with listener("serve") as server:
        remote, log = moves(tmp_path, f"a=rpc://{server.address}", *rest, "--option=a:zest=1")
    assert remote == moves(tmp_path, "a=default", *rest)[0] and "no option 'zest'" in log


@pytest.mark.slow
def test_a_resumed_run_keeps_its_settings_and_a_newcomer_has_its_own(tmp_path):
    noter(tmp_path / "old")
    noter(tmp_path / "new")
    own = "--folder=a=old", "--option=a:temperature=1", "--env=a:COLOUR=red"
    match(tmp_path, "gomoku", "a=noter.py:Noter", "random", *own, "--games=2", "--out=run")
    own = "--folder=b=.", "--option=b:temperature=2", "--env=b:COLOUR=blue", "--option=b:zest=1"
    done = entrant("resume", "../run", "--add=b=noter.py:Noter", *own, cwd=tmp_path / "new")
    assert done.returncode == 0 and done.stderr.count("b has no option 'zest'") == 1
    assert entrant("resume", tmp_path / "run", "--games=12").returncode == 0
    for folder, wanted in ("old", [1, "plain", "red"]), ("new", [2, "plain", "blue"]):
        assert len(notes := made(tmp_path / folder)) > 1 and all(n == wanted for n in notes)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["a=mcts", "--option=a:temperature=hot"], "a: .*temperature"),
        (["a=default", "--option=a:level=Silly"], "a: .*'Silly'"),
        (["a=default", "--option=a:hash_size=big"], "a: hash_size: 'big' is not a number"),
        (["a=noter.py:Noter", "--option=a:temperature=hot"], "temperature is a number, not 'hot'"),
        (["a=default", "--option=level=Easy"], "expected NAME:KEY=VALUE"),
        (["a=default", "--folder=a=absent"], "absent: no such folder"),
        (["a=default", "--folder=b=."], "no player is named 'b'"),
        (["a=default", "--env=a:ENTRANT_PARAMS=absent.json"], "absent.json: No such file"),
        (["default", "--model-option", "view=mover"], "write --option NAME:KEY=VALUE"),
        (["default --level Easy"], "write a=default --option a:level=Easy"),
        (["noter.py:Noter --model n.onnx"], "write a=noter.py:Noter --option a:model=n.onnx"),
        (["default", "--model", "n.onnx"], "write --option NAME:model=FILE"),
        (["noter.py"], "name its class too, as in noter.py:Noter"),
    ],
)
def test_a_mistake_gets_one_line_that_leads_on(tmp_path, words, cause):
    noter(tmp_path)
    done = entrant("match", "gomoku", "random", *words, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert re.search(cause, done.stderr)


@pytest.mark.parametrize(
    "game", ["gomoku", *(pytest.param(game, marks=pytest.mark.slow) for game in list(BRIEF)[1:])]
)
def test_a_command_that_refuses_a_flag_stops_the_run_and_shows_why(tmp_path, game):
    (tmp_path / "bot.py").write_text("import argparse; argparse.ArgumentParser().parse_args()")
    player = "a=" + shlex.join([sys.executable, "bot.py", "--fast"])
    done = entrant("match", game, "random", player, *BRIEF[game], cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "unrecognized arguments: --fast" in done.stderr
    assert "a cannot start: it exited with status 2" in done.stderr


def tune(folder, game, player, parameters, *flags):
    (folder / "p.json").write_text(json.dumps(parameters))
    words = "--player", player, "--params=p.json", "--iterations=1", "--out=run", "--depth=1"
    done = entrant("train", game, "tune", *words, "--max-moves=8", *flags, cwd=folder)
    assert done.returncode == 0, done.stderr
    return done.stderr


@pytest.mark.slow
def test_tune_reaches_a_classs_keywords(tmp_path):
    noter(tmp_path / "bot")
    flags = "--folder=bot", "--option=style=bold", "--env=COLOUR=red"
    log = tune(tmp_path, "gomoku", "noter.py:Noter", {"temperature": 40, "zest": 4}, *flags)
    assert sorted(made(tmp_path / "bot")) == [[30, "bold", "red"], [50, "bold", "red"]]
    assert "no option 'zest'" in log


@pytest.mark.slow
def test_tune_sends_a_foreign_engine_the_options_that_it_takes(tmp_path):
    player = script("fake_uhp.py", "none", "other", tmp_path / "log")
    log = tune(tmp_path, "hive", player, {"Greed": 40, "Absent": 4})
    assert {"options set Greed 30", "options set Greed 50"} < set(lines_in(tmp_path / "log"))
    assert "refuses 'Absent'" in log and "forfeit" not in log


@pytest.mark.slow
def test_tune_keeps_a_fixed_setting_in_the_model(tmp_path):
    flags = "--option=futility=7", "--iterations=1", "--nodes=20", "--size=9", "--out", tmp_path
    assert entrant("train", "gomoku", "tune", *flags).returncode == 0
    assert "futility" not in json.loads((tmp_path / "params.json").read_text())
    assert json.loads((tmp_path / "model.json").read_text())["search"]["futility"] == 7


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "target", "name", "text"),
    [
        ("halite", "halite", "MyBot.py", IDLE_HALITE.format("")),
        ("kore", "kaggle", "main.py", "def agent(observation, configuration): return {}"),
    ],
    ids=["halite", "kore"],
)
def test_a_bundle_packs_the_tuned_values_and_only_its_own_options_overrule_them(
    tmp_path, game, target, name, text
):
    (tmp_path / name).write_text(TELLER + text)
    (tmp_path / "tuned.json").write_text('{"greed": 0.25, "care": 1}')
    (tmp_path / "other.json").write_text('{"greed": 9, "care": 9}')
    packed = tmp_path / ("a.zip" if game == "halite" else "a.tar.gz")
    variables = os.environ | {"ENTRANT_PARAMS": "tuned.json"}
    bundle(packed, game, target, "--bot", name, "--option=care=2", cwd=tmp_path, env=variables)
    (tmp_path / "tuned.json").unlink()
    words = f"a={packed}", f"b={packed}", "--option=b:care=3", "--out=run"
    match(tmp_path, game, *words, ENTRANT_PARAMS="other.json")
    told = [lines_in(path)[0] for path in sorted(tmp_path.glob("run/*.log"))]
    assert told == ["0.25 2", "0.25 3"]


def test_a_bundle_takes_options_by_the_route_of_a_match(tmp_path, monkeypatch):
    def packing(bot, **options):
        order = Order("gomoku", target_for("gomoku", "linux"), "", "", config=BotConfig(bot))
        return with_options(order, options, log.append)

    log = []
    noter(tmp_path)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tuned.json").write_text('{"temperature": 30}')
    monkeypatch.setenv("ENTRANT_PARAMS", "tuned.json")
    config = packing("mcts", level="easy", caution="1", zest="1").config
    assert config == BotConfig("mcts", None, {"temperature": "30", "caution": "1"}, level="Easy")
    assert "no option 'zest'" in log[-1]
    order = packing("noter.py:Noter", style="bold")
    assert (order.config.model_options, order.parameters) == (
        {"style": "bold"},
        {"temperature": 30},
    )
    with pytest.raises(api.InputError, match="cannot be packed"):
        packing("default", max_depth="3")


@pytest.mark.slow
def test_python_has_the_same_route(tmp_path):
    class Inside:
        def __init__(self, weights=()):
            seen.append(weights)

        def choose(self, board, turn):
            return board.legal_moves()[0]

    seen = []
    noter(tmp_path)
    own = {"option": {"a:weights": [1, 2], "b:temperature": 3}, "env": {"b:COLOUR": "red"}}
    players = {"a": Inside, "b": "noter.py:Noter"}
    api.play_match("gomoku", players, 1, max_moves=8, folder={"b": tmp_path}, **own)
    own = {"options": {"style": "bold"}, "env": {"COLOUR": "blue"}, "cwd": tmp_path}
    api.open_engine("gomoku", "noter.py:Noter", **own).close()
    assert seen == [[1, 2]] and made(tmp_path) == [[3, "plain", "red"], [0, "bold", "blue"]]


def test_an_engine_refuses_a_keyword_that_its_class_lacks(tmp_path):
    noter(tmp_path)
    words = "engine", "hive", "--bot=noter.py:Noter", "--model-option=temprature=1"
    done = subprocess.run([*ENTRANT, *words], cwd=tmp_path, input=b"", capture_output=True)
    assert done.returncode == 2 and b"did you mean 'temperature'" in done.stderr


def test_an_annotation_keeps_text_and_checks_a_number_that_may_be_none():
    class Bot:
        def __init__(self, book: str = "", tag: str | None = None, depth: int | None = None): ...

    given = {"book": "2024", "tag": "null", "depth": "3"}
    assert arguments_for(Bot, given) == {"book": "2024", "tag": None, "depth": 3}
    with pytest.raises(api.InputError, match="depth is a whole number, not 'deep'"):
        arguments_for(Bot, {"depth": "deep"})


@pytest.mark.parametrize("game", ["kore", pytest.param("nero", marks=pytest.mark.slow)])
def test_a_class_that_crashes_in_its_first_turn_forfeits(tmp_path, game):
    code = NOTER.format("print('last words', flush=True) or os._exit(3)")
    (tmp_path / "noter.py").write_text(code)
    assert "Noter exited with status 3" in match(tmp_path, game, "noter.py:Noter", "random")


@pytest.mark.posix
@pytest.mark.parametrize("script", ["exit 2", "echo usage; exit 1", "echo no library >&2"])
def test_any_complaint_in_place_of_a_greeting_stops_the_run(script):
    done = entrant("match", "hive", "a=" + shlex.join(["sh", "-c", script]), "random")
    assert done.returncode == 2 and "a cannot start" in done.stderr


@pytest.mark.parametrize("command", ["check", "replay"])
def test_a_lone_player_is_set_up_as_in_a_match(tmp_path, command):
    noter(tmp_path / "bots")
    (tmp_path / "game.psq").write_text("Piskvorky 15x15, 11:11, 0\n8,8,9\n")
    others = ",".join(checks_of("gomoku").keys() - {"start"})
    words = ["gomoku", "--skip", others] if command == "check" else ["game.psq", "--feed"]
    flags = "--option=a:temperature=2", "--env=COLOUR=red", "--folder=bots"
    done = entrant(command, *words, "a=noter.py:Noter", *flags, cwd=tmp_path)
    assert done.returncode == 0 and made(tmp_path / "bots") == [[2, "plain", "red"]]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("check hive default --option Ponder=True", "'Ponder' is set through the game's protocol"),
        ("check halite bot.zip --env A=1", "checked as it is"),
        ("bundle halite --target halite --bot noter.py -o bot.zip", "as in noter.py:Noter"),
    ],
)
def test_other_commands_refuse_what_they_would_pass_over(tmp_path, words, cause):
    noter(tmp_path)
    done = entrant(*words.split(), cwd=tmp_path)
    assert done.returncode == 2 and cause in done.stderr
