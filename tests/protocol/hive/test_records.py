import json

import pytest
from hive_games import FOUR_PIECES, midgame

from entrant.base.errors import InputError
from entrant.engines.hive.board import Board
from entrant.protocol.hive.records.pgn import read_pgn, write_pgn
from entrant.protocol.hive.records.reader import read_records
from entrant.protocol.hive.records.record import Record

MOVES = FOUR_PIECES.split(";")[3:]
PGN = '[GameType "Base"]\n[White "W"]\n\n1. wS1\n2. bS1 wS1-\n3. wQ -wS1\n4. bQ bS1-\n'
SGF = r"""(;GM[27]VV[1]SU[hive-plm 2 0]RE[Partie gagnée par second]
P0[id "first"]P1[id "second"]
; P0[0 Start P0]
; P0[1 pick w 2 B1]; P0[2 dropb b1 N 13 .]; P0[3 done]
; P1[4 Move B bP1 O 13 wB1-]TM[5]; P1[5 Done ]
; P0[6 pick w 0 Q]; P0[7 dropb q M 13 -wB1]; P0[8 pickb M 13 q]; P0[9 dropb q N 14 \\wB1]
; P0[10 done]
; P1[11 movedone B bQ P 13 bP1-]
; P0[12 pickb N 14 q]; P0[13 dropb q N 14 \\wB1]; P0[14 move W wB2 M 13 -wB1]; P0[15 done]
; P1[16 move B bQ P 14 bP1/]; P1[17 done]
; P0[18 pickb M 13 b2]; P0[19 dropb b2 N 13 .]; P0[20 done]
)"""


def read(tmp_path, text):
    (tmp_path / "game").write_bytes(text.encode())
    return read_records(tmp_path / "game")


def test_pgn_round_trips_with_any_names():
    board = midgame("Base+MLP", 1, 40)
    tags = {"White": 'a "quoted" \\ name] [x "y"]', "Black": "Zoë {1-0}"}
    record = Record(1, "Base+MLP", board.history, "Draw", None, tags)
    first, second = read_pgn(write_pgn(record) * 2)
    assert first == record
    assert (second.moves, second.line) == (record.moves, 48)


def test_a_name_cannot_add_lines_to_a_pgn():
    (record,) = read_pgn(write_pgn(Record(tags={"White": 'x"]\n1. wS1'})))
    assert record.moves == []


@pytest.mark.parametrize(
    "text",
    [
        PGN,
        "\ufeff\r\n" + PGN.replace("\n", " \r\n\r\n"),
        PGN.replace("GameType", "gametype").replace("2. ", "{a\ncomment 3. }\n2."),
        "1. wS1 2. bS1 wS1- 3. wQ -wS1 4. bQ bS1- *",
        FOUR_PIECES,
        f"# a comment\n\n {FOUR_PIECES}; \n",
        json.dumps({"position": FOUR_PIECES, "score": 1}),
    ],
)
def test_each_form_gives_the_same_game(tmp_path, text):
    (record,) = read(tmp_path, text)
    assert (record.game_type, record.moves) == ("Base", MOVES)


def test_sgf_keeps_only_the_moves_that_were_confirmed(tmp_path):
    (record,) = read(tmp_path, SGF)
    assert record.moves == ["wB1", "bP wB1-", "wQ \\wB1", "bQ bP-", "wB2 -wB1", "bQ bP/", "wB2 wB1"]
    assert (record.game_type, record.state) == ("Base+MLP", "BlackWins")
    assert record.tags == {"White": "first", "Black": "second"}


def test_sgf_keeps_a_verdict_that_names_no_winner(tmp_path):
    (record,) = read(tmp_path, SGF.replace("gagnée par second", "nulle"))
    assert (record.state, record.tags["Termination"]) == (None, "Partie nulle")


def test_sgf_with_a_pass_that_is_only_done(tmp_path):
    passing = "; P1[21 done]; P0[22 move W wA1 L 13 -wQ]; P0[23 done])"
    (record,) = read(tmp_path, SGF.removesuffix(")") + passing)
    assert record.moves[-3:] == ["wB2 wB1", "pass", "wA1 -wQ"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n", "holds no game"),
        ("Base\nhello", "line 2: 'hello' is not a game type"),
        ('{"position": 3}', "line 1: the object has no GameString"),
        (PGN + "5. wA1 -wQ extra", "line 8: expected a tag or a numbered move, found 'extra'"),
        ('[Result "Draw"]\n1. wS1\nWhiteWins', "line 3: the result is WhiteWins here but Draw"),
        ("(see a[1])", "holds no game"),
        ("{ to do }", "holds no game"),
        (SGF[:200], "line 5: the file is cut short"),
        ("Base;WhiteWon;Black[1];wS1", "line 1: 'WhiteWon' is not one of WhiteWins"),
        ('[Result "White Wins"]', "line 1: 'White Wins' is not one of"),
        (PGN.replace("3.", "5."), "line 6: expected move 3, found move 5"),
        (PGN.replace("2.", "{ 2.") + "{end}", "line 5: a comment is not closed"),
        ("(;GM[1]SZ[19])", "Hive is 27"),
        ("(;GM[27]\n; P0[1 dropb wX N 13 .])", "line 2: 'wX' is not a piece"),
    ],
)
def test_errors_name_the_place(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"game: .*{cause}"):
        read(tmp_path, text)


def test_each_boardspace_game_equals_its_pgn(hive_data):
    paths = sorted(hive_data.glob("records/*.sgf"))
    assert paths
    for path in paths:
        (sgf,), (pgn,) = read_records(path), read_records(path.with_suffix(".pgn"))
        games = [Board(";".join([r.game_type, "", "", *r.moves])).normalised() for r in (sgf, pgn)]
        assert str(games[0]) == str(games[1]), path
        assert (sgf.state or games[0].state) == pgn.state, path
        assert (sgf.tags["White"], sgf.tags["Black"]) == (pgn.tags["White"], pgn.tags["Black"])
