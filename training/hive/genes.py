"""Holds a profile's weights as one vector, with the operators of the genetic algorithm."""

import math
from collections import defaultdict
from collections.abc import Collection
from random import Random
from typing import NamedTuple

from entrant.bots.hive.weights import EXPANSIONS, phase_of
from entrant.bots.model import Model
from entrant.engines.hive.metrics import BOARD_METRICS, BUG_NAMES, ORIGINAL_METRICS, PIECE_METRICS

LARGEST_WEIGHT = 100
LARGEST_MUTATION = 10
PHASES = ("start", "end")

Locus = tuple[str, ...]  # a weight's keys in a model's block
Genes = dict[Locus, float]


class Variation(NamedTuple):
    """Sets how far a child strays from its parents. The defaults are Mzinga's and the port's."""

    fuzz: float = 0.05  # original: the most by which each weight is scaled up or down
    mutations: int = 1  # extended: how many times a weight is moved
    spread: float = 0.0  # both: see ``rescaled``


def bugs_of(game_type: str) -> set[str]:
    letters = game_type.partition("+")[2]
    return {bug for bug in BUG_NAMES if EXPANSIONS.get(bug, "") in letters}


def loci(kind: str, bugs: Collection[str]) -> list[Locus]:
    """List the keys of a profile's weights, in the order of the XML files."""
    extended = kind == "extended"
    pieces: list[Locus] = [
        (phase, bug, metric)
        for phase in PHASES
        for bug in BUG_NAMES
        for metric in (PIECE_METRICS if extended else ORIGINAL_METRICS)
        if bug in bugs
    ]
    return pieces + [("board", metric) for metric in BOARD_METRICS if extended]


def bugs_in(block: Model) -> set[str]:
    return {bug for phase in PHASES for bug in phase_of(block, phase)}


def read_genes(block: Model, places: list[Locus]) -> Genes:
    parts = {"board": block.get("board", {})} | {name: phase_of(block, name) for name in PHASES}

    def weight(part: str, *keys: str) -> float:
        holder = parts[part] if part == "board" else parts[part].get(keys[0], {})
        return float(holder.get(keys[-1], 0))

    return {locus: weight(*locus) for locus in places}


def block_of(genes: Genes) -> Model:
    block: Model = {}
    for (*path, metric), weight in genes.items():
        holder = block
        for key in path:
            holder = holder.setdefault(key, {})
        holder[metric] = weight
    return block


def random_genes(places: list[Locus], random: Random) -> Genes:
    return {locus: random.uniform(-LARGEST_WEIGHT, LARGEST_WEIGHT) for locus in places}


def normalised(genes: Genes) -> Genes:
    """Bring weights to one scale, so that parents can be mixed. Only ratios matter in play."""
    largest = max(map(abs, genes.values())) or LARGEST_WEIGHT
    return {locus: weight / largest * LARGEST_WEIGHT for locus, weight in genes.items()}


def fuzzed_mean(first: Genes, second: Genes, share: float, fuzz: float, random: Random) -> Genes:
    """Mix two parents, with ``share`` of the first, and scale each weight at random.

    A mean of 0 is nudged, or no factor could ever move it.
    """
    child = {}
    for locus in first:
        mean = share * first[locus] + (1 - share) * second[locus]
        child[locus] = (mean or random.uniform(-0.01, 0.01)) * random.uniform(1 - fuzz, 1 + fuzz)
    return child


def crossover(first: Genes, second: Genes, random: Random) -> Genes:
    cut = random.randrange(1, len(first))
    return {locus: (first if i < cut else second)[locus] for i, locus in enumerate(first)}


def mutated(genes: Genes, count: int, random: Random) -> Genes:
    child = dict(genes)
    for locus in random.choices(list(child), k=count):
        child[locus] += random.choice((-1, 1)) * random.randint(1, LARGEST_MUTATION)
    return child


def rescaled(genes: Genes, spread: float, random: Random) -> Genes:
    """Multiplies by log-normal factors: one per weight, bug, metric, and metric of a bug.

    Good weights differ a hundredfold in size, as an ant has dozens of moves and a queen at most
    six neighbours. Steps of a few percent, one weight at a time, take very long to find that.
    """
    boldness = spread * random.random()  # so that some children refine while others explore
    shifts: dict[Locus, float] = defaultdict(lambda: random.gauss(0, boldness))
    child = {}
    for locus, weight in genes.items():
        shift = sum(shifts[group] for group in (locus, locus[1:], locus[1:2], locus[-1:]))
        child[locus] = weight * math.exp(shift) + random.gauss(0, boldness)  # noise can flip a sign
    if random.random() < spread:
        # A metric that has shrunk to nothing would otherwise stay out of play for good.
        chosen, weight = random.choice(list(genes))[1:], random.uniform(-1, 1) * LARGEST_WEIGHT
        child |= {locus: weight for locus in genes if locus[1:] == chosen}
    return child
