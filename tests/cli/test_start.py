"""An engine without flags greets before it is loaded, and then behaves as one that did not."""

import os
import signal
import subprocess
import sys

import pytest
from engine_process import ENTRANT, PATIENCE, entrant

from entrant.protocol.gomoku import server
from entrant.protocol.host import head_start
from entrant.protocol.host.handler import Request

PROGRAMS = {
    "entrant": "entrant.cli.start import main",
    "entrant-uhp": "entrant.cli.engine.uhp_and_pbrain import uhp as main",
    "pbrain-entrant": "entrant.cli.engine.uhp_and_pbrain import pbrain as main",
}
# Ends the program at its first import after the greeting, and lists the modules that it has added.
SPY = """
import os, sys
before = set(sys.modules)
def stop(event, details):
    head_start = sys.modules.get("entrant.protocol.host.head_start")
    if event == "import" and getattr(head_start, "sent", None):
        print(*set(sys.modules) - before, file=sys.stderr, flush=True)
        os._exit(0)
sys.addaudithook(stop)
del sys.argv[0]
from {}
main()
"""
STANDARD = {"__future__", "importlib", "types", "warnings", "select", "msvcrt", "_winapi", "gc"}
OURS = {"entrant", "base", "deprecation", "old_names", "version", "cli", "start", "engine"}
OURS |= {"uhp_and_pbrain", "protocol", "host", "head_start", "hive", "gomoku", "greeting"}


def run_with_waiting_input(command, text):
    theirs, ours = os.pipe()
    with open(ours, "wb") as pipe:
        pipe.write(text.encode())
    with open(theirs, "rb") as pipe:
        return subprocess.run(command, stdin=pipe, capture_output=True, text=True, timeout=PATIENCE)


@pytest.mark.parametrize(
    ("words", "first", "greeting"),
    [
        ("entrant engine hive", "", "id entrant"),
        ("entrant-uhp", "", "id entrant"),
        ("entrant engine gomoku", "START 15\r\n", "OK\n"),
        ("pbrain-entrant", "ABOUT\n", 'name="entrant"'),
        ("pbrain-entrant --force-utf8", "start 20\n", "OK\n"),
    ],
)
def test_little_is_imported_before_the_greeting(words, first, greeting):
    spy = SPY.format(PROGRAMS[words.split()[0]])
    done = run_with_waiting_input([sys.executable, "-P", "-c", spy, *words.split()], first)
    assert done.stdout.startswith(greeting) and "head_start" in done.stderr
    ours = [name for name in done.stderr.split() if name.startswith("entrant")]
    assert {part for name in ours for part in name.split(".")} <= OURS
    assert {name.partition(".")[0] for name in done.stderr.split()} - {"entrant"} <= STANDARD


@pytest.mark.parametrize(
    ("game", "text"),
    [
        ("hive", "info\nnewgame\nvalidmoves\n"),
        ("gomoku", "START 15\nSTART 15\nPLAY 7,7\nABOUT\n"),
        ("gomoku", "ABOUT\nABOUT\nSTART 20\n"),
        ("gomoku", "START 150\nSTART 15\n"),
        ("gomoku", "START 15"),
    ],
)
def test_the_replies_are_those_of_an_engine_with_flags(game, text):
    early = run_with_waiting_input([*ENTRANT, "engine", game], text)
    usual = entrant("engine", game, "--seed=0", stdin=text)
    assert usual.stdout and (early.returncode, early.stdout) == (0, usual.stdout)


@pytest.mark.parametrize("word", ["nothing", "host", "hive.records", ".."])
def test_a_word_that_is_no_game_is_refused_as_usual(word):
    done = entrant("engine", word)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_cancel_right_after_the_greeting_is_ignored():
    pipe = subprocess.PIPE
    with subprocess.Popen([*ENTRANT, "engine", "hive"], stdin=pipe, stdout=pipe) as engine:
        engine.stdout.readline()
        engine.send_signal(signal.SIGINT)
        out, _ = engine.communicate(b"newgame\n", PATIENCE)
    assert engine.returncode == 0 and b"NotStarted" in out


@pytest.mark.parametrize(("sent", "charged"), [(["OK"], True), ([], False)])
def test_after_an_early_ok_the_loading_counts_against_the_first_move(sent, charged, monkeypatch):
    monkeypatch.setattr(head_start, "sent", sent)
    brain, charges = server.GomocupServer(server.BotConfig("random"), print), []
    monkeypatch.setattr(brain._session.budget, "charge_launch", charges.append)
    brain.handle(Request("START 15"), print)
    request = Request("BEGIN")
    request.arrived = brain._first_reply + 0.001
    brain.handle(request, print)
    assert bool(charges) == charged
