"""Each method of ``entrant serve``, on all five games."""

import json
import subprocess
import sys
from pathlib import Path

import msgpack
import pytest
from engine_process import ENTRANT, PATIENCE, entrant
from pynvim import msgpack_rpc
from servers import listener, play_out

from entrant.engines.gomoku.board import Board as GomokuBoard
from entrant.engines.halite.start import new_game
from entrant.engines.hive.board import Board as HiveBoard
from entrant.engines.kore.boards import new_board
from entrant.protocol.rpc.client import RemoteError
from entrant.protocol.rpc.wire import Code

EXAMPLES = Path(__file__).parents[3] / "examples"
SHORT = {
    "hive": {"variant": "Base+MLP"},
    "gomoku": {"variant": "renju"},
    "halite": {"size": 16, "seats": 4, "constants": {"MIN_TURNS": 60}},
    "kore": {"configuration": {"episodeSteps": 60}},
    "nero": {"max_ticks": 30},
}
OWN_BOTS = {
    "hive": "Besieger",
    "gomoku": "Huddler",
    "halite": "Grazer",
    "kore": "Shuttle",
    "nero": "Charger",
}
LIMITS = {"nodes": 500}
each_game = pytest.mark.parametrize("game", SHORT)


@pytest.fixture(scope="module")
def server():
    with listener("serve") as started:
        yield started
        assert started.finish() == (0, "")


@pytest.fixture
def call(server):
    return server.client().call


def refusal(call, *arguments):
    with pytest.raises(RemoteError) as raised:
        call(*arguments)
    return raised.value.code, str(raised.value)


@each_game
def test_pynvim_plays_a_whole_game(server, game):
    session = msgpack_rpc.tcp_session(*server.address)
    table = session.request("open", game, SHORT[game])
    state, actions = play_out(session.request, table, LIMITS)
    assert state["over"] and len(actions) > 8
    with pytest.raises(Exception, match="the game is over"):
        session.request("play", table, actions[-1])
    session.close()


@pytest.mark.posix
def test_pynvim_reaches_a_unix_socket_and_stdio(tmp_path):
    path = tmp_path / "s"
    with listener("serve", address=f"unix:{path}") as started:
        assert path.stat().st_mode & 0o777 == 0o600
        for session in (
            msgpack_rpc.socket_session(str(path)),
            msgpack_rpc.child_session([*ENTRANT, "serve", "--stdio"]),
        ):
            table = session.request("open", "gomoku")
            assert session.request("play", table, "7,7")["moves"] == ["7,7"]
            session.close()
        assert started.finish() == (0, "")
    assert not path.exists()


def test_piped_calls_run_in_order_and_all_are_answered():
    calls = [("open", ["hive"]), ("play", [1, "wA1"]), ("think", [1, {"seconds": 500}])]
    stream = b"".join(msgpack.packb([0, n, *call]) for n, call in enumerate(calls))
    command = [*ENTRANT, "serve", "--stdio"]
    done = subprocess.run(command, input=stream, capture_output=True, timeout=PATIENCE)
    (unpacker := msgpack.Unpacker()).feed(done.stdout)
    replies = [message for message in unpacker if message[0] == 1]
    assert [reply[1:3] for reply in replies] == [[0, None], [1, None], [2, None]]
    assert replies[2][3]["action"].startswith("b")
    assert (done.returncode, done.stderr) == (0, b"")


def test_games_lists_bots_and_options_that_open_takes(call):
    games = call("games")
    assert list(games) == list(SHORT)
    assert games["gomoku"]["options"]["variant"]["choices"][2] == "renju"
    for game, offered in games.items():
        assert {"default", "random"} <= set(offered["bots"])
        defaults = {name: option["default"] for name, option in offered["options"].items()}
        assert call("observe", call("open", game, defaults)) == call("observe", call("open", game))


@each_game
def test_a_seed_repeats_a_game(call, game):
    def played(seed):
        options = {**SHORT[game], "bot": "random", "seed": seed}
        table = call("open", game, options)
        if game == "hive":  # a random game need not end
            return [call("think", table)["action"] for _ in range(20)]
        return play_out(call, table, {})

    assert played(5) == played(5) != played(6)


def test_tables_follow_the_engines_rules(call):
    table = call("open", "Hive", {"position": "Base+M;InProgress;Black[1];wM"})
    assert call("legal", table) == HiveBoard("Base+M;;;wM").legal_moves()
    state = call("play", table, "bA1 wM-")
    assert state["position"] == "Base+M;InProgress;White[2];wM;bA1 wM-"
    assert (state["stacks"], state["to_move"]) == ([[0, 0, ["wM"]], [1, 0, ["bA1"]]], 0)

    table = call("open", "gomoku", {"size": [9, 7], "position": "a1a2b1b2c1c2d1d2"})
    assert call("legal", table) == GomokuBoard("a1a2b1b2c1c2d1d2", size=(9, 7)).legal_moves()
    assert call("think", table, {"depth": 1})["action"] == "4,0"
    state = call("play", table, "e1")
    assert (state["over"], state["winner"], call("legal", table)) == (True, 0, [])

    table = call("open", "halite", {"seed": 3, "size": 32})
    state = call("play", table, ["g", None])
    assert state["halite"] == new_game(3, 2, (32, 32)).halite()
    assert [player["bank"] for player in state["players"]] == [4000, 5000]
    assert [ship["owner"] for ship in state["ships"]] == [0]

    table = call("open", "kore", {"seed": 3})
    assert call("observe", table)["kore"] == new_board(3).kore()
    state = call("play", table, [{"0-1": "SPAWN_1"}, "0-2:SPAWN_1"])
    assert [player[0] for player in state["players"]] == [490, 490]


@pytest.mark.parametrize("game", ["hive", "gomoku", "halite", "kore"])
def test_a_state_can_start_a_table_or_be_thought_about(call, game):
    table = call("open", game, SHORT[game])
    for _ in range(6):
        state = call("observe", table)
        each = [
            call("think", table, {**LIMITS, "seat": s})["action"] for s in range(state["seats"])
        ]
        state = call("play", table, each[0] if "to_move" in state else each)
    position = state.get("position", state)
    twin = call("open", game, {**SHORT[game], "position": position})
    assert call("observe", twin) == state
    other = call("open", game, SHORT[game])
    expected = call("think", twin, LIMITS)["action"]
    assert call("think", other, {**LIMITS, "position": position})["action"] == expected


@pytest.mark.parametrize(
    ("game", "action", "cause"),
    [
        ("hive", "bQ", "bQ"),
        ("hive", 3, "a move is text"),
        ("hive", None, "a move is text, but None was given"),
        ("gomoku", "15,0", "off the 15x15 board"),
        ("halite", ["g", "m 7 n", "", ""], "seat 1: it ordered ship 7, which it does not own"),
        ("halite", ["g"], "each of 4 seats"),
        ("kore", [{"0-1": "SPAWN_1"}, {"0-2": "SPAWN_x"}], "seat 1"),
        ("nero", [None, [[1, 1]]], "seat 1: expected 50 arrays"),
    ],
)
def test_a_refused_action_changes_nothing(call, game, action, cause):
    table = call("open", game, SHORT[game])
    before = call("observe", table)
    code, message = refusal(call, "play", table, action)
    assert code == Code.ILLEGAL_MOVE and cause in message
    assert call("observe", table) == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["dance"], "'dance' is not a method"),
        (["play", 1], "play(table, action) was given 1"),
        (["open", "chess"], "one of hive, gomoku, halite, kore, nero, not 'chess'"),
        (["open", "hive", {"sise": 3}], "'sise' is not among the options of hive"),
        (["open", "hive", {"bot": "examples/hive_bot.py:Besieger"}], "bot is one of default"),
        (["open", "hive", {"model": "bots/hive/models/default.json"}], "model is one of default"),
        (["open", "gomoku", {"size": 99}], "a side is 5 to 32"),
        (["open", "halite", {"position": {}}], "the position: the field 'players' is missing"),
        (["open", "hive", {"level": "wild"}], "'Wild' is not a level"),
        (["open", "halite", {"constants": {"TURNS": 1}}], "'TURNS' is not among the constants"),
        (["open", "kore", {"configuration": {"steps": 1}}], "'steps' is not among the keys"),
        (["observe", 77], "you have no table '77'"),
        (["think", 1, {"seat": 2}], "seat is from 0 to 1, not 2"),
        (["think", 1, {"seconds": -1}], "seconds is 0 or more"),
        (["legal", 1], "kore has no list of moves"),
    ],
)
def test_a_bad_call_is_told_its_cause(call, arguments, cause):
    call("open", "kore")
    code, message = refusal(call, *arguments)
    assert code == Code.BAD_CALL and cause in message


def test_each_client_has_its_own_tables(server, call):
    table = call("open", "hive")
    assert "no table" in refusal(server.client().call, "close", table)[1]
    call("close", table)
    assert "no table" in refusal(call, "observe", table)[1]


@pytest.mark.parametrize("ending", ["stop", "close"])
def test_a_search_reports_and_holds_up_nothing(server, call, ending):
    client, reports = server.client(), []
    client.on_notification = lambda *report: reports.append(report)
    table = client.call("open", "hive", {"position": "Base;;;wA1;bA1 wA1-"})
    legal = client.call("legal", table)
    search = client.send("think", table, {"seconds": 600})
    while len(reports) < 3:
        assert call("games")
        assert client.call("observe", table)["ply"] == 2
    assert client.call(ending, table) is None
    found = client.wait(search)
    assert found["action"] in legal and found["line"][0] == found["action"]
    method, (number, facts) = reports[0]
    assert (method, number, set(facts)) == ("progress", table, {"depth", "score", "nodes", "line"})


def test_the_operators_bots_and_models_are_offered():
    model = EXAMPLES.parent / "bots/nero/models/default-2011.json.gz"
    flags = [
        f"--bot={game}={EXAMPLES / f'{game}_bot.py'}:{name}" for game, name in OWN_BOTS.items()
    ]
    with listener("serve", *flags, f"--model=nero:old={model}") as started:
        call = started.client().call
        for game, offered in call("games").items():
            assert offered["options"]["bot"]["default"] == offered["bots"][0] == OWN_BOTS[game]
            table = call("open", game, SHORT[game])
            if game == "hive":
                assert call("think", table)["action"] in call("legal", table)
            else:
                assert play_out(call, table, {})[0]["over"]
        assert call("observe", call("open", "nero", {"bot": "old"}))["variant"] == 2011
        _, message = refusal(call, "open", "nero", {"bot": "old", "variant": 2015})
        assert "is for the 2011 rules" in message and str(model.parent) not in message
        assert started.finish() == (0, "")


def test_two_versions_of_a_bot_stay_apart_and_may_answer_with_numpy(tmp_path):
    flags = []
    for version in 1, 2:
        (folder := tmp_path / f"v{version}").mkdir()
        (folder / "helper.py").write_text(f"VERSION = {version}")
        (folder / "bot.py").write_text(
            "import helper\nfrom numpy import str_\n"
            "from entrant.bots.nero.api import Agent\n"
            "class Bot:\n"
            "    def choose(self, board, turn):\n"
            "        return (helper.VERSION, 0) if board.ply else str_(f'0,{helper.VERSION}')\n"
            "class Unit(Agent):\n"
            "    def act(self, sensors, reward): return [helper.VERSION / 4, 0]\n"
        )
        flags += [f"--bot=gomoku:v{version}={folder}/bot.py:Bot"]
        flags += [f"--bot=nero:v{version}={folder}/bot.py:Unit"]
    with listener("serve", *flags, "--bot=hive=default", "--model-option=contempt=0") as started:
        call = started.client().call
        for version in 1, 2:
            table = call("open", "gomoku", {"bot": f"v{version}"})
            assert call("think", table)["action"] == f"0,{version}"
            assert call("think", table, {"position": "h8"})["action"] == f"{version},0"
            table = call("open", "nero", {"bot": f"v{version}"})
            assert call("think", table)["action"][0][0] == version / 4
        assert started.finish() == (0, "")


def test_a_failing_bot_costs_only_its_own_move(tmp_path):
    (bot := tmp_path / "bot.py").write_text(
        "class Bot:\n"
        "    def choose(self, board, turn):\n"
        "        print('thinking')\n"
        "        turn.report((1, 10**30, ['3,3'], 1))\n"
        "        while board.ply: pass\n"
        "        raise KeyError('oops')\n"
    )
    with listener("serve", f"--bot=gomoku={bot}:Bot") as started:
        call = started.client().call
        table = call("open", "gomoku")
        assert call("think", table)["action"] == "3,3"
        call("play", table, "3,3")
        assert call("think", table, {"seconds": 0.05})["action"] in call("legal", table)
        assert "KeyError: 'oops'" in started.finish()[1]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--model", "hive=missing.json"], "missing.json"),
        (["--model", "chess=x.json"], "not 'chess'"),
        (["--bot", "kore=random", "--bot", "kore=random"], "two kore bots are named 'random'"),
        (["--bot=hive=default", "--model-option=zest=1"], "'zest' is not a setting"),
        (["--listen", "nowhere"], "'nowhere' is not HOST:PORT"),
    ],
)
def test_a_bad_start_is_one_line(flags, cause):
    done = entrant("serve", *flags)
    assert done.returncode == 2 and cause in done.stderr and done.stderr.count("\n") == 1


def test_the_example_client_plays_a_game(server):
    command = [sys.executable, EXAMPLES / "client.py", "gomoku", str(server.address)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert done.stdout.startswith("the winner after "), done.stderr


def test_the_benchmark_runs():
    done = entrant("bench", "serve", "--calls=100", "--clients=5", "--tables=100", "--json")
    results = json.loads(done.stdout)
    assert set(results["play"]) == {"hive", "gomoku"}
    assert results["crowd"]["tables"] == 100
