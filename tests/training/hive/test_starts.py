from pathlib import Path

import numpy as np
import pytest

from entrant.base.errors import InputError
from entrant.bots.hive.catalogue import DEFAULT_MODEL
from entrant.engines.hive.batches import move_codes
from entrant.engines.hive.board import Board
from entrant.engines.hive.selfplay import RANDOM_MOVE, UNSEARCHED
from entrant.training.hive.nnue import NNUE
from entrant.training.hive.starts import overturned, read_starts
from entrant.training.nnue.starts import Pool, read_all

GAME = "Base+P;InProgress;White[3];wP;bS1 wP-;wQ -wP;bQ bS1-"
TABLES = Path(DEFAULT_MODEL).with_name("tables.json").read_text()


def test_every_position_of_a_record_is_a_start(tmp_path):
    (path := tmp_path / "games.txt").write_text(GAME)
    codes = tuple(move_codes(Board(GAME)))
    assert sorted(read_starts(path), key=lambda start: len(start[1])) == [
        ("Base+P", codes[:ply]) for ply in range(1, 5)
    ]


def test_starts_end_before_a_repetition(tmp_path):
    shuffle = ";wQ \\wP;bQ bS1/;wQ -wP;bQ bS1-;wA1 -wQ"
    (path := tmp_path / "games.txt").write_text(
        str(Board(f"Base+P;;;{GAME.split(';', 3)[3]}{shuffle}"))
    )
    assert max(len(codes) for _, codes in read_starts(path)) == 7


@pytest.mark.parametrize(
    ("text", "cause"),
    [('[GameType "Base"]\n\n1. wQ\n', "no position"), (f"{GAME};wP wP", "move 5")],
)
def test_a_file_without_a_start_is_refused(tmp_path, text, cause):
    (path := tmp_path / "games.txt").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_all(NNUE.starter, [path])


def test_one_file_without_a_start_is_left_out_with_a_warning(tmp_path):
    (good := tmp_path / "a.txt").write_text(GAME)
    (empty := tmp_path / "b.txt").write_text('[GameType "Base"]\n\n1. wQ\n')
    with pytest.warns(UserWarning, match="b.txt: it has no position"):
        assert read_all(NNUE.starter, [empty, good]) == read_starts(good)


def test_a_game_from_a_start_learns_only_from_its_own_searches():
    codes = move_codes(Board(GAME))
    pools = [Pool(0, [("Base", ())]), Pool(1, [("Base+P", tuple(codes))])]
    games = NNUE.starter.play(pools, TABLES, 90, ["a", "b"])
    first, second = np.split(games["moves"], games["lengths"][:1])
    assert (first[:4] - RANDOM_MOVE).tolist() == (second[:4] - RANDOM_MOVE).tolist() == codes
    assert first.tolist() != second.tolist()
    assert (games["scores"][:5] == UNSEARCHED).tolist() == [True] * 4 + [False]
    examples = NNUE.other_examples["guided-nnue"](games)
    assert not examples["kept"][:4].any() and not examples["chosen"][:4].any()
    assert examples["chosen"].any()


def test_the_most_overturned_search_of_each_game_is_found():
    def found(scores, moves=(1, 2, 3, 4, 5, 6)):
        arrays = {
            "moves": moves * 2,
            "scores": [0] * 6 + scores,
            "lengths": [6, 6],
            "types": [0, 0],
        }
        return overturned({name: np.array(values) for name, values in arrays.items()})

    assert found([10, -10, 20, 150, -500, 500]) == [("Base", (1, 2))]
    assert found([10, -10, 20, -20, 60, -60]) == []
    assert found([10, -10, 20, -20, -500, -20], (1, 2, 3, 4 + RANDOM_MOVE, 5, 6)) == []
