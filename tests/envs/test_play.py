"""Whatever a mask allows is legal, and a batched game equals the plain one step for step."""

import time
from random import Random

import numpy as np
import pytest

from entrant.api import Turn, make_bot
from entrant.base.errors import IllegalMoveError, InputError
from entrant.bots.gomoku.arrays import encode
from entrant.bots.hive.arrays import planes
from entrant.bots.interface import BotConfig
from entrant.bots.kore.sparring import MinerBot
from entrant.bots.nero.battle import Battle
from entrant.bots.nero.catalogue import make_team
from entrant.engines.gomoku.board import RULES
from entrant.engines.gomoku.board import Board as GomokuBoard
from entrant.engines.gomoku.planes import PLANES, STONE_PLANES, Planes
from entrant.engines.halite.start import new_game
from entrant.engines.hive.board import Board as HiveBoard
from entrant.engines.kore.boards import new_board
from entrant.engines.kore.game import Game
from entrant.engines.kore.state import longest_plan
from entrant.engines.nero.brains import Brain
from entrant.engines.nero.world import World
from entrant.envs.single_agent import SingleEnv, VectorEnv


def self_play(game, seats, seed, states=None, **options):
    """Yield what is seen, the masks and each seat's orders; then, at the end, the rewards."""
    env = VectorEnv(game, seats, self_play=True, **options)
    env.action_space.seed(seed)
    seen, info = env.reset(seed=seed, options={"states": states})
    compiled, ended = env.games.environments[0], [False]
    while not ended[0]:
        actions = env.action_space.sample(info["action_mask"])
        orders = [
            compiled.orders(seat, actions[seat : seat + 1]) if info["acting"][seat] else None
            for seat in range(seats)
        ]
        yield env, seen, info["action_mask"], orders
        seen, rewards, ended, _, info = env.step(actions)
        assert not info["illegal"].any() and (ended[0] or not rewards.any())
    yield env, seen, rewards.tolist(), None


def allowed(env, seat, mask):
    compiled = env.games.environments[0]
    return [compiled.orders(seat, np.array([action])) for action in np.flatnonzero(mask)]


def results(winner):
    return [0, 0] if winner is None else [1 - 2 * winner, 2 * winner - 1]


@pytest.mark.parametrize("seed", range(6))
def test_hive(seed):
    variant = ("Base", "Base+MLP")[seed % 2]
    board = HiveBoard(variant, repetition_draws=True)
    for env, seen, masks, orders in self_play("hive", 2, seed, variant=variant, max_moves=120):
        assert str(env.state(0)) == str(board)
        assert np.array_equal(seen["board"][board.to_move], planes(board))
        if orders:
            assert sorted(allowed(env, board.to_move, masks[board.to_move])) == sorted(
                board.legal_moves()
            )
            board.play(orders[board.to_move])
    assert (board.over or board.ply == 120) and masks == results(board.winner)


def test_a_hive_action_is_a_piece_and_a_place():
    env = SingleEnv("hive", seat=1)
    env.reset(seed=0, options={"state": HiveBoard("Base;;;wS1")})
    ant, rival_spider, north_east = 8, 14 + 1, 1
    env.step((ant * 28 + rival_spider) * 7 + north_east)
    assert env.state().history[1] == "bA1 wS1/"


def test_hives_third_repetition_is_a_draw():
    board = HiveBoard("Base;;;wS1;bS1 wS1-;wQ -wS1;bQ bS1-")
    env = VectorEnv("hive", 2, self_play=True)
    masks = env.reset(options={"states": [board]})[1]["action_mask"]
    for ply, move in enumerate(["wQ \\wS1", "bQ bS1/", "wQ -wS1", "bQ bS1-"] * 2):
        moves = allowed(env, ply % 2, masks[ply % 2])
        action = np.flatnonzero(masks[ply % 2])[moves.index(env.state(0).canonical(move))]
        _, rewards, ended, _, info = env.step([action, action])
        masks = info["action_mask"]
        assert ended[0] == (ply == 7) and not rewards.any()


@pytest.mark.parametrize("names", [("mover", "waiter", "empty"), STONE_PLANES, PLANES])
@pytest.mark.parametrize("rule", RULES)
def test_gomoku(rule, names):
    for seed in range(6 if rule == "renju" else 1):
        board = GomokuBoard(size=(9, 8), rule=rule)
        for env, seen, masks, orders in self_play(
            "gomoku", 2, seed, size=(9, 8), rule=rule, planes=names
        ):
            expected = np.frombuffer(Planes(names).encode(board), np.int8).reshape(8, 9, -1)
            assert np.array_equal(seen[board.to_move], expected.transpose(2, 0, 1))
            assert len(names) != 3 or np.array_equal(seen[board.to_move], encode(board))
            if orders:
                assert allowed(env, board.to_move, masks[board.to_move]) == board.legal_moves()
                board.play(orders[board.to_move])
        assert board.over and masks == results(board.winner)
        assert (env.state(0).winner, env.state(0).history) == (board.winner, board.history)


def halite_facts(state):
    return state.turn, state.halite(), state.players(), state.ships(), state.dropoffs()


@pytest.mark.parametrize(
    ("players", "size", "avoid"),
    [(2, (32, 32), False), (4, (13, 11), False), (4, (8, 8), True), (1, (5, 9), True)],
)
def test_halite(players, size, avoid):
    options = {"players": players, "size": size, "turns": 60, "avoid_collisions": avoid}
    constants = {"MIN_TURNS": 60, "MAX_TURNS": 60}
    rich = new_game(1, players, size, constants | {"INITIAL_ENERGY": 30_000})
    for seed, start in (7, None), (2**32 - 1, None), (0, rich):
        state = start.copy() if start else new_game(seed, players, size, constants)
        for env, seen, masks, orders in self_play(  # noqa: B007
            "halite", players, seed, start and [start], ships=5, **options
        ):
            assert halite_facts(env.state(0)) == halite_facts(state)
            for state.me in range(players if orders else 0):
                warnings = state.check(orders[state.me])
                assert all("collide" in each for each in warnings)
                assert not (avoid and warnings and state.turn < 30)
                ships = state.ships(state.me)
                assert len(ships) <= 5 and seen["units"][state.me, :, 0].sum() == 1 + len(ships)
                assert seen["board"][state.me, 2].sum() == len(ships)
                for ship, row in zip(ships, seen["units"][state.me, 1:], strict=False):
                    assert row[10:35] * 1000 == pytest.approx(
                        [
                            state.halite_at(ship.x + dx, ship.y + dy)
                            for dy in range(-3, 4)
                            for dx in range(abs(dy) - 3, 4 - abs(dy))
                        ]
                    )
            if orders:
                state.step(orders)
        assert state.over and not any(state.faults) and (not start or state.dropoffs())
        beaten = [players + 1 - 2 * rank for rank in state.ranks()]
        assert masks == pytest.approx([each / max(players - 1, 1) for each in beaten])


def kore_midgame(players=2, steps=130):
    state, bot = new_board(3, players, {"episodeSteps": steps + 40}), make_bot("kore")
    while state.turn < steps:
        state.step([bot.choose(state, Turn()) for state.me in range(players)])
    return state


@pytest.fixture(scope="module")
def midgame():
    return kore_midgame()


@pytest.mark.parametrize(("players", "size"), [(2, 21), (4, 12), (1, 5), (2, 7), (2, 0)])
def test_kore(players, size, midgame):
    for seed in 1, 2**32 - 1:
        start = None if size else [midgame]
        state = new_board(seed, players, {"size": size, "episodeSteps": 90}) if size else midgame
        game = Game(state := state.copy())
        for env, _, masks, orders in self_play(  # noqa: B007
            "kore", players, seed, start, players=players, size=size or 21, steps=90
        ):
            state.me = 0
            assert env.state(0).observation() == state.observation()
            for state.me in range(players if orders else 0):
                assert state.check(orders[state.me]) == orders[state.me]
                bank = state.banks()[state.me]
                for yard in state.shipyards(state.me):
                    kind, ships, *plan = orders[state.me].get(yard.id, "SPAWN_0").split("_")
                    bank -= 10 * int(ships) * (kind == "SPAWN")
                    assert int(ships) <= (yard.ships if plan else yard.spawn_limit) and bank >= 0
                    assert not plan or len(plan[0]) <= longest_plan(int(ships))
            if orders:
                assert not game.over
                game.step(orders)
        assert game.over
        assert players == 1 or masks == pytest.approx([2 * each - 1 for each in game.points()])


def lone_fleet(state, seat, yard, order):
    """Follow an order on a board without other fleets, and return the cells and the last board."""
    seen = state.observation()
    for player in seen["players"]:
        player[2] = {}
    state, cells = type(state)(seen | {"step": 0}), []
    state.step([{yard.id: order} if each == seat else {} for each in range(2)])
    while state.fleets():
        cells.append(state.fleets()[0].cell)
        state.step()
    return cells, state


def test_each_kore_route_does_what_its_place_in_the_action_says(midgame):
    seen = midgame.observation()
    yard = midgame.shipyards(0)[0]
    seen["players"][0][1] = {yard.id: [yard.cell, 200, 9], "9-9": [yard.cell + 5 + 9 * 21, 0, 9]}
    seen["players"][1][1] = {"8-8": [(yard.cell + 11 * 21 + 10) % 441, 0, 9]}
    state = type(midgame)(seen)
    env = VectorEnv("kore", 2, self_play=True, shipyards=3)
    arrays, info = env.reset(options={"states": [state]})
    routes = np.flatnonzero(info["action_mask"][0, :218])[2:]
    assert list(routes) == [*range(2, 180), 186, 187, *range(194, 218)]
    kore, sites = state.kore(), set()
    for route in routes:
        order = env.games.environments[0].orders(0, np.array([route, 0, 0, 0, 0, 0]))[yard.id]
        cells, after = lone_fleet(state, 0, yard, order)
        ours = {each.cell: each.ships for each in after.shipyards(0)}
        if route < 178:
            assert ours[yard.cell] == 200 and len(cells) < 32
            mean = sum(kore[cell] for cell in cells) / (len(cells) + 1)
            assert arrays["units"][0, 0, 33 + route] * 100 == pytest.approx(mean, abs=0.01)
        elif route < 186:
            assert not after.shipyards(1)
        elif route < 194:
            assert len(ours) == 2 and sum(ours.values()) == 200 > ours[yard.cell]
        else:
            assert len(ours) == 3
            sites |= ours.keys()
    assert len(sites) == 2 + 24


def test_kores_observation_shows_where_each_fleet_will_fly(midgame):
    random, env = Random(0), VectorEnv("kore", 2, self_play=True)
    seen = midgame.observation()
    plans = [fleet.plan for fleet in midgame.fleets()]
    plans += ["".join(random.choices("NESWC00123", k=random.randrange(9))) for _ in range(60)]
    for plan in plans:
        ships = random.choice((10, 60))
        seen["players"][0][2] = {}
        seen["players"][1][2] = {"5-5": [random.randrange(441), 0, ships, 1, plan]}
        state = type(midgame)(seen)
        boards = env.reset(options={"states": [state]})[0]["board"].reshape(2, 21, -1)
        expected, last = np.zeros((5, 441)), state.fleets()[0].cell
        for step, later in enumerate(state.project(40), 1):
            fleets = later.fleets()
            if not fleets:
                break
            last = fleets[0].cell
            expected[(step > 1) + (step > 4) + (step > 12), last] += ships / 100
        drawn = boards[1, 5:9].copy()
        landing = np.flatnonzero(boards[1, 10])
        assert len(landing) == (not fleets)
        if not fleets:  # it has built a shipyard, or else met one a step further on
            built = len(later.shipyards()) > len(state.shipyards())
            assert state.distance(int(landing[0]), last) == (not built)
            drawn[(step > 1) + (step > 4) + (step > 12), landing] -= ships / 100 * (not built)
        assert drawn == pytest.approx(expected[:4], abs=1e-5)
        assert np.array_equal(boards[0, 11:], boards[1, 1:11])


@pytest.mark.parametrize("rules", [2011, 2015])
def test_nero(rules):
    battle = Battle(rules, 4, 25)
    for _, seen, masks, orders in self_play("nero", 2, 4, rules=rules, max_ticks=25):  # noqa: B007
        for side in range(2):
            assert np.array_equal(seen[side], np.float32([[1, *s] for s in battle.sensors(side)]))
        if orders:
            battle.step(orders)
    assert battle.over and masks == results(battle.winner)


def against(game, opponent, steps, seat, /, **options):
    """Yield the learner's orders and the position that follows them."""
    env = SingleEnv(game, opponent=opponent, seat=seat, **options)
    env.action_space.seed(0)
    info = env.reset(seed=11)[1]
    for _ in range(steps):
        action = env.action_space.sample(info["action_mask"])
        orders = env.games.environments[0].orders(seat, action)
        *_, ended, _, info = env.step(action)
        yield orders, env
        if ended:
            return


@pytest.mark.parametrize("name", ["miner", "default", "gravity"])
def test_kores_compiled_opponents_are_its_bots(name):
    plain = {"think_ms": 0} if name == "default" else None  # an opponent does not look ahead
    state, bot = (
        new_board(11, 2, {"episodeSteps": 140}),
        make_bot("kore", name, model_options=plain),
    )
    for orders, env in against("kore", name, 140, 1, steps=140):
        state.me = 0
        state.step([bot.choose(state, Turn()), orders])
        state.me = 1
        assert env.state().observation() == state.observation()
    assert state.turn > 40


@pytest.mark.parametrize(("name", "players"), [("default", 2), ("default", 4), ("greedy", 4)])
def test_halites_opponents_are_its_bots(name, players):
    state = new_game(11, players, (16, 16))
    bots = [make_bot("halite", name) for _ in range(players)]
    for orders, env in against("halite", name, 60, 1, players=players, size=16):
        lines = [bots[state.me].choose(state, Turn()) for state.me in range(players)]
        state.step([lines[0], orders, *lines[2:]])
        assert halite_facts(env.state()) == halite_facts(state)


@pytest.mark.parametrize("name", ["default", "turret", "qlearning"])
def test_neros_opponents_are_its_teams(name):
    world = World(2015, 11, battle=True)
    for agent in make_team(BotConfig(name, seed=11), 2015).agents:
        world.add(0, agent.brain, fixed=agent.fixed)
    brains = [Brain() for _ in range(50)]
    for brain in brains:
        world.add(1, brain)
    for orders, env in against("nero", name, 30, 1):
        for brain, row in zip(brains, orders, strict=True):
            brain.hold(row)
        world.tick()
        assert env.games.environments[0].snapshot().units(0) == world.units(0)


@pytest.mark.parametrize("game", ["hive", "gomoku"])
def test_a_search_beats_random_moves_from_either_seat(game):
    env = VectorEnv(game, 4, opponent="tables", opponent_nodes=200, threads=2)
    env.action_space.seed(0)
    info, found = env.reset(seed=0)[1], []
    while len(found) < 6:
        _, rewards, ended, _, info = env.step(env.action_space.sample(info["action_mask"]))
        found += zip(info["seat"][ended], rewards[ended], strict=True)
    assert set(found) == {(0, -1), (1, -1)}


@pytest.mark.parametrize("threads", [1, 3])
def test_a_failure_of_a_users_bot_is_raised(threads):
    class Wrong:
        def choose(self, state, turn):
            return "h8"

    env = VectorEnv("gomoku", 3, opponent=Wrong, seat=1, threads=threads)
    env.reset(seed=0)
    with pytest.raises(IllegalMoveError, match="7,7 is taken"):
        env.step([0, 0, 0])
    assert env.reset()[0][:, 1].sum() == 3


@pytest.mark.parametrize("game", ["hive", "gomoku", "halite", "kore"])
def test_shaping_adds_what_one_seat_gains_on_the_other(game):
    plain, shaped = (VectorEnv(game, 2, self_play=True, shaping=weight) for weight in (0, 2))
    plain.action_space.seed(0)
    info, moved = plain.reset(seed=0)[1], False
    shaped.reset(seed=0)
    for _ in range(60):
        actions = plain.action_space.sample(info["action_mask"])
        (_, result, *_), (_, rewards, *_, info) = plain.step(actions), shaped.step(actions)
        assert np.array_equal(info["result"], result) and rewards[0] == -rewards[1]
        moved |= bool((rewards != result).any())
    assert moved


def test_a_game_that_ends_before_the_learner_moves_reports_its_result():
    board = GomokuBoard()
    for move in ["3,3", "0,9", "4,3", "2,9", "5,3", "4,9", "6,3", "6,9"]:
        board.play(move)
    env = VectorEnv("gomoku", 1, opponent="tables", seat=1)
    assert not env.reset(seed=0, options={"states": [board]})[1]["acting"][0]
    _, rewards, ended, _, info = env.step([0])
    assert (rewards[0], ended[0], info["illegal"][0]) == (-1, True, 0)
    seen, rewards, ended, *_ = env.step([0])
    assert (seen[0, :2].sum(), rewards[0], ended[0]) == (1, 0, False)


def test_a_class_that_derives_from_a_compiled_opponent_plays_its_own_way():
    class Idle(MinerBot):
        def choose(self, state, turn):
            return {}

    *_, (_, env) = against("kore", Idle, 3, 0)
    assert env.state().banks()[1] == 500


def test_a_step_waits_for_slow_threads_and_wakes_sleeping_ones():
    class Slow:
        def choose(self, board, turn):
            time.sleep(0.005)  # longer than a thread spins
            return board.legal_moves()[0]

    envs = [VectorEnv("gomoku", 6, opponent=Slow, seat=0, threads=n) for n in (1, 3)]
    masks = [env.reset(seed=1)[1]["action_mask"] for env in envs]
    for pause in 0, 0.01, 0, 0:
        time.sleep(pause)
        steps = [env.step(mask.argmax(1)) for env, mask in zip(envs, masks, strict=True)]
        masks = [step[4]["action_mask"] for step in steps]
        assert (steps[0][0] == steps[1][0]).all() and (masks[0] == masks[1]).all()


def test_threads_do_not_share_a_bot():
    with pytest.raises(InputError, match="threads cannot share one bot"):
        VectorEnv("kore", 2, opponent=make_bot("kore"), threads=2)
