import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nero_games import STILL, world_with

from entrant.base.errors import InputError
from entrant.engines.nero.brains import Brain, PythonBrain, RandomBrain
from entrant.engines.nero.rules import BLUE, RED
from entrant.engines.nero.world import World

FIRE = [0.5, 0.5, 1, 0]


@pytest.mark.parametrize(
    ("rules", "rays"),
    [(2015, [0, 0.1964, 0.2778, 0.1964, 0]), (2011, [1, 0.5091, 0.36, 0.5091, 1])],
)
def test_rays_measure_walls(rules, rays):
    world, (me,) = world_with((BLUE, 400, 380, 90), rules=rules)
    assert world.sense(me)[:5] == pytest.approx(rays, abs=1e-4)


@pytest.mark.parametrize(
    ("bearing", "sectors"),
    [(0, [1, 2]), (15, [0, 1]), (50, [0]), (88, [0, 4]), (170, [4]), (-10, [2]), (-60, [3])],
)
def test_a_radars_sectors_overlap(bearing, sectors):
    x, y = (100 + 60 * f(math.radians(30 + bearing)) for f in (math.cos, math.sin))
    world, (me, _) = world_with((BLUE, 100, 100, 30), (RED, x, y, 0))
    assert world.sense(me)[10:15] == pytest.approx([0.5 * (n in sectors) for n in range(5)])


@pytest.mark.parametrize(("rules", "felt"), [(2015, [0.8, 0.75]), (2011, [0, 0])])
def test_friends_are_felt_nearby_or_as_a_whole_team(rules, felt):
    world, ids = world_with(
        (BLUE, 100, 100, 0), (BLUE, 100, 110, 0), (BLUE, 300, 100, 0), rules=rules
    )
    assert world.sense(ids[0])[15:17] == pytest.approx(felt)


def test_in_2015_firing_first_aims_and_then_hits_more_surely_when_near():
    world, (me, foe) = world_with((BLUE, 100, 100, 0), (RED, 100, 200, 0))
    assert world.step_one(me, FIRE, 0)[1:] == (None, pytest.approx((100, 100, 90)))
    assert [world.step_one(me, FIRE, roll)[1] for roll in (0.24, 0.26)] == [foe, None]
    assert world.step_one(me, STILL, 0)[1] is None


def test_in_2011_fire_is_automatic_and_surer_when_far():
    world, (me, foe) = world_with((BLUE, 100, 100, 90), (RED, 110, 700, 0), rules=2011)
    assert (world.sense(me)[17], world.step_one(me, STILL, 0.99)[1]) == (1, foe)
    world.arrange(foe, (100, 101, 2), (100, 101), 0)
    assert [world.step_one(me, STILL, roll)[1] for roll in (0.25, 0.26)] == [foe, None]


@pytest.mark.parametrize("rules", [2011, 2015])
def test_a_wall_stops_shots_and_bodies_slide_along_it(rules):
    world, (me, _) = world_with((BLUE, 400, 390, 90), (RED, 400, 440, 0), rules=rules)
    assert world.step_one(me, FIRE, 0)[1] is None
    world.arrange(me, (400, 390, 2), (400, 390), 60)
    for _ in range(40):
        world.step_one(me, [1, 0.5, 0, 0], 1)
    assert world.units(BLUE)[0][1:3] == pytest.approx((420, 398 - 4.09))


def test_a_body_slips_round_the_end_of_a_wall():
    world, (me,) = world_with((BLUE, 296, 410, -90))
    for _ in range(40):
        world.step_one(me, [1, 0.5, 0, 0], 1)
    unit = world.units(BLUE)[0]
    assert (unit.x, unit.y < 390) == (pytest.approx(300 - 6.53), True)


@pytest.mark.parametrize(("rules", "xs"), [(2015, [101, 110.5]), (2011, [101, 109.5])])
def test_in_2015_a_unit_yields_to_older_team_mates(rules, xs):
    world, ids = world_with((BLUE, 100, 100, 0), (BLUE, 110.5, 100, 180), rules=rules)
    assert [world.step_one(unit, [1, 0.5], 1)[2][0] for unit in ids] == pytest.approx(xs)


def test_a_reward_is_the_share_of_what_the_weights_allow():
    world, (me, _) = world_with((BLUE, 100, 100, 0), (RED, 700, 700, 0))
    world.set_flag((100, 100))
    world.set_weights([0, 9, -0.5, 1, 0, 0])  # it has no team-mate, so that weight is dropped
    assert world.step_one(me, STILL, 1)[0] == pytest.approx(1, abs=0.001)
    world.set_weights([0, 0, 0, 0, 1, 1])
    world.arrange(me, (100, 100, 2), (100, 100), 0, 0, 3)
    assert world.step_one(me, STILL, 1)[0] == 0


@settings(max_examples=25)
@given(
    st.lists(st.floats(-1, 1), min_size=6, max_size=6),
    st.sampled_from([2011, 2015]),
    st.integers(0, 99),
)
def test_rewards_and_sensors_stay_in_bounds_and_bodies_out_of_walls(weights, rules, seed):
    world, seen = World(rules, seed), []

    def decide(sensors, reward):
        seen.extend([*sensors, reward or 0])
        return [1, 0.52, 1, 0]

    world.set_weights(weights)
    world.set_limits(hitpoints=3, lifetime=70)
    for team, y in (BLUE, 345), (RED, 320):
        world.move_spawn(team, 320, y)
        for _ in range(6):
            world.add(team, PythonBrain(decide, seen.append))
    for _ in range(100):
        world.tick()
        for unit in world.units(BLUE):
            assert unit.steps <= 70
            beside, before = max(abs(unit.x - 400) - 100, 0), max(abs(unit.y - 400) - 2, 0)
            assert math.hypot(beside / 6.53, before / 4.09) > 0.999
    assert 0 <= min(seen) <= max(seen) <= 1


@pytest.mark.parametrize("battle", [False, True])
def test_the_dead_respawn_only_in_training_and_a_turret_never_dies(battle):
    world, (me,) = world_with((BLUE, 100, 100, 0), battle=battle)
    turret = world.add(RED, Brain(), (700, 700), fixed=True)
    world.move_spawn(BLUE, 200, 600)
    for unit in me, turret:
        world.arrange(unit, (50, 50, 2), (50, 50), 0, 25)
    assert (world.tick(), world.over) == ([me], battle)
    (unit,) = world.units(BLUE)
    assert (unit.alive, unit.damage, unit.y > 500) == (
        (False, 25, False) if battle else (True, 0, True)
    )


def test_in_2011_the_dead_count_20_and_a_dead_team_1000():
    world, ids = world_with((BLUE, 9, 9, 0), (BLUE, 9, 99, 0), rules=2011, battle=True)
    for unit, damage in zip(ids, (20, 1000), strict=True):
        world.arrange(unit, (50, 50, 2), (50, 50), 0, 23)
        world.tick()
        assert world.standing(BLUE)[1] == damage


def test_a_seed_fixes_a_world():
    def units(seed):
        world = World(2015, seed)
        for number in range(20):
            world.add(number % 2, RandomBrain(number))
        world.run(50)
        return world.units(RED)

    assert units(1) == units(1) != units(2)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda world: world.add(2, Brain()),
        lambda world: [world.add(BLUE, Brain()) for _ in range(129)],
        lambda world: [world.add_wall(5, 5) for _ in range(128)],
        lambda world: world.sense(7),
        lambda world: world.set_flag((900, 1)),
        lambda world: world.set_weights([float("nan")] * 6),
        lambda world: Brain().hold([1, float("nan")]),
    ],
)
def test_misuse_is_refused(misuse):
    with pytest.raises(InputError):
        misuse(World())
