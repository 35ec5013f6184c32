"""Whatever a client sends, the server answers or closes that connection, and keeps serving."""

import socket
from functools import cache

import msgpack
import pytest
from engine_process import PATIENCE
from hypothesis import given, settings
from hypothesis import strategies as st
from servers import listener

from entrant.base.registry import GAMES
from entrant.protocol.rpc.client import RemoteError
from entrant.protocol.rpc.session import METHODS
from entrant.protocol.rpc.table import TABLE
from entrant.protocol.rpc.wire import Code

SMALL = {"halite": {"size": 8}, "kore": {"configuration": {"size": 7}}, "nero": {"bot": "random"}}
WORDS = ["wA1", "7,7", "h8", "g", "m 0 n", "0-1", "SPAWN_1", "LAUNCH_1_N", "random", "Base", ""]
numbers = st.integers(-2, 40) | st.integers(-(2**63), 2**64 - 1) | st.floats()
leaves = st.one_of(
    st.none(),
    st.booleans(),
    numbers,
    st.sampled_from(WORDS),
    st.text(max_size=8),
    st.binary(max_size=4),
    st.just(msgpack.ExtType(3, b"x")),
)
values = st.recursive(
    leaves,
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(WORDS) | st.integers(0, 2), inner, max_size=3)
    ),
    max_leaves=8,
)
games = st.sampled_from(list(GAMES.built_in))


@pytest.fixture(scope="module")
def server():
    with listener("serve", "--max-seconds=0.01", "--hash=1") as started:
        yield started
        assert "failed" not in (ending := started.finish())[1] and ending[0] == 0


@pytest.fixture(scope="module")
def client(server):
    return server.client()


def attempt(client, *arguments):
    """The result; or None for an error that blames the client."""
    try:
        return client.call(*arguments)
    except RemoteError as error:
        assert error.code != Code.FAULT, arguments
        return None


def exercise(client, table):
    """A table that opens is one at which its bot can play."""
    for _ in range(3 if table else 0):
        state = client.call("observe", table)
        if not state["over"]:
            seats = range(state["seats"])
            each = [attempt(client, "think", table, {"seat": seat}) for seat in seats]
            actions = [found and found["action"] for found in each]
            attempt(client, "play", table, actions[0] if "to_move" in state else actions)
    attempt(client, "close", table)


def damaged(data, value):
    """The same value with one part, at any depth, replaced."""
    if not (isinstance(value, list | dict) and value) or data.draw(st.integers(0, 7)) == 0:
        return data.draw(numbers | values)
    key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    twin = value.copy()
    twin[key] = damaged(data, value[key])
    return twin


@settings(max_examples=200)
@given(st.lists(st.binary(max_size=40) | values.map(msgpack.packb), max_size=4), st.booleans())
def test_arbitrary_bytes(server, client, pieces, after_a_header):
    with socket.create_connection(server.address, PATIENCE) as stranger:
        stranger.sendall(b"\x94\x00\x01\xa4play" * after_a_header + b"".join(pieces))
        stranger.shutdown(socket.SHUT_WR)
        for message in msgpack.Unpacker(stranger.makefile("rb")):
            assert message[0] in (1, 2) and message[2][0] in (Code.BAD_CALL, Code.OVER_LIMIT)
    assert client.call("auth", "") is None


@settings(max_examples=300)
@given(games, st.sampled_from(list(METHODS)), st.lists(values, max_size=2), st.booleans())
def test_wrongly_typed_calls(client, game, method, params, at_a_table):
    table = client.call("open", game, SMALL.get(game))
    before = client.call("observe", table)
    first = [game if method == "open" else table] if at_a_table else []
    result = attempt(client, method, *first, *params)
    if method == "open":
        exercise(client, result)
    elif method != "close" and result is None:
        assert client.call("observe", table) == before
    attempt(client, "close", table)


@settings(max_examples=150)
@given(games, st.data())
def test_wrong_options_and_limits(client, game, data):
    options = [*TABLE.of(game).options, "bot", "level"]
    given = data.draw(st.dictionaries(st.sampled_from(options), values, max_size=2))
    exercise(client, attempt(client, "open", game, {**SMALL.get(game, {}), **given}))
    table = client.call("open", game, SMALL.get(game))
    names = st.sampled_from(["seconds", "depth", "nodes", "seat", "position"])
    attempt(client, "think", table, data.draw(st.dictionaries(names, values, max_size=2)))
    client.call("close", table)


@cache
def first_turns(client, game):
    """The bots think once, since their moves depend on the clock and what is drawn must not."""
    table, turns = client.call("open", game, SMALL.get(game)), []
    for _ in range(2):
        turns.append([client.call("think", table, {"seat": seat})["action"] for seat in range(2)])
        client.call("play", table, turns[-1])
    client.call("close", table)
    return turns


@settings(max_examples=200)
@given(st.sampled_from(["halite", "kore", "nero"]), st.data())
def test_damaged_positions_and_actions(client, game, data):
    table = client.call("open", game, SMALL.get(game))
    for actions in first_turns(client, game):
        state = client.call("play", table, actions)
    position = damaged(data, state["sensors"][0] if game == "nero" else state)
    attempt(client, "think", table, {"position": position})
    exercise(client, attempt(client, "open", game, {"position": position}))
    attempt(client, "play", table, damaged(data, actions))
    client.call("close", table)
