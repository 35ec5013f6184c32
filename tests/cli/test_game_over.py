"""A user's bot is told how each of its games ended."""

import json
import runpy
import shlex
import subprocess
import sys

import msgpack
import pytest
from engine_process import ENTRANT, entrant
from processes import lines_in, start

from entrant import api
from entrant.engines.hive.board import Board

BOT = """
import json, os

class Bot:
    def choose(self, state, turn):
        if hasattr(state, "legal_moves"):
            return state.legal_moves()[0]
        if isinstance(state, list):
            return [[1, 0.5, 1, 0]] * len(state)
        return {} if hasattr(state, "fleets") else ""

    def game_over(self, result):
        state = result.state
        if hasattr(state, "ranks"):
            assert state.over and (state.ranks()[state.me] == 1) == (result.outcome == "win")
        assert getattr(state, "me", result.seat) == result.seat
        at = len(state) if isinstance(state, list) else getattr(state, "ply", None) or state.turn
        with open(os.path.join(os.path.dirname(__file__), "told"), "a") as told:
            print(json.dumps([*result[:4], at]), file=told)

class Raises(Bot):
    def game_over(self, result):
        raise KeyError("sore loser")

class Dies(Bot):
    def game_over(self, result):
        os._exit(3)

class Broken(Bot):
    def choose(self, state, turn):
        return 1 / 0 if state.ply == 8 else f"{state.ply // 2},{state.ply % 2}"
"""
# The options of a short game, and the ply, turn or count of units in its last state.
SHORT = {
    "gomoku": ({"max_moves": 8}, 8),
    "hive": ({"max_moves": 8}, 8),
    "halite": ({"turn_limit": 3, "size": 8}, 4),
    "kore": ({"steps": 4}, 3),
    "nero": ({"max_ticks": 3}, 50),
    "noughts": ({"max_moves": 4}, 4),
}
slow = pytest.mark.slow


@pytest.fixture
def bot(tmp_path):
    (tmp_path / "bot.py").write_text(BOT)
    return tmp_path / "bot.py"


def told(bot):
    return [json.loads(line) for line in lines_in(bot.with_name("told"))]


def journal(folder):
    entries = map(json.loads, lines_in(folder / "journal.jsonl"))
    return sorted((entry for entry in entries if "points" in entry), key=lambda each: each["game"])


@pytest.mark.parametrize("game", SHORT)
@pytest.mark.parametrize("own_process", [False, pytest.param(True, marks=slow)])
def test_a_match_tells_each_result_once(plain_games, bot, tmp_path, game, own_process):
    player = f"{bot}:Bot" if own_process else runpy.run_path(str(bot))["Bot"]
    options, last = SHORT[game]
    found = api.play_match(
        game, [player, "random"], games=2, time=30, out=tmp_path / "run", **options
    )
    assert found["players"][0]["games_with_warnings"] == 0
    expected = [
        [seat, {0: "loss", 0.5: "draw", 1: "win"}[points], points, entry["ending"], last]
        for entry in journal(tmp_path / "run")
        for seat in [entry["players"].index(0)]
        for points in [entry["points"][seat]]
    ]
    assert len(expected) == 2 and told(bot) == expected


@pytest.mark.parametrize(("name", "words"), [("Raises", "sore loser"), ("Dies", "status 3")])
def test_a_failure_is_reported_and_costs_no_game(bot, tmp_path, name, words):
    players, out = [f"{bot}:{name}", "random"], tmp_path / "run"
    found = api.play_match("gomoku", players, games=2, time=30, max_moves=8, out=out)["players"][0]
    assert (found["forfeits"], found["games_with_warnings"]) == (0, 2)
    reports = [json.loads(lines_in(path)[1]) for path in out.glob("*fallbacks*")]
    assert [(each["cause"], words in each["message"]) for each in reports] == [
        ("game_over", True)
    ] * 2


def test_a_command_shows_the_failure_in_its_own_game_and_strict_spares_it(bot, tmp_path):
    player = shlex.join([*ENTRANT, "engine", "gomoku", f"--bot={bot}:Raises"])
    options = {"time": 30, "setup": "a1a2b1b2c1c2d1d2", "out": tmp_path / "run"}
    api.play_match("gomoku", [player, "default"], games=3, strict=True, **options)
    games = [(each["warned"], any(each["forfeited"])) for each in journal(tmp_path / "run")]
    assert games == [([True, False], False), ([False, False], False), ([True, False], False)]


def test_a_bot_that_forfeits_is_not_told_of_its_fallbacks_five(bot, tmp_path):
    (tmp_path / "opening.txt").write_text("0,0 0,1\n")
    kinds = runpy.run_path(str(bot))
    players = [("a", kinds["Broken"]), ("b", kinds["Broken"])]
    api.play_match(
        "gomoku", players, games=1, time=30, strict=True, openings=tmp_path / "opening.txt"
    )
    assert [result[:3] for result in told(bot)] == [[1, "win", 1]]


def test_a_foreign_engine_is_sent_nothing_outside_its_protocol(bot, tmp_path):
    (tmp_path / "foreign.py").write_text(
        "import sys\nheard = open(sys.argv[1], 'a', buffering=1)\n"
        "for line in sys.stdin:\n    heard.write(line)\n"
        "    if 'START' in line: print('OK', flush=True)\n"
        "    if line.startswith(('DONE', 'TURN', 'BEGIN')): print('-1,-1', flush=True)\n"
    )
    foreign = f"{sys.executable} {tmp_path / 'foreign.py'} {tmp_path / 'heard'}"
    api.play_match("gomoku", [f"{bot}:Bot", foreign], games=2, time=30)
    assert [result[1] for result in told(bot)] == ["win", "win"]
    heard = (tmp_path / "heard").read_text()
    assert "START" in heard and "entrant" not in heard


def test_a_gomocup_manager_shows_the_engine_a_five(bot):
    mine = [f"{x},0,1\n{x},5,2" for x in range(1, 5)]
    lines = ["START 9", "INFO timeout_turn 60000", "BOARD", *mine, "DONE", "ABOUT"]
    lines += [
        "RESTART",
        "BOARD",
        *(f"{x},5,2\n{2 * x},7,1" for x in range(1, 5)),
        "DONE",
        "TURN 5,5",
    ]
    done = entrant("engine", "gomoku", f"--bot={bot}:Bot", stdin="\n".join([*lines, "END", ""]))
    assert done.stdout.split()[:2] == ["OK", "0,0"]
    assert [[*result[:2], result[-1]] for result in told(bot)] == [[0, "win", 9], [0, "loss", 10]]


def test_a_uhp_manager_plays_the_last_move(bot):
    board, player = Board("Base"), api.make_bot("hive", seed=1)
    while not board.over:
        before = str(board)
        slack = board.to_move == 1
        board.play(
            board.legal_moves()[0] if slack else player.choose(board.copy(), api.Turn(depth=2))
        )
    ending = [f"newgame {before}", "bestmove depth 1", f"play {board.history[-1]}", "undo"]
    lines = [*ending, ending[2], f"newgame {board}", ""]  # neither of which is a game of its own
    entrant("engine", "hive", f"--bot={bot}:Bot", stdin="\n".join(lines))
    assert told(bot) == [[0, "win", 1, "queen surrounded", board.ply]]


def test_the_line_protocol_shows_the_last_position(plain_games, bot):
    board = api.new_game("noughts")
    while not board.over:
        board.play(board.legal_moves()[0])
    lines = ["newgame", "go nodes 1", f"position {board}", "show", ""]
    entrant("engine", "noughts", f"--bot={bot}:Bot", stdin="\n".join(lines))
    assert told(bot) == [[0, "win", 1, "by the rules", board.ply]]


def test_play_tells_the_bot_that_the_person_has_won(bot):
    moves = "\n".join([*(f"{letter}8" for letter in "defgh"), "undo", "h8", ""])
    done = entrant("play", "gomoku", f"{bot}:Bot", "--time=30", stdin=moves)
    assert done.stdout.count("You win") == 2
    assert [result[:3] for result in told(bot)] == [[1, "loss", 0]]


@pytest.mark.parametrize(
    ("game", "options", "action", "last"),
    [
        ("gomoku", {"position": "1,0 1,5 2,0 2,5 3,0 3,5 4,0 4,5"}, "0,0", 9),
        ("halite", {"size": 8, "constants": {"MIN_TURNS": 1, "MAX_TURNS": 1}}, ["", "g"], 2),
        pytest.param(
            "kore", {"configuration": {"episodeSteps": 2}}, [{}, {"0-2": "SPAWN_1"}], 1, marks=slow
        ),
        pytest.param("nero", {"max_ticks": 1}, [None, None], 50, marks=slow),
    ],
)
def test_the_server_tells_the_bots_that_have_thought(bot, game, options, action, last):
    command, pipe = [*ENTRANT, "serve", "--stdio", f"--bot={game}={bot}:Bot"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0) as server:
        replies = msgpack.Unpacker(server.stdout)
        for call in (
            ["open", [game, options]],
            ["think", [1, {"seconds": 30}]],
            ["play", [1, action]],
        ):
            server.stdin.write(msgpack.packb([0, 1, *call]))
            reply = next(replies)[3]
        assert reply["over"] and "fallbacks" not in reply
    outcome = {0: "win", None: "draw"}[reply["winner"]]
    assert [[*result[:2], result[-1]] for result in told(bot)] == [[0, outcome, last]]


@slow
@pytest.mark.parametrize("game", ["gomoku", "nero"])
def test_a_remote_player_is_told_and_its_failure_comes_back(bot, game):
    offers = [f"--bot={game}={bot}:{name}" for name in ("Bot", "Raises")]
    with start("serve", "--listen=127.0.0.1:0", *offers) as server:
        url = f"rpc://{server.stderr.readline().split()[-1]}"
        players = [f"a={url}", f"b={url}?bot=Raises"]
        found = api.play_match(game, players, games=2, time=30, **SHORT[game][0])
        server.terminate()
    assert [player["games_with_warnings"] for player in found["players"]] == [0, 2]
    assert [result[0] for result in told(bot)] == [0, 1]


def test_a_flag_named_game_over_is_left_alone():
    class Flagged:
        game_over = False

        def choose(self, board, turn):
            return board.legal_moves()[0]

    found = api.play_match("gomoku", [Flagged, Flagged], games=1, time=30, max_moves=8)
    assert [player["games_with_warnings"] for player in found["players"]] == [0, 0]


def test_four_seats_are_told_their_own_ranks():
    results = []

    class Spends:
        def choose(self, state, turn):
            orders = [f"m {ship.id} n" for ship in state.ships(state.me) if state.turn < 5]
            return " ".join(orders + ["g"] * (state.turn <= (1, 3, 0, 2)[state.me]))

        game_over = staticmethod(results.append)

    api.play_match("halite", [Spends] * 4, games=1, time=30, seats=4, size=32, turn_limit=5)
    assert [(each.outcome, each.points, each.state.ranks()) for each in results] == [
        (outcome, points, [2, 4, 1, 3])
        for outcome, points in [("loss", 2 / 3), ("loss", 0), ("win", 1), ("loss", 1 / 3)]
    ]


def test_an_unreadable_result_is_refused_and_the_engine_goes_on(bot):
    lines = ['entrant-game-over {"seat": 0}', "entrant-game-over {", "START 9", ""]
    done = entrant("engine", "gomoku", f"--bot={bot}:Bot", stdin="\n".join(lines))
    first, _, last = done.stdout.splitlines()
    assert ("a result has a seat" in first, last, told(bot)) == (True, "OK", [])
