"""``entrant train hive lifecycle``: profiles compete, the worst are culled, the rest breed."""

import os
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

from entrant.base.errors import InputError, reading
from entrant.bots.hive.catalogue import load_model
from entrant.bots.hive.pedigree import Record, read_pedigree
from entrant.bots.model import save_model
from entrant.training.hive import breeding
from entrant.training.hive.contests import Competition, OutOfTimeError, Rules
from entrant.training.hive.genes import Variation
from entrant.training.hive.population import Population, Profile, open_population
from entrant.training.run import Chart, Options, Run, open_run

POPULATION = 64
LEAST_POPULATION = 4
SURVIVING_SHARE = 4  # one profile in this many survives a generation
BENCHMARKED_PROFILES = 12  # the best of a generation, which play the first generation's best
SCORE, WINS = "score against the first best", "share of wins"
BEST, MEAN = "best rating", "mean rating"
CHART = Chart("generation", [[SCORE, WINS], [BEST, MEAN]])


class LifecycleConfig(NamedTuple):
    game_type: str
    kind: str | None  # of the random profiles that fill an empty folder
    population: int | None
    keep: int | None
    knockout: bool
    opponents: int
    rules: Rules
    warm_up: int  # generations at depth 1. They are quick, but many would overfit that depth
    variation: Variation


def evolve(
    folder: Path,
    options: Options,
    config: LifecycleConfig,
    generations: int | None,
    log: Callable[[str], None],
) -> Path:
    """Run or resume, and return the path of the best profile."""
    settings = {**config._asdict(), **config.rules._asdict(), **config.variation._asdict()}
    del settings["rules"], settings["variation"]
    settings["folder"] = Path(os.path.relpath(folder.resolve(), options.out.resolve())).as_posix()
    with (
        open_run(options, "hive lifecycle", settings, CHART) as run,
        open_population(folder, config.game_type, log, create=True) as population,
    ):
        with reading(str(run.checkpoint)):
            done = int(run.state.get("generation", 0))
            size = int(run.state.get("population", 0))
        size = size or _begin(population, config, run.seed)
        population.require(2)
        if run.state.get("bred_from") == population.fingerprint():  # saved, but never committed
            done, run.history = done - 1, run.history[:-1]
        try:
            for generation in run.steps(done, generations):
                before = population.fingerprint()
                _run_generation(run, population, config, generation, size)
                run.save({"generation": generation, "population": size, "bred_from": before})
                population.commit()
        except OutOfTimeError:
            if not (run.folder / "best.json").exists():
                log("the time ran out in the first generation; the same command goes on")
                save_model(
                    run.folder / "best.json", population.current_model(population.ranked()[0])
                )
    return options.out / "best.json"


def _begin(population: Population, config: LifecycleConfig, seed: int) -> int:
    """Fill an empty folder, and say how many profiles each generation has."""
    present = len(population.profiles)
    size = config.population or (max(present, LEAST_POPULATION) if present else POPULATION)
    if config.keep and config.keep >= size:
        raise InputError(f"--keep must be below the population of {size}, to leave room to breed")
    if present and config.kind and any(each.kind != config.kind for each in population.profiles):
        raise InputError(
            f"{population.path}: not all its profiles are {config.kind}; leave out --kind"
        )
    if not present:
        random = population.random(seed, "generate")
        for _ in range(size):
            breeding.random_profile(population, config.kind or "original", "json", random)
        population.commit()
    return size


def _run_generation(
    run: Run, population: Population, config: LifecycleConfig, generation: int, size: int
) -> None:
    random = population.random(run.seed, "lifecycle")
    rules = config.rules
    if generation <= config.warm_up:
        rules = rules._replace(depth=1, nodes=0, seconds=0)
    competition = Competition(population, rules, run.pool, random, run.seconds_left)
    if config.knockout:
        competition.knockout(population.ranked())
    else:
        competition.royale(population.ranked(), config.opponents)
    ranked = population.ranked()
    first = _first_best(run, population)
    battles = competition.battles(
        [(each, first) for each in ranked[:BENCHMARKED_PROFILES]], rate=False
    )
    games = [game for battle in battles for game in battle]
    ratings = [each.record.elo_rating for each in ranked]
    save_model(run.folder / "best.json", population.current_model(ranked[0]))

    keep = config.keep or max(size // SURVIVING_SHARE, 2)
    population.cull(ranked[keep:])
    _refill(population, size, config.variation, random)
    measures = {
        SCORE: fmean(game.score for game in games),
        WINS: fmean(game.first == 1 for game in games),
        BEST: ratings[0],
        MEAN: fmean(ratings),
    }
    run.record(generation, measures, f"{ranked[0].name} leads")


def _first_best(run: Run, population: Population) -> Profile:
    path = run.folder / "first-best.json"
    if not path.exists():
        save_model(path, population.current_model(population.ranked()[0]))
    model = load_model(str(path))
    return Profile(path.name, model, read_pedigree(model), Record())


def _refill(population: Population, size: int, variation: Variation, random: Random) -> None:
    """Breed to full size. Children start at their parents' rating, or could never overtake them."""
    parents = population.ranked()
    if not breeding.pair_off(parents):  # one of each kind: each breeds with itself
        parents *= 2
    for couple in islice(breeding.couples(parents, random), size - len(population.profiles)):
        rating = round(fmean(parent.record.elo_rating for parent in couple))
        breeding.child_of(population, couple, variation, random).record = Record(rating)
