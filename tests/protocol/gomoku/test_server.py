import pytest
from gomoku_games import FORBIDDEN_DEFENCE, Manager, board_command, xy
from hypothesis import given, settings
from hypothesis import strategies as st

from entrant.engines.gomoku.board import Board
from entrant.protocol.host.handler import Request

# Black to move, with five to be made at e1 and six at d8.
SIX_OR_FIVE = "a1a3b1c3c1e3d1g3 a8a5b8c5c8e5e8g5f8i5"


def test_a_game_by_begin_turn_takeback_play_and_restart():
    manager = Manager()
    assert manager.say("about")[0].startswith('name="entrant", version="')
    assert manager.say("start 20", "begin") == ["OK", "10,10"]
    (reply,) = manager.say("Turn 9 , 9")
    assert manager.say(f"TAKEBACK {reply}", "PLAY 0,0") == ["OK", "0,0"]
    assert manager.session.game.stones == {(10, 10): 1, (9, 9): 2, (0, 0): 1}
    assert manager.say("RESTART", "BOARD", "DONE") == ["OK", "10,10"]


@pytest.mark.parametrize("rule", range(16))
def test_every_rule_on_every_size(rule):
    manager = Manager(f"INFO rule {rule}", "INFO max_node 50")
    for side in range(5, 33):
        started, move = manager.say(f"RECTSTART {side},{37 - side}", f"TURN {side - 1},{36 - side}")
        assert started == "OK" and move in Board(size=(side, 37 - side)).legal_moves()
    assert not manager.warnings


@pytest.mark.parametrize(
    ("code", "name", "six_wins"),
    [
        (0, "freestyle", 1),
        (1, "standard", 0),
        (4, "renju", 0),
        (8, "caro-overlines", 1),
        (9, "caro", 0),
    ],
)
def test_the_rule_decides_the_move_and_is_named(code, name, six_wins):
    manager = Manager("START 15", f"INFO rule {code}")
    assert manager.say(board_command(SIX_OR_FIVE)) == [xy("e1")]
    assert "eval +M1" in manager.messages[-1] and f"rule {name} " in manager.messages[-1]
    (move,) = manager.say(board_command(SIX_OR_FIVE.split()[1]))
    assert (move == xy("d8")) == bool(six_wins)


def test_colours_follow_from_the_counts_not_the_order():
    stones = board_command(FORBIDDEN_DEFENCE).split("\n")[1:-1]
    manager = Manager("START 15", "INFO rule 4", "INFO show_detail 2")
    (move,) = manager.say("BOARD", *sorted(stones, key=lambda s: s[-1], reverse=True), "DONE")
    assert move in Board(FORBIDDEN_DEFENCE, rule="renju").legal_moves()
    assert manager.say("BOARD", *stones, "14,14,2", "DONE") == [xy("g7")]  # as white, it may block


def test_in_the_continuous_game_a_five_dies_and_play_goes_on():
    manager = Manager("START 15", "INFO rule 2")
    assert manager.say(board_command("a1a3b1b3c1c3d1d3")) == [xy("e1")]
    (move,) = manager.say("TURN 4,2")
    owners = manager.session.game.stones
    assert sorted(owners.values()) == [1] + [3] * 10 and "M1" not in manager.messages[-1]
    dead = ["0,0,3", "1,0,3", "2,0,3", "3,0,3", "4,0,3"]
    (move,) = manager.say("BOARD", *dead, "5,0,1", "6,0,1", "7,0,1", "8,0,1", "DONE")
    assert move == "9,0"


def test_qpiskvork_marks_every_move_of_a_continuous_game_dead():
    moves = [f"{xy(point)},3" for point in ("a1", "a3", "b1", "b3", "c1", "c3", "d1", "o15")]
    assert Manager("START 15", "INFO rule 2").say("BOARD", *moves, "DONE") == [xy("e1")]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("START 4", "5 to 32"),
        ("START 33", "5 to 32"),
        ("START", "takes a size"),
        ("RECTSTART 15", "width,height"),
        ("TURN 7,7", "taken"),
        ("TURN 15,0", "off the 15x15"),
        ("TURN x", "not a point"),
        ("PLAY 7,7", "taken"),
        ("TAKEBACK 0,0", "no stone"),
        ("BOARD\n1,1,1\n1,1,2\nDONE", "taken"),
        ("BOARD\n1,1,4\nDONE", "1, 2 or 3"),
        ("BOARD\n1,1\nDONE", "1, 2 or 3"),
        ("BOARD\n" + "1,1,1\n" * 5000 + "DONE", "more than 4096 lines"),
        ("BOARD\n1,1,1\nyxblockreset", "no DONE"),
        ("SWAP2BOARD\n1,1\nDONE", "0, 3 or 5"),
        ("yxnbest 0", "number of moves"),
        ("yxswap2step2", "needs 3 stones"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_command_gets_one_error_and_changes_nothing(lines, cause):
    manager = Manager("START 15", "BEGIN")
    (reply,) = manager.say(lines)
    assert reply.startswith("ERROR ") and cause in reply
    assert (manager.session.game.size, manager.session.game.stones) == ((15, 15), {(7, 7): 1})


def test_commands_without_a_game_a_full_board_and_unknown_words():
    manager = Manager()
    assert all("START first" in reply for reply in manager.say("BEGIN", "RESTART", "BOARD\nDONE"))
    assert manager.say("hello there", "", "DONE") == [
        "UNKNOWN command 'hello'",
        "UNKNOWN command 'DONE'",
    ]
    full = [f"{x},{y},3" for x in range(5) for y in range(5)]
    assert manager.say("START 5", "BOARD", *full, "DONE") == ["OK", "ERROR the board is full"]
    assert manager.server.handle(Request("", too_long=True), print)[0].startswith("ERROR a line")


def test_info_is_silent_and_a_bad_value_is_reported_at_the_next_move():
    manager = Manager("START 15")
    quiet = ["INFO", "INFO folder C:\\a b", "INFO evaluate 1,2", "INFO rule 99", "INFO max_depth x"]
    assert manager.say(*quiet) == manager.messages == []
    assert manager.say("BEGIN") == ["7,7"]
    assert "rule '99'" in manager.messages[0] and "max_depth 'x'" in manager.messages[1]


@pytest.mark.parametrize("bot", ["default", "random"])
def test_swap2(bot):
    manager = Manager("START 15", "INFO timeout_turn 300", bot=bot)
    (offer,) = manager.say("SWAP2BOARD", "DONE")
    assert Board(offer).ply == 3
    manager.say("INFO timeout_turn 100000")
    assert manager.say("SWAP2BOARD", "7,7", "0,0", "8,8", "DONE") == ["SWAP"]
    for stones in ("0,0 7,7 14,14", "0,0 7,7 14,14 8,8 0,14"):
        (move,) = manager.say("SWAP2BOARD", *stones.split(), "DONE")
        assert move in Board(stones).legal_moves()


WORDS = [
    *("START", "RECTSTART", "RESTART", "BEGIN", "TURN", "BOARD", "DONE", "TAKEBACK", "PLAY"),
    *("INFO rule", "INFO time_left", "INFO timeout_match", "INFO max_memory", "INFO max_depth"),
    *("INFO time_increment", "INFO nbestsym", "INFO show_detail", "SWAP2BOARD", "ABOUT", "", ""),
    *(
        "yxboard",
        "yxblock",
        "yxblockundo",
        "yxnbest",
        "yxshowforbid",
        "yxswap2step3",
        "yxblockpath",
    ),
]
NUMBERS = st.lists(st.integers(-1, 7) | st.integers(), max_size=3).map(
    lambda n: ",".join(map(str, n))
)
LINES = st.tuples(st.sampled_from(WORDS), NUMBERS | st.text(max_size=8)).map(" ".join)


@settings(max_examples=150)
@given(st.lists(LINES, max_size=30))
def test_no_input_crashes_or_hangs_it(lines):
    manager = Manager("START 6", "INFO timeout_turn 20", "INFO max_node 100")
    for reply in manager.say(*lines) + manager.messages:
        assert reply.isprintable()
    assert manager.say("START 15", "yxblockreset", "BEGIN")[-2:] == ["OK", "7,7"]
    assert not manager.warnings
