import math
import re
from hashlib import sha256
from pathlib import Path
from random import Random

import pytest
from kore_games import EAST, NORTH, SOUTH, WEST, board, cell

from entrant.base.errors import IllegalMoveError, InputError
from entrant.engines.kore import state as state_module
from entrant.engines.kore.boards import new_board
from entrant.engines.kore.game import Game
from entrant.engines.kore.state import State

HOME, MIDDLE = cell(5, 5), cell(10, 10)


def after(state, actions=None, turns=1):
    state.step([actions or {}, *[{}] * (len(state.banks()) - 1)])
    return state.project(turns - 1)[-1] if turns > 1 else state


def arriving(owner, heading, ships, cargo=0, plan=""):
    """A fleet that will be in the middle after one step."""
    return owner, MIDDLE - (-21, 1, 21, -1)[heading], cargo, ships, heading, plan


@pytest.mark.parametrize(
    ("action", "garrison", "fleet"),
    [
        ("SPAWN_3", 33, None),
        ("SPAWN_4", 30, None),  # over the limit of its age
        ("SPAWN_2.9", 32, None),
        ("SPAWNX_ +1", 31, None),
        ("spawn_1", 30, None),
        ("LAUNCH_28.0_E", 2, (28, EAST, "")),
        ("LAUNCH_31_E", 30, None),
        ("LAUNCH_2_N12S", 28, (2, NORTH, "1")),
        ("LAUNCH_21_w10s3c", 9, (21, WEST, "10S3C")),
        (f"LAUNCH_{'9' * 40}_N", 30, None),
        (0, 30, None),
    ],
)
def test_orders_are_read_as_kaggle_reads_them(action, garrison, fleet):
    state = after(board([(0, HOME, 30, 7)], banks=(100, 0)), {"0-1": action, "9-9": "SPAWN_x"})
    assert state.shipyards()[0].ships == garrison
    assert [each[4:] for each in state.fleets()] == ([fleet] if fleet else [])


@pytest.mark.parametrize(
    "action",
    [
        *["SPAWN", "SPAWN_x", "SPAWN_-1", "SPAWN_1_2", "LAUNCH_5", "LAUNCH_5_", "LAUNCH_0_N"],
        "LAUNCH_5_3N",
        "LAUNCH_5_C",
        "LAUNCH_5_NX",
        "LAUNCH_5_N\x00",
        "LAUNCH_5_N�",
        5,
        {"a": 1},
    ],
)
def test_an_order_that_aborts_an_official_episode_is_refused_and_changes_nothing(action):
    state = board([(0, HOME, 30, 7)])
    before = state.observation()
    for attempt in lambda: state.check({"0-1": action}), lambda: after(state, {"0-1": action}):
        with pytest.raises(IllegalMoveError, match="is not SPAWN_"):
            attempt()
    assert state.observation() == before


@pytest.mark.parametrize(
    ("plan", "heading", "left"),
    [
        ("CCN", NORTH, ""),
        ("10E", SOUTH, "9E"),
        ("001W", SOUTH, "W"),
        ("C0E", SOUTH, "E"),
        ("0E", EAST, ""),
        ("1" + "0" * 30, SOUTH, "9" * 30),
    ],
)
def test_a_plan_is_read_one_step_at_a_time(plan, heading, left):
    (fleet,) = after(board(fleets=[(0, MIDDLE, 0, 10, SOUTH, plan)])).fleets()
    assert (fleet.heading, fleet.plan, fleet.cell) == (
        heading,
        left,
        MIDDLE + (-21, 1, 21)[heading],
    )


def test_a_fleet_converts_on_the_turn_after_it_arrives():
    state = after(board([(0, HOME, 60, 0)], kore={cell(1, 5): 100}), {"0-1": "LAUNCH_57_N3C"}, 5)
    assert state.shipyards()[1][:5] == ("105-1", 0, cell(1, 5), 7, 0)
    assert (state.kore()[cell(1, 5)], state.banks()[0] > 20) == (0, True)


def test_the_largest_of_three_allies_leads():
    fleets = [arriving(0, EAST, 60, 1), arriving(0, WEST, 60, 2), arriving(0, SOUTH, 100, 4, "5N")]
    assert after(board(fleets=fleets)).fleets() == [("1-3", 0, MIDDLE, 7, 220, SOUTH, "4N")]


def test_the_larger_fleet_takes_the_cargo_and_a_tie_spills_it():
    state = after(board(fleets=[arriving(0, EAST, 10, 30), arriving(1, WEST, 11, 5)]))
    assert [fleet[1:5] for fleet in state.fleets()] == [(1, MIDDLE, 35, 1)]
    state = after(board(fleets=[arriving(0, EAST, 10, 30), arriving(1, WEST, 10, 20)]))
    assert (state.fleets(), state.kore()[MIDDLE]) == ([], 51)


def test_a_tie_on_a_shipyard_pays_its_owner():
    fleets = [arriving(0, EAST, 10, 100), arriving(1, WEST, 10, 100)]
    state = after(board([(0, MIDDLE, 4, 0)], fleets))
    assert (state.banks(), state.shipyards()[0].ships, state.fleets()) == ([200, 0], 4, [])


@pytest.mark.parametrize(
    ("ships", "yard", "banks"), [(9, ("0-1", 0, 0, 51), [7, 0]), (10, ("101-1", 1, 1, 1), [0, 7])]
)
def test_a_capture_takes_strictly_more_ships(ships, yard, banks):
    state = after(board([(0, MIDDLE, 9, 50)], [arriving(1, EAST, ships, 7)]))
    assert ([(y.id, y.owner, y.ships, y.age) for y in state.shipyards()], state.banks()) == (
        [yard],
        banks,
    )


def test_one_fleet_hits_each_neighbour_with_its_full_size():
    beside = [(1, MIDDLE + 21 + side, 40, 8, NORTH, "") for side in (-1, 1)]
    state = after(board(fleets=[arriving(0, SOUTH, 17), *beside], regenRate=0))
    assert [fleet[1:5] for fleet in state.fleets()] == [(0, MIDDLE, 40, 1)]
    assert state.kore()[MIDDLE - 1 : MIDDLE + 2] == [20, 0, 20]


def test_mining_and_regrowth_round_as_python_does():
    random = Random(1)
    for rate in 0.02, 0.5, 0.0625:
        amounts = [round(random.uniform(0, 10 ** random.randint(0, 14)), 3) for _ in range(4095)]
        fleets, rules = [(0, 0, 0, 21, EAST, "")], {"size": 64, "maxRegenCellKore": 10**14}
        state = after(board((), fleets, kore=dict(enumerate(amounts, 1)), regenRate=rate, **rules))
        assert state.kore()[2:] == [round(amount * (1 + rate), 3) for amount in amounts[1:]]
        assert state.fleets()[0].cargo == round(amounts[0] * (math.log(21) / 20), 3)


def test_the_survivor_keeps_the_reward_of_the_step_before():
    game = Game(board([(0, MIDDLE, 0, 0)], [arriving(1, EAST, 5, 70)], banks=(900, 10)))
    game.step([{}, {}])
    assert (game.over, game.rewards, game.points()) == (True, [-300, 10], [0, 1])


def test_a_failed_player_is_removed_after_the_turn_and_the_rest_play_on():
    game = Game(new_board(1, 4, {"episodeSteps": 3}))
    game.step([{"0-1": "SPAWN_1"}, {"0-2": "SPAWN_1"}, {}, {}], {1: "TIMEOUT"})
    assert (game.state.observation()["players"][1], game.over) == ([0, {}, {}], False)
    game.step([{}] * 4)
    assert (game.rewards, game.over) == ([490, None, 500, 500], True)
    assert game.points() == pytest.approx([1 / 3, 0, 5 / 6, 5 / 6])


def test_made_up_ids_are_kept():
    state = State(
        {"kore": [0] * 9, "players": [[10, {"home": [4, 0, 0], "01-1": [0, 0, 0]}, {}]]},
        {"size": 3},
    )
    after(state, {"01-1": "SPAWN_1"})
    assert state.observation()["players"] == [[0, {"home": [4, 0, 1], "01-1": [0, 1, 1]}, {}]]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: board(size=65), "size must be"),
        (lambda: board([(0, 441, 0, 0)]), "a cell is"),
        (lambda: board([(0, 1, 0, 0), (1, 1, 0, 0)]), "two shipyards"),
        (lambda: board(fleets=[(0, 1, 0, 0, 0, "")]), "a fleet's size"),
        (lambda: board(fleets=[(0, 1, 0, 1, 4, "")]), "a heading"),
        (lambda: board(fleets=[(0, 1, 0, 1, 0, "X")]), "not a flight plan"),
        (lambda: board(sea=float("nan")), "a cell's kore"),
        (lambda: State({"kore": [0], "players": []}), "441 items"),
        (lambda: new_board(1, 3), "1, 2 or 4"),
        (lambda: new_board(1, 4, {"size": 3}), "no room"),
    ],
)
def test_an_impossible_board_is_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


def test_no_module_needs_a_cpp_runtime():
    modules = list(Path(state_module.__file__).parent.glob("*.so"))
    assert not [path for path in modules if re.search(rb"GLIBCXX|libstdc\+\+", path.read_bytes())]


@pytest.mark.parametrize(
    ("seed", "players", "size", "digest"),
    [(1, 2, 21, "1dcf8d50e365"), (2**32 - 1, 4, 12, "bd0defe74e24"), (0, 1, 5, "8896289c4867")],
)
def test_a_seed_keeps_its_board(seed, players, size, digest):
    kore = [int(amount) for amount in new_board(seed, players, {"size": size}).kore()]
    assert sha256(str(kore).encode()).hexdigest().startswith(digest)
