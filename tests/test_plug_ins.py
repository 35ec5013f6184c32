"""Games from other packages: whole ones, partial ones and broken ones."""

import json

import pytest
from in_process import entrant, run
from pages import sample
from plug_ins import EXAMPLE_GAMES, installed

from entrant.arena.match_spec import MATCH
from entrant.base.registry import GAMES
from entrant.bots.games import catalogue

HEAD = "from entrant.base.registry import Game\nfrom small_games import Noughts\n"
FILES = {
    "game_raises.py": "import absent_module",
    "game_exits.py": "raise SystemExit(3)",
    "game_others.py": f"{HEAD}NUMBER = 7\nMISNAMED = Game('other', 'Other', rules=Noughts)",
    "game_own/__init__.py": f"""{HEAD}print("a greeting")
OWN = Game("own", "Own", rules=Noughts, package="game_own")
BARE = Game("bare", "Bare")
HALF = Game("half", "Half", rules=Noughts, package="game_own.half")""",
    "game_own/catalogue.py": """
from entrant.bots.games import RANDOM, Catalogue, ModelFreeBot
from entrant.bots.plain.tree_bot import SETTINGS, TreeBot

class Last:
    def __init__(self, config): ...
    def choose(self, board, turn): return board.legal_moves()[-1]

BOTS = {"default": ModelFreeBot(TreeBot, SETTINGS), "last": ModelFreeBot(Last), "random": RANDOM}
CATALOGUE = Catalogue("Own", BOTS)""",
    "game_own/replay.py": """
from entrant.arena.games import RecordReader, Replay
from entrant.base.errors import WrongGameError

def replay_file(path):
    if not path.endswith(".own"):
        raise WrongGameError(path)
    return [Replay({"game": "own"}, "its picture", None, None)]

REPLAY = RecordReader(replay_file, (".own",))""",
    "game_own/half/__init__.py": "",
    "game_own/half/match.py": "MATCH = 7",
}
BROKEN = {
    "raises": ("game_raises:GAME", "No module named 'absent_module'"),
    "exits": ("game_exits:GAME", "SystemExit"),
    "absent": ("game_others:GAME", "has no attribute 'GAME'"),
    "number": ("game_others:NUMBER", "is not a Game named 'number'"),
    "misnamed": ("game_others:MISNAMED", "is not a Game named 'misnamed'"),
    "half": ("game_own:HALF", "is not a MatchRules"),
}


@pytest.fixture(scope="module", autouse=True)
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    points = {name: point for name, (point, _) in BROKEN.items()}
    with installed(
        folder, EXAMPLE_GAMES | points | {"own": "game_own:OWN", "bare": "game_own:BARE"}
    ):
        yield


def refusal(*arguments):
    done = entrant(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    (line,) = done.stderr.replace("a greeting\n", "").splitlines()
    return line


@pytest.mark.parametrize("game", BROKEN)
def test_a_broken_plug_in_gives_one_line(game):
    line = refusal("match", game, "default", "random")
    assert line.startswith(f"entrant: the plug-in for {game} is broken: ")
    assert BROKEN[game][1] in line


def test_broken_plug_ins_harm_no_listing_and_no_other_game(tmp_path):
    listed = set(MATCH.games())
    assert listed >= {*GAMES.built_in, "connect4", "own"}
    assert not listed & {*BROKEN, "bare"}
    (tmp_path / "game.pgn").write_text(sample("hive"), encoding="utf-8")
    assert entrant("replay", tmp_path / "game.pgn", "--verify").returncode == 0
    (tmp_path / "game.pgn").write_text("nonsense")
    assert "plug-in" not in refusal("replay", tmp_path / "game.pgn")


@pytest.mark.parametrize(
    "arguments",
    [
        ("bundle", "connect4", "--target", "linux", "-o", "bot.zip"),
        ("referee", "connect4"),
        ("bench", "connect4"),
        ("match", "bare", "default", "random"),
        ("play", "bare"),
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_missing_part_is_named(arguments):
    assert refusal(*arguments).startswith(f"entrant: {arguments[1]} has no ")


def test_a_part_of_its_own_replaces_only_that_part(tmp_path):
    assert catalogue("own").bots == ("default", "last", "random")
    flags = "--games=1", "--setup=", "--out", tmp_path
    assert entrant("match", "own", "last", "last", *flags).returncode == 0
    record = json.loads((tmp_path / "game-0001.json").read_text())
    assert (record["moves"][:3], record["result"]) == (["C3", "C2", "C1"], "1-0")


def test_its_own_reader_gets_a_file_that_no_built_in_game_can_read(tmp_path):
    (tmp_path / "game.own").write_text("anything")
    assert "its picture" in entrant("replay", tmp_path / "game.own").stdout


def test_a_plug_in_adds_a_family_of_games(tmp_path):
    files = {
        "__init__": "from entrant.base.registry import Game\n"
        'GAME = Game("cards", "Cards", package="cards", family=True)',
        "family": 'from entrant.arena.games import Family\nFAMILY = Family(lambda: ["snap"])',
        "bench": """
from entrant.arena.games import Bench
from entrant.base.errors import InputError
def for_game(game):
    if game.member != "snap":
        raise InputError(f"no rules for {game.member}")
    return Bench(lambda given, peer: {"played": game.name})
""",
    }
    (tmp_path / "cards").mkdir()
    for name, text in files.items():
        (tmp_path / "cards" / f"{name}.py").write_text(text)
    with installed(tmp_path, {"cards": "cards:GAME"}):
        assert run("bench", "cards:snap") == (0, "played: cards:snap\n", "")
        assert run("bench", "cards:whist") == (2, "", "entrant: no rules for whist\n")
        assert "cards:NAME: a family of games; to list them, run: " in run("games")[1]
        assert run("games", "cards")[1].startswith("cards:snap\n")
