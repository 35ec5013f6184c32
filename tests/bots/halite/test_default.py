import json

import pytest
from halite_games import play, position, short_game
from in_process import entrant

from entrant.base.errors import InputError
from entrant.bots.halite.catalogue import make_builtin
from entrant.bots.halite.model_file import (
    STYLE_MODELS,
    game_net,
    game_settings,
    load_model,
    shipped_model,
)
from entrant.bots.halite.settings import SETTINGS
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.model import new_model, pack_tensor
from entrant.engines.halite.planner import Planner
from entrant.engines.halite.start import new_game

NET = shipped_model()["nets"]["4p"]
WILD = pack_tensor([float("nan")] * 16, "float32", [16])


def orders(state):
    return make_builtin(BotConfig()).choose(state, Turn())


def test_the_bots_rank_as_their_names_say():
    state = short_game(4, 32, 200)
    play(state, "random", "default", None, "greedy")
    assert state.ranks() == [4, 1, 3, 2]


def test_it_builds_dropoffs_and_brings_nearly_everything_home():
    state = new_game(4, 1, (40, 40))
    play(state, "default")
    assert state.dropoffs()
    assert sum(ship.cargo for ship in state.ships()) < state.players()[0].score / 100


@pytest.mark.parametrize(
    ("players", "side", "constants"),
    [
        (2, 2, {}),
        (4, 4, {"NEW_ENTITY_ENERGY_COST": 0, "DROPOFF_COST": 0}),
        (1, 1, {}),
        (2, 12, {"MAX_ENERGY": 1, "EXTRACT_RATIO": 1, "MOVE_COST_RATIO": 1}),
        (2, 12, {"INSPIRATION_RADIUS": 200, "INSPIRED_BONUS_MULTIPLIER": 1000}),
        (2, 12, {"MIN_CELL_PRODUCTION": 10**9, "MAX_CELL_PRODUCTION": 10**9}),
        (4, 128, {"INSPIRATION_ENABLED": False}),
    ],
)
def test_odd_games_are_played_legally(players, side, constants):
    state = short_game(players, side, 130, **constants)
    play(state, *["default"] * players)
    assert state.over


def test_an_empty_ship_rams_a_laden_one_that_cannot_move_among_friends():
    ships = [(0, 7, 8, 0), (1, 8, 8, 850), (0, 9, 9, 0), (0, 8, 10, 0), (0, 9, 7, 0)]
    state = position(ships, [(8, 8, 9000)], banks=(0, 0), turn=300)
    state.step([orders(state), ""])
    assert not state.ships(1)


def test_a_laden_ship_steers_clear_of_empty_rivals():
    ships = [(0, 6, 2, 1000), (1, 5, 2, 0), (1, 4, 1, 0), (1, 4, 3, 0)]
    assert orders(position(ships[:1], banks=(0, 0), turn=100, sea=50)) == "m 0 w"
    assert orders(position(ships, banks=(0, 0), turn=100, sea=50)) != "m 0 w"


def test_a_rival_on_our_shipyard_does_not_close_it():
    state = position([(0, 3, 2, 1000), (1, 2, 2, 0)], banks=[0] * 4, sea=200)
    bot = make_builtin(BotConfig())
    while state.ships(0) and state.turn < 30:
        state.step([bot.choose(state, Turn()), "", "", ""])
    assert (state.ships(), state.players()[0].bank > 900) == ([], True)


def test_it_learns_that_a_rival_never_moves():
    state = position([(0, 6, 6, 0), *((1, x, 8, 0) for x in range(4, 10))], sea=1, banks=(0, 0))
    planner = Planner(state, game_settings(shipped_model(), 2, state.size))
    before = planner.habits(1)[0]
    for _ in range(10):
        state.step([planner.plan(state), ""])
    assert planner.habits(1)[0] > before


def test_a_models_cases_override_its_settings_and_the_rest_is_shipped(tmp_path):
    cases = {"4p": {"full": 0.7}, "4p-48": {"full": 0.8}}
    model = new_model("halite", "planner", "a test", settings={"full": 0.6}, cases=cases)
    (tmp_path / "m.json").write_text(json.dumps(model))
    model = load_model(str(tmp_path / "m.json"))
    games = (2, (48, 48)), (4, (32, 32)), (4, (50, 50))
    assert [game_settings(model, *game)["full"] for game in games] == [0.6, 0.7, 0.8]
    assert game_settings(model, 1, (8, 8)).keys() == SETTINGS.keys()


def test_a_model_has_the_shipped_net_unless_it_has_its_own_or_none():
    shipped, silent = game_net(shipped_model(), 4), pack_tensor([0] * 16, "float32", [16])
    assert [game_net({}, players) for players in (1, 2, 3, 4)] == [None, None, shipped, shipped]
    assert game_net({"nets": {"4p": {}}}, 4) is None
    assert list(game_net({"nets": {"4p": NET | {"output": silent}}}, 4)[-16:]) == [0] * 16
    with pytest.raises(InputError, match="a move net has"):
        Planner(position(), game_settings(shipped_model(), 2, (16, 16)), shipped[1:])


@pytest.mark.parametrize(("bystanders", "withholds"), [(0, False), (1, True), (2, False)])
def test_it_counts_third_players_toward_a_rivals_inspiration(bystanders, withholds):
    ships = [(0, 4, 8, 100), (1, 8, 8, 0), *((2, 12 - n, 8 + n, 0) for n in range(bystanders))]
    state = position(ships, [(8, 8, 1000), (4, 8, 300)], banks=[0] * 4, sea=100, turn=100)
    settings = game_settings(load_model(STYLE_MODELS["plain"]), 4, state.size) | {
        "gift": 2,
        "hunt": 0,
    }
    generous = Planner(state, settings | {"gift": 0}).plan(state)
    assert generous in ("", "m 0 e")  # either leaves it within the rival's radius
    assert (Planner(state, settings).plan(state) != generous) == withholds


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"settings": {"ful": 1}}, "'ful'"),
        ({"settings": {"full": 7}}, "full is a number from 0.6 to 1"),
        ({"settings": {"full": True}}, "full is a number"),
        ({"cases": {"3p": {}}}, "'3p'"),
        ({"cases": {"2p": []}}, "must be a JSON object"),
        ({"nets": {"4p-32": {}}}, "'4p-32'"),
        ({"nets": {"4p": None}}, "must be a JSON object"),
        ({"nets": {"4p": NET | {"third": {}}}}, "'third'"),
        ({"nets": {"4p": NET | {"move": NET["ship"]}}}, "the net for 4p: tensor move: expected"),
        ({"nets": {"4p": NET | {"output": WILD}}}, "the net for 4p: it holds NaN"),
    ],
)
def test_a_bad_model_is_refused(tmp_path, fields, cause):
    (tmp_path / "m.json").write_text(json.dumps(new_model("halite", "planner", "", **fields)))
    with pytest.raises(InputError, match=cause):
        load_model(str(tmp_path / "m.json"))


def test_in_a_strict_game_it_comes_home_without_a_warning():
    state = short_game(1, 32, 200, STRICT_ERRORS=True)
    play(state, "default")
    assert sum(ship.cargo for ship in state.ships()) < state.players()[0].score / 20


def test_only_a_halite_model_is_described_with_its_nets(tmp_path):
    def facts(game, nets):
        (tmp_path / "m.json").write_text(json.dumps(new_model(game, "planner", "", nets=nets)))
        return json.loads(entrant("model", "info", tmp_path / "m.json", "--json").stdout)

    assert facts("halite", {"4p": NET})["nets"] == {"4p": True}
    assert "nets" not in facts("kore", 5)
