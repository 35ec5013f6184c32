"""``entrant analyse``, and the same from Python."""

import json
import re
from itertools import pairwise

import pytest
from hive_games import midgame
from in_process import entrant
from planted import counts

from entrant import api

GAME = "h8h9i8i9j8a1k8g8l8"  # White ignores an open three at move 6
QUICK = ("--nodes", 1500, "--hash", 1)


@pytest.fixture
def record(tmp_path):
    (path := tmp_path / "game.txt").write_text(GAME + "\n")
    return path


def analysed(*arguments):
    done = entrant("analyse", *arguments, *QUICK, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_the_losing_move_is_marked_and_a_block_is_given(record):
    (game,) = analysed(record)["games"]
    moves = game["moves"]
    assert [move["ply"] for move in moves] == list(range(1, 10))
    assert (moves[5]["played"], moves[5]["mark"]) == ("0,0", "blunder")
    assert moves[5]["best"] in ("6,7", "10,7")
    assert [move["mark"] for move in moves[6:]] == [None] * 3
    for move, following in pairwise(moves):
        assert move["line"][0] == move["best"]
        assert move["win_rate"] - move["loss"] == pytest.approx(1 - following["win_rate"], abs=2e-4)
    assert game["sides"][1]["marks"]["blunder"] >= 1


def test_threads_the_other_spelling_and_python_give_the_same(record):
    one = analysed(record)
    assert json.loads(entrant("analyze", record, *QUICK, "--json", "-j", 3).stdout) == one
    limit, board = api.Limit(nodes=1500), api.new_game("gomoku", position=GAME)
    (from_file,) = api.review_games(record, limit, hash_mb=1)
    assert [move._asdict() for move in from_file.moves] == one["games"][0]["moves"]
    assert api.review_game("gomoku", board, limit, hash_mb=1) == from_file


def test_a_written_hive_review_numbers_the_bugs_as_its_moves_do(tmp_path):
    source, out = tmp_path / "game.txt", tmp_path / "game.pgn"
    source.write_text(r"Base;InProgress;White[4];wA3;bG2 wA3-;wQ -wA3;bQ bG2-;wA2 \wQ;bA3 bQ-")
    (game,) = analysed(source, "-o", out)["games"]
    lines = re.findall(r"Better was (.*)\.}", out.read_text())
    marked = [move["ply"] for move in game["moves"] if move["mark"]]
    assert marked[-1] > 2
    written = ["wA1", "bG1 wA1-", "wQ -wA1", "bQ bG1-", r"wA2 \wQ"]
    for ply, line in zip(marked, lines, strict=True):
        board = api.new_game("hive")
        for move in written[: ply - 1] + line.split("; "):
            board.play(board.canonical(move))


def test_the_table_letters_the_moves(record):
    rows = [line.split() for line in entrant("analyse", record, *QUICK).stdout.splitlines()]
    assert next(row for row in rows if row[:3] == ["6", "White", "a1"])[5] == "blunder"
    assert ["9", "Black", "l8", "wins", "in", "1"] in rows


def test_an_annotated_sgf_is_the_same_game_with_a_variation(tmp_path):
    source, first, second = (tmp_path / f"{name}.sgf" for name in "abc")
    source.write_text("(;GM[4];B[hh];W[hi]C[mine];B[ih];W[ii];B[jh];W[aa];B[kh];W[gh];B[lh])")
    analysed(source, "-o", first, "--html", tmp_path / "a.html")
    text = first.read_text()
    assert "(;W[aa]BM[2]C[Review: blunder. White falls from" in text
    assert "\n(;W[gh];B[" in text or "\n(;W[kh];B[" in text
    assert "C[mine Review: " in text
    assert api.read_record(first).moves == api.read_record(source).moves
    assert "blunder" in (tmp_path / "a.html").read_text()
    analysed(first, "-o", second)
    assert second.read_text() == text


def test_an_annotated_record_keeps_the_times(tmp_path):
    (path := tmp_path / "a.psq").write_text("Piskvorky 15x15, 11:11, 0\n8,8,0\n8,9,250\n-1\n")
    (game,) = analysed(path, "-o", tmp_path / "a.sgf")["games"]
    assert "C[250ms Review: " in (tmp_path / "a.sgf").read_text()
    assert [move["opening"] for move in game["moves"]] == [True, False]
    assert [side["moves"] for side in game["sides"]] == [0, 1]


@pytest.mark.parametrize("suffix", [".pgn", ".sgf"])
def test_a_hive_game_is_annotated(tmp_path, suffix):
    board = midgame("Base+MLP", 1, plies=8)
    (path := tmp_path / "game.txt").write_text(str(board))
    out = tmp_path / f"out{suffix}"
    assert [m["played"] for m in analysed(path, "-o", out)["games"][0]["moves"]] == board.history
    assert api.read_record(out).state.hash == board.hash
    assert out.read_text().count("Review: ") == 8


def test_a_rule_can_be_given_for_a_record_that_names_none(tmp_path):
    (path := tmp_path / "game.txt").write_text("h8a1i8a3j9a5j10a7j8")
    assert analysed(path)["games"][0]["moves"][-1]["played_win_in"] != -1
    (game,) = analysed(path, "--rule", "Renju")["games"]
    assert (game["rule"], game["moves"][-1]["played_win_in"]) == ("renju", -1)


def test_a_game_that_breaks_the_rules_is_reviewed_up_to_there(tmp_path):
    (path := tmp_path / "game.sgf").write_text("(;GM[4];B[hh];W[hi];B[hh];W[aa])")
    done = entrant("analyse", path, *QUICK, "--json")
    assert len(json.loads(done.stdout)["games"][0]["moves"]) == 2
    assert "move 3" in done.stderr
    assert "only up to move 2" in done.stderr


def test_a_position_comes_from_a_record_or_as_text(record):
    found = analysed(record, "--position", 6, "--lines", 2)
    assert {line["move"] for line in found["lines"]} == {"6,7", "10,7"}
    assert analysed("gomoku", "--position", GAME[:10], "--lines", 2) == found
    assert analysed("--position", GAME[:10], "--lines", 2) == found
    held = analysed(record, "--position", 6, "--holds")["lines"]
    assert {line["move"] for line in held} == {"6,7", "10,7"}
    assert len(analysed("--position", "Base;InProgress;Black[1];wS1")["lines"]) == 3
    assert (
        "Not proven to lose: 0 of" in entrant("analyse", record, "--position", 8, "--holds").stdout
    )


def test_the_page_of_a_game_of_only_rules_has_the_review(plain_games, tmp_path):
    api.play_match("connect4", ["random", "random"], games=1, out=tmp_path / "run")
    (record,) = (tmp_path / "run").glob("game-0001*.json")
    done = entrant("analyse", record, "--nodes", 20, "--html", tmp_path / "a.html")
    assert done.returncode == 0, done.stderr
    assert '"played_win_in"' in (tmp_path / "a.html").read_text()


def test_a_game_of_only_rules_is_reviewed(plain_games):
    found = api.review_game(
        "connect4", api.new_game("connect4", position="1 2 1 2 1 3 1"), api.Limit(nodes=200)
    )
    assert (found.moves[5].best, found.moves[5].mark) == ("1", "blunder")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "give a record's file"),
        (("game.txt", "--holds"), "--holds needs --position"),
        (("game.txt", "--position", 2, "-o", "a.sgf"), "-o cannot go with"),
        (("game.txt", "--position"), "the game is over"),
        (("game.txt", "--position", 10), "from 1 to 9, not 10"),
        (("game.txt", "--position", "h8"), "a move's number"),
        (("game.txt", "-o", "a.psq"), "ends in .sgf"),
        (("game.txt", "-o", "game.txt"), "is the file that is read"),
        (("game.txt", "--rule", "chess"), "is one of freestyle"),
        (("game.txt", "--bot", "random"), "cannot analyse"),
        (("game.txt", "--game", 2), "has no game 2"),
        (("kore", "--position", "x"), "kore has no analysis"),
        (("--position", "h8 zz"), "name its game"),
        (("gomoku", "--position", GAME), "the game is over"),
    ],
)
def test_a_mistake_gets_one_line(record, arguments, cause):
    done = entrant("analyse", *arguments, cwd=record.parent)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("game", ["gomoku", "hive"])
def test_planted_losing_moves_are_found(game):
    assert counts(game, 2, 3000) == {"games": 2, "marked": 2, "holds": 2}
