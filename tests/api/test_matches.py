"""Matches from Python: the same as on the command line, and with bots of this process."""

import json
import logging
import runpy
from dataclasses import fields
from pathlib import Path

import pytest
from in_process import inline_workers, run  # noqa: F401

from entrant import api
from entrant.arena.match_spec import MATCH, MatchSpec
from entrant.base.registry import GAMES
from entrant.cli.arguments import Parser
from entrant.cli.match.arguments import parse_match, spec_of

EXAMPLES = Path(__file__).parents[2] / "examples"
SHORT_GAMES = {
    "hive": ("Besieger", {"max_moves": 12}),
    "gomoku": ("Huddler", {"size": (7, 8), "setup": "d4"}),
    "halite": ("Grazer", {"size": 32, "turn_limit": 10}),
    "kore": ("Shuttle", {"steps": 12, "config": {"spawnCost": 5}}),
    "nero": ("Charger", {"max_ticks": 10, "rules": 2011}),
}


class First:
    def choose(self, board, turn):
        return board.legal_moves()[0]


def without_times(results):
    timed = ("mean_seconds", "max_seconds", "late_moves")
    players = [{k: v for k, v in each.items() if k not in timed} for each in results["players"]]
    return {**results, "players": players}


def journal(folder):
    lines = (folder / "journal.jsonl").read_text().splitlines()[1:]
    return [(entry["digest"], entry["ending"]) for entry in map(json.loads, lines)]


@pytest.mark.usefixtures("inline_workers")
def test_it_returns_what_the_command_prints_and_its_folder_resumes(tmp_path):
    results = api.play_match(
        "hive", ["a=default", "random"], 4, depth=1, seed=3, variant=["Base+M"], out=tmp_path
    )
    flags = ["--games=4", "--depth=1", "--seed=3", "--variant=Base+M", "--json"]
    printed = json.loads(run("match", "hive", "a=default", "random", *flags)[1])
    assert without_times(results) == without_times(printed) and results["games"] == 4
    assert json.loads((tmp_path / "results.json").read_text()) == results

    whole, path = journal(tmp_path), tmp_path / "journal.jsonl"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    assert run("resume", tmp_path)[0] == 0 and journal(tmp_path) == whole


@pytest.mark.parametrize("game", SHORT_GAMES)
def test_a_class_plays_in_this_process_as_it_does_in_its_own(game, tmp_path):
    name, options = SHORT_GAMES[game]
    path = EXAMPLES / f"{game}_bot.py"
    kind = runpy.run_path(path)[name]
    for folder, rival in ("here", kind), ("apart", f"{path}:{name}"):
        results = api.play_match(game, {"a": kind, "b": rival}, 1, out=tmp_path / folder, **options)
        assert [(p["forfeits"], p["games_with_warnings"]) for p in results["players"]] == [
            (0, 0)
        ] * 2
    assert journal(tmp_path / "here") == journal(tmp_path / "apart")
    record = api.read_record(min((tmp_path / "here").glob("game-0001.*")))
    assert (record.game, record.difference) == (game, None)


def test_a_bot_that_was_made_here_keeps_what_it_learns():
    class Counting(First):
        games = 0

        def new_game(self):
            self.games += 1

    bot = Counting()
    results = api.play_match("hive", [bot, api.make_bot("hive", "random")], 3, max_moves=8)
    assert bot.games == 3
    assert [player["name"] for player in results["players"]] == ["Counting", "RandomBot"]


def test_a_failure_in_this_process_is_counted_and_logged(caplog):
    class Broken:
        def choose(self, board, turn):
            raise RuntimeError("boom")

    results = api.play_match("hive", [Broken, First], 2, max_moves=8)
    assert [player["games_with_warnings"] for player in results["players"]] == [2, 0]
    warnings = [each.message for each in caplog.records if each.levelno == logging.WARNING]
    assert len(warnings) == 2 and all("RuntimeError: boom" in text for text in warnings)


def test_a_run_of_objects_says_why_it_cannot_resume(tmp_path):
    api.play_match("hive", [First, First], 2, max_moves=8, out=tmp_path)
    path = tmp_path / "journal.jsonl"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    status, _, error = run("resume", tmp_path)
    assert status == 2 and "objects" in error


@pytest.mark.parametrize(
    ("game", "players", "options", "cause"),
    [
        ("chess", [First, First], {}, "'chess' is not a game"),
        ("hive", "default", {}, "a list or a mapping"),
        ("hive", [First], {}, "at least 2 players"),
        ("hive", [First, 7], {}, "needs a method choose"),
        ("hive", {"a b": First, "c": First}, {}, "the name 'a b'"),
        ("hive", [First, First], {"size": 9}, "hive has no option 'size'"),
        ("hive", [First, First], {"games": 0}, "games: '0' is not a whole number"),
        ("hive", [First, First], {"time": -1}, "time: '-1' is not a number of seconds"),
        ("hive", [First, First], {"depth": 1.5}, "depth: '1.5'"),
        ("hive", [First, First], {"sprt": (5, 0)}, "two rising numbers"),
        ("hive", [First, First], {"seats": 4}, "seats: '4' is not one of 2"),
        ("hive", [First, First], {"jobs": 2}, "only with jobs=1"),
        ("hive", [First, First], {"memory": 100}, "its memory has no limit"),
        ("kore", ["random", "random"], {"depth": 3}, "no meaning in kore"),
    ],
)
def test_a_mistake_is_named(game, players, options, cause):
    with pytest.raises(api.InputError, match=cause):
        api.play_match(game, players, **options)


def test_a_description_survives_being_written_as_words():
    values = {"clock": (5, 0.1), "sprt": (-2, 3), "lineup": [2, 1], "option": {"a:strength": 5}}
    spec = MatchSpec.checked("gomoku", [("a", "random"), "random"], {**values, "size": (9, 11)})
    args, match = parse_match(Parser(), spec.arguments())
    assert (spec.clock, spec.sprt, spec.game_options["size"]) == ((5, 0.1), (-2, 3), (9, 11))
    assert {**vars(spec_of(args)), "players": spec.players} == vars(spec)
    assert match.lineup == (1, 0) and match.players[0].options == {"strength": "5"}


@pytest.mark.parametrize("game", GAMES.built_in)
def test_each_shared_option_is_a_field_of_the_description(game):
    shared = {option.name for option in MATCH.of(game).shared_options()}
    rest = {field.name for field in fields(MatchSpec)} - shared - {"dialect"}
    assert rest == {"game", "players", "game_options", "fewer_seats"}  # the last is from --seats
