"""The world's own elementary functions agree with the C library's to the last few bits."""

import math
from random import Random

import pytest
from nero_games import world_with

from entrant.engines.nero.genome import blank_genome
from entrant.engines.nero.network import Network
from entrant.engines.nero.rules import BLUE

FORWARD = [1, 0.5, 0, 0]


def test_the_sigmoid_is_right_for_any_sum():
    genome, random = blank_genome(1, 1), Random(0)
    network = Network(genome._replace(genes=(genome.genes[0]._replace(weight=1.0),)))
    for total in [random.uniform(-most, most) for most in (0.1, 3, 700) for _ in range(2000)]:
        expected = 1 / (1 + math.exp(-total))
        error = abs(network.activate([total])[0] - expected)
        assert error <= (4 + 2 * abs(total)) * math.ulp(expected)
    extremes = [network.activate([total])[0] for total in (-math.inf, -800, 0, 800, math.inf)]
    assert extremes == [0, 0, 0.5, 1, 1]
    assert math.isnan(network.activate([math.nan])[0])


def test_a_step_follows_the_sine_and_cosine_of_any_heading():
    world, (me,) = world_with((BLUE, 100, 100, 0))
    for heading in [n / 8 for n in range(-180 * 8, 360 * 8)]:
        world.arrange(me, (0, 0, 0), (0, 0), heading)
        angle = heading * (math.pi / 180)
        expected = pytest.approx((math.cos(angle), math.sin(angle)), rel=0, abs=2e-15)
        assert world.step_one(me, FORWARD, 1)[2][:2] == expected


def test_the_bearing_of_a_friend_is_right_in_every_direction():
    world, (me, friend) = world_with((BLUE, 100, 100, 0), (BLUE, 100, 100, 0))
    for dx in range(-17, 18):
        for dy in range(-17, 18):
            world.arrange(friend, (100 + dx, 100 + dy, 0), (100 + dx, 100 + dy), 0)
            expected = math.atan2(dy, dx) / math.tau + 0.5
            assert world.sense(me)[16] == pytest.approx(expected, rel=0, abs=5e-16)
