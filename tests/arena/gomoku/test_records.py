from dataclasses import replace
from itertools import islice
from zlib import crc32

import pytest

from entrant.arena.games import replay_file
from entrant.arena.gomoku.openings import deal, read_book
from entrant.base.errors import InputError
from entrant.engines.gomoku.board import Board
from entrant.protocol.gomoku.records.psq import read_psq, write_psq
from entrant.protocol.gomoku.records.record import BLACK_WINS, DRAW, WHITE_WINS, Record
from entrant.protocol.gomoku.records.sgf import read_sgf, write_sgf

MOVES = "1,1,5\n1,3,5\n2,1,5\n2,3,5\n3,1,5\n3,3,5\n4,1,5\n4,3,5\n5,1,5\n"
PSQ = f"Piskvorky 15x15, 11:11, 0\n{MOVES}one.zip\ntwo.zip\n-1\n1,Standard2\n"
SGF = """(;FF[4]GM[4]RU[1]SZ[15]PB[one.zip]PW[two.zip]RE[B+1]
;B[aa];W[ac];B[ba];W[bc];B[ca];W[cc];B[da];W[dc];B[ea])
"""


def replay(tmp_path, text, encoding="utf-8"):
    (tmp_path / "game").write_bytes(text.encode(encoding))
    replays = replay_file(str(tmp_path / "game"))
    return [
        each._replace(film=replace(each.film(), analyst=None)) for each in replays
    ]  # to compare


@pytest.mark.parametrize("text", [PSQ, SGF])
def test_both_formats_as_people_save_them(tmp_path, text):
    (clean,) = replay(tmp_path, text)
    assert clean.difference is None and clean.facts == {
        "game": "gomoku",
        "rule": "standard",
        "size": "15x15",
        "black": "one.zip",
        "white": "two.zip",
        "moves": 9,
        "result": BLACK_WINS,
        "ending": "five",
        "position": "a1a3b1b3c1c3d1d3e1",
    }
    assert clean.picture.splitlines()[1].startswith(" 1 X X X X X .")
    assert replay(tmp_path, "\n" + text.replace("\n", " \r\n\r\n"), "utf-16") == [clean]
    assert replay(tmp_path, text.lower(), "utf-8-sig") == [clean]
    assert replay(tmp_path, text.upper())[0].facts["position"] == clean.facts["position"]


@pytest.mark.parametrize(
    ("text", "difference"),
    [
        (PSQ.replace("2,3,5", "1,1,5"), "move 4, 0,0 is taken"),
        (PSQ.replace("2,3,5", "16,1,5"), "move 4, 15,0 is off"),
        (PSQ.replace("one.zip", "9,9,5\none.zip"), "move 10, 8,8 comes after the end"),
        (PSQ.replace("1,Standard", "2,Standard"), "given as 'white wins'"),
        (PSQ.replace("1,Standard", "0,Standard"), "given as 'draw'"),
        (SGF.replace("B+1", "W+1"), "given as 'white wins'"),
        (SGF.replace("B[ea]", "B[ee]TE[Black win by five connection]"), "make none"),
    ],
)
def test_a_record_that_breaks_the_rules(tmp_path, text, difference):
    assert difference in replay(tmp_path, text)[0].difference


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Piskvorky big", "line 1: .* no size"),
        (PSQ.replace("15x15", "99x99"), "5 to 32"),
        (PSQ.replace("2,3,5", "2;3;5"), "line 5: expected a move"),
        (PSQ.replace("5,1,5", "5,"), "line 10: '5,' is not a move"),
        (SGF[:-9], "cut short"),
        (SGF.replace("W[ac]", "B[ac]"), "line 2: move 2 is not B's"),
        (SGF.replace("W[ac]", "W[a]"), "not a point"),
        (SGF.replace("RU[1]", "AB[zz]"), "off the board"),
    ],
)
def test_a_damaged_record_names_its_place(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"game: .*{cause}"):
        replay(tmp_path, text)


def test_a_winner_that_an_opening_might_explain_is_a_doubt(tmp_path):
    (game,) = replay(tmp_path, PSQ.replace("1,1,5", "1,1,0"))
    assert game.difference is None and "other winner" in game.facts["doubt"]


def test_sgf_collections_variations_and_an_unnamed_rule(tmp_path):
    six = (
        "(;GM[4];B[aa];W[ac];B[ba];W[bc];B[ca];W[cc];B[ea];W[ee];B[fa];W[gg];B[da](;W[oo])(;W[nn]))"
    )
    games = replay(tmp_path, SGF + six)
    assert [(g.facts["moves"], g.facts["rule"]) for g in games] == [
        (9, "standard"),
        (12, "standard"),
    ]


@pytest.mark.parametrize("result", [BLACK_WINS, WHITE_WINS, DRAW])
@pytest.mark.parametrize("opening", [0, 1])
def test_what_is_written_is_read_back_and_names_stay_names(result, opening):
    times = [0] * opening + [7] * (3 - opening)
    record = Record(1, (32, 9), "caro", [(31, 8), (0, 0), (1, 1)], times, "1,2", "a]\\b)", result)
    psq, (sgf,) = read_psq(write_psq(record)), read_sgf(write_sgf(record))
    for found in psq, sgf:
        assert (found.size, found.rule, found.moves) == (record.size, "caro", record.moves)
        assert (found.white, found.result, found.black.strip('"')) == (record.white, result, "1,2")


def test_openings_in_every_notation(tmp_path):
    path = tmp_path / "book"
    path.write_text(
        '# note\n0,0, 1,-2\n\nH8 i6\n{"moves": "h8i6", "rule": 4}\n{"moves": "t20", "size": "20"}\n'
    )
    assert read_book(path, (15, 15), "renju") == [[(7, 7), (8, 5)]] * 3
    assert read_book(path, (20, 20), "caro") == [[(10, 10), (11, 8)], [(7, 7), (8, 5)], [(19, 19)]]
    for line, cause in ("0,0, 1", "neither"), ("h8h8", "taken"), ("{", "JSON"), ("z1", "off"):
        path.write_text(f"h8\n{line}")
        with pytest.raises(InputError, match=f"line 2: .*{cause}"):
            read_book(path, (15, 15), "renju")


@pytest.mark.parametrize(
    ("rule", "side", "checksum"),
    [("freestyle", 15, 1394984585), ("renju", 15, 862952229), ("caro", 20, 2303283901)],
)
def test_a_seed_gives_the_first_releases_openings_so_that_its_runs_resume(rule, side, checksum):
    openings = islice(deal([], (side, side), rule, seed=0), 60)
    assert crc32(" ".join(openings).encode()) == checksum


def test_openings_repeat_only_after_all_their_mirror_images():
    dealt = list(islice(deal([[(7, 7)], [(0, 1)]], (15, 15), "renju", seed=0), 10))
    assert set(dealt[:2]) == {"h8", "a2"} and len(set(dealt)) == 9
    invented = list(islice(deal([], (9, 6), "caro", seed=0), 4))
    assert len(set(invented)) == 4 and all(Board(m, size=(9, 6)).ply >= 3 for m in invented)
