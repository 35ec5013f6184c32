"""The methods of ``entrant train hive`` that work on a folder of profiles."""

import json
import math
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from itertools import islice
from pathlib import Path

from entrant.arena.executors import open_pool
from entrant.arena.views.progress import open_display
from entrant.base.errors import InputError, printable
from entrant.base.files import write_atomically
from entrant.base.limits import MAX_MATCH_GAMES
from entrant.cli.arguments import add_json
from entrant.cli.train.arguments import run_length, run_options
from entrant.cli.train.hive import profile_flags as flags
from entrant.cli.train.hive.profile_flags import (
    BATTLE_RULES,
    DEFAULT_GENERATIONS,
    LIFECYCLE_RULES,
    WARM_UP_GENERATIONS,
)
from entrant.engines.hive.board import game_type_named
from entrant.training.hive import breeding, lifecycle, reports
from entrant.training.hive.contests import Competition, OutOfTimeError, Rules
from entrant.training.hive.genes import Variation
from entrant.training.hive.population import (
    CULLED,
    Population,
    Profile,
    open_population,
    read_population,
)

Log = Callable[[str], None]


def add_profile_methods(add_method: Callable[..., ArgumentParser]) -> None:
    for name, (summary, add_arguments, train) in _METHODS.items():
        parser = add_method(name, help=summary, description=flags.description(name, summary))
        parser.add_argument(
            "folder",
            type=Path,
            nargs="?" if train is _lifecycle else None,
            metavar="FOLDER",
            help="the folder of profiles, which are JSON or XML files",
        )
        add_arguments(parser)
        parser.add_argument(
            "--variant",
            default="Base",
            metavar="TYPE",
            help="the game type, such as Base+MLP; each type has its own ratings (default Base)",
        )
        parser.set_defaults(train=train)


def _rules(args: Namespace, usual: Rules = BATTLE_RULES) -> Rules:
    if args.time == 0:
        raise InputError("--time must be above 0")
    depth = args.depth or (0 if args.nodes or args.time else usual.depth)
    adjudicate = args.draws == "pressure"
    return Rules(depth, args.nodes or 0, args.time or 0, args.max_moves, adjudicate, args.games)


def _variation(args: Namespace) -> Variation:
    return Variation(args.fuzz, args.mutations, args.spread)


def _open(args: Namespace, log: Log, create: bool = False) -> AbstractContextManager[Population]:
    return open_population(args.folder, game_type_named(args.variant), log, create=create)


def _listing(args: Namespace, profiles: Sequence[Profile], **more: object) -> str:
    if args.json:
        return json.dumps({"profiles": list(map(reports.profile_row, profiles)), **more})
    remarks = [printable(f"{key}: {value}") for key, value in more.items() if value is not None]
    return "\n".join([reports.profile_table(profiles), *remarks])


def _generate(args: Namespace, log: Log) -> str:
    if (args.kind, args.format) == ("extended", "mzinga"):
        raise InputError("Mzinga has no extended profiles; use --format port or json")
    with _open(args, log, create=True) as population:
        random = population.random(args.seed, "generate")
        made = [
            breeding.random_profile(population, args.kind, args.format, random)
            for _ in range(args.count)
        ]
        population.commit()
    return _listing(args, made)


def _compete(
    args: Namespace,
    population: Population,
    battles: int,
    play: Callable[[Competition], dict[str, object]],
) -> dict[str, object]:
    """Play a competition and commit it. When the time is up, the games so far are rated."""
    rules, total = _rules(args), battles * args.games
    if total > MAX_MATCH_GAMES:
        raise InputError(f"that takes {total} games, and the limit is {MAX_MATCH_GAMES}")
    seconds = math.inf if args.minutes is None else 60 * args.minutes
    with open_pool(args.jobs or 1, args.cluster) as pool, open_display(0, total) as display:

        def report(done: int) -> None:
            marks_a_tenth = 10 * done // total > 10 * (done - min(args.games, 2)) // total
            display.step(done, "games", [f"game {done} of {total}"] * marks_a_tenth)

        competition = Competition(
            population, rules, pool, population.random(args.seed, "games"), seconds, report
        )
        try:
            results = play(competition)
        except OutOfTimeError:
            results = {"stopped": "the time ran out"}
    population.commit()
    return {"games": competition.played, **results}


def _battle(args: Namespace, log: Log) -> str:
    with _open(args, log) as population:
        first, second = map(population.find, args.players)
        if first is second:
            raise InputError("a battle takes two different profiles")

        def play(competition: Competition) -> dict[str, object]:
            (points,) = competition.battles([(first, second)])
            wins, losses = (sum(game[side] == 1 for game in points) for side in (0, 1))
            draws = len(points) - wins - losses
            return {"result": f"{first.name} won {wins}, lost {losses} and drew {draws}"}

        return _listing(args, [first, second], **_compete(args, population, 1, play))


def _royale(args: Namespace, log: Log) -> str:
    with _open(args, log) as population:
        population.require(2)
        size = len(population.profiles)
        rounds = len(range(size - 1 + size % 2)[: args.opponents])

        def play(competition: Competition) -> dict[str, object]:
            competition.royale(population.ranked(), args.opponents)
            return {}

        results = _compete(args, population, rounds * (size // 2), play)
        return _listing(args, population.ranked(), **results)


def _tournament(args: Namespace, log: Log) -> str:
    with _open(args, log) as population:
        population.require(2)
        seeded = population.ranked()
        if args.pairing == "random":
            population.random(args.seed, "pairing").shuffle(seeded)
        results = _compete(
            args,
            population,
            len(seeded) - 1,
            lambda games: {"champion": games.knockout(seeded).name},
        )
        return _listing(args, population.ranked(), **results)


def _cull(args: Namespace, log: Log) -> str:
    with _open(args, log) as population:
        population.require((args.count or 0) + 1)
        population.require_ratings()
        size = len(population.profiles)
        keep = size - args.count if args.count else args.keep or max(round(math.sqrt(size)), 2)
        culled = population.ranked()[keep:]
        population.cull(culled)
        population.commit()
    return _listing(args, population.ranked(), culled=len(culled), into=str(args.folder / CULLED))


def _enumerate(args: Namespace, log: Log) -> str:
    population = read_population(args.folder, game_type_named(args.variant), log)
    population.require(1)
    return _listing(args, population.ranked())


def _analyze(args: Namespace, log: Log) -> str:
    population = read_population(args.folder, game_type_named(args.variant), log)
    population.require(1)
    text, out = reports.population_csv(population), args.out or args.folder / "analyze.csv"
    if out.suffix.lower() in (".json", ".xml"):
        raise InputError(f"{out}: that is the name of a profile; analyze writes CSV")
    write_atomically(out, text if text.isascii() else f"\ufeff{text}")  # Excel needs the mark
    return str(out)


def _mate(args: Namespace, log: Log) -> str:
    with _open(args, log) as population:
        population.require(2)
        parents, random = population.ranked()[: args.parents], population.random(args.seed, "mate")
        couples = breeding.couples(parents, random if args.pairing == "random" else None)
        children = [
            breeding.child_of(population, couple, _variation(args), random)
            for couple in islice(couples, args.count or len(breeding.pair_off(parents)))
        ]
        population.commit()
    return _listing(args, children)


def _lifecycle(args: Namespace, log: Log) -> str:
    if not (args.folder or args.out):
        raise InputError("name a FOLDER of profiles, or --out DIR to start from random ones")
    if args.out and args.folder and args.out.resolve() == args.folder.resolve():
        args.out = None
    folder, args.out = args.folder or args.out / "profiles", args.out or args.folder / "lifecycle"
    usual_warm_up = 0 if args.depth or args.nodes or args.time else WARM_UP_GENERATIONS
    config = lifecycle.LifecycleConfig(
        game_type_named(args.variant),
        args.kind,
        args.population,
        args.keep,
        args.contest == "tournament",
        args.opponents,
        _rules(args, LIFECYCLE_RULES),
        usual_warm_up if args.warm_up is None else args.warm_up,
        _variation(args),
    )
    total = run_length(args.generations, DEFAULT_GENERATIONS, args.minutes)
    return str(lifecycle.evolve(folder, run_options(args), config, total, log))


_Method = tuple[str, Callable[[ArgumentParser], None], Callable[[Namespace, Log], str]]
_METHODS: dict[str, _Method] = {
    "generate": ("add profiles with random weights", flags.add_generate, _generate),
    "battle": ("play two profiles against each other", flags.add_battle, _battle),
    "battle-royale": ("play every profile against every other", flags.add_royale, _royale),
    "tournament": ("play a knockout tournament", flags.add_tournament, _tournament),
    "cull": ("move the lowest rated profiles to FOLDER/culled", flags.add_cull, _cull),
    "enumerate": ("list the profiles by rating", add_json, _enumerate),
    "analyze": ("write the profiles' results and weights as CSV", flags.add_analyze, _analyze),
    "mate": ("pair the profiles off, and add their children", flags.add_mate, _mate),
    "lifecycle": ("evolve profiles: compete, cull and mate", flags.add_lifecycle, _lifecycle),
}
