import os
import re
from random import Random

import pytest
from hive_games import FOUR_PIECES
from in_process import run
from onnx_nets import plane_net

from entrant.engines.hive.board import Board

FOUR_IN_A_ROW = "a1a9b1c9c1e9d1g9"


def play(game, lines, *flags):
    status, out, err = run("play", game, "--depth", 2, *flags, stdin="\r\n".join(lines))
    assert (status, err) == (0, "")
    return out, out.splitlines()[-1].partition("--position: ")[2]


def test_a_hint_wins_and_undo_takes_the_win_back():
    flags = "--size", 9, "--position", FOUR_IN_A_ROW
    out, game = play("gomoku", ["Hint", "E1", "f1"], *flags)
    assert "Hint: e1" in out and " 1  X  X  X  X [?] ." in out and " 1 (X)(X)(X)(X)(X) ." in out
    assert "You win: five." in out and "the game is over" in out and game == f"{FOUR_IN_A_ROW}e1"
    out, game = play("gomoku", ["e1", "undo", "undo"], *flags)
    assert game == FOUR_IN_A_ROW and out.count("no move to take back") == 1


def test_mistakes_change_nothing_and_undo_returns_to_the_persons_turn():
    lines = ["a1", "j1", "", "\x1b[2J", "i5", "undo", "i4", "quit", "i3"]
    out, game = play("gomoku", lines, "random", "--size", 9, "--position", "a1", "--side", "white")
    assert "a1 is taken" in out and "j1 is off the board" in out and "\x1b" not in out
    assert game.startswith("a1i4") and len(game) == 6


def test_the_bot_takes_over_a_side_and_wins():
    out, _ = play("gomoku", ["swap"], "--size", 9, "--position", FOUR_IN_A_ROW)
    assert "Black (X) plays e1" in out and "You lose: five." in out


def test_a_forbidden_point_is_marked_and_refused():
    out, _ = play("gomoku", ["h8"], "--rule", "renju", "--position", "f8a1g8c1h6e1h7g1")
    assert "X  X  !" in out and "h8 is forbidden" in out


def test_a_net_for_another_board_is_refused_at_once(tmp_path):
    net = plane_net(tmp_path / "net.onnx", [1, 1, 1], size=(9, 9))
    assert len(play("gomoku", ["e5"], net, "--nodes", 20)[1]) == 4
    status, out, err = run("play", "gomoku", net, "--size", 15)
    assert (status, out) == (2, "") and "net.onnx" in err


@pytest.mark.parametrize("typed", [["a", "2"], ["A1 2"], ["wa1 wQ/"], ["7", "wA1 9", "x", "A wQ/"]])
def test_a_hive_move_in_every_way_of_typing_it(typed):
    _, game = play("hive", typed, "--position", FOUR_PIECES, "--bot", "extended")
    board, expected = Board(game), Board(FOUR_PIECES)
    board.undo()
    expected.play("wA1 wQ/")
    assert board.stacks() == expected.stacks()


def test_the_hive_is_drawn_with_its_stacks_and_the_last_move():
    game = f"{FOUR_PIECES};wB1 -wQ;bA1 bQ-;wB1 wQ"
    out, _ = play("hive", ["bA1"], "--position", game)
    assert "| wB1 | wS1 | bS1 | bQ  | bA1 |" in out and "\nwB1 on wQ\n" in out
    assert " /^2 \\ /   \\" in out and " \\ * / \\   /" in out and "| (1) | (2) |" in out


def test_a_users_bot_that_fails_is_stood_in_for(tmp_path):
    (tmp_path / "bad.py").write_text("class Bad:\n    def choose(self, b, t): return 'x'\n")
    status, out, err = run("play", "hive", tmp_path / "bad.py:Bad", "--side", "black")
    assert status == 0 and "White plays w" in out and "refused" in err


def screens(out):
    """Split the output at the prompts, each of which takes a row too."""
    return [screen.splitlines() for screen in re.split(r"(?m)^.*> \n", out)[:-1]]


def assert_fits(out):
    for lines in screens(out):
        assert len(lines) < 24 and max(map(len, lines), default=0) <= 80, "\n".join(lines)


@pytest.fixture(autouse=True)
def small_terminal(monkeypatch, tmp_path):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("LINES", "24")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("seed", range(6))
def test_every_target_in_a_large_hive_is_on_the_screen(seed):
    board, random = Board("Base+MLP"), Random(seed)
    while board.ply < 20 + 10 * seed:
        board.play(random.choice(board.legal_moves()))
        if board.over:
            board.undo()
    pieces = list(dict.fromkeys(move.split()[0] for move in board.legal_moves()))
    out, _ = play("hive", [*pieces, "board", "hint"], "--position", board)
    assert_fits(out[out.index("> \n") - len("White") :])
    for piece, lines in zip(pieces, screens(out)[1:], strict=False):
        picture = "\n".join(lines).partition(f"{piece} can go to")[0]
        numbers = re.findall(r"(?<![\w^])\d+|(?<=:)\d+", picture)
        assert sorted(map(int, numbers)) == list(range(1, len(board.legal_moves(piece)) + 1))
        assert all(stack[-1] in picture for stack in board.stacks().values())


@pytest.mark.parametrize(
    ("game", "flags", "words"),
    [
        ("hive", ["--variant=Base+MLP", "--side=black"], ["Surround", "grasshopper", "pillbug"]),
        ("gomoku", ["--rule=renju", "--side=white"], ["Five in a row wins", "two fours"]),
    ],
)
def test_the_rules_and_the_units_are_explained_within_the_screen(game, flags, words):
    out, _ = play(game, ["rules", "help", "moves"], *flags)
    assert_fits(out)
    assert all(word in " ".join(out.split()) for word in [*words, "+M5 is a forced win"])


@pytest.mark.parametrize(
    ("game", "move", "name", "result"),
    [
        ("hive", "wS1", "", "BlackWins"),
        ("hive", "wS1", "My Game.SGF", "BlackWins"),
        ("gomoku", "h8", "", "white wins"),
    ],
)
def test_a_resigned_game_is_lost_and_saved(game, move, name, result, tmp_path):
    out, _ = play(game, [move, "resign", "hint", f"Save {name}"], "--level=easy")
    assert "You lose: you resigned" in out and "the game is over" in out
    (saved,) = tmp_path.iterdir()
    status, told, err = run("replay", saved, "--verify")
    assert (status, err) == (0, "") and result in told and "entrant (Easy)" in told


def test_undo_and_new_take_a_resignation_back():
    assert len(play("gomoku", ["a1", "resign", "undo", "a9"], "--size", 9)[1]) == 8
    assert play("gomoku", ["a1", "resign", "new", "a9"], "--size", 9)[1][:-2] == "a9"


def test_save_replaces_only_its_own_files(tmp_path):
    (tmp_path / "gomoku-1.sgf").write_text("mine")
    names = "", "gomoku-1", "a.doc", "no/a.sgf", "b", "b.sgf"
    out, _ = play("gomoku", ["h8", *(f"save {name}" for name in names)])
    assert sorted(os.listdir()) == ["b.sgf", "gomoku-1.sgf", "gomoku-2.sgf"]
    assert (tmp_path / "gomoku-1.sgf").read_text() == "mine" and out.count("Saved as") == 3
    assert all(cause in out for cause in ("exists already", "ends in .sgf", "cannot write"))
