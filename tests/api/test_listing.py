"""The games, their bots and their records, from Python."""

import json

import pytest
from in_process import run

from entrant import api
from entrant.base.registry import GAMES


def test_the_listing_says_what_each_game_supports():
    found = api.games()
    assert list(found)[:5] == ["hive", "gomoku", "halite", "kore", "nero"]
    assert "play" in found["hive"].supports and "play" not in found["kore"].supports
    listed = {game["name"]: game for game in json.loads(run("games", "--json")[1])["games"]}
    assert listed["kore"]["bots"] == list(found["kore"].bots)
    assert "referee" in listed["halite"]["supports"] and "referee" not in listed["kore"]["supports"]
    assert "halite: Halite III, simultaneous\n  bots:      default, policy" in run("games")[1]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("play kore", "kore has no board for the terminal"),
        ("referee hive", "hive has no official referee to stand in for"),
        ("layers nero x", "nero has no layers to draw"),
        ("match chess a b", "'chess' is not a game; they are hive, gomoku"),
    ],
)
def test_a_part_that_a_game_lacks_is_named(command, message):
    status, _, error = run(*command.split())
    assert status == 2 and error.startswith(f"entrant: {message}")


@pytest.mark.parametrize("game", GAMES.built_in)
def test_a_bot_answers_the_start_of_its_game_repeatably(game):
    def answer():
        bot = api.make_bot(game, seed=5, hash_mb=1)
        return bot.choose(api.new_game(game, seed=2), api.Turn(nodes=200))

    assert answer() == answer() is not None


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bot": "nobody"}, "'nobody' is not a"),
        ({"threads": 0}, "threads: '0'"),
        ({"level": "huge"}, "'Huge' is not a level"),
        ({"model_options": {"nonsense": 1}}, "'nonsense' is not a setting"),
    ],
)
def test_a_bot_that_cannot_be_made_says_why(options, cause):
    with pytest.raises(api.InputError, match=cause):
        api.make_bot("hive", **options)


def test_a_file_gives_its_games_with_their_faults(tmp_path):
    path = tmp_path / "games.txt"
    path.write_text("Base;InProgress;Black[1];wS1\nBase;InProgress;White[2];wA1;wG1 wA1-\n")
    first, second = api.read_records(path)
    assert (first.game, first.moves, first.difference) == ("hive", ["wS1"], None)
    assert api.read_record(path).state.legal_moves() == first.state.legal_moves()
    assert second.moves == ["wA1"] and "move 2" in api.read_record(path, 2).difference
    with pytest.raises(api.InputError, match="has no game 3"):
        api.read_record(path, 3)
