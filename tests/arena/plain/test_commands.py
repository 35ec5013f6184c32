"""What a game of plain rules gets on the command line."""

import json
import os
import re
import shlex
import sys
from itertools import islice
from pathlib import Path

import pytest
from in_process import entrant
from pages import data_of, write_page
from plug_ins import EXAMPLE
from servers import listener, play_out

from entrant import api
from entrant.arena.in_process import line_responder
from entrant.arena.plain.match import deal
from entrant.bots.interface import BotConfig
from entrant.bots.plain.tree_bot import SETTINGS
from entrant.engines.plain.board import Board

pytestmark = pytest.mark.usefixtures("plain_games")

DOCS = "".join(
    (Path(__file__).parents[3] / "docs/reference" / page).read_text(encoding="utf-8")
    for page in ("own-games.md", "line-protocol.md")
)
WON = {"format": "entrant-game", "version": 1, "game": "connect4", "moves": list("1212121")}


def match(*arguments, **options):
    done = entrant("match", *arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["players"]


def verify(folder, **fields):
    (folder / "game.json").write_text(json.dumps(WON | fields))
    return entrant("replay", folder / "game.json", "--verify")


def from_the_docs(folder, name):
    (folder / name).write_text(re.search(rf"```\w+\n(# {name}\n.*?)```", DOCS, re.DOTALL)[1])
    return folder / name


def test_the_example_is_under_150_lines():
    files = [*EXAMPLE.glob("*.py"), *EXAMPLE.glob("*.toml")]
    assert sum(len(path.read_text().splitlines()) for path in files) < 150


def test_default_beats_random_in_different_games_that_verify(tmp_path):
    flags = "--games=20", "--nodes=60", "--option=default:exploration=0.8", "--out", tmp_path
    default, _ = match("connect4", "default", "random", *flags)
    assert default["wins"] >= 19
    records = sorted(tmp_path.glob("game-*.json"))
    assert len({tuple(json.loads(path.read_text())["moves"]) for path in records}) == 20
    assert entrant("replay", records[-1], "--verify").returncode == 0
    assert entrant("ratings", tmp_path, "--html", tmp_path / "run.html", "-j1").returncode == 0
    assert len(list(tmp_path.glob("run-games/*.html"))) == 20


def test_openings_are_short_unfinished_and_repeat_only_when_used_up():
    openings = list(islice(deal(Board("noughts"), 12, 1), 200))
    assert len(set(openings)) == 200
    assert [len(each.split()) for each in openings[:10]] == [1] * 9 + [2]
    assert not any(Board("noughts", each).over for each in openings)
    assert len(set(islice(deal(Board("noughts"), 1, 1), 30))) == 9
    assert list(islice(deal(Board("noughts"), 0, 1), 2)) == ["", ""]


def test_an_endless_game_is_drawn_at_the_cap(tmp_path):
    flags = "--games=1", "--max-moves=9", "--nodes=2", "--setup=-X quit", "--out", tmp_path
    assert match("endless", "default", "random", *flags)[0]["draws"] == 1
    done = entrant("replay", tmp_path / "game-0001.json", "--verify")
    assert (done.returncode, "moves: 9\nresult: 1/2-1/2\nending: move cap" in done.stdout) == (0, 1)


def test_the_bot_and_the_engine_in_the_docs_play_a_match(tmp_path):
    bot, program = from_the_docs(tmp_path, "greedy.py"), from_the_docs(tmp_path, "engine.py")
    from_the_docs(tmp_path, "nim.py")
    (tmp_path / "nim-1.dist-info").mkdir()
    (tmp_path / "nim-1.dist-info" / "METADATA").write_text("Name: nim\n")
    project = from_the_docs(tmp_path, "pyproject.toml").read_text()
    point = re.search(r'"entrant.games"\]\n(.*)', project)[1].replace('"', "")
    (tmp_path / "nim-1.dist-info" / "entry_points.txt").write_text(f"[entrant.games]\n{point}")
    command = shlex.join([sys.executable, str(program)])
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        patch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
        players = match("nim", f"{bot}:Greedy", command, "--games=2", "--time=60")
        assert [(each["forfeits"], each["draws"]) for each in players] == [(0, 0)] * 2
        done = entrant("check", "nim", command, "--skip=time,time-zero")
        assert done.returncode == 0, done.stdout


LAX_ENGINE = """
for line in open(0):
    reply = {"hello": "protocol 1\\ngame connect4", "go": "bestmove 8", "moves": "moves 1 2"}
    print(reply.get(line.split()[0], ""), "ok", sep="\\n", flush=True)
"""


def test_an_engine_that_cheats_forfeits_and_fails_its_checks(tmp_path):
    command = shlex.join([sys.executable, "-c", LAX_ENGINE])
    flags = "--games=1", "--setup=", "--out", tmp_path
    assert match("connect4", command, "random", *flags)[0]["forfeits"] == 1
    done = entrant("replay", tmp_path / "game-0001.json", "--verify")
    assert (done.returncode, "moved illegally: '8' is not a legal" in done.stdout) == (0, True)
    done = entrant("check", "connect4", command, "--json", "--skip=quit")
    passed = [each["check"] for each in json.loads(done.stdout)["checks"] if each["passed"]]
    assert (done.returncode, passed) == (1, ["end-of-input"])


def test_our_engine_passes_the_checks():
    done = entrant("check", "boxes", "default", "--skip=time,time-zero")
    assert (done.returncode, done.stdout.count("ok  ")) == (0, 9), done.stdout


@pytest.mark.parametrize(
    ("fields", "status", "words"),
    [
        ({}, 0, ""),
        ({"moves": ["4"]}, 0, ""),
        ({"moves": ["4"], "result": "1-0", "forfeit": 1.0}, 0, ""),
        ({"result": "0-1"}, 1, "given as '0-1', but the moves lead to 1-0"),
        ({"result": "0-1", "forfeit": 0}, 1, "the moves lead to 1-0"),
        ({"moves": ["4"], "result": "1-0"}, 1, "the game is not over"),
        ({"moves": ["4"], "result": "1-0", "forfeit": 0}, 1, "the forfeit makes it 0-1"),
        ({"moves": ["4"], "result": "1-0", "max_moves": 1}, 1, "move cap makes it 1/2-1/2"),
        ({"moves": list("49")}, 1, "move 2, '9' is not a legal move"),
        ({"moves": list("12121212")}, 1, "move 8, '2' comes after the end"),
        ({"game": "go"}, 2, "a record of 'go', a game that is not installed"),
        ({"game": "hive"}, 2, "hive has no records in this format"),
        ({"version": 2}, 2, "record version '2'"),
        ({"moves": "1 2"}, 2, "'moves' is not an array of strings"),
        ({"moves": None}, 2, "'moves' is not an array of strings"),
        ({"forfeit": "me"}, 2, "'forfeit' is not a whole number"),
        ({"players": ["steps"], "ending": "replay"}, 0, ""),  # words that mark others' records
    ],
)
def test_verify(tmp_path, fields, status, words):
    done = verify(tmp_path, **fields)
    assert (done.returncode, done.stderr.count("\n")) == (status, bool(status))
    assert words in done.stderr


def test_the_record_in_the_docs_verifies(tmp_path):
    fields = json.loads(re.search(r"```json\n(.*?)```", DOCS, re.DOTALL)[1])
    assert verify(tmp_path, **fields).returncode == 0


def test_the_page_has_each_picture_and_gives_an_extra_turn_to_its_side(tmp_path):
    moves, notes = ["|0", "^0", "_0", "|1", "^1"], [f"{at}ms" for at in (1, 2, 3, 4, 5)]
    page = write_page(tmp_path, json.dumps(WON | {"game": "boxes", "moves": moves, "notes": notes}))
    (data,) = data_of(page)["games"]
    assert data["scene"]["pictures"][-1] == Board("boxes", " ".join(moves)).picture()
    assert data["charts"]["Time per move"][1] == [None, None, 0.002, None, 0.004, 0.005]
    assert "<b>" not in page.read_text(encoding="utf-8")


def test_tune_moves_the_settings_of_the_search(tmp_path):
    flags = "--iterations=4", "--nodes=50", "--rate=1", "--out", tmp_path
    done = entrant("train", "connect4", "tune", *flags)
    assert done.returncode == 0, done.stderr
    tuned = json.loads((tmp_path / "params.json").read_text())
    assert tuned.keys() == SETTINGS.keys()
    assert tuned["exploration"] != SETTINGS["exploration"].default


def test_the_api_drives_its_engine_and_seats_a_bot():
    board = api.new_game("connect4", position="1 2 1 2 1")
    with api.open_engine("connect4", "default", options={"exploration": 1}) as engine:
        assert engine.play(board, api.Limit(nodes=5)).move == "1"
    players = [api.make_bot("connect4"), api.make_bot("connect4", "random")]
    assert api.play_match("connect4", players, games=2, nodes=60)["players"][0]["wins"] == 2


COUNTING = """
class Counting:
    def __init__(self, first=0):
        self.first = first

    def new_game(self):
        self.moves = 0

    def choose(self, board, turn):
        self.moves += 1
        return board.legal_moves()[self.first + self.moves]
"""


def test_a_class_hears_of_a_new_game_before_any_search(tmp_path):
    (tmp_path / "counting.py").write_text(COUNTING)
    config = BotConfig(f"{tmp_path / 'counting.py'}:Counting")
    respond = line_responder("connect4", config, pytest.fail)
    replies = b" ".join(respond(b"go depth 1\ngo depth 1\noption first 3\ngo depth 1"))
    assert re.findall(rb"bestmove (.)", replies) == [b"2", b"3", b"5"]


def test_make_bot_takes_a_class():
    exec(COUNTING, names := {})
    bot = api.make_bot("connect4", names["Counting"], model_options={"first": 2})
    assert bot.choose(api.new_game("connect4"), api.Turn()) == "4"
    with pytest.raises(api.InputError, match=r"^list: a bot needs a method choose"):
        api.make_bot("connect4", ["default"])


def play(game, lines, *flags):
    done = entrant("play", game, "--nodes=30", *flags, stdin="\n".join(lines))
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout, done.stdout.rpartition("--position: ")[2].split()


def test_play_gives_the_bot_its_extra_turns_and_undoes_them_all():
    start = "^0 ^1 ^2 _0 _1 _2"
    said, moves = play("boxes", ["|0"], "--position", start)
    assert (said.count("Second plays"), "You lose" in said, len(moves)) == (3, True, 10)
    said, moves = play("boxes", ["|0", "undo", "undo"], "--position", start)
    assert (moves, "no move to take back" in said) == (start.split(), True)


def test_play_undoes_one_of_the_persons_extra_turns():
    start = "^0 ^1 ^2 _0 _1 _2 |0"
    assert play("boxes", ["|1", "|2", "undo"], "--position", start)[1] == [*start.split(), "|1"]


def test_a_move_comes_before_a_command_of_its_name():
    said, moves = play("endless", ["swap", "quit", "nonsense"], "--bot=random")
    assert (moves[::2], "try moves or help" in said) == (["swap", "quit"], True)


def test_the_server_plays_it_and_is_a_player_in_a_match():
    with listener("serve") as server:
        call = server.client().call
        table = call("open", "boxes", {"position": "^0 ^1 ^2 _0 _1 _2 |0"})
        state, actions = play_out(call, table, {"nodes": 30})
        assert (actions, state["winner"], state["result"]) == (["|1", "|2", "|3"], 1, "0-1")
        flags = "--games=1", "--nodes=60"
        assert match("connect4", f"rpc://{server.address}", "random", *flags)[0]["wins"] == 1
