import json
import math

import numpy as np
import pytest
from kore_games import EAST, NORTH, WEST, board, cell, play
from onnx_nets import linear_net

from entrant.base.errors import InputError
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.kore.catalogue import make_builtin
from entrant.bots.kore.model_file import SHIPPED, game_settings, make_planner, shipped_model
from entrant.engines.core.clock import Deadline
from entrant.engines.kore.boards import new_board
from entrant.engines.kore.planner import FEATURES

FORT = 1, cell(0, 0), 900, 300  # a rival's shipyard that is too strong to take
both = pytest.mark.parametrize("bot", ["default", "gravity"])


def launches(episode):
    """Player 0's, as (step, shipyard, order)."""
    steps = enumerate(json.loads(episode)["steps"])
    found = [(step - 1, *item) for step, entry in steps for item in entry[0]["action"].items()]
    return [each for each in found if each[2].startswith("LAUNCH")]


def holders(state):
    return {yard.cell: yard.owner for yard in state.shipyards()}


@both
def test_it_defends_by_keeping_its_ships_and_spawning(bot):
    attack = 1, cell(10, 4), 0, 60, EAST, ""
    state = board([(0, cell(10, 10), 40, 40), FORT], [attack], (260, 0), sea=100)
    play(state, bot, None, steps=8)
    assert state.shipyards(0)[0].id == "0-1"


@both
def test_it_defends_with_help_from_a_neighbour(bot):
    attack = 1, cell(10, 2), 0, 70, EAST, ""
    state = board([(0, cell(10, 10), 5, 0), (0, cell(13, 12), 90, 0), FORT], [attack], sea=100)
    play(state, bot, None, steps=10)
    assert [yard.id for yard in state.shipyards(0)][:2] == ["0-1", "0-2"]


@both
def test_it_intercepts_a_rich_fleet(bot):
    convoy = 1, cell(7, 5), 900, 13, EAST, ""
    state = board([(0, cell(10, 10), 45, 0), FORT], [convoy], sea=1, step=330)
    play(state, bot, None, steps=20)
    assert (state.fleets(1), state.banks()[0] + sum(f.cargo for f in state.fleets(0)) > 300) == (
        [],
        True,
    )


def test_it_sacrifices_one_fleet_between_two():
    pair = [(1, cell(14, column), 0, 30, NORTH, "") for column in (13, 15)]
    state = board([(0, cell(6, 14), 30, 0), (1, cell(16, 3), 0, 0)], pair)
    play(state, "default", None, steps=12)
    assert state.fleets() == []


@both
def test_it_captures_a_weak_shipyard(bot):
    state = board([(0, cell(10, 10), 120, 50), (1, cell(12, 14), 20, 50)], sea=2)
    game, _ = play(state, bot, None, steps=12)
    assert (game.over, game.points()) == (True, [1, 0])


def test_it_captures_from_two_shipyards_at_once_what_neither_could_alone():
    target = cell(10, 10)
    yards = [(0, cell(10, 4), 80, 0), (0, cell(14, 10), 80, 0), (1, target, 100, 0)]
    state = board(yards)
    _, episode = play(state, "default", None, steps=7)
    assert [each[:2] for each in launches(episode)] == [(0, "0-1"), (2, "0-2")]
    assert holders(state)[target] == 0


def test_no_fleet_is_sent_ahead_of_a_partner_that_cannot_follow():
    ours = [(0, cell(10, 4), 150, 0), (0, cell(10, 7), 0, 0), (0, cell(4, 10), 150, 0)]
    state = board([*ours, (1, cell(10, 10), 200, 0)])
    play(state, "default", None, steps=8)
    assert [ships for _, _, ships in state.forces()] in ([300, 200], [100, 0])


@both
def test_no_fleet_is_sent_to_a_shipyard_that_its_own_side_prevents(bot):
    yards = [(0, 153, 150, 100), (0, 195, 40, 100), FORT]
    state = board(yards, [(1, 174, 500, 50, EAST, "7C")], sea=5)
    state.step([make_builtin(BotConfig(bot)).choose(state, Turn()), {}])
    assert state.project(40)[-1].fleets(0) == []


@both
def test_it_expands_when_it_cannot_spend_its_bank(bot):
    state = board([(0, cell(10, 10), 300, 100), (1, cell(0, 0), 150, 300)], banks=(9000, 0), sea=60)
    play(state, bot, None, steps=12)
    assert any(yard.age < 12 and yard.cell != 0 for yard in state.shipyards(0))


@both
def test_it_cashes_in_at_the_end(bot):
    state = board(
        [(0, cell(10, 10), 60, 200), (1, cell(0, 0), 0, 0)], banks=(1000, 0), sea=80, step=389
    )
    _, episode = play(state, bot, None)
    assert (state.fleets(0), "SPAWN" in episode, state.banks()[0] > 1050) == ([], False, True)


@pytest.mark.parametrize(
    ("bot", "rival"), [("default", "gravity"), ("gravity", "miner"), ("miner", "random")]
)
def test_the_bots_rank_as_their_names_say(bot, rival):
    assert play(new_board(7), bot, rival)[0].points() == [1, 0]


@both
@pytest.mark.parametrize(
    ("players", "rules"),
    [
        (1, {"size": 2}),
        (2, {"size": 4, "spawnCost": 0, "convertCost": 0}),
        (4, {"size": 8, "spawnCost": 0.1, "convertCost": 2, "regenRate": 3}),
        (2, {"size": 64, "startingKore": 10**12, "episodeSteps": 12}),
        (2, {"size": 9, "startingKore": 0, "maxRegenCellKore": 0}),
    ],
)
def test_odd_games_are_played_to_the_end(bot, players, rules):
    game, _ = play(new_board(3, players, {"episodeSteps": 60, **rules}), *[bot] * players)
    assert all(math.isfinite(reward) for reward in game.rewards)


@both
def test_past_its_deadline_it_still_spawns(bot):
    state = board([(0, cell(10, 10), 50, 0), FORT], banks=(100, 0), sea=50)
    assert make_builtin(BotConfig(bot)).choose(state, Turn(Deadline(0.0))) == {"0-1": "SPAWN_1"}


def layers(state, **changes):
    return make_planner(
        state, "gravity", game_settings(shipped_model("gravity"), 2) | changes
    ).layers(state)


def test_gravity_runs_along_lines_and_danger_spreads_from_shipyards():
    state = board([(0, 0, 0, 0)], kore={cell(10, 10): 500})
    pull, _ = layers(state, highway=0, pull=0.6)[0]
    line = [pull[cell(10, 10 + steps)] for steps in range(4)]
    assert line == sorted(line, reverse=True)
    assert pull[cell(12, 12)] < pull[cell(10, 14)] < line[3]
    danger = [each[1][cell(0, 3)] for each in layers(board([(0, 220, 0, 0), FORT]), danger_reach=5)]
    assert danger[:5] == [0, 0, 0, 900, 900]


@both
def test_shipyards_do_not_send_fleets_into_each_other(bot):
    yards = [(0, cell(10, 8), 45, 0), (0, cell(10, 12), 45, 0), FORT]
    state = board(
        yards, [(0, cell(10, 11), 0, 5, WEST, "")], kore={cell(10, 10): 480, cell(9, 10): 480}
    )
    state.step([make_builtin(BotConfig(bot)).choose(state, Turn()), {}])
    sizes = {fleet.id: fleet.ships for fleet in state.fleets()}
    assert len(sizes) == 3
    assert all(f.ships == sizes[f.id] for later in state.project(20) for f in later.fleets())


def test_a_net_picks_among_the_candidates(tmp_path):
    state = board([(0, cell(10, 10), 60, 40), FORT], banks=(500, 0), sea=50)

    def choice(column, sign=1):
        path = linear_net(tmp_path / "n.onnx", sign * np.eye(FEATURES)[column])
        return make_builtin(BotConfig(model=path)).choose(state, Turn()).get("0-1", "")

    assert (choice(0), choice(1), choice(2)[:7], choice(8)[:10]) == (
        "",
        "SPAWN_5",
        "LAUNCH_",
        "LAUNCH_60_",
    )
    assert choice(7) == make_builtin(BotConfig()).choose(state, Turn())["0-1"]


def test_a_model_that_does_not_fit_is_refused(tmp_path):
    for config, cause in [
        (BotConfig(model=linear_net(tmp_path / "a.onnx", [1] * 7)), r"\[N, 20\].*7\]"),
        (BotConfig(model=linear_net(tmp_path / "b.onnx", np.ones((20, 2)))), "expected the output"),
        (BotConfig("gravity", SHIPPED["planner"]), "expected the kind gravity"),
        (BotConfig(model_options={"pull": "0.5"}), "'pull' is not a setting"),
    ]:
        with pytest.raises(InputError, match=cause):
            make_builtin(config)
