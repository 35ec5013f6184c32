"""The files of other Gomoku programs: read, refused, used as openings, and written."""

import json
import warnings
from random import Random

import pytest

from entrant.api import read_record, read_records
from entrant.arena.games import replay_file, write_games
from entrant.arena.gomoku.openings import read_book
from entrant.base.errors import InputError
from entrant.base.limits import MAX_FILE_GAMES, MAX_GAME_PLIES, MAX_NESTING
from entrant.base.unread import InputWarning
from entrant.engines.gomoku.board import Board
from entrant.protocol.gomoku.records.writer import WRITTEN

pytestmark = pytest.mark.filterwarnings("error::entrant.base.unread.InputWarning")

GAME = "c2c4d2d4e2e4f2f4g2"  # no symmetry hides a swap of rows and columns
POINTS = [point for point, _ in Board(GAME).stones]
MOVES = "".join(f";{'BW'[i % 2]}[{chr(97 + x)}{chr(97 + y)}]" for i, (x, y) in enumerate(POINTS))
HEADER = "Piskvorky 15x15, 11:11, 0\n"
LIBRARY = b"\xffRenLib\xff\3\4" + b"\xff" * 10
RIF = """<?xml version="1.0"?>
<database><rules><rule id="7" name="Swap" category="2"><info>notes</info></rule></rules>
<games>
<game id="1" rule="7" black="5" white="6" bresult="1" swap="R"><move>{}</move><info>x</info></game>
</games><players><player id="5" name="Engine" surname="Ö"/><player id="6" name="B"/></players>
</database>"""


def timed(points, origin=1, separator=","):
    return "".join(f"{x + origin}{separator}{y + origin}{separator}9\n" for x, y in points)


FILES = {
    "g.psq": HEADER + timed(POINTS) + "-1\n",
    "g.rec": "one.exe\ntwo.exe\n" + timed(POINTS, 0) + "0\n",
    "g.sav": "15\n15\n9\n" + "".join(f"{y} {x}\n" for x, y in POINTS),
    "g.sgf": f"(;GM[1]SZ[15]{MOVES})",
    "g.txt": GAME + "\n",
    "g.rif": RIF.format("c2 c4 d2 d4 e2 e4 f2 f4 g2"),
    "g.pos": bytes([9, 31, 33, 46, 48, 61, 63, 76, 78, 91]),
    "g.lib": LIBRARY + bytes.fromhex("0000 1300 3300 1400 3400 1500 3500 1600 3600 1740"),
}


@pytest.fixture
def save(tmp_path):
    def save(content, name="game"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return str(tmp_path / name)

    return save


@pytest.mark.parametrize("name", FILES)
def test_every_format_is_replayed_drawn_and_dealt(run, save, tmp_path, name):
    path = save(FILES[name], name)
    facts = read_record(path).facts
    side = 20 if name == "g.rec" else 15
    assert (facts["position"], facts["result"]) == (GAME, "black wins")
    assert facts["size"] == f"{side}x{side}"
    status, _, err = run("replay", path, "--verify", "--html", tmp_path / "page.html")
    assert status == 0 and "warning" not in err and (tmp_path / "page.html").stat().st_size
    assert read_book(path, (side, side), "standard", 3) == [POINTS[:3]]
    with pytest.raises(InputError, match="already over; --opening-moves"):
        read_book(path, (side, side), "standard")


@pytest.mark.parametrize("name", [name for name in FILES if isinstance(FILES[name], str)])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_text_as_people_save_it_needs_no_suffix(save, name, encoding):
    untidy = FILES[name].replace("\n", " \r\n\r\n").encode(encoding)
    assert read_record(save(untidy)).facts == read_record(save(FILES[name], name)).facts


def test_opening_moves_alone_are_refused(run):
    status, _, err = run("match", "gomoku", "random", "random", "--opening-moves", 4)
    assert status == 2 and "--openings" in err


@pytest.mark.slow
def test_a_match_starts_from_a_record(run, save, tmp_path):
    flags = "--games", 2, "--openings", save(FILES["g.pos"], "g.pos"), "--opening-moves", 4
    assert run("match", "gomoku", "random", "random", *flags, "--out", tmp_path / "run")[0] == 0
    assert read_record(tmp_path / "run/game-0001.sgf").facts["position"].startswith("c2c4d2d4")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("g", HEADER + "3,3,0\n4.4,10\nA\nB\n-1\n1,Renju\n", "line 3: '4.4,10' is not a move"),
        ("g", HEADER + "3,3,0\n4.4.10\n-1\n", "line 3: '4.4.10' is not a move"),
        ("g", HEADER + "3,3,0\n4,4,10ms\n", "line 3: '4,4,10ms' is not a move"),
        ("g", HEADER + "3,3,0\n4\nA\nB\n-1\n", "line 3: '4' is not a move"),
        ("g", HEADER + "3,3,0\noops\n4,4,0\n", "line 3: 'oops' is not a move"),
        ("g", HEADER + "3,3,0\n4 4 10\n5 5 10\n-1\n", "line 3: '4 4 10' is not a move"),
        ("g", HEADER + "3,3,0\nll,4,10\nA\nB\n-1\n", "line 3: 'll,4,10' is not a move"),
        ("g", "(;GM[4];B[zz];AB[aa])", "the earlier move .zz. is taken or off the board"),
        ("g", "(;GM[4];B[aa];W[aa];B[];W[bb])", "the earlier move .aa. is taken"),
        ("g.rec", "one\n3,3,0\n4,4,0\n", "expected two names"),
        ("g.sav", "15\n15\n2\n7 7\n", "line 3: says 2 moves, but 1 follow"),
        ("g.sav", "15\n15\n1\n7 x\n", "line 4: '7 x' is not a row and a column"),
        ("g.sav", "15\n", "line 2: expected the board's width"),
        ("g.pos", b"\5\x70\x71", "says 5 moves, but 2 follow"),
        ("g.lib", FILES["g.lib"][:-2], "cut short"),
        ("g.lib", FILES["g.lib"] + b"\x11\x40", "goes on after its last line"),
        ("g.lib", LIBRARY + b"\xf0\x40", "byte 20: 240 is not a point"),
        ("g.lib", b"!<arch>\n", "not a record in a known format"),
        ("g", FILES["g.rif"][:-20], "line 5: not valid XML"),
        ("g", '<!DOCTYPE d [<!ENTITY a "b">]><database/>', "may not declare entities"),
        ("g", "h8i9\nh8 i9 ?\n", "line 2: '\\?' is not a point"),
        ("g", "(;GM[4];B[hh]C[good;W[ii])", "C runs on into a move"),
        ("g", "(;GM[4];B[hh]);W[ii])", "a move follows the end of its game"),
    ],
)
def test_damage_is_refused_with_its_place(save, name, content, cause):
    with pytest.raises(InputError, match=cause):
        replay_file(save(content, name))


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (HEADER + "3,3,0\nsaved on Monday\n", "line 3: 'saved on Monday' is passed over"),
        (HEADER + "3,3,0\nA\nB\n-1\n1,Rneju\n", "line 6: the league 'Rneju'"),
        ("Round one\n" + HEADER + "3,3,0\n", "line 1: 'Round one' is passed over"),
        ("(;GM[4];B[cc];WW[dd])", "unknown property 'WW'"),
        ("(;GM[4];B[cc]\n;W dd])", "line 2: text outside a property"),
        ("(;GM[4]RU[Rneju];B[cc])", "unknown rule 'Rneju'"),
        ("(;GM[4]RE[Black resigned];B[cc])", "unknown result"),
        ("(;GM[4];B[cc];W[];B[tt])", "closing passes"),
        ("(;GM[4]SZ[15]SZ[19];B[cc])", "SZ is given twice"),
        (RIF.format("c3").replace("bresult", "bresutl"), "'bresutl' .* did you mean 'bresult'"),
        (RIF.format("c3</move>d4<move>"), "line 4: the text 'd4' is passed over"),
        (RIF.format("c3").replace('rule="7"', 'rule="8"'), "the rule '8' is not listed"),
        ('{"moves": "c3", "rules": 4}', "did you mean 'rule'"),
        ("-5,-5", "offsets from the centre"),
    ],
)
def test_what_is_not_understood_is_named(save, content, warning):
    with pytest.warns(InputWarning, match=warning):
        assert read_record(save(content)).facts["position"] == "c3"


def test_a_psq_from_a_spreadsheet_has_its_moves_read(run, save):
    status, _, err = run("replay", save(HEADER + "3;3;0\n3;3;5\n"), "--verify")
    assert status == 1 and "move 2, 2,2 is taken" in err
    text = HEADER + timed(POINTS, separator=";") + "A;;\nB;;\n-1;;\n1;Renju;\n"
    facts = read_record(save(text)).facts
    assert (facts["position"], facts["white"], facts["rule"]) == (GAME, "B", "renju")


@pytest.mark.parametrize("name", ["1.2.3", "a,1", "2;b"])
def test_any_name_may_stand_above_the_judges_result(save, name):
    text = HEADER + timed(POINTS) + f"{name}\nB\n-1\n1,Renju\n"
    assert read_record(save(text)).facts["black"] == name


def test_a_renju_servers_game(save):
    text = "(;GM[5]FF[4]SZ[15]KM[5.5]SW[NO]5A[gg][ii]RE[B+Draw];B[hh];W[hg]TE[1])"
    facts = read_record(save(text)).facts
    assert (facts["result"], facts["ending"], facts["position"]) == ("draw", None, "h8h7")


@pytest.mark.parametrize("passing", ["W[]", "W[tt]"])
def test_play_goes_on_after_a_pass(save, passing):
    with pytest.warns(InputWarning, match="a player passes"):
        game = read_record(save(f"(;GM[4]{MOVES.replace('W[dd]', passing)})"))
    assert game.difference is None and game.facts["result"] == "black wins"
    assert (game.facts["set_up_stones"], game.facts["moves"]) == (3, 5)


@pytest.mark.parametrize("separator", [",\t", "\xa0, ", "\t"])
def test_any_blank_may_stand_in_a_psq_move(save, separator):
    assert read_record(save(HEADER + timed(POINTS, 1, separator))).facts["position"] == GAME


def test_the_second_player_may_have_begun(save):
    text = HEADER.replace(", 0", ", 1") + timed(POINTS) + "A\nB\n0\n"
    assert read_record(save(text)).facts["black"] == "B"


def test_a_continuous_game_is_read_to_its_end(run, save, tmp_path):
    # White completes its own five; Black's next stone touches the dead one, and scores nothing.
    path = save(HEADER + timed([*POINTS, (6, 3), (7, 1), (0, 0)]) + "-1\n")
    status, out, err = run("replay", path, "--verify", "--json", "-o", tmp_path / "g.sgf")
    (game,) = json.loads(out)["games"]
    assert status == 0 and "continuous game" in err
    assert (game["position"], game["fives"]) == (GAME + "g4h2a1", {"black": 1, "white": 1})
    with pytest.warns(InputWarning, match="continuous"):
        (copy,) = replay_file(str(tmp_path / "g.sgf"))
    assert copy.facts == {key: game[key] for key in copy.facts} and "#" in copy.picture
    assert [at for at, _ in copy.film().scene["fives"]] == [9, 10]


@pytest.mark.parametrize("head", ["GM[1]SZ[15]KM[6.5]", "GM[5]", "FF[4]", "GM[1]SZ[19]", "SZ[9]"])
def test_renju_editors_numbers_are_gomoku(save, head):
    assert read_record(save(f"(;{head}{MOVES})")).facts["result"] == "black wins"


def test_an_unfinished_game_on_a_go_board(save):
    assert read_record(save("(;GM[1]SZ[19];B[jj];W[kk];B[jh])")).facts["moves"] == 3


@pytest.mark.parametrize(
    "game",
    [
        "GM[1]SZ[19];B[pd];W[dp];B[qp];W[dd]",
        "FF[4];B[pd];W[dp]",
        "GM[1]AB[qq][rq]AW[qr]",
        "GM[1]SZ[11]RE[W+3.5];B[ff];W[cc]",
        "GM[1]SZ[9];B[ee];W[ce]",
        "GM[1]SZ[19]KM[7.5];B[jj];W[jh]",
        "GM[1]SZ[19]HA[2]AB[pd][dp];W[dd]",
        "GM[1]SZ[15];B[ba];W[aa];B[ab];W[hh];B[aa]",
    ],
)
def test_go_is_told_apart(save, game):
    with pytest.raises(InputError, match="a game of Go"):
        replay_file(save(f"(;{game})"))


def test_sgf_names_in_their_own_character_set(save):
    text = "(;GM[4]CA[Shift_JIS]PW[白]PB[能];B[hh](;W[ii])(;W[aa]))"
    facts = read_record(save(text.encode("cp932"))).facts
    assert (facts["black"], facts["white"], facts["position"]) == ("能", "白", "h8i9")


def test_names_are_written_as_they_are(run, save, tmp_path):
    assert run("replay", save("(;GM[4]PB[山田\u3000能];B[hh])"), "-o", tmp_path / "g.sgf")[0] == 0
    assert read_record(tmp_path / "g.sgf").facts["black"] == "山田\u3000能"


@pytest.mark.parametrize("encoding", ["GB2312", "Shift_JIS", "UTF-16"])
def test_a_database_is_decoded_as_it_declares(save, encoding):
    text = "\n" + FILES["g.rif"].replace("?>", f' encoding="{encoding}"?>').replace("Ö", "山田")
    assert read_record(save(text.encode(encoding))).facts["black"] == "Engine 山田"


def test_a_database_may_pass_the_usual_limit_on_a_file(save, monkeypatch):
    monkeypatch.setattr("entrant.base.files.MAX_FILE_BYTES", 100)
    assert read_book(save(FILES["g.rif"]), (15, 15), "standard", 2) == [POINTS[:2]]


def test_a_book_of_games_leaves_out_those_that_give_no_opening(save):
    games = "".join(f"<game><move>{m}</move></game>\n" for m in ("c2 c4 --", "", "h8 h8", "h8 --"))
    with pytest.warns(InputWarning, match="line 2: the game has no move; games left out: 3 of 4"):
        assert read_book(save(f"<database>{games}</database>"), (15, 15), "renju", 2) == [
            POINTS[:2]
        ]


def test_a_rec_file_opens_a_game_on_any_board_that_holds_it(save):
    assert read_book(save(FILES["g.rec"]), (15, 15), "renju", 3) == [POINTS[:3]]


def test_offsets_are_offsets_on_every_line(save):
    with pytest.warns(InputWarning, match="offsets"):
        games = read_records(save("0,0\n0,0, 1,1\n"))
    assert [game.facts["position"] for game in games] == ["h8", "h8i9"]


def test_set_up_stones(run, save, tmp_path):
    path = save("(;GM[4]AW[cc:gc]AB[aa];AE[gc];W[bc])")
    (game,) = replay_file(path)
    assert (game.facts["result"], game.facts["set_up_stones"]) == ("white wins", 5)
    assert game.facts["moves"] == 1 and game.film().scene["first"] == 1
    assert run("replay", path, "-o", tmp_path / "g.sgf", "--html", tmp_path / "g.html")[0] == 0
    assert read_record(tmp_path / "g.sgf").picture == game.picture
    assert "only .sgf" in run("replay", path, "-o", tmp_path / "g.psq")[2]
    with pytest.raises(InputError, match="in turn"):
        read_book(path, (15, 15), "renju")
    even = save("(;GM[4]AB[aa][ba]AW[ca];W[da])")
    assert read_book(even, (15, 15), "renju") == [[(0, 0), (2, 0), (1, 0), (3, 0)]]


def test_each_line_of_a_library_is_a_game(save):
    nodes = [
        b"\x78\x08a comment\0",
        b"\x68\x81\0\1AB\0\0",  # with a label, and a sibling to come
        b"\x58\xc0",
        b"\x59\x60old\xff",
        b"\x11\xc3\0\1A\0",  # a label on a point that is not played
        b"\x69\x80",
        b"\x12\x43\0\1B\0",
        b"\x13\x43\0\1C\0",
    ]
    for header in LIBRARY, b"":
        games = read_records(save(header + b"".join(nodes), "g.lib"))
        assert [game.facts["position"] for game in games] == ["h8h7h6", "h8h7i6", "h8i7"]


def test_a_database_gives_names_and_survives_one_bad_game(save):
    facts = read_record(save(FILES["g.rif"])).facts
    assert (facts["black"], facts["white"], facts["rule"]) == ("Engine Ö", "B", "standard")
    assert "move 2, '--' is not a point" in read_record(save(RIF.format("h8 -- i9"))).difference


@pytest.mark.parametrize(
    "text",
    [
        "1. c2 c4 2. d2",
        "1. c2 c4\n2. d2",
        "1.c2\n2.c4\n3.d2",
        "C2, C4, D2",
        "c2,c4,d2\n,,\n",
        "c2\xa0c4\td2",
        "c2\nc4\nd2\n",
        "2,1 2,3 3,1",
        "# note\nc2c4d2",
    ],
)
def test_move_lists_as_people_type_them(save, text):
    assert [game.facts["position"] for game in read_records(save(text))] == ["c2c4d2"]


def test_a_large_collection_is_played_game_by_game(save):
    path = save("h8i9\n" * 1500 + "a1b2c3\n")
    assert read_record(path, 1501).facts["moves"] == 3 and len(replay_file(path)[1000:]) == 501


def test_a_pos_file_that_starts_as_gzip_does(save):
    path = save(bytes([31, 139, *range(0, 210, 7)]), "g.pos")
    assert read_record(path).facts["moves"] == 31


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("g.psq", lambda: HEADER + "8,8,0\n" * (MAX_GAME_PLIES + 1)),
        ("g.sav", lambda: "15\n15\n1\n" + "7 7\n" * (MAX_GAME_PLIES + 1)),
        ("g.sgf", lambda: "(;GM[4]" + ";B[hh];W[hh]" * (MAX_GAME_PLIES // 2 + 1) + ")"),
        ("g.sgf", lambda: "(;GM[4]" + f"C[{'x' * 999}]" * 101 + ")"),
        ("g.txt", lambda: "h8\n" * (MAX_FILE_GAMES + 1)),
        ("g.txt", lambda: "h8\n" * (MAX_GAME_PLIES + 1)),
        ("g.sgf", lambda: "(;GM[4]AB" + "[aa:oo]" * 100 + ")"),
        ("g.txt", lambda: "h8" * 50_001),
        ("g.rif", lambda: "<database><info>" + "x" * 1_000_000),
        ("g.rif", lambda: "<database>" + "<a>" * MAX_NESTING),
        ("g.rif", lambda: "<database>" + "<game/>" * (MAX_FILE_GAMES + 1)),
        ("g.lib", lambda: LIBRARY + b"\x78\0" * (MAX_NESTING + 1)),
    ],
)
def test_limits(save, name, make):
    with pytest.raises(InputError, match="the limit of"):
        replay_file(save(make(), name))


@pytest.mark.parametrize(
    ("suffix", "lost"),
    [
        (".sgf", "the variations, DT"),
        (".psq", "the comments, the variations, DT"),
        (".sav", "the rule, the names, the result, the times, the comments, the variations, DT"),
        (".rec", "the board's size, the rule, the result, the comments, the variations, DT"),
    ],
)
def test_what_a_format_cannot_hold_gets_a_warning(run, save, tmp_path, suffix, lost):
    path = save("(;GM[4]RU[4]DT[2020]PB[a]PW[b]RE[W+R];B[hh]C[20ms bold](;W[ii])(;W[aa]))")
    status, out, err = run("replay", path, "-o", tmp_path / f"new/g{suffix}")
    assert (status, out) == (0, "") and f"leaves out {lost}\n" in err


def test_what_cannot_be_written_writes_nothing(run, save, tmp_path):
    path = save("(;GM[4]SZ[20];B[tt])(;GM[4];B[aa])", "in.sgf")
    for name, cause in ("g.pos", "do not fit 15x15"), ("g.pgn", ".psq"), ("in.sgf", "another name"):
        status, _, err = run("replay", path, "-o", tmp_path / name)
        assert status == 2 and cause in err
    assert [each.name for each in tmp_path.iterdir()] == ["in.sgf"]
    assert "only the first of 2 games" in run("replay", path, "-o", tmp_path / "g.psq")[2]


@pytest.mark.parametrize("suffix", WRITTEN)
def test_random_games_survive_every_format(save, tmp_path, suffix):
    random, out = Random(suffix), tmp_path / f"out{suffix}"
    for _ in range(8):
        boards = [Board() for _ in range(1 if WRITTEN[suffix].one_game else 3)]
        for board in boards:
            for _ in range(random.randint(2, 150)):
                if not board.over:
                    board.play(random.choice(board.legal_moves()))
        with warnings.catch_warnings(action="ignore"):
            write_games(out, replay_file(save("\n".join(map(str, boards)))))
        copies = read_records(out)
        assert [(c.moves, c.difference) for c in copies] == [(b.history, None) for b in boards]


@pytest.mark.slow
@pytest.mark.parametrize("name", FILES)
def test_random_damage_is_read_or_refused_in_one_line(save, name):
    random, whole = Random(name), FILES[name]
    whole = whole.encode() if isinstance(whole, str) else whole
    for _ in range(60):
        at = random.randrange(len(whole))
        patch = random.choice([random.randbytes(1), b"", whole[random.randrange(len(whole)) :][:5]])
        path = save(whole[:at] + patch + whole[at + random.randint(0, 3) :], name)
        with warnings.catch_warnings(action="ignore"):
            try:
                assert all(game.facts["game"] == "gomoku" for game in replay_file(path))
            except InputError as error:
                assert str(error).startswith(path) and str(error).isprintable()
