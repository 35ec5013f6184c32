"""The methods ``analyse`` and ``review``."""

import pytest
from servers import listener

from entrant import api
from entrant.protocol.rpc.client import RemoteError

THREE = "h8h9i8i9j8"
LIMITS = {"nodes": 1500}


@pytest.fixture(scope="module")
def server():
    with listener("serve", "--hash", "1") as started:
        yield started
        assert started.finish() == (0, "")


@pytest.fixture
def client(server):
    client = server.client()
    client.heard = []
    client.on_notification = lambda method, params: client.heard.append((method, params[1]))
    yield client
    client.close()


def test_a_position_is_studied_at_full_strength(client):
    table = client.call("open", "gomoku", {"position": THREE, "level": "Beginner"})
    for asked in {"lines": 2}, {"holds": True}:
        lines = client.call("analyse", table, LIMITS | asked)["lines"]
        assert {line["move"] for line in lines} == {"6,7", "10,7"}
    assert {news["rank"] for _, news in client.heard} == {0, 1}
    (lost,) = client.call("analyse", table, LIMITS | {"moves": ["a1"]})["lines"]
    assert (lost["move"], lost["win_rate"], lost["win_in"]) == ("0,0", 0, -4)


def test_a_review_is_that_of_the_api(client):
    table, position = client.call("open", "gomoku"), THREE + "a1k8g8l8"
    found = client.call("review", table, LIMITS | {"position": position})
    board = api.new_game("gomoku", position=position)
    expected = api.review_game("gomoku", board, api.Limit(**LIMITS), hash_mb=1)
    assert found["moves"] == [move._asdict() for move in expected.moves]
    assert found["complete"]
    assert client.heard == [("reviewed", move) for move in reversed(found["moves"])]


def test_a_stopped_review_says_so(client):
    table = client.call("open", "gomoku", {"position": "h8h9"})
    call = client.send("review", table, {"seconds": 500})
    client.call("stop", table)
    found = client.wait(call)
    assert (found["complete"], found["moves"]) == (False, [])


def test_what_cannot_be_analysed_is_refused(client):
    with pytest.raises(RemoteError, match="seats act at once"):
        client.call("review", client.call("open", "kore"))
    table = client.call("open", "hive")
    with pytest.raises(RemoteError, match="neither lines nor moves"):
        client.call("analyse", table, {"holds": True, "lines": 2})
    with pytest.raises(RemoteError, match="a move is text"):
        client.call("analyse", table, {"moves": [3]})
