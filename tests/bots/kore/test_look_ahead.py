import math

import pytest
from kore_games import board, cell

from entrant.bots.interface import BotConfig, Turn
from entrant.bots.kore.catalogue import make_builtin
from entrant.bots.kore.look_ahead import standing
from entrant.engines.core.clock import Deadline
from entrant.engines.kore.boards import new_board


def thinker(milliseconds):
    return make_builtin(BotConfig(model_options={"think_ms": str(milliseconds)}))


def orders_of(bot, seed, steps, turn=Turn):
    """Play the bot in seat 0 against the plain planner. Return its orders and the last board."""
    state, rival, given = new_board(seed, 2, {"episodeSteps": steps}), thinker(0), []
    while state.steps_left:
        actions = [each.choose(state, turn()) for state.me, each in enumerate((bot, rival))]
        given.append(actions[0])
        state.step(actions)
    return given, state


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_looking_ahead_banks_more_than_the_planner_that_it_expects(seed):
    ours, theirs = orders_of(thinker(20), seed, 90)[1].banks()
    assert ours > theirs


def test_play_repeats_even_when_a_bot_is_used_again():
    bot = thinker(20)
    first = orders_of(bot, 1, 50)[0]
    assert first == orders_of(bot, 1, 50)[0] != orders_of(thinker(0), 1, 50)[0]


def test_with_no_time_left_it_plays_as_the_planner_does():
    def late():
        return Turn(Deadline(0.0))

    assert orders_of(thinker(1000), 1, 50, late)[0] == orders_of(thinker(0), 1, 50, late)[0]


def test_ships_and_shipyards_count_until_the_last_step():
    yards = [(0, cell(5, 5), 50, 0), (1, cell(15, 15), 0, 0)]
    assert standing(board(yards, banks=(0, 250)), 0) == pytest.approx(math.log(1250 / 1000))
    assert standing(board(yards, banks=(0, 250), step=399), 0) == pytest.approx(math.log(250 / 500))
