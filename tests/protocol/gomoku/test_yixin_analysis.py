"""Multi-PV, Defend, Balance and blocks, as dhbloo's Yixin-Board asks for them."""

import re

import pytest
from gomoku_games import MIDGAME, Manager, board_command, search_bot, xy

from entrant.bots.interface import Progress, Turn
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import split_points
from entrant.protocol.gomoku.messages import Display, lettered

OPEN_THREE = "h8i9h9g9h10"  # white must stop it
WINNING_THREE = f"{OPEN_THREE}o1"  # black wins at h7 or h11


def fork(*lines, **config):
    return Manager("info show_detail 3", "yxshowinfo", "START 15", *lines, **config)


def analyse(manager, moves, command):
    """Return the reply, and the labels of the last depth, by their points."""
    *info, reply = manager.say("start 15", board_command(moves, "yxboard"), command)[1:]
    labels, fields = {}, {}
    for line in info:
        _, key, value = line.split(None, 2)
        if (key, value) == ("PV", "0"):
            labels = {}
        if (key, value) == ("PV", "DONE"):
            labels[fields["BESTLINE"].split()[0]], fields = fields, {}
        else:
            fields[key] = value
    assert not manager.warnings
    return reply, labels


def path(moves, command="yxblockpath"):
    return "\n".join([command, *map(xy, split_points(moves)), "done"])


def marked(manager, kind):
    return {m.split()[-1] for m in manager.messages if m.startswith(f"REALTIME {kind} ")}


def test_multi_pv_labels_the_points_and_letters_the_log():
    manager = fork("info max_node 20000")
    move, labels = analyse(manager, MIDGAME, "yxnbest 3")
    assert [(each["PV"], each["NUMPV"]) for each in labels.values()] == [(n, "3") for n in "012"]
    rates = [float(each["WINRATE"]) for each in labels.values()]
    assert rates == sorted(rates, reverse=True) and 0 < rates[2] <= rates[0] < 1
    row, column = map(int, move.split(","))
    best = [m for m in manager.messages if m.startswith("(1) ")][-1]
    assert next(iter(labels)) == move and f" pv {chr(65 + column)}{15 - row} " in best


def test_multi_pv_searches_a_forced_move_for_its_score():
    move, labels = analyse(fork("info max_node 20000"), "h8a1i8c1j8g8k8", "yxnbest 3")
    assert move == xy("l8") and int(labels[move]["DEPTH"]) > 3


def test_letters_count_rows_from_the_bottom_of_any_board():
    assert lettered(Board(size=(10, 20)), ["0,0", "9,19", "2,8"]) == ["A10", "T1", "I8"]


def test_a_search_marks_the_moves_that_it_tries():
    manager = fork("info max_node 5000")
    analyse(manager, MIDGAME, "yxnbest 1")
    assert len(marked(manager, "DONE")) > 5 and marked(manager, "DONE") <= marked(manager, "POS")


def test_the_original_gets_no_info_line_and_counts_nodes_in_thousands():
    manager = Manager("info show_detail 1", "yxshowinfo", "START 15 15", "INFO max_node 5")
    assert len(manager.say(board_command(MIDGAME))) == 1
    assert 4000 < int(re.findall(r"nodes (\d+)", " ".join(manager.messages))[-1]) < 6000


def test_fewer_lines_than_were_asked_for_are_counted_as_they_are():
    manager, sent = fork(), []
    display = Display(Board(), manager.session.settings, sent.append, 5)
    for depth in 1, 2:
        for rank in 0, 1:
            display.show(Progress(depth, 0, [f"{rank},0"], 1, rank))
    assert [line for line in sent if "NUMPV" in line] == ["INFO NUMPV 2"] * 4


def test_defend_tells_the_moves_that_hold_from_those_that_lose():
    manager = fork("info max_node 20000")
    move, labels = analyse(manager, OPEN_THREE, "yxsearchdefend")
    holding = {point for point, each in labels.items() if not each["EVAL"].startswith("-M")}
    assert move in holding == {xy("h7"), xy("h11")} and len(labels) > 30
    assert marked(manager, "LOSE") == set(labels) - holding
    assert manager.messages[-1] == f"{len(labels) - 2} of {len(labels)} moves are proven to lose"


@pytest.mark.parametrize(
    ("command", "count", "target"),
    [("yxbalanceone 0", 1, 0), ("yxbalanceone -200", 1, -200), ("yxbalancetwo -200", 2, -200)],
)
def test_balance_comes_near_its_target(command, count, target):
    moves, _ = analyse(fork("info max_node 300000", hash_mb=16), "h8h9", command)
    board = Board(f"h8h9 {moves}")
    score = search_bot().analyse(board, Turn(nodes=10_000)).score * (-1) ** count
    assert board.ply == 2 + count
    assert abs(score - target) < 150


def test_two_moves_can_even_a_game_that_is_too_good_for_black_with_a_near_stone():
    moves, _ = analyse(fork("info max_node 200000", hash_mb=8), "h8", "yxbalancetwo 0")
    assert abs(search_bot().analyse(Board(f"h8 {moves}"), Turn(nodes=40_000)).score) < 150


@pytest.mark.parametrize("bot", ["default", "mcts", "random"])
def test_every_question_gets_a_legal_move_with_no_time_at_all(bot):
    manager = fork("info timeout_turn 0", bot=bot)
    for command in "yxnbest 4", "yxsearchdefend", "yxbalanceone 0", "yxbalancetwo 0":
        for moves in "", WINNING_THREE:
            reply = manager.say("start 15", board_command(moves, "yxboard"), command)[-1]
            assert Board(f"{moves} {reply}").ply > Board(moves).ply


def test_a_full_board_does_not_leave_the_gui_waiting():
    stones = [f"{n // 5},{n % 5},{1 + (n // 2 + n // 5) % 2}" for n in range(25)]
    manager = fork("start 5", "yxboard", *stones, "done")
    for command in "yxnbest 2", "yxsearchdefend", "yxbalancetwo 0":
        assert manager.say(command) == ["ERROR the board is full", "-1,-1"]


def test_blocks_hold_for_every_question():
    manager = fork("yxblock", xy("h7"), "done", f"yxforbid add {xy('h11').replace(',', ' ')} 1")
    for command in "yxnbest 1", "yxnbest 3", "yxsearchdefend", "yxbalanceone 0":
        move, labels = analyse(manager, OPEN_THREE, command)
        assert not {move, *labels} & {xy("h7"), xy("h11")}
    assert analyse(manager, WINNING_THREE, "yxnbest 1")[0] == xy("h11")  # black may play there
    manager.say(f"yxforbid del {xy('h11').replace(',', ' ')} 1")
    assert analyse(manager, OPEN_THREE, "yxnbest 1")[0] == xy("h11")


def test_a_blocked_path_holds_only_in_its_position():
    manager = fork(path(f"{OPEN_THREE}h7"))
    assert analyse(manager, OPEN_THREE, "yxnbest 1")[0] == xy("h11")
    assert analyse(manager, "h10g9h9i9h8", "yxnbest 1")[0] == xy("h11")
    assert xy("h7") in analyse(manager, "h8i9h9g8h10", "yxnbest 2")[1]
    manager.say(path(f"{OPEN_THREE}h7", "yxblockpathundo"))
    assert xy("h7") in analyse(manager, OPEN_THREE, "yxnbest 2")[1]


def test_a_longer_path_changes_the_search_and_leaves_nothing_in_the_hash():
    """If white may not block the four that h11 makes, that wins at once."""
    position, manager = "h8h7h9a15h10a1", fork("info max_node 10000")
    manager.say(path(f"{position}h11h12"))
    move, labels = analyse(manager, position, "yxnbest 1")
    assert (move, labels[move]["EVAL"]) == (xy("h11"), "+M3")
    assert Board(f"{position} {labels[move]['BESTLINE']}").winner == 0
    manager.say("yxblockpathreset")
    assert all(
        each["EVAL"] != "+M3" for each in analyse(manager, position, "yxnbest 3")[1].values()
    )


def test_blockpath_except_leaves_one_reply():
    manager = fork("info max_node 10000", "yxblock")
    manager.say(*(m for m in Board(MIDGAME).legal_moves() if m != "8,7"), "done")
    for point in {f"{a},{b}" for a in range(22) for b in range(22)} - {"0,14"}:
        assert manager.say(path(f"{MIDGAME} 8,7 {point}")) == []
    assert analyse(manager, MIDGAME, "yxnbest 2")[1]["8,7"]["BESTLINE"].startswith("8,7 0,14 ")


def test_a_draw_is_accepted_unless_the_engine_stands_better():
    manager = fork(board_command(WINNING_THREE, "yxboard"))
    assert manager.say("yxdraw") == [] and manager.messages == ["entrant declines the draw"]
    move = manager.say(board_command("h8a1h9a15i8"))[-1]
    for lines in [], [board_command("h8a1h9a15i8", "yxboard")], [f"play {move}"]:
        manager.say(*lines, "yxdraw")
        assert manager.messages == ["entrant accepts the draw"]
    manager.say("yxresign")
    result = manager.server.game_result()
    assert (result.seat, result.outcome) == (1, "win")
