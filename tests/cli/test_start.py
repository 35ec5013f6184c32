"""An engine with sure flags greets before it is loaded, and then behaves as one that did not."""

import os
import signal
import subprocess
import sys
from importlib import import_module

import pytest
from engine_process import ENTRANT, PATIENCE, entrant

from entrant.bots.games import catalogue
from entrant.bots.interface import BotConfig
from entrant.protocol.games import make_handler
from entrant.protocol.gomoku import server
from entrant.protocol.host import head_start
from entrant.protocol.host.handler import Request
from entrant.protocol.host.sure_flags import are_sure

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
OURS |= {"sure_flags", "levels", "limits"}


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
        ("entrant engine hive --bot default --seed 1 --threads=2 --hash 64", "", "id entrant"),
        ("entrant-uhp --level easy --finish-searches --log LOG", "", "id entrant"),
        ("pbrain-entrant --strength 35 --bot=tables", "START 15\n", "OK\n"),
    ],
)
def test_little_is_imported_before_the_greeting(words, first, greeting, tmp_path):
    spy = SPY.format(PROGRAMS[words.split()[0]])
    words = [tmp_path / "log" if word == "LOG" else word for word in words.split()]
    done = run_with_waiting_input([sys.executable, "-P", "-c", spy, *words], first)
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
def test_the_replies_are_those_of_an_engine_that_loads_first(game, text):
    early = run_with_waiting_input([*ENTRANT, "engine", game], text)
    usual = entrant("engine", game, "--load-first", stdin=text)
    assert usual.stdout and (early.returncode, early.stdout) == (0, usual.stdout)


@pytest.mark.parametrize("game", ["hive", "gomoku"])
def test_every_bot_that_greets_early_starts_at_the_limits_of_the_sure_flags(game):
    bots = import_module(f"entrant.protocol.{game}.greeting").BOTS
    assert bots == catalogue(game).bots
    for bot in bots:
        for values in {"hash_mb": 1, "level": "Beginner"}, {"hash_mb": 1024, "strength": 0}:
            assert make_handler(game, BotConfig(bot, seed=2**64 - 1, **values), pytest.fail)


@pytest.mark.parametrize(
    "flags",
    [
        *("--seed", "--seed x", "--seed=", "--seed \u00b2", f"--seed {'9' * 5000}", "--seed 1 2"),
        *("--threads 0", "--threads 257", "--hash 0", "--hash 16384", "--strength 101"),
        *("--level", "--level soft", "--bot best", "--bot a.py:B", "--model a.json", "--help"),
        *("--log", "--log=", "--log --seed", "--log .", "--log no/such/folder", "--load-first"),
        *("--finish-searches=1", "--option A=1", "--listen 127.0.0.1:0", "--seed 1 --nothing 1"),
    ],
    ids=lambda flags: flags[:24],
)
def test_a_flag_that_may_be_refused_is_left_to_the_parser(flags, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert not are_sure(("--log=log", *flags.split()), ("default",))
    assert not os.listdir()


@pytest.mark.parametrize("flag", ["--threads=0", "--level=soft", "--model=absent.json", "--log=."])
def test_a_bad_flag_is_refused_before_the_greeting(flag):
    done = run_with_waiting_input([*ENTRANT, "engine", "hive", "--seed=1", flag], "")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


def test_the_log_holds_an_early_greeting(tmp_path):
    done = run_with_waiting_input([*ENTRANT, "engine", "hive", "--log", tmp_path / "log"], "")
    assert (
        done.stdout.count("id entrant") == (tmp_path / "log").read_text().count("id entrant") == 1
    )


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
