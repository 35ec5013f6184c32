import math
from random import Random

import pytest

from entrant.engines.nero.breeding import Breeder, distance
from entrant.engines.nero.genome import HIDDEN, INPUT, OUTPUT, Gene, Genome, Node, blank_genome
from entrant.engines.nero.neat_settings import NeatSettings
from entrant.engines.nero.network import Network
from entrant.engines.nero.population import Organism, Population
from entrant.engines.nero.qlearning import TableLearner, TileLearner

NODES = Node(1, INPUT, True), Node(2, OUTPUT, False), Node(3, HIDDEN, False), Node(4, HIDDEN, False)


def sigmoid(x):
    return 1 / (1 + math.exp(-x))


def genome(*links, nodes=NODES[:3]):
    return Genome(1, nodes, tuple(Gene(a, b, weight, 0, weight) for a, b, weight in links))


def test_a_warm_network_passes_a_signal_one_link_a_step():
    network = Network(genome((1, 3, 1), (3, 2, 1), (3, 2, 1)))
    assert network.activate([1]) == [sigmoid(2 * sigmoid(1))]
    assert network.activate([5]) == [sigmoid(2 * sigmoid(1))]
    assert network.activate([5]) == [sigmoid(2 * sigmoid(5))]


@pytest.mark.parametrize(("rules", "seen"), [(2015, 5), (2011, 1)])
def test_an_unreachable_neuron_forces_all_passes_only_in_2015(rules, seen):
    network = Network(genome((1, 3, 1), (3, 2, 1), (4, 4, 1), nodes=NODES), rules)
    network.activate([1])
    assert network.activate([5]) == [sigmoid(sigmoid(seen))]


def test_the_fourth_output_makes_a_network_omit_its_friend_sensors_for_a_step():
    blank = blank_genome(19, 4)
    weights = {(16, 20): 9, (1, 23): 9, (19, 23): -1}
    network = Network(
        blank._replace(genes=tuple(g._replace(weight=weights.get(g[:2], 0)) for g in blank.genes))
    )
    speeds = [network.act([wall, *[1] * 17])[0] for wall in (1, 0, 0)]
    assert speeds == [sigmoid(9), 0.5, sigmoid(9)]


def test_the_same_change_gets_the_same_new_numbers():
    parent = genome((1, 2, 2), nodes=NODES[:2])
    breeder = Breeder([parent], NeatSettings(), Random(1))
    first, second = breeder.add_node(parent), breeder.add_node(parent)
    assert first == second
    assert [(*g[:4], g.enabled) for g in first.genes] == [
        (1, 2, 2, 0, False),
        (1, 3, 1, 1, True),
        (3, 2, 0.6, 2, True),
    ]
    assert (distance(parent, first, 0.4), len(breeder.cross(parent, first).genes)) == (2, 3)


def population(count=30, **changes):
    settings, random, blank = NeatSettings(**changes), Random(2), blank_genome(3, 1)
    breeder = Breeder([blank], settings, random)
    genomes = [breeder.mutate_weights(blank, 1)._replace(id=n) for n in range(count)]
    return Population(map(Organism, genomes), settings, random)


def judge(organisms):
    for each in organisms:
        each.age, each.fitness = 1000, Network(each.genome).activate([1, -1, 1])[0]
    return sum(each.fitness for each in organisms) / len(organisms)


@pytest.mark.parametrize("real_time", [False, True])
def test_evolution_improves_and_keeps_its_numbers_sound(real_time):
    people = population(add_node=0.1, add_link=0.2, threshold=0.5, survival=0.5)
    before = judge(people.organisms)
    for _ in range(400 if real_time else 25):
        people.replace(people.worst()) if real_time else people.epoch()
        after = judge(people.organisms)
    assert after > before + 0.25
    assert sorted(map(id, people.organisms)) == sorted(id(o) for s in people.species for o in s)
    assert len({each.genome.id for each in people.organisms}) == 30
    assert 1 < len(people.species) < 15
    for each in people.organisms:
        assert len({node.id for node in each.genome.nodes}) == len(each.genome.nodes)
        assert all(abs(gene.weight) <= 3 for gene in each.genome.genes)


@pytest.mark.parametrize("count", [1, 30])
def test_a_population_without_fitness_is_fine_and_the_young_are_spared(count):
    people = population(count)
    assert people.worst() is None
    people.organisms[-1].age = 1000
    assert people.replace(people.worst()) is people.organisms[-1]
    people.epoch()
    assert len(people.organisms) == count


def test_a_table_learns_by_the_rule():
    learner, here, there = TableLearner(0.5, 0.25, 0, 3, 5, 2, 1), [0] * 18, [0] * 17 + [0.9]
    learner.act(here)
    speed, turn, _, _ = learner.act(here, 0)
    learner.act(there, 1)
    assert learner.table() == [(0, 2 * speed + 6 * turn, 0.25)]
    assert learner.act(here, 0.5)[:2] == [speed, turn]
    assert learner.table()[1][::2] == (4, 0.25 * (0.5 + 0.5 * 0.25))


@pytest.mark.parametrize("kind", [TableLearner, TileLearner])
def test_a_learner_finds_the_best_action_of_each_state(kind):
    learner = kind(0, 0.8, 0.5, *((3, 5) if kind is TableLearner else (8, 4096)), 2, 1)
    reward, states = None, ([0] * 18, [1] * 18)
    for step in range(20_000):
        speed = learner.act(states[step % 2], reward)[0]
        reward = abs(step % 2 - speed)
    learner.epsilon = 0
    fast, slow = (learner.act(state)[0] for state in states)
    assert slow < 0.2 < 0.8 < fast
