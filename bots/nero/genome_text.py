"""Genomes in OpenNERO's text form. Numbers are written in full, so that none is rounded."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from entrant.base.errors import InputError, quote
from entrant.engines.nero.genome import MAX_GENES, MAX_NODES, Gene, Genome, Node
from entrant.engines.nero.population import Organism
from entrant.engines.nero.rules import RULES, SENSORS

_KEPT_GENOMES = 256  # five teams in which no two are alike
_HEADER = re.compile(r"Organism #\S+ Fitness: ([0-9.e+-]+) Time: ([0-9]{1,15})\s*")
_JOINED = re.compile(r"(\s*genomeend\s+-?[0-9]++)\s*(genomestart\s.*)", re.IGNORECASE)
_REMARKS = ("organism", "/*", "#", "<")  # the last starts OpenNERO's statistics
_MAX_WORDS = 20  # that are told apart on a line

_FIELDS = {"genomestart": 1, "trait": 9, "node": 5, "gene": 8, "genomeend": 1}

RECORDS = tuple(_FIELDS)
Stray = tuple[int, str]  # a line's number, and what is passed over of it


def parse_genomes(
    lines: Iterable[str], on_stray: Callable[[Stray], None] = lambda stray: None
) -> Iterator[Genome]:
    """Skip other lines, as OpenNERO does, and give those that are no remark to ``on_stray``."""
    opened: Genome | None = None
    parts: dict[str, list[Any]] = {}
    number = 0
    for number, line in _numbered(lines):
        word, *fields = line.split(None, _MAX_WORDS) or [""]
        word = word.lower()
        if len(fields) > _FIELDS.get(word, _MAX_WORDS):
            rest = fields[_FIELDS.get(word, _MAX_WORDS) :]
            if word == "gene" or rest[0].lower() in RECORDS:  # as when a line break is lost
                on_stray((number, " ".join(rest)))
        try:
            if word == "genomestart" and opened is None:
                opened, parts = (
                    Genome(int(fields[0]), (), ()),
                    {"trait": [], "node": [], "gene": []},
                )
            elif opened and word in parts:
                parts[word].append(_record(word, fields))
                if len(parts[word]) > (MAX_GENES if word == "gene" else MAX_NODES):
                    raise InputError(
                        f"a genome has at most {MAX_NODES} nodes and {MAX_GENES} genes, "
                        f"and at most {MAX_NODES} traits"
                    )
            elif opened and word in ("genomestart", "genomeend"):
                if word != "genomeend" or int(fields[0]) != opened.id:
                    raise InputError(f"expected 'genomeend {opened.id}', found {quote(line)}")
                nodes, genes, traits = (tuple(parts[key]) for key in ("node", "gene", "trait"))
                yield _checked(Genome(opened.id, nodes, genes, traits))
                opened = None
            elif word and not word.startswith(_REMARKS):
                on_stray((number, line))
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
        except (ValueError, IndexError):
            raise InputError(f"line {number}: {quote(line)} is not a whole {word}") from None
    if opened:
        raise InputError(f"line {number}: genome {opened.id} has no genomeend")


def _numbered(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield the lines of a team file with their numbers.

    Where two files were joined, one genome may start on the line that ends another.
    """
    for number, line in enumerate(lines, 1):
        if joined := _JOINED.match(line):
            yield from ((number, part) for part in joined.groups())
        else:
            yield number, line


def _record(word: str, fields: list[str]) -> str | Node | Gene:
    if word == "trait":
        return " ".join(fields)
    if word == "node":
        node, trait, kind, place = map(int, fields[:4])
        return Node(node, place, kind == 1, trait)
    trait, source, target = map(int, fields[:3])
    weight, recurrent, innovation, mutation, enabled = map(float, fields[3:8])
    if not all(abs(value) < 1e100 for value in (weight, innovation, mutation)):
        raise ValueError
    return Gene(source, target, weight, innovation, mutation, bool(enabled), bool(recurrent), trait)


def _checked(genome: Genome) -> Genome:
    known = {node.id for node in genome.nodes}
    for gene in genome.genes:
        if not known.issuperset(gene[:2]):
            raise InputError(f"a gene links {gene.source} to {gene.target}, but a node is missing")
    return genome


def rules_of(genome: Genome) -> int:
    for year, rules in RULES.items():
        if (genome.inputs, genome.outputs) == (SENSORS + 1, rules.outputs):
            return year
    raise InputError(
        f"expected a genome with {SENSORS + 1} inputs and 2 or 4 outputs, "
        f"found {genome.inputs} and {genome.outputs}"
    )


def require_fit(genome: Genome, rules: int) -> None:
    if rules_of(genome) != rules:
        raise InputError(
            f"its genome has {genome.outputs} outputs, so is not for the {rules} rules"
        )


def genome_lines(genome: Genome) -> list[str]:
    return [
        f"genomestart {genome.id}",
        *(f"trait {trait}" for trait in genome.traits),
        *(f"node {n.id} {n.trait} {n.sensor:d} {n.place} 0" for n in genome.nodes),
        *(
            f"gene {g.trait} {g.source} {g.target} {_number(g.weight)} {g.recurrent:d} "
            f"{_number(g.innovation)} {_number(g.mutation)} {g.enabled:d}"
            for g in genome.genes
        ),
        f"genomeend {genome.id}",
    ]


def _number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def organism_lines(organism: Organism) -> list[str]:
    fitness = _number(organism.fitness if math.isfinite(organism.fitness) else 0)
    header = f"Organism #{organism.genome.id} Fitness: {fitness} Time: {organism.age}"
    return [header, *genome_lines(organism.genome), ""]


def parse_organism(lines: Sequence[object]) -> Organism:
    if not all(isinstance(line, str) for line in lines):
        raise InputError("a neat agent's args are the lines of a genome")
    return Organism(*_organism_fields("\n".join(map(str, lines)))[:3])


def organism_strays(lines: Sequence[str]) -> list[Stray]:
    """List the lines that ``parse_organism`` passes over."""
    return _organism_fields("\n".join(lines))[3]


@lru_cache(maxsize=_KEPT_GENOMES)
def _organism_fields(text: str) -> tuple[Genome, float, int, list[Stray]]:
    """Parse an agent's genome, fitness and age.

    The result is cached, since a match loads each team for every battle, and parsing takes longer
    than a short battle.
    """
    texts = text.splitlines()
    strays: list[Stray] = []
    genome = next(genomes := parse_genomes(texts, strays.append), None)
    if genome is None:
        raise InputError("its args hold no genome")
    if next(genomes, None):
        raise InputError("its args hold more than one genome")
    fitness, age = 0.0, 0
    if header := _HEADER.fullmatch(texts[0]):
        with suppress(ValueError):
            fitness, age = float(header[1]), int(header[2])
    return genome, fitness, age, strays
