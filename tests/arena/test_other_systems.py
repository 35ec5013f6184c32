"""What differs on Windows, or without onnxruntime. Most of it can be tried on any system."""

import os
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from engine_process import PATIENCE, entrant
from packaging.requirements import Requirement

from entrant.arena import executors, players, process
from entrant.base.errors import InputError
from entrant.engines.core.clock import now
from entrant.protocol.channel import PeerError

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")
PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
WITHOUT_ONNXRUNTIME = (
    "import sys; sys.modules['onnxruntime'] = None\n"
    "from entrant.cli.main import main; sys.exit(main())"
)
# Like a signal on Windows, this one ends no wait.
CANCELLED_ENGINE = """
import _thread, os, threading
from entrant.cli.main import main
from entrant.protocol.host import loop
loop._IDLE_SECONDS = loop._IDLE_SECONDS or 0.005
def interrupt(self, number, frame, usual=loop.EngineLoop._interrupt):
    usual(self, number, frame)
    self._send([f"cancelled {len(self._unanswered)}"])
def next_request(self, usual=loop.EngineLoop._next_request):
    threading.Timer(0.05, _thread.interrupt_main).start()
    return usual(self)
loop.EngineLoop._interrupt, loop.EngineLoop._next_request = interrupt, next_request
main(["engine", "hive", "--bot=random"])
"""


def first_line(player):
    return player.receive(now() + PATIENCE)[0].strip()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"python C:\Users\O'Neil\bot.py", ["python", r"C:\Users\O'Neil\bot.py"]),
        (r'"C:\My Bots\a.exe" --x="b c" ""', [r"C:\My Bots\a.exe", "--x=b c", ""]),
        (r"'C:\My Bots\a.exe' it's O'Neil's", [r"C:\My Bots\a.exe", "it's", "O'Neil's"]),
        (r"""'C:\O'"'"'Neil\a b.exe' 'say "a"'""", [r"C:\O'Neil\a b.exe", 'say "a"']),
        (r'"\\host\share\" b', ["\\\\host\\share\\", "b"]),
    ],
)
def test_a_command_is_split_as_on_windows(line, words):
    assert players._windows_words(line) == words


def test_an_open_quotation_is_refused():
    with pytest.raises(ValueError, match="no closing quotation"):
        players._windows_words('a "b c')


@pytest.mark.parametrize("patient", [True, False])
def test_a_player_that_is_starting_may_leave_a_pipe_full(patient, monkeypatch):
    monkeypatch.setattr(process, "_STUCK_WRITE_SECONDS", 0.0)
    code = f"import time; time.sleep({0.5 if patient else PATIENCE}); print(len(input()))"
    player = process.PlayerProcess([sys.executable, "-c", code])
    try:
        if patient:
            player.send("x" * 200_000)
            assert first_line(player) == "200000"
        else:
            player.first_read_seconds = 0.1
            with pytest.raises(PeerError, match="does not read its input"):
                player.send("x" * 200_000)
    finally:
        player.close()


def test_an_idle_engine_takes_a_cancel_before_the_next_command():
    engine = process.PlayerProcess([sys.executable, "-P", "-c", CANCELLED_ENGINE])
    try:
        assert [first_line(engine) for _ in range(4)][2:] == ["ok", "cancelled 0"]
    finally:
        engine.close()


def test_a_line_for_the_shell_keeps_its_quotes():
    player = process.PlayerProcess([*process.SHELL, f'"{sys.executable}" -c "print(6 * 7)"'])
    try:
        assert first_line(player) == "42"
    finally:
        player.close()


@windows_only
@pytest.mark.parametrize("name", ["run", "python"])
def test_the_program_on_the_path_is_the_one_that_runs(name, tmp_path, monkeypatch):
    (tmp_path / f"{name}.bat").write_text("@echo mine\n")
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    player = process.PlayerProcess([name])
    try:
        assert first_line(player) == "mine"
    finally:
        player.close()


@windows_only
@pytest.mark.parametrize("word", ["bot.py", "./bot.py", "bots/notes.txt"])
def test_a_file_that_windows_cannot_start_is_no_program(word, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATHEXT", ".EXE;.BAT;.PY")
    Path("bots").mkdir()
    Path(word).write_text("print()")
    Path("bots/run.bat").write_text("@echo mine\n")
    with pytest.raises(InputError, match=r"name its class|is not a bot"):
        players.parse_spec("gomoku", word)
    assert players.parse_spec("gomoku", "bots/run").name == "run"


@windows_only
def test_more_jobs_than_windows_allows_are_cut_down():
    said = []
    with executors.open_pool(62, say=said.append) as pool:
        assert (pool.slots, len(said)) == (61, 1)


def test_a_refused_connection_names_its_cause(run):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        status, _, error = run("connect", f"127.0.0.1:{deaf.getsockname()[1]}")
    assert status == 2 and "refused" in error


@pytest.mark.parametrize("command", ["serve --listen 127.0.0.1:{}", "engine nero --port {}"])
def test_a_taken_port_names_its_cause(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = entrant(*command.format(taken.getsockname()[1]).split())
    assert done.returncode == 2 and done.stderr.endswith(": Address already in use\n"), done.stderr


def test_the_extra_bundle_does_not_downgrade_a_kaggle_users_package():
    extras = PROJECT["optional-dependencies"]
    (kaggle,) = (Requirement(each) for each in extras["bundle"] if "kaggle" in each)
    assert "1.12.0" in kaggle.specifier and "99.0" in kaggle.specifier


@pytest.mark.parametrize(
    ("python", "system", "machine", "kernel", "wanted"),
    [
        ("3.13", "darwin", "x86_64", "22.6.0", True),
        ("3.14", "darwin", "x86_64", "24.1.0", False),
        ("3.14", "darwin", "arm64", "22.6.0", False),
        ("3.14", "darwin", "arm64", "24.1.0", True),
        ("3.14", "win32", "AMD64", "", True),
        ("3.15", "linux", "x86_64", "", False),
    ],
)
def test_onnxruntime_is_required_where_it_has_a_wheel(python, system, machine, kernel, wanted):
    place = {"python_version": python, "sys_platform": system, "platform_machine": machine}
    place["platform_version"] = f"Darwin Kernel Version {kernel}" if kernel else ""
    needs = [each for each in map(Requirement, PROJECT["dependencies"]) if "onnx" in each.name]
    assert any(each.marker.evaluate(place) for each in needs) == wanted


@pytest.mark.parametrize(
    ("game", "text"),
    [("hive", "newgame\nbestmove depth 1\n"), ("gomoku", "START 15\nINFO max_depth 1\nTURN 7,7\n")],
)
def test_only_an_onnx_model_needs_onnxruntime(game, text, tmp_path):
    def engine(*flags):
        command = [sys.executable, "-P", "-c", WITHOUT_ONNXRUNTIME, "engine", game, *flags]
        return subprocess.run(command, input=text, capture_output=True, text=True, timeout=PATIENCE)

    done = engine()
    assert (done.returncode, done.stderr) == (0, "") and len(done.stdout.splitlines()) > 1
    (model := tmp_path / "net.onnx").write_bytes(b"\x08\x08")
    done = engine(f"--model={model}")
    assert done.returncode == 2 and "pip install onnxruntime" in done.stdout + done.stderr
