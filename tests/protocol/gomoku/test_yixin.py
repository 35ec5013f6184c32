import re

from gomoku_games import FORBIDDEN_DEFENCE, MIDGAME, Manager, board_command, xy

from entrant.engines.gomoku.board import Board


def yxboard(moves):
    return board_command(moves, "yxboard").lower()


def test_rule_2_is_renju_only_for_yixin_board():
    for greeting, rule in [
        ("start 15", "freestyle"),
        ("start 15 15", "renju"),
        ("yxshowinfo\nstart 15", "renju"),
    ]:
        settings = Manager("INFO rule 2", greeting).session.settings
        assert (settings.rule, settings.continuous) == (rule, rule != "renju")


def test_the_launch_and_a_board_whose_points_are_row_first():
    manager = Manager()
    assert manager.say("info show_detail 1", "yxshowinfo") == []
    assert manager.messages == ["INFO MAX_THREAD_NUM 256", "INFO MAX_HASH_SIZE 24"]
    assert manager.say("start 20 10", "play 9,19", "yxstop", "yxhashclear") == ["OK", "9,19"]


def test_forbidden_points_are_shown_when_black_is_to_move():
    manager = Manager("start 15 15", "info rule 2")
    assert manager.say(yxboard("f7a1g7a3h5a5h6a7"), "yxshowforbid") == ["FORBID 0706."]
    assert manager.say(yxboard("f7a1g7a3h5a5h6"), "yxshowforbid") == ["FORBID ."]
    assert manager.say("play 0,6", "yxshowforbid")[1] == "FORBID 0706."
    assert manager.say("info rule 0", "yxshowforbid") == ["FORBID ."]


def test_turn_after_yxboard_is_a_move_of_the_side_that_was_to_move():
    manager = Manager("start 15 15", yxboard("a1a3b1b3c1c3"))
    assert manager.say("turn 3,0") == [xy("e1")] and "+M1" not in manager.messages[-1]


def test_live_output_and_depth_limit():
    manager = Manager("start 15 15", "info show_detail 1", "info max_node -1", "info max_depth 4")
    (move,) = manager.say(board_command(MIDGAME))
    assert [m.split()[1] for m in manager.messages if m.startswith("depth")] == list("1234")
    best, value, line = manager.messages[-3:]
    assert best == f"REALTIME BEST {move}" and line.startswith(f"REALTIME PV {move}")
    assert re.fullmatch(r"REALTIME VAL -?\d+", value)


def best_moves(manager, moves, count):
    manager.say("info max_node -1", "info max_depth 3", yxboard(moves), f"yxnbest {count}")
    return [m.split(" pv ")[1].split()[0] for m in manager.messages if " depth 3 " in m]


def test_nbest_with_blocks_and_without_mirror_images():
    manager = Manager("start 15 15")
    first = best_moves(manager, MIDGAME, 3)
    manager.say("yxblock", *first[:2], "done", "yxblockundo", first[0], "done")
    second = best_moves(manager, MIDGAME, 3)
    assert len(set(first)) == 3 and first[0] in second and first[1] not in second
    manager.say("yxblockreset", "info nbestsym 1")
    offers = [sorted(abs(int(n) - 7) for n in m.split(",")) for m in best_moves(manager, "h8", 99)]
    assert sorted(offers) == [
        [0, 1],
        [0, 2],
        [0, 3],
        [0, 4],
        [1, 1],
        [1, 2],
        [2, 2],
        [3, 3],
        [4, 4],
    ]


def test_the_swap2_steps():
    manager = Manager("start 15 15", "info timeout_turn 200")
    manager.say("yxswap2step1")
    offer = [re.fullmatch(r"SWAP2 MOVE(\d) (\d+) (\d+)", message) for message in manager.messages]
    assert [found[1] for found in offer] == list("123")
    assert Board(" ".join(f"{found[2]},{found[3]}" for found in offer)).ply == 3
    manager.say("info timeout_turn 100000", "info max_node 2")
    for moves, step, answer in [
        ("h8a1i9", 2, "SWAP1 YES"),
        ("a1h8o15", 2, "SWAP1 NO"),
        ("h8a1i9o15h9", 3, "SWAP2 YES"),
        ("a1h8o15i9a15", 3, "SWAP2 NO"),
    ]:
        assert manager.say(yxboard(moves), f"yxswap2step{step}") == []
        assert manager.messages == [f"SWAP2 {answer}"]


def test_threads_and_hash_follow_the_settings():
    manager = Manager("start 15 15", "info rule 2", "info max_node 2")
    (move,) = manager.say(
        "info thread_num 2", "info hash_size 2048", board_command(FORBIDDEN_DEFENCE)
    )
    assert move != xy("g7") and manager.session.thinker._config[4:6] == (2, 2)


def test_pondering_outlasts_questions_but_not_a_stop_or_a_new_position():
    for line, ponders in ("yxshowforbid", True), ("yxstop", False), (yxboard("a1"), False):
        manager = Manager("start 15 15", "info max_node 2", "info pondering 1", "turn 7,7", line)
        pondered = []
        manager.session.thinker.player.ponder = pondered.append
        manager.server.idle()
        assert [board.to_move for board in pondered] == [0] * ponders
