"""NERO's fixed workload: battles of 50 a side, and one network's activations."""

from collections.abc import Mapping
from random import Random
from typing import Any
from zlib import crc32

from entrant.arena.games import Bench
from entrant.arena.players import Player
from entrant.arena.work import Work
from entrant.base.errors import InputError
from entrant.bots.interface import BotConfig
from entrant.bots.nero.agents import Context, NeatAgent
from entrant.bots.nero.catalogue import make_team
from entrant.bots.nero.environment import Environment
from entrant.engines.core.clock import now
from entrant.engines.nero.network import Network
from entrant.engines.nero.rules import BLUE, RED, RULES, SENSORS
from entrant.engines.nero.world import World

BATTLES, TICKS = 10, 1000
ACTIVATIONS = 5_000_000


def run_bench() -> dict[str, Any]:
    """Time battles and the activation of a network.

    Unevolved teams wander, so nearly all their units live. The shipped teams close in and fight.
    """
    results: dict[str, Any] = {"game": "nero"}
    endings: list[object] = []
    for rules in RULES:
        rates = {bot: _battles(rules, bot, endings).rate for bot in ("neat", "default")}
        results[f"agent_steps_per_second_{rules}"] = rates
    random = Random(0)
    genome = NeatAgent(Context(2015, random)).organism.genome
    inputs, network = [random.random() for _ in range(SENSORS + 1)], Network(genome)
    start = now()
    network.activate(inputs, ACTIVATIONS)
    results["network"] = {
        "links": len(genome.genes),
        "activations_per_second": round(ACTIVATIONS / (now() - start)),
    }
    return {**results, "signature": crc32(repr(endings).encode())}


def _battles(rules: int, bot: str, endings: list[object]) -> Work:
    """Time battles between two teams of a bot, with all the teams' hooks running."""
    work, teams = Work(), [make_team(BotConfig(bot, seed=side), rules) for side in (BLUE, RED)]
    for seed in range(BATTLES):
        environment = Environment(world := World(rules, seed, battle=True))
        for side, team in enumerate(teams):
            environment.deploy(side, team)
        start = now()
        while not world.over and world.ticks < TICKS:
            environment.tick()
        seconds = now() - start
        work.add(sum(unit.steps for side in (BLUE, RED) for unit in world.units(side)), seconds)
        endings.append([world.standing(side)[:2] for side in (BLUE, RED)])
    return work


def _run(given: Mapping[str, Any], peer: Player | None) -> dict[str, Any]:
    if peer:
        raise InputError("NERO's benchmark is of the world, which no peer can be asked to run")
    return run_bench()


BENCH = Bench(_run)
