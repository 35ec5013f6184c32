import json
from pathlib import Path

import pytest
from in_process import run

from entrant.base.errors import InputError
from entrant.bots.hive.book import Book, board_after, shape_after, shape_of
from entrant.bots.hive.catalogue import DEFAULT_MODEL, load_model, make_search_bot
from entrant.bots.interface import BotConfig, Turn
from entrant.engines.hive.board import Board

SIDES = ["{}-", "{}/", "\\{}", "-{}", "/{}", "{}\\"]
TABLES = json.loads(Path(DEFAULT_MODEL).with_name("tables.json").read_text())
BENT = "wS1;bG1 wS1-;wQ \\wS1"
BOOK = {"Base": {"": {"wS1": 30.0, "wG1": 21, "wA1": 20}, BENT: {"bQ bG1/": -5}}}


def bot_with(tmp_path, book, margin=10, **config):
    (path := tmp_path / "model.json").write_text(json.dumps({**TABLES, "book": book}))
    options = {"book": str(margin)}
    return make_search_bot(BotConfig(model=str(path), model_options=options, hash_mb=1, **config))


def test_a_position_is_found_in_all_twelve_orientations():
    book = Book({"book": BOOK})
    for hand in 1, -1:
        for turn in range(6):
            east, north_east, north_west = (SIDES[(hand * way + turn) % 6] for way in range(3))
            board = board_after(
                "Base", f"wS1;bG1 {east.format('wS1')};wQ {north_west.format('wS1')}"
            )
            assert book.moves(board, 1) == {board.canonical(f"bQ {north_east.format('bG1')}"): -5}
    assert not book.moves(board_after("Base", "wS1;bG1 wS1-;wQ -wS1"), 1)
    assert not book.moves(Board("Base+M"), 1)


def test_the_bot_varies_among_the_moves_within_the_margin(tmp_path):
    def firsts(bot):
        return [bot.choose(Board(), Turn(depth=1)) for _ in range(30)]

    played = firsts(bot_with(tmp_path, BOOK))
    assert set(played) == {"wS1", "wG1"}
    assert played == firsts(bot_with(tmp_path, BOOK)) != firsts(bot_with(tmp_path, BOOK, seed=1))


def test_the_book_is_only_for_playing_at_full_strength(tmp_path):
    bot = bot_with(tmp_path, BOOK, 1)
    assert bot.analyse(Board(), Turn(depth=2))[:4] == (0, 30, ["wS1"], 0)
    assert bot.analyse(Board("Base;;;wB1"), Turn(depth=2)).depth == 2
    assert bot.analyse(Board(), Turn(depth=2, lines=2)).depth == 2
    assert bot.best_lines(Board(), Turn(depth=2))[0].depth == 2
    assert bot_with(tmp_path, BOOK, 0).analyse(Board(), Turn(depth=2)).depth == 2
    assert bot_with(tmp_path, BOOK, level="Hard").analyse(Board(), Turn(depth=2)).depth


@pytest.mark.parametrize(
    ("book", "cause"),
    [
        ({}, "no opening book"),
        ([], '"book" must be a JSON object'),
        ({"Basic": {}}, "Basic"),
        ({"Base": []}, "must be a JSON object"),
        ({"Base": {"wS1;wS2": {"bQ": 0}}}, "after 'wS1;wS2'"),
        ({"Base": {"": {"wQ": 0}}}, "queen"),
        ({"Base": {"": {}}}, "moves and their scores"),
        ({"Base": {"": {"wS1": "1"}}}, "whole number"),
        ({"Base": {"": {"wS1": 1.5}}}, "whole number"),
        (
            {"Base": {"wS1;bS1 wS1-": {"wQ -wS1": 0}, "wS1;bS1 -wS1": {"wQ wS1-": 0}}},
            "same position",
        ),
    ],
)
def test_a_faulty_book_is_refused(tmp_path, book, cause):
    with pytest.raises(InputError, match=cause):
        bot_with(tmp_path, book)


def test_the_command_makes_a_consistent_book_and_resumes(tmp_path):
    def make(folder, positions):
        flags = ["--nodes=300", "--plies=4", f"--positions={positions}", "--variants=base,Base+M"]
        assert run("train", "hive", "book", f"--out={tmp_path / folder}", *flags)[0] == 0
        return load_model(str(tmp_path / folder / "model.json"))["book"]

    book = make("whole", 20)
    sizes = {name: len(lines) for name, lines in book.items()}
    assert sizes == {"Base": 20, "Base+M": 20, "Base+MLP": 600}  # the last is the shipped one
    boards = {line: board_after("Base", line) for line in book["Base"]}
    best = {shape_of(boards[line]): max(scores.values()) for line, scores in book["Base"].items()}
    backed = 0
    for line, scores in book["Base"].items():
        children = {shape_after(boards[line], move): score for move, score in scores.items()}
        assert boards[line].ply < 4 and len(children) == len(scores) == 4
        assert all(-best.get(child, -score) == score for child, score in children.items())
        backed += len(children.keys() & best.keys())
    assert backed >= 19
    assert len(make("cut", 5)["Base"]) == 5
    assert make("cut", 20) == book
