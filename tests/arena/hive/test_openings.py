from itertools import islice

import pytest
from hive_games import FOUR_PIECES, midgame

from entrant.arena.hive import openings
from entrant.arena.hive.openings import read_positions
from entrant.base.errors import InputError


def deal(book, variants, count, seed):
    return list(islice(openings.deal(book, variants, seed), count))


def test_game_types_take_turns_and_nothing_repeats_early():
    book = [midgame(game_type, seed, 4) for game_type in ("Base", "Base+MLP") for seed in range(5)]
    for dealt in deal(book, [], 10, seed=1), deal([], ["Base", "Base+MLP"], 10, seed=1):
        assert [game.split(";")[0] for game in dealt] == ["Base", "Base+MLP"] * 5
        assert len(set(dealt)) == 10
    assert deal(book, [], 30, seed=1) == deal(book, [], 30, seed=1) != deal(book, [], 30, seed=2)


def test_openings_are_filtered_and_normalised(tmp_path):
    (tmp_path / "book").write_text(f"{FOUR_PIECES}\nBase+M;;;wg2\n")
    (board,) = read_positions(tmp_path / "book", ["Base+M"])
    assert str(board) == "Base+M;InProgress;Black[1];wG1"
    with pytest.raises(InputError, match=r"no Base\+P position"):
        read_positions(tmp_path / "book", ["Base+P"])


def test_an_illegal_opening_names_its_line(tmp_path):
    (tmp_path / "book").write_text("Base\n\nBase;;;wQ\n")
    with pytest.raises(InputError, match="book: line 3: move 1, 'wQ'"):
        read_positions(tmp_path / "book")
