"""Engines on sockets: ``engine --listen``, ``connect``, and ``rpc://`` players."""

import json
import os
import shlex
import signal
import socket
import subprocess

import in_process
import psutil
import pytest
from engine_process import ENTRANT, PATIENCE, entrant
from processes import start, wait_until
from servers import listener

from entrant.base.errors import InputError
from entrant.protocol.host.addresses import Address, parse_address
from entrant.protocol.host.relay import split_preamble

SHORT = {
    "hive": ["--depth=2", "--max-moves=30"],
    "gomoku": ["--nodes=500", "--rule=renju", "--size=13", "--max-moves=30"],
    "halite": ["--size=16", "--turn-limit=40"],
    "kore": ["--steps=40", "--size=11"],
    "nero": ["--max-ticks=20"],
}
TOKEN = {"ENTRANT_TOKEN": "open sesame"}


def with_token():
    return {**os.environ, **TOKEN}


def match(game, first, folder, run):
    flags = ["--games=1", "--json", "--out", folder, *SHORT[game]]
    done = run("match", game, f"a={first}", "b=default", *flags, env=with_token())
    assert done.returncode == 0, done.stderr
    assert [player["forfeits"] for player in json.loads(done.stdout)["players"]] == [0, 0]
    return json.loads((folder / "journal.jsonl").read_text().splitlines()[-1])


@pytest.fixture(scope="module")
def server():
    with listener("serve", variables=TOKEN) as started:
        yield started


@pytest.mark.parametrize("game", SHORT)
def test_a_remote_bot_plays_as_it_does_at_home(server, game, tmp_path):
    with listener("engine", game, variables=TOKEN) as engine:
        bridge = shlex.join([*ENTRANT, "connect", str(engine.address)])
        bridged = match(game, bridge, tmp_path / "bridged", in_process.entrant)
    remote = match(game, f"rpc://{server.address}", tmp_path / "remote", entrant)
    assert remote["digest"] == bridged["digest"]


@pytest.mark.parametrize(
    ("ending", "variables", "cause"),
    [
        ("/nobody", TOKEN, "bot is one of default"),
        ("", {}, "needs a token"),
        ("?x", {}, "'x' is"),
        ("?level=eazy", TOKEN, "'Eazy' is not a level"),
    ],
)
def test_a_wrong_url_stops_the_match(server, ending, variables, cause):
    url = f"rpc://{server.address}{ending}"
    done = in_process.entrant("match", "hive", url, "random", env={**os.environ, **variables})
    assert done.returncode == 2 and cause in done.stderr and "Traceback" not in done.stderr


def test_a_server_that_dies_forfeits():
    with listener("serve") as dying:
        process = psutil.Process(dying.process.pid)
        idle = process.num_threads()
        arguments = [f"rpc://{dying.address}", "random", "--games=1", "--time=50", "--json"]
        run = start("match", "hive", *arguments)
        wait_until(lambda: process.num_threads() >= idle + 2)
        dying.process.kill()
        out, errors = run.communicate(timeout=PATIENCE)
    assert json.loads(out)["players"][0]["forfeits"] == 1 and "closed the connection" in errors


@pytest.mark.posix
def test_a_gui_can_cancel_and_leave_but_names_no_file():
    with listener("engine", "hive") as engine:
        gui = start("connect", engine.address, stdin=subprocess.PIPE, env=with_token())

        def ask(command):
            print(command, file=gui.stdin, flush=True)
            return list(iter(gui.stdout.readline, "ok\n"))

        assert next(iter(ask("newgame"))).startswith("id entrant")
        assert ask("options set Model bots/hive/models/original.json")[0].startswith("Base;")
        assert ask("options set ReportIntermediateBestMoves true")[0].startswith("err Model is one")
        ask("bestmove time 01:00:00")
        gui.stdout.readline()  # the search has begun
        gui.send_signal(signal.SIGINT)
        assert list(iter(gui.stdout.readline, "ok\n"))[-1].startswith("w")
        print("bestmove time 01:00:00", file=gui.stdin, flush=True)
        gui.kill()
        gui.communicate()
        wait_until(lambda: not psutil.Process(engine.process.pid).children())
        status, said = engine.finish()  # the last request may or may not have reached the engine
        assert status == 0 and all("a search was cut short" in line for line in said.splitlines())


@pytest.mark.posix  # since the end is a SIGTERM
def test_a_plain_socket_needs_no_bridge_and_the_end_takes_its_engine():
    with (
        listener("engine", "gomoku") as engine,
        socket.create_connection(engine.address, PATIENCE) as plain,
    ):
        plain.sendall(b"START 15\r\n")
        assert plain.recv(100).strip() == b"OK"
        assert engine.finish() == (0, "")
        with pytest.raises(ConnectionResetError):
            plain.recv(100)


def test_the_bridge_fails_when_the_far_end_does(server):
    with listener("engine", "halite") as engine:
        done = entrant("connect", engine.address, stdin="garbage\n")
        assert done.returncode == 2 and "the engine failed" in done.stderr
        assert "expected the constants" in engine.finish()[1]
    done = entrant("connect", server.address, stdin="info\n")
    assert (done.returncode, done.stdout) == (2, "") and "that is entrant serve" in done.stderr


def test_a_wrong_token_is_refused():
    with listener("engine", "gomoku", "--token=right") as engine:
        for flags, cause in ([], "a token is needed"), (["--token=wrong"], "the token is wrong"):
            done = entrant("connect", engine.address, *flags, stdin="START 15\n")
            assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr
        done = entrant("connect", engine.address, "--token=right", stdin="START 15\n")
        assert (done.returncode, done.stdout) == (0, "OK\n")


def test_a_model_that_does_not_fit_is_refused_before_listening():
    done = entrant("engine", "hive", "--model=missing.json", "--listen=0")
    assert done.returncode == 2 and done.stderr.startswith("entrant: missing.json")


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("80", ("127.0.0.1", 80)),
        (":80", ("127.0.0.1", 80)),
        ("big-box.lan:80", ("big-box.lan", 80)),
        ("[::1]:80", ("::1", 80)),
        ("unix:s", ("s", None)),
        ("./s", ("./s", None)),
    ],
)
def test_addresses(text, address):
    assert parse_address(text) == address == parse_address(str(Address(*address)))


@pytest.mark.parametrize("text", ["", "host", "host:65536", "unix:", "tcp://host:80"])
def test_what_is_no_address(text):
    with pytest.raises(InputError, match="is not HOST:PORT"):
        parse_address(text)


@pytest.mark.parametrize(
    ("data", "line", "rest"), [(b"ab x\r\ny", b"x", b"y"), (b"ac x\ny", None, b"ac x\ny")]
)
def test_a_preamble_may_arrive_in_pieces(data, line, rest):
    found, chunks = split_preamble(iter([bytes([byte]) for byte in data]), b"ab ")
    assert (found, b"".join(chunks)) == (line, rest)
