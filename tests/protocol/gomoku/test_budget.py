import math
import sys

import pytest
from gomoku_games import Manager

from entrant.bots.interface import BotConfig
from entrant.protocol.gomoku.settings import Settings


def budget(*infos):
    return Manager("INFO max_node 0", *(f"INFO {info}" for info in infos)).session.budget


@pytest.mark.parametrize(
    ("infos", "seconds"),
    [
        ([], 5),
        (["max_depth 3"], math.inf),
        (["timeout_turn 0"], 0),
        (["timeout_turn 2000"], 2),
        (["timeout_turn 2000", "time_left 2147483647"], 2),
        (["timeout_turn 2000", "timeout_match 0", "time_left -500"], 2),
        (["timeout_turn 2000", "timeout_match 9000", "time_left -500"], 0),
    ],
)
def test_a_move_with_no_match_clock_to_share_gets_its_whole_turn(infos, seconds):
    assert budget(*infos).limits(200).seconds == seconds


@pytest.mark.parametrize("reports", [True, False])
def test_a_match_clock_lasts_a_full_board_even_if_every_move_takes_its_most(reports):
    manager = Manager("INFO timeout_turn 5000", "INFO timeout_match 10000")
    left = 10.0
    for empty in range(400, 0, -2):
        if reports:
            manager.say(f"INFO time_left {int(left * 1000)}")
        taken = manager.session.budget.limits(empty).seconds + 0.001
        manager.session.budget.spend(taken)
        left -= taken
    assert left > 0.03
    manager.say("START 15")
    assert 0.5 < manager.session.budget.limits(225).aim < 0.7


@pytest.mark.parametrize("left", [100.0, 180.0])
def test_a_contests_clock_lasts_a_full_board_under_a_judge_that_polls(left):
    manager = Manager("INFO timeout_turn 30000", f"INFO timeout_match {int(left * 1000)}")
    for empty in range(400, 0, -2):
        manager.say(f"INFO time_left {int(left * 1000)}")
        left -= manager.session.budget.limits(empty).seconds + 0.015
    assert left > 0.03


def test_time_left_sent_just_before_start_still_holds():
    manager = Manager("INFO timeout_match 900000", "INFO time_left 1000", "start 15 15")
    assert manager.session.budget.limits(200).seconds < 0.5


def test_the_launch_is_charged_to_the_first_move_only():
    clock = budget("timeout_turn 1000")
    clock.charge_launch(0.25)
    assert clock.limits(200).seconds == 0.75
    clock.spend(0.75)
    assert clock.limits(200).seconds == 1


@pytest.mark.parametrize(
    ("told", "hash_mb"),
    [
        ({}, 32),
        ({"max_memory": 350 << 20, "timeout_turn": 200}, 32),
        ({"max_memory": 350 << 20, "timeout_turn": 30_000}, 256),
        ({"max_memory": 350 << 20, "hash_size": 1 << 20}, 316),
        ({"max_memory": 40 << 20, "timeout_turn": 30_000}, 6),
        ({"max_memory": 1000}, 1),
        ({"max_memory": 0, "hash_size": 0}, 1),
    ],
)
def test_the_hash_table_fits_the_memory(monkeypatch, told, hash_mb):
    monkeypatch.delitem(sys.modules, "onnxruntime", raising=False)
    settings = Settings(BotConfig())
    settings.told = told
    assert settings.bot_config().hash_mb == hash_mb
