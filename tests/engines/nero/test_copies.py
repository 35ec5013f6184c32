from random import Random

import numpy as np
import pytest
from copies import each_way
from onnx_nets import linear_net

from entrant.bots.nero.agents import Context, agent_factory
from entrant.bots.nero.api import Agent, Battle, World
from entrant.bots.nero.team_file import load_team
from entrant.engines.nero.genome import Gene
from entrant.engines.nero.network import Network


class Wanderer(Agent):
    def __init__(self, context):
        super().__init__(context)
        self.lives = 1

    def act(self, sensors, reward):
        return [1 / self.lives, self.context.random.random(), 1, 0]

    def end(self, reward):
        self.lives += 1


def view(world):
    units = world.units(0) + world.units(1)
    lives = [(world.life(unit.id), world.life(unit.id, last=True)) for unit in units]
    return world.ticks, world.recorded(), units, lives, [world.sense(unit.id) for unit in units]


def run(world, ticks):
    return [(world.tick(record=True), view(world)) for _ in range(ticks)]


def assert_plays_on_alike(world, duplicate):
    run(world, 40)
    twin, before = duplicate(world), view(world)
    expected = run(world, 40)
    world.clear(0)
    assert view(twin) == before
    assert run(twin, 40) == expected


def training_world(rules, brains):
    world = World(rules, seed=5)
    world.set_limits(lifetime=17)
    world.set_weights([1, 2, 3, 4, 5, 6])
    world.set_flag((400, 300))
    world.move_spawn(1, 400, 320)
    for number, brain in enumerate(brains):
        world.add(number % 2, brain)
    return world


@each_way
@pytest.mark.parametrize("rules", [2011, 2015])
def test_a_copied_world_has_its_own_brains_of_every_kind(duplicate, rules):
    context = Context(rules, Random(1))
    table, tiles = (0.8, 0.8, 0.1, 3, 2), (0.8, 0.8, 0.1, 3, 5, 2, 64)
    kinds = [("neat",), ("qlearning", *table), ("qlearning", *tiles), ("random",), ("turret",)]
    agents = [agent_factory(ai, context, *args) for ai, *args in kinds * 2]
    agents[1].learner.epsilon = 0.3
    genome = agents[0].organism.genome
    turn = genome.nodes[20].id
    recurrent = genome._replace(genes=(*genome.genes, Gene(turn, turn, 2, 0, 2)))
    brains = [
        *(agent.brain for agent in agents),
        Network(recurrent, rules),
        Wanderer(context).brain,
    ]
    assert_plays_on_alike(training_world(rules, brains), duplicate)


@each_way
def test_a_copied_world_keeps_its_onnx_nets(duplicate, tmp_path):
    weights = np.random.default_rng(1).normal(size=(18, 4)).astype(np.float32)
    team = load_team(linear_net(tmp_path / "n.onnx", weights, {}, "Sigmoid"))
    assert_plays_on_alike(training_world(2015, [each.brain for each in team.agents[:2]]), duplicate)


@each_way
def test_a_copied_battle_plays_on_alike_and_apart(duplicate):
    def fight(battle, ticks):
        for _ in range(ticks):
            battle.step([[[0.6, 0.5, 1, 0]] * 50] * 2)
        return view(battle.world), battle.over, battle.winner

    battle = Battle(seed=2, max_ticks=24)
    battle.world.set_limits(hitpoints=3)
    for side in range(2):
        for number, unit in enumerate(battle.world.units(side)):
            place = 100 + 12 * number, 200 + 60 * side
            battle.world.arrange(unit.id, (*place, 0), place, 90 - 180 * side)
    before = fight(battle, 8)
    assert 0 < battle.world.standing(0)[0] < 50
    twin = duplicate(battle)
    expected = fight(battle, 16)
    del battle
    assert fight(twin, 0) == before
    assert fight(twin, 16) == expected != before
