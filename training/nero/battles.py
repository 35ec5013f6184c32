"""Evolves a team by battles against a pool of teams, or against its own earlier champions.

Each genome is judged as a whole team of its clones, since a battle is won by all together.
"""

import math
import sys
from collections.abc import Sequence
from copy import deepcopy
from functools import lru_cache
from random import Random
from random import seed as seed_shared_generator
from statistics import fmean
from typing import NamedTuple

from entrant.arena.executors import Pool
from entrant.base.errors import InputError, reading
from entrant.bots.interface import BotConfig
from entrant.bots.nero.agents import Agent, Context, NeatAgent, is_built_in
from entrant.bots.nero.catalogue import make_team
from entrant.bots.nero.genome_text import genome_lines, parse_genomes
from entrant.bots.nero.team_file import clone_team, save_team
from entrant.bots.nero.teams import Team
from entrant.bots.user import is_class_spec
from entrant.engines.nero.brains import Brain
from entrant.engines.nero.breeding import Breeder
from entrant.engines.nero.genome import Genome, blank_genome
from entrant.engines.nero.neat_settings import NeatSettings
from entrant.engines.nero.network import Network
from entrant.engines.nero.population import Organism, Population
from entrant.engines.nero.rules import HITPOINTS, RULES, SENSORS, TEAM_SIZE
from entrant.engines.nero.world import World
from entrant.training.nero.runs import (
    BEST,
    BEST_FITNESS,
    MEAN_FITNESS,
    SPECIES,
    chart,
    load_classes,
    reporting_user_errors,
)
from entrant.training.run import Json, Options, open_run

# Aiming needs far larger weights than OpenNERO allows, and noisy battles need firm selection.
BATTLE_SETTINGS = NeatSettings(power=1.5, max_weight=30, replace_weight=0.02, survival=0.25)
SURE_MARGIN = 0.15  # of all the damage that a team can take
SPAWN_GAP = 267  # the distance between the teams at the start
# A battle's score: a base, and the weights of four terms.
BASE_SCORE = 0.45
WIN_WEIGHT = 0.25  # from -1 to 1, which a lead of SURE_MARGIN reaches
MARGIN_WEIGHT = 0.2  # damage dealt less damage taken
DAMAGE_WEIGHT = 0.07  # damage dealt, so that fighting beats hiding
APPROACH_WEIGHT = 0.03  # the share of SPAWN_GAP that was closed
HALL_SIZE = 24  # the hall of fame: earlier champions, who are the opponents if there is no pool
HALL_EVERY = 3  # generations
FINALISTS = 3

Opponent = BotConfig | Genome


class BattleConfig(NamedTuple):
    rules: int
    pool: Sequence[BotConfig]  # the opponents. Without any, the run's own champions play
    neat: NeatSettings
    population: int
    battles: int  # for each genome in a generation
    squad: int  # units a side, in all but the champions' battles
    ticks: int
    seed: int


class Trial(NamedTuple):
    rules: int
    genome: Genome
    bouts: list[tuple[Opponent, int]]  # each battle's opponent and seed
    squad: int
    ticks: int
    classes: Sequence[BotConfig] = ()  # users' classes in the pool, which team files may name


@lru_cache(maxsize=64)
def _pool_team(bot: str, model: str | None, rules: int) -> Team:
    """Load a team to copy agents from. The originals never play, or they would keep learning."""
    return make_team(BotConfig(bot, model), rules)


def _brains(opponent: Opponent, rules: int, count: int, random: Random) -> list[tuple[Brain, bool]]:
    if isinstance(opponent, Genome):
        return [(Network(opponent, rules), False) for _ in range(count)]
    agents = _pool_team(opponent.bot, opponent.model, rules).agents
    chosen = random.sample(range(len(agents)), min(count, len(agents)))
    copied = all(is_built_in(type(agent)) for agent in agents)
    if not copied:  # a user's agent may not allow copying, and may use shared random numbers
        seed_shared_generator(seed := random.getrandbits(32))
        if "numpy" in sys.modules:
            sys.modules["numpy"].random.seed(seed)
        agents = make_team(BotConfig(opponent.bot, opponent.model), rules).agents

    def fresh_brain(agent: Agent) -> Brain:
        if isinstance(agent, NeatAgent):
            return Network(agent.organism.genome, rules)
        return deepcopy(agent.brain) if copied else agent.brain

    return [(fresh_brain(agents[number]), agents[number].fixed) for number in chosen]


def _gap(world: World) -> float:
    return math.dist(world.standing(0)[2], world.standing(1)[2])


def play_trial(trial: Trial) -> list[float]:
    """Play a genome's battles, and score each from 0 to 1, mostly for winning."""
    scores = []
    load_classes(trial.classes)
    for opponent, seed in trial.bouts:
        world, side = World(trial.rules, seed, battle=True), seed % 2
        with reporting_user_errors([opponent]):
            for team, player in (side, trial.genome), (1 - side, opponent):
                for brain, fixed in _brains(player, trial.rules, trial.squad, Random(seed)):
                    world.add(team, brain, fixed=fixed)
            world.run(trial.ticks)
        most = trial.squad * HITPOINTS
        taken, dealt = (min(world.standing(team)[1], most) / most for team in (side, 1 - side))
        sure = max(-1, min((dealt - taken) / SURE_MARGIN, 1))
        # Until they first meet, all that tells genomes apart is how near they come.
        near = 1 if dealt or taken else max(1 - _gap(world) / SPAWN_GAP, 0)
        result = BASE_SCORE + WIN_WEIGHT * sure + MARGIN_WEIGHT * (dealt - taken)
        scores.append(result + DAMAGE_WEIGHT * dealt + APPROACH_WEIGHT * near)
    return scores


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
        classes = [team for team in config.pool if is_class_spec(team.bot)]
        trials = [
            Trial(config.rules, genome, battles, squad, config.ticks, classes) for genome in genomes
        ]
        scores = {id(t): fmean(s) for t, s in self._pool.as_finished(play_trial, trials, ahead=2)}
        return [scores[id(trial)] for trial in trials]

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


def evolve_by_battles(config: BattleConfig, options: Options, generations: int | None) -> None:
    if config.population < 2:
        raise InputError("a population has at least 2 genomes")
    with reporting_user_errors(config.pool):
        load_classes(config.pool)
        for opponent in config.pool:
            make_team(opponent, config.rules)  # so that a bad team is refused before training
    names = [opponent.model or opponent.bot for opponent in config.pool]
    settings = {**config._asdict(), "pool": names, "neat": config.neat._asdict()}
    with open_run(options, "nero battles", settings, chart("generation")) as run:
        pool = run.pool
        with reading(str(run.checkpoint)):
            evolution = Evolution(config, pool, run.state)
        for generation in run.steps(evolution.generation, generations):
            run.record(generation, evolution.advance())
            best = clone_team(evolution.champion, Context(config.rules, Random(0)))
            save_team(str(run.folder / BEST), best)
            run.save(evolution.checkpoint())
