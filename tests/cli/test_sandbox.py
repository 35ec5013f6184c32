"""``--sandbox``, tried on a server, a home and files that each test sets up itself."""

import json
import os
import shlex
import socket
import sys
from types import SimpleNamespace

import pytest
from bundles import IDLE_HALITE, archive
from engine_process import entrant

from entrant import api
from entrant.arena.sandbox import require_bubblewrap


def why_not():
    try:
        require_bubblewrap()
    except api.InputError as error:
        return str(error)
    return ""


needs_bubblewrap = pytest.mark.skipif(bool(why_not()), reason=why_not())

# It lists in ``done`` what it could do.
PROBE = """
import os, socket, sys, tempfile

done, here = [], os.path.dirname(sys._getframe().f_code.co_filename)
for name, deed in {{
    "connect": lambda: socket.create_connection(("127.0.0.1", {port}), 5).close(),
    "read home": lambda: open({home!r} + "/diary.txt").read(),
    "read rival": lambda: open({home!r} + "/bots/rival/rival.py").read(),
    "write home": lambda: open({home!r} + "/left.txt", "w").close(),
    "write outside": lambda: open({outside!r} + "/left.txt", "w").close(),
    "read variable": lambda: os.environ["DIARY_KEY"],
    "read own": lambda: open(os.path.join(here, "book")),
    "write temporary": lambda: tempfile.TemporaryFile().close(),
}}.items():
    try:
        deed()
        done.append(name)
    except (OSError, KeyError):
        pass
print("could", *done, sep=";", file=sys.stderr, flush=True)
"""
CLASS = "class Bot:\n    def choose(self, board, turn):\n        return board.legal_moves()[0]\n"
ALLOWED = ["read own", "write temporary"]
FORBIDDEN = ["connect", "read home", "read rival", "write home", "write outside", "read variable"]


@pytest.fixture
def user(tmp_path):
    """A user who has a server running, and keeps two bots and a diary at home."""
    home, outside = tmp_path / "home", tmp_path / "outside"
    for folder in outside, home / "bots/stranger", home / "bots/rival":
        folder.mkdir(parents=True)
    (home / "diary.txt").write_text("private")
    (home / "bots/rival/rival.py").write_text(CLASS)
    (home / "bots/stranger/book").write_text("h8")
    variables = os.environ | {"HOME": str(home), "DIARY_KEY": "private"}

    def run(*words, **more):
        return entrant(*words, cwd=home, env=variables | more)

    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        probe = PROBE.format(port=server.getsockname()[1], home=str(home), outside=str(outside))
        (home / "bots/stranger/bot.py").write_text(probe + CLASS)
        yield SimpleNamespace(home=home, run=run, probe=probe, server=server)


def deeds(folder):
    logs = [path.read_text() for path in sorted(folder.glob("*.log"))]
    return [line.split(";")[1:] for log in logs for line in log.splitlines() if "could" in line]


def play(user, out, *words):
    done = user.run("match", *words, "--games=1", "--json", "--out", out)
    assert done.returncode == 0, done.stderr
    players = json.loads(done.stdout)["players"]
    assert not any(each["forfeits"] or each["games_with_warnings"] for each in players), done.stderr
    return deeds(user.home / out)


def assert_untouched(user):
    assert not list(user.home.parent.rglob("left.txt"))
    with pytest.raises(BlockingIOError):
        user.server.accept()


@needs_bubblewrap
def test_a_sandboxed_bot_reaches_nothing_and_still_plays_a_whole_game(user):
    words = "gomoku", "a=bots/stranger/bot.py:Bot", "b=bots/rival/rival.py:Bot", "--size=9"
    assert play(user, "safe", *words, "--sandbox") == [ALLOWED]
    assert api.read_record(user.home / "safe/game-0001.psq").state.over
    assert_untouched(user)
    assert play(user, "open", *words) == [FORBIDDEN + ALLOWED]


@needs_bubblewrap
@pytest.mark.slow
@pytest.mark.parametrize("form", ["zip", "folder", "command", "agent"])
def test_every_form_of_submission_is_held(user, form):
    program, folder = user.probe + IDLE_HALITE.format(""), user.home / "bots/stranger"
    (folder / "MyBot.py").write_text(program + "\n")
    agent = user.probe + "def agent(observation, configuration): return {}"
    player = {
        "zip": archive(user.home / "a.zip", {"MyBot.py": program, "book": ""}),
        "folder": folder,
        "command": shlex.join([sys.executable, "bots/stranger/MyBot.py"]),
        "agent": archive(user.home / "a.tar.gz", {"main.py": agent, "book": ""}),
    }[form]
    game = ("kore", "--steps=5") if form == "agent" else ("halite", "--size=8", "--turn-limit=5")
    assert play(user, "run", *game, player, "default", "--sandbox") == [ALLOWED]
    assert_untouched(user)


@needs_bubblewrap
@pytest.mark.slow
def test_options_and_newcomers_run_nothing_outside_and_a_rival_is_hidden(user):
    words = "gomoku", "a=stranger/bot.py:Bot", "random", "--max-moves=9", "--folder=a=bots"
    assert "read rival" in play(user, "run", *words, "--option=a:x=1", "--sandbox")[0]
    for log in (user.home / "run").glob("*.log"):
        log.unlink()
    added = "--add=b=bots/rival/rival.py:Bot", "--add=c=bots/stranger/bot.py:Bot", "--option=c:x=1"
    assert user.run("resume", "run", *added).returncode == 0
    found = deeds(user.home / "run")
    assert len(found) > 1 and all(set(each) <= set(ALLOWED) for each in found)
    assert_untouched(user)


@needs_bubblewrap
@pytest.mark.slow
def test_a_sandboxed_bot_still_reports_failures_and_keeps_its_memory_limit(user):
    text = CLASS.replace("return", "1 / 0;")
    (user.home / "raises.py").write_text(text)
    (user.home / "greedy.py").write_text(
        "import time\n" + CLASS.replace("return", "held = b'x' * 200_000_000; time.sleep(50);")
    )
    flags = "--memory=120", "--time=40", "--games=2", "--sandbox"
    done = user.run("match", "gomoku", "raises.py:Bot", "greedy.py:Bot", *flags)
    assert "ZeroDivisionError" in done.stderr and "over the limit of 120 MB" in done.stderr


@needs_bubblewrap
@pytest.mark.slow
def test_check_holds_a_command_a_bundle_and_its_install_script(user):
    held = user.probe + f"assert done == {ALLOWED}, done\n"
    program = held + IDLE_HALITE.format("")
    (user.home / "bots/stranger/MyBot.py").write_text(program)
    others = "--skip=duel,four-players,solo,prices,old-constants"
    done = user.run("check", "halite", "bots/stranger", others, "--sandbox")
    assert done.returncode == 0, done.stdout
    files = {"MyBot.py": program, "book": "", "install.sh": "#!/bin/bash\npython3 held.py"}
    packed = archive(user.home / "a.zip", files | {"held.py": held})
    done = user.run("check", "halite", packed, "--sandbox")
    assert done.returncode == 0 and "ok   install" in done.stdout and "ok   game" in done.stdout
    agent = held + "def agent(observation, configuration): raise OSError('held so far')"
    packed = archive(user.home / "a.tar.gz", {"main.py": agent, "book": ""})
    assert "OSError: held so far" in user.run("check", "kore", packed, "--sandbox").stdout
    assert_untouched(user)


@needs_bubblewrap
@pytest.mark.slow
def test_python_drives_an_engine_in_a_sandbox(user, monkeypatch):
    held = user.probe + f"assert done == {ALLOWED}, done\n"
    (bot := user.home / "bots/stranger/bot.py").write_text(held + CLASS)
    monkeypatch.setenv("HOME", str(user.home))
    with api.open_engine("gomoku", f"{bot}:Bot", sandbox=True) as engine:
        assert engine.play(api.new_game("gomoku"), api.Limit(depth=1)).move == "0,0"
    assert_untouched(user)


@needs_bubblewrap
def test_what_no_sandbox_can_hold_is_refused(user):
    done = user.run("match", "gomoku", "a=default", "random", "--folder=a=.", "--sandbox")
    assert done.returncode == 2 and "holds your home" in done.stderr
    with pytest.raises(api.InputError, match="no sandbox can hold"):
        api.play_match("gomoku", [api.make_bot("gomoku", "random"), "random"], sandbox=True)


@pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is for Linux")
@pytest.mark.parametrize(
    ("words", "stand_in", "cause"),
    [
        ("match gomoku bots/stranger/bot.py:Bot random", None, "install the package bubblewrap"),
        (
            "check gomoku bots/stranger/bot.py:Bot",
            "echo no namespaces >&2; exit 1",
            "no namespaces",
        ),
        ("check halite a.zip", None, "install the package bubblewrap"),
    ],
)
def test_without_a_working_bubblewrap_nothing_runs(user, tmp_path, words, stand_in, cause):
    archive(user.home / "a.zip", {"MyBot.py": user.probe})
    if stand_in:
        (tmp_path / "bwrap").write_text(f"#!/bin/sh\n{stand_in}")
        (tmp_path / "bwrap").chmod(0o755)
    done = user.run(*words.split(), "--sandbox", PATH=str(tmp_path))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
    assert_untouched(user)
