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
from entrant.training.hive.contests import Contest, OutOfTimeError, Rules
from entrant.training.hive.genes import Variation
from entrant.training.hive.stable import Profile, Stable, open_stable
from entrant.training.run import Chart, Options, Run, open_run

POPULATION = 64
LEAST_POPULATION = 4
SURVIVING_SHARE = 4  # one in this many
YARDSTICK_PROFILES = 12  # the best of a generation, which play the first generation's best
SCORE, WINS = "score against the first best", "share of wins"
BEST, MEAN = "best rating", "mean rating"
CHART = Chart("generation", [[SCORE, WINS], [BEST, MEAN]])


class Course(NamedTuple):
    game_type: str
    kind: str | None  # of random profiles, in an empty folder
    population: int | None
    keep: int | None
    knockout: bool
    opponents: int
    rules: Rules
    warm_up: int  # generations at depth 1: quick, but a long run would suit only that depth
    variation: Variation


def run_lifecycle(
    folder: Path,
    options: Options,
    course: Course,
    generations: int | None,
    log: Callable[[str], None],
) -> Path:
    """Run or resume, and return the path of the best profile."""
    terms = {**course._asdict(), **course.rules._asdict(), **course.variation._asdict()}
    del terms["rules"], terms["variation"]
    terms["folder"] = Path(os.path.relpath(folder.resolve(), options.out.resolve())).as_posix()
    with (
        open_run(options, "hive lifecycle", terms, CHART) as run,
        open_stable(folder, course.game_type, log, create=True) as stable,
    ):
        with reading(str(run.checkpoint)):
            done = int(run.state.get("generation", 0))
            size = int(run.state.get("population", 0))
        size = size or _begin(stable, course, run.seed)
        stable.require(2)
        if run.state.get("bred_from") == stable.fingerprint():  # saved, but never committed
            done, run.history = done - 1, run.history[:-1]
        try:
            for generation in run.steps(done, generations):
                before = stable.fingerprint()
                _live_a_generation(run, stable, course, generation, size)
                run.save({"generation": generation, "population": size, "bred_from": before})
                stable.commit()
        except OutOfTimeError:
            if not (run.folder / "best.json").exists():
                log("the time ran out in the first generation; the same command goes on")
                save_model(run.folder / "best.json", stable.current_model(stable.ranked()[0]))
    return options.out / "best.json"


def _begin(stable: Stable, course: Course, seed: int) -> int:
    """Fill an empty folder, and say how many profiles each generation has."""
    present = len(stable.profiles)
    size = course.population or (max(present, LEAST_POPULATION) if present else POPULATION)
    if course.keep and course.keep >= size:
        raise InputError(f"--keep must be below the population of {size}, to leave room to breed")
    if present and course.kind and any(each.kind != course.kind for each in stable.profiles):
        raise InputError(f"{stable.path}: not all its profiles are {course.kind}; leave out --kind")
    if not present:
        random = stable.random(seed, "generate")
        for _ in range(size):
            breeding.generate(stable, course.kind or "original", "json", random)
        stable.commit()
    return size


def _live_a_generation(
    run: Run, stable: Stable, course: Course, generation: int, size: int
) -> None:
    random = stable.random(run.seed, "lifecycle")
    rules = course.rules
    if generation <= course.warm_up:
        rules = rules._replace(depth=1, nodes=0, seconds=0)
    contest = Contest(stable, rules, run.pool, random, run.seconds_left)
    if course.knockout:
        contest.knockout(stable.ranked())
    else:
        contest.royale(stable.ranked(), course.opponents)
    ranked = stable.ranked()
    first = _first_best(run, stable)
    battles = contest.battles([(each, first) for each in ranked[:YARDSTICK_PROFILES]], rate=False)
    games = [game for battle in battles for game in battle]
    ratings = [each.record.elo_rating for each in ranked]
    save_model(run.folder / "best.json", stable.current_model(ranked[0]))

    keep = course.keep or max(size // SURVIVING_SHARE, 2)
    stable.cull(ranked[keep:])
    _refill(stable, size, course.variation, random)
    measures = {
        SCORE: fmean(game.score for game in games),
        WINS: fmean(game.first == 1 for game in games),
        BEST: ratings[0],
        MEAN: fmean(ratings),
    }
    run.record(generation, measures, f"{ranked[0].name} leads")


def _first_best(run: Run, stable: Stable) -> Profile:
    path = run.folder / "first-best.json"
    if not path.exists():
        save_model(path, stable.current_model(stable.ranked()[0]))
    model = load_model(str(path))
    return Profile(path.name, model, read_pedigree(model), Record())


def _refill(stable: Stable, size: int, variation: Variation, random: Random) -> None:
    """Children start at their parents' rating, or they could never overtake the veterans."""
    parents = stable.ranked()
    if not breeding.pair_off(parents):  # one of each kind: each breeds with itself
        parents *= 2
    for couple in islice(breeding.couples(parents, random), size - len(stable.profiles)):
        rating = round(fmean(parent.record.elo_rating for parent in couple))
        breeding.mate(stable, couple, variation, random).record = Record(rating)
