"""Runs that gain games and players, and ladders, with real processes."""

import json
import os
import re
import shutil
import sys
from collections import Counter
from itertools import permutations
from pathlib import Path

import pytest
from in_process import entrant
from processes import lines_in, start, wait_until

from entrant.arena.run_folder import RunFolder
from entrant.bots import gomoku

QUICK = ["--nodes=20", "--size=9"]
BOT = """
class Bot:
    def choose(self, board, turn):
        return board.legal_moves()[0]
"""


def results(*words, **options):
    done = entrant(*words, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def games_in(folder):
    lines = map(json.loads, lines_in(folder / "journal.jsonl"))
    return sorted((line for line in lines if "game" in line), key=lambda line: line["game"])


def cut(folder, keep):
    journal = folder / "journal.jsonl"
    journal.write_text("".join(line + "\n" for line in keep(lines_in(journal))))


def as_the_first_release(folder):
    header, *rest = lines_in(folder / "journal.jsonl")
    fields = json.loads(header)
    for key in "balanced", "fewer_seats", "files":
        del fields[key]
    cut(folder, lambda lines: [json.dumps(fields), *rest])


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("league") / "run"
    results("match", "gomoku", "a=random", "b=random", *QUICK, "--games=4", "--out", folder)
    return folder


@pytest.fixture
def run(played, tmp_path):
    return shutil.copytree(played, tmp_path / "run")


def test_a_run_of_the_first_release_gains_a_player_from_elsewhere_and_then_games(run, tmp_path):
    as_the_first_release(run)
    before = lines_in(run / "journal.jsonl")
    (tmp_path / "mine.py").write_text(BOT)
    grown = results("resume", "run", "--add", "c=mine.py:Bot", cwd=tmp_path)
    assert [(p["name"], p["games"]) for p in grown["players"]] == [("a", 8), ("b", 8), ("c", 8)]
    old, new = games_in(run)[:4], games_in(run)[4:]
    assert all(2 in game["players"] for game in new)
    assert {game["setup"] for game in new} == {game["setup"] for game in old}
    raised = results("resume", run, "--games", 18)
    assert [player["games"] for player in raised["players"]] == [12] * 3 and raised["finished"]
    assert len({(game["setup"], *game["players"]) for game in games_in(run)}) == 18
    assert results("resume", run, "--games", 18) == raised == results("ratings", run)
    assert lines_in(run / "journal.jsonl")[:5] == before


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--games", 3], "4 games already"),
        (["--add", "a=random"], "has a player named 'a'"),
        (["--add", "c=random", "--add", "c=random"], "two players are named 'c'"),
        (["--add", "c=random", "--games", 5], "at least 6"),
        (["--add", "c=no-such-program"], "is not a bot"),
        (["--add", "c=random", "--add", "d=absent.json"], "absent.json"),
        (["--add", "c=random", "--option", "a:x=1"], "--add: no player is named 'a'"),
        (["--option", "a:x=1"], "only for a player that --add brings"),
        (["--schedule", "ladder"], "--games must be more"),
    ],
)
def test_what_makes_no_sense_changes_nothing(run, flags, cause):
    before = {path.name: path.read_bytes() for path in run.iterdir()}
    done = entrant("resume", run, *flags)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
    assert {path.name: path.read_bytes() for path in run.iterdir()} == before


@pytest.mark.parametrize(
    ("flag", "cause"), [("--schedule=knockout", "knockout"), ("--sprt=0,5", "SPRT keeps")]
)
def test_a_knockout_and_an_sprt_take_no_players(tmp_path, flag, cause):
    results("match", "gomoku", "random", "random", *QUICK, flag, "--games=2", "--out", tmp_path)
    done = entrant("resume", tmp_path, "--add", "c=random")
    assert done.returncode == 2 and cause in done.stderr and len(games_in(tmp_path)) == 2


def test_an_sprt_goes_on_past_its_cap_but_not_past_its_verdict(tmp_path):
    match = ["match", "gomoku", "default", "random", *QUICK, "--sprt=-100,100", "--games=3"]
    assert f"resume {tmp_path} --games 6" in entrant(*match, "--out", tmp_path).stderr
    assert "--games 6" in entrant("resume", tmp_path).stderr
    ended = results("resume", tmp_path, "--games", 200)
    assert ended["sprt"]["verdict"] == "H1" and ended["games"] == 2 * sum(ended["pairs"]) < 200
    assert "SPRT has ended (H1)" in entrant("resume", tmp_path, "--games", 300).stderr


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("schedule", [[], ["--schedule=ladder"]])
def test_a_killed_extension_goes_on_by_the_same_command(run, schedule):
    command = ["resume", run, "--add", "c=playouts", "--games", 44, "-j", 2, *schedule]
    with start(*command) as process:
        wait_until(lambda: len(lines_in(run / "journal.jsonl")) > 8)
        process.kill()
        process.communicate()
    assert results(*command)["finished"]
    assert [game["game"] for game in games_in(run)] == list(range(1, 45))
    assert set(Counter(game["group"] for game in games_in(run)).values()) == {2}
    assert len(RunFolder(run).read_standings().terms.extensions) == 1


@pytest.mark.parametrize("first_release", [False, True])
def test_a_changed_file_is_named(tmp_path, first_release):
    bot, folder = tmp_path / "bot.py", tmp_path / "run"
    bot.write_text(BOT)
    results("match", "gomoku", f"a={bot}:Bot", "random", *QUICK, "--games=1", "--out", folder)
    if first_release:
        as_the_first_release(folder)
    bot.write_text(BOT.replace("[0]", "[-1]"))
    os.utime(folder / "journal.jsonl", (0, 0))
    warning, *_ = entrant("resume", folder, "--games", 2).stderr.splitlines()
    assert str(bot) in warning and "pooled under the name a" in warning
    if not first_release:
        bot.write_text(BOT)
        assert entrant("resume", folder).stderr == ""


@pytest.mark.parametrize(("first", "words"), [(True, "no longer uses"), (False, "now uses")])
def test_parameters_that_only_part_of_a_run_has_are_named(tmp_path, first, words):
    (tmp_path / "bot.py").write_text(BOT)
    (tuned := tmp_path / "tuned.json").write_text("{}")
    match = "match", "gomoku", "bot.py:Bot", "random", *QUICK, "--games=1", "--out=run"
    given = {**os.environ, "ENTRANT_PARAMS": str(tuned)}
    results(*match, cwd=tmp_path, env=given if first else None)
    done = entrant("resume", "run", "--games=2", cwd=tmp_path, env=None if first else given)
    assert f"warning: Bot {words} {tuned}" in done.stderr and done.stderr.count("warning") == 1


@pytest.mark.slow
def test_a_replaced_model_of_a_newcomer_is_named(run, tmp_path):
    model = tmp_path / "net.json"
    shutil.copy(Path(gomoku.__file__).parent / "models" / "tables.json", model)
    results("resume", run, "--add", f"c={model}")
    model.write_text(model.read_text() + "\n")
    assert f"{model} has changed since c entered" in entrant("resume", run, "--games", 13).stderr


@pytest.mark.slow
def test_four_seats_take_every_order_but_the_first_releases_runs_only_rotate(tmp_path):
    match = ["match", "kore", *["random"] * 4, "--seats=4", "--steps=2", "--games=24"]
    results(*match, "--out", tmp_path)
    orders = [tuple(game["players"]) for game in games_in(tmp_path)]
    assert sorted(orders) == list(permutations(range(4)))
    as_the_first_release(tmp_path)
    cut(tmp_path, lambda lines: [re.sub('(games(=|": ))24', r"\g<1>5", lines[0])])
    assert "only rotate" in entrant("resume", tmp_path).stderr
    assert [game["players"] for game in games_in(tmp_path)[::4]] == [[0, 1, 2, 3]] * 2


@pytest.mark.slow
@pytest.mark.parametrize("game", [["kore", "--steps=2"], ["halite", "--size=16", "--turn-limit=2"]])
def test_a_ladder_mixes_two_and_four_seats(tmp_path, game):
    flags = ["--schedule=ladder", "--seats=2,4", "--games=8", "--out", tmp_path]
    results("match", *game, *["random"] * 5, *flags)
    whole = games_in(tmp_path)
    assert [len(each["players"]) for each in whole] == [4] * 4 + [2] * 4
    cut(tmp_path, lambda lines: [*lines[:2], *lines[3:-1]])
    assert all(player["rating"] is not None for player in results("resume", tmp_path)["players"])
    assert [each["players"] for each in games_in(tmp_path)] == [each["players"] for each in whole]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--seats=2,4"], "only --schedule ladder mixes"),
        (["--seats=1,2", "--schedule=ladder"], "at least 2 seats"),
        (["--seats=2,3", "--schedule=ladder"], "'3' is not one of"),
        (["--sprt=0,5", "--schedule=ladder"], "its schedule is a gauntlet"),
    ],
)
def test_what_a_ladder_cannot_do_is_refused(flags, cause):
    done = entrant("match", "kore", "random", "random", *flags)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and cause in done.stderr
