"""A user's bot exits as a Python program does, and leaves nothing behind."""

import gzip
import json
import signal
import socket
import subprocess
import sys
import zipfile

import msgpack
import pytest
from engine_process import ENTRANT, PATIENCE, entrant
from processes import Run, lines_in, living, start, wait_until

SAVER = """
import atexit, gzip, multiprocessing, re, threading, time, zipfile

def note(text):
    with open("notes", "a") as notes:
        print(text, file=notes)

class Bot:
    def __init__(self):
        self.text, self.packed = open("text", "a"), gzip.open("packed.gz", "at")
        self.archive = zipfile.ZipFile("archive.zip", "w")
        self.text.write("kept\\n"), self.packed.write("kept\\n"), self.archive.writestr("kept", "")
        atexit.register(note, "handler")
        EXTRA
    def choose(self, state, turn):
        return ""
"""
POOLED = """
import multiprocessing, os, time
from concurrent.futures import ProcessPoolExecutor
from sibling import last

def pick(board):
    with open("workers", "a") as workers:
        print(os.getpid(), file=workers)
    return last(board.legal_moves())

class Bot:
    def __init__(self):
        context = multiprocessing.get_context("METHOD")
        self.pool = POOL
    def choose(self, board, turn):
        return list(self.pool.map(pick, [board]))[0]
"""
POOLS = {"Pool": "context.Pool(1)", "Executor": "ProcessPoolExecutor(1, context)"}
ONE_MOVE = "START 9\nINFO timeout_turn 60000\nBEGIN\n"
slow = pytest.mark.slow
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and signals")


def saver(folder, extra="pass"):
    (folder / "saver.py").write_text(SAVER.replace("EXTRA", extra))
    return "saver.py:Bot"


def assert_saved(folder):
    assert "handler" in lines_in(folder / "notes")
    assert "kept" in lines_in(folder / "text")
    assert gzip.decompress((folder / "packed.gz").read_bytes()).startswith(b"kept")


@pytest.mark.parametrize(
    "command",
    [
        "engine gomoku --bot ",
        "engine nero --stdio --bot ",
        "serve --stdio --bot hive=",
        *(pytest.param(f"engine {game} --bot ", marks=slow) for game in ("hive", "halite", "kore")),
    ],
)
def test_files_are_closed_and_handlers_run(tmp_path, command):
    done = entrant(*(command + saver(tmp_path)).split(), cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert_saved(tmp_path)
    assert zipfile.ZipFile(tmp_path / "archive.zip").namelist() == ["kept"]


def test_a_thread_may_finish_but_cannot_keep_the_engine_alive(tmp_path):
    brief = "lambda: (threading.main_thread().join(), note('thread'))"
    extra = "; ".join(f"threading.Thread(target={job}).start()" for job in (brief, "self.wait"))
    extra += "\n    def wait(self):\n        threading.Event().wait()"
    done = entrant("engine", "gomoku", "--bot", saver(tmp_path, extra), cwd=tmp_path)
    assert (done.returncode, lines_in(tmp_path / "notes")) == (0, ["thread", "handler"])
    assert_saved(tmp_path)


@slow
def test_a_stuck_handler_cannot_keep_the_engine_alive(tmp_path):
    bot = saver(tmp_path, "atexit.register(time.sleep, 3600)")
    assert entrant("engine", "gomoku", "--bot", bot, cwd=tmp_path).returncode == 0
    assert lines_in(tmp_path / "text") == ["kept"]


@slow
def test_a_failed_start_exits_in_spite_of_a_thread(tmp_path):
    bot = saver(tmp_path, "threading.Thread(target=time.sleep, args=[3600]).start(); 1 / 0")
    done = entrant("engine", "gomoku", "--bot", bot, cwd=tmp_path)
    assert (done.returncode, "ZeroDivisionError" in done.stderr.splitlines()[-1]) == (2, True)


@posix
@slow
def test_the_training_windows_server_saves_on_sigterm(tmp_path):
    agent = "\nfrom entrant.bots.nero.api import Agent\nclass Unit(Agent):\n    ai = 'unit'\n"
    saver(tmp_path)
    with open(tmp_path / "saver.py", "a") as file:
        file.write(f"{agent}kept = Bot()\n")
    with start("engine", "nero", "--port=0", "--bot=saver.py:Unit", cwd=tmp_path) as server:
        assert "listening" in server.stderr.readline()
        server.terminate()
        assert server.wait(PATIENCE) == 0
    assert_saved(tmp_path)


@posix
@slow
def test_a_listening_engines_bots_save_on_sigterm(tmp_path):
    bot = saver(tmp_path)
    with start("engine", "hive", "--listen=127.0.0.1:0", f"--bot={bot}", cwd=tmp_path) as server:
        port = int(server.stderr.readline().rpartition(":")[2])
        with socket.create_connection(("127.0.0.1", port), PATIENCE) as client:
            assert client.recv(2) == b"id"
            server.terminate()
            assert server.wait(PATIENCE) == 0
    assert lines_in(tmp_path / "text") == ["kept"] * 2  # the first is from the trial start


@slow
def test_a_strict_forfeit_lets_the_bot_save(tmp_path):
    bot = saver(tmp_path, "self.choose = lambda state, turn: 1 / 0")
    flags = "--strict", "--size=8", "--games=1", "--time=30", "--json"
    done = entrant("match", "halite", bot, "random", *flags, cwd=tmp_path)
    assert json.loads(done.stdout)["players"][0]["forfeits"] == 1
    assert_saved(tmp_path)


@pytest.mark.parametrize(
    "match",
    [
        "halite saver.py:Bot random --turn-limit=2 --size=8",
        pytest.param("gomoku saver.py:Bot random --max-moves=8", marks=slow),
        pytest.param("kore saver.py random --steps=3", marks=slow),
    ],
)
def test_a_match_waits_for_a_slow_handler(tmp_path, match):
    saver(tmp_path, "atexit.register(time.sleep, 1)")
    if "kore" in match:
        with open(tmp_path / "saver.py", "a") as file:
            file.write("kept = Bot()\ndef agent(observation): return {}\n")
    done = entrant("match", *match.split(), "--games=1", "--time=30", "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["players"][0]["forfeits"] == 0
    assert_saved(tmp_path)


def pooled(folder, method, pool):
    (folder / "sibling.py").write_text("def last(moves): return moves[-1]")
    (folder / "my bot.py").write_text(POOLED.replace("METHOD", method).replace("POOL", POOLS[pool]))
    return f"{folder / 'my bot.py'}:Bot"


@posix
@pytest.mark.parametrize("method", ["spawn", "fork", pytest.param("forkserver", marks=slow)])
@pytest.mark.parametrize(
    ("pool", "killed"),
    [
        ("Executor", False),
        pytest.param("Executor", True, marks=slow),
        pytest.param("Pool", False, marks=slow),
    ],
)
def test_a_pool_works_and_ends_with_the_engine(tmp_path, method, pool, killed):
    bot = pooled(tmp_path, method, pool)
    with start("engine", "gomoku", "--bot", bot, cwd=tmp_path, stdin=subprocess.PIPE) as engine:
        print(ONE_MOVE, file=engine.stdin, flush=True)
        assert [engine.stdout.readline() for _ in range(2)] == ["OK\n", "8,8\n"]
        if killed:
            engine.kill()
        _, stderr = engine.communicate(timeout=PATIENCE)  # until nothing holds the pipes
    assert (
        engine.returncode == -signal.SIGKILL if killed else (engine.returncode, stderr) == (0, "")
    )
    (worker,) = lines_in(tmp_path / "workers")
    wait_until(lambda: not living([worker]))


@posix
@slow
def test_a_served_bot_can_end_a_forked_pool(tmp_path):
    bot = pooled(tmp_path, "fork", "Pool")
    with open(tmp_path / "my bot.py", "a") as file:
        file.write("    def new_game(self):\n        self.pool.map(abs, [1])\n")
        file.write("        self.pool.apply_async(time.sleep, [3600]), time.sleep(0.2)\n")
        file.write("        self.pool.terminate(), self.__init__()\n")
    command, pipe = [*ENTRANT, "serve", "--stdio", f"--bot=gomoku={bot}"], subprocess.PIPE
    with subprocess.Popen(command, cwd=tmp_path, stdin=pipe, stdout=pipe, bufsize=0) as server:
        replies = msgpack.Unpacker(server.stdout)
        for call in ["open", ["gomoku", {"size": 9}]], ["think", [1, {"seconds": 30}]]:
            server.stdin.write(msgpack.packb([0, 1, *call]))
            reply = next(replies)
        assert reply[3]["action"] == "8,8"
    assert server.returncode == 0


@posix
@slow
@pytest.mark.parametrize("method", ["spawn", "fork"])
@pytest.mark.parametrize("host", ["nero", "serve", "submission"])
def test_every_other_host_runs_a_pool_and_ends_it(tmp_path, host, method):
    bot = pooled(tmp_path, method, "Executor")
    # Kaggle runs a submission as no module, so its own functions cannot be sent to a worker.
    work = "os.getpid" if host == "submission" else "worker_id"
    with open(tmp_path / "my bot.py", "a") as file:
        file.write(
            "    def new_game(self):\n"
            f"        print(self.pool.submit({work}).result(), file=open('workers', 'a'))\n"
            "def worker_id(): return os.getpid()\n"
        )
    if host == "submission":
        with open(tmp_path / "my bot.py", "a") as file:
            file.write("kept = Bot()\ndef agent(observation): return kept.new_game()\n")
        command = [sys.executable, "-m", "entrant.protocol.kore.host", "my bot.py"]
        asked = b"{}\n{}\n"
    elif host == "nero":
        command, asked = [*ENTRANT, "engine", "nero", "--stdio", f"--bot={bot}"], b""
    else:
        command = [*ENTRANT, "serve", "--stdio", f"--bot=hive={bot}"]
        asked = msgpack.packb([0, 1, "open", ["hive"]])
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with Run(command, cwd=tmp_path, bufsize=0, **pipes) as process:
        process.stdin.write(asked)
        wait_until(lambda: lines_in(tmp_path / "workers"))
        _, stderr = process.communicate(timeout=PATIENCE)
    assert (process.returncode, stderr) == (0, b"")
    wait_until(lambda: not living(lines_in(tmp_path / "workers")))
