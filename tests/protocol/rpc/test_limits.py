"""The token, the stated limits, clients that leave, and the server's own end."""

import asyncio
import gc
import signal
import socket
import weakref
from contextlib import closing

import msgpack
import psutil
import pytest
from engine_process import PATIENCE, entrant
from processes import wait_until
from pynvim import msgpack_rpc
from servers import listener

from entrant.bots.interface import BotConfig
from entrant.protocol.channel import PeerError
from entrant.protocol.rpc import connection, outbox, table
from entrant.protocol.rpc.bot_registry import BotRegistry
from entrant.protocol.rpc.client import RemoteError
from entrant.protocol.rpc.session import Bounds, ServerContext
from entrant.protocol.rpc.wire import MAX_MESSAGE_BYTES, MAX_NESTING, Code

FOREVER = {"seconds": 600}


@pytest.fixture(scope="module")
def server():
    with listener("serve", "--max-tables=3", "--max-searches=2") as started:
        yield started
        assert started.finish() == (0, "")


def refusal(client, *arguments):
    with pytest.raises(RemoteError) as raised:
        client.call(*arguments)
    return raised.value.code, str(raised.value)


def nested(depth):
    return [nested(depth - 1)] if depth else 0


def test_each_limit_is_one_clients_own(server):
    client, other = server.client(), server.client()
    assert client.call("limits") == {"clients": 1024, "tables": 3, "searches": 2, "seconds": 600}
    tables = [client.call("open", "hive") for _ in range(3)]
    searches = [client.send("think", number, FOREVER) for number in tables[:2]]
    for arguments, cause in (
        (["open", "hive"], "you have 3 tables"),
        (["think", tables[2]], "you have 2 searches"),
        (["think", tables[2], {"seconds": 601}], "the limit of 600 s"),
        (["open", nested(MAX_NESTING)], "nested deeper than the limit of 32"),
    ):
        code, message = refusal(client, *arguments)
        assert code == Code.OVER_LIMIT and cause in message
    assert other.call("think", other.call("open", "hive"), {"depth": 1})["action"]
    client.call("close", tables[0])
    assert client.wait(searches[0])["action"]
    assert client.call("think", client.call("open", "hive"), {"depth": 1})["action"]
    client.close()


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        (msgpack.packb(["x" * 3 * MAX_MESSAGE_BYTES]), "longer than the limit of 1048576 bytes"),
        (b"\x91" * 5000 + b"\x00", "nested deeper"),
        (b"\xdd\xff\xff\xff\xff" + bytes(2 * MAX_MESSAGE_BYTES), "longer than the limit"),
    ],
    ids=["long", "deep", "boastful"],
)
def test_an_endless_message_is_answered_and_ends_its_connection(server, params, cause):
    client = server.client()
    client.connection.sendall(b"\x94\x00\x07\xa4open" + params)
    with pytest.raises(RemoteError, match=cause):
        client.wait(7)
    with pytest.raises(PeerError, match="closed the connection"):
        client.call("games")
    assert server.client().call("games")


def test_another_protocol_is_sent_away(server):
    client = server.client()
    client.connection.sendall(b"POST / HTTP/1.1\r\n\r\n" + msgpack.packb([0, 0, "games", []]))
    with pytest.raises(RemoteError, match=r"a message is \[0, id, method, params\]"):
        client.wait(0)
    assert client.connection.recv(1) == b""


def test_a_full_server_says_so_and_takes_a_client_when_one_leaves():
    def admitted():
        try:
            return started.client().call("open", "hive")
        except RemoteError:
            return None

    with listener("serve", "--max-clients=1") as started:
        first = started.client()
        first.call("open", "hive")
        code, message = refusal(started.client(), "games")
        assert code == Code.OVER_LIMIT and "has 1 clients" in message
        assert first.call("legal", 1)
        first.close()
        wait_until(admitted)


def test_a_client_that_leaves_ends_its_searches():
    with listener("serve") as started:
        process, client = psutil.Process(started.process.pid), started.client()
        idle = process.num_threads()
        for game, position in ("hive", "Base"), ("gomoku", "h8h7"):
            client.send("think", client.call("open", game, {"position": position}), FOREVER)
        wait_until(lambda: process.num_threads() >= idle + 4)
        client.close()
        wait_until(lambda: process.num_threads() == idle)


@pytest.mark.posix
@pytest.mark.parametrize(("number", "status"), [(signal.SIGTERM, 0), (signal.SIGINT, 130)])
def test_a_signal_answers_the_searches_and_ends_the_server(number, status):
    with listener("serve") as started:
        client = started.client()
        search = client.send("think", client.call("open", "hive"), FOREVER)
        legal = client.call("legal", 1)
        started.process.send_signal(number)
        assert client.wait(search)["action"] in legal
        assert started.process.wait(PATIENCE) == status
        assert started.process.stderr.read() == ""


@pytest.mark.parametrize("command", [["serve"], ["engine", "hive"], ["engine", "nero"]])
def test_an_address_beyond_loopback_needs_a_token(command):
    done = entrant(*command, "--listen", "0.0.0.0:0")
    assert done.returncode == 2 and "needs a token" in done.stderr


def test_nothing_is_served_before_the_token(tmp_path):
    (path := tmp_path / "token").write_bytes("\ufeffsésame\r\n\r\n".encode())
    with listener("serve", "--token-file", path) as started:
        client = started.client()
        assert refusal(client, "games")[0] == Code.NO_TOKEN
        assert refusal(client, "auth", "sesame")[0] == Code.NO_TOKEN
        with pytest.raises(PeerError, match="closed the connection"):
            client.call("auth", "sésame")
        assert "limit of 4096 bytes" in refusal(started.client(), "auth", "x" * 5000)[1]
        session = msgpack_rpc.tcp_session(*started.address)
        session.request("auth", "sésame")
        assert session.request("open", "gomoku", {"position": " " * 5000}) == 1
        session.close()


@pytest.mark.posix
def test_a_socket_file_is_taken_only_from_a_dead_server(tmp_path):
    path = tmp_path / "s"
    with closing(socket.socket(socket.AF_UNIX)) as dead:
        dead.bind(str(path))
    with listener("serve", address=path) as started:
        assert "already in use" in entrant("serve", "--listen", path).stderr
        assert started.client().call("open", "hive") == 1
    (other := tmp_path / "notes").write_text("keep")
    assert "File exists" in entrant("serve", "--listen", other).stderr
    assert other.read_text() == "keep"


def converse(calls, token=None):
    """A client that sends all its calls, and reads only when the server has given up on it."""

    async def run():
        ours, theirs = socket.socketpair()
        house = ServerContext(BotRegistry(BotConfig()), Bounds(), pytest.fail)
        served = connection.Connection(house, token, *await asyncio.open_connection(sock=ours))
        reader, writer = await asyncio.open_connection(sock=theirs)
        writer.write(b"".join(msgpack.packb([0, n, *call]) for n, call in enumerate(calls)))
        if token is None and len(calls) < 100:
            writer.write_eof()
        await served.serve()
        closing = asyncio.create_task(served.close())
        (unpacker := msgpack.Unpacker()).feed(await reader.read())
        writer.close()
        await closing
        return list(unpacker), served

    return asyncio.run(run())


def test_a_client_that_reads_nothing_is_told_and_dropped(monkeypatch):
    monkeypatch.setattr(outbox, "UNREAD_SECONDS", 0.01)
    messages, _ = converse([("open", ["halite", {"size": 64}]), *[("observe", [1])] * 5000])
    assert 100 < len(messages) < 5000
    assert messages[-1][2][0] == Code.OVER_LIMIT and "unread replies" in messages[-1][2][1]


def test_a_stranger_cannot_stay(monkeypatch):
    monkeypatch.setattr(connection, "TOKEN_SECONDS", 0.01)
    assert converse([], "secret")[0] == [[2, "error", [Code.NO_TOKEN, "no token came in 0.01 s"]]]


@pytest.mark.parametrize("game", ["hive", "gomoku", "halite", "kore"])
def test_a_bot_is_freed_without_waiting_for_the_collector(monkeypatch, game):
    bots, make_bot = [], table.make_bot

    def remembered(*arguments):
        bots.append(weakref.ref(bot := make_bot(*arguments)))
        return bot

    monkeypatch.setattr(table, "make_bot", remembered)
    gc.disable()
    try:
        _, served = converse([("open", [game]), ("think", [1, {"nodes": 1000}])])
        assert served and len(bots) == 1
        wait_until(lambda: bots[0]() is None)
    finally:
        gc.enable()
