"""Records as boardspace.net and hivegame.com write them, and as entrant writes them back."""

import json
import pickle
import sys
import warnings
from random import Random

import pytest
from altering import damaged
from hive_games import midgame

from entrant.arena.games import replay_file
from entrant.arena.hive.openings import read_positions
from entrant.arena.hive.replay import REPLAY
from entrant.base.errors import IllegalMoveError, InputError
from entrant.base.limits import MAX_GAME_PLIES
from entrant.base.unread import InputWarning
from entrant.bots.interface import BotConfig
from entrant.cli.main import main
from entrant.engines.hive.board import GAME_TYPES, Board
from entrant.protocol.hive.records.pgn import write_pgn
from entrant.protocol.hive.records.reader import read_records
from entrant.protocol.hive.records.record import MAX_ITEMS, Record
from entrant.protocol.hive.records.sgf_writer import write_sgf
from entrant.protocol.hive.server import UhpServer
from entrant.protocol.hive.table import HiveTable
from entrant.protocol.host.handler import Request

pytestmark = pytest.mark.filterwarnings("error::entrant.base.unread.InputWarning")

HEAD = '(;GM[27]SU[hive-l]P0[id "north"]P1[id "south"];P0[0 Start P0]\n'
OPENING = ["wG1 N 13 .", "bL1 M 12 /wG1", "wQ O 14 wG1/", "bQ L 12 -bL"]
MOVES = ["wG1", "bL /wG1", "wQ wG1/", "bQ -bL"]
QUEENS_FIRST = ["Q N 13 .", "Q N 12 wQ\\\\", "A1 N 14 \\\\wQ", "B1 O 12 bQ-"]
PGN = '[GameType "Base+L"]\n\n1. wG1\n2. bL /wG1\n3. wQ wG1/\n4. bQ -bL\n'
STRICT_ENGINE = """
import sys
print("id strict\\nok", flush=True)
for line in sys.stdin:
    print("err no\\nok" if "Q" in line else "ok", flush=True)
"""


def sgf(drops, head=HEAD):
    lines = (f";P{n % 2}[1 dropb {drop}];P{n % 2}[2 done]\n" for n, drop in enumerate(drops))
    return head + "".join(lines) + ")"


@pytest.fixture
def saved(tmp_path):
    def save(text, name="game"):
        (tmp_path / name).write_bytes(text.encode())
        return str(tmp_path / name)

    return save


def verified(path):
    (replay,) = replay_file(path)
    assert replay.difference is None
    return replay


def random_board(seed, plies):
    random = Random(seed)
    board = Board(random.choice(GAME_TYPES), queen_first=True)
    while board.ply < plies and not board.over:
        board.play(random.choice(board.legal_moves()))
    return board


@pytest.fixture(scope="module")
def with_pass():
    """A game in which a pass is followed by a move."""
    boards = (random_board(seed, 60) for seed in range(751, 10_000))
    board = next(each for each in boards if "pass" in each.history[:-1])
    board.undo(board.ply - board.history.index("pass") - 1)
    board.play(board.legal_moves()[0])
    return Record(1, board.game_type, board.history, queen_first=True)


def test_only_the_option_lets_a_side_open_with_its_queen():
    board = Board("Base", queen_first=True)
    assert set(board.legal_moves()) == {*Board("Base").legal_moves(), "wQ"}
    board.play("wQ")
    for twin in board.copy(), board.normalised(), pickle.loads(pickle.dumps(board)):
        assert len(twin.legal_moves("bQ")) == 6
    with pytest.raises(IllegalMoveError, match="first turn"):
        Board("Base;;;wA1").play("bQ wA1-")


def test_the_engine_and_the_server_have_that_option():
    server = UhpServer(BotConfig(hash_mb=1), print)

    def ask(line):
        return server.handle(Request(line), print)[0]

    assert ask("newgame Base;;;wQ").startswith("err")
    assert ask("options set QueenFirst True") == "QueenFirst;bool;True;False"
    assert ask("newgame Base;;;wQ") == "Base;InProgress;Black[1];wQ"
    assert ask(f"play {ask('bestmove depth 4')}").startswith("Base;InProgress;White[2]")
    state = HiveTable("Base;;;wQ", True, queen_first=True).observe()
    assert len(HiveTable("Base", True).read_position(state).legal_moves("bQ")) == 6


@pytest.mark.parametrize("text", [sgf(QUEENS_FIRST), "1. wQ 2. bQ wQ\\ 3. wA1 \\wQ 4. bB1 bQ-"])
def test_a_record_may_open_with_a_queen(saved, text):
    replay = verified(saved(text))
    assert replay.state.history == ["wQ", "bQ wQ\\", "wA1 \\wQ", "bB1 bQ-"]
    assert len(list(replay.film().analyst[0]())) == 5
    assert read_positions(saved(text))[0].ply == 4


@pytest.mark.slow
def test_a_match_starts_from_an_opening_with_a_queen_first(saved, tmp_path, capsys):
    book, out = saved(sgf(QUEENS_FIRST[:1])), tmp_path / "run"
    flags = ["--games", "2", "--max-moves", "8", "--openings", book, "--out", str(out), "--json"]
    assert main(["match", "hive", "a=random", "b=random", "-j", "1", *flags]) == 0
    assert [each["forfeits"] for each in json.loads(capsys.readouterr().out)["players"]] == [0, 0]
    history = verified(str(out / "game-0001.pgn")).state.history
    assert (history[0], len(history)) == ("wQ", 8)


@pytest.mark.slow
def test_a_match_stops_if_an_engine_refuses_such_an_opening(saved, tmp_path, capsys):
    engine = saved(STRICT_ENGINE, "strict.py")
    flags = ["--games", "2", "--openings", saved(sgf(QUEENS_FIRST)), "--out", str(tmp_path / "run")]
    assert main(["match", "hive", "random", f"strict={sys.executable} {engine}", *flags]) == 2
    assert "strict cannot play a game that opens with a queen" in capsys.readouterr().err


@pytest.mark.parametrize("seed", range(8))
def test_the_column_and_row_give_the_cell_where_the_target_is_a_dot(saved, seed):
    board = random_board(seed, 70)
    text = write_sgf(Record(1, board.game_type, board.history, queen_first=True))
    lines = [f"{x.rpartition(' ')[0]} .]" if "Move" in x else x for x in text.splitlines()]
    assert verified(saved("\n".join(lines))).state.stacks() == board.stacks()


def test_the_sites_board_wraps_around(saved):
    assert verified(saved(sgf(["wG1 Z 26 .", "bG1 A 1 ."]))).state.history == ["wG1", "bG1 wG1/"]


def test_a_forced_pass_that_is_not_logged_is_put_in(saved, with_pass):
    lines = write_sgf(with_pass).splitlines()
    at = next(number for number, line in enumerate(lines) if "Pass" in line)
    path = saved("\n".join(lines[:at] + lines[at + 2 :]))
    assert verified(path).state.history == with_pass.moves


def test_a_second_move_is_no_pass_when_the_other_side_could_move(saved):
    (replay,) = replay_file(saved(sgf(OPENING[:3]).replace(")", ";P0[3 move W wA1 O 13 wG1-])")))
    assert "move 4, 'wA1 wG1-': it is Black's turn" in replay.difference


@pytest.mark.parametrize(
    "text",
    [
        PGN.replace("bL", "bL1").replace("wQ w", "wQ1 w"),
        PGN.replace("1. wG1", "1. wG1 .{first}"),
        "Base+L;;;wG1;bL1 /wG1;wQ wG1/;bQ -bL1",
        sgf(OPENING, HEAD.replace("GM[27]SU[hive-l]", "FF[4]SU[hive-l]GM[27]")),
        sgf(OPENING, HEAD + ";P-1[Pop P0\\[0 Start P0\\]]"),
        sgf(OPENING).replace("dropb bQ", "dropb bQ L 11 .];P-1[vcr:@-1 scroll 9];P1[dropb bQ"),
        sgf(OPENING).replace("[1 ", "[").replace("P0[0", "P-1[0"),
        sgf(OPENING[:3])[:-1] + "(;P1[pmovedone B bQ L 12 -bL])(;P1[movedone B bQ L 11 /bL]))",
    ],
)
def test_other_spellings_give_the_same_game(saved, text):
    assert verified(saved(text)).state.history == MOVES
    assert read_positions(saved(text))[0].ply == 4


@pytest.mark.parametrize(
    ("word", "result"),
    [("Adjudicated", "not given"), ("Unkown", "not given"), ("½-½", "Draw"), ("0-1", "BlackWins")],
)
def test_the_result_words_of_hivegame(saved, word, result):
    facts = verified(saved(f'[Result "{word}"]\n{PGN}\n{word}\n')).facts
    assert (facts["moves"], facts["result"]) == (4, result)


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ('[Result "0-1"]\n' + PGN.replace("wQ wG1/", "wQ bL-"), "BlackWins"),
        (sgf(["wG1 N 13 .", "bA1 N 13 ."], HEAD + "RE[Game won by south]"), "BlackWins"),
        (sgf(OPENING, HEAD.replace("south", "game") + "RE[The game is a draw]"), "Draw"),
        (sgf(OPENING, HEAD.replace("south", "north 2") + "RE[Game won by north 2]"), "BlackWins"),
        (sgf(OPENING, HEAD + "RE[southの勝ち]"), "BlackWins"),
        (sgf(OPENING).replace(")", ";P0[resign];P0[resign];P0[done])"), "not given"),
        (sgf(OPENING, HEAD + ";P0[resign]"), "not given"),
        (sgf(OPENING).replace(")", ";P1[acceptdraw];P1[declinedraw];P1[done])"), "not given"),
        (sgf(OPENING).replace(")", ";P1[declinedraw];P1[acceptdraw];P1[done])"), "Draw"),
    ],
)
def test_the_summary_has_the_records_own_result(saved, text, result):
    assert replay_file(saved(text))[0].facts["result"] == result


def test_games_without_moves_stay_apart(saved):
    records = read_records(saved('[White "a"]\n\n[White "b"]\n' + PGN))
    assert [(each.tags["White"], len(each.moves)) for each in records] == [("a", 0), ("b", 4)]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (sgf(OPENING, HEAD + "RES[x]"), "property 'RES' is passed over; did you mean 'RE'"),
        (sgf(OPENING, HEAD + "P0[1 resing]"), "action 'resing' .* did you mean 'resign'"),
        (sgf(OPENING, HEAD + "RE[W+R]RE[B+R]"), "line 2: RE is given twice"),
        (f'{{"game": "Base", "game": "Base+L;;;{";".join(MOVES)}"}}', "'game' is given twice"),
        ("From: a friend\n\n" + sgf(OPENING), "line 1: text that is no property"),
        (sgf(OPENING, HEAD + "well played"), "line 2: text that is no property"),
        (sgf(OPENING).replace("L 12", "L 11"), "line 5: 'L 11' is not the cell -bL"),
        ('[Reslut "1-0"]\n' + PGN, "'Reslut' has no effect; did you mean 'Result'"),
        ('[White "a"]\n[White "b"]\n' + PGN, "'White' is given twice"),
    ],
)
def test_what_is_passed_over_is_named(saved, text, warning):
    with pytest.warns(InputWarning, match=f"game: .*{warning}"):
        assert read_records(saved(text))[0].moves == MOVES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lambda: sgf(OPENING).replace("dropb bQ", "dorpb bQ"), "line 5: 'dorpb' is not an action"),
        (lambda: sgf(OPENING[:1]) + "P1[dropb bQ O 13 .])", "line 3: a move stands outside"),
        (lambda: "My game\n\n" + PGN, "line 1: expected a tag or a numbered move, found 'My'"),
        (lambda: PGN.replace('"', ""), "line 1: expected a tag"),
        (lambda: "Bass;InProgress;Black[1];wA1", "line 1: 'Bass' is not a game type"),
        (lambda: "(;GM[27]SU[hive-ultimate])", "'hive-ultimate' is not Hive with"),
        (lambda: PGN + "{}" * (MAX_ITEMS + 1), "limit of 1,000,000 comments"),
        (lambda: "Base\n" * (MAX_ITEMS + 1), "limit of 1,000,000 lines"),
        (lambda: "Base;;" + ";pass" * (MAX_GAME_PLIES + 1), "limit of 20,000 moves"),
        (lambda: "".join(f"{n}. wQ " for n in range(1, 20_002)), "limit of 20,000 moves"),
        (lambda: HEAD + "P0[passdone]" * 20_001 + ")", "limit of 20,000 moves"),
    ],
)
def test_refusals_name_their_cause(saved, text, cause):
    with pytest.raises(InputError, match=f"game: .*{cause}"):
        read_records(saved(text()))


@pytest.mark.slow
def test_a_move_may_have_very_many_comments(saved):
    (record,) = read_records(saved(PGN + "{so}\n" * 100_000))
    assert record.comments == {4: " ".join(["so"] * 100_000)}
    assert read_records(saved(write_sgf(record)))[0].comments == record.comments
    with pytest.raises(
        InputError, match=r"line 149995: .* limit of 150,000 items, such as comments"
    ):
        read_records(saved(PGN + "{so}\n" * 200_000))
    with pytest.raises(InputError, match="limit of 150,000 items"):
        read_records(saved(HEAD + "C[so]" * 150_000 + ")"))


@pytest.mark.parametrize("seed", range(12))
def test_games_pass_through_every_format(saved, tmp_path, seed):
    random, records = Random(seed), []
    for _ in range(2):
        board = random_board(random.random(), random.randrange(1, 90))
        names = [
            f"<{''.join(random.choices('ab ]()é黑;' + chr(92) + chr(34), k=6))}>" for _ in "wb"
        ]
        tags = {"White": names[0], "Black": names[1], "Event": "a [b]"}
        state = board.state if board.over else random.choice(["WhiteWins", "BlackWins", "Draw"])
        comments = {random.randrange(board.ply + 1): "12ms eval -3 (why] not"}
        records.append(Record(1, board.game_type, board.history, state, None, tags, comments))
    paths = [saved("".join(map(write_pgn, records)))]
    for name in "a.sgf", "b.pgn":
        paths.append(str(tmp_path / name))
        assert main(["replay", paths[-2], "--verify", "-o", paths[-1]]) == 0
        for old, new in zip(records, read_records(paths[-1]), strict=True):
            assert (new.game_type, new.moves, new.state) == (old.game_type, old.moves, old.state)
            assert (new.tags, new.comments) == (old.tags, old.comments)
    assert main(["replay", paths[-1], "-o", str(tmp_path / "c.txt")]) == 0
    again = replay_file(str(tmp_path / "c.txt"))
    assert [(x.state.history, x.difference) for x in again] == [(x.moves, None) for x in records]


@pytest.mark.parametrize(
    "text", [PGN, sgf(OPENING), "Base+L;;White[3];" + ";".join(MOVES)], ids=["pgn", "sgf", "txt"]
)
def test_a_damaged_record_is_refused_or_can_be_written_again(saved, text):
    warnings.simplefilter("ignore", InputWarning)
    random, ends = Random(1), set()
    for _ in range(300):
        try:
            replays = REPLAY.replay_file(saved(damaged(text, random)))
            copy = REPLAY.writers[random.choice(list(REPLAY.writers))](replays, "copy")
        except InputError as error:
            assert "\n" not in str(error)
            ends.add("refused")
            continue
        again = REPLAY.replay_file(saved(copy))
        assert [x.state.hash for x in again] == [x.state.normalised().hash for x in replays]
        ends.add("read")
    assert ends == {"read", "refused"}


def test_a_resignation_is_kept_or_named_as_lost(saved, tmp_path, capsys):
    path = saved(sgf(OPENING).replace(")", ";P0[5 resign];P0[6 done])"))
    assert main(["replay", path, "-o", str(tmp_path / "out.sgf")]) == 0
    facts = verified(str(tmp_path / "out.sgf")).facts
    assert (facts["result"], facts["ending"], facts["moves"]) == ("BlackWins", "resignation", 4)
    assert "warning" not in capsys.readouterr().err
    assert main(["replay", path, "-o", str(tmp_path / "out.txt")]) == 0
    assert "BlackWins is left out" in capsys.readouterr().err
    assert (tmp_path / "out.txt").read_text() == ";".join(
        ["Base+L;InProgress;White[3]", *MOVES]
    ) + "\n"


@pytest.mark.parametrize(
    ("name", "lost"),
    [
        ("a.sgf", "the tag 'Annotator'"),
        ("a.txt", "the tag 'White', the tag 'Annotator', the comments"),
    ],
)
def test_a_writer_names_what_it_leaves_out(saved, tmp_path, capsys, name, lost):
    path = saved(f'[White "a"]\n[Black ""]\n[Annotator "c"]\n{PGN}{{good}}')
    assert main(["replay", path, "-o", str(tmp_path / name)]) == 0
    assert f"{name}: leaves out {lost}\n" in capsys.readouterr().err


def test_a_game_with_no_result_gains_none(saved, tmp_path):
    board = midgame("Base", 1, 10)
    assert (
        main(["replay", saved(f"Base;;;{';'.join(board.history)}"), "-o", f"{tmp_path}/a.sgf"]) == 0
    )
    assert verified(f"{tmp_path}/a.sgf").facts["result"] == "not given"


def test_an_illegal_game_is_not_written(saved, tmp_path, capsys):
    path = saved(PGN.replace("wQ wG1/", "wQ bL-"))
    assert main(["replay", path, "-o", str(tmp_path / "out.sgf")]) == 2
    assert "move 3" in capsys.readouterr().err
    assert not (tmp_path / "out.sgf").exists()
