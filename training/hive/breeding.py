"""Makes new profiles: random ones, and the children of two."""

import uuid
from collections.abc import Iterator, Sequence
from itertools import cycle
from random import Random

from entrant.arena.elo import score_of
from entrant.base.errors import InputError
from entrant.bots.hive.pedigree import Pedigree, Record, pedigree_json
from entrant.bots.hive.weights import ANY_GAME_TYPE, PROFILE_KINDS
from entrant.bots.model import new_model
from entrant.training.hive import genes
from entrant.training.hive.genes import Genes, Variation
from entrant.training.hive.population import CULLED, Population, Profile

Couple = tuple[Profile, Profile]

_CONSONANTS, _VOWELS, _SYLLABLES = "bdfghklmnprstvz", "aeiou", 4


def random_profile(population: Population, kind: str, file_format: str, random: Random) -> Profile:
    weights = genes.random_genes(genes.loci(kind, genes.bugs_of(population.game_type)), random)
    pedigree = _newcomer(population, random)
    return _add(population, kind, file_format, "random weights", pedigree, weights)


def child_of(
    population: Population, couple: Couple, variation: Variation, random: Random
) -> Profile:
    """Breed a child and add it to the population, in the first parent's file format."""
    first, second = couple
    blocks = [population.block(parent) for parent in couple]
    bugs = genes.bugs_of(population.game_type).union(*map(genes.bugs_in, blocks))
    places = genes.loci(first.kind, bugs)
    left, right = (genes.normalised(genes.read_genes(block, places)) for block in blocks)
    if first.kind == "extended":
        weights = genes.mutated(genes.crossover(left, right, random), variation.mutations, random)
    else:
        share = score_of(max(-800, min(first.record.elo_rating - second.record.elo_rating, 800)))
        weights = genes.fuzzed_mean(left, right, share, variation.fuzz, random)
    if variation.spread:
        weights = genes.rescaled(weights, variation.spread, random)
    pedigree = _newcomer(population, random)._replace(
        generation=max(parent.pedigree.generation for parent in couple) + 1,
        parents=tuple(parent.pedigree.id or parent.name for parent in couple),
    )
    origin = f"bred by entrant train hive from {first.name} and {second.name}"
    return _add(population, first.kind, first.format, origin, pedigree, weights)


def pair_off(parents: Sequence[Profile]) -> list[Couple]:
    """Pair each parent with the next of its kind. An odd one out takes the first of its kind."""
    couples: list[Couple] = []
    for kind in PROFILE_KINDS:
        kin = [parent for parent in parents if parent.kind == kind]
        if len(kin) > 1:
            couples += zip(kin[::2], [*kin[1::2], kin[0]], strict=False)
    return couples


def couples(parents: Sequence[Profile], random: Random | None) -> Iterator[Couple]:
    """Yield couples without end: neighbours in the given order, or shuffled each time round."""
    if not pair_off(parents):
        raise InputError("mating takes two profiles of one kind")
    if random is None:
        return cycle(pair_off(parents))
    shuffles = iter(lambda: random.sample(parents, len(parents)), None)
    return (couple for order in shuffles for couple in pair_off(order))


def _newcomer(population: Population, random: Random) -> Pedigree:
    names = {profile.name for profile in population.profiles}
    while True:
        identity = str(uuid.UUID(int=random.getrandbits(128), version=4))
        sounds = (random.choice(_CONSONANTS) + random.choice(_VOWELS) for _ in range(_SYLLABLES))
        name = "".join(sounds).title()
        files = (
            folder / f"{identity}{suffix}"
            for folder in (population.path, population.path / CULLED)
            for suffix in (".json", ".xml")
        )
        if name not in names and not any(file.exists() for file in files):
            return Pedigree(identity, name, records={population.game_type: Record()})


def _add(
    population: Population,
    kind: str,
    file_format: str,
    origin: str,
    pedigree: Pedigree,
    weights: Genes,
) -> Profile:
    blocks = {ANY_GAME_TYPE: genes.block_of(weights)}
    model = new_model("hive", kind, origin, profile=pedigree_json(pedigree), weights=blocks)
    return population.add(model, file_format)
