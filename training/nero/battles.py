"""Evolves a team by battles against a pool of teams, or against its own earlier champions.

Each genome is judged as a whole team of its clones, since a battle is won by all together.
"""

from collections.abc import Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

from entrant.arena.executors import Pool
from entrant.base.errors import InputError, reading
from entrant.bots.interface import BotConfig
from entrant.bots.nero.agents import Context
from entrant.bots.nero.catalogue import make_team
from entrant.bots.nero.genome_text import genome_lines, parse_genomes
from entrant.bots.nero.team_file import clone_team, save_team
from entrant.engines.nero.breeding import Breeder
from entrant.engines.nero.genome import Genome, blank_genome
from entrant.engines.nero.neat_settings import NeatSettings
from entrant.engines.nero.population import Organism, Population
from entrant.engines.nero.rules import RULES, SENSORS, TEAM_SIZE
from entrant.training.nero.runs import (
    BEST,
    BEST_FITNESS,
    MEAN_FITNESS,
    SPECIES,
    chart,
    load_classes,
    reporting_user_errors,
)
from entrant.training.nero.trials import Opponent, play_trials
from entrant.training.run import Json, Options, open_run

# Aiming needs far larger weights than OpenNERO allows, and noisy battles need firm selection.
BATTLE_SETTINGS = NeatSettings(power=1.5, max_weight=30, replace_weight=0.02, survival=0.25)
HALL_SIZE = 24  # the hall of fame: earlier champions, who are the opponents if there is no pool
HALL_EVERY = 3  # generations
FINALISTS = 3


class BattleConfig(NamedTuple):
    rules: int
    pool: Sequence[BotConfig]  # the opponents. Without any, the run's own champions play
    neat: NeatSettings
    population: int
    battles: int  # for each genome in a generation
    squad: int  # units a side, in all but the champions' battles
    ticks: int
    seed: int


class Evolution:
    def __init__(self, course: BattleConfig, pool: Pool, checkpoint: Json) -> None:
        self._config = config = course
        self._pool = pool
        self.generation = int(checkpoint["generation"]) if checkpoint else 0
        self._random = Random(f"{config.seed}/{self.generation}")
        if checkpoint:
            genomes, self._hall = (
                list(parse_genomes(checkpoint[key])) for key in ("genomes", "hall")
            )
            (self.champion,) = parse_genomes(checkpoint["champion"])
        else:
            blank = blank_genome(SENSORS + 1, RULES[config.rules].outputs)
            breeder = Breeder([blank], config.neat, self._random)
            genomes = [
                breeder.mutate_weights(blank, 2 * config.neat.power)._replace(id=number + 1)
                for number in range(config.population)
            ]
            self._hall, self.champion = genomes[:FINALISTS], genomes[0]
        self._population = Population(map(Organism, genomes), config.neat, self._random)
        if checkpoint:
            self._population.threshold = float(checkpoint["threshold"])

    def checkpoint(self) -> Json:
        def lines(genomes: Sequence[Genome]) -> list[str]:
            return [line for genome in genomes for line in genome_lines(genome)]

        return {
            "generation": self.generation,
            "genomes": lines([organism.genome for organism in self._population.organisms]),
            "hall": lines(self._hall),
            "champion": lines([self.champion]),
            "threshold": self._population.threshold,
        }

    def _fitness(self, genomes: Sequence[Genome], count: int, squad: int) -> list[float]:
        """Return each genome's mean score against the same opponents on the same seeds."""
        config = self._config
        opponents: list[Opponent] = [*(config.pool or self._hall)]
        self._random.shuffle(opponents)
        battles = [
            (opponents[n % len(opponents)], self._random.getrandbits(32)) for n in range(count)
        ]
        scores = play_trials(
            self._pool, config.rules, genomes, battles, squad, config.ticks, config.pool
        )
        return [fmean(row) for row in scores]

    def advance(self) -> Json:
        """Run a generation. Now and then its best genome challenges the champion."""
        config, organisms = self._config, self._population.organisms
        scores = self._fitness([each.genome for each in organisms], config.battles, config.squad)
        for organism, score in zip(organisms, scores, strict=True):
            organism.fitness = score
        self.generation += 1
        row = {MEAN_FITNESS: fmean(scores), BEST_FITNESS: max(scores)}
        row[SPECIES] = len(self._population.species)
        if self.generation % HALL_EVERY == 0:
            ranked = sorted(organisms, key=lambda organism: -organism.fitness)
            finalists = [self.champion, *(each.genome for each in ranked[:FINALISTS])]
            finals = self._fitness(finalists, len(config.pool) or HALL_SIZE // 2, TEAM_SIZE)
            self.champion = finalists[finals.index(max(finals))]
            self._hall = [*self._hall, finalists[1]]
            if len(self._hall) > HALL_SIZE:  # old champions stay a while, so that none is forgotten
                del self._hall[self._random.randrange(HALL_SIZE)]
        self._population.epoch()
        return row


def check_config(config: BattleConfig) -> None:
    if config.population < 2:
        raise InputError("a population has at least 2 genomes")
    with reporting_user_errors(config.pool):
        load_classes(config.pool)
        for opponent in config.pool:
            make_team(opponent, config.rules)  # so that a bad team is refused before training


def run_terms(config: BattleConfig) -> Json:
    """List what a resumed run must share."""
    names = [opponent.model or opponent.bot for opponent in config.pool]
    return {**config._asdict(), "pool": names, "neat": config.neat._asdict()}


def evolve_by_battles(config: BattleConfig, options: Options, generations: int | None) -> None:
    check_config(config)
    with open_run(options, "nero battles", run_terms(config), chart("generation")) as run:
        pool = run.pool
        with reading(str(run.checkpoint)):
            evolution = Evolution(config, pool, run.state)
        for generation in run.steps(evolution.generation, generations):
            run.record(generation, evolution.advance())
            best = clone_team(evolution.champion, Context(config.rules, Random(0)))
            save_team(str(run.folder / BEST), best)
            run.save(evolution.checkpoint())
