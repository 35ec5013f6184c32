from collections.abc import Iterable
from random import Random

from typing_extensions import disjoint_base

from entrant.engines.nero.genome import Genome
from entrant.engines.nero.neat_settings import NeatSettings

@disjoint_base
class Organism:
    fitness: float  # anything below 0 counts as 0
    age: int  # the steps for which it has been judged
    def __init__(self, genome: Genome, fitness: float = 0, age: int = 0) -> None: ...
    @property
    def genome(self) -> Genome: ...

@disjoint_base
class Population:
    threshold: float
    def __init__(
        self, organisms: Iterable[Organism], settings: NeatSettings, random: Random
    ) -> None: ...
    @property
    def organisms(self) -> list[Organism]: ...
    @property
    def species(self) -> list[list[Organism]]: ...
    def worst(self) -> Organism | None:
        """Of those that are old enough, the one with the least fitness over its species' size."""

    def replace(self, organism: Organism) -> Organism:
        """Put a new child in its place."""

    def epoch(self) -> None:
        """Put a new generation in place of all."""
