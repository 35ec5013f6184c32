"""Plays and scores the battles by which training judges a team."""

import math
import sys
from collections.abc import Sequence
from copy import deepcopy
from functools import lru_cache
from random import Random
from random import seed as seed_shared_generator
from typing import NamedTuple

from entrant.arena.executors import Pool
from entrant.bots.interface import BotConfig
from entrant.bots.nero.agents import Agent, NeatAgent, is_built_in
from entrant.bots.nero.catalogue import make_team
from entrant.bots.nero.teams import Team
from entrant.bots.user import is_class_spec
from entrant.engines.nero.brains import Brain
from entrant.engines.nero.genome import Genome
from entrant.engines.nero.network import Network
from entrant.engines.nero.rules import HITPOINTS
from entrant.engines.nero.world import World
from entrant.training.nero.runs import load_classes, reporting_user_errors

SURE_MARGIN = 0.15  # of all the damage that a team can take
SPAWN_GAP = 267  # the distance between the teams at the start
# A battle's score: a base, and the weights of four terms.
BASE_SCORE = 0.45
WIN_WEIGHT = 0.25  # from -1 to 1, which a lead of SURE_MARGIN reaches
MARGIN_WEIGHT = 0.2  # damage dealt less damage taken
DAMAGE_WEIGHT = 0.07  # damage dealt, so that fighting beats hiding
APPROACH_WEIGHT = 0.03  # the share of SPAWN_GAP that was closed


class Squad(NamedTuple):
    genomes: Sequence[Genome]  # one for each unit


Opponent = BotConfig | Genome | Squad  # a genome stands for a team of its clones


class Trial(NamedTuple):
    rules: int
    genome: Genome | Squad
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
    if isinstance(opponent, Squad):
        return [(Network(genome, rules), False) for genome in opponent.genomes]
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


def play_trials(
    pool: Pool,
    rules: int,
    teams: Sequence[Genome | Squad],
    bouts: list[tuple[Opponent, int]],
    squad: int,
    ticks: int,
    known: Sequence[BotConfig],
) -> list[list[float]]:
    """Return each team's scores in the same bouts. Team files may name the ``known`` classes."""
    classes = [team for team in known if is_class_spec(team.bot)]
    trials = [Trial(rules, team, bouts, squad, ticks, classes) for team in teams]
    scores = {id(trial): each for trial, each in pool.as_finished(play_trial, trials, ahead=2)}
    return [scores[id(trial)] for trial in trials]
