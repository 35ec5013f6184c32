"""Contests as objects: one that another package adds, and what each command loads of them."""

import os
import subprocess
import sys
from importlib.util import find_spec

import pytest
from bundles import EXAMPLES, IDLE_HALITE, archive, bundle, check, contents, run

from entrant.base.registry import GAMES
from entrant.build.games import BUNDLE
from entrant.build.targets import CONTESTS, contest_of
from entrant.build.tools import write_files

PLUG_IN = {
    "cup.py": """
from entrant.arena.checks import Finding
from entrant.base.registry import Game
from entrant.build.targets import LINUX, MB, TAR, Target

class Cup(Target):
    def set_up(self, python, root):
        yield Finding("authors", (root / "AUTHORS").is_file(), "the judges want a file AUTHORS")

class Faulty(Target):
    def script_pattern(self):
        return {}["pattern"]

    def dry_run_launch(self, python, root):
        return {}["launch"]

FAULTY = Faulty("faulty", "nero", LINUX, script="player.py")
CUP = Cup("cup", "halite", LINUX, TAR, script="player.py", most_bytes=MB)
ODD = Target("odd", "nero", "plan9")
ANY = Target("any", None, LINUX, script="player.py")
NIM = Game("nim", "Nim")
""",
    "drop/__init__.py": """
from entrant.base.registry import Game
from drop.rules import ConnectFour

GAME = Game("drop", "Drop", rules=ConnectFour, package="drop")
""",
    "drop/bundle.py": """
from entrant.arena.clock import Clock
from entrant.arena.plain.referee import PlainReferee
from entrant.build.games import Bundling, TrialGame
from entrant.protocol.limits import Limits

class Drop(Bundling):
    def check_games(self, move_seconds):
        return [TrialGame("game", PlainReferee("drop", Clock(Limits(0.01), 30, 30), 42), "", 30)]

    def dry_run_games(self, models):
        return self.check_games(None)

BUNDLE = Drop()
""",
    "torn.py": "raise RuntimeError('torn\\nin two')",
    "cup-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: cup\nVersion: 1\n",
    "cup-1.dist-info/entry_points.txt": """
[entrant.contests]
cup = cup:CUP
any = cup:ANY
odd = cup:ODD
faulty = cup:FAULTY
torn = torn:CUP
other = cup:NIM
[entrant.games]
nim = cup:NIM
drop = drop:GAME
""",
}


@pytest.fixture
def plugged(tmp_path):
    """Options for a command that has the plug-in on its path."""
    write_files(tmp_path / "site", {name: text.encode() for name, text in PLUG_IN.items()})
    path = filter(None, [str(tmp_path / "site"), os.environ.get("PYTHONPATH")])
    return {"env": {**os.environ, "PYTHONPATH": os.pathsep.join(path)}, "cwd": tmp_path}


def test_each_built_in_contest_has_its_name_and_a_game_with_bundles():
    for name, target in CONTESTS.built_in.items():
        games = [game for game in GAMES.built_in if target.takes(game)]
        assert target.name == name
        if target.suffix == ".py":  # which tries its file itself
            assert BUNDLE.exists(target.game)
        else:
            assert games and all(BUNDLE.of(game).check_games(None) for game in games)
    assert (contest_of("kore"), contest_of("hive")) == (CONTESTS["kaggle"], None)


def test_another_package_adds_a_contest(tmp_path, plugged):
    bot = {"MyBot.py": IDLE_HALITE.format("").encode(), "AUTHORS": b"me"}
    write_files(tmp_path / "bot", bot)
    path = bundle(tmp_path / "a.tar.gz", "halite", "cup", "--bot", "bot", **plugged)
    passed, failed = check("halite", path, **plugged)
    assert not failed and "400 moves" in passed["game"] and "authors" in passed
    assert passed["layout"] == "starts from player.py" and passed["size"].endswith("of 1 MB")
    assert "loader" not in passed  # a .tar.gz is not Kaggle's for that

    files = {name: data for name, data in contents(path).items() if name != "AUTHORS"}
    passed, failed = check("halite", archive(tmp_path / "b.tar.gz", files), **plugged)
    assert list(failed) == ["authors"] and "game" not in passed


@pytest.mark.bundle
@pytest.mark.skipif(not find_spec("ziglang"), reason="needs the extra bundle")
def test_another_packages_game_is_packed_and_plays_where_it_is_not_installed(tmp_path, plugged):
    rules = (EXAMPLES / "connect_four" / "connect_four.py").read_bytes()
    write_files(tmp_path / "site", {"drop/rules.py": rules})
    passed, failed = check("drop", bundle(tmp_path / "a.zip", "drop", "any", **plugged), **plugged)
    assert not failed and passed["game"].endswith("(by the rules)")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("bundle halite --target torn -o a.zip", "plug-in for torn is broken: RuntimeError: torn"),
        ("check halite a.zip --target other", "cup:NIM is not a Target named 'other'"),
        ("bundle nero --target odd -o a.zip", "its system must be one of windows, linux, "),
        (
            "bundle halite --target kaggle -o a.zip",
            "halite takes halite, windows, linux, linux-arm64, macos, macos-intel, any, cup\n",
        ),
        ("bundle nim --target linux -o a.zip", "nim has no bundles"),
        ("check nim a.zip", "nim has no bundles"),
    ],
)
def test_a_mistake_or_a_broken_plug_in_gets_one_line(plugged, arguments, cause):
    done = run(*arguments.split(), **plugged)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and cause in done.stderr


@pytest.mark.parametrize("words", ["check nero a.zip", "bundle nero --bot random -o b.zip"])
def test_an_error_in_a_contests_method_is_no_verdict_on_the_entry(tmp_path, plugged, words):
    archive(tmp_path / "a.zip", {"player.py": b""})
    done = run(*words.split(), "--target=faulty", **plugged)
    last = done.stderr.splitlines()[-1]
    assert done.returncode == 2 and "cup.py: line" in last and "KeyError" in last


def test_the_check_of_a_command_loads_no_contest_and_no_other_game(plugged):
    script = "import sys; from entrant.cli.main import main; main(); print(*sys.modules)"
    command = [sys.executable, "-P", "-c", script, "check", "gomoku", "false"]
    done = subprocess.run(command, capture_output=True, text=True, **plugged)
    *report, last = done.stdout.splitlines()
    modules = set(last.split())
    assert report and not modules & {"cup", "torn", "importlib.metadata"}
    built = {name for name in modules if "entrant.build." in name}
    assert built == {"entrant.build.systems", "entrant.build.targets"}
    assert {part for name in modules for part in name.split(".")} & {*GAMES.built_in} == {"gomoku"}
