"""A NEAT genome, as OpenNERO's files hold it."""

from typing import NamedTuple

HIDDEN, INPUT, OUTPUT, BIAS = range(4)  # a node's place
MAX_NODES = 10_000
MAX_GENES = 100_000


class Node(NamedTuple):
    id: int
    place: int
    sensor: bool
    trait: int = 1


class Gene(NamedTuple):
    source: int  # node ids; where two nodes share one, it means the first
    target: int
    weight: float
    innovation: float
    mutation: float
    enabled: bool = True
    recurrent: bool = False
    trait: int = 1


class Genome(NamedTuple):
    id: int
    nodes: tuple[Node, ...]  # inputs and outputs count in this order
    genes: tuple[Gene, ...]
    traits: tuple[str, ...] = ("1 0 0 0 0 0 0 0 0",)  # they have no effect, and are kept as text

    @property
    def inputs(self) -> int:
        return sum(node.sensor for node in self.nodes)

    @property
    def outputs(self) -> int:
        return sum(node.place == OUTPUT for node in self.nodes)


def blank_genome(inputs: int, outputs: int) -> Genome:
    """Each input, the last of which is the bias, has a link of weight 0 to each output."""
    sensors = [Node(n, BIAS if n == inputs else INPUT, True) for n in range(1, inputs + 1)]
    neurons = [Node(inputs + n, OUTPUT, False) for n in range(1, outputs + 1)]
    links = [(source.id, target.id) for target in neurons for source in sensors]
    genes = (Gene(*link, 0.0, number, 0.0) for number, link in enumerate(links, 1))
    return Genome(0, (*sensors, *neurons), tuple(genes))
